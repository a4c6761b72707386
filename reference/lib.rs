//! The references of the built-in tasks: readable code that validates, solves and generates inputs.
//!
//! Every task's folder has the same files. `parser.rs` checks an input against the statement,
//! `loops.rs` and `regex.rs` solve it in two independent ways, `generator.rs` makes inputs, and
//! `mod.rs` ties them together. Nothing here depends on the judge.

pub mod cannon;
pub mod figura;
#[path = "obstacle-map/mod.rs"]
mod obstacle_map;
#[path = "obstacles-both/mod.rs"]
pub mod obstacles_both;
#[path = "obstacles-draw/mod.rs"]
pub mod obstacles_draw;
#[path = "obstacles-list/mod.rs"]
pub mod obstacles_list;
#[path = "obstacles-row/mod.rs"]
pub mod obstacles_row;
pub mod shared;
#[cfg(test)]
mod tests;

use golf_model::reference::{Approach, Field, InputError, Reference, Shape};
use shared::Adapter;

/// The reference of each built-in task.
pub const ALL: &[&dyn Reference] = &[
    &Adapter(cannon::Cannon),
    &Adapter(figura::Figura),
    &Adapter(obstacles_both::ObstaclesBoth),
    &Adapter(obstacles_draw::ObstaclesDraw),
    &Adapter(obstacles_list::ObstaclesList),
    &Adapter(obstacles_row::ObstaclesRow),
];
