//! Reads a function's answers out of its harness's output, and prints them as the task does.
//! `docs/harnesses.md` has the protocol.

use super::untyped::{self, Loose};
use golf_model::parts::Channel;
use golf_model::task::{Comparison, Printing, TaskSpec};
use golf_model::value::{Dialect, Value};

const MARK: &[u8] = b"\x1egolf\x1e";
pub const CALLS: usize = 2;

/// It needs no escape in any language's strings.
pub const BATCH: &str = "~golf~next~call~";

/// What follows each mark.
fn parts(stdout: &[u8]) -> Vec<&[u8]> {
    let mut starts: Vec<usize> = memchr::memmem::find_iter(stdout, MARK).collect();
    starts.push(stdout.len());
    starts
        .windows(2)
        .map(|pair| &stdout[pair[0] + MARK.len()..pair[1]])
        .collect()
}

/// One call of a batch.
pub struct Batched<'a> {
    parts: Vec<&'a [u8]>,
}

pub fn batch(stdout: &[u8]) -> Vec<Batched<'_>> {
    parts(stdout)
        .chunks(2)
        .map(|parts| Batched {
            parts: parts.into(),
        })
        .collect()
}

impl Batched<'_> {
    /// The line of its value, if it came to an end.
    pub fn value(&self) -> Option<&[u8]> {
        let returned = self.parts.get(1)?;
        Some(&returned[..memchr::memchr(b'\n', returned)?])
    }

    pub fn is_fresh(&self) -> bool {
        self.parts
            .get(1)
            .is_some_and(|returned| returned.ends_with(b"\nfresh\n"))
    }

    /// What the harness would have written for this case alone.
    pub fn as_if_alone(&self) -> Vec<u8> {
        let once: Vec<u8> = self
            .parts
            .iter()
            .flat_map(|part| [MARK, part])
            .flatten()
            .copied()
            .collect();
        once.repeat(if self.value().is_some() { CALLS } else { 1 })
    }
}

/// What each call that began has given by `channel`: printed text, or a line that holds a value.
pub fn given(stdout: &[u8], channel: Channel) -> Vec<Vec<u8>> {
    let answer = |call: &[&[u8]]| {
        // Text that is printed as the program ends follows the harness's lines.
        let mut lines = call.get(1).unwrap_or(&&[][..]).split(|&byte| byte == b'\n');
        match (channel, channel.argument()) {
            (Channel::Printed, _) => call[0].to_vec(),
            (_, Some(index)) => {
                (lines.nth(1).and_then(|line| left_in(line, index))).unwrap_or_default()
            }
            _ => lines.next().unwrap_or_default().to_vec(),
        }
    };
    parts(stdout).chunks(2).map(answer).collect()
}

fn left_in(line: &[u8], index: usize) -> Option<Vec<u8>> {
    let line = line.strip_prefix(b"left ")?;
    let arguments = untyped::split(line).1;
    let list = Value::parse(str::from_utf8(arguments).ok()?).ok()?;
    let argument = list.items()?.get(index)?.literal(Dialect::Python);
    Some([&line[..line.len() - arguments.len()], argument.as_bytes()].concat())
}

/// The answer of each call that began, as the task prints it. Without a `channel`, that is what it printed or, if
/// it printed nothing, what it returned.
pub fn answers(
    stdout: &[u8],
    channel: Option<Channel>,
    task: &TaskSpec,
    expected: &[u8],
) -> Vec<Vec<u8>> {
    let wants_value = task.comparison() == Comparison::Json;
    let lines = given(stdout, channel.unwrap_or(Channel::Returned));
    let answer = |(call, line): (&[&[u8]], Vec<u8>)| match *call {
        [printed, _]
            if channel.map_or(wants_value || printed.is_empty(), |it| {
                it != Channel::Printed
            }) =>
        {
            let (read, literal) = untyped::split(&line);
            let shown = str::from_utf8(literal)
                .map(|literal| show(literal, read, task, &String::from_utf8_lossy(expected)));
            shown.map_or_else(|_| line.clone(), String::into_bytes)
        }
        _ => call[0].to_vec(),
    };
    parts(stdout).chunks(2).zip(lines).map(answer).collect()
}

/// A line that is no value is shown as it is.
fn show(literal: &str, read: Option<Loose>, task: &TaskSpec, expected: &str) -> String {
    let Ok(value) = Value::parse(literal) else {
        return literal.to_owned();
    };
    let wants_value = task.comparison() == Comparison::Json;
    let shown = |value: &Value| match wants_value {
        true => value.literal(Dialect::Json) + "\n",
        false => print(value, &task.prints),
    };
    let Some(read) = read else {
        return shown(&value);
    };
    let as_expected = shown(&read(
        &value,
        &Value::parse(expected).unwrap_or(Value::Null),
    ));
    if wants_value {
        return as_expected;
    }
    // Printed text is seldom a model, so digits are numbers unless another reading gives that text.
    let as_text = shown(&read(&value, &Value::Text(String::new())));
    let fitting = [as_expected, as_text]
        .into_iter()
        .find(|text| text.trim_end() == expected.trim_end());
    fitting.unwrap_or_else(|| shown(&read(&value, &Value::Number(String::new()))))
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
            items
                .iter()
                .map(Value::printed)
                .collect::<Vec<_>>()
                .join(" ")
                + "\n"
        }
        (_, [Printing::Json]) => value.literal(Dialect::Json) + "\n",
        _ => value.printed() + "\n",
    }
}
