//! Looks for a case that a version fails among many, in warm runs and, for a function, in batches. Like the filter, this
//! gives no verdict.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::Result;

use super::oracle::JudgeOracle;
use golf_engine::case::Case;
use golf_engine::parallel_search::{Order, ParallelSearch};
use golf_engine::policy::RunMode;
use golf_engine::suite::Suite;
use golf_engine::tester::Tester;

impl JudgeOracle<'_> {
    /// Runs `code` on the suite's unpublished cases, and stops early if `is_over` returns true for the number that have
    /// passed. Returns that number, or `None` if a case fails. A failing case joins the filter.
    pub(super) fn sweep(
        &self,
        code: &[u8],
        suite: &Suite,

        order: Order,
        is_over: &(dyn Fn(u64) -> bool + Sync),
    ) -> Result<Option<u64>> {
        let entry = self.subject.with_code(code);
        let Ok(built) = self.judge.tester(&entry)? else {
            return Ok(None);
        };
        let indexes = suite.published()..suite.len();
        let (count, seeds) = (indexes.end - indexes.start, entry.hash_seeds());
        let size = (count / seeds).clamp(1, built.max_prefix() as u64);
        let chunks = count.div_ceil(size);
        let passed = AtomicU64::new(0);
        let is_over = || is_over(passed.load(Relaxed));
        let search = ParallelSearch {
            is_cancelled: &|_| is_over(),
            ..ParallelSearch::over(0..chunks)
        };
        let limited = built.with_time_limit(self.filter.generous_limit());
        let result = search.run(&self.judge.host.pool, &limited, |tester, chunk| {
            // As in `verify`, a program that depends on the order of a set must not pass by the luck of one seed.
            let seed_index = chunk * seeds / chunks;
            tester.use_hash_seed(seed_index);
            let turns = chunk * size..count.min((chunk + 1) * size);
            let cases = turns.map(|turn| suite.case(order.index(turn, &indexes)));
            let mut rest = &cases.collect::<Result<Vec<_>>>()?[..];
            while !rest.is_empty() && !is_over() {
                let trials = tester.test_prefix(rest)?;
                let (run, after) = rest.split_at(trials.len());
                // A failure after other calls may come from state that they left, which a run alone would not show.
                if let Some(failed) = trials.iter().position(|it| !it.is_accepted())
                    && (failed > 0 || self.fails_alone(&built, &run[0], seed_index)?)
                {
                    return Ok(Some(run[failed].clone()));
                }
                passed.fetch_add(run.len() as u64, Relaxed);
                rest = after;
            }
            Ok(None)
        })?;
        let Some(case) = result.found else {
            return Ok(Some(passed.into_inner()));
        };
        self.learn(case)??;
        Ok(None)
    }

    /// A failure may come from a warm server, or from a time limit that is too short for the original too.
    fn fails_alone(&self, built: &Tester, case: &Case, seed_index: u64) -> Result<bool> {
        let time = self.filter.run_original(case)?.outcome.load_adjusted_time;
        let mut tester = built.with_time_limit(self.filter.generous_limit_after(time));
        tester.use_hash_seed(seed_index);
        Ok(!tester.test(case, RunMode::Cold)?.is_accepted())
    }
}
