//! Marks a class. `class.rs` finds the students by the names that `labels.rs` reads, `work.rs` their programs, `grader.rs` what each earns, and
//! `marker.rs` which one counts.

mod class;
mod documents;
mod grader;
mod labels;
mod marker;
mod row;
mod shelf;
mod slips;
mod work;

pub use class::Class;
pub use marker::Marker;
pub use row::Row;
pub(crate) use row::Slip;
