//! Positions that random generation would rarely produce: the same pattern on all four rays from the cannon.

use super::super::shared::{Grid, SeededRng};
use super::position::{DIRECTIONS, Position};

/// `f` is a friend, `e` an enemy, `F` and `E` their cannons, and `?` anything.
pub(crate) struct RayPattern {
    /// The marks from the cannon outwards. A `-` stretches to fill the ray. If there is none, the last mark repeats.
    ray: &'static str,
    /// What stands on each point outside the cannon's row and column.
    elsewhere: char,
}

const fn pattern(ray: &'static str, elsewhere: char) -> RayPattern {
    RayPattern { ray, elsewhere }
}

pub(crate) const RAY_PATTERNS: [RayPattern; 20] = [
    pattern("fe.", '.'), // four captures at the closest range
    pattern("ff.", '.'), // no move
    pattern(".", 'e'),   // seventeen moves, and enemies for a walk that runs on into the next row
    pattern("e", 'e'),   // ninety pieces
    pattern("-e", 'e'),  // a screen on the edge, with an enemy wherever a walk could wrap to
    pattern("efe", '?'), // a friend shields the enemies behind it
    pattern("FE.", '?'), // other cannons as screen and as target
    pattern("e-e", '?'), // the longest flight
    pattern("-fe", '?'), // the longest run-up, and the most points with four captures
    pattern("f", 'f'),   // ninety pieces, and no move
    pattern("f.", 'e'),  // a screen with nothing behind it
    pattern("EFE", '?'), // a cannon as a shield
    pattern(".", '.'),   // the cannon alone
    pattern("ef.", '?'), // a friend behind an enemy
    pattern("-f", 'e'),  // a friend on the edge
    pattern("e.", 'e'),  // an enemy is not captured without a screen
    pattern(".F.", '?'), // other cannons that could move too
    pattern("F", 'F'),   // nothing but the same cannon
    pattern("E", 'E'),   // nothing but the other side's
    pattern("ee.", 'f'), // an enemy is a screen too
];

impl RayPattern {
    /// Places the pattern around a cannon on an otherwise empty board.
    pub(crate) fn apply(&self, dice: &mut SeededRng, mut position: Position) -> Position {
        let elsewhere = position.irrelevant_points().into_iter();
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
