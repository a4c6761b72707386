//! Times a call inside the judge itself.

use std::time::{Duration, Instant};

/// What `work` gives, and its time without any wait for a core.
pub fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let (earlier_cpu, started) = (cpu(libc::CLOCK_THREAD_CPUTIME_ID), Instant::now());
    let result = work();
    let time = started.elapsed();
    (
        result,
        time.min(cpu(libc::CLOCK_THREAD_CPUTIME_ID) - earlier_cpu),
    )
}

/// Tells whether the judge's threads together have used `allowed` since this call. It is cheap to ask often.
pub fn cpu_allowance(allowed: Duration) -> impl Fn() -> bool + Sync {
    let earliest = Instant::now() + allowed / rayon::current_num_threads() as u32;
    let end = cpu(libc::CLOCK_PROCESS_CPUTIME_ID) + allowed;
    move || Instant::now() >= earliest && cpu(libc::CLOCK_PROCESS_CPUTIME_ID) >= end
}

fn cpu(clock: libc::clockid_t) -> Duration {
    // SAFETY: a `timespec` is plain numbers, and the call writes only to it.
    let time = unsafe {
        let mut time: libc::timespec = std::mem::zeroed();
        libc::clock_gettime(clock, &mut time);
        time
    };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}
