//! Test-case reduction: makes a failing input smaller while it stays valid and keeps its verdict.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::case::{Case, Origin};
use crate::policy::RunMode;
use crate::reference::{Role, TaskReference};

const MAX_RUNS: usize = 1500;
/// The work is estimated as the number of runs times the fastest run, which hardly changes on a busy machine.
const MAX_WORK: Duration = Duration::from_secs(4);
/// A limit in wall-clock time, for a program that is slow on only some inputs.
const MAX_TIME: Duration = Duration::from_secs(30);

/// Reduces `case` for as long as `fails` returns something. Returns the smallest case with its failure in a fresh
/// process, or `None` if no smaller case fails.
pub fn smallest_case<T>(
    reference: &dyn TaskReference,
    case: &Case,
    mut fails: impl FnMut(&Case, RunMode) -> Result<Option<T>>,
) -> Result<Option<(Case, T)>> {
    if !reference.has_role(Role::Validate) || !reference.has_role(Role::Solve) {
        return Ok(None);
    }
    let (started, origin) = (
        Instant::now(),
        Origin::Reduced(Box::new(case.origin.clone())),
    );
    let (mut smallest, mut tried) = (None::<Case>, HashSet::from([blake3::hash(&case.input)]));
    let (mut runs, mut quickest) = (0, MAX_TIME);
    'simpler: loop {
        let text = String::from_utf8_lossy(&smallest.as_ref().unwrap_or(case).input).into_owned();
        for candidate in reference.simpler(&text)? {
            if tried.len() > MAX_RUNS || quickest * runs > MAX_WORK || started.elapsed() > MAX_TIME
            {
                break;
            }
            let asked = Instant::now();
            // If the validator accepts an input that the solver cannot handle, that input is skipped.
            if let Ok(Ok(input)) = reference.validate(candidate.into_bytes())
                && tried.insert(blake3::hash(&input))
                && let Ok(expected) = reference.solve(&input)
            {
                let case = reference.new_case(input, expected, origin.clone());
                let failure = fails(&case, RunMode::WarmOnly)?;
                (runs, quickest) = (runs + 1, quickest.min(asked.elapsed()));
                if failure.is_some() {
                    smallest = Some(case);
                    continue 'simpler;
                }
            }
        }
        let Some(case) = smallest else {
            return Ok(None);
        };
        return Ok(fails(&case, RunMode::Cold)?.map(|failure| (case, failure)));
    }
}
