//! Limits how many threads work at once, across all the jobs of an engine.
//!
//! The thread that asks for some work always does it, and helper threads join in while the pool has room. A job
//! therefore never waits for another job, as it could in a work-stealing pool, where one endless program would hold
//! up the verdicts of all the others.

use std::cell::Cell;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::thread;

use golf_model::shared::lock;

thread_local! {
    /// Whether this thread is already counted as busy, as it is when parallel work is nested.
    static IS_COUNTED: Cell<bool> = const { Cell::new(false) };
}

/// A limit on the number of busy threads. It owns no threads, and starts scoped ones for each call.
pub struct WorkerPool {
    capacity: usize,
    busy: AtomicUsize,
}

impl WorkerPool {
    /// A pool that adds helpers only while fewer than `capacity` threads are busy.
    pub fn new(capacity: usize) -> WorkerPool {
        let busy = AtomicUsize::new(0);
        WorkerPool { capacity, busy }
    }

    /// How many threads it aims to keep busy.
    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// Calls `step` on this thread and on helpers until it returns false on each of them. Each thread passes it a
    /// state of its own, made by `start`. A helper is added only if `has_more` says that there is work for one.
    pub fn run<S>(
        &self,
        has_more: impl Fn() -> bool,
        start: impl Fn() -> S + Sync,
        step: impl Fn(&mut S) -> bool + Sync,
    ) {
        let was_counted = IS_COUNTED.replace(true);
        self.busy.fetch_add(usize::from(!was_counted), SeqCst);
        thread::scope(|scope| {
            let mut state = start();
            loop {
                while has_more() && self.try_reserve() {
                    let helper = || {
                        IS_COUNTED.set(true);
                        let mut state = start();
                        while step(&mut state) && self.busy.load(SeqCst) <= self.capacity {}
                        self.busy.fetch_sub(1, SeqCst);
                    };
                    if thread::Builder::new().spawn_scoped(scope, helper).is_err() {
                        self.busy.fetch_sub(1, SeqCst);
                        break;
                    }
                }
                if !step(&mut state) {
                    break;
                }
            }
            // While this thread only waits for its helpers, their nested work can use its place.
            self.busy.fetch_sub(1, SeqCst);
        });
        self.busy.fetch_add(usize::from(was_counted), SeqCst);
        IS_COUNTED.set(was_counted);
    }

    fn try_reserve(&self) -> bool {
        let add_one = |busy| (busy < self.capacity).then_some(busy + 1);
        self.busy.fetch_update(SeqCst, SeqCst, add_one).is_ok()
    }

    /// Applies `work` to the items in parallel, and returns the results in the order of the items.
    pub fn map<I: Sync, T: Send>(&self, items: &[I], work: impl Fn(&I) -> T + Sync) -> Vec<T> {
        let next = AtomicUsize::new(0);
        let results = Mutex::new(Vec::new());
        let step = |(): &mut ()| {
            let index = next.fetch_add(1, SeqCst);
            let result = items.get(index).map(|item| (index, work(item)));
            result.map(|it| lock(&results).push(it)).is_some()
        };
        self.run(|| next.load(SeqCst) + 1 < items.len(), || (), step);
        let mut results = std::mem::take(&mut *lock(&results));
        results.sort_by_key(|(index, _)| *index);
        results.into_iter().map(|(_, result)| result).collect()
    }
}
