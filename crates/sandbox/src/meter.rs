//! Computes the time that a run is charged: its CPU time, plus the time in which all its threads sleep.
//!
//! Waiting for a core, the disk or the judge depends on the machine's load, so it is free. The kernel counts CPU
//! time, but sleep has to be estimated from samples. The meter reads no clock and no process itself.

use std::collections::HashMap;
use std::time::Duration;

use rustix::process::Pid;

/// The interval at which the judge tries to take samples.
pub(crate) const SAMPLE_INTERVAL: Duration = Duration::from_millis(10);
/// One sample accounts for at most this much time. The rest of a longer gap is unobserved.
const MAX_GAP: Duration = Duration::from_millis(100);
/// A program can make itself wait for the disk, so only this much of such waiting is free.
const FREE_DISK_WAIT: Duration = Duration::from_secs(10);

/// What a program is doing when it is sampled.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Activity {
    /// A thread is running, or is waiting for a core or for the judge.
    Runnable,
    Asleep,
    WaitingForDisk,
    /// Nothing runs and the launcher has no descendants. Either the run has just ended, or a warm server sleeps.
    NoProcesses,
}

#[derive(Default)]
pub(crate) struct Meter {
    pub cpu: Duration,
    /// The exact CPU time that the launcher reported, or zero.
    reported_cpu: Duration,
    /// What the launcher and its earlier runs had used at the first sample.
    pub baseline_cpu: Option<Duration>,
    /// Each process's own CPU time, which would otherwise be lost if no parent waits for the process.
    cpu_by_process: HashMap<Pid, Duration>,
    slept: Duration,
    /// Like `slept`, but a long gap only counts if the program was asleep at both ends of it.
    confirmed_sleep: Duration,
    was_asleep: bool,
    disk_wait: Duration,
    unobserved: Duration,
    last_sample: Duration,
}

impl Meter {
    /// Attributes the time since the last sample to `activity`. `now` is measured from the start of the run.
    pub(crate) fn record_activity(&mut self, now: Duration, activity: Activity) {
        let elapsed = now - std::mem::replace(&mut self.last_sample, now);
        let gap = elapsed.min(MAX_GAP);
        self.unobserved += elapsed - gap;
        match activity {
            Activity::Runnable => {}
            Activity::WaitingForDisk => self.disk_wait += gap,
            Activity::Asleep | Activity::NoProcesses => self.slept += gap,
        }
        match (activity, self.was_asleep) {
            (Activity::Asleep, true) => self.confirmed_sleep += gap,
            (Activity::Asleep, false) => self.confirmed_sleep += gap.min(SAMPLE_INTERVAL),
            _ => {}
        }
        self.was_asleep = activity == Activity::Asleep;
    }

    /// Records the total CPU time of the launcher, and that of each live process and of its reaped children.
    pub(crate) fn record_cpu(&mut self, launcher: Duration, processes: &[(Pid, [Duration; 2])]) {
        let mut total = launcher.saturating_sub(*self.baseline_cpu.get_or_insert(launcher));
        for &(process, [own, children]) in processes {
            total += own + children;
            self.cpu_by_process.insert(process, own);
        }
        self.cpu = self.cpu.max(total).max(self.cpu_by_process.values().sum());
    }

    /// Ends the run. `reported_cpu` is the CPU time of the program's first process, or zero if it is unknown.
    pub(crate) fn finish(&mut self, now: Duration, reported_cpu: Duration) {
        self.record_activity(now, Activity::Runnable);
        self.cpu = self.cpu.max(reported_cpu);
        self.reported_cpu = reported_cpu;
    }

    /// The time that counts against the limit.
    pub(crate) fn charged(&self) -> Duration {
        self.cpu + self.slept + self.disk_wait.saturating_sub(FREE_DISK_WAIT)
    }

    /// Whether the program could have slept past `limit` while the judge was taking no samples.
    pub(crate) fn may_have_exceeded(&self, limit: Duration) -> bool {
        self.charged() + self.unobserved > limit
    }

    /// Estimates the elapsed time on an idle machine. It never exceeds `wall_time`, even with parallel threads.
    pub(crate) fn load_adjusted(&self, wall_time: Duration) -> Duration {
        wall_time.min(match self.reported_cpu {
            Duration::ZERO => wall_time,
            // A sleep starts before the first sample that sees it, and ends after the last.
            cpu if self.confirmed_sleep > cpu / 10 => {
                cpu + self.confirmed_sleep + 2 * SAMPLE_INTERVAL
            }
            cpu => cpu,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Activity::*;
    use super::*;

    const fn ms(milliseconds: u64) -> Duration {
        Duration::from_millis(milliseconds)
    }

    /// A run that used 50 ms of CPU time, and was sampled `count` times at intervals of `gap` ms.
    fn sampled(activity: Activity, count: u64, gap: u64) -> Meter {
        let mut meter = Meter::default();
        for sample in 1..=count {
            meter.record_activity(ms(sample * gap), activity);
        }
        meter.finish(ms(count * gap), ms(50));
        meter
    }

    #[test]
    fn sleep_is_charged_but_waiting_for_a_core_or_briefly_for_the_disk_is_free() {
        assert_eq!(sampled(Asleep, 100, 10).charged(), ms(1050));
        assert_eq!(sampled(NoProcesses, 100, 10).charged(), ms(1050));
        assert_eq!(sampled(Runnable, 100, 10).charged(), ms(50));
        assert_eq!(sampled(WaitingForDisk, 1000, 10).charged(), ms(50));
        assert_eq!(sampled(WaitingForDisk, 1100, 10).charged(), ms(1050));
    }

    #[test]
    fn a_long_gap_between_samples_is_not_charged_but_makes_the_time_uncertain() {
        let meter = sampled(Asleep, 1, 5000);
        assert_eq!(meter.charged(), ms(150));
        assert!(meter.may_have_exceeded(ms(5000)) && !meter.may_have_exceeded(ms(5050)));
        assert!(!sampled(Runnable, 500, 10).may_have_exceeded(ms(50)));
    }

    #[test]
    fn cpu_time_excludes_earlier_runs_and_includes_unreaped_processes() {
        let mut meter = Meter::default();
        for id in 1..=3 {
            meter.record_cpu(ms(900), &[(Pid::from_raw(id).unwrap(), [ms(40), ms(0)])]);
        }
        assert_eq!(meter.charged(), ms(120));
        meter.record_cpu(ms(1100), &[(Pid::from_raw(3).unwrap(), [ms(40), ms(5)])]);
        assert_eq!(meter.charged(), ms(245));
    }

    #[test]
    fn the_load_adjusted_time_includes_only_confirmed_sleep() {
        assert_eq!(sampled(Runnable, 100, 10).load_adjusted(ms(1000)), ms(50));
        assert_eq!(sampled(Runnable, 3, 10).load_adjusted(ms(30)), ms(30));
        assert_eq!(sampled(Asleep, 2, 100).load_adjusted(ms(1000)), ms(180));
        assert_eq!(Meter::default().load_adjusted(ms(7)), ms(7));
    }
}
