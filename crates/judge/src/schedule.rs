//! Lists the runs of a suite: which case each one is, and which hash seed it gets.
//!
//! Most programs run once on each case. One whose runs may differ is spread over several hash seeds, and goes through
//! a small suite in several rounds, so that it does not pass by luck.

use std::ops::Range;

/// How many hash seeds a program gets if its runs may differ.
pub(crate) const HASH_SEEDS: u64 = 8;
/// Rounds are added for as long as the total stays within this many runs.
const MAX_RUNS_WITH_ROUNDS: u64 = 256;

/// One run in this many, up to [`MAX_COLD_SAMPLE`], is made both in a fresh process and in a warm server.
const RUNS_PER_COLD_RUN: u64 = 8;
const MAX_COLD_SAMPLE: u64 = 4;

pub(crate) fn hash_seeds(may_vary: bool) -> u64 {
    if may_vary { HASH_SEEDS } else { 1 }
}

#[derive(Clone, Copy)]
pub(crate) struct Schedule {
    cases: u64,
    seeds: u64,
    /// The number of runs. The first `cases` of them are the first round.
    pub runs: u64,
}

impl Schedule {
    pub(crate) fn new(cases: u64, may_vary: bool) -> Schedule {
        let seeds = hash_seeds(may_vary);
        let runs = cases * (MAX_RUNS_WITH_ROUNDS / cases).clamp(1, seeds);
        Schedule { cases, seeds, runs }
    }

    /// The index of the run's case.
    pub(crate) fn case(self, run: u64) -> u64 {
        run % self.cases
    }

    pub(crate) fn round(self, run: u64) -> u64 {
        run / self.cases
    }

    /// Which of the hash seeds the run gets. Consecutive runs share one, so that they can share a warm server.
    pub(crate) fn seed_index(self, run: u64) -> u64 {
        run * self.seeds / self.runs
    }

    /// Whether the run is made both cold and warm. Such runs are spread from the first to the last.
    pub(crate) fn is_in_cold_sample(self, run: u64) -> bool {
        let size = self.runs.div_ceil(RUNS_PER_COLD_RUN).min(MAX_COLD_SAMPLE);
        (0..size).any(|part| part * (self.runs - 1) / (size - 1).max(1) == run)
    }

    /// Splits the runs evenly into parts that have one hash seed and at most `max_size` runs.
    pub(crate) fn parts(self, max_size: u64) -> (u64, impl Fn(u64) -> Range<u64>) {
        let count = self.seeds * self.runs.div_ceil(self.seeds * max_size);
        let bound =
            move |part| (u128::from(part) * u128::from(self.runs)).div_ceil(count.into()) as u64;
        (count, move |part: u64| bound(part)..bound(part + 1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use std::collections::BTreeSet;

    proptest! {
        #[test]
        fn a_program_that_may_vary_gets_every_seed_and_every_case(cases in 1..3000u64) {
            let schedule = Schedule::new(cases, true);
            let runs = || 0..schedule.runs;
            let pairs = BTreeSet::from_iter(runs().map(|run| (schedule.case(run), schedule.seed_index(run))));
            prop_assert_eq!(pairs.len() as u64, schedule.runs);
            prop_assert_eq!(BTreeSet::from_iter(pairs.iter().map(|it| it.0)).len() as u64, cases);
            prop_assert_eq!(BTreeSet::from_iter(pairs.iter().map(|it| it.1)).len() as u64, HASH_SEEDS);
        }

        #[test]
        fn parts_cover_the_runs_and_never_mix_seeds(cases in 1..3000u64, may_vary: bool) {
            let schedule = Schedule::new(cases, may_vary);
            let (count, part) = schedule.parts(300);
            prop_assert!((0..count).flat_map(&part).eq(0..schedule.runs));
            for runs in (0..count).map(part) {
                prop_assert!(runs.end - runs.start <= 300);
                prop_assert_eq!(schedule.seed_index(runs.start), schedule.seed_index(runs.end - 1));
            }
        }
    }
}
