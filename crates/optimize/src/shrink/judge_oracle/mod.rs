//! Implements the search's oracle with the judge.

mod confirm;
mod filter;
mod observe;
mod oracle;
mod shared_server;
mod subject;

pub use confirm::Evidence;
pub(crate) use oracle::JudgeOracle;
pub use oracle::WrongOriginal;
pub(crate) use subject::RewriteTarget;
