//! Parses and applies one item of the `takes` setting: a value's name and its conversions, as in `text:codes:length`.

use anyhow::{Context, Result};
use serde::Deserialize;

use golf_model::value::Value;

/// The name of an extra argument: an empty string into which a function may write its result.
pub const BUFFER: &str = "buffer";

/// A conversion that is applied to a value before the program gets it.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Conversion {
    /// A string or a number to a list of characters.
    Chars,
    /// A string to a list of code points.
    Codes,
    /// One character to its code point.
    Code,
    /// A string to a list of lines.
    Rows,
    /// A string of digits or a boolean to a number.
    Number,
    /// A number to a string.
    String,
    /// A number to a list of digits.
    Digits,
    /// A list to one value for each item.
    Items,
    /// A table to one value for each column.
    Columns,
    /// The innermost lists to tuples.
    Tuples,
    /// A table to one list, row after row.
    Flat,
    /// A list to a string with newlines between the items.
    Lines,
    /// A list to a string with spaces between the items.
    Words,
    /// A list to a string with commas between the items.
    Commas,
    /// A list to a string with nothing between the items.
    Joined,
    /// A list or a string to its length.
    Length,
    /// A table to the length of its first row.
    Width,
    /// An index that counts from 0 to one that counts from 1.
    Plus1,
    /// An index that counts from 1 to one that counts from 0.
    Minus1,
}

#[derive(Clone, Debug)]
pub(crate) struct Take {
    pub(crate) name: String,
    pub(crate) conversions: Vec<Conversion>,
}

impl Take {
    /// Parses an item. A name among `known` is taken whole, even if it contains a colon.
    pub(crate) fn parse(text: &str, known: &[String]) -> Result<Take> {
        let is_known = known.iter().any(|name| name == text);
        let mut words = text.split(|c| c == ':' && !is_known).map(str::trim);
        let name = words.next().unwrap_or_default().to_owned();
        let change = |word: &str| serde_json::from_value(word.to_lowercase().into());
        let conversions = words.map(change).collect::<Result<_, _>>();
        Ok(Take {
            name,
            conversions: conversions.with_context(|| format!("takes `{text}`"))?,
        })
    }

    /// Applies the conversions. `items` and `columns` turn one value into several.
    pub(crate) fn apply(&self, value: &Value) -> Vec<Value> {
        let mut values = vec![value.clone()];
        for &change in &self.conversions {
            let changed = values
                .iter()
                .flat_map(|value| match (change, value.items()) {
                    (Conversion::Items, Some(items)) => items.to_vec(),
                    (Conversion::Columns, Some(rows)) => match columns(rows) {
                        Some(columns) => columns.into_iter().map(Value::List).collect(),
                        None => vec![value.clone()],
                    },
                    _ => vec![change.apply(value)],
                });
            values = changed.collect();
        }
        values
    }

    pub(crate) fn describe(&self) -> String {
        let conversions = self.conversions.iter().map(|change| change.describe());
        conversions.fold(self.name.clone(), |words, change| {
            change.replace("{}", &words)
        })
    }
}

impl Conversion {
    /// A conversion of strings or numbers applies to every item of a list. Values of other types are unchanged.
    fn apply(self, value: &Value) -> Value {
        let number = |number: usize| Value::Number(number.to_string());
        let each = |text: &str, item: &dyn Fn(char) -> Value| {
            Value::List(text.chars().map(item).collect())
        };
        let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        match (self, value) {
            (Conversion::Chars, Value::Text(text) | Value::Number(text)) => {
                each(text, &|c| Value::Text(c.into()))
            }
            (Conversion::Codes, Value::Text(text)) => each(text, &|c| number(c as usize)),
            (Conversion::Code, Value::Text(text)) if text.chars().count() == 1 => {
                number(text.chars().map(|c| c as usize).sum())
            }
            (Conversion::Rows, Value::Text(text)) => Value::List(Value::lines(text)),
            (Conversion::Number, Value::Text(text)) if is_digits(text) && !text.is_empty() => {
                let zeros = text[..text.len() - 1].bytes().take_while(|&it| it == b'0');
                Value::Number(text[zeros.count()..].into())
            }
            (Conversion::Number, &Value::Bool(truth)) => number(truth.into()),
            (Conversion::String, Value::Number(digits)) => Value::Text(digits.clone()),
            (Conversion::Digits, Value::Number(text) | Value::Text(text)) if is_digits(text) => {
                each(text, &|c| Value::Number(c.into()))
            }
            (Conversion::Plus1, Value::Number(_)) => shifted(value, 1),
            (Conversion::Minus1, Value::Number(_)) => shifted(value, -1),
            (Conversion::Length, Value::Text(text)) => number(text.chars().count()),
            (_, Value::List(items) | Value::Tuple(items)) => match self {
                Conversion::Length => number(items.len()),
                Conversion::Width => {
                    (items.first()).map_or(number(0), |row| Conversion::Length.apply(row))
                }
                Conversion::Flat => {
                    let row = |row: &Value| row.items().map_or(vec![row.clone()], <[_]>::to_vec);
                    Value::List(items.iter().flat_map(row).collect())
                }
                Conversion::Tuples
                    if !items.is_empty() && items.iter().all(|it| it.items().is_none()) =>
                {
                    Value::Tuple(items.clone())
                }
                Conversion::Lines => {
                    let rows: Vec<String> = items.iter().map(|row| joined(row, " ")).collect();
                    Value::Text(rows.join("\n"))
                }
                Conversion::Words => Value::Text(joined(value, " ")),
                Conversion::Commas => Value::Text(joined(value, ",")),
                Conversion::Joined => Value::Text(joined(value, "")),
                _ => Value::List(items.iter().map(|item| self.apply(item)).collect()),
            },
            _ => value.clone(),
        }
    }

    fn describe(self) -> &'static str {
        match self {
            Conversion::Chars => "{} as characters",
            Conversion::Codes => "{} as code points",
            Conversion::Code => "{} as a code point",
            Conversion::Rows => "{} as a list of lines",
            Conversion::Number => "{} as a number",
            Conversion::String => "{} as a string",
            Conversion::Digits => "{} as digits",
            Conversion::Items => "{} item by item",
            Conversion::Columns => "{} column by column",
            Conversion::Tuples => "{} in tuples",
            Conversion::Flat => "{} as one list, row after row",
            Conversion::Lines => "{} as lines",
            Conversion::Words => "{} with spaces between",
            Conversion::Commas => "{} with commas between",
            Conversion::Joined => "{} run together",
            Conversion::Length => "the length of {}",
            Conversion::Width => "the width of {}",
            Conversion::Plus1 => "{} counted from 1",
            Conversion::Minus1 => "{} counted from 0",
        }
    }
}

/// Adds `by` to an integer, or to each integer in a list.
pub(crate) fn shifted(value: &Value, by: i128) -> Value {
    match value {
        Value::Number(digits) => match digits.parse::<i64>() {
            Ok(number) => Value::Number((i128::from(number) + by).to_string()),
            Err(_) => value.clone(),
        },
        Value::List(items) | Value::Tuple(items) => {
            Value::List(items.iter().map(|it| shifted(it, by)).collect())
        }
        _ => value.clone(),
    }
}

/// Transposes a table. `None` unless the rows are lists of the same length.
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
    use golf_model::value::LiteralSyntax;

    #[test]
    fn conversions_combine_and_reach_into_lists() {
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
            assert_eq!(Value::List(given).literal(LiteralSyntax::Python), expected);
        }
        assert!(Take::parse("s:bytes", &[]).is_err());
    }
}
