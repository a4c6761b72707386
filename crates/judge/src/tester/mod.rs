//! A built submission, which runs one case at a time and checks the output.

mod batch;

use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::assess::{Assessor, Trial};
use crate::case::Case;
use crate::policy::{self, RunMode};
use golf_runner::Executor;
use golf_runner::language::convention::{Convention, RunInput};
use golf_sandbox::Limits;

/// Runs cases, in processes that it keeps between them. Each thread works with a clone, which shares the build and
/// starts its own processes.
pub struct Tester {
    /// Turns cases into calls, and runs into verdicts.
    pub assessor: Arc<Assessor>,
    executor: Box<dyn Executor>,
    /// The most cases that the next [`Tester::test_prefix`] sends.
    batch_size: usize,
}

impl Clone for Tester {
    fn clone(&self) -> Tester {
        self.with_time_limit(Duration::MAX)
    }
}

impl Tester {
    pub(crate) fn new(assessor: Assessor, executor: Box<dyn Executor>) -> Tester {
        let assessor = Arc::new(assessor);
        let mut tester = Tester {
            assessor,
            executor,
            batch_size: batch::GROWTH,
        };
        tester.use_hash_seed(0);
        tester
    }

    /// A clone with at most this much time for a case.
    pub fn with_time_limit(&self, time: Duration) -> Tester {
        Tester {
            assessor: self.assessor.clone(),
            executor: self.executor.with_time_limit(time.min(self.limits().time)),
            batch_size: batch::GROWTH,
        }
    }

    /// Makes later runs use the hash seed with this index, among those that follow from the job's seed.
    pub fn use_hash_seed(&mut self, index: u64) {
        let seed = self
            .assessor
            .seed
            .wrapping_mul(1_000_003)
            .wrapping_add(index)
            % u64::from(u32::MAX);
        self.executor
            .set_hash_seed(NonZeroU32::MIN.saturating_add(seed as u32));
    }

    /// The limits for each case.
    pub fn limits(&self) -> Limits {
        self.executor.limits()
    }

    /// Why the program cannot run in a warm server, if it cannot.
    pub fn why_cold(&self) -> Option<&str> {
        self.executor.why_cold()
    }

    /// Runs one case.
    pub fn test(&mut self, case: &Case, mode: RunMode) -> Result<Trial> {
        self.test_unless_obsolete(case, mode, &|| false)
    }

    /// Like [`Tester::test`], but returns a warm failure as it is if `is_obsolete` says that it will be discarded.
    pub(crate) fn test_unless_obsolete(
        &mut self,
        case: &Case,
        mode: RunMode,
        is_obsolete: &dyn Fn() -> bool,
    ) -> Result<Trial> {
        let call = self.assessor.call(&self.assessor.convention, case)?;
        self.attempt(&call, case, mode, is_obsolete)
    }

    /// Runs one case with a call that the caller has made, such as one with extra arguments.
    pub fn test_with(&mut self, call: &RunInput, case: &Case, mode: RunMode) -> Result<Trial> {
        self.attempt(call, case, mode, &|| false)
    }

    fn attempt(
        &mut self,
        call: &RunInput,
        case: &Case,
        mode: RunMode,
        is_obsolete: &dyn Fn() -> bool,
    ) -> Result<Trial> {
        let (assessor, limits) = (&self.assessor, self.limits());
        let assess = |outcome| {
            assessor
                .assess(case, outcome, limits)
                .map(|trial| (trial.is_accepted(), trial))
        };
        let attempt = policy::attempt_unless_obsolete(
            &mut *self.executor,
            call,
            assessor.output_limit(case),
            mode,
            is_obsolete,
            assess,
        );
        let attempt = attempt.with_context(|| assessor.file.clone())?;
        Ok(Trial {
            failed_warm: attempt.failed_warm,
            ..attempt.result
        })
    }

    /// Runs another source of the same language and form in this tester's warm server, which saves starting one. The
    /// server was not prepared for that source, so the result is only a hint. It is `None` if there is no server.
    pub fn test_other_source(&mut self, other: &Convention, case: &Case) -> Result<Option<Trial>> {
        let mut call = self.assessor.call(other, case)?;
        call.source.get_or_insert_with(|| other.files[0].1.clone());
        let outcome = self
            .executor
            .run_warm(&call, self.assessor.output_limit(case))?;
        outcome
            .map(|outcome| self.assessor.assess(case, outcome, self.limits()))
            .transpose()
    }
}
