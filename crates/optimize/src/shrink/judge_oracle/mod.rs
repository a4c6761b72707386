//! Implements the search's oracle with the judge.

mod confirm;
mod filter;
mod observe;
mod oracle;
mod shared_server;
mod subject;
mod sweep;

pub use confirm::Evidence;
pub use oracle::WrongOriginal;
pub(crate) use oracle::{FEW_CASES, JudgeOracle, Specification};
pub(crate) use subject::RewriteTarget;
