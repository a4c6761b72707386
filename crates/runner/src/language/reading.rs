//! The second half of a convention: where a run's answer is, and which result it stands for.

use anyhow::{Result, bail, ensure};

use super::untyped::{self, Loose};
use super::{Language, plain};
use golf_model::parts::{Channel, ResultAs, Terms, spelled};
use golf_model::submission::Settings;
use golf_model::task::{Kind, TaskSpec};
use golf_model::value::{Value, number};

const USUAL_FALSY: [&str; 5] = ["false", "null", "0", "\"\"", "[]"];

#[derive(Clone, Debug)]
pub struct Reading {
    pub channel: Channel,
    pub how: ResultAs,
    /// The two values of [`ResultAs::Fixed`]: for no, and for yes.
    pub fixed: [Option<String>; 2],
    /// How many terms an endless result is asked for: one more than are known.
    pub(crate) endless: Option<usize>,
    falsy: Vec<String>,
}

impl Reading {
    /// `terms` is the number of a sequence's known terms.
    pub(crate) fn new(
        settings: &Settings,
        task: &TaskSpec,
        language: &Language,
        channel: Channel,
        terms: usize,
    ) -> Result<Reading> {
        let is_decision = task.kind == Some(Kind::Decision);
        let endless = (settings.terms == Some(Terms::Endless)).then_some(terms + 1);
        let fixed = [settings.no.clone(), settings.yes.clone()];
        let how = settings.result_as.unwrap_or(match channel {
            _ if fixed != [None, None] => ResultAs::Fixed,
            _ if is_decision => ResultAs::Truthy,
            Channel::Printed if endless.is_some() || task.kind == Some(Kind::Picture) => {
                ResultAs::Text
            }
            _ => ResultAs::Value,
        });
        ensure!(
            how.decides() == is_decision,
            "a result as `{}` is {} a decision",
            spelled(how),
            if is_decision { "not for" } else { "only for" }
        );
        match &fixed {
            [None, None] if how != ResultAs::Fixed => {}
            _ if how != ResultAs::Fixed => bail!("`yes` and `no` need a result as `fixed`"),
            [Some(no), Some(yes)] => ensure!(!is_same(no, yes), "`yes` and `no` must differ"),
            _ => ensure!(task.free, "a result as `fixed` needs both `yes` and `no`"),
        }
        let usual = || USUAL_FALSY.map(str::to_owned).into();
        Ok(Reading {
            falsy: language.spec.falsy.clone().unwrap_or_else(usual),
            channel,
            how,
            fixed,
            endless,
        })
    }

    pub fn written(&self, how: ResultAs) -> Reading {
        Reading {
            how,
            ..self.clone()
        }
    }

    /// Whether it prints until it is stopped.
    pub(crate) fn is_stopped(&self) -> bool {
        self.endless.is_some() && self.channel == Channel::Printed
    }

    /// An answer as it is shown, and as `yes` and `no` spell it.
    pub fn shown<'a>(&self, answer: &'a [u8]) -> &'a [u8] {
        match self.channel {
            Channel::Printed => answer,
            _ => untyped::split(answer).1,
        }
    }

    /// The result that `answer` stands for, or why it stands for none. `model` is the expected one.
    pub fn result(&self, answer: &[u8], model: &Value) -> Result<Value, String> {
        let is_printed = self.channel == Channel::Printed;
        let text = str::from_utf8(self.shown(answer)).map_err(|_| "the output is not UTF-8")?;
        if !is_printed && text.is_empty() {
            return Err("there is no result".into());
        }
        if self.how.decides() {
            return self.decision(text.trim()).map(Value::Bool);
        }
        let (value, loose) = match is_printed {
            true => (self.printed(text, model), Some(untyped::scalars as Loose)),
            false => (self.returned(text, model)?, untyped::split(answer).0),
        };
        let value = value.ok_or_else(|| match text.trim() {
            "" => "there is no output".to_owned(),
            _ => format!("the result is not given{}", self.manner(" as a value")),
        })?;
        let value = loose.map_or(value.clone(), |read| read(&value, model));
        Ok(untyped::truths(&value, model))
    }

    fn printed(&self, text: &str, model: &Value) -> Option<Value> {
        let bare = plain::unnumbered(text);
        if self.how.is_text() {
            let text = if let Value::Text(_) = model {
                text
            } else {
                &bare
            };
            return match self.endless {
                Some(_) => plain::read_start(text, self.how, model),
                None => plain::read(text, self.how, model),
            };
        }
        // Some languages print a list of one as its item, and an empty one as nothing.
        let value = match (plain::literal(&bare), model.items()) {
            (None, Some([])) if text.trim().is_empty() => model.clone(),
            (Some(item @ Value::Number(_)), Some([_])) => Value::List(vec![item]),
            (value, _) => value?,
        };
        self.converted(value, model)
    }

    fn returned(&self, text: &str, model: &Value) -> Result<Option<Value>, String> {
        let Ok(mut value) = Value::parse(text) else {
            return Ok(None);
        };
        if let Some(count) = self.endless {
            let items = value.items().filter(|items| items.len() == count);
            let items = items.ok_or("the result is not an endless sequence")?;
            value = Value::List(items[..count.min(model.items().map_or(0, <[_]>::len))].into());
        }
        Ok(match value {
            Value::Text(text) if self.how.is_text() => plain::read(&text, self.how, model),
            // A text that is built up by recursion starts as a number.
            Value::Number(text) if self.how.is_text() && model.items().is_some() => {
                plain::read(&text, self.how, model)
            }
            _ if self.how == ResultAs::Text => Some(untyped::scalars(&value, model)),
            _ if self.how.is_text() => None,
            _ => self.converted(value, model),
        })
    }

    /// Puts together each string or number that is given as a list.
    fn converted(&self, value: Value, model: &Value) -> Option<Value> {
        let Some(items) = value.items().filter(|_| self.how != ResultAs::Value) else {
            return (self.how == ResultAs::Value).then_some(value);
        };
        if let Some(models) = model.items() {
            let model = |index: usize| models.get(index).or(models.last()).unwrap_or(&Value::Null);
            let items = items.iter().enumerate();
            let items = items.map(|(index, item)| self.converted(item.clone(), model(index)));
            return items.collect::<Option<_>>().map(Value::List);
        }
        let characters = |items: &[Value]| -> Option<String> {
            let character = |item: &Value| match (self.how, item) {
                (ResultAs::Codes, Value::Number(code)) => char::from_u32(code.parse().ok()?),
                (ResultAs::Codes, _) => None,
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
        Some(match self.how {
            ResultAs::Rows => Value::Text(
                items
                    .iter()
                    .map(row)
                    .collect::<Option<Vec<_>>>()?
                    .join("\n"),
            ),
            ResultAs::Digits => untyped::scalars(&Value::Text(characters(items)?), model),
            _ => Value::Text(characters(items)?),
        })
    }

    fn decision(&self, answer: &str) -> Result<bool, String> {
        let is_falsy = || match self.channel {
            Channel::ExitCode => answer != "0",
            Channel::Printed => {
                let answer = plain::unnumbered(answer);
                let mut falsy = self.falsy.iter();
                answer.is_empty() || falsy.any(|falsy| is_same(falsy, &answer))
            }
            _ => self.falsy.iter().any(|falsy| is_same(falsy, answer)),
        };
        if self.how != ResultAs::Fixed {
            return Ok(is_falsy() == (self.how == ResultAs::Swapped));
        }
        let is_it =
            |fixed: &Option<String>| fixed.as_ref().is_some_and(|it| self.spells(it, answer));
        let place = self.fixed.iter().position(is_it);
        (place.map(|place| place == 1))
            .ok_or("the result is neither of its two fixed values".into())
    }

    /// A returned string may be spelled without its quotes.
    fn spells(&self, fixed: &str, answer: &str) -> bool {
        let is_unquoted = || Value::parse(answer).is_ok_and(|it| it == Value::Text(fixed.into()));
        is_same(fixed, answer) || Value::parse(fixed).is_err() && is_unquoted()
    }

    /// Takes `answer` for the fixed value of this decision, if that is still open and the other is not the same.
    pub fn learn(&mut self, answer: &[u8], decision: bool) {
        let answer = String::from_utf8_lossy(self.shown(answer))
            .trim()
            .to_owned();
        if self.how == ResultAs::Fixed && self.decision(&answer).is_err() {
            self.fixed[usize::from(decision)].get_or_insert(answer);
        }
    }

    /// How the result is written, as words that follow "the result".
    pub(crate) fn manner(&self, for_a_value: &str) -> String {
        let fixed = |at: usize| match self.fixed[at].as_deref() {
            Some("") => "nothing".to_owned(),
            Some(value) => format!("`{}`", value.replace('\n', "\\n")),
            None => "another value".to_owned(),
        };
        match self.how {
            ResultAs::Value => for_a_value,
            ResultAs::Text if self.channel == Channel::Printed => "",
            ResultAs::Text => " as text",
            ResultAs::Lines => " with an item on each line",
            ResultAs::Words => " with spaces between",
            ResultAs::Commas => " with commas between",
            ResultAs::Joined => " run together",
            ResultAs::Chars => " as characters",
            ResultAs::Codes => " as code points",
            ResultAs::Digits => " as digits",
            ResultAs::Rows => " as a list of rows",
            ResultAs::Truthy if self.channel == Channel::ExitCode => {
                "0 for yes and an error for no"
            }
            ResultAs::Swapped if self.channel == Channel::ExitCode => {
                "an error for yes and 0 for no"
            }
            ResultAs::Truthy => "truthy for yes and falsy for no",
            ResultAs::Swapped => "falsy for yes and truthy for no",
            ResultAs::Fixed => return format!("{} for yes and {} for no", fixed(1), fixed(0)),
        }
        .to_owned()
    }
}

/// Whether two texts are one, or spell one value.
pub fn is_same(a: &str, b: &str) -> bool {
    a.trim() == b.trim()
        || match (Value::parse(a), Value::parse(b)) {
            (Ok(Value::Number(a)), Ok(Value::Number(b))) => {
                number::equal(&a, &b) || a.eq_ignore_ascii_case(&b)
            }
            (Ok(a), Ok(b)) => a == b || a.items().is_some() && a.items() == b.items(),
            _ => false,
        }
}
