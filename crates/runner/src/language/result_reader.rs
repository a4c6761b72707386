//! Converts a run's answer into the value that is compared with the task's result.

use anyhow::{Result, bail, ensure};

use super::conversions::shifted;
use super::harness_output::{self, Coercion};
use super::{Language, plain_text};
use golf_model::convention_parts::{ResultChannel, ResultFormat, SequenceTerms, serialized_name};
use golf_model::submission::Settings;
use golf_model::task::{TaskKind, TaskSpec};
use golf_model::value::{Value, number};

const DEFAULT_FALSY: [&str; 5] = ["false", "null", "0", "\"\"", "[]"];

/// Where a submission's result is, and how it is written.
#[derive(Clone, Debug)]
pub struct ResultReader {
    /// Where the result is.
    pub channel: ResultChannel,
    /// How the result is written.
    pub format: ResultFormat,
    /// For the `fixed` format, the value for no and the value for yes.
    pub fixed: [Option<String>; 2],
    /// The number of terms to take from an endless result, which is one more than the task knows.
    pub(crate) endless: Option<usize>,
    falsy: Vec<String>,
}

impl ResultReader {
    /// `terms` is the number of a sequence's known terms.
    pub(crate) fn new(
        settings: &Settings,
        task: &TaskSpec,
        language: &Language,
        channel: ResultChannel,
        terms: usize,
    ) -> Result<ResultReader> {
        let is_decision = task.kind == Some(TaskKind::Decision);
        let endless = (settings.terms == Some(SequenceTerms::Endless)).then_some(terms + 1);
        let fixed = [settings.no.clone(), settings.yes.clone()];
        let how = settings.result_as.unwrap_or(match channel {
            _ if fixed != [None, None] => ResultFormat::Fixed,
            _ if is_decision => ResultFormat::Truthy,
            ResultChannel::Printed if endless.is_some() || task.kind == Some(TaskKind::Picture) => {
                ResultFormat::Text
            }
            _ => ResultFormat::Value,
        });
        ensure!(
            how.is_decision() == is_decision,
            "a result as `{}` is {} a decision",
            serialized_name(how),
            if is_decision { "not for" } else { "only for" }
        );
        match &fixed {
            [None, None] if how != ResultFormat::Fixed => {}
            _ if how != ResultFormat::Fixed => bail!("`yes` and `no` need a result as `fixed`"),
            [Some(no), Some(yes)] => ensure!(!is_same_value(no, yes), "`yes` and `no` must differ"),
            _ => ensure!(task.free, "a result as `fixed` needs both `yes` and `no`"),
        }
        let usual = || DEFAULT_FALSY.map(str::to_owned).into();
        Ok(ResultReader {
            falsy: language.spec.falsy.clone().unwrap_or_else(usual),
            channel,
            format: how,
            fixed,
            endless,
        })
    }

    /// Returns the same reader with another format.
    pub fn with_format(&self, how: ResultFormat) -> ResultReader {
        ResultReader {
            format: how,
            ..self.clone()
        }
    }

    /// Whether the program prints until the judge stops it.
    pub(crate) fn prints_endlessly(&self) -> bool {
        self.endless.is_some() && self.channel == ResultChannel::Printed
    }

    /// The answer without the harness's coercion prefix, as reports show it and as `yes` and `no` spell it.
    pub fn display_text<'a>(&self, answer: &'a [u8]) -> &'a [u8] {
        match self.channel {
            ResultChannel::Printed => answer,
            _ => harness_output::split(answer).1,
        }
    }

    /// Parses `answer`, or explains why it is not a result. `expected` resolves ambiguous types and nesting.
    pub fn result(&self, answer: &[u8], expected: &Value) -> Result<Value, String> {
        let is_printed = self.channel == ResultChannel::Printed;
        let text =
            str::from_utf8(self.display_text(answer)).map_err(|_| "the output is not UTF-8")?;
        if !is_printed && text.is_empty() {
            return Err("there is no result".into());
        }
        if self.format.is_decision() {
            return self.decision(text.trim()).map(Value::Bool);
        }
        let (value, coercion) = match is_printed {
            true => (
                self.printed(text, expected),
                Some(harness_output::coerce_scalars as Coercion),
            ),
            false => (
                self.returned(text, expected)?,
                harness_output::split(answer).0,
            ),
        };
        let value = value.ok_or_else(|| match text.trim() {
            "" => "there is no output".to_owned(),
            _ => format!(
                "the result is not given{}",
                self.format_phrase(" as a value")
            ),
        })?;
        let value = coercion.map_or(value.clone(), |coerce| coerce(&value, expected));
        Ok(harness_output::coerce_booleans(&value, expected))
    }

    fn printed(&self, text: &str, expected: &Value) -> Option<Value> {
        let bare = plain_text::strip_r_indices(text);
        if self.format.is_text() {
            let text = if let Value::Text(_) = expected {
                text
            } else {
                &bare
            };
            return match self.endless {
                Some(_) => plain_text::parse_prefix(text, self.format, expected),
                None => plain_text::parse_like(text, self.format, expected),
            };
        }
        // Some languages print a list of one as its item, and an empty one as nothing.
        let value = match (plain_text::parse_literal(&bare), expected.items()) {
            (None, Some([])) if text.trim().is_empty() => expected.clone(),
            (Some(item @ Value::Number(_)), Some([_])) => Value::List(vec![item]),
            (value, _) => value?,
        };
        self.reassemble(value, expected)
    }

    fn returned(&self, text: &str, expected: &Value) -> Result<Option<Value>, String> {
        let Ok(mut value) = Value::parse(text) else {
            return Ok(None);
        };
        if let Some(count) = self.endless {
            let items = value.items().filter(|items| items.len() == count);
            let items = items.ok_or("the result is not an endless sequence")?;
            value = Value::List(items[..count.min(expected.items().map_or(0, <[_]>::len))].into());
        }
        Ok(match value {
            Value::Text(text) if self.format.is_text() => {
                plain_text::parse_like(&text, self.format, expected)
            }
            // A string that is built by recursion often starts from a number, and may stay one.
            Value::Number(text) if self.format.is_text() && expected.items().is_some() => {
                plain_text::parse_like(&text, self.format, expected)
            }
            _ if self.format == ResultFormat::Text => {
                Some(harness_output::coerce_scalars(&value, expected))
            }
            _ if self.format.is_text() => None,
            _ => self.reassemble(value, expected),
        })
    }

    /// Reassembles each string or number that was given as a list of characters, codes, digits or rows.
    fn reassemble(&self, value: Value, expected: &Value) -> Option<Value> {
        let items = match self.format {
            ResultFormat::Value => return Some(value),
            ResultFormat::Plus1 => return Some(shifted(&value, -1)),
            ResultFormat::Minus1 => return Some(shifted(&value, 1)),
            _ => value.items()?,
        };
        if let Some(expected_items) = expected.items() {
            let expected = |index: usize| {
                expected_items
                    .get(index)
                    .or(expected_items.last())
                    .unwrap_or(&Value::Null)
            };
            let items = items.iter().enumerate();
            let items = items.map(|(index, item)| self.reassemble(item.clone(), expected(index)));
            return items.collect::<Option<_>>().map(Value::List);
        }
        let characters = |items: &[Value]| -> Option<String> {
            let character = |item: &Value| match (self.format, item) {
                (ResultFormat::Codes, Value::Number(code)) => char::from_u32(code.parse().ok()?),
                (ResultFormat::Codes, _) => None,
                (_, Value::Text(text) | Value::Number(text)) => text.parse().ok(),
                _ => None,
            };
            items.iter().map(character).collect()
        };
        let row = |row: &Value| match row {
            Value::Text(row) | Value::Number(row) => {
                Some(row.strip_suffix('\n').unwrap_or(row).into())
            }
            _ => characters(row.items()?),
        };
        Some(match self.format {
            ResultFormat::Rows => {
                let rows: Option<Vec<String>> = items.iter().map(row).collect();
                Value::Text(rows?.join("\n"))
            }
            ResultFormat::Digits => {
                harness_output::coerce_scalars(&Value::Text(characters(items)?), expected)
            }
            _ => Value::Text(characters(items)?),
        })
    }

    fn decision(&self, answer: &str) -> Result<bool, String> {
        let is_falsy = || match self.channel {
            ResultChannel::ExitCode => answer != "0",
            ResultChannel::Printed => {
                let answer = plain_text::strip_r_indices(answer);
                let mut falsy = self.falsy.iter();
                answer.is_empty() || falsy.any(|falsy| is_same_value(falsy, &answer))
            }
            _ => self.falsy.iter().any(|falsy| is_same_value(falsy, answer)),
        };
        if self.format != ResultFormat::Fixed {
            return Ok(is_falsy() == (self.format == ResultFormat::Swapped));
        }
        let is_it = |fixed: &Option<String>| {
            fixed
                .as_ref()
                .is_some_and(|it| self.matches_fixed(it, answer))
        };
        let place = self.fixed.iter().position(is_it);
        (place.map(|place| place == 1))
            .ok_or("the result is neither of its two fixed values".into())
    }

    /// Whether `answer` is the value `fixed`. The settings may write a returned string without its quotes.
    fn matches_fixed(&self, fixed: &str, answer: &str) -> bool {
        let is_unquoted = || Value::parse(answer).is_ok_and(|it| it == Value::Text(fixed.into()));
        is_same_value(fixed, answer) || Value::parse(fixed).is_err() && is_unquoted()
    }

    /// Records `answer` as the fixed value for `decision`, unless that value is known or `answer` means the opposite.
    pub fn learn(&mut self, answer: &[u8], decision: bool) {
        let answer = String::from_utf8_lossy(self.display_text(answer))
            .trim()
            .to_owned();
        if self.format == ResultFormat::Fixed && self.decision(&answer).is_err() {
            self.fixed[usize::from(decision)].get_or_insert(answer);
        }
    }

    /// Describes the format, in words that follow "the result". `for_a_value` is the phrase for a plain value.
    pub(crate) fn format_phrase(&self, for_a_value: &str) -> String {
        let fixed = |at: usize| match self.fixed[at].as_deref() {
            Some("") => "nothing".to_owned(),
            Some(value) => format!("`{}`", value.replace('\n', "\\n")),
            None => "another value".to_owned(),
        };
        match self.format {
            ResultFormat::Value => for_a_value,
            ResultFormat::Text if self.channel == ResultChannel::Printed => "",
            ResultFormat::Text => " as text",
            ResultFormat::Lines => " with an item on each line",
            ResultFormat::Words => " with spaces between",
            ResultFormat::Commas => " with commas between",
            ResultFormat::Joined => " run together",
            ResultFormat::Chars => " as characters",
            ResultFormat::Codes => " as code points",
            ResultFormat::Digits => " as digits",
            ResultFormat::Rows => " as a list of rows",
            ResultFormat::Plus1 => " counted from 1",
            ResultFormat::Minus1 => " counted from 0",
            ResultFormat::Truthy if self.channel == ResultChannel::ExitCode => {
                "0 for yes and an error for no"
            }
            ResultFormat::Swapped if self.channel == ResultChannel::ExitCode => {
                "an error for yes and 0 for no"
            }
            ResultFormat::Truthy => "truthy for yes and falsy for no",
            ResultFormat::Swapped => "falsy for yes and truthy for no",
            ResultFormat::Fixed => return format!("{} for yes and {} for no", fixed(1), fixed(0)),
        }
        .to_owned()
    }
}

/// Whether two texts are equal, or are literals of equal values.
pub fn is_same_value(a: &str, b: &str) -> bool {
    a.trim() == b.trim()
        || match (Value::parse(a), Value::parse(b)) {
            (Ok(Value::Number(a)), Ok(Value::Number(b))) => {
                number::equal(&a, &b) || a.eq_ignore_ascii_case(&b)
            }
            (Ok(a), Ok(b)) => a == b || a.items().is_some() && a.items() == b.items(),
            _ => false,
        }
}
