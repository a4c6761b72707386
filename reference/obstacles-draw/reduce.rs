//! Simpler lists: fewer obstacles, then smaller numbers. The order is kept, as it may be the cause.

use super::super::obstacle_map::Obstacle;
use super::super::shared::{cuts, divisions};

/// Which of `x0`, `x1` and `y` are reduced by a distance: those that have a 1.
type Move = [usize; 3];

const UP: Move = [0, 0, 1];
const LEFT: Move = [1, 1, 0];
const SHORTEN: Move = [0, 1, 0];
const STRETCH_LEFT: Move = [1, 0, 0];
const DISTANCES: [usize; 7] = [64, 32, 16, 8, 4, 2, 1];

pub(crate) fn simpler(list: Vec<Obstacle>) -> impl Iterator<Item = Vec<Obstacle>> {
    let len = list.len();
    let whole = list.clone();
    let shorter = divisions(len)
        .flat_map(move |parts| cuts(len, parts))
        .map(move |cut| [&whole[..cut.start], &whole[cut.end..]].concat());

    // Moving all obstacles together keeps their layout, so that is tried before moving each one.
    let groups = std::iter::once(0..len).chain(cuts(len, len));
    let nearer = groups
        .flat_map(|group| DISTANCES.map(|distance| (group.clone(), distance)))
        .flat_map(|(group, distance)| {
            [UP, LEFT, SHORTEN, STRETCH_LEFT].map(|way| (group.clone(), way.map(|n| n * distance)))
        })
        .filter_map(move |(group, by)| {
            let mut list = list.clone();
            for obstacle in &mut list[group] {
                *obstacle = moved(*obstacle, by)?;
            }
            Some(list)
        });
    shorter.chain(nearer)
}

fn moved(obstacle: Obstacle, by: Move) -> Option<Obstacle> {
    let less = |number: usize, by| (number > by).then(|| number - by);
    Some(Obstacle {
        x0: less(obstacle.x0, by[0])?,
        x1: less(obstacle.x1, by[1])?,
        y: less(obstacle.y, by[2])?,
    })
}
