//! Calls a function on many cases in one process, which is allowed because a function must be reusable.
//!
//! If the function returns the right value and no call so far has changed any state, the case passes. Every other case
//! also runs alone. A case that passes alone but fails in its batch shows that an earlier call leaked state.

use std::ops::Range;
use std::sync::Mutex;

use anyhow::Result;

use super::assess::Trial;
use super::case::Case;
use super::parallel_search::ParallelSearch;
use super::suite::Suite;
use super::tester::Tester;
use golf_model::shared::lock;
use golf_runner::WorkerPool;
use golf_sandbox::{Ending, Limit};

/// The size of a batch does not depend on the number of jobs, because which cases share a process can decide a verdict.
/// All the cases of a grid puzzle fit in one batch.
const MAX_CASES: u64 = 300;
const MAX_BYTES: usize = 4 << 20;
/// A whole batch gets this fraction of one case's time limit. Each call in it is then well within the limit, and an
/// endless loop costs little.
const TIME_DIVISOR: u32 = 4;

#[derive(Default)]
pub(crate) struct Batches {
    /// The cases that passed, in ascending order.
    passed_cases: Vec<Range<u64>>,
    /// The cases that shared a process, up to and including the first that failed in one.
    pub suspect: Option<Range<u64>>,
}

impl Batches {
    /// Runs the suite in batches. No case passes here if the language's harness does not support batches.
    pub(crate) fn run(pool: &WorkerPool, tester: &Tester, suite: &Suite) -> Result<Batches> {
        if !tester.assessor.convention.takes_batches || suite.len() < 2 {
            return Ok(Batches::default());
        }
        let (count, passed_cases) = (suite.len().div_ceil(MAX_CASES), Mutex::new(Vec::new()));
        let bound =
            |batch: u64| (u128::from(batch) * u128::from(suite.len()) / u128::from(count)) as u64;
        let limited = tester.with_time_limit(tester.limits().time / TIME_DIVISOR);
        let swept = ParallelSearch::over(0..count).run(pool, &limited, |tester, batch| {
            let (mut start, end) = (bound(batch), bound(batch + 1));
            while start < end {
                // A case that cannot be read is reported when it runs alone, unless an earlier one fails.
                let cases = read_batch(suite, start..end);
                let Ok(calls) = tester.test_batch(&cases) else {
                    break;
                };
                lock(&passed_cases).push(start..start + calls.stateless);
                let ending = calls.failure.map(|trial| trial.outcome.ending);
                let timed_out = ending == Some(Ending::Exceeded(Limit::Time));
                match calls.passed {
                    0 => return Ok(Some(start..start + 1)),
                    // The call that timed out starts the next batch. If it times out there too, it becomes the
                    // suspect.
                    passed if ending.is_none() || timed_out && calls.stateless == passed => {
                        start += passed
                    }
                    passed => {
                        match timed_out
                            && passes_as_pair(tester, &cases[passed as usize - 1..][..2])?
                        {
                            true => start += passed,
                            false => return Ok(Some(start..start + passed + 1)),
                        }
                    }
                }
            }
            Ok(None)
        })?;
        let mut passed_cases = std::mem::take(&mut *lock(&passed_cases));
        passed_cases.sort_by_key(|range| range.start);
        Ok(Batches {
            passed_cases,
            suspect: swept.found,
        })
    }

    pub(crate) fn has_passed(&self, index: u64) -> bool {
        let after = self
            .passed_cases
            .partition_point(|range| range.start <= index);
        self.passed_cases[..after]
            .last()
            .is_some_and(|range| range.contains(&index))
    }
}

fn read_batch(suite: &Suite, indexes: Range<u64>) -> Vec<Case> {
    let mut bytes = 0;
    let cases = indexes.map_while(|index| suite.case(index).ok());
    let fits = |case: &Case| {
        let before = bytes;
        bytes += case.input.len() + case.expected().len();
        before < MAX_BYTES
    };
    cases.take_while(fits).collect()
}

fn passes_as_pair(tester: &mut Tester, pair: &[Case]) -> Result<bool> {
    Ok(tester.test_batch(pair)?.failure.is_none())
}

/// Finds why the last of these cases, which passes alone, fails after the others. It is `None` if the failure does not
/// repeat.
pub(crate) fn find_state_leak(
    tester: &Tester,
    suite: &Suite,
    indexes: Range<u64>,
) -> Result<Option<Trial>> {
    let cases = indexes
        .map(|index| suite.case(index))
        .collect::<Result<Vec<_>>>()?;
    let [earlier @ .., before, last] = &cases[..] else {
        return Ok(None);
    };
    // A case that runs alone has one time limit for two calls, so a pair of cases may have the same. With more calls,
    // a timeout proves nothing.
    let mut tester = tester.clone();
    let mut fails_after = |earlier: &[Case]| {
        let calls = tester.test_batch(&[earlier, std::slice::from_ref(last)].concat())?;
        let is_fair = |trial: &Trial| earlier.len() == 1 || !trial.exceeded_limit();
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
