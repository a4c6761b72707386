//! `golf bench`: times a task's programs on the same inputs. They take turns, so that machine load affects all alike.
//!
//! A program is measured in two ways. Its *time* is the wall-clock time of a new process. Its *work* is its CPU
//! time, in a warm server where the language has one, minus that of an empty program that is run in the same way.
//!
//! [`judged`] gets the verdicts from the judge, and [`run`] passes each task's accepted programs to
//! `task_benchmark`. There, `inputs` chooses the cases and the `scheduler` collects samples from each `program`.
//! `slowest` looks for the worst input, and `scale` tries inputs that grow. `statistics`, `growth` and `ranking`
//! turn the samples into `results`, and never read a clock.

mod all_tasks;
mod growth;
mod inputs;
mod options;
mod program;
mod quick;
mod ranking;
mod results;
mod samples;
mod scale;
mod scheduler;
mod slowest;
mod statistics;
mod task_benchmark;

pub use all_tasks::{judged, run};
pub use options::{BenchOptions, Scaling, UserInput};
pub(crate) use quick::quick_times;
pub use results::BenchResults;
pub(crate) use results::{Identity, PairComparison, SizeFailure, TaskBenchmark, Timing};
pub(crate) use statistics::Estimate;
