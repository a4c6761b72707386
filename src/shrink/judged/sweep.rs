//! Runs a candidate over many cases, on all cores, until one fails or the time is up.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::judge::suite::{Case, Suite};
use crate::judge::tester::{Prepared, Tester};
use crate::judge::{Judge, pool};
use crate::sandbox;

/// A prime larger than any suite. Stepping by it visits every case once, and spreads any part of
/// the visit over the whole range.
const STRIDE: u128 = 2_654_435_761;
/// So many cases are run even when the time is up.
const AT_LEAST: u64 = 20;

/// Which of `count` cases has this turn.
pub fn spread(turn: u64, count: u64) -> u64 {
    (u128::from(turn) * STRIDE % u128::from(count)) as u64
}

pub struct Sweep<'a> {
    pub suite: &'a Suite,
    pub cases: Range<u64>,
    pub cold: bool,
    pub stop: Stop,
    pub first_turn: u64,
}

/// When a sweep may end short of its last case.
pub enum Stop {
    Never,
    WhenInterrupted,
    /// Or when interrupted.
    At(Instant),
}

impl<'a> Sweep<'a> {
    pub fn new(suite: &'a Suite, cases: Range<u64>, cold: bool, stop: Stop) -> Self {
        Self {
            suite,
            cases,
            cold,
            stop,
            first_turn: 0,
        }
    }

    /// How many cases passed, or one that failed. `time_limit` can only lower the task's.
    pub fn run(
        &self,
        judge: &Judge,
        prepared: &Prepared,
        time_limit: Duration,
    ) -> Result<Result<u64, Case>> {
        let count = self.cases.end - self.cases.start;
        let (next, passed, failed) = (AtomicU64::new(0), AtomicU64::new(0), AtomicBool::new(false));
        let is_over = |turn: u64| {
            let must_stop = match self.stop {
                Stop::Never => false,
                Stop::WhenInterrupted => sandbox::interrupted(),
                Stop::At(end) => {
                    sandbox::interrupted() || turn >= AT_LEAST && Instant::now() >= end
                }
            };
            turn >= count || failed.load(Relaxed) || must_stop
        };
        let work = || -> Result<Option<Case>> {
            let mut tester = Tester::new(judge, prepared);
            tester.runner.limits.time = tester.runner.limits.time.min(time_limit);
            for turn in std::iter::repeat_with(|| next.fetch_add(1, Relaxed))
                .take_while(|&turn| !is_over(turn))
            {
                let case = self
                    .suite
                    .case(self.cases.start + spread(self.first_turn + turn, count))?;
                let passes_warm =
                    !self.cold && tester.warm(&case)?.is_some_and(|trial| trial.is_accepted());
                if !passes_warm && !tester.cold(&case)?.is_accepted() {
                    return Ok(Some(case));
                }
                passed.fetch_add(1, Relaxed);
            }
            Ok(None)
        };
        let workers = vec![(); judge.jobs.min(count as usize)];
        let endings = pool::map(judge.jobs, &workers, |(), _| {
            let ending = work();
            failed.fetch_or(!matches!(ending, Ok(None)), Relaxed);
            ending
        });
        let failure = endings
            .into_iter()
            .find_map(Result::transpose)
            .transpose()?;
        Ok(failure.map_or(Ok(passed.into_inner()), Err))
    }
}
