//! Finds the accepted answers to a challenge that disagree with most of the others on an inferred input.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::Scope;
use super::cases::{examples, learn, unanswered};
use super::trusted::{Trusted, unless_unusable};
use crate::case::Case;
use crate::entry::Entry;
use crate::policy::RunMode;
use crate::record::Agreement;
use crate::{Judge, check_output};

/// With fewer answers there is no majority against any one.
const MIN_ANSWERS: usize = 3;
const INPUTS: u64 = 200;
/// An answer has no vote on the inputs that it does not reach in this time.
const TIME_EACH: Duration = Duration::from_secs(1);
/// How many inputs an answer that seems to disagree is run on again, in a fresh process and with its full time.
const MAX_CONFIRMATIONS: usize = 3;

/// Returns, for each entry, its disagreement with the majority if it has one. All must be accepted for one task, and
/// their settings must fix their conventions.
pub fn outliers(judge: &Judge, entries: &[Entry]) -> Result<Vec<Option<Agreement>>> {
    let no_one = Ok(vec![None; entries.len()]);
    let Some(Entry { task, .. }) = entries.first().filter(|_| entries.len() >= MIN_ANSWERS) else {
        return no_one;
    };
    let (examples, reference) = (examples(judge, task)?, judge.reference(task)?);
    let Some(model) = learn(task, &examples, b"", Scope::Likely) else {
        return no_one;
    };
    let mut cases = Vec::new();
    for text in model.inputs(
        judge.options.seed,
        judge.options.cases.unwrap_or(INPUTS) as usize,
    ) {
        // On a larger input, answers differ by the limits of their languages, such as the size of an integer.
        if !model.is_oversized(&text)
            && let Some(Ok(input)) = unless_unusable(reference.validate(text.into()))?
        {
            cases.push(unanswered(&examples, input));
        }
    }
    let votes = judge.host.map("answers compared", entries, |entry| {
        let (mut program, started) = (
            Trusted::submission(judge, entry, &examples)?,
            Instant::now(),
        );
        let mut votes = Vec::new();
        while votes.len() < cases.len() && started.elapsed() < TIME_EACH {
            votes.extend(program.answer_prefix(&*reference, &cases[votes.len()..])?);
        }
        anyhow::Ok(votes)
    });
    let votes = votes.into_iter().collect::<Result<Vec<_>>>()?;
    let terms = entries
        .iter()
        .map(|it| Ok(judge.convention(it)?.terms))
        .collect::<Result<Vec<_>>>()?;

    let passes = |case: &Case, output: &[u8]| {
        case.expected() == output
            || matches!(check_output(task, &*reference, case, output, 0), Ok(None))
    };
    let disagreement = |own: usize| -> Result<Option<Agreement>> {
        let mut suspects = Vec::new();
        for (index, (case, own_vote)) in cases.iter().zip(&votes[own]).enumerate() {
            // An answer that fails on the input counts among the others, but supports no output.
            let peers =
                (0..entries.len()).filter(|&other| other != own && terms[other] == terms[own]);
            let others = Vec::from_iter(peers.filter_map(|other| votes[other].get(index)));
            let outputs = || others.iter().copied().flatten();
            let Some(commonest) =
                outputs().max_by_key(|&output| outputs().filter(|it| *it == output).count())
            else {
                continue;
            };
            let case = Case {
                expected: Some(commonest.clone()),
                ..case.clone()
            };
            let support = outputs().filter(|it| passes(&case, it)).count();
            if support + 1 >= MIN_ANSWERS
                && support * 2 > others.len()
                && !own_vote.as_ref().is_some_and(|it| passes(&case, it))
            {
                suspects.push((
                    case,
                    format!("{support} of the {} other answers", others.len()),
                ));
            }
        }
        suspects.sort_by_key(|(case, _)| case.input.len());
        for (case, with) in suspects.into_iter().take(MAX_CONFIRMATIONS) {
            let Ok(mut tester) = judge.tester(&entries[own])? else {
                break;
            };
            if let Some(trial) =
                unless_unusable(tester.test(&case, RunMode::Cold))?.filter(|it| !it.is_accepted())
            {
                let (inputs, difference) =
                    (votes[own].len() as u64, Some(trial.judgement(&case, 1)));
                return Ok(Some(Agreement {
                    with,
                    inputs,
                    difference,
                    is_required: false,
                }));
            }
        }
        Ok(None)
    };
    judge
        .host
        .pool
        .map(&Vec::from_iter(0..entries.len()), |&own| disagreement(own))
        .into_iter()
        .collect()
}
