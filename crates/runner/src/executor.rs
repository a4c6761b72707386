//! The interface through which the judge runs a program, so that its logic can be tested without processes.

use std::num::NonZeroU32;
use std::time::Duration;

use anyhow::Result;

use crate::language::convention::RunInput;
use golf_sandbox::{Ending, Limit, Limits, Outcome};

/// Runs one program on one input at a time. A failure of the program is an [`Outcome`], and an error means that the
/// program could not be run.
pub trait Executor: Send + Sync {
    /// Runs the program in a new process.
    fn run_cold(&mut self, call: &RunInput, output_limit: usize) -> Result<Outcome>;

    /// Runs the program through a warm server. After it returns `None`, the program can only run cold.
    fn run_warm(&mut self, call: &RunInput, output_limit: usize) -> Result<Option<Outcome>>;

    /// The reason why the program cannot run warm, once one is known.
    fn why_cold(&self) -> Option<&str>;

    /// Sets the seed of the program's hashes for later runs, if its language has one. The initial seed is 1.
    fn set_hash_seed(&mut self, seed: NonZeroU32);
    /// The limits on each run.
    fn limits(&self) -> Limits;

    /// Makes another executor for the same program, with this time limit. It starts no process until it is used.
    fn with_time_limit(&self, time: Duration) -> Box<dyn Executor>;
}

/// Describes how a run ended, as the rest of a sentence that begins with "it".
pub fn describe_ending(outcome: &Outcome, limits: Limits) -> String {
    match outcome.ending {
        Ending::Exited(status) => format!("exited with status {status}"),
        Ending::Signalled(signal) => match signal_hook::low_level::signal_name(signal) {
            Some(name) => format!("was killed by {name}"),
            None => format!("was killed by signal {signal}"),
        },
        Ending::Exceeded(Limit::Time) => {
            let [limit, cpu, clock] =
                [limits.time, outcome.cpu_time, outcome.wall_time].map(|time| time.as_secs_f64());
            format!(
                "ran past the time limit of {limit} s ({cpu:.2} s of CPU, {clock:.2} s by the clock)"
            )
        }
        Ending::Exceeded(Limit::Memory) => format!(
            "needed more than the memory limit of {} MiB",
            limits.memory >> 20
        ),
        Ending::Exceeded(Limit::Output) => "printed more than the output limit".to_owned(),
        Ending::Exceeded(Limit::Disk) => {
            format!("filled the disk limit of {} MiB", limits.disk >> 20)
        }
    }
}
