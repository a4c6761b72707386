//! Selects the probes: the few cases on which each candidate convention is tried.

use std::collections::BTreeSet;

use crate::case::Case;
use golf_model::task::TaskKind;
use golf_model::value::Value;

const PROBES: usize = 8;
/// A yes or a no is weak evidence, so a decision task gets this many probes of each.
const PROBES_PER_ANSWER: usize = 6;
const MIN_CASES: usize = 3;
const MIN_TERMS: usize = 5;

pub(super) fn is_yes(case: &Case) -> bool {
    case.result()
        .is_ok_and(|result| result == Value::Bool(true))
}

/// The minimum number of passing cases before a convention is trusted.
pub(super) fn min_passes(kind: Option<TaskKind>) -> usize {
    MIN_CASES
        * if kind == Some(TaskKind::Decision) {
            2
        } else {
            1
        }
}

/// Prefers small cases, which are quick. The very smallest is not first, because many wrong conventions pass it.
pub(super) fn select(mut cases: Vec<Case>, kind: Option<TaskKind>) -> Vec<Case> {
    cases.sort_by_key(|case| case.input.len() + case.expected().len());
    let spread = |cases: Vec<Case>, count: usize| {
        let step = (cases.len() / (2 * count)).clamp(1, 3);
        let mut cases: Vec<Case> = cases.into_iter().step_by(step).take(count).collect();
        let first = cases.len().min(3);
        cases[..first].reverse();
        cases
    };
    if kind != Some(TaskKind::Decision) {
        return spread(cases, PROBES);
    }
    let (yes, no): (Vec<Case>, Vec<Case>) = cases.into_iter().partition(is_yes);
    let sides = [yes, no].map(|side| spread(side, PROBES_PER_ANSWER).into_iter().enumerate());
    let mut both: Vec<(usize, Case)> = sides.into_iter().flatten().collect();
    both.sort_by_key(|&(place, _)| place);
    both.into_iter().map(|(_, case)| case).collect()
}

/// A warning if the cases are so few that a wrong program could pass them under some convention.
pub(super) fn too_few_cases_warning(
    cases: &[Case],
    kind: Option<TaskKind>,
    has_input: bool,
) -> Option<String> {
    let inputs = |filter: &dyn Fn(&Case) -> bool| {
        let matching = cases.iter().filter(|case| filter(case));
        matching
            .map(|case| &case.input)
            .collect::<BTreeSet<_>>()
            .len()
    };
    let results: BTreeSet<_> = cases
        .iter()
        .map(|case| case.expected().trim_ascii())
        .collect();
    let (all, yes) = (inputs(&|_| true), inputs(&is_yes));
    let why = match kind {
        Some(TaskKind::Decision) if yes.min(all - yes) < MIN_CASES => {
            format!("{yes} true and {} false", all - yes)
        }
        Some(TaskKind::Sequence) if all < MIN_TERMS => format!("only {all} of its terms"),
        _ if has_input && all < MIN_CASES => format!("only {all}"),
        _ if has_input && results.len() == 1 => "all have one result".to_owned(),
        _ => return None,
    };
    Some(format!(
        "too few cases to tell a convention from luck ({why})"
    ))
}
