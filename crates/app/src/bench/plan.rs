//! What the user asks of a run.

use std::time::Duration;

/// Each part of a default run may take about this long for each program, once it has had its least rounds.
pub(crate) const PATIENCE: Duration = Duration::from_millis(800);
/// The least and the most.
pub(crate) const TIME_ROUNDS: [usize; 2] = [3, 10];
pub(crate) const WORK_ROUNDS: [usize; 2] = [6, 30];
pub(crate) const SCALE_ROUNDS: [usize; 2] = [3, 15];

pub struct Plan {
    /// How many of a task's cases are timed, if not as many as there is time for.
    pub inputs: Option<u64>,
    pub rounds: Option<usize>,
    /// Timed in place of the task's cases.
    pub given: Vec<Given>,
    pub scaling: Option<Scaling>,
}

/// A file of the user's own.
pub struct Given {
    pub name: String,
    pub input: Vec<u8>,
}

#[derive(Clone, Copy)]
pub struct Scaling {
    /// For each task.
    pub budget: Duration,
    pub max_size: u64,
}

impl Plan {
    /// The least and the most rounds of a part that would by itself have these.
    pub(crate) fn rounds_for(&self, usual: [usize; 2]) -> [usize; 2] {
        self.rounds.map_or(usual, |rounds| [rounds; 2])
    }
}
