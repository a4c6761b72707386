//! The command-line options that affect how submissions and their tasks are found.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use golf_model::submission::Settings;
use golf_model::task::{Comparison, Task};

/// Options that apply to every submission of one command.
#[derive(Clone, Default)]
pub struct DiscoveryOptions {
    /// A folder or file of cases, which is used instead of a task.
    pub tests: Option<PathBuf>,
    /// Overrides how the task compares output.
    pub compare: Option<Comparison>,
    /// Overrides both the absolute and the relative tolerance of the task.
    pub tolerance: Option<f64>,
    /// Whether a crash fails a case even if the output is right.
    pub contest: bool,
    /// Overrides the settings that are saved next to each submission.
    pub settings: Settings,
    /// Selects one answer of a post, counting from 1.
    pub answer: Option<usize>,
    /// Selects the code block of an answer that holds the program, counting from 1.
    pub block: Option<usize>,
    /// Whether a file that looks like a post is itself the program.
    pub raw: bool,
}

impl DiscoveryOptions {
    /// Returns the task with these options applied.
    pub(crate) fn apply_to(&self, task: Arc<Task>) -> Result<Arc<Task>> {
        if self.compare.is_none() && self.tolerance.is_none() && !self.contest {
            return Ok(task);
        }
        let mut task = Task::clone(&task);
        task.spec.compare = self.compare.or(task.spec.compare);
        task.spec.absolute_tolerance = self.tolerance.or(task.spec.absolute_tolerance);
        task.spec.relative_tolerance = self.tolerance.or(task.spec.relative_tolerance);
        task.spec.contest |= self.contest;
        task.spec.check()?;
        Ok(Arc::new(task))
    }
}
