//! From paths and posts to submissions, each with its task and language, and from those to records.

mod answers;
mod beside;
mod choices;
mod gatherer;
mod judged;
pub(crate) mod kinds;
mod roster;
mod selection;
mod task_files;

pub use choices::Choices;
pub use gatherer::Gatherer;
pub use golf_engine::found::{Found, records_of};
pub use judged::{blame_skipped, judge_all};
pub use roster::{Roster, tasks_and_paths};
