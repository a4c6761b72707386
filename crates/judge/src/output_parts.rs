//! Compares the part of an output that is being marked. Outside `golf mark`, that is the whole output.

use anyhow::Result;

use super::case::Case;
use super::compare;
use golf_model::hand_in::OutputScope;
use golf_model::task::TaskSpec;

pub(crate) fn check_scope(
    spec: &TaskSpec,
    case: &Case,
    output: &[u8],
    base: u8,
) -> Result<Option<String>> {
    let compare = |expected: &[u8], got: &[u8]| compare::compare_output(spec, expected, got, base);
    let hand_in = &spec.hand_in;
    let expected = |parts| hand_in.lines_of_parts(case.expected(), parts);
    let got = |parts| hand_in.lines_of_parts(output, parts);
    match hand_in.scope {
        OutputScope::Whole => compare(case.expected(), output),
        OutputScope::Required => compare(expected(0..hand_in.required_parts()), output),
        OutputScope::Part(at) => {
            let why = compare(expected(at..at + 1), got(at..at + 1))?;
            // A part that must be computed from the earlier parts earns nothing if it is only a copy of the input.
            let is_bare_copy = why.is_none()
                && got(at..at + 1).trim_ascii() == case.input.trim_ascii()
                && at > 0
                && compare(expected(0..at), got(0..at))?.is_some();
            let copied = "it equals the input, which counts only if the lines before it are right";
            Ok(why.or(is_bare_copy.then(|| copied.to_owned())))
        }
    }
}
