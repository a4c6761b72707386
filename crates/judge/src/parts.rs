//! Compares as much of an output as the task's scope asks for: all of it, unless a class is being marked.

use anyhow::Result;

use super::case::Case;
use super::compare;
use golf_model::hand_in::Scope;
use golf_model::task::TaskSpec;

pub(crate) fn objection(
    spec: &TaskSpec,
    case: &Case,
    output: &[u8],
    base: u8,
) -> Result<Option<String>> {
    let compare = |expected: &[u8], got: &[u8]| compare::objection(spec, expected, got, base);
    let hand_in = &spec.hand_in;
    let expected = |parts| hand_in.cut(case.expected(), parts);
    let got = |parts| hand_in.cut(output, parts);
    match hand_in.scope {
        Scope::Whole => compare(case.expected(), output),
        Scope::Required => compare(expected(0..hand_in.required()), output),
        Scope::Part(at) => {
            let why = compare(expected(at..at + 1), got(at..at + 1))?;
            // Where a part is to be worked out from the ones before, a copy of the input shows no such work.
            let is_bare_copy = why.is_none()
                && got(at..at + 1).trim_ascii() == case.input.trim_ascii()
                && at > 0
                && compare(expected(0..at), got(0..at))?.is_some();
            let copied = "it equals the input, which counts only if the lines before it are right";
            Ok(why.or(is_bare_copy.then(|| copied.to_owned())))
        }
    }
}
