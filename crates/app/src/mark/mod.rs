//! Marks a class: turns a folder or zip of hand-ins into one [`StudentResult`] for each student.
//!
//! [`Class::read`] lists the files (`file_listing`), groups them by student (`class`, `platform_names`), and extracts
//! each student's programs (`candidates`, `documents`). [`Marker::mark`] then has each program judged and given points
//! (`grader`, `hints`), and reports each student's best. `program` and `notebook` prepare a program for the judge, and
//! [`GradingSheet`] enters the results in a platform's sheet.

mod candidates;
mod class;
mod documents;
mod file_listing;
mod grader;
mod hints;
mod marker;
mod notebook;
pub(crate) mod platform_names;
mod program;
mod result;
mod sheet;

pub use class::Class;
pub use marker::Marker;
pub(crate) use result::Mistake;
pub use result::StudentResult;
pub use sheet::GradingSheet;
