//! The data that golf works on: courses, tasks, cases, submissions, values and scores.
//!
//! This crate reads and validates files, and runs no program. To follow the code, start at [`Course`]:
//!
//! 1. [`Course::open`] finds the user's course and reads its `golf.toml` into a [`config::Config`].
//! 2. [`Course::task`] loads a [`task::Task`], which has the keys of `task.toml` and lists its
//!    [`cases::PublishedCase`]s. A built-in task also has a [`reference::Reference`], which generates and solves cases.
//! 3. A [`submission::Submission`] is the exact bytes of a program, with the settings that say how it is run.
//! 4. [`value::Value`] holds the arguments and results of programs, and [`score::Size`] is a program's length.
//!
//! Files are read through [`node::FileNode`], so a course on disk and the course in the binary share the same code.
//! [`text`] and [`toml_file`] decode those files, and [`save`] writes files atomically.

pub mod access;
pub mod case_file;
pub mod case_list;
pub mod cases;
pub mod config;
pub mod convention_parts;
mod course;
pub mod hand_in;
pub mod link_spec;
pub mod list;
pub mod naming;
pub mod node;
pub mod points;
pub mod random;
pub mod reference;
pub mod save;
pub mod score;
mod sequence;
pub mod shared;
pub mod site;
mod source_rules;
pub mod starter;
pub mod submission;
pub mod suggest;
pub mod syntax;
pub mod task;
pub mod text;
pub mod toml_file;
pub mod toolchain_version;
pub mod value;

pub use course::{Course, relative_to_working_folder};
