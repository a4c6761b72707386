//! A function must be reusable, so one process may serve many cases.
//!
//! A call in a batch settles its case only if the harness vouches that no call so far has left anything behind, so
//! that the function is as fresh. Every other case also runs alone. A case that passes alone but not in its batch
//! shows a function that an earlier case has spoilt.

use std::ops::Range;
use std::sync::Mutex;

use anyhow::Result;

use super::assess::Trial;
use super::case::Case;
use super::suite::Suite;
use super::sweep::Sweep;
use super::tester::Tester;
use golf_model::shared::lock;
use golf_runner::WorkerPool;
use golf_sandbox::{Ending, Limit};

/// It does not go by the number of jobs, as which cases share a process can decide a verdict. A grid
/// puzzle's cases fit in one.
const MOST_CASES: u64 = 300;
const MOST_BYTES: usize = 4 << 20;
/// A batch gets this part of one case's time. So each call in it is well within the limit, and a hang costs little.
const TIME_DIVISOR: u32 = 4;

#[derive(Default)]
pub(crate) struct Batches {
    /// In order.
    settled: Vec<Range<u64>>,
    /// The cases that shared a process, up to and including the first that failed in one.
    pub suspect: Option<Range<u64>>,
}

impl Batches {
    /// Nothing is learnt if the submission's harness takes no batches.
    pub(crate) fn run(pool: &WorkerPool, tester: &Tester, suite: &Suite) -> Result<Batches> {
        if !tester.assessor.convention.takes_batches || suite.len() < 2 {
            return Ok(Batches::default());
        }
        let (count, settled) = (suite.len().div_ceil(MOST_CASES), Mutex::new(Vec::new()));
        let bound =
            |batch: u64| (u128::from(batch) * u128::from(suite.len()) / u128::from(count)) as u64;
        let hurried = tester.hurried(tester.limits().time / TIME_DIVISOR);
        let swept = Sweep::over(0..count).run(pool, &hurried, |tester, batch| {
            let (mut start, end) = (bound(batch), bound(batch + 1));
            while start < end {
                // A case that cannot be read is reported when it runs alone, unless an earlier one fails.
                let cases = affordable(suite, start..end);
                let Ok(calls) = tester.test_together(&cases) else {
                    break;
                };
                lock(&settled).push(start..start + calls.fresh);
                let ending = calls.failure.map(|trial| trial.outcome.ending);
                let ran_out = ending == Some(Ending::Exceeded(Limit::Time));
                match calls.passed {
                    0 => return Ok(Some(start..start + 1)),
                    // The call that was cut short opens the next batch. If it cannot even then, it is the suspect.
                    passed if ending.is_none() || ran_out && calls.fresh == passed => {
                        start += passed
                    }
                    passed => {
                        match ran_out && is_only_slow(tester, &cases[passed as usize - 1..][..2])? {
                            true => start += passed,
                            false => return Ok(Some(start..start + passed + 1)),
                        }
                    }
                }
            }
            Ok(None)
        })?;
        let mut settled = std::mem::take(&mut *lock(&settled));
        settled.sort_by_key(|range| range.start);
        Ok(Batches {
            settled,
            suspect: swept.found,
        })
    }

    pub(crate) fn has_settled(&self, index: u64) -> bool {
        let after = self.settled.partition_point(|range| range.start <= index);
        self.settled[..after]
            .last()
            .is_some_and(|range| range.contains(&index))
    }
}

fn affordable(suite: &Suite, indexes: Range<u64>) -> Vec<Case> {
    let mut bytes = 0;
    let cases = indexes.map_while(|index| suite.case(index).ok());
    let fits = |case: &Case| {
        let before = bytes;
        bytes += case.input.len() + case.expected().len();
        before < MOST_BYTES
    };
    cases.take_while(fits).collect()
}

fn is_only_slow(tester: &mut Tester, pair: &[Case]) -> Result<bool> {
    Ok(tester.test_together(pair)?.failure.is_none())
}

/// Why the last of these cases, which passes alone, fails after the others. `None` if it does not do so again.
pub(crate) fn spoilt(tester: &Tester, suite: &Suite, indexes: Range<u64>) -> Result<Option<Trial>> {
    let cases = indexes
        .map(|index| suite.case(index))
        .collect::<Result<Vec<_>>>()?;
    let [earlier @ .., before, last] = &cases[..] else {
        return Ok(None);
    };
    // A case alone has one limit for two calls, and so has a pair. For more calls a limit proves nothing.
    let mut tester = tester.clone();
    let mut fails_after = |earlier: &[Case]| {
        let calls = tester.test_together(&[earlier, std::slice::from_ref(last)].concat())?;
        let is_fair = |trial: &Trial| earlier.len() == 1 || !trial.passed_a_limit();
        anyhow::Ok(
            calls
                .failure
                .filter(|trial| calls.passed == earlier.len() as u64 && is_fair(trial)),
        )
    };
    let (trial, after) = match fails_after(std::slice::from_ref(before))? {
        None if !earlier.is_empty() => {
            let all = &cases[..cases.len() - 1];
            (
                fails_after(all)?,
                format!("{} calls from {} on", all.len(), all[0].origin),
            )
        }
        trial => (trial, format!("a call on {}", before.origin)),
    };
    Ok(trial.map(|trial| Trial {
        message: (trial.message)
            .map(|why| format!("a function must be reusable, but after {after}, {why}")),
        ..trial
    }))
}
