//! The inputs that a task's programs are timed on.

use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::field::{Field, Measure};
use super::plan::{Given, PATIENCE, TIME_ROUNDS, WORK_ROUNDS};
use golf_engine::Judge;
use golf_engine::case::{Case, Origin};
use golf_engine::once::users_case;
use golf_engine::reference::{Reference, Role};
use golf_engine::suite::Suite;
use golf_model::task::Task;

/// The first of these that the programs are quick enough for.
const COUNTS: [u64; 4] = [20, 10, 5, 2];

#[derive(Default)]
pub(crate) struct Inputs {
    pub cases: Vec<Case>,
    /// The indexes of those that are also run in new processes, which can be far dearer.
    pub cold: Vec<usize>,
    /// Where each came from.
    pub names: Vec<String>,
    /// What they were picked from, if it has others.
    pub suite: Option<Arc<Suite>>,
    pub notes: Vec<String>,
}

impl Inputs {
    /// Evenly spread over the task's cases, as a generator's first are often its smallest.
    pub(crate) fn picked(
        judge: &Judge,
        task: &Arc<Task>,
        field: &mut Field,
        wanted: Option<u64>,
    ) -> Result<Inputs> {
        let suite = judge.suite(task, None)?;
        // These runs also bring each program into the system's file cache.
        let middle = suite.case(suite.len() / 2)?;
        let cold = affordable(field, &middle, Measure::Time, TIME_ROUNDS[0])?;
        let [cold, count] = match wanted {
            Some(count) => [count; 2],
            None => [
                cold,
                affordable(field, &middle, Measure::Work, WORK_ROUNDS[0])?,
            ],
        };
        let count = count.min(suite.len());
        let cases = (0..count).map(|at| suite.case(at * suite.len() / count));
        let cases = cases.collect::<Result<Vec<_>>>()?;
        let cold = cold.min(count);
        Ok(Inputs {
            cold: (0..cold).map(|at| (at * count / cold) as usize).collect(),
            names: cases.iter().map(|case| case.origin.to_string()).collect(),
            suite: (count < suite.len()).then_some(suite),
            notes: Vec::new(),
            cases,
        })
    }

    pub(crate) fn given(task: &Task, reference: &dyn Reference, given: &[Given]) -> Result<Inputs> {
        let mut inputs = Inputs::default();
        for Given { name, input } in given {
            let case = match reference.validate(input.clone())? {
                Ok(input) => users_case(task, reference, input).context(name.clone())?,
                // It is in the nature of timing to go past the limits.
                Err(why) => {
                    let invalid = format!("{name} is not valid for {} ({why})", task.name);
                    let answer = reference.can(Role::Solve).then(|| reference.solve(input));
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

/// It goes by cost, not by the clock, so that a busy machine times the same inputs.
fn affordable(field: &mut Field, case: &Case, measure: Measure, rounds: usize) -> Result<u64> {
    let readings = field.turn(case, |_| true, measure)?.into_iter().flatten();
    let seconds = rounds as f64 * readings.map(|it| it.cost).sum::<f64>();
    let allowed = (PATIENCE * field.processes()).as_secs_f64();
    let fitting = COUNTS
        .into_iter()
        .find(|&it| it as f64 * seconds <= allowed);
    Ok(fitting.unwrap_or(COUNTS[COUNTS.len() - 1]))
}
