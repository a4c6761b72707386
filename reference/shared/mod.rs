//! The tools that every reference is built from.

mod dice;
mod grid;
mod reduce;
mod schedule;
mod task;
mod text;

pub(crate) use dice::Dice;
pub use golf_model::reference::{Field, InputError, Shape};
pub use grid::Grid;
pub(crate) use reduce::{cuts, divisions, simpler_grids};
pub(crate) use schedule::{Kind, Turn, scheduled};
pub(crate) use task::Adapter;
pub use task::Task;
pub(crate) use text::{Pair, broken, check_cells, counted, in_words, number, python_list, quoted};
