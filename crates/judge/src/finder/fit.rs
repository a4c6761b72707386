//! How well one way of running a submission fits the probes, under each way of writing its result.

use std::mem::discriminant;

use anyhow::Result;

use super::probes::is_yes;
use super::runs::{Runs, is_late};
use crate::assess::Assessor;
use crate::case::Case;
use golf_model::parts::{Channel, ResultAs};
use golf_model::submission::Form;
use golf_model::value::{Dialect, Value};
use golf_runner::language::reading::{Reading, is_same};
use golf_sandbox::{Ending, Limits, Outcome};

/// The better of two is the greater.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Score {
    pub passed: usize,
    pub promise: Promise,
}

/// The best that any of its answers showed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Promise {
    #[default]
    Nothing,
    Answer,
    /// One of the expected type.
    LikelyAnswer,
}

pub(crate) struct Fit {
    pub reading: Reading,
    pub score: Score,
    /// It failed none of the probes that it had time for.
    pub is_whole: bool,
    /// A run had too little time.
    pub is_late: bool,
}

struct Tally {
    fit: Fit,
    is_echo: bool,
    is_silent: bool,
}

pub(crate) struct Trying<'a, 'b> {
    pub runs: &'b mut Runs<'a>,
    pub probes: &'b [Case],
    pub limits: Limits,
    /// Whether to go on after a failure.
    pub is_thorough: bool,
}

impl Trying<'_, '_> {
    /// The best of the `writings`, or `None` if the submission cannot be run so.
    pub(crate) fn fit(
        &mut self,
        mut assessor: Assessor,
        writings: &[ResultAs],
    ) -> Result<Option<Fit>> {
        let Some(reading) = assessor.convention.reading.clone() else {
            return Ok(None);
        };
        let yes = self.probes.iter().filter(|case| is_yes(case)).count();
        // Without both answers, these would pass a constant; and with one of each, the identity.
        let has_grounds = |how: &&ResultAs| match how {
            _ if writings.len() == 1 => true,
            ResultAs::Swapped => 0 < yes && yes < self.probes.len(),
            ResultAs::Fixed => 0 < yes && yes < self.probes.len() && self.probes.len() > 2,
            _ => true,
        };
        let tally = |&how: &ResultAs| Tally {
            fit: Fit {
                reading: reading.written(how),
                score: Score::default(),
                is_whole: true,
                is_late: false,
            },
            is_echo: true,
            is_silent: true,
        };
        let mut tallies: Vec<Tally> = writings.iter().filter(has_grounds).map(tally).collect();
        let mut is_cat = true;
        for case in self.probes {
            let Some(outcome) = self.runs.outcome(&assessor, case)? else {
                return Ok(None);
            };
            let is_cut_short = is_late(&outcome) && !assessor.convention.is_stopped();
            let posed = assessor.posed(case)?.unwrap_or_else(|| case.clone());
            let (result, values) = (
                posed.result().ok(),
                assessor.reference.values(&posed.input)?,
            );
            is_cat &= values
                .iter()
                .any(|(_, value)| Some(value) == result.as_ref());
            for tally in tallies
                .iter_mut()
                .filter(|it| self.is_thorough || it.fit.is_whole)
            {
                tally.fit.is_late |= is_late(&outcome);
                if !is_cut_short {
                    self.count(tally, &mut assessor, case, result.as_ref(), &outcome)?;
                }
            }
            if is_cut_short || !self.is_thorough && tallies.iter().all(|it| !it.fit.is_whole) {
                break;
            }
        }
        let fits = tallies.into_iter().filter_map(
            |Tally {
                 mut fit,
                 is_echo,
                 is_silent,
             }| {
                // Then it is the convention that has done the work.
                if is_echo && !is_cat && fit.is_whole && fit.score.passed > 0 {
                    return None;
                }
                if is_silent && !fit.is_whole {
                    fit.score = Score::default();
                }
                Some(fit)
            },
        );
        Ok(fits.rev().max_by_key(|fit| (fit.is_whole, fit.score)))
    }

    fn count(
        &self,
        tally: &mut Tally,
        assessor: &mut Assessor,
        case: &Case,
        model: Option<&Value>,
        outcome: &Outcome,
    ) -> Result<()> {
        let (answers, fit) = (
            assessor.answers(case, outcome.stdout.clone(), outcome.ending),
            &mut tally.fit,
        );
        let answer = answers.first().map_or(&[][..], Vec::as_slice);
        let (channel, shown) = (
            fit.reading.channel,
            String::from_utf8_lossy(fit.reading.shown(answer)),
        );
        let is_empty = shown.trim().is_empty();
        if !is_empty || channel == Channel::Printed {
            fit.reading.learn(answer, is_yes(case));
        }
        assessor.convention.reading = Some(fit.reading.clone());
        let is_accepted = assessor
            .assess(case, outcome.clone(), self.limits)?
            .is_accepted();
        fit.is_whole &= is_accepted;
        fit.score.passed += usize::from(is_accepted);
        // A function that is meant to print or to change an argument still returns, and still has its arguments.
        let is_echo = is_echo(assessor, case, &shown)?;
        let is_idle = is_empty
            || is_echo && channel.argument().is_some()
            || channel == Channel::ExitCode && !is_accepted;
        tally.is_echo &= is_echo;
        tally.is_silent &= is_idle || channel == Channel::ExitCode && shown == "0";
        let is_alike = |model: &Value| {
            let kind = |value: &Value| (value.items().is_none()).then(|| discriminant(value));
            (fit.reading.result(answer, model)).is_ok_and(|result| kind(&result) == kind(model))
        };
        let is_sound = outcome.ending == Ending::Exited(0) || assessor.convention.is_stopped();
        fit.score.promise = fit.score.promise.max(match model {
            _ if is_idle || !is_sound => Promise::Nothing,
            Some(model) if is_alike(model) && !is_echo => Promise::LikelyAnswer,
            _ => Promise::Answer,
        });
        Ok(())
    }
}

/// Whether the answer is just what the submission was given.
fn is_echo(assessor: &Assessor, case: &Case, answer: &str) -> Result<bool> {
    let convention = &assessor.convention;
    if convention.channel() == Channel::ExitCode {
        return Ok(false);
    }
    let arguments = convention.arguments(&case.input, assessor.reference.values(&case.input)?)?;
    let mut given: Vec<String> = arguments.iter().map(Value::printed).collect();
    given.extend(arguments.iter().map(|value| value.literal(Dialect::Json)));
    given.push(Value::List(arguments).literal(Dialect::Json));
    if convention.form != Form::Function {
        let call = assessor.call(convention, case)?;
        let words: Vec<_> = call
            .args
            .iter()
            .map(|word| word.to_string_lossy())
            .collect();
        given.extend([
            String::from_utf8_lossy(&call.stdin).into(),
            words.join(" "),
            words.join("\n"),
        ]);
    }
    Ok(given.iter().any(|given| is_same(given, answer)))
}
