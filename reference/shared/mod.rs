//! The types and helpers that all references share.

mod dice;
mod grid;
mod reduce;
mod schedule;
mod task;
mod text;

pub(crate) use dice::SeededRng;
pub use golf_model::reference::{Density, InputError, InputValue};
pub use grid::Grid;
pub(crate) use reduce::{cuts, divisions, simpler_grids};
pub(crate) use schedule::{CaseKind, Turn, scheduled};
pub(crate) use task::Adapter;
pub use task::Task;
pub(crate) use text::{
    Pair, check_cells, counted, in_words, input_error, number, python_list, quoted,
};
