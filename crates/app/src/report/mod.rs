//! Renders results as text, Markdown, JSON, CSV, JUnit XML or HTML.
//!
//! Most modules render the output of one command. They share [`escape`], which keeps users' text from being
//! interpreted, and [`json`], the envelope of every JSON report. Text can contain ANSI colours, which the caller strips
//! where they are not wanted.

mod agreement;
pub mod bench;
pub mod board;
pub mod case_table;
pub mod compare;
mod convention;
pub mod doctor;
mod edit;
pub mod escape;
pub mod expr;
mod failure;
pub mod feedback;
pub mod format;
pub mod guard;
pub mod hex;
pub mod html;
pub mod json;
mod junit;
pub mod marks;
pub mod pack;
pub mod phrases;
pub mod post;
pub mod progress;
pub mod records;
pub mod run;
mod scores;
mod sections;
pub mod shrink;
pub mod table;
pub mod tasks;
mod text;
pub mod watch;
