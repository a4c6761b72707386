//! A parallel search over a range of indexes, whose result does not depend on the timing of the threads.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::Result;

use golf_model::shared::lock;
use golf_runner::WorkerPool;
use golf_sandbox::CpuPin;

/// A prime larger than any suite, so that stepping by it visits every index once.
const STRIDE: u128 = 2_654_435_761;

/// The order in which the indexes are visited.
#[derive(Clone, Copy)]
pub enum Order {
    /// From the lowest to the highest.
    Ascending,
    /// An order in which any prefix is spread over the whole range.
    Spread {
        /// How many turns to skip, so as to go on from where an earlier search ended.
        skipped: u64,
    },
}

impl Order {
    /// The index that is visited on this turn.
    pub fn index(self, turn: u64, indexes: &Range<u64>) -> u64 {
        let count = u128::from(indexes.end - indexes.start);
        match self {
            Order::Ascending => indexes.start + turn,
            Order::Spread { skipped } => {
                indexes.start + (u128::from(skipped + turn) * STRIDE % count) as u64
            }
        }
    }
}

/// A search for the first index at which a function finds something.
pub struct ParallelSearch<'a> {
    /// The indexes to visit.
    pub indexes: Range<u64>,
    /// The order in which to visit them.
    pub order: Order,
    /// Called before each turn, with the turn's number. The search ends early if it returns true.
    pub is_cancelled: &'a (dyn Fn(u64) -> bool + Sync),
}

/// The result of a search.
pub struct SearchResult<T> {
    /// The finding of the earliest turn that had one, regardless of which thread finished first.
    pub found: Option<T>,
    /// How many turns came before that one, or before the end.
    pub passed: u64,
}

impl ParallelSearch<'_> {
    /// A search over all of `indexes` in ascending order.
    pub fn over(indexes: Range<u64>) -> ParallelSearch<'static> {
        ParallelSearch {
            indexes,
            order: Order::Ascending,
            is_cancelled: &|_| false,
        }
    }

    /// Runs the search. Each thread gets its own clone of `worker`. An error counts as a finding, so the earliest error
    /// is the one returned.
    pub fn run<W: Clone + Sync, T: Send>(
        &self,
        pool: &WorkerPool,
        worker: &W,
        visit: impl Fn(&mut W, u64) -> Result<Option<T>> + Sync,
    ) -> Result<SearchResult<T>> {
        let count = self.indexes.end.saturating_sub(self.indexes.start);
        let (next, end, earliest) = (AtomicU64::new(0), AtomicU64::new(count), Mutex::new(None));
        let step = |(_, worker): &mut (_, W)| {
            // A turn that was taken is always visited, so that none is missing below the end.
            if (self.is_cancelled)(next.load(Relaxed)) {
                return false;
            }
            let turn = next.fetch_add(1, Relaxed);
            if turn >= end.load(Relaxed) {
                return false;
            }
            if let Some(found) = visit(worker, self.order.index(turn, &self.indexes)).transpose() {
                let mut earliest = lock(&earliest);
                if turn < end.fetch_min(turn, Relaxed) {
                    *earliest = Some(found);
                }
            }
            true
        };
        let has_more = || {
            let turn = next.load(Relaxed);
            turn + 1 < end.load(Relaxed) && !(self.is_cancelled)(turn)
        };
        pool.run(
            has_more,
            || (CpuPin::acquire(pool.capacity()), worker.clone()),
            step,
        );
        let found = lock(&earliest).take().transpose()?;
        Ok(SearchResult {
            found,
            passed: end.into_inner().min(next.into_inner()),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use anyhow::bail;

    #[test]
    fn the_earliest_find_wins_though_a_later_one_comes_first() {
        let both_begun = std::sync::Barrier::new(2);
        let visit = |_: &mut (), index| {
            if index == 13 || index == 14 {
                both_begun.wait();
            }
            match index {
                14 => bail!("a later fault"),
                _ => Ok((index >= 13).then_some(index)),
            }
        };
        let swept = ParallelSearch::over(10..15)
            .run(&WorkerPool::new(4), &(), visit)
            .unwrap();
        assert_eq!((swept.found, swept.passed), (Some(13), 3));
    }

    #[test]
    fn an_earlier_fault_wins_over_a_find() {
        let visit = |_: &mut (), index| {
            if index == 5 {
                bail!("at 5")
            } else {
                Ok((index > 5).then_some(()))
            }
        };
        let swept = ParallelSearch::over(0..99).run(&WorkerPool::new(4), &(), visit);
        assert_eq!(swept.err().unwrap().to_string(), "at 5");
    }

    #[test]
    fn a_spread_visits_each_index_once_and_a_cancelled_one_counts_what_it_visited() {
        for (most, range) in [(u64::MAX, 1000..=1000), (50, 50..=53)] {
            let seen = Mutex::new(std::collections::BTreeSet::new());
            let visit = |_: &mut (), index| Ok((!lock(&seen).insert(index)).then_some(index));
            let sweep = ParallelSearch {
                indexes: 7..1007,
                order: Order::Spread { skipped: 3 },
                is_cancelled: &|turn| turn >= most,
            };
            let swept = sweep.run(&WorkerPool::new(4), &(), visit).unwrap();
            let seen = seen.into_inner().unwrap();
            assert_eq!((swept.found, swept.passed), (None, seen.len() as u64));
            assert!(range.contains(&swept.passed));
            assert!(seen.iter().all(|index| sweep.indexes.contains(index)));
            assert!(seen.first() < Some(&107) && seen.last() > Some(&907));
        }
    }
}
