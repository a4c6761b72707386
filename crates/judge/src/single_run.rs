//! Runs a submission or a reference once, on the user's own input.

use std::sync::Arc;
use std::time::Duration;

use crate::engine::Disclosure;
use anyhow::{Result, anyhow};
use golf_model::cases::PublishedCase;
use serde::Serialize;

use super::case::{Case, Origin};
use super::entry::Entry;
use super::io_detection;
use super::judge::Judge;
use super::record::{Failure, Judgement, Record};
use crate::policy::RunMode;
use crate::reference::{Role, TaskReference};
use golf_model::convention_parts::SequenceTerms;
use golf_model::submission::Form;
use golf_model::task::{InputKind, Task};
use golf_model::text;
use golf_model::value::{LiteralSyntax, Value};
use golf_runner::event::Event;
use golf_runner::language::Language;
use golf_runner::language::convention::{self, RunInput};
use golf_runner::{CompileError, Executor, Program, SandboxExecutor, describe_ending};
use golf_sandbox::{Ending, Limits, Outcome};

const CASES_CHECKED_FOR_STDERR: u64 = 5;
/// The limits of TIO and ATO.
const ONLINE_TIME_LIMIT: Duration = Duration::from_secs(60);
const ONLINE_OUTPUT_LIMIT: usize = 128 << 10;

/// The result of `golf run`.
#[derive(Serialize)]
pub struct Run {
    /// It has no verdict if the right output is unknown and the run kept to its limits.
    #[serde(flatten)]
    pub record: Record,
    /// The program's output, or the function's result.
    pub got: String,
    /// The right output, if it is known.
    pub expected: Option<String>,
    /// The program's standard error.
    pub stderr: String,
}

/// Makes a case from the user's input. The expected output is the reference's, or else that of a published case with
/// the same input.
pub fn users_case(judge: &Judge, task: &Arc<Task>, input: Vec<u8>) -> Result<Case> {
    let (reference, lacks_newline) = (judge.reference(task)?, !input.ends_with(b"\n"));
    let invalid = |why| anyhow!("the input is not valid for {}: {why}", task.name);
    let input = reference.validate(input)?.map_err(invalid)?;
    let may_show = |case: &&PublishedCase| {
        judge.options.disclosure == Disclosure::Everything || !task.is_secret(case)
    };
    // A reference that answered any input would also answer the hidden ones.
    let may_solve = judge.options.disclosure != Disclosure::Samples;
    let expected = match may_solve && reference.has_role(Role::Solve) {
        true => Some(reference.solve(&input)?),
        false => task
            .published_cases()?
            .iter()
            .filter(may_show)
            .find_map(|case| {
                let (known, answer) = case.read().ok()?;
                let known = reference.normalize(known).ok()?;
                let values = |input| reference.values(input).ok();
                let is_respelled = || {
                    task.spec.input == InputKind::Json
                        && values(&known).is_some_and(|it| Some(it) == values(&input))
                };
                (known == input || is_respelled()).then_some(answer)
            }),
    };
    Ok(Case {
        has_added_newline: lacks_newline && input.ends_with(b"\n"),
        ..Case::new(input, expected, Origin::User)
    })
}

/// Converts the n that the program is to receive into the input of a sequence's case.
fn sequence_input(input: &[u8], terms: SequenceTerms, base: u8) -> Result<Vec<u8>> {
    let n = String::from_utf8_lossy(input)
        .replace(['[', ']'], "")
        .trim()
        .parse::<u32>();
    let n = u64::from(n.map_err(|_| anyhow!("the input for a sequence is a whole number"))?);
    let count = n + u64::from(terms == SequenceTerms::Nth && base == 0);
    Ok(format!("[{count}]\n").into())
}

/// The input that these command-line arguments stand for. If they are not the whole input, it returns `None`, and
/// changes the entry into one that takes any arguments.
pub fn input_from_arguments(
    judge: &Judge,
    entry: &mut Entry,
    arguments: &[String],
) -> Result<Option<Vec<u8>>> {
    let form = convention::form_of(&entry.submission, Some(&entry.task));
    let mut input = input_of(&entry.task, arguments);
    // A code.golf hole accepts any arguments, but the answers are known for only some of them.
    if let Some(given) = input.clone().filter(|_| entry.task.spec.site.is_some()) {
        input = judge.reference(&entry.task)?.validate(given)?.ok();
    }
    if input.is_none() {
        *entry = taking_arguments(entry.clone());
        input = input_of(&entry.task, arguments).filter(|_| form == Form::Function);
    }
    Ok(input)
}

/// The input that these arguments stand for, if the task's inputs are arguments or JSON values.
fn input_of(task: &Task, arguments: &[String]) -> Option<Vec<u8>> {
    let value = |word: &String| Value::parse(word).unwrap_or_else(|_| Value::Text(word.clone()));
    let lines = match task.spec.input {
        InputKind::Arguments if !arguments.iter().any(|word| word.contains(['\n', '\r'])) => {
            arguments.join("\n")
        }
        InputKind::Json => {
            Value::List(arguments.iter().map(value).collect()).literal(LiteralSyntax::Json)
        }
        _ => return None,
    };
    Some((lines + "\n").into())
}

/// A copy of the entry that takes any arguments. It keeps its task's limits, but has no expected output.
fn taking_arguments(entry: Entry) -> Entry {
    let (mut task, mut submission) = (Task::placeholder(), entry.submission);
    let (spec, own, settings) = (&mut task.spec, &entry.task.spec, &mut submission.settings);
    (spec.time_limit, spec.memory_limit) = (own.time_limit, own.memory_limit);
    (settings.takes, settings.join, settings.base) = (None, None, None);
    (settings.passed, settings.terms, settings.result) = (None, None, None);
    (settings.result_as, settings.yes, settings.no) = (None, None, None);
    spec.input = match convention::form_of(&submission, Some(&entry.task)) {
        Form::Function => InputKind::Json,
        _ => InputKind::Arguments,
    };
    submission.settings.form = None;
    spec.entry.clone_from(&own.entry);
    Entry {
        task: task.into(),
        submission,
        ..entry
    }
}

/// Runs the entry once, and adds the verdict to its `record`. If there are `arguments`, `input` is only the standard
/// input.
pub fn run(
    judge: &Judge,
    entry: &Entry,
    record: Record,
    input: Vec<u8>,
    arguments: &[String],
) -> Result<Run> {
    let mut run = Run {
        record,
        got: String::new(),
        expected: None,
        stderr: String::new(),
    };
    let (settled, convention) = io_detection::detect_from_probes(judge, entry)?;
    let mut tester = match judge.tester(&settled)? {
        Ok(tester) => tester,
        Err(error) => {
            run.record.judgement = Some(error.into());
            return Ok(run);
        }
    };
    let input = match tester.assessor.convention.terms {
        Some(terms) => sequence_input(&input, terms, tester.assessor.convention.base)?,
        None => input,
    };
    let mut case = users_case(judge, &entry.task, input)?;
    let mut trial = match arguments {
        [] => tester.test(&case, RunMode::Cold)?,
        words => {
            let values = words
                .iter()
                .map(|word| (String::new(), Value::Text(word.clone())));
            let mut call = tester
                .assessor
                .convention
                .run_input(&[], values.collect())?;
            call.stdin.extend(&case.input);
            tester.test_with(&call, &case, RunMode::Cold)?
        }
    };
    if !trial.is_accepted()
        && arguments.is_empty()
        && case.has_added_newline
        && tester.assessor.convention.takes_exact_input()
    {
        case.has_added_newline = false;
        let with_newline = tester.test(&case, RunMode::Cold)?;
        if with_newline.is_accepted() {
            (judge.host.events)(Event::warning(
                "it passes only with a final newline added to the input",
            ));
            trial = with_newline;
        }
    }
    let shown = trial.to_failure(&case);
    run.got = text::escape_invalid(&trial.outcome.stdout);
    (run.expected, run.stderr) = (
        case.expected.as_ref().and(Some(shown.expected)),
        shown.stderr,
    );
    if case.expected.is_some() || !trial.is_accepted() {
        run.record.judgement = Some(Judgement {
            convention,
            ..trial.judgement(&case, 1)
        });
    } else if trial.outcome.ending != Ending::Exited(0) {
        let ending = describe_ending(&trial.outcome, tester.limits());
        (judge.host.events)(Event::warning(format!("it {ending}")));
    }
    Ok(run)
}

/// Runs a whole program that is made from the entry, such as a permalink's, without a convention or a verdict.
pub fn run_plainly(
    judge: &Judge,
    entry: &Entry,
    language: Language,
    source: Vec<u8>,
    flags: &str,
    input: &RunInput,
) -> Result<Result<Outcome, CompileError>> {
    let host = Arc::new(judge.host.hiding(entry.task.case_paths()));
    let files = vec![(language.file_name("main").into(), source)];
    let program = match Program::build(&host, &language.into(), &files, flags)? {
        Ok(program) => program,
        Err(error) => return Ok(Err(error)),
    };
    let limits = Limits {
        time: ONLINE_TIME_LIMIT,
        ..judge.limits(&entry.task)
    };
    SandboxExecutor::new(program.into(), limits)
        .run_cold(input, ONLINE_OUTPUT_LIMIT)
        .map(Ok)
}

/// Runs the first few cases, and returns the first run that writes to standard error.
pub fn first_stderr(judge: &Judge, entry: &Entry) -> Result<Option<Failure>> {
    let suite = judge.suite(&entry.task, Some(&entry.language))?;
    let Ok(mut tester) = judge.tester(entry)? else {
        return Ok(None);
    };
    for index in 0..suite.len().min(CASES_CHECKED_FOR_STDERR) {
        let case = suite.case(index)?;
        let trial = tester.test(&case, RunMode::Cold)?;
        if !trial.outcome.stderr.is_empty() {
            return Ok(Some(trial.to_failure(&case)));
        }
    }
    Ok(None)
}

/// The reference's answer to `input`, by the approach with this name if one is given.
pub fn solve(
    task: &Task,
    reference: &dyn TaskReference,
    approach: Option<&str>,
    input: impl FnOnce() -> Result<Vec<u8>>,
) -> Result<Vec<u8>> {
    let name = &task.name;
    anyhow::ensure!(
        reference.has_role(Role::Solve),
        "task {name} has no {}",
        reference.name_of(Role::Solve)
    );
    let solver = approach.map(|_| {
        let solver = reference
            .solvers()
            .into_iter()
            .find(|solver| solver.approach == approach);
        solver.ok_or_else(|| anyhow!("task {name} has one reference, so --approach does not apply"))
    });
    let solver = solver.transpose()?;
    let invalid = |why| anyhow!("standard input is not valid for {name}: {why}");
    let input = reference.validate(input()?)?.map_err(invalid)?;
    solver.map_or_else(
        || reference.solve(&input),
        |solver| Ok(reference.time_solver(&solver, &input)?.output),
    )
}
