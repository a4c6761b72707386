//! Calls a function on several cases in one process, which costs far less than a process for each.

use std::borrow::Borrow;
use std::ffi::OsString;

use anyhow::{Context, Result};

use super::Tester;
use crate::assess::{Assessor, Trial};
use crate::case::Case;
use crate::policy::{self, RunMode};
use golf_runner::language::convention::RunInput;
use golf_runner::language::returned::{self, CallOutput};
use golf_sandbox::{Ending, Limit, Outcome};

/// The size of the first batch in [`Tester::test_prefix`], and the factor by which batches grow. They start small because
/// the calls after a wrong one are wasted.
pub(super) const GROWTH: usize = 4;
const MAX_SIZE: usize = 256;

/// The result of a batch of function calls.
pub(crate) struct BatchResult {
    /// How many calls passed before any failed.
    pub passed: u64,
    /// How many of the first calls passed and, according to the harness, changed no state.
    pub stateless: u64,
    pub failure: Option<Trial>,
}

/// The input of one process that makes several calls.
struct Batch {
    call: RunInput,
    size: usize,
    output_limit: usize,
}

impl Batch {
    /// Holds the cases up to the first that the convention cannot pass. It is an error if that is the very first.
    fn new(assessor: &Assessor, cases: &[impl Borrow<Case>], is_strict: bool) -> Result<Batch> {
        let first = cases.first().context("a batch is empty")?.borrow();
        let mut batch = Batch {
            call: RunInput::default(),
            size: 0,
            output_limit: assessor.output_limit(first) / returned::CALLS,
        };
        (batch.call.args).extend(is_strict.then(|| returned::STRICT_BATCH.into()));
        for case in cases.iter().map(Borrow::borrow) {
            let call = match assessor.call(&assessor.convention, case) {
                Err(_) if batch.size > 0 => break,
                call => call?,
            };
            batch.call.stdin.extend(returned::BATCH.as_bytes());
            batch.call.stdin.extend(call.stdin);
            batch.size += 1;
            batch.output_limit += 2 * case.expected().len() + 64;
        }
        Ok(batch)
    }
}

/// The outcome that a call would have had in a process of its own. `call` is `None` if it never began.
fn outcome_alone(call: Option<&CallOutput>, whole: &Outcome) -> Outcome {
    Outcome {
        ending: match call.and_then(CallOutput::value) {
            Some(_) => Ending::Exited(0),
            None => whole.ending,
        },
        stdout: call.map(CallOutput::as_single_case).unwrap_or_default(),
        ..whole.clone()
    }
}

impl Tester {
    /// Calls a function on each case in one new process.
    pub(crate) fn test_batch(&mut self, cases: &[Case], is_strict: bool) -> Result<BatchResult> {
        let (assessor, limits) = (&self.assessor, self.limits());
        let batch = Batch::new(assessor, cases, is_strict)?;
        let mut outcome = self.executor.run_cold(&batch.call, batch.output_limit)?;
        let printed = std::mem::take(&mut outcome.stdout);
        let (calls, mut fresh) = (returned::parse_calls(&printed), 0);
        let is_far_from_limits = outcome.peak_memory <= limits.memory / 2
            && !matches!(
                outcome.ending,
                Ending::Exceeded(Limit::Disk | Limit::Memory)
            );
        for (passed, case) in (0..).zip(&cases[..batch.size]) {
            let call = calls.get(passed as usize);
            let trial = assessor.assess(case, outcome_alone(call, &outcome), limits)?;
            if !trial.is_accepted() {
                return Ok(BatchResult {
                    passed,
                    stateless: fresh,
                    failure: Some(trial),
                });
            }
            fresh += u64::from(
                is_far_from_limits
                    && fresh == passed
                    && call.is_some_and(CallOutput::left_state_unchanged),
            );
        }
        Ok(BatchResult {
            passed: batch.size as u64,
            stateless: fresh,
            failure: None,
        })
    }

    /// The most cases that one call of [`Tester::test_prefix`] can run.
    pub fn max_prefix(&self) -> usize {
        match self.assessor.convention.takes_batches {
            true => MAX_SIZE,
            false => 1,
        }
    }

    /// Runs the first case, and those of the next that can share its process. Only the last trial can be a failure, and
    /// each has an equal share of the time. As with [`RunMode::WarmOnly`], the results are for a search.
    pub fn test_prefix(&mut self, cases: &[impl Borrow<Case>]) -> Result<Vec<Trial>> {
        self.run_prefix(cases, Vec::new(), false)
    }

    /// Like [`Tester::test_prefix`], with these files in the scratch folder.
    pub fn test_prefix_with_files(
        &mut self,
        cases: &[impl Borrow<Case>],
        files: Vec<(OsString, Vec<u8>)>,
    ) -> Result<Vec<Trial>> {
        self.run_prefix(cases, files, false)
    }

    /// Like [`Tester::test_prefix`], but ends with the first call that may have changed any state. Each result is then
    /// the one that the case has alone.
    pub(crate) fn test_stateless_prefix(
        &mut self,
        cases: &[impl Borrow<Case>],
    ) -> Result<Vec<Trial>> {
        self.run_prefix(cases, Vec::new(), true)
    }

    fn run_prefix(
        &mut self,
        cases: &[impl Borrow<Case>],
        files: Vec<(OsString, Vec<u8>)>,
        is_strict: bool,
    ) -> Result<Vec<Trial>> {
        let (assessor, limits) = (self.assessor.clone(), self.limits());
        if !assessor.convention.takes_batches {
            let case = cases.first().context("a batch is empty")?.borrow();
            let mut call = assessor.call(&assessor.convention, case)?;
            call.files.extend(files);
            return Ok(vec![self.test_with(&call, case, RunMode::WarmOnly)?]);
        }
        let mut batch = Batch::new(
            &assessor,
            &cases[..self.batch_size.min(cases.len())],
            is_strict,
        )?;
        batch.call.files = files;
        let attempt = policy::attempt(
            &mut *self.executor,
            &batch.call,
            batch.output_limit,
            RunMode::WarmOnly,
            |outcome| Ok((false, outcome)),
        );
        let mut outcome = attempt.with_context(|| assessor.file.clone())?.result;
        let printed = std::mem::take(&mut outcome.stdout);
        let calls = returned::parse_calls(&printed);
        for time in [
            &mut outcome.wall_time,
            &mut outcome.cpu_time,
            &mut outcome.load_adjusted_time,
        ] {
            *time /= calls.len().max(1) as u32;
        }
        let (mut trials, mut growth) = (Vec::new(), GROWTH);
        for (index, case) in cases[..batch.size].iter().enumerate() {
            let call = calls.get(index);
            let trial = match assessor.assess(case.borrow(), outcome_alone(call, &outcome), limits)
            {
                Ok(trial) if index == 0 || call.is_some() && !trial.exceeded_limit() => trial,
                Err(error) if index == 0 => return Err(error),
                // The calls before it used a part of the limits, so this case starts the next batch.
                _ => break,
            };
            let has_returned = call.and_then(CallOutput::value).is_some();
            let is_last = !has_returned || !trial.is_accepted();
            trials.push(trial);
            if is_last {
                break;
            }
            if is_strict && !call.is_some_and(CallOutput::left_state_unchanged) {
                growth = 1;
                break;
            }
        }
        self.batch_size = (trials.len() * growth).min(MAX_SIZE);
        Ok(trials)
    }
}
