//! The features of `golf` that are built on the judge: finding submissions, ranking, timing, comparing and marking
//! them, and rendering the results.
//!
//! A command goes through this crate in three steps:
//!
//! 1. [`discovery`] turns paths into submissions, each with its task and language.
//! 2. The judge in `golf_engine` gives them verdicts, either directly through [`discovery::judge_all`] or on behalf of a
//!    feature module such as [`board`], [`bench`](mod@bench) or [`mark`].
//! 3. [`report`] renders the results as a string in the chosen format.
//!
//! An error that concerns one file goes into [`fault::Faults`], so that the other files still get their results.
//! [`watch`] and [`backup`] support `golf verify --watch`, and [`install`] installs toolchains. Flags, the terminal and
//! exit codes belong to the `golf` binary.

pub mod agreement;
pub mod backup;
pub mod bench;
pub mod board;
pub mod compare;
pub mod discovery;
pub mod fault;
pub mod install;
pub mod mark;
pub mod report;
pub mod watch;
