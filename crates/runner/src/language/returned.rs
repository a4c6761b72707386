//! Parses a harness's output into the function's answers, and formats them as the task prints them. `docs/reference/functions.md`
//! describes the protocol.

use super::harness_output::{self, Coercion};
use golf_model::convention_parts::ResultChannel;
use golf_model::task::{Comparison, Printing, TaskSpec};
use golf_model::value::{LiteralSyntax, Value};

const MARK: &[u8] = b"\x1egolf\x1e";
/// The number of times that a harness calls the function for one case, to check that it is reusable.
pub const CALLS: usize = 2;

/// The separator between the cases of a batch. It needs no escaping in any language's strings.
pub const BATCH: &str = "~golf~next~call~";
/// The argument that asks a harness to run a batch with less stack than a plain run has, and to report state.
pub const STRICT_BATCH: &str = "strict";

/// The harness's output for one call of the function.
pub struct CallOutput<'a> {
    printed: &'a [u8],
    /// The harness's lines after the call, or `None` if the call did not return.
    returned: Option<&'a [u8]>,
}

/// Splits a harness's output into the calls that started.
pub fn parse_calls(stdout: &[u8]) -> Vec<CallOutput<'_>> {
    let mut marks: Vec<usize> = memchr::memmem::find_iter(stdout, MARK).collect();
    marks.push(stdout.len());
    let mut parts = marks
        .windows(2)
        .map(|pair| &stdout[pair[0] + MARK.len()..pair[1]]);
    let mut calls = Vec::new();
    while let Some(printed) = parts.next() {
        let returned = parts.next();
        calls.push(CallOutput { printed, returned });
    }
    calls
}

impl CallOutput<'_> {
    /// The line with the returned value, if the call finished.
    pub fn value(&self) -> Option<&[u8]> {
        let returned = self.returned?;
        Some(&returned[..memchr::memchr(b'\n', returned)?])
    }

    /// Whether the harness reports that the call changed no global state.
    pub fn left_state_unchanged(&self) -> bool {
        self.returned.is_some_and(|it| it.ends_with(b"\nfresh\n"))
    }

    /// The output that the harness would have written if this case had not been in a batch.
    pub fn as_single_case(&self) -> Vec<u8> {
        let once = match self.returned {
            Some(returned) => [MARK, self.printed, MARK, returned].concat(),
            None => [MARK, self.printed].concat(),
        };
        once.repeat(if self.value().is_some() { CALLS } else { 1 })
    }

    fn answer(&self, channel: ResultChannel) -> Vec<u8> {
        // Text that is printed as the program exits comes after the harness's lines.
        let mut lines = self.returned.unwrap_or_default().split(|&it| it == b'\n');
        match (channel, channel.argument()) {
            (ResultChannel::Printed, _) => self.printed.to_vec(),
            (_, Some(index)) => (lines
                .nth(1)
                .and_then(|line| argument_after_call(line, index)))
            .unwrap_or_default(),
            _ => lines.next().unwrap_or_default().to_vec(),
        }
    }
}

/// The answer of each call in `channel`: the printed text, or a line that holds a value.
pub fn raw_answers(stdout: &[u8], channel: ResultChannel) -> Vec<Vec<u8>> {
    parse_calls(stdout)
        .iter()
        .map(|it| it.answer(channel))
        .collect()
}

fn argument_after_call(line: &[u8], index: usize) -> Option<Vec<u8>> {
    let line = line.strip_prefix(b"left ")?;
    let arguments = harness_output::split(line).1;
    let list = Value::parse(str::from_utf8(arguments).ok()?).ok()?;
    let argument = list.items()?.get(index)?.literal(LiteralSyntax::Python);
    Some([&line[..line.len() - arguments.len()], argument.as_bytes()].concat())
}

/// The answer of each call, formatted as the task prints it. Without a `channel`, the answer is what the call printed,
/// or else what it returned.
pub fn answers(
    stdout: &[u8],
    channel: Option<ResultChannel>,
    task: &TaskSpec,
    expected: &[u8],
) -> Vec<Vec<u8>> {
    let wants_value = task.comparison() == Comparison::Json;
    let answer = |call: &CallOutput| {
        let channel = channel.unwrap_or(match wants_value || call.printed.is_empty() {
            true => ResultChannel::Returned,
            false => ResultChannel::Printed,
        });
        if channel == ResultChannel::Printed || call.returned.is_none() {
            return call.printed.to_vec();
        }
        let line = call.answer(channel);
        let (coerce, literal) = harness_output::split(&line);
        match str::from_utf8(literal) {
            Ok(literal) => show(literal, coerce, task, &String::from_utf8_lossy(expected)).into(),
            Err(_) => line,
        }
    };
    parse_calls(stdout).iter().map(answer).collect()
}

/// Formats a returned literal as the task prints it. Text that is not a literal is left unchanged.
fn show(literal: &str, coerce: Option<Coercion>, task: &TaskSpec, expected: &str) -> String {
    let Ok(value) = Value::parse(literal) else {
        return literal.to_owned();
    };
    let wants_value = task.comparison() == Comparison::Json;
    let shown = |value: &Value| match wants_value {
        true => value.literal(LiteralSyntax::Json) + "\n",
        false => print(value, &task.prints),
    };
    let Some(coerce) = coerce else {
        return shown(&value);
    };
    let expected_value = Value::parse(expected).unwrap_or(Value::Null);
    let as_expected = shown(&coerce(&value, &expected_value));
    if wants_value {
        return as_expected;
    }
    // Expected text rarely shows types, so digits are numbers unless another coercion gives exactly that text.
    let as_text = shown(&coerce(&value, &Value::Text(String::new())));
    let fitting = [as_expected, as_text]
        .into_iter()
        .find(|text| text.trim_end() == expected.trim_end());
    fitting.unwrap_or_else(|| shown(&coerce(&value, &Value::Number(String::new()))))
}

fn print(value: &Value, parts: &[Printing]) -> String {
    match (value, parts) {
        (Value::Null, _) => String::new(),
        (Value::Text(text), _) if text.ends_with('\n') => text.clone(),
        (Value::Text(text), _) => format!("{text}\n"),
        (_, []) if value.strings().is_some() => print(value, &[Printing::Lines]),
        (Value::List(items) | Value::Tuple(items), [_, _, ..]) if items.len() == parts.len() => {
            items
                .iter()
                .zip(parts)
                .map(|(item, part)| print(item, &[*part]))
                .collect()
        }
        (Value::List(items) | Value::Tuple(items), [Printing::Tuples]) => {
            let as_tuple = |item: &Value| {
                item.items()
                    .map_or_else(|| item.clone(), |parts| Value::Tuple(parts.to_vec()))
            };
            Value::List(items.iter().map(as_tuple).collect()).printed() + "\n"
        }
        (Value::List(items) | Value::Tuple(items), [Printing::Lines]) => {
            let line = |item: &Value| {
                item.strings()
                    .map_or_else(|| item.printed(), |cells| cells.concat())
                    + "\n"
            };
            items.iter().map(line).collect()
        }
        (Value::List(items) | Value::Tuple(items), [Printing::Words]) => {
            let words: Vec<String> = items.iter().map(Value::printed).collect();
            words.join(" ") + "\n"
        }
        (_, [Printing::Json]) => value.literal(LiteralSyntax::Json) + "\n",
        _ => value.printed() + "\n",
    }
}
