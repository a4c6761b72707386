//! The leaderboard: accepted submissions, ranked within their task and language, now and at earlier commits.

mod best;
mod builder;
mod changes;
mod git;
mod past;
mod since;
mod standings;
mod versions;

pub(crate) use best::{BestScore, Category};
pub use builder::BoardBuilder;
pub(crate) use changes::Change;
pub use changes::Since;
pub use golf_model::score::Measure;
pub use past::Revision;
pub use standings::Board;
pub(crate) use standings::{Standing, Total, difference, leaders};
