//! A built submission, ready to meet cases.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};

use super::assess::{Assessor, Trial};
use super::case::Case;
use crate::policy::{self, Care};
use golf_runner::Executor;
use golf_runner::language::convention::{Call, Convention};
use golf_runner::language::returned::{self, Batched};
use golf_sandbox::{Ending, Limit, Limits, Outcome};

/// It runs one case at a time, in processes that it keeps between cases. Each thread of a sweep works with a clone,
/// which shares the build and starts processes of its own.
pub struct Tester {
    pub assessor: Arc<Assessor>,
    executor: Box<dyn Executor>,
}

/// How a batch went.
pub(crate) struct Calls {
    /// How many calls passed before any failed.
    pub passed: u64,
    /// How many of those the harness vouches for.
    pub fresh: u64,
    pub failure: Option<Trial>,
}

impl Clone for Tester {
    fn clone(&self) -> Tester {
        self.hurried(Duration::MAX)
    }
}

impl Tester {
    pub(crate) fn new(assessor: Assessor, executor: Box<dyn Executor>) -> Tester {
        Tester {
            assessor: Arc::new(assessor),
            executor,
        }
    }

    /// A clone with at most this much time for a case.
    pub fn hurried(&self, time: Duration) -> Tester {
        Tester {
            assessor: self.assessor.clone(),
            executor: self.executor.twin(time.min(self.limits().time)),
        }
    }

    pub fn limits(&self) -> Limits {
        self.executor.limits()
    }

    pub fn why_cold(&self) -> Option<&str> {
        self.executor.why_cold()
    }

    pub fn test(&mut self, case: &Case, care: Care) -> Result<Trial> {
        let call = self.assessor.call(&self.assessor.convention, case)?;
        self.test_with(&call, case, care)
    }

    /// With a call that the case's input could not hold.
    pub fn test_with(&mut self, call: &Call, case: &Case, care: Care) -> Result<Trial> {
        let (assessor, limits) = (&self.assessor, self.limits());
        let assess = |outcome| {
            assessor
                .assess(case, outcome, limits)
                .map(|trial| (trial.is_accepted(), trial))
        };
        let attempt = policy::attempt(
            &mut *self.executor,
            call,
            assessor.output_limit(case),
            care,
            assess,
        );
        let attempt = attempt.with_context(|| assessor.file.clone())?;
        Ok(Trial {
            warm_differed: attempt.warm_differed,
            ..attempt.result
        })
    }

    /// Calls a function on each case in one new process.
    pub(crate) fn test_together(&mut self, cases: &[Case]) -> Result<Calls> {
        let (assessor, limits) = (&self.assessor, self.limits());
        let (mut call, first) = (Call::default(), cases.first().context("a batch is empty")?);
        for case in cases {
            call.stdin.extend(returned::BATCH.as_bytes());
            call.stdin
                .extend(assessor.call(&assessor.convention, case)?.stdin);
        }
        let answers: usize = cases
            .iter()
            .map(|case| 2 * case.expected().len() + 64)
            .sum();
        let mut outcome = self.executor.cold(
            &call,
            assessor.output_limit(first) / returned::CALLS + answers,
        )?;
        let printed = std::mem::take(&mut outcome.stdout);
        let (calls, mut fresh) = (returned::batch(&printed), 0);
        let is_roomy = outcome.peak_memory <= limits.memory / 2
            && !matches!(
                outcome.ending,
                Ending::Exceeded(Limit::Disk | Limit::Memory)
            );
        for (passed, case) in (0..).zip(cases) {
            let call = calls.get(passed as usize);
            let has_returned = call.and_then(Batched::value).is_some();
            let alone = Outcome {
                ending: if has_returned {
                    Ending::Exited(0)
                } else {
                    outcome.ending
                },
                stdout: call.map(Batched::as_if_alone).unwrap_or_default(),
                ..outcome.clone()
            };
            let trial = assessor.assess(case, alone, limits)?;
            if !trial.is_accepted() {
                return Ok(Calls {
                    passed,
                    fresh,
                    failure: Some(trial),
                });
            }
            fresh += u64::from(is_roomy && fresh == passed && call.is_some_and(Batched::is_fresh));
        }
        Ok(Calls {
            passed: cases.len() as u64,
            fresh,
            failure: None,
        })
    }

    /// Runs another source of the same language and form in this one's warm server, to save starting one. The
    /// server was not prepared for it, so the result is only a hint. `None` if there is no such server.
    pub fn test_instead(&mut self, other: &Convention, case: &Case) -> Result<Option<Trial>> {
        let mut call = self.assessor.call(other, case)?;
        call.source.get_or_insert_with(|| other.files[0].1.clone());
        let outcome = self
            .executor
            .warm(&call, self.assessor.output_limit(case))?;
        outcome
            .map(|outcome| self.assessor.assess(case, outcome, self.limits()))
            .transpose()
    }
}
