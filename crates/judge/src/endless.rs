//! Judges a program that prints a sequence without end. It runs once, and is stopped when it has printed enough.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Result;

use golf_model::shared::lock;
use golf_model::task::Task;
use golf_runner::Executor;
use golf_runner::language::convention::RunInput;
use golf_sandbox::{Limits, Outcome};

/// The bytes that are allowed for each term in addition to its own text.
const PADDING: usize = 8;

pub(crate) fn output_limit(task: &Task) -> usize {
    let cases = task.published_cases().unwrap_or_default();
    let all = cases.last().and_then(|case| case.read().ok());
    all.map_or(0, |(_, terms)| terms.len()) + PADDING * (cases.len() + PADDING)
}

/// An executor that runs the program once and gives every case that outcome. Clones with the same time limit share it.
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
    fn run_cold(&mut self, call: &RunInput, output_limit: usize) -> Result<Outcome> {
        let mut kept = lock(&self.outcome);
        match &*kept {
            Some(outcome) => Ok(outcome.clone()),
            None => Ok(kept
                .insert(self.inner.run_cold(call, output_limit)?)
                .clone()),
        }
    }

    fn run_warm(&mut self, _: &RunInput, _: usize) -> Result<Option<Outcome>> {
        Ok(None)
    }

    fn why_cold(&self) -> Option<&str> {
        Some("endless output needs only one run")
    }

    fn set_hash_seed(&mut self, _: std::num::NonZeroU32) {}

    fn limits(&self) -> Limits {
        self.inner.limits()
    }

    fn with_time_limit(&self, time: Duration) -> Box<dyn Executor> {
        let mut twin = RunOnce::new(self.inner.with_time_limit(time));
        if time == self.limits().time {
            twin.outcome = self.outcome.clone();
        }
        Box::new(twin)
    }
}
