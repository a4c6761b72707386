//! Splits an input into lines, builds error messages, and prints lists as Python does.

use std::fmt::{self, Display, Write};
use std::ops::RangeInclusive;

use super::InputError;

/// The lines of an input, without a BOM, spaces at their ends or blank lines after the last.
/// There is always at least one.
pub(crate) fn clean_lines(text: &str) -> Result<Vec<&str>, InputError> {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text).trim_end();
    if text.is_empty() {
        return Err(input_error(1, "the input is empty"));
    }
    Ok(text.lines().map(str::trim_end).collect())
}

pub(crate) fn input_error(line: usize, rule: impl Into<String>) -> InputError {
    let rule = rule.into();
    InputError { line, rule }
}

/// Checks that a row is made of the `allowed` characters, which must be ASCII.
pub(crate) fn check_cells(line: usize, row: &str, allowed: &str) -> Result<(), InputError> {
    let is_allowed = |byte: u8| allowed.bytes().any(|cell| cell == byte);
    let Some(at) = row.bytes().position(|byte| !is_allowed(byte)) else {
        return Ok(());
    };
    let (found, column) = (row[at..].chars().next().unwrap_or_default(), at + 1);
    let rule = format!("found {found:?} in column {column} where only {allowed:?} are allowed");
    Err(input_error(line, rule))
}

/// Reads the whole number called `name` and checks its range.
pub(crate) fn number(
    line: usize,
    name: &str,
    text: &str,
    range: RangeInclusive<usize>,
) -> Result<usize, InputError> {
    let text = text.trim();
    match text.parse() {
        Ok(value) if range.contains(&value) => Ok(value),
        _ => {
            let (low, high, found) = (range.start(), range.end(), quoted(text));
            let rule = format!("{name} must be a whole number from {low} to {high}, not {found}");
            Err(input_error(line, rule))
        }
    }
}

/// The start of a user's text, made safe to show in a terminal.
pub(crate) fn quoted(text: &str) -> String {
    const SHOWN: usize = 24;
    match text.char_indices().nth(SHOWN) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}

pub(crate) fn in_words(count: usize) -> String {
    let words = "no one two three four five six seven eight nine ten eleven twelve";
    let word = words.split(' ').nth(count);
    word.map_or_else(|| count.to_string(), str::to_owned)
}

/// "one row", "nine rows", "100 rows".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    let plural = if count == 1 { "" } else { "s" };
    format!("{} {noun}{plural}", in_words(count))
}

/// `[a, b, c]` and a newline.
pub(crate) fn python_list(items: impl IntoIterator<Item = impl Display>) -> String {
    let mut text = String::from("[");
    let mut separator = "";
    for item in items {
        write!(text, "{separator}{item}").expect("a string accepts any write");
        separator = ", ";
    }
    text + "]\n"
}

/// Displays as Python prints a tuple of two numbers.
pub(crate) struct Pair(pub usize, pub usize);

impl Display for Pair {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "({}, {})", self.0, self.1)
    }
}
