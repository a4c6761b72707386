//! A program that prints a sequence without end is run once, and stopped when it must have printed the known terms.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Result;

use golf_model::shared::lock;
use golf_model::task::Task;
use golf_runner::Executor;
use golf_runner::language::convention::Call;
use golf_sandbox::{Limits, Outcome};

/// Allowed for each term beyond its own text.
const PADDING: usize = 8;

pub(crate) fn output_limit(task: &Task) -> usize {
    let cases = task.published_cases().unwrap_or_default();
    let all = cases.last().and_then(|case| case.read().ok());
    all.map_or(0, |(_, terms)| terms.len()) + PADDING * (cases.len() + PADDING)
}

/// Gives every case the one outcome. Twins share it, unless they have another time limit.
pub(crate) struct RunOnce {
    inner: Box<dyn Executor>,
    outcome: Arc<Mutex<Option<Outcome>>>,
}

impl RunOnce {
    pub(crate) fn new(inner: Box<dyn Executor>) -> RunOnce {
        let outcome = Arc::default();
        RunOnce { inner, outcome }
    }
}

impl Executor for RunOnce {
    fn cold(&mut self, call: &Call, output_limit: usize) -> Result<Outcome> {
        let mut kept = lock(&self.outcome);
        match &*kept {
            Some(outcome) => Ok(outcome.clone()),
            None => Ok(kept.insert(self.inner.cold(call, output_limit)?).clone()),
        }
    }

    fn warm(&mut self, _: &Call, _: usize) -> Result<Option<Outcome>> {
        Ok(None)
    }

    fn why_cold(&self) -> Option<&str> {
        Some("endless output needs only one run")
    }

    fn limits(&self) -> Limits {
        self.inner.limits()
    }

    fn twin(&self, time: Duration) -> Box<dyn Executor> {
        let mut twin = RunOnce::new(self.inner.twin(time));
        if time == self.limits().time {
            twin.outcome = self.outcome.clone();
        }
        Box::new(twin)
    }
}
