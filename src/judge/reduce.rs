//! Makes a failing input small, keeping it valid and its verdict the same.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::jury::Role;
use super::suite::{Case, Origin};
use super::sweep::Miss;
use super::tester::Tester;
use crate::course::submission::Verdict;

const MAX_RUNS: usize = 1500;
/// Reached only by slow programs; for the rest, the result is the same every time.
const MAX_TIME: Duration = Duration::from_secs(4);

pub fn reduce(tester: &mut Tester, miss: Miss) -> Result<Miss> {
    // Each try at a limit would cost the whole limit.
    let is_quick = matches!(
        miss.trial.verdict,
        Verdict::WrongAnswer | Verdict::RuntimeError
    );
    if !is_quick {
        return Ok(miss);
    }
    let verdict = miss.trial.verdict;
    let smallest = smallest_case(tester, &miss.case, |tester, case| {
        Ok(tester.quick(case)?.verdict == verdict)
    })?;
    let Some(case) = smallest else {
        return Ok(miss);
    };
    let trial = tester.cold(&case)?;
    Ok(if trial.verdict == miss.trial.verdict {
        Miss {
            case,
            trial,
            ..miss
        }
    } else {
        miss
    })
}

/// The simplest valid case that can be reached from `case` while `still` holds, if any is simpler.
pub fn smallest_case(
    tester: &mut Tester,
    case: &Case,
    mut still: impl FnMut(&mut Tester, &Case) -> Result<bool>,
) -> Result<Option<Case>> {
    let jury = tester.juror.jury.clone();
    if !jury.can(Role::Validate) || !jury.can(Role::Solve) {
        return Ok(None);
    }
    let (started, mut runs) = (Instant::now(), 0);
    let origin = Origin::Reduced(Box::new(case.origin.clone()));
    let mut smallest: Option<Case> = None;
    let mut tried = std::collections::HashSet::from([blake3::hash(&case.input)]);
    'simpler: loop {
        let text = String::from_utf8_lossy(&smallest.as_ref().unwrap_or(case).input).into_owned();
        let candidates = match jury.task.built_in {
            Some(reference) => reference.simpler(&text),
            None => Box::new(simpler_text(&text)),
        };
        for candidate in candidates {
            if runs >= MAX_RUNS || started.elapsed() > MAX_TIME {
                break;
            }
            // A validator that lets through what its solver cannot handle is no reason to lose the verdict.
            let Ok(Ok(input)) = tester.juror.validate(candidate.into_bytes()) else {
                continue;
            };
            if !tried.insert(blake3::hash(&input)) {
                continue;
            }
            let Ok(expected) = tester.juror.solve(&input) else {
                continue;
            };
            let case = Case::new(&jury.task, input, expected, origin.clone());
            runs += 1;
            if still(tester, &case)? {
                smallest = Some(case);
                continue 'simpler;
            }
        }
        break;
    }
    Ok(smallest)
}

/// For a format that only the course's validator knows: fewer lines, words and characters, then smaller numbers.
fn simpler_text(text: &str) -> impl Iterator<Item = String> {
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let words: Vec<&str> = text.split_inclusive(char::is_whitespace).collect();
    let characters: Vec<&str> = text.split_inclusive(|_| true).collect();
    let smaller_numbers = (0..words.len()).flat_map({
        let words = words.clone();
        move |at| {
            let (word, words) = (words[at].trim_end(), words.clone());
            let number = word.parse::<i64>().unwrap_or(0);
            let smaller = [0, 1, number / 2, number - number.signum()];
            smaller
                .into_iter()
                .filter(move |smaller| smaller.unsigned_abs() < number.unsigned_abs())
                .map(move |smaller| {
                    format!(
                        "{}{smaller}{}{}",
                        words[..at].concat(),
                        &words[at][word.len()..],
                        words[at + 1..].concat()
                    )
                })
        }
    });
    without_runs(lines)
        .chain(without_runs(words))
        .chain(smaller_numbers)
        .chain(without_runs(characters))
}

/// The text without one run of its pieces, longest runs first. An input often opens with the count of what
/// follows, so each is also offered with that count lowered to match.
fn without_runs(pieces: Vec<&str>) -> impl Iterator<Item = String> {
    let total = pieces.len();
    let lengths = std::iter::successors(Some(total.div_ceil(2)), |&length| {
        (length > 1).then(|| length.div_ceil(2))
    });
    let runs = lengths
        .filter(|&length| length > 0)
        .flat_map(move |length| {
            (0..total)
                .step_by(length)
                .map(move |start| start..total.min(start + length))
        });
    runs.flat_map(move |run| {
        let shorter = pieces[..run.start].concat() + &pieces[run.end..].concat();
        let digits = shorter.bytes().take_while(u8::is_ascii_digit).count();
        let count = shorter[..digits]
            .parse::<usize>()
            .ok()
            .and_then(|count| count.checked_sub(run.len()));
        let recounted = count
            .filter(|_| run.start > 0)
            .map(|count| format!("{count}{}", &shorter[digits..]));
        recounted.into_iter().chain([shorter])
    })
}
