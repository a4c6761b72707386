//! The judge as the search's oracle.

mod audits;
mod host;
mod observe;
mod quick;
mod sample;
mod subject;

pub(crate) use audits::Audits;
pub use audits::{Evidence, WrongOriginal};
pub(crate) use subject::Subject;
