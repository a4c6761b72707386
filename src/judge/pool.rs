//! Shares the jobs out: first a submission each, then, as those run out, the cases of the ones that remain.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::lock;

/// Jobs that have nothing to do.
pub struct Spare(AtomicUsize);

impl Spare {
    pub fn new(jobs: usize) -> Spare {
        Spare(AtomicUsize::new(jobs))
    }

    pub fn take(&self) -> bool {
        self.0
            .fetch_update(Relaxed, Relaxed, |spare| spare.checked_sub(1))
            .is_ok()
    }

    pub fn give_back(&self) {
        self.0.fetch_add(1, Relaxed);
    }
}

/// Applies `work` to each item on up to `jobs` threads, and returns the results in order.
pub fn map<T: Sync, R: Send>(
    jobs: usize,
    items: &[T],
    work: impl Fn(&T, &Spare) -> R + Sync,
) -> Vec<R> {
    let threads = jobs.min(items.len());
    let (spare, next, results) = (
        Spare::new(jobs - threads),
        AtomicUsize::new(0),
        Mutex::new(Vec::new()),
    );
    std::thread::scope(|scope| {
        for _ in 0..threads {
            scope.spawn(|| {
                loop {
                    let index = next.fetch_add(1, Relaxed);
                    let Some(item) = items.get(index) else { break };
                    let result = work(item, &spare);
                    lock(&results).push((index, result));
                }
                spare.give_back();
            });
        }
    });
    let mut results = std::mem::take(&mut *lock(&results));
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}
