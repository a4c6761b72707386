//! The uses of the judge.

pub mod bench;
pub mod board;
pub mod duel;
pub mod fault;
pub mod gather;
pub mod install;
pub mod keep;
pub mod mark;
pub mod report;
pub mod watch;
