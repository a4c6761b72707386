//! Times a task's programs on inputs that grow.
//!
//! The size first doubles until each program is wrong or has spent its share. Then every round goes over all the
//! sizes, so that a change in the machine's speed moves the whole curve and does not bend it.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::contender::{Contender, Reading};
use super::field::{Field, Laps, Measure, QUICK, Race};
use super::growth;
use super::plan::Scaling;
use super::results::{Curve, Point, Stop};
use golf_engine::case::{Case, Origin};
use golf_engine::reference::{Reference, Role};
use golf_model::submission::Form;
use golf_sandbox::timed;

const FIRST_SIZE: u64 = 4;
/// Quick programs get this far on any budget.
const SURE_SIZE: u64 = 256;
/// A budget is planned for this many rounds, the first climb included.
const PLANNED_ROUNDS: u32 = 7;
/// A program whose time explodes from one size to the next is given up on after this long.
const TIME_LIMIT: Duration = Duration::from_secs(2);
const LONGEST_INPUT: usize = 16 << 20;
/// Linux refuses an argument of 128 KiB.
const LONGEST_ARGUMENTS: usize = 100 << 10;

pub(crate) struct Ladder<'a> {
    pub reference: &'a dyn Reference,
    pub shape: &'static str,
    pub seed: u64,
    /// Its budget is for this shape alone.
    pub scaling: Scaling,
    pub rounds: [usize; 2],
}

/// One contender in one shape.
pub(crate) struct Climbed {
    pub curve: Curve,
    pub points: Vec<Point>,
    /// The rounds behind each point.
    pub laps: Laps,
}

/// A contender on its way up.
#[derive(Default)]
struct Climber {
    /// What each size that it got right cost, checking included. By the clock, a busy machine would stop it
    /// before its growth shows.
    times: Vec<Duration>,
    is_done: bool,
    stop: Option<Stop>,
}

impl Ladder<'_> {
    /// One for each contender. `notes` gains the reason if the inputs gave out.
    pub(crate) fn run(&self, field: &mut Field, notes: &mut Vec<String>) -> Result<Vec<Climbed>> {
        let started = Instant::now();
        field.restart(TIME_LIMIT.max(self.scaling.budget / PLANNED_ROUNDS));
        let (cases, climbers) = self.climb(field, notes)?;
        let all_laps = field.race(&Race {
            cases: &cases,
            runs: &|at, index| index < climbers[at].times.len(),
            measure: Measure::CarefulWork,
            rounds: self.rounds,
            patience: self.scaling.budget.saturating_sub(started.elapsed()),
        })?;
        let mut climbed = Vec::new();
        for ((contender, climber), laps) in field.contenders.iter_mut().zip(climbers).zip(all_laps)
        {
            climbed.push(self.conclude(contender, climber, laps, &cases)?);
        }
        Ok(climbed)
    }

    fn climb(
        &self,
        field: &mut Field,
        notes: &mut Vec<String>,
    ) -> Result<(Vec<Case>, Vec<Climber>)> {
        let round = self.scaling.budget / PLANNED_ROUNDS;
        let share = round / field.contenders.len() as u32;
        let mut climbers: Vec<_> = field
            .contenders
            .iter()
            .map(|_| Climber::default())
            .collect();
        let (mut cases, mut deadline) = (Vec::new(), Instant::now() + self.scaling.budget / 2);
        for size in (0..)
            .map(size_at)
            .take_while(|&it| it <= self.scaling.max_size)
        {
            match self.case(size, &cases) {
                Ok(case) => cases.push(case),
                Err(why) => {
                    notes.push(format!("The inputs end before size {size}: {why:#}"));
                    break;
                }
            }
            let case = &cases[cases.len() - 1];
            for (contender, climber) in field.contenders.iter_mut().zip(&mut climbers) {
                if !climber.is_done {
                    let started = Instant::now();
                    self.step(contender, climber, case, share)?;
                    // One that ran into its time limit does not cost the others their sizes.
                    if climber.stop.is_some() {
                        deadline += started.elapsed();
                    }
                }
            }
            let spent: Duration = climbers.iter().flat_map(|it| &it.times).sum();
            let is_late = size >= SURE_SIZE && (spent > 2 * round || Instant::now() > deadline);
            let is_long = 2 * case.input.len() > LONGEST_INPUT;
            if is_late || is_long || climbers.iter().all(|it| it.is_done) {
                break;
            }
        }
        Ok((cases, climbers))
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
        let answer = reference.can(Role::Solve).then(|| reference.solve(&input));
        let answer = answer.transpose()?.unwrap_or_default();
        Ok(Case::new(input, Some(answer), Origin::Scaled(size)))
    }

    fn step(
        &self,
        contender: &mut Contender,
        climber: &mut Climber,
        case: &Case,
        share: Duration,
    ) -> Result<()> {
        let size = size_at(climber.times.len());
        climber.is_done = true;
        if contender.form() == Some(Form::Args) && case.input.len() > LONGEST_ARGUMENTS {
            climber.stop = Some(Stop {
                size,
                verdict: None,
                message: "the input is too long for arguments".into(),
                valid: None,
            });
            return Ok(());
        }
        let (reading, checking) = timed(|| contender.run(case, true));
        match reading.with_context(|| format!("on {}", case.origin))? {
            Some(reading) => {
                climber
                    .times
                    .push(checking + Duration::from_secs_f64(reading.cost));
                let is_sure = size < SURE_SIZE && reading.cost < 10.0 * QUICK;
                climber.is_done = !is_sure && next_total(&climber.times) > share;
            }
            None => climber.stop = self.stop(contender, case, size)?,
        }
        Ok(())
    }

    /// It takes the contender's rejection, which is for this size only.
    fn stop(&self, contender: &mut Contender, case: &Case, size: u64) -> Result<Option<Stop>> {
        let Some(rejection) = contender.rejection.take() else {
            return Ok(None);
        };
        let validity = || self.reference.validate(case.input.clone());
        let validity = self.reference.can(Role::Validate).then(validity);
        Ok(Some(Stop {
            size,
            verdict: Some(rejection.verdict),
            message: rejection.message.unwrap_or_default(),
            valid: validity.transpose()?.map(|it| it.is_ok()),
        }))
    }

    fn conclude(
        &self,
        contender: &mut Contender,
        mut climber: Climber,
        mut laps: Laps,
        cases: &[Case],
    ) -> Result<Climbed> {
        // One that is wrong only now and then ends at the first size that it has fewer rounds of.
        let rounds = laps.0.first().map_or(0, Vec::len).max(1);
        let mut reached = laps.0.iter().take_while(|it| it.len() == rounds).count();
        if contender.rejection.is_some() && reached == climber.times.len() {
            reached = 0;
        }
        laps.0.truncate(reached);
        let mut failed_at = reached;
        let mut peak_memory = None;
        if contender.rejection.is_none() && reached > 0 {
            failed_at = reached - 1;
            peak_memory = contender.peak_memory(&cases[failed_at])?;
        }
        if let Some(case) = cases.get(failed_at) {
            climber.stop = self
                .stop(contender, case, size_at(failed_at))?
                .or(climber.stop);
        }
        let point = |(index, rounds): (usize, &Vec<Reading>)| {
            Some(Point {
                shape: self.shape,
                size: size_at(index),
                work: Reading::estimate(rounds)?,
            })
        };
        let points: Vec<Point> = laps.0.iter().enumerate().map_while(point).collect();
        let pairs: Vec<_> = points.iter().map(|it| (it.size, it.work.seconds)).collect();
        let smallest = laps.0.first().map(|rounds| Reading::mean(rounds));
        let start_up = smallest.map_or(0.0, |it| it.cost - it.work());
        let curve = Curve {
            shape: self.shape,
            growth: growth::exponent(&pairs, start_up),
            peak_memory,
            ends: climber.stop,
        };
        Ok(Climbed {
            curve,
            points,
            laps,
        })
    }
}

fn size_at(index: usize) -> u64 {
    FIRST_SIZE << index
}

/// The time of all these sizes and the next, beyond what the quickest of them took.
fn next_total(times: &[Duration]) -> Duration {
    let least = times.iter().min().copied().unwrap_or_default();
    // The first also started a server.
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
