//! How a submission might write its result. Each of these is tried on the same run.

use crate::entry::Entry;
use golf_model::parts::{Channel, ResultAs, Terms};
use golf_model::submission::Settings;
use golf_model::task::Kind;
use golf_runner::language::shape::Shape;

/// Those that `way` and the shape of the task's `result` allow, likeliest first.
pub(crate) fn of(entry: &Entry, result: &Shape, way: &Settings) -> Vec<ResultAs> {
    use ResultAs::*;
    let given = &entry.submission.settings;
    let shape = match (result, way.terms) {
        (Shape::List(term), Some(Terms::Nth)) => term,
        (shape, _) => shape,
    };
    let ((depth, core), kind) = (shape.core(), entry.task.spec.kind);
    let is_printed = way.result == Some(Channel::Printed);
    let is_stopped = is_printed && way.terms == Some(Terms::Endless);
    let has_fixed = given.yes.is_some() || given.no.is_some();
    let offered = |how: &ResultAs| match how {
        _ if given.result_as.is_some() => given.result_as == Some(*how),
        _ if how.decides() != (kind == Some(Kind::Decision)) => false,
        Truthy | Swapped => !has_fixed,
        Fixed => way.result != Some(Channel::ExitCode),
        Value => !is_stopped,
        Text => depth == 0 || !is_printed || depth == 1 && core.is_number(),
        Lines | Commas => depth > 0,
        Words => depth == 1,
        Joined => depth > 0 && matches!(core, Shape::Character | Shape::Integer),
        _ if is_stopped => false,
        Chars | Codes => core.is_text(),
        Rows => *core == Shape::String,
        Digits => core.is_whole(),
    };
    let first = match (is_printed, depth) {
        (true, 0) => [Text, Value, Lines, Words, Commas],
        (true, _) => [Value, Lines, Words, Commas, Text],
        (false, _) => [Value, Text, Lines, Words, Commas],
    };
    let rest = [Chars, Codes, Rows, Digits, Joined, Truthy, Swapped, Fixed];
    first.into_iter().chain(rest).filter(offered).collect()
}
