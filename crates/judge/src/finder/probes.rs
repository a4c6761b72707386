//! The few cases on which conventions are tried, and whether a task has enough to tell one from luck.

use std::collections::BTreeSet;

use crate::case::Case;
use golf_model::task::Kind;
use golf_model::value::Value;

const PROBES: usize = 8;
/// A yes or a no says little, so a decision gets this many of each.
const PROBES_OF_EACH: usize = 6;
const FEWEST_CASES: usize = 3;
const FEWEST_TERMS: usize = 5;

pub(crate) fn is_yes(case: &Case) -> bool {
    case.result()
        .is_ok_and(|result| result == Value::Bool(true))
}

/// So many passes are no accident.
pub(crate) fn telling(kind: Option<Kind>) -> usize {
    FEWEST_CASES * if kind == Some(Kind::Decision) { 2 } else { 1 }
}

/// Small ones first, as they are quick; but the very smallest comes later, as it tells little.
pub(crate) fn chosen(mut cases: Vec<Case>, kind: Option<Kind>) -> Vec<Case> {
    cases.sort_by_key(|case| case.input.len() + case.expected().len());
    let spread = |cases: Vec<Case>, count: usize| {
        let step = (cases.len() / (2 * count)).clamp(1, 3);
        let mut cases: Vec<Case> = cases.into_iter().step_by(step).take(count).collect();
        let first = cases.len().min(3);
        cases[..first].reverse();
        cases
    };
    if kind != Some(Kind::Decision) {
        return spread(cases, PROBES);
    }
    let (yes, no): (Vec<Case>, Vec<Case>) = cases.into_iter().partition(is_yes);
    let sides = [yes, no].map(|side| spread(side, PROBES_OF_EACH).into_iter().enumerate());
    let mut both: Vec<(usize, Case)> = sides.into_iter().flatten().collect();
    both.sort_by_key(|&(place, _)| place);
    both.into_iter().map(|(_, case)| case).collect()
}

/// Why a wrong program could pass these cases under some convention.
pub(crate) fn doubt(cases: &[Case], kind: Option<Kind>, has_input: bool) -> Option<String> {
    let inputs = |is_meant: &dyn Fn(&Case) -> bool| {
        let meant = cases.iter().filter(|case| is_meant(case));
        meant.map(|case| &case.input).collect::<BTreeSet<_>>().len()
    };
    let results: BTreeSet<_> = cases
        .iter()
        .map(|case| case.expected().trim_ascii())
        .collect();
    let (all, yes) = (inputs(&|_| true), inputs(&is_yes));
    let why = match kind {
        Some(Kind::Decision) if yes.min(all - yes) < FEWEST_CASES => {
            format!("{yes} true and {} false", all - yes)
        }
        Some(Kind::Sequence) if all < FEWEST_TERMS => format!("only {all} of its terms"),
        _ if has_input && all < FEWEST_CASES => format!("only {all}"),
        _ if has_input && results.len() == 1 => "all have one result".to_owned(),
        _ => return None,
    };
    Some(format!(
        "too few cases to tell a convention from luck ({why})"
    ))
}
