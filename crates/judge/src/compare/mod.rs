//! Decides whether an output is right, and if not says where it goes wrong.

mod points;

use std::collections::VecDeque;

use anyhow::{Context, Result, bail};

use golf_model::task::{AnyOrder, Comparison, Kind, TaskSpec};
use golf_model::text;
use golf_model::value::{Dialect, Value, number};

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
        Comparison::Trimmed | Comparison::Quine if got.trim_ascii().is_empty() => {
            Some("there is no output".to_owned())
        }
        _ if expected == got => None,
        Comparison::Trimmed => trimmed_objection(task.any_order.as_ref(), expected, got),
        Comparison::Exact | Comparison::Quine => {
            first_difference("line", exact_lines(expected), exact_lines(got), <[u8]>::eq)
        }
        Comparison::Lines => first_difference("line", lines(expected), lines(got), <[u8]>::eq),
        Comparison::Unordered => unordered_objection(expected, got),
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

/// Contests part tokens by all that C calls a space.
fn tokens<'a>(task: &TaskSpec, text: &'a [u8]) -> Vec<&'a [u8]> {
    let is_space =
        |byte: &u8| b" \t\n".contains(byte) || (task.contest && b"\r\x0b\x0c".contains(byte));
    if task.exact_spaces {
        return text.chunk_by(|a, b| is_space(a) == is_space(b)).collect();
    }
    let tokens = lines(text).into_iter().flat_map(|it| it.split(is_space));
    tokens.filter(|token| !token.is_empty()).collect()
}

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
    let sorted = |text| {
        let (empty, mut filled): (Vec<_>, Vec<_>) =
            lines(text).into_iter().partition(|line| line.is_empty());
        filled.sort();
        (empty.len(), exact_lines(text).len() - filled.len(), filled)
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
    let matching = expected
        .iter()
        .zip(got)
        .take_while(|(expected, got)| expected == got)
        .count();
    match (expected.get(matching), got.get(matching)) {
        (Some(missing), extra) if extra.is_none_or(|extra| missing < extra) => {
            Some(format!("the {unit} {} is missing", quoted(missing, 0)))
        }
        (_, extra) => extra.map(|extra| format!("the {unit} {} is extra", quoted(extra, 0))),
    }
}

fn trimmed_objection(any_order: Option<&AnyOrder>, expected: &[u8], got: &[u8]) -> Option<String> {
    let [expected, got] = [expected, got].map(text::trim_lines);
    let Some(AnyOrder { items, within }) = any_order else {
        return first_difference(
            "line",
            split(&expected, "\n"),
            split(&got, "\n"),
            <[u8]>::eq,
        );
    };
    let outputs = |text| within.as_ref().map_or(vec![text], |it| split(text, it));
    let sorted = |output| {
        let mut items = split(output, items);
        items.sort();
        items
    };
    let (expected, got) = (outputs(&expected[..]), outputs(&got[..]));
    if expected.len() != got.len() {
        return Some(format!(
            "it has {} outputs where {} are expected",
            got.len(),
            expected.len()
        ));
    }
    (expected.into_iter().zip(got))
        .find_map(|(expected, got)| sorted_difference("item", &sorted(expected), &sorted(got)))
}

fn split<'a>(mut text: &'a [u8], separator: &str) -> Vec<&'a [u8]> {
    let (mut parts, separator) = (Vec::new(), separator.as_bytes());
    while let Some(at) = text.windows(separator.len()).position(|it| it == separator) {
        parts.push(&text[..at]);
        text = &text[at + separator.len()..];
    }
    parts.push(text);
    parts
}

fn json_objection(task: &TaskSpec, expected: &[u8], got: &[u8]) -> Result<Option<String>> {
    let expected = Value::parse(&String::from_utf8_lossy(expected))
        .context("the expected output is not JSON")?;
    let parsed = str::from_utf8(got)
        .map_err(anyhow::Error::from)
        .and_then(Value::parse);
    let got = match parsed {
        Ok(got) => got,
        Err(error) => return Ok(Some(format!("the output is not a value: {error}"))),
    };
    Ok(
        match (
            task.kind,
            &expected,
            &got,
            expected.items().zip(got.items()),
        ) {
            (Some(Kind::Decision), &Value::Bool(expected), &Value::Bool(got), _) => {
                let word = |truth| if truth { "yes" } else { "no" };
                (got != expected).then(|| {
                    format!(
                        "it says {} where the answer is {}",
                        word(got),
                        word(expected)
                    )
                })
            }
            (Some(Kind::Decision), Value::Bool(_), ..) => {
                Some("the result is not `true` or `false`".into())
            }
            (Some(Kind::Decision), ..) => bail!("the result of a decision is `true` or `false`"),
            (Some(Kind::Picture), Value::Text(expected), Value::Text(got), _) => first_difference(
                "line",
                lines(expected.as_bytes()),
                lines(got.as_bytes()),
                <[u8]>::eq,
            ),
            (Some(Kind::AnyOrder), .., Some((expected, got))) => {
                any_order_objection(task, expected, got)
            }
            _ => value_difference(task, &expected, &got)
                .map(|difference| format!("result{difference}")),
        },
    )
}

fn any_order_objection(task: &TaskSpec, expected: &[Value], got: &[Value]) -> Option<String> {
    // Once both are sorted by their spelling, an item's match is nearly always the first that is left.
    let sorted = |items: &[Value]| {
        let mut items = items.to_vec();
        items.sort_by_cached_key(|item| item.literal(Dialect::Json));
        VecDeque::from(items)
    };
    let shown = |item: &Value| quoted(item.literal(Dialect::Json).as_bytes(), 0);
    let mut left = sorted(got);
    for item in sorted(expected) {
        let Some(at) = left
            .iter()
            .position(|it| value_difference(task, &item, it).is_none())
        else {
            return Some(format!("the item {} is missing", shown(&item)));
        };
        left.remove(at);
    }
    left.front()
        .map(|extra| format!("the item {} is extra", shown(extra)))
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
    if let Some((expected, got)) = expected
        .by_key()
        .zip(got.by_key())
        .filter(|(a, b)| a.keys().eq(b.keys()))
    {
        let mut pairs = expected.iter().zip(got.values());
        return pairs
            .find_map(|((key, a), b)| Some(format!("[{key:?}]{}", value_difference(task, a, b)?)));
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
    let shown = |value: &Value| quoted(value.literal(Dialect::Json).as_bytes(), 0);
    (!same).then(|| format!(" is {} where {} is expected", shown(got), shown(expected)))
}
