//! The time that a run is charged: its CPU time, plus the time in which all of it chose to wait.
//!
//! Waiting for a core, the disk or the judge is the machine's doing and is free. The kernel counts CPU time;
//! sleep is found by looking at each tick, which also sees processes too brief to be asked afterwards.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use rustix::process::Pid;

use super::kernel;

/// One look speaks for no more than this. The rest of a longer gap is unseen.
const LONGEST_GAP: Duration = Duration::from_millis(100);
const SURE_GAP: Duration = Duration::from_millis(10);
/// A program can also get itself into the state of waiting for the disk, so that is not free for ever.
const FREE_DISK_WAIT: Duration = Duration::from_secs(10);

pub(crate) struct Meter {
    pub cpu: Duration,
    pub unseen: Duration,
    reported: Duration,
    slept: Duration,
    /// Without the long gaps that a lone look speaks for, which on a busy machine may have been work.
    surely_slept: Duration,
    was_at_rest: bool,
    disk_wait: Duration,
    last_look: Instant,
    launcher: Pid,
    /// What the launcher and its earlier runs had used at the first look.
    earlier_cpu: Option<Duration>,
    /// Remembers the processes that no parent waits for.
    cpu_of: HashMap<Pid, Duration>,
}

impl Meter {
    pub(crate) fn start(launcher: Pid) -> Meter {
        Meter {
            cpu: Duration::ZERO,
            unseen: Duration::ZERO,
            reported: Duration::ZERO,
            slept: Duration::ZERO,
            surely_slept: Duration::ZERO,
            was_at_rest: false,
            disk_wait: Duration::ZERO,
            last_look: Instant::now(),
            launcher,
            earlier_cpu: None,
            cpu_of: HashMap::new(),
        }
    }

    /// Of a run that took `time` by the clock. Threads that ran side by side count once.
    pub(crate) fn undisturbed(&self, time: Duration) -> Duration {
        match self.reported {
            Duration::ZERO => time,
            // Some of a sleep falls before the first look that sees it, and some after the last.
            cpu if self.surely_slept > cpu / 10 => time.min(cpu + self.surely_slept + 2 * SURE_GAP),
            cpu => time.min(cpu),
        }
    }

    pub(crate) fn charged(&self) -> Duration {
        self.cpu + self.slept + self.disk_wait.saturating_sub(FREE_DISK_WAIT)
    }

    /// `processes` lists parents before their children, so that no child that ends meanwhile counts twice.
    pub(crate) fn sample(&mut self, processes: &[Pid], leader: Pid, held_up: impl Fn() -> bool) {
        let gap = self.close_gap();
        self.count_cpu(processes);
        let was_at_rest = std::mem::take(&mut self.was_at_rest);
        // `None` as soon as a thread is found that runs, or waits for a core.
        let at_rest = |processes: &[Pid]| -> Option<Vec<u8>> {
            let all = processes.iter().chain([&self.launcher, &leader]);
            let states = all.flat_map(|&process| kernel::thread_states(process));
            states
                .map(|state| (state != b'R').then_some(state))
                .collect()
        };
        // Processes that take turns can each be asleep when looked at, but hardly twice over.
        let Some(seen) = at_rest(processes)
            .filter(|_| !held_up())
            .and_then(|_| at_rest(&kernel::descendants(self.launcher)))
        else {
            return;
        };
        // With none of its processes left, it is only the judge that has yet to notice the end.
        if !seen.contains(&b'D') && !kernel::descendants(self.launcher).is_empty() {
            self.surely_slept += if was_at_rest { gap } else { gap.min(SURE_GAP) };
            self.was_at_rest = true;
        }
        match seen.contains(&b'D') {
            true => self.disk_wait += gap,
            false => self.slept += gap,
        }
    }

    /// `reported` is the CPU time of the program's first process, if the launcher knows it.
    pub(crate) fn finish(&mut self, reported: Duration) {
        self.close_gap();
        if self.earlier_cpu.is_some() {
            self.count_cpu(&[]);
        }
        (self.cpu, self.reported) = (self.cpu.max(reported), reported);
    }

    fn close_gap(&mut self) -> Duration {
        let before = std::mem::replace(&mut self.last_look, Instant::now());
        let gap = self.last_look - before;
        self.unseen += gap.saturating_sub(LONGEST_GAP);
        gap.min(LONGEST_GAP)
    }

    fn count_cpu(&mut self, processes: &[Pid]) {
        let of_launcher: Duration = kernel::cpu_times(self.launcher).iter().flatten().sum();
        let mut total = of_launcher.saturating_sub(*self.earlier_cpu.get_or_insert(of_launcher));
        for &process in processes {
            if let Some([own, children]) = kernel::cpu_times(process) {
                total += own + children;
                self.cpu_of.insert(process, own);
            }
        }
        self.cpu = self.cpu.max(total).max(self.cpu_of.values().sum());
    }
}
