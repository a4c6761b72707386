//! The formats in which a submission might write its result. One run is enough to try them all.

use crate::entry::Entry;
use golf_model::convention_parts::{ResultChannel, ResultFormat, SequenceTerms};
use golf_model::submission::Settings;
use golf_model::task::TaskKind;
use golf_runner::language::value_type::ValueType;

/// The formats that suit `candidate` and the shape of the task's `result`, likeliest first.
pub(super) fn likely_formats(
    entry: &Entry,
    result: &ValueType,
    candidate: &Settings,
) -> Vec<ResultFormat> {
    use ResultFormat::*;
    let given = &entry.submission.settings;
    let shape = match (result, candidate.terms) {
        (ValueType::List(term), Some(SequenceTerms::Nth)) => term,
        (shape, _) => shape,
    };
    let ((depth, core), kind) = (shape.innermost(), entry.task.spec.kind);
    let is_printed = candidate.result == Some(ResultChannel::Printed);
    let is_stopped = is_printed && candidate.terms == Some(SequenceTerms::Endless);
    let has_fixed = given.yes.is_some() || given.no.is_some();
    let offered = |format: &ResultFormat| match format {
        _ if given.result_as.is_some() => given.result_as == Some(*format),
        _ if format.is_decision() != (kind == Some(TaskKind::Decision)) => false,
        Truthy | Swapped => !has_fixed,
        Fixed => candidate.result != Some(ResultChannel::ExitCode),
        Value => !is_stopped,
        Text => depth == 0 || !is_printed || depth == 1 && core.is_number(),
        Lines | Commas => depth > 0,
        Words => depth == 1,
        Joined => depth > 0 && matches!(core, ValueType::Character | ValueType::Integer),
        _ if is_stopped => false,
        Chars | Codes => core.is_text(),
        Rows => *core == ValueType::String,
        Digits => core.is_integer(),
        // Whether another numbering is allowed depends on the challenge, so only a setting selects these.
        ResultFormat::Plus1 | ResultFormat::Minus1 => false,
    };
    let first = match (is_printed, depth) {
        (true, 0) => [Text, Value, Lines, Words, Commas],
        (true, _) => [Value, Lines, Words, Commas, Text],
        (false, _) => [Value, Text, Lines, Words, Commas],
    };
    let rest = [Chars, Codes, Rows, Digits, Joined, Truthy, Swapped, Fixed];
    first.into_iter().chain(rest).filter(offered).collect()
}
