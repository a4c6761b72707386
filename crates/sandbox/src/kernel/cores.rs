//! Keeps a job, its launcher and its short runs on one core. They take turns anyway, and waking another core
//! for each turn costs a third of a small case.

use std::sync::{LazyLock, Mutex, PoisonError};

use rustix::process::Pid;
use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

use super::processes;

/// The cores that this process may use. It is read before any thread is pinned.
static ALLOWED: LazyLock<CpuSet> =
    LazyLock::new(|| sched_getaffinity(Some(rustix::process::getpid())).unwrap_or_default());
static FREE: LazyLock<Mutex<Vec<usize>>> = LazyLock::new(|| {
    Mutex::new(
        (0..CpuSet::MAX_CPU)
            .filter(|&core| ALLOWED.is_set(core))
            .collect(),
    )
});

/// While it lives, this thread and the launchers that it starts stay on a core of their own.
pub struct Seat(usize);

impl Seat {
    /// `None` unless there is exactly a core for each job: with cores to spare, the kernel chooses better.
    pub fn take(jobs: usize) -> Option<Seat> {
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
        Some(Seat(core))
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        let _ = sched_setaffinity(None, &ALLOWED);
        FREE.lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push(self.0);
    }
}

/// Gives every core back to a run that turns out to be long, so that a seat never costs it the time limit.
pub(crate) fn unseat(running: &[Pid]) {
    for thread in running
        .iter()
        .flat_map(|&process| processes::threads(process))
    {
        let _ = sched_setaffinity(Some(thread), &ALLOWED);
    }
}
