//! Turns a case into what a submission receives, and what came of it into a verdict.

use std::borrow::Cow;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::case::{Case, Origin};
use super::error::InSubmission;
use super::record::{Failure, Judgement};
use super::{endless, parts};
use crate::reference::{Reference, Role};
use golf_model::parts::{Channel, Terms};
use golf_model::submission::{Form, Verdict};
use golf_model::task::Task;
use golf_model::text;
use golf_model::value::{Dialect, Value};
use golf_runner::ended;
use golf_runner::language::convention::{Call, Convention};
use golf_runner::language::returned;
use golf_sandbox::{Ending, Limit, Limits, Outcome};

/// Allowed beyond twice the expected output.
const OUTPUT_SLACK: usize = 3 << 19;
/// The most of an input or an expected output that a record holds.
pub(crate) const TEXT_KEPT: usize = 128 << 10;
/// How far past the expected output's length a wrong one is kept.
const EXCESS_KEPT: usize = 4 << 10;

/// One run and its verdict.
#[derive(Clone, Debug)]
pub struct Trial {
    pub verdict: Verdict,
    /// Why it is not accepted.
    pub message: Option<String>,
    /// Its `stdout` is the answer that was compared: for a function, what it returned.
    pub outcome: Outcome,
    /// It was accepted cold, but not warm.
    pub warm_differed: bool,
    /// The case as the submission met it, if that is not as the task has it.
    pub(crate) posed: Option<Case>,
}

pub struct Assessor {
    /// The submission's, for messages.
    pub(crate) file: String,
    pub task: Arc<Task>,
    pub reference: Arc<dyn Reference>,
    pub convention: Convention,
    /// `None` if it goes by the expected output.
    pub output_limit: Option<usize>,
}

/// Why `output` is wrong, if it is. Its coordinates count from `base`.
pub fn objection(
    task: &Task,
    reference: &dyn Reference,
    case: &Case,
    output: &[u8],
    base: u8,
) -> Result<Option<String>> {
    let spec = match &case.origin {
        Origin::Published(name) => task.spec.for_case(name),
        _ => Cow::Borrowed(&task.spec),
    };
    match reference.can(Role::Check) {
        true => reference.check(&case.input, case.expected(), output, &spec.checker_args),
        false => parts::objection(&spec, case, output, base),
    }
}

impl Assessor {
    pub fn call(&self, convention: &Convention, case: &Case) -> Result<Call> {
        let values = convention
            .takes_values()
            .then(|| self.reference.values(&case.input));
        let values = values.transpose().with_context(|| self.place_of(case))?;
        let mut call = (convention.call(&case.input, values.unwrap_or_default()))
            .with_context(|| InSubmission(self.file.clone()))?;
        if let Some(quine) = &convention.quine {
            quine.deliver(&mut call.args, &mut call.stdin);
        }
        Ok(call)
    }

    /// For a fault of the case, which no submission is to be blamed for.
    fn place_of(&self, case: &Case) -> String {
        format!("task {}, {}", self.task.name, case.origin)
    }

    pub(crate) fn output_limit(&self, case: &Case) -> usize {
        match self.convention.is_stopped() {
            true => endless::output_limit(&self.task),
            false => {
                self.output_limit
                    .unwrap_or(2 * case.expected().len() + OUTPUT_SLACK)
                    * self.calls()
            }
        }
    }

    fn calls(&self) -> usize {
        let convention = &self.convention;
        let is_once = convention.is_stopped() || convention.channel() == Channel::ExitCode;
        match convention.form == Form::Function && !is_once {
            true => returned::CALLS,
            false => 1,
        }
    }

    /// A sequence's case in the terms of the convention, or a quine's with its source as the answer.
    pub(crate) fn posed(&self, case: &Case) -> Result<Option<Case>> {
        if let Some(quine) = &self.convention.quine {
            let expected = Some(quine.source.clone());
            return Ok(Some(Case {
                expected,
                ..case.clone()
            }));
        }
        let Some(terms) = self.convention.terms else {
            return Ok(None);
        };
        let line = |value: &Value| (value.literal(Dialect::Json) + "\n").into_bytes();
        let values = self.reference.values(&case.input)?;
        let mut posed = Case {
            input: line(&Value::List(
                self.convention.arguments(&case.input, values)?,
            )),
            ..case.clone()
        };
        if terms == Terms::Nth && case.expected.is_some() {
            let first = case.result().with_context(|| self.place_of(case))?;
            posed.expected = first.items().and_then(<[_]>::last).map(line);
        }
        Ok(Some(posed))
    }

    /// One for each call that began.
    pub(crate) fn answers(&self, case: &Case, printed: Vec<u8>, ending: Ending) -> Vec<Vec<u8>> {
        let convention = &self.convention;
        match (convention.form, convention.channel(), ending) {
            (_, Channel::ExitCode, Ending::Exited(status)) => vec![status.to_string().into()],
            (_, Channel::ExitCode, _) => Vec::new(),
            (Form::Function, channel, _) if convention.reading.is_some() => {
                returned::given(&printed, channel)
            }
            (Form::Function, ..) => returned::answers(
                &printed,
                convention.result,
                &self.task.spec,
                case.expected(),
            ),
            _ => vec![convention.customs.lines(printed)],
        }
    }

    pub(crate) fn assess(
        &self,
        case: &Case,
        mut outcome: Outcome,
        limits: Limits,
    ) -> Result<Trial> {
        let posed = self.posed(case)?;
        let case = posed.as_ref().unwrap_or(case);
        let printed = std::mem::take(&mut outcome.stdout);
        let mut answers = self.answers(case, printed, outcome.ending).into_iter();
        outcome.stdout = answers.next().unwrap_or_default();
        let is_exit_code = self.convention.channel() == Channel::ExitCode;
        let rejection = match outcome.ending {
            _ if self.convention.is_stopped() => self.fault_in_endless(case, &outcome, limits)?,
            Ending::Exceeded(limit) => Some((
                verdict_for(limit),
                format!("it {}", ended(&outcome, limits)),
            )),
            _ if case.expected.is_none() => None,
            Ending::Exited(status) if status == 0 || is_exit_code => {
                (self.fault_in(case, &mut outcome.stdout, answers.next())?)
                    .map(|why| (Verdict::WrongAnswer, why))
            }
            _ => match self.task.spec.contest {
                true => Some("any crash fails on this task".to_owned()),
                false => self.fault_in(case, &mut outcome.stdout, answers.next())?,
            }
            .map(|why| {
                (
                    Verdict::RuntimeError,
                    format!("it {}; {why}", ended(&outcome, limits)),
                )
            }),
        };
        let (verdict, message) = rejection.unzip();
        if let Some(reading) = &self.convention.reading {
            outcome.stdout = reading.shown(&outcome.stdout).into();
        }
        Ok(Trial {
            verdict: verdict.unwrap_or(Verdict::Accepted),
            message,
            outcome,
            warm_differed: false,
            posed,
        })
    }

    /// It must still be running when it is stopped, or else a list of the known terms would pass.
    fn fault_in_endless(
        &self,
        case: &Case,
        outcome: &Outcome,
        limits: Limits,
    ) -> Result<Option<(Verdict, String)>> {
        let (why, ended) = (
            self.objection(case, &outcome.stdout)?,
            ended(outcome, limits),
        );
        Ok(match (outcome.ending, why) {
            (Ending::Exceeded(_), None) => None,
            (Ending::Exceeded(Limit::Output) | Ending::Exited(0), Some(why)) => {
                Some((Verdict::WrongAnswer, why))
            }
            (Ending::Exceeded(limit), Some(why)) => {
                Some((verdict_for(limit), format!("it {ended}; {why}")))
            }
            (Ending::Exited(0), None) => {
                Some((Verdict::WrongAnswer, "its output comes to an end".into()))
            }
            _ => Some((Verdict::RuntimeError, format!("it {ended}"))),
        })
    }

    /// What is wrong with `answer`, or else with a function's answer to its second call, which then takes its place.
    fn fault_in(
        &self,
        case: &Case,
        answer: &mut Vec<u8>,
        again: Option<Vec<u8>>,
    ) -> Result<Option<String>> {
        let first = self.objection(case, answer)?;
        if first.is_some() || self.calls() == 1 || again.as_ref() == Some(answer) {
            return Ok(first);
        }
        let second = match &again {
            Some(again) => self.objection(case, again)?,
            None => Some("the program had ended".into()),
        };
        *answer = again.unwrap_or_default();
        Ok(second.map(|why| format!("a function must be reusable, but on a second call {why}")))
    }

    fn objection(&self, case: &Case, answer: &[u8]) -> Result<Option<String>> {
        let Some(reading) = &self.convention.reading else {
            return self.objection_to_result(case, answer);
        };
        // With a checker, a case needs no result.
        let model = match case.expected().is_empty() {
            true => Value::Null,
            false => case.result().with_context(|| self.place_of(case))?,
        };
        match reading.result(answer, &model) {
            Ok(result) => self.objection_to_result(case, result.literal(Dialect::Json).as_bytes()),
            Err(why) => Ok(Some(why)),
        }
    }

    fn objection_to_result(&self, case: &Case, answer: &[u8]) -> Result<Option<String>> {
        let against = |case: &Case| {
            objection(
                &self.task,
                &*self.reference,
                case,
                answer,
                self.convention.base,
            )
            .with_context(|| self.place_of(case))
        };
        let Some(why) = against(case)? else {
            return Ok(None);
        };
        let other = self
            .convention
            .takes_values()
            .then(|| self.reference.other_answer(&case.input));
        Ok(match other.flatten() {
            Some(other) => against(&Case {
                expected: Some(other),
                ..case.clone()
            })?
            .and(Some(why)),
            None => Some(why),
        })
    }
}

fn verdict_for(limit: Limit) -> Verdict {
    match limit {
        Limit::Time => Verdict::TimeLimit,
        Limit::Memory => Verdict::MemoryLimit,
        Limit::Output | Limit::Disk => Verdict::OutputLimit,
    }
}

impl Trial {
    pub fn is_accepted(&self) -> bool {
        self.verdict == Verdict::Accepted
    }

    pub fn passed_a_limit(&self) -> bool {
        matches!(self.outcome.ending, Ending::Exceeded(_))
    }

    /// The judgement of a submission for which this was the last of `cases`.
    pub fn judgement(&self, case: &Case, cases: u64) -> Judgement {
        Judgement {
            failure: (!self.is_accepted()).then(|| self.shown(case)),
            ..Judgement::new(self.verdict, cases, self.message.clone())
        }
    }

    /// The run as a record holds it.
    pub fn shown(&self, case: &Case) -> Failure {
        let kept = |bytes: &[u8], most: usize| match bytes.split_at_checked(most) {
            Some((start, rest)) if !rest.is_empty() => {
                format!(
                    "{}[... {} more bytes]",
                    text::escape_invalid(start),
                    rest.len()
                )
            }
            _ => text::escape_invalid(bytes),
        };
        let posed = self.posed.as_ref().unwrap_or(case);
        Failure {
            input: kept(&posed.input, TEXT_KEPT),
            expected: kept(posed.expected(), TEXT_KEPT),
            got: kept(
                &self.outcome.stdout,
                TEXT_KEPT.min(case.expected().len() + EXCESS_KEPT),
            ),
            stderr: text::escape_invalid(&self.outcome.stderr),
            case: case.origin.to_string(),
            repeat: None,
            raw_input: (case.input.len() <= TEXT_KEPT).then(|| case.input.clone()),
        }
    }
}
