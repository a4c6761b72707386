//! Decides whether an output is right, and if not says where it goes wrong.

mod points;

use anyhow::{Context, Result};

use crate::course::task::{Comparison, TaskSpec};
use crate::course::text;
use crate::course::value::Value;

/// Why `got` is wrong, or `None` if it is right. An error means that `expected` itself is unusable.
pub fn objection(task: &TaskSpec, expected: &[u8], got: &[u8], base: u8) -> Result<Option<String>> {
    let folded = task
        .ignore_case
        .then(|| [expected, got].map(<[u8]>::to_ascii_lowercase));
    let (expected, got) = folded
        .as_ref()
        .map_or((expected, got), |[expected, got]| (expected, got));
    Ok(match task.comparison() {
        Comparison::Points => {
            points::objection(task.grid.unwrap_or_default(), expected, got, base)?
        }
        Comparison::Json => json_objection(task, expected, got)?,
        _ if expected == got => None,
        Comparison::Exact => {
            first_difference("line", exact_lines(expected), exact_lines(got), <[u8]>::eq)
        }
        Comparison::Lines => first_difference("line", lines(expected), lines(got), <[u8]>::eq),
        Comparison::Unordered => unordered_objection(expected, got),
        Comparison::Tokens => {
            let same =
                |expected: &[u8], got: &[u8]| expected == got || is_close(task, expected, got);
            first_difference(
                "token",
                tokens(expected, task.exact_spaces),
                tokens(got, task.exact_spaces),
                same,
            )
        }
    })
}

fn exact_lines(text: &[u8]) -> Vec<&[u8]> {
    text.split_inclusive(|&byte| byte == b'\n').collect()
}

/// A CR is whitespace only as half of CRLF: alone, it can hide text on a terminal.
fn lines(text: &[u8]) -> Vec<&[u8]> {
    let trimmed = exact_lines(text).into_iter().map(|line| {
        let line = line
            .strip_suffix(b"\r\n")
            .or(line.strip_suffix(b"\n"))
            .unwrap_or(line);
        &line[..line
            .iter()
            .rposition(|byte| !b" \t".contains(byte))
            .map_or(0, |last| last + 1)]
    });
    let mut lines: Vec<&[u8]> = trimmed.collect();
    while lines.pop_if(|line| line.is_empty()).is_some() {}
    lines
}

fn tokens(text: &[u8], keep_spaces: bool) -> Vec<&[u8]> {
    let is_space = |byte: &u8| b" \t\n".contains(byte);
    if keep_spaces {
        return text.chunk_by(|a, b| is_space(a) == is_space(b)).collect();
    }
    lines(text)
        .into_iter()
        .flat_map(|line| line.split(is_space))
        .filter(|token| !token.is_empty())
        .collect()
}

fn is_close(task: &TaskSpec, expected: &[u8], got: &[u8]) -> bool {
    let number = |token: &[u8]| {
        str::from_utf8(token)
            .ok()?
            .parse::<f64>()
            .ok()
            .filter(|number| number.is_finite())
    };
    number(expected)
        .zip(number(got))
        .is_some_and(|(expected, got)| {
            let error = (expected - got).abs();
            task.absolute_tolerance
                .is_some_and(|tolerance| error <= tolerance)
                || task
                    .relative_tolerance
                    .is_some_and(|tolerance| error <= tolerance * expected.abs())
        })
}

fn first_difference(
    unit: &str,
    expected: Vec<&[u8]>,
    got: Vec<&[u8]>,
    same: impl Fn(&[u8], &[u8]) -> bool,
) -> Option<String> {
    let matching = expected
        .iter()
        .zip(&got)
        .take_while(|(expected, got)| same(expected, got))
        .count();
    let number = matching + 1;
    Some(match (expected.get(matching), got.get(matching)) {
        (None, None) => return None,
        (Some(_), None) if got.is_empty() => "there is no output".to_owned(),
        (Some(_), None) => format!(
            "the output ends before {unit} {number} of {}",
            expected.len()
        ),
        (None, Some(extra)) => format!("{unit} {number} is extra: {}", quoted(extra, 0)),
        (Some(expected), Some(got)) => {
            let from = expected
                .iter()
                .zip(*got)
                .take_while(|(a, b)| a == b)
                .count()
                .saturating_sub(20);
            format!(
                "{unit} {number} is {} where {} is expected",
                quoted(got, from),
                quoted(expected, from)
            )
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

fn unordered_objection(expected: &[u8], got: &[u8]) -> Option<String> {
    // Empty lines at the end are optional, so their number is known only within a range.
    let empty_lines = |text: &[u8]| {
        let lines = lines(text);
        let inside = lines.iter().filter(|line| line.is_empty()).count();
        (inside, inside + exact_lines(text).len() - lines.len())
    };
    let (wanted, given) = (empty_lines(expected), empty_lines(got));
    if given.0 > wanted.1 || given.1 < wanted.0 {
        return Some(format!(
            "it has {} empty lines where {} are expected",
            given.0, wanted.0
        ));
    }
    let (mut expected, mut got) = (lines(expected), lines(got));
    expected.retain(|line| !line.is_empty());
    got.retain(|line| !line.is_empty());
    expected.sort_unstable();
    got.sort_unstable();
    let matching = expected
        .iter()
        .zip(&got)
        .take_while(|(expected, got)| expected == got)
        .count();
    match (expected.get(matching), got.get(matching)) {
        (Some(missing), extra) if extra.is_none_or(|extra| missing < extra) => {
            Some(format!("the line {} is missing", quoted(missing, 0)))
        }
        (_, extra) => extra.map(|extra| format!("the line {} is extra", quoted(extra, 0))),
    }
}

fn json_objection(task: &TaskSpec, expected: &[u8], got: &[u8]) -> Result<Option<String>> {
    let expected = Value::parse(&String::from_utf8_lossy(expected))
        .context("the expected output is not JSON")?;
    let parsed = str::from_utf8(got)
        .map_err(anyhow::Error::from)
        .and_then(Value::parse);
    Ok(match parsed {
        Ok(got) => {
            value_difference(task, &expected, &got).map(|difference| format!("result{difference}"))
        }
        Err(error) => Some(format!("the output is not a value: {error}")),
    })
}

fn value_difference(task: &TaskSpec, expected: &Value, got: &Value) -> Option<String> {
    if let Some((expected, got)) = expected
        .items()
        .zip(got.items())
        .filter(|(a, b)| a.len() == b.len())
    {
        let mut pairs = expected.iter().zip(got).enumerate();
        return pairs.find_map(|(index, (a, b))| {
            Some(format!("[{index}]{}", value_difference(task, a, b)?))
        });
    }
    let same = match (expected, got) {
        (Value::Number(a), Value::Number(b)) => {
            // Past 2^53, different integers can be the same float.
            let is_integer = |digits: &str| !digits.contains(['.', 'e', 'E']);
            let same_float =
                !(is_integer(a) && is_integer(b)) && a.parse::<f64>().ok() == b.parse().ok();
            a == b || same_float || is_close(task, a.as_bytes(), b.as_bytes())
        }
        (Value::Map(a), Value::Map(b)) if a.len() == b.len() => {
            let b: std::collections::HashMap<String, &Value> = b
                .iter()
                .map(|(key, value)| (key.printed(), value))
                .collect();
            a.iter().all(|(key, a)| {
                b.get(&key.printed())
                    .is_some_and(|b| value_difference(task, a, b).is_none())
            })
        }
        (Value::Number(digit), Value::Bool(truth)) | (Value::Bool(truth), Value::Number(digit)) => {
            task.booleans_as_numbers && digit.parse() == Ok(u8::from(*truth))
        }
        _ => expected == got,
    };
    let shown = |value: &Value| {
        quoted(
            value
                .literal(crate::course::value::Dialect::Json)
                .as_bytes(),
            0,
        )
    };
    (!same).then(|| format!(" is {} where {} is expected", shown(got), shown(expected)))
}
