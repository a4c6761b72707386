//! Hints that are added to a verdict's message.

use unicode_normalization::is_nfc;

use super::assess::Trial;
use super::case::Case;
use super::entry::Entry;
use super::judge::Judge;
use super::suite::Suite;
use crate::reference::Role;
use golf_model::config::SourceHint;
use golf_model::convention_parts::ResultChannel;
use golf_model::submission::{Form, Verdict};
use golf_model::task::TaskKind;
use golf_model::value::Value;
use golf_runner::language::convention;
use golf_runner::language::source_sections::cached_regex;
use golf_runner::language::variables::UnreplacedSample;
use golf_sandbox::Ending;

/// A clause that names a likely cause of the failure in the submission's settings or the input. It may be empty.
pub(crate) fn likely_cause(
    Entry {
        submission,
        task,
        language,
    }: &Entry,
    case: &Case,
    output: &[u8],
) -> String {
    if let Some(cause) = encoding_cause(case, output) {
        return format!("; {cause}");
    }
    let opening = || convention::opening_of(submission, Some(task), language).ok();
    let form = convention::form_of(submission, Some(task));
    if form == Form::Variables
        && let Some(UnreplacedSample { line, name }) =
            opening().and_then(|opening| opening.unreplaced_sample())
    {
        return format!(
            "; line {line} sets `{name}` where the judge cannot replace it: \
             open the program with `{name} = ...` on a line of its own"
        );
    }
    if form == Form::Stdin
        && !task.spec.values.is_empty()
        && opening().is_some_and(|opening| !opening.is_empty())
    {
        return "; it opens with the task's values, so it may need --form variables".into();
    }
    let last_line = (case.input.strip_suffix(b"\n"))
        .and_then(|input| input.rsplit(|&byte| byte == b'\n').next());
    match case.input.len() > 1 && last_line.is_some_and(|line| line.trim_ascii().is_empty()) {
        true => "; note that this input ends with a blank line".into(),
        false => String::new(),
    }
}

/// Explains how the way in which a case was saved can fail a right program.
fn encoding_cause(case: &Case, output: &[u8]) -> Option<String> {
    for (text, name) in [
        (&case.input[..], "input"),
        (case.expected(), "expected output"),
    ] {
        let nuls = text.iter().filter(|&&byte| byte == 0).count();
        let cause = match str::from_utf8(text) {
            _ if nuls > 0 && nuls >= text.len() / 3 => {
                "has NUL bytes; if its file is in UTF-16, save it as UTF-8"
            }
            Err(_) => {
                "is not UTF-8; if its file is in another encoding, such as Windows-1252, save it as UTF-8"
            }
            Ok(text) if !is_nfc(text) => {
                "has decomposed accents (Unicode NFD), which look the same as composed ones; save its file in NFC"
            }
            Ok(_) => continue,
        };
        return Some(format!("the case's {name} {cause}"));
    }
    let is_decomposed = str::from_utf8(output).is_ok_and(|text| !is_nfc(text));
    is_decomposed.then(|| {
        "the output has decomposed accents (Unicode NFD), and the case has composed ones".into()
    })
}

/// A clause for a kind of failure that most challenges allow, such as an overflow, after other cases passed.
pub(crate) fn usual_exemption(
    entry: &Entry,
    case: &Case,
    verdict: Verdict,
    passed: u64,
) -> &'static str {
    let texts = [&case.input[..], case.expected()];
    let has_long_number = || {
        let numbers = texts
            .iter()
            .flat_map(|text| text.split(|byte| !byte.is_ascii_digit()));
        let mut numbers =
            numbers.filter_map(|digits| str::from_utf8(digits).ok()?.parse::<f64>().ok());
        numbers.any(|number| number > i32::MAX.into())
    };
    let is_text = case.result().is_ok_and(|it| matches!(it, Value::Text(_)));
    match verdict {
        _ if !entry.task.spec.free || passed == 0 => "",
        Verdict::TimeLimit | Verdict::MemoryLimit => "; most challenges set no such limit",
        Verdict::WrongAnswer | Verdict::RuntimeError if !is_text && has_long_number() => {
            "; this case has a number past 32 bits, and most challenges excuse an overflow"
        }
        _ => "",
    }
}

/// A clause that names a setting which the answer may need, and which the judge does not try by itself.
pub(crate) fn missing_setting(entry: &Entry, case: &Case, trial: &Trial) -> &'static str {
    let Entry {
        submission,
        task,
        language,
    } = entry;
    let is_function = convention::form_of(submission, Some(task)) == Form::Function;
    let needs_loop = || {
        let flags = submission.settings.flags();
        trial.outcome.stdout.trim_ascii().is_empty()
            && !(flags.contains(['p', 'n']) || submission.source.starts_with(b"#!"))
            && language.has_sign(SourceHint::Loop, &submission.source)
    };
    // A function that answers by raising an error returns normally only for yes.
    let fits_exit_code =
        || trial.outcome.ending != Ending::Exited(0) || case.expected().trim_ascii() == b"true";
    let has_free_indexing = || {
        let statement = task
            .statement()
            .ok()
            .flatten()
            .unwrap_or_default()
            .to_lowercase();
        let mentions = cached_regex(r"\b(?:0|1|zero|one)\W{0,3}(?:index|based)");
        case.input
            .iter()
            .chain(case.expected())
            .any(u8::is_ascii_digit)
            && mentions.is_ok_and(|it| it.is_match(statement.as_bytes()))
    };
    match (task.spec.kind, trial.verdict) {
        (_, Verdict::WrongAnswer | Verdict::RuntimeError) if needs_loop() => {
            "; if it is meant to run on each line of input, pass --flags=-p or --flags=-n"
        }
        (Some(TaskKind::Decision), Verdict::RuntimeError | Verdict::WrongAnswer)
            if is_function
                && fits_exit_code()
                && submission.settings.result != Some(ResultChannel::ExitCode) =>
        {
            "; if raising an error is its answer, pass --result exit-code"
        }
        (None | Some(TaskKind::AnyOrder), Verdict::WrongAnswer | Verdict::RuntimeError)
            if task.spec.free && has_free_indexing() =>
        {
            "; if it counts from another index than the cases, pass --result-as minus1 or plus1 for its result, or --takes arg1:minus1 or arg1:plus1 for an input"
        }
        _ => "",
    }
}

/// Notes on how an accepted program was judged, if there is anything unusual.
pub(crate) fn remarks(
    judge: &Judge,
    entry: &Entry,
    suite: &Suite,
    warm_differed: bool,
) -> Option<String> {
    let mut remarks = Vec::new();
    if (1..judge.generated_cases(&entry.task, None)).contains(&suite.generated) {
        remarks.push(format!(
            "fewer cases, as {} starts slowly",
            entry.language.title()
        ));
    }
    if judge.options.exhaustive && suite.exhaustive == 0 {
        remarks.push("this task has no exhaustive cases".into());
    }
    let were_expected = suite.reference.has_role(Role::Solve) || judge.options.cases.is_some();
    if suite.uses_reference && suite.generated == 0 && were_expected {
        remarks.push(format!(
            "published cases only, as there is no {}",
            match suite.task.has_only_cases() {
                true => "generator for --cases".to_owned(),
                false => suite.reference.name_of(Role::Generate),
            }
        ));
    }
    if warm_differed {
        remarks.push("judged cold, as a warm run differed".into());
    }
    (!remarks.is_empty()).then(|| remarks.join("; "))
}
