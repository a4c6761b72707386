//! Tests the final result on cases that the search has not seen, to catch overfitting.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use serde::Serialize;

use super::oracle::{JudgeOracle, Specification, time_on_all_cores};
use crate::inferred;
use golf_engine::inference::Effort;
use golf_engine::parallel_search::Order;
use golf_engine::suite::Suite;
use golf_engine::{Judge, JudgeError, Options};

/// This many fresh cases, and this many exhaustive ones, are run even when the time is up.
const MIN_CASES: u64 = 20;
/// A built-in generator costs almost nothing, so it supplies this many times the usual number of cases.
const FRESH_FACTOR: u64 = 20;

/// The result is confirmed on up to this many times the usual number of inferred inputs.
const FRESH_INFERRED_FACTOR: u64 = 3;
const MAX_RARITY: u64 = 6;

/// The cases that a result has passed.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Evidence {
    /// The number of the task's published cases.
    pub published: u64,
    /// The number of cases that `verify` generates.
    pub generated: u64,
    /// The number of inferred inputs on which it agrees with the original.
    pub inferred: u64,
    /// The random seed of the fresh cases.
    pub fresh_seed: Option<u64>,
    /// The number of generated cases that the search had not seen.
    pub fresh: u64,
    /// How many of the published and fresh cases each ran in a new process.
    pub cold: u64,
    /// How many of the exhaustive cases were run.
    pub exhaustive: u64,
    /// How many exhaustive cases the task has.
    pub exhaustive_total: u64,
}

impl JudgeOracle<'_> {
    /// Estimates how long the confirmation would take without a deadline.
    pub(super) fn full_confirmation_time(&self) -> Duration {
        time_on_all_cores(
            self.filter.warm_time,
            self.max_fresh_cases() + self.exhaustive_total,
        ) + time_on_all_cores(self.filter.cold_time, self.suite.len())
    }

    fn max_fresh_cases(&self) -> u64 {
        match self.suite.reference.is_instant() {
            true => self.suite.generated * FRESH_FACTOR,
            false => self.suite.generated,
        }
    }

    /// Returns false if a case fails. Otherwise `evidence` counts the cases that ran before the deadline or Ctrl-C.
    pub(super) fn run_unseen_cases(
        &self,
        code: &[u8],
        until: Instant,
        evidence: &mut Evidence,
    ) -> Result<bool> {
        match self.run_stages(code, until, evidence) {
            // Even after Ctrl-C, the result must have passed the published cases in fresh processes.
            Err(error) if matches!(error.downcast_ref(), Some(JudgeError::Cancelled)) => {
                let options = Options {
                    cases: Some(if self.suite.published() > 0 {
                        0
                    } else {
                        MIN_CASES
                    }),
                    cold: true,
                    ..self.judge.options.clone()
                };
                Ok(evidence.cold > 0
                    || self
                        .verify_with(&self.judge.for_search(options), code)?
                        .is_some())
            }
            result => result.map(|passed| passed.is_some()),
        }
    }

    /// Each stage gets a share of the remaining time. Here and below, `None` means that a case failed.
    fn run_stages(
        &self,
        code: &[u8],
        until: Instant,
        evidence: &mut Evidence,
    ) -> Result<Option<()>> {
        let time_left = || until.saturating_duration_since(Instant::now());
        let seed = RandomState::new().hash_one(0) % 1_000_000_000;
        let published = self.suite.published();
        if let Specification::Original(judge) = self.specification {
            return self.run_inferred(judge, code, time_left(), evidence);
        }
        let Some(fresh) = self.verify_fresh(code, seed, true, time_left() / 5)? else {
            return Ok(None);
        };
        evidence.cold = published + fresh;
        evidence.fresh = fresh;
        evidence.fresh_seed = (fresh > 0).then_some(seed);
        if self.exhaustive_total > 0 {
            let Some(count) = self.run_exhaustive(code, time_left().mul_f64(0.8))? else {
                return Ok(None);
            };
            evidence.exhaustive = count;
        }
        if evidence.fresh < self.max_fresh_cases()
            && (evidence.fresh == 0 || !time_left().is_zero())
        {
            let Some(fresh) = self.verify_fresh(code, seed, false, time_left())? else {
                return Ok(None);
            };
            evidence.fresh = evidence.fresh.max(fresh);
            evidence.fresh_seed = Some(seed);
        }
        Ok(Some(()))
    }

    /// Runs new inferred inputs, which also have the constants of `code`, and then the published cases cold.
    fn run_inferred(
        &self,
        plain: &Judge,
        code: &[u8],
        time: Duration,
        evidence: &mut Evidence,
    ) -> Result<Option<()>> {
        let (original, published) = (self.subject.original, self.suite.published());
        let time = time - time_on_all_cores(self.filter.cold_time, published).min(time / 2);
        let mut plain = plain.for_search(plain.options.clone());
        Arc::make_mut(&mut plain.host).cancel = self.stop.clone();
        // The original and the result each go through the inputs.
        let usual = inferred::usual_effort(&plain, original, time / 3);
        let effort = Effort {
            inputs: usual.inputs * FRESH_INFERRED_FACTOR * self.rarity()?,
            seed: usual.seed.wrapping_add(1),
            ..usual
        };
        if let Some(judge) =
            inferred::judge_for(&plain, original, code, effort).map_err(JudgeError::from)?
        {
            let suite = judge.suite(&original.task, Some(&original.language))?;
            let Some(passed) = self.sample(code, &suite, Order::Ascending, time / 2)? else {
                return Ok(None);
            };
            (evidence.fresh, evidence.fresh_seed) = (passed, Some(effort.seed));
        }
        let options = Options {
            cases: Some(0),
            cold: true,
            ..self.judge.options.clone()
        };
        if !self.is_accepted_with(options, code)? {
            return Ok(None);
        }
        evidence.cold = published;
        Ok(Some(()))
    }

    /// One case in this many has an output other than the most common one. A wrong program often gives that output
    /// too, such as "false" for a rare property, so it takes that many times more inputs to find the mistake.
    fn rarity(&self) -> Result<u64> {
        let mut counts = HashMap::new();
        for index in 0..self.suite.len() {
            *counts.entry(self.suite.case(index)?.expected).or_insert(0) += 1;
        }
        let others = self.suite.len() - counts.into_values().max().unwrap_or(0);
        Ok((self.suite.len() / others.max(1)).min(MAX_RARITY))
    }

    /// Whether the judge accepts `code` with these options. Ctrl-C cancels the run.
    fn is_accepted_with(&self, options: Options, code: &[u8]) -> Result<bool> {
        let mut judge = self.judge.for_search(options);
        Arc::make_mut(&mut judge.host).cancel = self.stop.clone();
        Ok(self.verify_with(&judge, code)?.is_some())
    }

    /// Verifies `code` on as many cases of `seed` as fit in `time`, and returns their number. The cost of generating
    /// a case is unknown, so a small run comes first and each run's duration sets the size of the next.
    fn verify_fresh(
        &self,
        code: &[u8],
        seed: u64,
        cold: bool,
        time: Duration,
    ) -> Result<Option<u64>> {
        let until = Instant::now() + time;
        let published = self.suite.published();
        let max_cases = if cold {
            self.suite.generated
        } else {
            self.max_fresh_cases()
        };
        let mut cases = MIN_CASES.min(max_cases);
        loop {
            let start = Instant::now();
            let options = Options {
                cases: Some(cases),
                seed,
                cold: cold || self.judge.options.cold,
                ..self.judge.options.clone()
            };
            if !self.is_accepted_with(options, code)? {
                return Ok(None);
            }
            let time_left = until.saturating_duration_since(Instant::now());
            let affordable =
                (published + cases) as f64 * time_left.div_duration_f64(start.elapsed());
            let next = (affordable as u64).saturating_sub(published);
            if next < cases * 2 || cases == max_cases {
                return Ok(Some(cases));
            }
            cases = next.min(max_cases);
        }
    }

    /// Returns how many exhaustive cases passed. Without `--exhaustive` they run in a scattered order until `time` is
    /// up. Like the filter, that sample can only reject.
    fn run_exhaustive(&self, code: &[u8], time: Duration) -> Result<Option<u64>> {
        if self.is_exhaustive {
            let options = Options {
                exhaustive: true,
                ..self.judge.options.clone()
            };
            return Ok(self
                .is_accepted_with(options, code)?
                .then_some(self.exhaustive_total));
        }
        let suite = Suite::new(&self.suite.task, self.suite.reference.clone(), 0, 0, true)?;
        self.sample(code, &suite, Order::Spread { skipped: 0 }, time)
    }

    /// Returns how many of the suite's unpublished cases passed before the time was up.
    fn sample(
        &self,
        code: &[u8],
        suite: &Suite,
        order: Order,
        time: Duration,
    ) -> Result<Option<u64>> {
        let until = Instant::now() + time;
        let is_over =
            |passed| self.stop.is_cancelled() || passed >= MIN_CASES && Instant::now() >= until;
        self.sweep(code, suite, order, &is_over)
    }
}
