//! The leaderboard: accepted submissions, ranked within their task and language, now and at earlier commits.

mod changes;
mod git;
mod marks;
mod past;
mod since;
mod standings;
mod survey;
mod versions;

pub(crate) use changes::Change;
pub use changes::Since;
pub use golf_model::score::Measure;
pub(crate) use marks::{Mark, Slot};
pub use past::Revision;
pub use standings::Board;
pub(crate) use standings::{Standing, Total, difference, leaders};
pub use survey::Survey;
