//! Pins a worker thread, its launcher and its short runs to one core. They run in turn anyway, and waking another
//! core for each turn costs a third of the time of a small case.

use std::sync::{LazyLock, Mutex, PoisonError};

use rustix::process::Pid;
use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

use super::processes;

/// The cores that this process may use. It is read before any thread is pinned.
static ALLOWED: LazyLock<CpuSet> =
    LazyLock::new(|| sched_getaffinity(Some(rustix::process::getpid())).unwrap_or_default());
static FREE: LazyLock<Mutex<Vec<usize>>> = LazyLock::new(|| {
    let cores = (0..CpuSet::MAX_CPU).filter(|&core| ALLOWED.is_set(core));
    Mutex::new(cores.collect())
});

/// A guard that keeps the current thread, and the launchers that it starts, on a core of their own.
pub struct CpuPin(usize);

impl CpuPin {
    /// Pins the current thread if there is exactly one core for each job. Otherwise the kernel schedules better.
    pub fn acquire(jobs: usize) -> Option<CpuPin> {
        let core = FREE
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .pop_if(|_| ALLOWED.count() as usize == jobs);
        let Some(core) = core else {
            // A new thread inherits the affinity of the thread that started it, which may be pinned.
            let _ = sched_setaffinity(None, &ALLOWED);
            return None;
        };
        let mut only = CpuSet::new();
        only.set(core);
        let _ = sched_setaffinity(None, &only);
        Some(CpuPin(core))
    }
}

impl Drop for CpuPin {
    fn drop(&mut self) {
        let _ = sched_setaffinity(None, &ALLOWED);
        FREE.lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push(self.0);
    }
}

/// Lets a long run use every core, so that pinning never causes a timeout.
pub(crate) fn unpin(running: &[Pid]) {
    for thread in running.iter().copied().flat_map(processes::threads) {
        let _ = sched_setaffinity(Some(thread), &ALLOWED);
    }
}
