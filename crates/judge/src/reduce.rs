//! Makes a failing input small, keeping it valid and its verdict the same.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::case::{Case, Origin};
use crate::policy::Care;
use crate::reference::{Reference, Role};

const MAX_RUNS: usize = 1500;
/// Counted as if every try were as quick as the quickest, which a busy machine hardly changes.
const MAX_WORK: Duration = Duration::from_secs(4);
/// For a program that is slow on some inputs only.
const MAX_TIME: Duration = Duration::from_secs(30);

/// The simplest valid case that can be reached from `case` while `fails` gives something, and what it gives cold.
/// `None` if none is simpler.
pub fn smallest_case<T>(
    reference: &dyn Reference,
    case: &Case,
    mut fails: impl FnMut(&Case, Care) -> Result<Option<T>>,
) -> Result<Option<(Case, T)>> {
    if !reference.can(Role::Validate) || !reference.can(Role::Solve) {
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
            // A validator that lets through what its solver cannot handle is no reason to lose the verdict.
            if let Ok(Ok(input)) = reference.validate(candidate.into_bytes())
                && tried.insert(blake3::hash(&input))
                && let Ok(expected) = reference.solve(&input)
            {
                let case = Case::new(input, Some(expected), origin.clone());
                let failure = fails(&case, Care::Hint)?;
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
        return Ok(fails(&case, Care::Cold)?.map(|failure| (case, failure)));
    }
}
