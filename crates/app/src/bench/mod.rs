//! Times one task's programs on the same inputs, taking turns, so that a busy moment hits them all alike.
//!
//! A program is measured twice. Its *time* is a new process by the clock, as anyone who ran it would see. Its *work*
//! is CPU time, in a warm interpreter where there is one, less that of an empty program that is run in the same way.

mod contender;
mod field;
mod figures;
mod growth;
mod heat;
mod inputs;
mod plan;
mod results;
mod rough;
mod scale;
mod slowest;
mod survey;
mod versus;

pub(crate) use figures::Estimate;
pub use plan::{Given, Plan, Scaling};
pub use results::Bench;
pub(crate) use results::{Heat, Identity, Kind, Stop, Timing, Versus};
pub(crate) use rough::rough_times;
pub use survey::{judged, run};
