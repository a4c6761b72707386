//! Coerces a result to the types of the expected value, for languages that cannot express the difference. Perl cannot
//! tell `12` from `"12"`, and Lua cannot tell an empty list from an empty map.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use golf_model::value::Value;

/// Converts its first argument to the types of its second, the expected value.
pub(crate) type Coercion = fn(&Value, &Value) -> Value;

/// Splits a harness's line into the coercion that its prefix asks for, and the literal.
pub(crate) fn split(line: &[u8]) -> (Option<Coercion>, &[u8]) {
    if let Some(value) = line.strip_prefix(b"scalars ") {
        (Some(coerce_scalars), value)
    } else if let Some(value) = line.strip_prefix(b"tables ") {
        (Some(coerce_tables), value)
    } else {
        (None, line)
    }
}

/// Converts between booleans and the numbers 1 and 0.
pub(crate) fn coerce_booleans(value: &Value, expected: &Value) -> Value {
    match (value, expected) {
        (&Value::Bool(truth), Value::Number(_)) => Value::Number(u8::from(truth).to_string()),
        (Value::Number(_), Value::Bool(_)) => coerce_scalars(value, expected),
        _ => coerce_items(value, expected, coerce_booleans),
    }
}

/// Converts between numbers, strings and booleans. If `expected` is a scalar, it applies to every item of a list.
pub(crate) fn coerce_scalars(value: &Value, expected: &Value) -> Value {
    static NUMBER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^-?(0|[1-9][0-9]*)(\.[0-9]+)?(e[-+]?[0-9]+)?$").unwrap());
    match (value, expected) {
        (Value::Text(text), Value::Number(_)) if NUMBER.is_match(text) => {
            Value::Number(text.clone())
        }
        (Value::Number(digits), Value::Text(_)) => Value::Text(digits.clone()),
        (Value::Number(text) | Value::Text(text), Value::Bool(_))
            if ["", "0", "1"].contains(&&**text) =>
        {
            Value::Bool(text == "1")
        }
        _ => coerce_items(value, expected, coerce_scalars),
    }
}

/// Converts a Lua table to a list or a map. A missing entry counts as null.
pub(crate) fn coerce_tables(value: &Value, expected: &Value) -> Value {
    let (Some(mut given), Some(wanted)) = (entries(value), entries(expected)) else {
        return value.clone();
    };
    for (key, _) in wanted.iter().filter(|(_, item)| ***item == Value::Null) {
        given.entry(key.clone()).or_insert(&Value::Null);
    }
    let as_list: Option<Vec<Value>> = expected.items().and_then(|_| {
        (1..=given.len())
            .map(|index| given.get(&index.to_string()).copied().cloned())
            .collect()
    });
    let entry = |(key, &item): (&String, &&Value)| (Value::Text(key.clone()), item.clone());
    let as_map = || Value::Map(given.iter().map(entry).collect());
    let table = as_list.map_or_else(as_map, Value::List);
    coerce_items(&table, expected, coerce_tables)
}

/// The entries of a map, or the items of a list with keys from 1.
fn entries(value: &Value) -> Option<BTreeMap<String, &Value>> {
    let numbered = || (1..).map(|index: usize| index.to_string());
    value
        .by_key()
        .or_else(|| Some(numbered().zip(value.items()?).collect()))
}

/// Coerces each item by the expected item in the same position, or else by the first one.
fn coerce_items(value: &Value, expected: &Value, coerce: Coercion) -> Value {
    match value {
        Value::List(items) | Value::Tuple(items) => {
            let expected_items = expected.items().unwrap_or_default();
            let expected = |at: usize| {
                expected_items
                    .get(at)
                    .or(expected_items.first())
                    .unwrap_or(expected)
            };
            let items = items.iter().enumerate();
            Value::List(items.map(|(at, item)| coerce(item, expected(at))).collect())
        }
        Value::Map(entries) => {
            let expected_items = expected.by_key().unwrap_or_default();
            let expected = |key: &Value| {
                expected_items
                    .get(&key.as_key())
                    .copied()
                    .unwrap_or(expected)
            };
            let entry = |(key, item): &(Value, Value)| (key.clone(), coerce(item, expected(key)));
            Value::Map(entries.iter().map(entry).collect())
        }
        _ => value.clone(),
    }
}
