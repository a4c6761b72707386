//! The options of a benchmark, and the defaults for how long it measures.

use std::time::Duration;

/// The time that each phase of a default run may take for each program, once it has had its minimum of rounds.
pub(crate) const PHASE_BUDGET: Duration = Duration::from_millis(800);
/// The minimum and the maximum number of rounds in each phase.
pub(crate) const TIME_ROUNDS: [usize; 2] = [3, 10];
pub(crate) const WORK_ROUNDS: [usize; 2] = [6, 30];
pub(crate) const SCALE_ROUNDS: [usize; 2] = [3, 15];

/// What the user asked `golf bench` to measure.
pub struct BenchOptions {
    /// How many of a task's cases to time. By default, as many as the time budget allows.
    pub inputs: Option<u64>,
    /// A fixed number of rounds. By default, rounds continue until the figures are steady or the time is up.
    pub rounds: Option<usize>,
    /// Inputs to time instead of the task's cases.
    pub user_inputs: Vec<UserInput>,
    /// Set if the programs are also timed on inputs that grow.
    pub scaling: Option<Scaling>,
    /// Whether the task's references are timed beside the submissions.
    pub with_references: bool,
}

/// An input file from the command line.
pub struct UserInput {
    /// The path as the user typed it.
    pub name: String,
    /// The contents of the file.
    pub input: Vec<u8>,
}

/// The limits on timing with inputs that grow.
#[derive(Clone, Copy)]
pub struct Scaling {
    /// The time to spend on each task.
    pub budget: Duration,
    /// The largest size to ask the generator for.
    pub max_size: u64,
}

impl BenchOptions {
    /// The minimum and the maximum number of rounds for a phase that has these defaults.
    pub(crate) fn rounds_or(&self, default: [usize; 2]) -> [usize; 2] {
        self.rounds.map_or(default, |rounds| [rounds; 2])
    }
}
