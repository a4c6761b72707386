//! The references of the built-in tasks: readable code that validates, solves and generates inputs.
//!
//! Each task implements [`shared::Task`] in a folder of its own. `parser.rs` checks an input against the statement,
//! `loops.rs` and `regex.rs` solve it in two independent ways, `generator.rs` makes inputs, and `mod.rs` connects
//! them. The binary passes [`ALL`] to the judge, so nothing here depends on the judge.
//!
//! A seed must give the same cases in every release. `tests/generators.rs` fails if a change alters them.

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

use golf_model::reference::{Approach, Density, InputError, InputValue, Reference};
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
