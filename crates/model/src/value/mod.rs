//! The values that programs take and functions return, and how each language writes them.

pub mod number;
mod parse;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// An argument or a result, independent of any language.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// `null`, `None`, `nil` or `undef`.
    Null,
    /// True or false.
    Bool(bool),
    /// A number as it was written, so that no digit of a large integer is lost.
    Number(String),
    /// A string.
    Text(String),
    /// A list or an array.
    List(Vec<Value>),
    /// A tuple. Only Python writes it differently from a list.
    Tuple(Vec<Value>),
    /// Keys and values, in the order in which they were written.
    Map(Vec<(Value, Value)>),
}

/// A syntax for literals.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum LiteralSyntax {
    /// JSON, which is also the default.
    Json,
    /// Python literals, with tuples.
    Python,
    /// Ruby literals.
    Ruby,
    /// Perl literals, with references for lists and maps.
    Perl,
    /// Lua literals, with tables for lists and maps.
    Lua,
}

impl Value {
    /// Returns each line of `text` as a string value.
    pub fn lines(text: &str) -> Vec<Value> {
        text.lines()
            .map(|line| Value::Text(line.to_owned()))
            .collect()
    }

    /// The items of a list or a tuple.
    pub fn items(&self) -> Option<&[Value]> {
        match self {
            Value::List(items) | Value::Tuple(items) => Some(items),
            _ => None,
        }
    }

    /// The items of a list that is not empty and holds only strings.
    pub fn strings(&self) -> Option<Vec<&str>> {
        let items = self.items().filter(|items| !items.is_empty())?;
        let strings = items.iter().map(|item| match item {
            Value::Text(text) => Some(text.as_str()),
            _ => None,
        });
        strings.collect()
    }

    /// The entries of a map, indexed by [`Value::as_key`].
    pub fn by_key(&self) -> Option<BTreeMap<String, &Value>> {
        let Value::Map(entries) = self else {
            return None;
        };
        Some(
            entries
                .iter()
                .map(|(key, item)| (key.as_key(), item))
                .collect(),
        )
    }

    /// The value as a map key. JSON keys are strings, so `1` and `"1"` are the same key.
    pub fn as_key(&self) -> String {
        match self {
            Value::Text(text) => text.clone(),
            other => other.literal(LiteralSyntax::Json),
        }
    }

    /// The value as Python's `print` shows it.
    pub fn printed(&self) -> String {
        match self {
            Value::Text(text) => text.clone(),
            other => other.literal(LiteralSyntax::Python),
        }
    }

    /// The value as source code in `dialect`.
    pub fn literal(&self, dialect: LiteralSyntax) -> String {
        let mut text = String::new();
        self.write(dialect, &mut text);
        text
    }

    fn write(&self, dialect: LiteralSyntax, out: &mut String) {
        use LiteralSyntax::{Json, Lua, Perl, Python, Ruby};
        match (self, dialect) {
            (Value::Null, Json) => out.push_str("null"),
            (Value::Null, Python) => out.push_str("None"),
            (Value::Null, Perl) => out.push_str("undef"),
            (Value::Null, Ruby | Lua) => out.push_str("nil"),
            (Value::Bool(truth), Python) => out.push_str(if *truth { "True" } else { "False" }),
            (Value::Bool(truth), Perl) => out.push(if *truth { '1' } else { '0' }),
            (Value::Bool(truth), _) => out.push_str(if *truth { "true" } else { "false" }),
            // Perl would round a longer integer, and takes a string wherever it takes a number.
            (Value::Number(digits), Perl)
                if number::is_integer(digits)
                    && digits.parse::<i64>().is_err()
                    && digits.parse::<u64>().is_err() =>
            {
                write_text(digits, dialect, out)
            }
            // Lua would read the digits as a float before negating them.
            (Value::Number(digits), Lua) if digits.parse() == Ok(i64::MIN) => {
                out.push_str("math.mininteger")
            }
            (Value::Number(digits), _) => out.push_str(digits),
            (Value::Text(text), _) => write_text(text, dialect, out),
            (Value::Tuple(items), Python) => {
                let close = if items.len() == 1 { ",)" } else { ")" };
                write_all(["(", close], items, out, |item, out| {
                    item.write(dialect, out)
                });
            }
            (Value::List(items) | Value::Tuple(items), _) => {
                let brackets = if dialect == Lua {
                    ["{", "}"]
                } else {
                    ["[", "]"]
                };
                write_all(brackets, items, out, |item, out| item.write(dialect, out));
            }
            (Value::Map(entries), _) => write_all(["{", "}"], entries, out, |(key, value), out| {
                let [before, between] = match dialect {
                    Json | Python => ["", ": "],
                    Ruby | Perl => ["", " => "],
                    Lua => ["[", "] = "],
                };
                out.push_str(before);
                match dialect {
                    Json => write_text(&key.as_key(), dialect, out),
                    _ => key.write(dialect, out),
                }
                out.push_str(between);
                value.write(dialect, out);
            }),
        }
    }
}

fn write_all<T>(
    [open, close]: [&str; 2],
    items: &[T],
    out: &mut String,
    write: impl Fn(&T, &mut String),
) {
    out.push_str(open);
    for (index, item) in items.iter().enumerate() {
        if index > 0 {
            out.push_str(", ");
        }
        write(item, out);
    }
    out.push_str(close);
}

fn write_text(text: &str, dialect: LiteralSyntax, out: &mut String) {
    let python_prefers_double =
        dialect == LiteralSyntax::Python && text.contains('\'') && !text.contains('"');
    let quote =
        if matches!(dialect, LiteralSyntax::Json | LiteralSyntax::Ruby) || python_prefers_double {
            '"'
        } else {
            '\''
        };
    // Between single quotes, Perl takes every other character as it is.
    let verbatim = dialect == LiteralSyntax::Perl;
    out.push(quote);
    for character in text.chars() {
        match character {
            _ if character == quote || character == '\\' => out.extend(['\\', character]),
            '#' if dialect == LiteralSyntax::Ruby => out.push_str("\\#"),
            _ if verbatim || !character.is_ascii_control() => out.push(character),
            '\n' => out.push_str("\\n"),
            '\r' => out.push_str("\\r"),
            '\t' => out.push_str("\\t"),
            _ if dialect == LiteralSyntax::Json => {
                out.push_str(&format!("\\u{:04x}", u32::from(character)))
            }
            _ => out.push_str(&format!("\\x{:02x}", u32::from(character))),
        }
    }
    out.push(quote);
}
