//! An executor that starts no process, for tests of the logic above it.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Result;

use golf_model::shared::lock;
use golf_runner::Executor;
use golf_runner::language::convention::RunInput;
use golf_sandbox::{Ending, Limits, Outcome};

pub(crate) const LIMITS: Limits = Limits {
    time: Duration::from_secs(1),
    memory: 1 << 30,
    disk: 1 << 20,
};

type Answer<T> = Arc<dyn Fn(&str) -> T + Send + Sync>;

#[derive(Clone)]
pub(crate) struct Fake {
    cold: Answer<Outcome>,
    warm: Answer<Option<Outcome>>,
    runs: Arc<Mutex<String>>,
}

pub(crate) fn printing(text: &str) -> Outcome {
    Outcome {
        ending: Ending::Exited(0),
        stdout: text.into(),
        stderr: Vec::new(),
        wall_time: Duration::ZERO,
        cpu_time: Duration::ZERO,
        load_adjusted_time: Duration::ZERO,

        peak_memory: 0,
    }
}

impl Fake {
    /// Each function gets the standard input.
    pub(crate) fn new(
        cold: impl Fn(&str) -> Outcome + Send + Sync + 'static,
        warm: impl Fn(&str) -> Option<Outcome> + Send + Sync + 'static,
    ) -> Fake {
        Fake {
            cold: Arc::new(cold),
            warm: Arc::new(warm),
            runs: Arc::default(),
        }
    }

    /// A `c` for each cold run so far and a `w` for each warm one, including those of its clones.
    pub(crate) fn runs(&self) -> String {
        lock(&self.runs).clone()
    }
}

impl Executor for Fake {
    fn run_cold(&mut self, call: &RunInput, _: usize) -> Result<Outcome> {
        lock(&self.runs).push('c');
        Ok((self.cold)(str::from_utf8(&call.stdin)?))
    }

    fn run_warm(&mut self, call: &RunInput, _: usize) -> Result<Option<Outcome>> {
        Ok((self.warm)(str::from_utf8(&call.stdin)?).inspect(|_| lock(&self.runs).push('w')))
    }

    fn why_cold(&self) -> Option<&str> {
        None
    }

    fn set_hash_seed(&mut self, _: std::num::NonZeroU32) {}

    fn limits(&self) -> Limits {
        LIMITS
    }

    fn with_time_limit(&self, _: Duration) -> Box<dyn Executor> {
        Box::new(self.clone())
    }
}
