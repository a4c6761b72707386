//! One item of `takes`: a value's name, and the changes that it undergoes, as in `text:codes:length`.

use anyhow::{Context, Result};
use serde::Deserialize;

use golf_model::value::Value;

/// Not one of a task's values, but an empty string that a function may fill.
pub const BUFFER: &str = "buffer";

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Change {
    Chars,
    Codes,
    Code,
    Rows,
    Number,
    String,
    Digits,
    Items,
    Columns,
    Tuples,
    Flat,
    Lines,
    Words,
    Commas,
    Joined,
    Length,
    Width,
}

#[derive(Clone, Debug)]
pub struct Take {
    pub(crate) name: String,
    pub(crate) changes: Vec<Change>,
}

impl Take {
    /// `known` names may hold a colon themselves.
    pub(crate) fn parse(text: &str, known: &[String]) -> Result<Take> {
        let is_known = known.iter().any(|name| name == text);
        let mut words = text.split(|c| c == ':' && !is_known).map(str::trim);
        let name = words.next().unwrap_or_default().to_owned();
        let change = |word: &str| serde_json::from_value(word.to_lowercase().into());
        let changes = words.map(change).collect::<Result<_, _>>();
        Ok(Take {
            name,
            changes: changes.with_context(|| format!("takes `{text}`"))?,
        })
    }

    /// What the program gets for `value`: several things if its items are given one by one.
    pub(crate) fn apply(&self, value: &Value) -> Vec<Value> {
        let mut values = vec![value.clone()];
        for &change in &self.changes {
            let changed = values
                .iter()
                .flat_map(|value| match (change, value.items()) {
                    (Change::Items, Some(items)) => items.to_vec(),
                    (Change::Columns, Some(rows)) => match columns(rows) {
                        Some(columns) => columns.into_iter().map(Value::List).collect(),
                        None => vec![value.clone()],
                    },
                    _ => vec![change.apply(value)],
                });
            values = changed.collect();
        }
        values
    }

    pub(crate) fn words(&self) -> String {
        let changes = self.changes.iter().map(|change| change.words());
        changes.fold(self.name.clone(), |words, change| {
            change.replace("{}", &words)
        })
    }
}

impl Change {
    /// A change of strings or numbers reaches all of them in a list. What it is not meant for stays as it is.
    fn apply(self, value: &Value) -> Value {
        let number = |number: usize| Value::Number(number.to_string());
        let each = |text: &str, item: &dyn Fn(char) -> Value| {
            Value::List(text.chars().map(item).collect())
        };
        let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        match (self, value) {
            (Change::Chars, Value::Text(text) | Value::Number(text)) => {
                each(text, &|c| Value::Text(c.into()))
            }
            (Change::Codes, Value::Text(text)) => each(text, &|c| number(c as usize)),
            (Change::Code, Value::Text(text)) if text.chars().count() == 1 => {
                number(text.chars().map(|c| c as usize).sum())
            }
            (Change::Rows, Value::Text(text)) => Value::List(Value::lines(text)),
            (Change::Number, Value::Text(text)) if is_digits(text) && !text.is_empty() => {
                let zeros = text[..text.len() - 1].bytes().take_while(|&it| it == b'0');
                Value::Number(text[zeros.count()..].into())
            }
            (Change::Number, &Value::Bool(truth)) => number(truth.into()),
            (Change::String, Value::Number(digits)) => Value::Text(digits.clone()),
            (Change::Digits, Value::Number(text) | Value::Text(text)) if is_digits(text) => {
                each(text, &|c| Value::Number(c.into()))
            }
            (Change::Length, Value::Text(text)) => number(text.chars().count()),
            (_, Value::List(items) | Value::Tuple(items)) => match self {
                Change::Length => number(items.len()),
                Change::Width => (items.first()).map_or(number(0), |row| Change::Length.apply(row)),
                Change::Flat => {
                    let row = |row: &Value| row.items().map_or(vec![row.clone()], <[_]>::to_vec);
                    Value::List(items.iter().flat_map(row).collect())
                }
                Change::Tuples
                    if !items.is_empty() && items.iter().all(|it| it.items().is_none()) =>
                {
                    Value::Tuple(items.clone())
                }
                Change::Lines => {
                    let rows: Vec<String> = items.iter().map(|row| joined(row, " ")).collect();
                    Value::Text(rows.join("\n"))
                }
                Change::Words => Value::Text(joined(value, " ")),
                Change::Commas => Value::Text(joined(value, ",")),
                Change::Joined => Value::Text(joined(value, "")),
                _ => Value::List(items.iter().map(|item| self.apply(item)).collect()),
            },
            _ => value.clone(),
        }
    }

    fn words(self) -> &'static str {
        match self {
            Change::Chars => "{} as characters",
            Change::Codes => "{} as code points",
            Change::Code => "{} as a code point",
            Change::Rows => "{} as a list of lines",
            Change::Number => "{} as a number",
            Change::String => "{} as a string",
            Change::Digits => "{} as digits",
            Change::Items => "{} item by item",
            Change::Columns => "{} column by column",
            Change::Tuples => "{} in tuples",
            Change::Flat => "{} as one list, row after row",
            Change::Lines => "{} as lines",
            Change::Words => "{} with spaces between",
            Change::Commas => "{} with commas between",
            Change::Joined => "{} run together",
            Change::Length => "the length of {}",
            Change::Width => "the width of {}",
        }
    }
}

/// `None` unless the rows are lists of one length.
pub fn columns(rows: &[Value]) -> Option<Vec<Vec<Value>>> {
    let rows: Vec<&[Value]> = rows.iter().map(Value::items).collect::<Option<_>>()?;
    let width = rows.first()?.len();
    let column = |at: usize| rows.iter().map(|row| row[at].clone()).collect();
    (rows.iter().all(|row| row.len() == width)).then(|| (0..width).map(column).collect())
}

/// The items with `separator` between them. The rows of a table get a line each.
pub(crate) fn joined(value: &Value, separator: &str) -> String {
    let Some(items) = value.items() else {
        return value.printed();
    };
    let is_table = items.iter().any(|item| item.items().is_some());
    let items: Vec<String> = items.iter().map(|item| joined(item, separator)).collect();
    items.join(if is_table { "\n" } else { separator })
}

#[cfg(test)]
mod tests {
    use super::*;
    use golf_model::value::Dialect;

    #[test]
    fn changes_combine_and_reach_into_lists() {
        for (take, value, expected) in [
            ("s:codes", "['aé', '']", "[[[97, 233], []]]"),
            ("s:rows:chars", "'ab\\nc'", "[[['a', 'b'], ['c']]]"),
            ("s:number", "['007', '00', True]", "[[7, 0, 1]]"),
            ("n:digits:items", "120", "[1, 2, 0]"),
            ("m: Words", "[[1, 2], [3]]", "['1 2\\n3']"),
            ("m:columns", "[[1, 2], [3, 4]]", "[[1, 3], [2, 4]]"),
            ("m:tuples", "[[1, 2], [3, 4]]", "[[(1, 2), (3, 4)]]"),
            ("m:width", "['abc', 'def']", "[3]"),
        ] {
            let given = Take::parse(take, &[])
                .unwrap()
                .apply(&Value::parse(value).unwrap());
            assert_eq!(Value::List(given).literal(Dialect::Python), expected);
        }
        assert!(Take::parse("s:bytes", &[]).is_err());
    }
}
