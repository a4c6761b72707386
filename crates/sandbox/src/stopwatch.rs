//! Measures the CPU time of work inside the judge's own process.

use std::time::{Duration, Instant};

/// Returns the result of `work` and the time that it took, excluding any wait for a core.
pub fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let earlier_cpu = cpu_time(libc::CLOCK_THREAD_CPUTIME_ID);
    let started = Instant::now();
    let result = work();
    let wall_time = started.elapsed();
    let cpu = cpu_time(libc::CLOCK_THREAD_CPUTIME_ID) - earlier_cpu;
    (result, wall_time.min(cpu))
}

/// Returns a cheap function that says whether this process has used `allowed` of CPU time since this call.
pub fn cpu_allowance(allowed: Duration) -> impl Fn() -> bool + Sync {
    let earliest = Instant::now() + allowed / rayon::current_num_threads() as u32;
    let end = cpu_time(libc::CLOCK_PROCESS_CPUTIME_ID) + allowed;
    move || Instant::now() >= earliest && cpu_time(libc::CLOCK_PROCESS_CPUTIME_ID) >= end
}

fn cpu_time(clock: libc::clockid_t) -> Duration {
    // SAFETY: a `timespec` is plain numbers, and the call writes only to it.
    let time = unsafe {
        let mut time: libc::timespec = std::mem::zeroed();
        libc::clock_gettime(clock, &mut time);
        time
    };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}
