//! Splits an input into named values, according to the task's kind of input.

use anyhow::{Context, Result, bail};

use golf_model::task::InputKind;
use golf_model::value::Value;
use golf_runner::language::convention::Values;

/// Positional values get the `names`. The values of a JSON object keep their keys, and are sorted into `order`.
pub(crate) fn of(
    kind: InputKind,
    input: &[u8],
    names: &[String],
    order: &[String],
) -> Result<Values> {
    let text =
        str::from_utf8(input).context("an input that is not UTF-8 can only be given on stdin")?;
    let positional = |values: Vec<Value>| {
        let unnamed = (names.len() + 1..).map(|number| format!("arg{number}"));
        names.iter().cloned().chain(unnamed).zip(values).collect()
    };
    Ok(match kind {
        InputKind::None => Vec::new(),
        InputKind::Arguments => positional(Value::lines(text)),
        InputKind::Text => {
            let whole = Value::Text(text.strip_suffix('\n').unwrap_or(text).to_owned());
            let name = names.first().map_or("input", String::as_str);
            vec![(name.to_owned(), whole)]
        }
        InputKind::Json => match Value::parse(text).context("the input is not JSON")? {
            Value::List(arguments) => positional(arguments),
            Value::Map(named) => by_name(named, order)?,
            single => positional(vec![single]),
        },
    })
}

/// Only trailing values may be missing, because a gap would shift the next value into the wrong position.
fn by_name(named: Vec<(Value, Value)>, order: &[String]) -> Result<Values> {
    let named = named.into_iter().map(|(key, value)| (key.printed(), value));
    let mut values: Values = named.collect();
    let position = |name: &String| order.iter().position(|known| known == name);
    values.sort_by_key(|(name, _)| position(name).unwrap_or(usize::MAX));
    let mut pairs = values.iter().zip(order);
    match pairs.find(|((name, _), wanted)| name != *wanted && order.contains(name)) {
        Some((_, wanted)) => bail!("the input has no value `{wanted}`"),
        None => Ok(values),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(input: &str, names: &[&str]) -> Result<String> {
        let names: Vec<String> = names.iter().map(|&name| name.into()).collect();
        let values = of(InputKind::Json, input.as_bytes(), &names, &names)?;
        Ok(values
            .iter()
            .map(|(name, value)| format!("{name}={};", value.printed()))
            .collect())
    }

    #[test]
    fn an_object_is_passed_by_name_and_an_array_by_position() {
        assert_eq!(
            read(r#"{"b":3,"c":1,"a":5}"#, &["a", "b"]).unwrap(),
            "a=5;b=3;c=1;"
        );
        assert_eq!(read(r#"{"y":3,"x":5}"#, &[]).unwrap(), "y=3;x=5;");
        assert_eq!(read(r#"{"a":5}"#, &["a", "b"]).unwrap(), "a=5;");
        assert_eq!(read("[3,5]", &["a"]).unwrap(), "a=3;arg2=5;");
        let gap = read(r#"{"b":3}"#, &["a", "b"]).unwrap_err();
        assert_eq!(gap.to_string(), "the input has no value `a`");
    }
}
