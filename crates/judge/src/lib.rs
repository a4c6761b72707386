//! Suite and program in, judgement out. It prints nothing. `verify.rs` is the place to start reading.

mod assess;
mod batches;
pub mod case;
pub mod compare;
pub mod elsewhere;
mod endless;
mod engine;
pub mod entry;
mod error;
#[cfg(test)]
mod fake;
mod finder;
pub mod found;
mod generated;
mod hints;
mod judge;
pub mod misses;
pub mod once;
mod parts;
pub mod policy;
pub mod posted;
pub mod record;
pub mod reduce;
pub mod reference;
mod site;
pub mod suite;
pub mod sweep;
pub mod tester;
mod verify;

pub use assess::{Trial, objection};
pub use engine::{Engine, EngineBuilder, Job, Options};
pub use error::JudgeError;
pub use golf_runner::event::{Event, EventSink, Step};
pub use golf_sandbox::CancelToken;
pub use judge::Judge;
