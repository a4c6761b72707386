//! The named parts of an input, by the kind of input that its task has.

use anyhow::{Context, Result, bail};

use golf_model::task::InputKind;
use golf_model::value::Value;
use golf_runner::language::convention::Values;

/// Values that come in a row get the `names`. Those of an object have their own, and are put in `order`.
pub(crate) fn of(
    kind: InputKind,
    input: &[u8],
    names: &[String],
    order: &[String],
) -> Result<Values> {
    let text =
        str::from_utf8(input).context("an input that is not UTF-8 can only be given on stdin")?;
    let in_a_row = |values: Vec<Value>| {
        let unnamed = (names.len() + 1..).map(|number| format!("arg{number}"));
        names.iter().cloned().chain(unnamed).zip(values).collect()
    };
    Ok(match kind {
        InputKind::None => Vec::new(),
        InputKind::Arguments => in_a_row(Value::lines(text)),
        InputKind::Text => {
            let whole = Value::Text(text.strip_suffix('\n').unwrap_or(text).to_owned());
            vec![(
                names.first().map_or("input", String::as_str).to_owned(),
                whole,
            )]
        }
        InputKind::Json => match Value::parse(text).context("the input is not JSON")? {
            Value::List(arguments) => in_a_row(arguments),
            Value::Map(named) => by_name(named, order)?,
            single => in_a_row(vec![single]),
        },
    })
}

/// Only the last values may be left out, as a gap would pass the next one in the wrong place.
fn by_name(named: Vec<(Value, Value)>, order: &[String]) -> Result<Values> {
    let mut values: Values = named
        .into_iter()
        .map(|(key, value)| (key.printed(), value))
        .collect();
    values.sort_by_key(|(name, _)| {
        order
            .iter()
            .position(|known| known == name)
            .unwrap_or(usize::MAX)
    });
    match values
        .iter()
        .zip(order)
        .find(|((name, _), wanted)| name != *wanted && order.contains(name))
    {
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
    fn an_object_is_passed_by_name_and_an_array_by_place() {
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
