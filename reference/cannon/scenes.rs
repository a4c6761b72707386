//! Positions that chance would hardly ever produce: the same pattern on all four rays.

use super::super::shared::{Dice, Grid};
use super::position::{DIRECTIONS, Position};

/// `f` is a friend, `e` an enemy, `F` and `E` their cannons, and `?` anything.
pub(crate) struct Scene {
    /// From the cannon outwards. A `-` stretches to fill the ray; failing that the last mark repeats.
    ray: &'static str,
    /// What stands on each point outside the cannon's row and column.
    elsewhere: char,
}

const fn scene(ray: &'static str, elsewhere: char) -> Scene {
    Scene { ray, elsewhere }
}

pub(crate) const SCENES: [Scene; 20] = [
    scene("fe.", '.'), // four captures at the closest range
    scene("ff.", '.'), // no move
    scene(".", 'e'),   // seventeen moves, and enemies for a walk that runs on into the next row
    scene("e", 'e'),   // ninety pieces
    scene("-e", 'e'),  // a screen on the edge, with an enemy wherever a walk could wrap to
    scene("efe", '?'), // a friend shields the enemies behind it
    scene("FE.", '?'), // other cannons as screen and as target
    scene("e-e", '?'), // the longest flight
    scene("-fe", '?'), // the longest run-up, and the most points with four captures
    scene("f", 'f'),   // ninety pieces, and no move
    scene("f.", 'e'),  // a screen with nothing behind it
    scene("EFE", '?'), // a cannon as a shield
    scene(".", '.'),   // the cannon alone
    scene("ef.", '?'), // a friend behind an enemy
    scene("-f", 'e'),  // a friend on the edge
    scene("e.", 'e'),  // an enemy is not captured without a screen
    scene(".F.", '?'), // other cannons that could move too
    scene("F", 'F'),   // nothing but the same cannon
    scene("E", 'E'),   // nothing but the other side's
    scene("ee.", 'f'), // an enemy is a screen too
];

impl Scene {
    /// Sets the scene around a cannon that stands alone.
    pub(crate) fn staged(&self, dice: &mut Dice, mut position: Position) -> Position {
        let elsewhere = position.bystanders().into_iter();
        let mut marked: Vec<_> = elsewhere.map(|point| (point, self.elsewhere)).collect();
        for ray in DIRECTIONS.map(|direction| position.ray(direction)) {
            let marks = self.marks(ray.len());
            marked.extend(ray.into_iter().zip(marks));
        }
        let (friends, enemies) = (position.friends(), position.enemies());
        for (point, mark) in marked {
            let mark = match mark {
                '?' => dice.pick(&['f', 'e', '.', '.', '.']),
                _ => mark,
            };
            let piece = match mark {
                'f' => dice.pick(&friends),
                'e' => dice.pick(&enemies),
                'F' => friends[1],
                'E' => enemies[1],
                _ => Grid::EMPTY,
            };
            position.put(point, piece);
        }
        position
    }

    fn marks(&self, len: usize) -> Vec<char> {
        let stretch = ".".repeat((len + 1).saturating_sub(self.ray.len()));
        let mut marks: Vec<char> = self.ray.replace('-', &stretch).chars().collect();
        marks.resize(len, marks.last().copied().unwrap_or(Grid::EMPTY));
        marks
    }
}
