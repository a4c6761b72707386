//! Generates lists: the obstacles of a generated map, in each order that a program might wrongly assume.

use std::cmp::Reverse;

use super::super::obstacle_map::{Obstacle, maps};
use super::super::obstacles_list;
use super::super::shared::SeededRng;

/// This is coprime to the length of a round of maps, so every kind of map appears in every order.
const ORDERS: u64 = 11;

pub(crate) fn generate(dice: &mut SeededRng, index: u64) -> Vec<Obstacle> {
    let mut list = obstacles_list::loops::obstacles(&maps::generate_tight(dice, index));
    match index % ORDERS {
        0 => {}
        1 => list.reverse(),
        2 => list.sort(),
        3 => list.sort_by_key(|&obstacle| Reverse(obstacle)),
        4 => list.sort_by_key(|obstacle| (obstacle.y, Reverse(obstacle.x0))),
        // Rows stay whole, but the last one comes first.
        6 => list.sort_by_key(|obstacle| Reverse(obstacle.y)),
        // In order, but for one obstacle.
        7 => list.rotate_left(1),
        _ => dice.shuffle(&mut list),
    }
    list
}
