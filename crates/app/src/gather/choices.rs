//! What the command line says about the submissions that it names.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use golf_model::submission::Settings;
use golf_model::task::{Comparison, Task};

#[derive(Clone, Default)]
pub struct Choices {
    /// A bare folder of cases, in place of a task.
    pub tests: Option<PathBuf>,
    pub compare: Option<Comparison>,
    pub tolerance: Option<f64>,
    pub contest: bool,
    pub settings: Settings,
    /// Which answer of a post, and which of its code blocks, from 1.
    pub answer: Option<usize>,
    pub block: Option<usize>,
    /// Whether a post is itself the program.
    pub raw: bool,
}

impl Choices {
    /// The task with these choices applied.
    pub(crate) fn adjust(&self, task: Arc<Task>) -> Result<Arc<Task>> {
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
