//! Holds what the programs of one job need: the sandbox, the cache, the worker pool and the job's cancel token.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use golf_model::shared::{Shared, SharedMap};
use golf_sandbox::{CancelToken, Sandbox, TempFolder};

use crate::cache::Cache;
use crate::event::{Event, EventSink, Step};
use crate::language::support;
use crate::pool::WorkerPool;

/// The environment in which programs are built and run. Each job has a clone with its own events and cancel token.
#[derive(Clone)]
pub struct RunContext {
    /// Where builds and verdicts are stored.
    pub cache: Cache,
    /// The threads that all jobs share.
    pub pool: Arc<WorkerPool>,
    /// Receives the job's events.
    pub events: EventSink,
    /// Cancelling it kills the job's programs.
    pub cancel: CancelToken,
    /// Whether programs run in the sandbox.
    pub is_confined: bool,
    /// Whether warm servers are turned off, so that every run is a fresh process.
    pub is_cold: bool,
    /// The canonical paths of the cases that programs are judged on.
    pub(crate) cases: Arc<[PathBuf]>,
    /// The output of each toolchain's version command and probe.
    pub(super) toolchain_outputs: Arc<SharedMap<String, Result<String, String>>>,
    hidden: Arc<[PathBuf]>,
    sandbox: Arc<Shared<Sandbox>>,
    support: Arc<Shared<TempFolder>>,
}

impl RunContext {
    /// A context in which no program can read the `hidden` paths. It discards its events.
    pub fn new(cache: Cache, jobs: usize, is_confined: bool, hidden: Vec<PathBuf>) -> RunContext {
        RunContext {
            cache,
            pool: Arc::new(WorkerPool::new(jobs)),
            events: Arc::new(drop),
            cancel: CancelToken::new(),
            is_confined,
            is_cold: false,
            cases: Arc::default(),
            toolchain_outputs: Arc::default(),
            hidden: hidden.into(),
            sandbox: Arc::default(),
            support: Arc::default(),
        }
    }

    /// A copy in which no program can read these canonical paths, whatever its language grants.
    pub fn hiding(&self, cases: Vec<PathBuf>) -> RunContext {
        RunContext {
            cases: cases.into(),
            ..self.clone()
        }
    }

    /// The sandbox. It is created on first use, because some commands run no program.
    pub fn sandbox(&self) -> Result<Arc<Sandbox>> {
        self.sandbox
            .get(|| Ok(Sandbox::new(self.is_confined, self.hidden.to_vec())?))
    }

    /// The folder of warm servers and harnesses.
    pub(crate) fn support_folder(&self) -> Result<Arc<TempFolder>> {
        self.support.get(|| {
            let folder = TempFolder::new()?;
            golf_sandbox::write_files(folder.path(), &support::files())?;
            Ok(folder)
        })
    }

    /// Sends the event that the work on `subject` has reached `step`.
    pub fn report(&self, subject: &dyn std::fmt::Display, step: Step) {
        let subject = subject.to_string();
        (self.events)(Event::Step { subject, step });
    }

    /// Applies `work` to the items in parallel and reports the progress. `what` names the items in the plural.
    pub fn map<I: Sync, T: Send>(
        &self,
        what: &'static str,
        items: &[I],
        work: impl Fn(&I) -> T + Sync,
    ) -> Vec<T> {
        let count = items.len();
        (self.events)(Event::ListStarted { count, what });
        let results = self.pool.map(items, |item| {
            let result = work(item);
            (self.events)(Event::ItemFinished);
            result
        });
        (self.events)(Event::ListFinished);
        results
    }
}
