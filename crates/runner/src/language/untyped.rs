//! Perl cannot tell `12` from `"12"`, nor Lua `[]` from `{}`. Their results are read the way that the
//! expected value, the model, is written.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use golf_model::value::Value;

/// Reads a value the way that a model is written.
pub(crate) type Loose = fn(&Value, &Value) -> Value;

/// A harness's line as the reading that it asks for, and its value.
pub(crate) fn split(line: &[u8]) -> (Option<Loose>, &[u8]) {
    match (
        line.strip_prefix(b"scalars "),
        line.strip_prefix(b"tables "),
    ) {
        (Some(value), _) => (Some(scalars), value),
        (_, Some(value)) => (Some(tables), value),
        _ => (None, line),
    }
}

/// True is 1 and false is 0, where output is free.
pub(crate) fn truths(value: &Value, model: &Value) -> Value {
    match (value, model) {
        (&Value::Bool(truth), Value::Number(_)) => Value::Number(u8::from(truth).to_string()),
        (Value::Number(_), Value::Bool(_)) => scalars(value, model),
        _ => inside(value, model, truths),
    }
}

/// A scalar is a number, a string or a truth value. A model that is no list or map holds for every item.
pub(crate) fn scalars(value: &Value, model: &Value) -> Value {
    static NUMBER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^-?(0|[1-9][0-9]*)(\.[0-9]+)?(e[-+]?[0-9]+)?$").unwrap());
    match (value, model) {
        (Value::Text(text), Value::Number(_)) if NUMBER.is_match(text) => {
            Value::Number(text.clone())
        }
        (Value::Number(digits), Value::Text(_)) => Value::Text(digits.clone()),
        (Value::Number(text) | Value::Text(text), Value::Bool(_))
            if ["", "0", "1"].contains(&&**text) =>
        {
            Value::Bool(text == "1")
        }
        _ => inside(value, model, scalars),
    }
}

/// A table is a list or a map, and holds `nil` wherever it holds nothing.
pub(crate) fn tables(value: &Value, model: &Value) -> Value {
    let (Some(mut given), Some(wanted)) = (entries(value), entries(model)) else {
        return value.clone();
    };
    for (key, _) in wanted.iter().filter(|(_, item)| ***item == Value::Null) {
        given.entry(key.clone()).or_insert(&Value::Null);
    }
    let as_list: Option<Vec<Value>> = model.items().and_then(|_| {
        (1..=given.len())
            .map(|index| given.get(&index.to_string()).copied().cloned())
            .collect()
    });
    let as_map = || {
        given
            .iter()
            .map(|(key, &item)| (Value::Text(key.clone()), item.clone()))
            .collect()
    };
    inside(
        &as_list.map_or_else(|| Value::Map(as_map()), Value::List),
        model,
        tables,
    )
}

/// The items of a list count from 1.
fn entries(value: &Value) -> Option<BTreeMap<String, &Value>> {
    let numbered = || (1..).map(|index: usize| index.to_string());
    value
        .by_key()
        .or_else(|| Some(numbered().zip(value.items()?).collect()))
}

/// Reads each item by the model's item in the same place, or else by its first.
fn inside(value: &Value, model: &Value, read: Loose) -> Value {
    match value {
        Value::List(items) | Value::Tuple(items) => {
            let models = model.items().unwrap_or_default();
            let model = |index: usize| models.get(index).or(models.first()).unwrap_or(model);
            Value::List(
                items
                    .iter()
                    .enumerate()
                    .map(|(index, item)| read(item, model(index)))
                    .collect(),
            )
        }
        Value::Map(entries) => {
            let models = model.by_key().unwrap_or_default();
            let model = |key: &Value| models.get(&key.as_key()).copied().unwrap_or(model);
            Value::Map(
                entries
                    .iter()
                    .map(|(key, item)| (key.clone(), read(item, model(key))))
                    .collect(),
            )
        }
        _ => value.clone(),
    }
}
