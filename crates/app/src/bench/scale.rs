//! Times a task's programs on inputs that grow.
//!
//! First the size doubles until each program has failed or used its share of the budget. Then every round covers all
//! the sizes, so that a change in the machine's speed shifts the whole curve instead of bending it.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::growth;
use super::options::Scaling;
use super::program::{RunFailure, TimedProgram};
use super::results::{Curve, Point, SizeFailure};
use super::samples::{Measurement, Samples};
use super::scheduler::{SHORT_RUN, Schedule, Scheduler, TimingMode};
use golf_engine::case::{Case, Origin};
use golf_engine::reference::{Role, TaskReference};
use golf_model::submission::Form;
use golf_sandbox::timed;

const FIRST_SIZE: u64 = 4;
/// A fast program reaches at least this size, however small the budget is.
const GUARANTEED_SIZE: u64 = 256;
/// The budget is divided among this many rounds, including the one that finds the sizes.
const PLANNED_ROUNDS: u32 = 7;
/// The shortest time limit for a run. The limit stops a program whose time explodes from one size to the next.
const TIME_LIMIT: Duration = Duration::from_secs(2);
const MAX_INPUT_LENGTH: usize = 16 << 20;
/// Linux refuses an argument of 128 KiB.
const MAX_ARGUMENTS_LENGTH: usize = 100 << 10;

/// Measures the programs at doubling sizes of one input shape.
pub(crate) struct SizeSweep<'a> {
    pub reference: &'a dyn TaskReference,
    pub shape: &'static str,
    pub seed: u64,
    /// The budget in here is for this shape alone.
    pub scaling: Scaling,
    pub rounds: [usize; 2],
}

/// The results of one program on one shape.
pub(crate) struct SweepResult {
    pub curve: Curve,
    pub points: Vec<Point>,
    /// The samples that each point was estimated from.
    pub samples: Samples,
}

/// How far one program has got while the size doubles.
#[derive(Default)]
struct ScalingState {
    /// The CPU time of each size that it passed, including the check of its output. With wall-clock times, a busy
    /// machine would stop the program before its growth shows.
    times: Vec<Duration>,
    is_done: bool,
    failure: Option<SizeFailure>,
}

impl SizeSweep<'_> {
    /// Returns a result for each program. If the generator fails at some size, the reason is added to `notes`.
    pub(crate) fn run(
        &self,
        scheduler: &mut Scheduler,
        notes: &mut Vec<String>,
    ) -> Result<Vec<SweepResult>> {
        let started = Instant::now();
        scheduler.restart(TIME_LIMIT.max(self.scaling.budget / PLANNED_ROUNDS));
        let (cases, states) = self.find_sizes(scheduler, notes)?;
        let all_samples = scheduler.run(&Schedule {
            cases: &cases,
            runs: &|at, index| index < states[at].times.len(),
            mode: TimingMode::Precise,
            rounds: self.rounds,
            budget: self.scaling.budget.saturating_sub(started.elapsed()),
        })?;
        let programs = scheduler.programs.iter_mut().zip(states).zip(all_samples);
        programs
            .map(|((program, state), samples)| self.summarise(program, state, samples, &cases))
            .collect()
    }

    /// Doubles the size until the budget is used. Returns a case for each size, and how far each program got.
    fn find_sizes(
        &self,
        scheduler: &mut Scheduler,
        notes: &mut Vec<String>,
    ) -> Result<(Vec<Case>, Vec<ScalingState>)> {
        let round = self.scaling.budget / PLANNED_ROUNDS;
        let share = round / scheduler.programs.len() as u32;
        let mut states = Vec::new();
        states.resize_with(scheduler.programs.len(), ScalingState::default);
        let mut cases = Vec::new();
        let mut deadline = Instant::now() + self.scaling.budget / 2;
        let sizes = (0..).map(size_at);
        for size in sizes.take_while(|&it| it <= self.scaling.max_size) {
            match self.case(size, &cases) {
                Ok(case) => cases.push(case),
                Err(why) => {
                    notes.push(format!("The inputs end before size {size}: {why:#}"));
                    break;
                }
            }
            let case = &cases[cases.len() - 1];
            for (program, state) in scheduler.programs.iter_mut().zip(&mut states) {
                if !state.is_done {
                    let started = Instant::now();
                    self.try_size(program, state, case, share)?;
                    // The time that a failed program used is not taken from the other programs.
                    if state.failure.is_some() {
                        deadline += started.elapsed();
                    }
                }
            }
            let spent: Duration = states.iter().flat_map(|it| &it.times).sum();
            let is_late =
                size >= GUARANTEED_SIZE && (spent > 2 * round || Instant::now() > deadline);
            let is_long = 2 * case.input.len() > MAX_INPUT_LENGTH;
            if is_late || is_long || states.iter().all(|it| it.is_done) {
                break;
            }
        }
        Ok((cases, states))
    }

    fn case(&self, size: u64, earlier: &[Case]) -> Result<Case> {
        let reference = self.reference;
        let input = reference.scaled(self.shape, size, self.seed)?;
        anyhow::ensure!(
            earlier.last().is_none_or(|last| last.input != input),
            "{} makes no larger one",
            reference.name_of(Role::Generate)
        );
        // With a checker, a task needs no answers.
        let answer = reference
            .has_role(Role::Solve)
            .then(|| reference.solve(&input));
        let answer = answer.transpose()?.unwrap_or_default();
        Ok(Case::new(input, Some(answer), Origin::Scaled(size)))
    }

    fn try_size(
        &self,
        program: &mut TimedProgram,
        state: &mut ScalingState,
        case: &Case,
        share: Duration,
    ) -> Result<()> {
        let size = size_at(state.times.len());
        state.is_done = true;
        if program.form() == Some(Form::Args) && case.input.len() > MAX_ARGUMENTS_LENGTH {
            state.failure = Some(SizeFailure {
                size,
                verdict: None,
                message: "the input is too long for arguments".into(),
                valid: None,
            });
            return Ok(());
        }
        let (measurement, checking) = timed(|| program.run(case, true));
        match measurement.with_context(|| format!("on {}", case.origin))? {
            Some(measurement) => {
                let cost = checking + Duration::from_secs_f64(measurement.cost);
                state.times.push(cost);
                let is_guaranteed = size < GUARANTEED_SIZE && measurement.cost < 10.0 * SHORT_RUN;
                state.is_done = !is_guaranteed && next_total(&state.times) > share;
            }
            None => state.failure = self.take_failure(program, case, size)?,
        }
        Ok(())
    }

    /// Describes the program's rejection and clears it, because the program is still timed at smaller sizes.
    fn take_failure(
        &self,
        program: &mut TimedProgram,
        case: &Case,
        size: u64,
    ) -> Result<Option<SizeFailure>> {
        let Some(RunFailure::Rejected(judgement)) = program.failure.take() else {
            return Ok(None);
        };
        let validity = || self.reference.validate(case.input.clone());
        let validity = self.reference.has_role(Role::Validate).then(validity);
        Ok(Some(SizeFailure {
            size,
            verdict: Some(judgement.verdict),
            message: judgement.message.unwrap_or_default(),
            valid: validity.transpose()?.map(|it| it.is_ok()),
        }))
    }

    fn summarise(
        &self,
        program: &mut TimedProgram,
        mut state: ScalingState,
        mut samples: Samples,
        cases: &[Case],
    ) -> Result<SweepResult> {
        // A program that fails only sometimes ends at the first size for which it lacks a round.
        let rounds = samples.0.first().map_or(0, Vec::len).max(1);
        let mut reached = samples.0.iter().take_while(|it| it.len() == rounds).count();
        if program.failure.is_some() && reached == state.times.len() {
            reached = 0;
        }
        samples.0.truncate(reached);
        let mut failed_at = reached;
        let mut peak_memory = None;
        if program.failure.is_none() && reached > 0 {
            failed_at = reached - 1;
            peak_memory = program.peak_memory(&cases[failed_at])?;
        }
        if let Some(case) = cases.get(failed_at) {
            let failure = self.take_failure(program, case, size_at(failed_at))?;
            state.failure = failure.or(state.failure);
        }
        let point = |(index, rounds): (usize, &Vec<Measurement>)| {
            Some(Point {
                shape: self.shape,
                size: size_at(index),
                work: Measurement::estimate(rounds)?,
            })
        };
        let points: Vec<Point> = samples.0.iter().enumerate().map_while(point).collect();
        let pairs: Vec<_> = points.iter().map(|it| (it.size, it.work.seconds)).collect();
        let smallest = samples.0.first().map(|rounds| Measurement::mean(rounds));
        let start_up = smallest.map_or(0.0, |it| it.cost - it.work());
        let curve = Curve {
            shape: self.shape,
            growth: growth::exponent(&pairs, start_up),
            peak_memory,
            ends: state.failure,
        };
        Ok(SweepResult {
            curve,
            points,
            samples,
        })
    }
}

fn size_at(index: usize) -> u64 {
    FIRST_SIZE << index
}

/// Predicts the total time of these sizes and the next one, leaving out the fixed cost of each run.
fn next_total(times: &[Duration]) -> Duration {
    let least = times.iter().min().copied().unwrap_or_default();
    // The first size is skipped, because its time includes starting a server.
    let beyond: Vec<Duration> = times.iter().skip(1).map(|&time| time - least).collect();
    let next = match beyond[..] {
        [.., before, last] => last.mul_f64(last.div_duration_f64(before + least).clamp(2.0, 4.0)),
        _ => Duration::ZERO,
    };
    beyond.iter().sum::<Duration>() + next
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_next_size_is_expected_to_cost_as_the_last_ones_grew() {
        let total = |times: &[u64]| {
            let times: Vec<_> = times.iter().map(|&it| Duration::from_secs(it)).collect();
            next_total(&times).as_secs()
        };
        assert_eq!(total(&[90, 60, 60, 60]), 0, "start-up is not growth");
        assert_eq!(total(&[90, 1, 11, 21]), 30 + 40);
        assert_eq!(total(&[90, 1, 11, 81]), 90 + 320);
    }
}
