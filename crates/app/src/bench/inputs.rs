//! Chooses the inputs that a task's programs are timed on.

use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::options::{PHASE_BUDGET, TIME_ROUNDS, UserInput, WORK_ROUNDS};
use super::scheduler::{Scheduler, TimingMode};
use golf_engine::Judge;
use golf_engine::case::{Case, Origin};
use golf_engine::reference::Role;
use golf_engine::single_run::users_case;
use golf_engine::suite::Suite;
use golf_model::task::Task;

/// The number of inputs is the first of these that fits in the time budget, or else `MIN_COUNT`.
const COUNTS: [u64; 3] = [20, 10, 5];
const MIN_COUNT: u64 = 2;

#[derive(Default)]
pub(crate) struct Inputs {
    pub cases: Vec<Case>,
    /// The indexes of the cases that are also run in new processes, which can take far longer than warm runs.
    pub cold: Vec<usize>,
    /// Where each case came from.
    pub names: Vec<String>,
    /// The suite that the cases were chosen from, if it has other cases too.
    pub suite: Option<Arc<Suite>>,
    pub notes: Vec<String>,
}

impl Inputs {
    /// Chooses cases evenly from the whole suite, because a generator's first cases are often its smallest.
    pub(crate) fn from_suite(
        judge: &Judge,
        task: &Arc<Task>,
        scheduler: &mut Scheduler,
        wanted: Option<u64>,
    ) -> Result<Inputs> {
        let suite = judge.suite(task, None)?;
        // These runs also bring each program into the system's file cache.
        let middle = suite.case(suite.len() / 2)?;
        let cold = affordable(scheduler, &middle, TimingMode::Cold, TIME_ROUNDS[0])?;
        let count = match wanted {
            Some(count) => count,
            None => affordable(scheduler, &middle, TimingMode::Warm, WORK_ROUNDS[0])?,
        };
        let count = count.min(suite.len());
        let cases = (0..count).map(|at| suite.case(at * suite.len() / count));
        let cases = cases.collect::<Result<Vec<_>>>()?;
        let cold = wanted.unwrap_or(cold).min(count);
        Ok(Inputs {
            cold: (0..cold).map(|at| (at * count / cold) as usize).collect(),
            names: cases.iter().map(|case| case.origin.to_string()).collect(),
            suite: (count < suite.len()).then_some(suite),
            notes: Vec::new(),
            cases,
        })
    }

    pub(crate) fn from_user(
        judge: &Judge,
        task: &Arc<Task>,
        files: &[UserInput],
    ) -> Result<Inputs> {
        let reference = judge.reference(task)?;
        let mut inputs = Inputs::default();
        for UserInput { name, input } in files {
            let case = match reference.validate(input.clone())? {
                Ok(input) => users_case(judge, task, input).context(name.clone())?,
                // Timing a program beyond the task's limits is useful, so the reference is still asked.
                Err(why) => {
                    let invalid = format!("{name} is not valid for {} ({why})", task.name);
                    let answer = reference
                        .has_role(Role::Solve)
                        .then(|| reference.solve(input));
                    let Some(Ok(answer)) = answer else {
                        bail!(invalid);
                    };
                    let note = format!("{invalid}, but the reference answers it.");
                    inputs.notes.push(note);
                    Case::new(input.clone(), Some(answer), Origin::User)
                }
            };
            if case.expected.is_none() {
                let note = format!("Nothing can say whether the outputs for {name} are right.");
                inputs.notes.push(note);
            }
            inputs.cold.push(inputs.cases.len());
            inputs.names.push(name.clone());
            inputs.cases.push(case);
        }
        Ok(inputs)
    }
}

/// How many inputs fit in the time budget. It uses CPU time, so that a busy machine chooses the same inputs.
fn affordable(
    scheduler: &mut Scheduler,
    case: &Case,
    mode: TimingMode,
    rounds: usize,
) -> Result<u64> {
    let measurements = scheduler.turn(case, |_| true, mode)?.into_iter().flatten();
    let seconds = rounds as f64 * measurements.map(|it| it.cost).sum::<f64>();
    let allowed = (PHASE_BUDGET * scheduler.processes()).as_secs_f64();
    let fits = |&count: &u64| count as f64 * seconds <= allowed;
    Ok(COUNTS.into_iter().find(fits).unwrap_or(MIN_COUNT))
}
