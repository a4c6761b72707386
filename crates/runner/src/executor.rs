//! The seam between judging and processes.

use std::time::Duration;

use anyhow::Result;

use crate::language::convention::Call;
use golf_sandbox::{Ending, Limit, Limits, Outcome};

/// Runs one program on one input at a time. An error is the judge's fault, never the program's.
pub trait Executor: Send + Sync {
    /// In a new process.
    fn cold(&mut self, call: &Call, output_limit: usize) -> Result<Outcome>;

    /// In an interpreter that is already running. `None` if the program cannot run so, now or later.
    fn warm(&mut self, call: &Call, output_limit: usize) -> Result<Option<Outcome>>;

    /// Why [`Executor::warm`] gives nothing, if it does.
    fn why_cold(&self) -> Option<&str>;

    fn limits(&self) -> Limits;

    /// Another one for the same program, with this time limit. It starts nothing until it is used.
    fn twin(&self, time: Duration) -> Box<dyn Executor>;
}

/// How a run ended, as the rest of a sentence that begins with "it".
pub fn ended(outcome: &Outcome, limits: Limits) -> String {
    match outcome.ending {
        Ending::Exited(status) => format!("exited with status {status}"),
        Ending::Signalled(signal) => match signal_hook::low_level::signal_name(signal) {
            Some(name) => format!("was killed by {name}"),
            None => format!("was killed by signal {signal}"),
        },
        Ending::Exceeded(Limit::Time) => {
            let [limit, cpu, clock] =
                [limits.time, outcome.cpu, outcome.time].map(|time| time.as_secs_f64());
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
