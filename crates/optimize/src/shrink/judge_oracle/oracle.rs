//! Accepts a candidate only if `Judge::verify` does, and adds each failing case to the filter.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};

use super::confirm::Evidence;
use super::filter::Filter;
use super::subject::RewriteTarget;
use crate::portability::new_runtime;
use crate::shrink::oracle::{Observer, Oracle};
use golf_engine::Judge;
use golf_engine::case::{Case, Origin};
use golf_engine::parallel_search::Order;
use golf_engine::record::Judgement;
use golf_engine::suite::Suite;
use golf_engine::tester::Tester;
use golf_model::shared::lock;
use golf_model::submission::Verdict;
use golf_model::task::InputKind;
use golf_sandbox::CancelToken;

/// Without a generator, a result can overfit fewer published cases than this.
pub(crate) const FEW_CASES: u64 = 100;

/// What makes a candidate right.
#[derive(Clone, Copy)]
pub(crate) enum Specification<'a> {
    /// The task, of which its published and generated cases are a sample.
    Task,
    /// The task's cases alone.
    Cases,
    /// The task's cases, and the original's outputs on inferred inputs. This is the judge that has no such inputs.
    Original(&'a Judge),
}

/// The original program fails a case that `verify` did not try.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct WrongOriginal(String);

pub(crate) struct JudgeOracle<'a> {
    pub(super) judge: &'a Judge,
    pub(super) subject: &'a RewriteTarget<'a>,
    /// The cases that the original was accepted on.
    pub(super) suite: Arc<Suite>,
    pub(super) filter: Filter<'a>,
    pub(super) stop: &'a CancelToken,
    pub(super) specification: Specification<'a>,
    /// Whether to confirm on every exhaustive case, however long that takes.
    pub(super) is_exhaustive: bool,
    pub(super) exhaustive_total: u64,
    /// The judgement and the evidence for each source that the judge has accepted.
    accepted: Mutex<HashMap<Vec<u8>, (Judgement, Evidence)>>,
    /// How long the last successful `verify` took.
    verify_time: Mutex<Duration>,
    /// How long the last candidate to pass the filter took, with its build.
    filter_time: Mutex<Duration>,
}

impl<'a> JudgeOracle<'a> {
    /// `judgement` is the one that accepted the original.
    pub(crate) fn new(
        judge: &'a Judge,
        subject: &'a RewriteTarget<'a>,
        original: Tester,
        judgement: Judgement,
        specification: Specification<'a>,
        is_exhaustive: bool,
        stop: &'a CancelToken,
    ) -> Result<Self> {
        let suite = judge.suite(&subject.original.task, Some(&subject.original.language))?;
        // `--cases 0` asks for the published cases alone, unless `--exhaustive` is given too.
        let exhaustive_total = match suite.generated > 0 || is_exhaustive {
            true => suite.reference.exhaustive_len()?,
            false => 0,
        };
        let filter = Filter::new(judge, subject, &original, &suite)?;
        let oracle = Self {
            verify_time: time_on_all_cores(filter.warm_time, suite.len()).into(),
            filter_time: Mutex::default(),
            accepted: Mutex::default(),
            judge,
            subject,
            suite,
            filter,
            stop,
            specification,
            is_exhaustive,
            exhaustive_total,
        };
        oracle.record_accepted(&subject.code, judgement);
        Ok(oracle)
    }

    /// Returns what the judge said of the original or of a verified source, and the cases that it has passed.
    pub(crate) fn result(&self, code: &[u8]) -> Result<(Judgement, Evidence)> {
        let result = lock(&self.accepted).remove(code);
        result.ok_or_else(|| anyhow!("the search returned a source that it had not verified"))
    }

    /// How many of the suite's cases come from the task's own generator.
    pub(super) fn generated(&self) -> u64 {
        match self.specification {
            Specification::Original(_) => 0,
            _ => self.suite.generated,
        }
    }

    fn record_accepted(&self, code: &[u8], judgement: Judgement) {
        let evidence = Evidence {
            published: self.suite.published(),
            generated: self.generated(),
            inferred: self.suite.generated - self.generated(),
            exhaustive_total: self.exhaustive_total,
            ..Evidence::default()
        };
        lock(&self.accepted).insert(code.to_vec(), (judgement, evidence));
    }

    /// Returns the judgement if `judge` accepts `code`. Otherwise the failing case joins the filter.
    pub(super) fn verify_with(&self, judge: &Judge, code: &[u8]) -> Result<Option<Judgement>> {
        let entry = self.subject.with_code(code);
        let suite = judge.suite(&entry.task, Some(&entry.language))?;
        // An endless loop would otherwise cost the task's whole time limit, twice.
        let current_limit = || {
            self.filter
                .generous_limit()
                .min(judge.limits(&entry.task).time)
        };
        let limit = current_limit();
        let judgement = judge.with_time_limit(limit).verify(&entry)?;
        if judgement.verdict == Verdict::Accepted {
            return Ok(Some(judgement));
        }
        if let Some(failure) = judgement.failure {
            let case = suite.case(judgement.cases.clamp(1, suite.len()) - 1)?;
            // The judge reports a remembered input if it has one. Such an input is not in the suite, so the original
            // may fail it too.
            let other = failure.raw_input.filter(|input| *input != case.input);
            self.learn(case)??;
            if let Some(input) = other {
                self.learn(suite.case_for(input, Origin::Remembered)?)?.ok();
            }
        }
        // The limit has grown if the original is slow on that case too.
        if judgement.verdict == Verdict::TimeLimit && current_limit() > limit.mul_f64(1.5) {
            return self.verify_with(judge, code);
        }
        Ok(None)
    }

    /// Adds a case to the filter, unless the original fails it.
    pub(super) fn learn(&self, case: Case) -> Result<Result<(), WrongOriginal>> {
        let trial = self.filter.run_original(&case)?;
        if !trial.is_accepted() && matches!(case.origin, Origin::Inferred) {
            return Ok(Ok(()));
        }
        if !trial.is_accepted() {
            let why = trial.message.unwrap_or_default();
            return Ok(Err(WrongOriginal(format!(
                "{} on {}: {why}",
                trial.verdict, case.origin
            ))));
        }
        self.filter.add(case, trial.outcome.load_adjusted_time)?;
        Ok(Ok(()))
    }
}

pub(super) fn time_on_all_cores(case_time: Duration, cases: u64) -> Duration {
    case_time.mul_f64(cases as f64 / rayon::current_num_threads() as f64)
}

impl Oracle for JudgeOracle<'_> {
    fn score(&self, code: &[u8]) -> Option<usize> {
        let original = self.subject.original;
        if new_runtime(
            &original.language,
            Some(&original.task),
            &self.subject.code,
            code,
        )
        .is_some()
        {
            return None;
        }
        let size = self.subject.with_code(code).scorer().size().ok()?;
        Some(self.subject.by.of(&size))
    }

    fn passes_filter(&self, code: &[u8]) -> Result<bool> {
        let start = Instant::now();
        let passed = self.filter.passes(&self.subject.with_code(code))?;
        if passed {
            *lock(&self.filter_time) = start.elapsed();
        }
        Ok(passed)
    }

    fn verify(&self, code: &[u8]) -> Result<bool> {
        let start = Instant::now();
        let judge = match self.specification {
            Specification::Original(plain) => {
                // The judge runs only the published cases, as the sweep is far faster on the inferred ones.
                let passed = self.sweep(code, &self.suite, Order::Ascending, &|_| false)?;
                if passed.is_none() {
                    return Ok(false);
                }
                plain
            }
            _ => self.judge,
        };
        let Some(judgement) = self.verify_with(judge, code)? else {
            return Ok(false);
        };
        *lock(&self.verify_time) = start.elapsed();
        self.record_accepted(code, judgement);
        Ok(true)
    }

    fn confirm(&self, code: &[u8], until: Instant) -> Result<bool> {
        match lock(&self.accepted).get_mut(code) {
            Some((_, evidence)) => self.run_unseen_cases(code, until, evidence),
            None => Ok(false),
        }
    }

    fn reserve(&self, budget: Duration) -> Duration {
        let confirmation = self.full_confirmation_time().min(budget / 4);
        // The last candidate has to finish, and both `verify` and the confirmation build the result again.
        let builds = *lock(&self.filter_time) * 3;
        (confirmation + *lock(&self.verify_time)).min(budget / 2) + builds.min(budget / 3)
    }

    fn jobs(&self) -> usize {
        rayon::current_num_threads()
    }

    fn interrupted(&self) -> bool {
        self.stop.is_cancelled()
    }

    fn is_thorough(&self) -> bool {
        matches!(self.specification, Specification::Cases)
            || self.generated() + self.exhaustive_total > 0
            || self.suite.published() >= FEW_CASES
            || self.suite.task.spec.input == InputKind::None
    }

    fn observer(&self) -> Option<&dyn Observer> {
        Some(self)
    }
}
