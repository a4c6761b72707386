//! Reads a function's answers out of its harness's output, and prints them as the task does.
//!
//! A harness calls the function twice, as it must be reusable. It writes [`MARK`] before each call, and
//! after it the mark again and the returned value.

use crate::course::task::{Comparison, Printing, TaskSpec};
use crate::course::value::{Dialect, Value};

const MARK: &[u8] = b"\x1egolf\x1e";
pub const CALLS: usize = 2;

/// The answer of each call that began: what it printed or, if it printed nothing, what it returned.
pub fn answers(stdout: &[u8], task: &TaskSpec) -> Vec<Vec<u8>> {
    let mut starts: Vec<usize> = (0..stdout.len())
        .filter(|&at| stdout[at..].starts_with(MARK))
        .collect();
    starts.push(stdout.len());
    let parts: Vec<&[u8]> = starts
        .windows(2)
        .map(|pair| {
            stdout
                .get(pair[0] + MARK.len()..pair[1])
                .unwrap_or_default()
        })
        .collect();
    let wants_value = task.comparison() == Comparison::Json;
    let answer = |call: &[&[u8]]| match *call {
        [printed, returned] if wants_value || printed.is_empty() => {
            // Text that is printed as the program ends follows the value's line.
            let line = returned
                .split(|&byte| byte == b'\n')
                .next()
                .unwrap_or_default();
            match str::from_utf8(line)
                .ok()
                .and_then(|line| Value::parse(line).ok())
            {
                Some(value) if wants_value => {
                    format!("{}\n", value.literal(Dialect::Json)).into_bytes()
                }
                Some(value) => print(&value, &task.prints).into_bytes(),
                None => line.to_vec(),
            }
        }
        _ => call[0].to_vec(),
    };
    parts.chunks(2).map(answer).collect()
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
