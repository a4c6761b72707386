//! Runs one task's programs in turns and rounds, and collects their samples.
//!
//! In a *turn*, each program runs one case once. A *round* has a turn for each case.

use std::collections::{BTreeMap, HashMap};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::program::TimedProgram;
use super::samples::{Measurement, Samples};
use golf_engine::Judge;
use golf_engine::case::Case;
use golf_model::task::Task;

/// A run that costs more seconds than this is hardly affected by warm-up or noise, so it is not repeated for them.
pub(crate) const SHORT_RUN: f64 = 0.02;
/// A precise round repeats its cases, at most `MAX_PASSES` times, until it has taken this long for each process.
const MIN_ROUND_TIME: Duration = Duration::from_millis(40);
const MAX_PASSES: usize = 15;

pub(crate) struct Scheduler {
    pub programs: Vec<TimedProgram>,
    /// An empty program for each language, by the language's name.
    baselines: BTreeMap<String, TimedProgram>,
    turns: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum TimingMode {
    /// Each run is a new process.
    Cold,
    /// Runs use a warm server where the language has one.
    Warm,
    /// Like `Warm`, but each round starts new servers. The effect of one server's hash seeds and memory layout
    /// then shows as noise instead of as a difference between programs.
    Precise,
}

/// What to run, and for how long.
pub(crate) struct Schedule<'a> {
    pub cases: &'a [Case],
    /// Takes the indexes of a program and a case, and says whether that program runs that case.
    pub runs: &'a dyn Fn(usize, usize) -> bool,
    pub mode: TimingMode,
    /// The minimum and the maximum number of rounds.
    pub rounds: [usize; 2],
    /// After the minimum, a round is started only if it is expected to end within this time.
    pub budget: Duration,
}

impl Schedule<'_> {
    /// Whether to stop after `done` rounds that took `elapsed` in all.
    fn is_finished(&self, done: usize, elapsed: Duration, samples: &[Samples]) -> bool {
        let [min, max] = self.rounds;
        let is_late = elapsed / done as u32 * (done as u32 + 1) > self.budget;
        let is_steady = self.mode == TimingMode::Precise && samples.iter().all(Samples::is_steady);
        done >= max || (done >= min && (is_late || is_steady))
    }
}

impl Scheduler {
    /// No start-up time is subtracted until `add_baselines` is called.
    pub(crate) fn new(programs: Vec<TimedProgram>) -> Scheduler {
        Scheduler {
            programs,
            baselines: BTreeMap::new(),
            turns: 0,
        }
    }

    pub(crate) fn add_baselines(&mut self, judge: &Judge, task: &Task) -> Result<()> {
        for language in self.programs.iter().filter_map(|it| it.language.as_ref()) {
            if !self.baselines.contains_key(&language.name)
                && let Some(empty) = TimedProgram::empty(judge, language, task)?
            {
                self.baselines.insert(language.name.clone(), empty);
            }
        }
        Ok(())
    }

    /// How many programs run as processes, but at least 1. Time budgets are multiplied by it.
    pub(crate) fn processes(&self) -> u32 {
        let processes = self.programs.iter().filter(|it| it.language.is_some());
        processes.count().max(1) as u32
    }

    pub(crate) fn restart(&mut self, time_limit: Duration) {
        for program in &mut self.programs {
            program.restart(time_limit);
        }
    }

    /// Runs the programs that `runs` selects on one case. Each run is paired with a run of an empty program in the
    /// same language, which is warm if the run itself was.
    pub(crate) fn turn(
        &mut self,
        case: &Case,
        runs: impl Fn(usize) -> bool,
        mode: TimingMode,
    ) -> Result<Vec<Option<Measurement>>> {
        let count = self.programs.len();
        let mut results = vec![None; count];
        self.turns += 1;
        // The first program is chosen pseudo-randomly, so that the order cannot correlate with the case.
        let first = usize::from(blake3::hash(&self.turns.to_le_bytes()).as_bytes()[0]);
        let order = (0..count).map(|offset| (first + offset) % count);
        for at in order.filter(|&at| runs(at)) {
            results[at] = self.programs[at].run(case, mode != TimingMode::Cold)?;
        }
        let mut baselines = HashMap::new();
        for (program, result) in self.programs.iter().zip(&mut results) {
            let (Some(language), Some(result)) = (&program.language, result) else {
                continue;
            };
            let key = (&language.name, result.is_warm);
            if !baselines.contains_key(&key)
                && let Some(empty) = self.baselines.get_mut(&language.name)
            {
                baselines.insert(key, empty.run(case, result.is_warm)?);
            }
            let baseline = baselines.get(&key).copied().flatten();
            result.baseline = baseline.map(|it: Measurement| [it.wall_time, it.cost]);
        }
        Ok(results)
    }

    /// Runs rounds until the schedule is finished, and returns each program's samples.
    pub(crate) fn run(&mut self, schedule: &Schedule) -> Result<Vec<Samples>> {
        let no_samples = Samples(vec![Vec::new(); schedule.cases.len()]);
        let mut samples = vec![no_samples; self.programs.len()];
        let started = Instant::now();
        for done in 1.. {
            self.round(schedule, &mut samples)?;
            if schedule.is_finished(done, started.elapsed(), &samples) {
                break;
            }
        }
        Ok(samples)
    }

    fn round(&mut self, schedule: &Schedule, samples: &mut [Samples]) -> Result<()> {
        let Schedule { runs, mode, .. } = *schedule;
        let is_precise = mode == TimingMode::Precise;
        if is_precise && let Some(first) = schedule.cases.first() {
            self.restart(Duration::MAX);
            // A new server's first run is slower than the rest, so it is not recorded.
            let is_short = |at: usize| samples[at].0[0].last().is_none_or(|it| it.cost < SHORT_RUN);
            self.turn(first, |at| runs(at, 0) && is_short(at), mode)?;
        }
        let mut passes = vec![vec![Vec::new(); schedule.cases.len()]; samples.len()];
        let started = Instant::now();
        for _ in 0..MAX_PASSES {
            for (index, case) in schedule.cases.iter().enumerate() {
                let results = self.turn(case, |at| runs(at, index), mode)?;
                for (passes, result) in passes.iter_mut().zip(results) {
                    passes[index].extend(result);
                }
            }
            if !is_precise || started.elapsed() > MIN_ROUND_TIME * self.processes() {
                break;
            }
        }
        for (samples, passes) in samples.iter_mut().zip(passes) {
            for (rounds, passes) in samples.0.iter_mut().zip(passes) {
                rounds.extend(Measurement::median(&passes));
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounds_continue_until_the_work_is_steady_or_the_budget_is_used() {
        let schedule = Schedule {
            cases: &[],
            runs: &|_, _| true,
            mode: TimingMode::Precise,
            rounds: [3, 10],
            budget: Duration::from_secs(60),
        };
        let is_finished = |done, seconds, times: &[f64]| {
            let samples = [Samples::fake(&[times])];
            schedule.is_finished(done, Duration::from_secs(seconds), &samples)
        };
        let (steady, noisy) = ([2.0; 3], [2.0, 3.0, 4.0]);
        assert!(!is_finished(2, 999, &steady), "below the minimum");
        assert!(is_finished(3, 1, &steady));
        assert!(!is_finished(3, 45, &noisy), "a fourth round fits");
        assert!(is_finished(3, 46, &noisy));
        assert!(is_finished(10, 1, &noisy), "at the maximum");
    }
}
