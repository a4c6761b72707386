//! File discovery: turns the paths on the command line into submissions, each with its task and language.
//!
//! [`Discovery`] first lists the files that the paths stand for (`listing`), and then reads each file and looks up its
//! task and language (`resolve`). A file can be a post with several answers (`posts`). A task can come from the course,
//! from cases next to the source (`local_cases`), or from a folder of case files (`case_files`). [`Targets`] adds
//! arguments that name tasks, which `board` and `bench` accept.

mod case_files;
mod case_pattern;
pub(crate) mod file_types;
mod judging;
mod listing;
mod local_cases;
mod options;
mod posts;
mod resolve;
mod targets;

pub use golf_engine::discovered::{Discovered, records_of};
pub use judging::{fail_if_skipped, judge_all};
pub use options::DiscoveryOptions;
pub use resolve::Discovery;
pub use targets::{Targets, has_task_name, tasks_and_submissions};
