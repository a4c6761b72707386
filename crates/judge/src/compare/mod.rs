//! Compares an output with the expected output, and describes the first difference.

mod points;

use std::collections::VecDeque;
use std::fmt::Debug;

use anyhow::{Context, Result, bail};

use golf_model::task::{AnyOrder, Comparison, TaskKind, TaskSpec};
use golf_model::text;
use golf_model::value::{LiteralSyntax, Value, number};

/// Returns the reason why `got` is wrong, or `None` if it is right. `base` is the number from which the submission
/// counts coordinates. An error means that `expected` itself is unusable.
pub fn compare_output(
    task: &TaskSpec,
    expected: &[u8],
    got: &[u8],
    base: u8,
) -> Result<Option<String>> {
    let fold_case = |text: &[u8]| match task.ignore_case {
        true => text.to_ascii_lowercase(),
        false => text.to_vec(),
    };
    let (expected, got) = (&fold_case(expected)[..], &fold_case(got)[..]);
    Ok(match task.comparison() {
        Comparison::Points => points::compare(task.grid.unwrap_or_default(), expected, got, base)?,
        Comparison::Json => compare_json(task, expected, got)?,
        Comparison::Trimmed | Comparison::Quine if got.trim_ascii().is_empty() => {
            Some("there is no output".to_owned())
        }
        _ if expected == got => None,
        Comparison::Trimmed => compare_trimmed(task.any_order.as_ref(), expected, got),
        Comparison::Exact | Comparison::Quine => {
            line_difference(exact_lines(expected), exact_lines(got))
        }
        Comparison::Lines => line_difference(lines(expected), lines(got)),
        Comparison::Unordered => compare_unordered(expected, got),
        Comparison::Tokens => {
            let same =
                |expected: &[u8], got: &[u8]| expected == got || is_close(task, expected, got);
            first_difference("token", tokens(task, expected), tokens(task, got), same)
        }
    })
}

fn exact_lines(text: &[u8]) -> Vec<&[u8]> {
    text.split_inclusive(|&byte| byte == b'\n').collect()
}

/// The lines without trailing spaces or final blank lines. A lone CR is kept, because it can hide text on a terminal.
fn lines(text: &[u8]) -> Vec<&[u8]> {
    let trimmed = exact_lines(text).into_iter().map(|line| {
        let without_crlf = line.strip_suffix(b"\r\n");
        let line = without_crlf.or(line.strip_suffix(b"\n")).unwrap_or(line);
        let last = line.iter().rposition(|byte| !b" \t".contains(byte));
        &line[..last.map_or(0, |last| last + 1)]
    });
    let mut lines: Vec<&[u8]> = trimmed.collect();
    while lines.pop_if(|line| line.is_empty()).is_some() {}
    lines
}

/// The words of the text. In a contest task, every character that C's `isspace` accepts separates them.
fn tokens<'a>(task: &TaskSpec, text: &'a [u8]) -> Vec<&'a [u8]> {
    let is_space =
        |byte: &u8| b" \t\n".contains(byte) || (task.contest && b"\r\x0b\x0c".contains(byte));
    if task.exact_spaces {
        return text.chunk_by(|a, b| is_space(a) == is_space(b)).collect();
    }
    let tokens = lines(text).into_iter().flat_map(|it| it.split(is_space));
    tokens.filter(|token| !token.is_empty()).collect()
}

/// Whether both tokens are numbers within the task's absolute or relative tolerance.
fn is_close(task: &TaskSpec, expected: &[u8], got: &[u8]) -> bool {
    let tolerances = [task.absolute_tolerance, task.relative_tolerance];
    let (Ok(expected), Ok(got)) = (str::from_utf8(expected), str::from_utf8(got)) else {
        return false;
    };
    tolerances != [None; 2]
        && number::errors(expected, got).is_some_and(|errors| {
            let mut pairs = errors.into_iter().zip(tolerances);
            pairs.any(|(error, tolerance)| Some(error) <= tolerance) || number::equal(expected, got)
        })
}

/// The number of leading items that are the same in both slices.
fn common_prefix<T>(a: &[T], b: &[T], same: impl Fn(&T, &T) -> bool) -> usize {
    a.iter().zip(b).take_while(|(a, b)| same(a, b)).count()
}

fn line_difference(expected: Vec<&[u8]>, got: Vec<&[u8]>) -> Option<String> {
    first_difference("line", expected, got, <[u8]>::eq)
}

fn first_difference(
    unit: &str,
    expected: Vec<&[u8]>,
    got: Vec<&[u8]>,
    same: impl Fn(&[u8], &[u8]) -> bool,
) -> Option<String> {
    let matching = common_prefix(&expected, &got, |a, b| same(a, b));
    let (number, total) = (matching + 1, expected.len());
    Some(match (expected.get(matching), got.get(matching)) {
        (None, None) => return None,
        (Some(_), None) if got.is_empty() => "there is no output".to_owned(),
        (Some(_), None) => format!("the output ends before {unit} {number} of {total}"),
        (None, Some(extra)) => format!("{unit} {number} is extra: {}", quoted(extra, 0)),
        (Some(expected), Some(got)) => {
            let from = common_prefix(expected, got, u8::eq).saturating_sub(20);
            let (expected, got) = (quoted(expected, from), quoted(got, from));
            format!("{unit} {number} is {got} where {expected} is expected")
        }
    })
}

/// A short part of `text`, starting at `from`.
fn quoted(text: &[u8], from: usize) -> String {
    let from = if text.len() <= 50 { 0 } else { from };
    let end = text.len().min(from + 50);
    let dots = |cut: bool| if cut { "..." } else { "" };
    let part = text::escape_invalid(&text[from..end]).replace('\n', "\\n");
    format!("`{}{part}{}`", dots(from > 0), dots(end < text.len()))
}

fn compare_unordered(expected: &[u8], got: &[u8]) -> Option<String> {
    // Empty lines at the end are optional, so their number is known only within a range.
    let sorted = |text| {
        let (empty, mut non_empty): (Vec<_>, Vec<_>) =
            lines(text).into_iter().partition(|line| line.is_empty());
        non_empty.sort();
        (
            empty.len(),
            exact_lines(text).len() - non_empty.len(),
            non_empty,
        )
    };
    let (fewest_wanted, most_wanted, expected) = sorted(expected);
    let (fewest, most, got) = sorted(got);
    if fewest > most_wanted || most < fewest_wanted {
        return Some(format!(
            "it has {fewest} empty lines where {fewest_wanted} are expected"
        ));
    }
    sorted_difference("line", &expected, &got)
}

fn sorted_difference(unit: &str, expected: &[&[u8]], got: &[&[u8]]) -> Option<String> {
    let matching = common_prefix(expected, got, PartialEq::eq);
    match (expected.get(matching), got.get(matching)) {
        (Some(missing), extra) if extra.is_none_or(|extra| missing < extra) => {
            Some(format!("the {unit} {} is missing", quoted(missing, 0)))
        }
        (_, extra) => extra.map(|extra| format!("the {unit} {} is extra", quoted(extra, 0))),
    }
}

fn compare_trimmed(any_order: Option<&AnyOrder>, expected: &[u8], got: &[u8]) -> Option<String> {
    let [expected, got] = [expected, got].map(text::trim_lines);
    let Some(AnyOrder { items, within }) = any_order else {
        return line_difference(split(&expected, "\n"), split(&got, "\n"));
    };
    let outputs = |text| within.as_ref().map_or(vec![text], |it| split(text, it));
    let sorted = |output| {
        let mut items = split(output, items);
        items.sort();
        items
    };
    let (expected, got) = (outputs(&expected[..]), outputs(&got[..]));
    if expected.len() != got.len() {
        let (expected, got) = (expected.len(), got.len());
        return Some(format!(
            "it has {got} outputs where {expected} are expected"
        ));
    }
    (expected.into_iter().zip(got))
        .find_map(|(expected, got)| sorted_difference("item", &sorted(expected), &sorted(got)))
}

fn split<'a>(mut text: &'a [u8], separator: &str) -> Vec<&'a [u8]> {
    let mut parts = Vec::new();
    let separator = separator.as_bytes();
    while let Some(at) = text.windows(separator.len()).position(|it| it == separator) {
        parts.push(&text[..at]);
        text = &text[at + separator.len()..];
    }
    parts.push(text);
    parts
}

fn compare_json(task: &TaskSpec, expected: &[u8], got: &[u8]) -> Result<Option<String>> {
    let expected = Value::parse(&String::from_utf8_lossy(expected))
        .context("the expected output is not JSON")?;
    let text = str::from_utf8(got).map_err(anyhow::Error::from);
    let got = match text.and_then(Value::parse) {
        Ok(got) => got,
        Err(error) => return Ok(Some(format!("the output is not a value: {error}"))),
    };
    if let (Some(TaskKind::AnyOrder), Some(expected), Some(got)) =
        (task.kind, expected.items(), got.items())
    {
        return Ok(compare_any_order(task, expected, got));
    }
    Ok(match (task.kind, &expected, &got) {
        (Some(TaskKind::Decision), Value::Bool(expected), got) => match (expected, got) {
            (true, Value::Bool(false)) => Some("it says no where the answer is yes".into()),
            (false, Value::Bool(true)) => Some("it says yes where the answer is no".into()),
            (_, Value::Bool(_)) => None,
            _ => Some("the result is not `true` or `false`".into()),
        },
        (Some(TaskKind::Decision), ..) => bail!("the result of a decision is `true` or `false`"),
        (Some(TaskKind::Picture), Value::Text(expected), Value::Text(got)) => {
            line_difference(lines(expected.as_bytes()), lines(got.as_bytes()))
        }
        _ => value_difference(task, &expected, &got).map(|it| format!("result{it}")),
    })
}

fn compare_any_order(task: &TaskSpec, expected: &[Value], got: &[Value]) -> Option<String> {
    // After both lists are sorted by their JSON text, an item nearly always matches the first unmatched one.
    let sorted = |items: &[Value]| {
        let mut items = items.to_vec();
        items.sort_by_cached_key(|item| item.literal(LiteralSyntax::Json));
        VecDeque::from(items)
    };

    let mut unmatched = sorted(got);
    for item in sorted(expected) {
        let is_equal = |other| value_difference(task, &item, other).is_none();
        let Some(at) = unmatched.iter().position(is_equal) else {
            return Some(format!("the item {} is missing", quoted_value(&item)));
        };
        unmatched.remove(at);
    }
    unmatched
        .front()
        .map(|extra| format!("the item {} is extra", quoted_value(extra)))
}

fn quoted_value(value: &Value) -> String {
    quoted(value.literal(LiteralSyntax::Json).as_bytes(), 0)
}

/// The path to the first difference and its description, such as "[2] is `3` where `4` is expected".
fn value_difference(task: &TaskSpec, expected: &Value, got: &Value) -> Option<String> {
    let inside =
        |key: &dyn Debug, a, b| Some(format!("[{key:?}]{}", value_difference(task, a, b)?));
    if let (Some(expected), Some(got)) = (expected.items(), got.items())
        && expected.len() == got.len()
    {
        let mut pairs = expected.iter().zip(got).enumerate();
        return pairs.find_map(|(index, (a, b))| inside(&index, a, b));
    }
    if let (Some(expected), Some(got)) = (expected.by_key(), got.by_key())
        && expected.keys().eq(got.keys())
    {
        let mut pairs = expected.into_iter().zip(got.into_values());
        return pairs.find_map(|((key, a), b)| inside(&key, a, b));
    }
    let same = match (expected, got) {
        (Value::Number(a), Value::Number(b)) => {
            a == b || is_close(task, a.as_bytes(), b.as_bytes()) || number::equal(a, b)
        }
        (Value::Number(digit), Value::Bool(truth)) | (Value::Bool(truth), Value::Number(digit)) => {
            task.booleans_as_numbers && number::equal(digit, if *truth { "1" } else { "0" })
        }
        _ => expected == got,
    };

    (!same).then(|| {
        format!(
            " is {} where {} is expected",
            quoted_value(got),
            quoted_value(expected)
        )
    })
}
