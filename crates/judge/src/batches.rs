//! Calls a function on many cases in one process, which is allowed because a function must be reusable.
//!
//! A *strict* batch is a fast path. It has less stack than a plain run, and a case passes in it only if the function
//! returns the right value and no call so far has changed any state. Unless every case passes in that way, *plain*
//! batches follow. A case that passes alone but fails in one of those shows that an earlier call leaked state.

use std::ops::Range;
use std::sync::Mutex;

use anyhow::Result;

use super::assess::Trial;
use super::case::Case;
use super::parallel_search::ParallelSearch;
use super::schedule::Schedule;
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
    /// The runs that passed, in ascending order.
    passed_runs: Vec<Range<u64>>,
    /// The cases that shared a process, up to and including the first that failed in one.
    pub suspect: Option<Range<u64>>,
}

impl Batches {
    /// Runs the suite in batches. With `is_cold` no run passes here, and batches only look for leaked state.
    pub(crate) fn run(
        pool: &WorkerPool,
        tester: &Tester,
        suite: &Suite,
        schedule: Schedule,
        is_cold: bool,
    ) -> Result<Batches> {
        let mut batches = Batches::default();
        if !tester.assessor.convention.takes_batches || suite.len() < 2 {
            return Ok(batches);
        }
        if !is_cold {
            batches.passed_runs = Batches::sweep(pool, tester, suite, schedule, true)?.passed_runs;
        }
        let passed: u64 = batches.passed_runs.iter().map(|it| it.end - it.start).sum();
        if passed < schedule.runs {
            let once = Schedule::new(suite.len(), false);
            batches.suspect = Batches::sweep(pool, tester, suite, once, false)?.suspect;
        }
        Ok(batches)
    }

    fn sweep(
        pool: &WorkerPool,
        tester: &Tester,
        suite: &Suite,
        schedule: Schedule,
        is_strict: bool,
    ) -> Result<Batches> {
        let ((count, part), passed_runs) = (schedule.parts(MAX_CASES), Mutex::new(Vec::new()));
        let limited = tester.with_time_limit(tester.limits().time / TIME_DIVISOR);
        let swept = ParallelSearch::over(0..count).run(pool, &limited, |tester, batch| {
            let Range { mut start, end } = part(batch);
            tester.use_hash_seed(schedule.seed_index(start));
            while start < end {
                // A case that cannot be read is reported when it runs alone, unless an earlier one fails.
                let cases = read_batch(suite, (start..end).map(|run| schedule.case(run)));
                let Ok(calls) = tester.test_batch(&cases, is_strict) else {
                    break;
                };
                lock(&passed_runs).push(start..start + calls.stateless);
                let ending = calls.failure.map(|trial| trial.outcome.ending);
                let timed_out = ending == Some(Ending::Exceeded(Limit::Time));
                let (passed, is_stateless) = (calls.passed, calls.stateless == calls.passed);
                let last_two = || &cases[passed as usize - 1..][..2];
                // The call that timed out starts the next batch. If it times out there too, it becomes the suspect.
                let goes_on = match is_strict {
                    _ if passed == 0 => false,
                    true => is_stateless && (ending.is_none() || timed_out),
                    false => ending.is_none() || timed_out && passes_as_pair(tester, last_two())?,
                };
                if !goes_on {
                    return Ok(Some(start..start + passed + 1));
                }
                start += passed;
            }
            Ok(None)
        })?;
        let mut passed_runs = std::mem::take(&mut *lock(&passed_runs));
        passed_runs.sort_by_key(|range| range.start);
        Ok(Batches {
            passed_runs,
            suspect: swept.found,
        })
    }

    pub(crate) fn has_passed(&self, run: u64) -> bool {
        let after = self.passed_runs.partition_point(|range| range.start <= run);
        self.passed_runs[..after]
            .last()
            .is_some_and(|range| range.contains(&run))
    }
}

fn read_batch(suite: &Suite, indexes: impl Iterator<Item = u64>) -> Vec<Case> {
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
    Ok(tester.test_batch(pair, false)?.failure.is_none())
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
    tester.use_hash_seed(0);
    let mut fails_after = |earlier: &[Case]| {
        let calls = tester.test_batch(&[earlier, std::slice::from_ref(last)].concat(), false)?;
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
    // The function may have kept something from any of the cases.
    let is_hidden = cases
        .iter()
        .any(|case| case.is_hidden(tester.assessor.disclosure));
    Ok(trial.map(|mut trial| {
        let after = match is_hidden {
            true => "other calls",
            false => &after,
        };
        if is_hidden {
            trial.hide();
        }
        let explain = |why| format!("a function must be reusable, but after {after}, {why}");
        trial.message = trial.message.map(explain);
        trial
    }))
}
