//! Turns a case into the call that a submission receives, and the outcome of the run into a verdict.

use std::borrow::Cow;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::case::{Case, Origin};
use super::engine::Disclosure;
use super::error::InSubmission;
use super::record::{Failure, Judgement};
use super::{endless, output_parts};
use crate::reference::{Role, TaskReference};
use golf_model::convention_parts::{ResultChannel, SequenceTerms};
use golf_model::submission::{Form, Verdict};
use golf_model::task::Task;
use golf_model::text;
use golf_model::value::{LiteralSyntax, Value};
use golf_runner::describe_ending;
use golf_runner::language::convention::{Convention, RunInput};
use golf_runner::language::returned;
use golf_sandbox::{Ending, Limit, Limits, Outcome};

/// The output limit is twice the length of the expected output, plus this.
const OUTPUT_SLACK: usize = 3 << 19;
/// A record holds at most this many bytes of an input or an expected output.
pub(crate) const MAX_RECORDED_TEXT: usize = 128 << 10;
/// A record holds a wrong output up to this many bytes past the length of the expected one.
const MAX_RECORDED_EXCESS: usize = 4 << 10;

const SECRET_CASE: &str = "a secret case";

/// One run and its verdict.
#[derive(Clone, Debug)]
pub struct Trial {
    /// The verdict on this one case.
    pub verdict: Verdict,
    /// Why it is not accepted.
    pub message: Option<String>,
    /// How the run went. Its `stdout` is the answer that was compared, which for a function is what it returned.
    pub outcome: Outcome,
    /// Whether the case failed in a warm server, and also ran in a fresh process.
    pub(crate) failed_warm: bool,
    /// The case as the submission received it, if that differs from the task's own form of it.
    pub(crate) adapted_case: Option<Case>,
    /// The answer as the program gave it, if the case has no expected output.
    pub(crate) unchecked_answer: Option<Vec<u8>>,
    /// Whether reports must leave out the case and the program's output on it.
    pub is_hidden: bool,
}

/// Everything that is needed to give one submission a verdict on one case.
pub struct Assessor {
    /// The submission's name, for messages.
    pub(crate) file: String,
    /// The task that it answers.
    pub task: Arc<Task>,
    /// The task's reference.
    pub reference: Arc<dyn TaskReference>,
    /// How it takes input and gives output.
    pub convention: Convention,
    /// The task's output limit in bytes. Without one, the limit depends on the expected output.
    pub output_limit: Option<usize>,
    /// The job's seed, from which the hash seeds follow.
    pub(crate) seed: u64,
    pub(crate) disclosure: Disclosure,
}

/// Returns why `output` is wrong, if it is. Coordinates in the output count from `base`.
pub fn check_output(
    task: &Task,
    reference: &dyn TaskReference,
    case: &Case,
    output: &[u8],
    base: u8,
) -> Result<Option<String>> {
    let spec = match &case.origin {
        Origin::Published(name) => task.spec.for_case(name),
        _ => Cow::Borrowed(&task.spec),
    };
    match reference.has_role(Role::Check) {
        true => reference.check(&case.input, case.expected(), output, &spec.checker_args),
        false => output_parts::check_scope(&spec, case, output, base),
    }
}

impl Assessor {
    /// What a program with this convention receives for the case.
    pub fn call(&self, convention: &Convention, case: &Case) -> Result<RunInput> {
        let values = convention
            .takes_values()
            .then(|| self.reference.values(&case.input));
        let values = values.transpose().with_context(|| self.place_of(case))?;
        let mut call = (convention.run_input(&case.input, values.unwrap_or_default()))
            .with_context(|| InSubmission(self.file.clone()))?;
        if case.has_added_newline && convention.takes_exact_input() {
            call.stdin.pop();
        }
        if let Some(quine) = &convention.quine {
            quine.deliver(&mut call.args, &mut call.stdin);
        }
        Ok(call)
    }

    /// Names the case in an error that is the task's fault, and not the submission's.
    fn place_of(&self, case: &Case) -> String {
        format!("task {}, {}", self.task.name, case.origin)
    }

    pub(crate) fn output_limit(&self, case: &Case) -> usize {
        match self.convention.prints_endlessly() {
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
        let is_once =
            convention.prints_endlessly() || convention.channel() == ResultChannel::ExitCode;
        match convention.form == Form::Function && !is_once {
            true => returned::CALLS,
            false => 1,
        }
    }

    /// Adapts a sequence's case to the convention, or gives a quine's case the source as its expected output.
    pub(crate) fn adapt_case(&self, case: &Case) -> Result<Option<Case>> {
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
        let line = |value: &Value| (value.literal(LiteralSyntax::Json) + "\n").into_bytes();
        let values = self.reference.values(&case.input)?;
        let mut adapted = Case {
            input: line(&Value::List(
                self.convention.arguments(&case.input, values)?,
            )),
            ..case.clone()
        };
        if terms == SequenceTerms::Nth && case.expected.is_some() {
            let first = case.result().with_context(|| self.place_of(case))?;
            adapted.expected = first.items().and_then(<[_]>::last).map(line);
        }
        Ok(Some(adapted))
    }

    /// The answers in a run's output: one for a program, and one for each call of a function that began.
    pub(crate) fn answers(&self, case: &Case, printed: Vec<u8>, ending: Ending) -> Vec<Vec<u8>> {
        let convention = &self.convention;
        match (convention.form, convention.channel(), ending) {
            (_, ResultChannel::ExitCode, Ending::Exited(status)) => vec![status.to_string().into()],
            (_, ResultChannel::ExitCode, _) => Vec::new(),
            (Form::Function, channel, _) if convention.result_reader.is_some() => {
                returned::raw_answers(&printed, channel)
            }
            (Form::Function, ..) => returned::answers(
                &printed,
                convention.result,
                &self.task.spec,
                case.expected(),
            ),
            _ => vec![convention.wrapper.normalize_output(printed)],
        }
    }

    pub(crate) fn assess(
        &self,
        case: &Case,
        mut outcome: Outcome,
        limits: Limits,
    ) -> Result<Trial> {
        let adapted = self.adapt_case(case)?;
        let case = adapted.as_ref().unwrap_or(case);
        let printed = std::mem::take(&mut outcome.stdout);
        let mut answers = self.answers(case, printed, outcome.ending).into_iter();
        outcome.stdout = answers.next().unwrap_or_default();
        let is_exit_code = self.convention.channel() == ResultChannel::ExitCode;
        let rejection = match outcome.ending {
            _ if self.convention.prints_endlessly() => {
                self.check_endless(case, &outcome, limits)?
            }
            Ending::Exceeded(limit) => Some((
                verdict_for(limit),
                format!("it {}", describe_ending(&outcome, limits)),
            )),
            _ if case.expected.is_none() => None,
            Ending::Exited(status) if status == 0 || is_exit_code => {
                (self.check_calls(case, &mut outcome.stdout, answers.next())?)
                    .map(|why| (Verdict::WrongAnswer, why))
            }
            _ => match self.task.spec.contest {
                true => Some("any crash fails on this task".to_owned()),
                false => self.check_calls(case, &mut outcome.stdout, answers.next())?,
            }
            .map(|why| {
                (
                    Verdict::RuntimeError,
                    format!("it {}; {why}", describe_ending(&outcome, limits)),
                )
            }),
        };
        let (verdict, message) = rejection.unzip();
        let unchecked_answer = case.expected.is_none().then(|| outcome.stdout.clone());
        if let Some(reading) = &self.convention.result_reader {
            outcome.stdout = reading.display_text(&outcome.stdout).into();
        }
        let is_hidden = case.is_hidden(self.disclosure);
        let mut trial = Trial {
            verdict: verdict.unwrap_or(Verdict::Accepted),
            message,
            outcome,
            failed_warm: false,
            unchecked_answer,
            adapted_case: adapted,
            is_hidden: false,
        };
        if is_hidden {
            trial.hide();
        }
        Ok(trial)
    }

    /// Checks an endless sequence. The program must still be running when it is stopped, or else printing the known
    /// terms would pass.
    fn check_endless(
        &self,
        case: &Case,
        outcome: &Outcome,
        limits: Limits,
    ) -> Result<Option<(Verdict, String)>> {
        let (why, ended) = (
            self.check_answer(case, &outcome.stdout)?,
            describe_ending(outcome, limits),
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

    /// Returns why `answer` is wrong. If it is right but a function's second call is wrong, the second answer replaces
    /// it.
    fn check_calls(
        &self,
        case: &Case,
        answer: &mut Vec<u8>,
        again: Option<Vec<u8>>,
    ) -> Result<Option<String>> {
        let first = self.check_answer(case, answer)?;
        if first.is_some() || self.calls() == 1 || again.as_ref() == Some(answer) {
            return Ok(first);
        }
        let second = match &again {
            Some(again) => self.check_answer(case, again)?,
            None => Some("the program had ended".into()),
        };
        *answer = again.unwrap_or_default();
        Ok(second.map(|why| format!("a function must be reusable, but on a second call {why}")))
    }

    pub(crate) fn check_answer(&self, case: &Case, answer: &[u8]) -> Result<Option<String>> {
        let Some(reading) = &self.convention.result_reader else {
            return self.check_result(case, answer);
        };
        // With a checker, a case needs no result.
        let model = match case.expected().is_empty() {
            true => Value::Null,
            false => case.result().with_context(|| self.place_of(case))?,
        };
        match reading.result(answer, &model) {
            Ok(result) => self.check_result(case, result.literal(LiteralSyntax::Json).as_bytes()),
            Err(why) => Ok(Some(why)),
        }
    }

    fn check_result(&self, case: &Case, answer: &[u8]) -> Result<Option<String>> {
        let against = |case: &Case| {
            check_output(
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
    /// Whether the case passed.
    pub fn is_accepted(&self) -> bool {
        self.verdict == Verdict::Accepted
    }

    /// Whether it failed warm and passed cold, so that no warm result of this program can be trusted.
    pub fn warm_differed(&self) -> bool {
        self.failed_warm && self.is_accepted()
    }

    /// Removes what the message says about the case and the output.
    pub(crate) fn hide(&mut self) {
        self.is_hidden = true;
        self.message = (!self.is_accepted()).then(|| format!("it fails {SECRET_CASE}"));
    }

    /// Whether the run was stopped at a limit of time, memory, output or disk.
    pub fn exceeded_limit(&self) -> bool {
        matches!(self.outcome.ending, Ending::Exceeded(_))
    }

    /// The judgement of a submission whose `cases` cases ended with this one.
    pub fn judgement(&self, case: &Case, cases: u64) -> Judgement {
        Judgement {
            failure: (!self.is_accepted()).then(|| self.to_failure(case)),
            ..Judgement::new(self.verdict, cases, self.message.clone())
        }
    }

    /// The run in the form that a report shows.
    pub fn to_failure(&self, case: &Case) -> Failure {
        if self.is_hidden {
            return Failure {
                case: SECRET_CASE.to_owned(),
                secret: true,
                ..Failure::default()
            };
        }
        let truncate = |bytes: &[u8], most: usize| match bytes.split_at_checked(most) {
            Some((start, rest)) if !rest.is_empty() => {
                format!(
                    "{}[... {} more bytes]",
                    text::escape_invalid(start),
                    rest.len()
                )
            }
            _ => text::escape_invalid(bytes),
        };
        let adapted = self.adapted_case.as_ref().unwrap_or(case);
        Failure {
            input: truncate(&adapted.input, MAX_RECORDED_TEXT),
            expected: truncate(adapted.expected(), MAX_RECORDED_TEXT),
            got: truncate(
                &self.outcome.stdout,
                MAX_RECORDED_TEXT.min(case.expected().len() + MAX_RECORDED_EXCESS),
            ),
            stderr: text::escape_invalid(&self.outcome.stderr),
            case: case.origin.to_string(),
            secret: false,
            repeat: None,
            raw_input: (case.input.len() <= MAX_RECORDED_TEXT).then(|| case.input.clone()),
        }
    }
}
