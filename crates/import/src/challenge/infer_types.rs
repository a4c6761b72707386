//! Parses the inputs and outputs as values. One type applies to all cases, so `12` among words is a string.

use anyhow::{Result, bail, ensure};

use super::line::TextCase;
use super::literal::{self, means_empty};
use super::validate::unlike_the_others;
use golf_model::value::Value;

/// One side of each case, with its line.
type Column<'a> = [(usize, &'a str)];

/// Parses the arguments of each case. `mentions_lists` decides whether `1 2 3` is one argument or three.
pub(crate) fn inputs(cases: &[TextCase], mentions_lists: bool) -> Result<Vec<Vec<Value>>> {
    let width = cases[0].inputs.len();
    if let Some(odd) = cases.iter().find(|case| case.inputs.len() != width) {
        bail!(
            "line {} has other columns than line {}; write every case in one way",
            odd.line,
            cases[0].line
        );
    }
    let mut rows = vec![Vec::new(); cases.len()];
    for at in 0..width {
        let column: Vec<_> = cases
            .iter()
            .map(|case| (case.line, strip_call(&case.inputs[at], cases)))
            .collect();
        let values = match arguments(&column, mentions_lists).filter(|_| width == 1) {
            Some(values) => values,
            None => single(&column, "input")?
                .into_iter()
                .map(|value| vec![value])
                .collect(),
        };
        rows.iter_mut()
            .zip(values)
            .for_each(|(row, values)| row.extend(values));
    }
    Ok(rows)
}

/// Returns the argument list if every case is a call of the same function, and otherwise the whole input.
fn strip_call<'a>(input: &'a str, cases: &[TextCase]) -> &'a str {
    let call = regex!(r"^([A-Za-z_]\w*\()(.*)\);?$|^(f )([\[\x22].*)$").captures(input);
    let is_usual = |name: &str| {
        cases
            .iter()
            .take(50)
            .all(|case| case.inputs[0].starts_with(name))
    };
    let call = call.map(|call| call.extract().1);
    call.filter(|[name, _]| is_usual(name))
        .map_or(input, |[_, inside]| inside)
}

fn is_number(value: &Value) -> bool {
    matches!(value, Value::Number(_))
}

/// Parses each input as several arguments, if every case has the same number of them.
fn arguments(column: &Column, mentions_lists: bool) -> Option<Vec<Vec<Value>>> {
    let is_tuple = |text: &str| {
        text.starts_with('(') && text.contains(',') && literal::parse_one(text).is_some()
    };
    let are_tuples = column.iter().all(|(_, text)| is_tuple(text));
    let texts: Vec<&str> = column
        .iter()
        .map(|(_, text)| {
            if are_tuples {
                &text[1..text.len() - 1]
            } else {
                *text
            }
        })
        .collect();
    let rows: Option<Vec<Vec<Value>>> = texts.iter().map(|text| literal::parse_row(text)).collect();
    let rows = rows.or_else(|| with_words(&texts))?;
    let width = rows[0].len();
    let is_list = mentions_lists
        && width > 2
        && rows.iter().flatten().all(is_number)
        && !texts[0].contains('=');
    (rows.iter().all(|row| row.len() == width) && !is_list).then_some(rows)
}

/// Parses rows such as `abc, 3`. A value at the same position in every row shows that the rows have several parts.
fn with_words(texts: &[&str]) -> Option<Vec<Vec<Value>>> {
    let mut rows: Vec<Vec<&str>> = texts.iter().map(|text| literal::split(text)).collect();
    // A word that joins the values in every case, such as the `+` in `1 + 2`, is not an argument.
    let joiner = rows[0]
        .get(1)
        .copied()
        .filter(|it| ["and", "+", "-", "*", "x", "/"].contains(it));
    let is_joined = |row: &Vec<&str>| {
        row.get(1).copied() == joiner && literal::parse_one(row[0]).is_some() && row.len() > 2
    };
    if joiner.is_some() && rows.iter().all(is_joined) {
        rows.iter_mut().for_each(|row| _ = row.remove(1));
    }
    let width = rows[0].len();
    let are_named = rows
        .iter()
        .flatten()
        .all(|text| literal::strip_name(text) != *text);
    ((texts.len() > 1 || are_named)
        && (2..=4).contains(&width)
        && rows.iter().all(|row| row.len() == width))
    .then_some(())?;
    let is_value = |at: usize| {
        rows.iter()
            .all(|row| literal::parse_one(literal::strip_name(row[at])).is_some())
    };
    let are_values: Vec<bool> = (0..width).map(is_value).collect();
    let are_words = texts
        .iter()
        .all(|text| regex!(r"^\w+(?:, ?\w+)+$").is_match(text));
    let is_drawn = texts.iter().any(|text| text.contains('\n'))
        && !texts.iter().all(|text| text.contains(['[', '"']));
    ((are_values.contains(&true) || are_words) && !is_drawn).then_some(())?;
    let value = |(text, is_value): (&&str, &bool)| match is_value {
        true => literal::parse_one(literal::strip_name(text)),
        false if are_named => Some(string(literal::strip_name(text))),
        false => Some(string(text)),
    };
    rows.iter()
        .map(|row| row.iter().zip(&are_values).map(value).collect())
        .collect()
}

fn string(text: &str) -> Value {
    Value::Text(match literal::unquote(text) {
        None if means_empty(text) => String::new(),
        inside => inside.unwrap_or_else(|| text.to_owned()),
    })
}

/// Parses one value for each case: a literal, a list without brackets, or an unquoted string.
pub(crate) fn single(column: &Column, what: &str) -> Result<Vec<Value>> {
    let literals: Vec<_> = column
        .iter()
        .map(|(_, text)| literal::parse_one(text).filter(|_| !means_empty(text)))
        .collect();
    if let Some(values) = literals.iter().cloned().collect() {
        return Ok(values);
    }
    if let Some(lists) = bare_lists(column, what)? {
        return Ok(lists);
    }
    let odd = column
        .iter()
        .zip(&literals)
        .filter(|(_, value)| value.is_none())
        .map(|(side, _)| side);
    let is_list = |(side, value): (&(usize, &str), &Option<Value>)| {
        value.as_ref().is_some_and(|value| value.items().is_some())
            && side.1.contains(char::is_alphanumeric)
    };
    let lists = column
        .iter()
        .zip(&literals)
        .filter(|pair| is_list(*pair))
        .count();
    let numbers = literals
        .iter()
        .flatten()
        .filter(|value| is_number(value))
        .count();
    let quoted = literals
        .iter()
        .flatten()
        .filter(|value| matches!(value, Value::Text(_)))
        .count();
    let is_row = |(_, text): &&(usize, &str)| {
        literal::parse_row(text).is_some_and(|row| row.len() > 1 && row.iter().all(is_number))
    };
    let rows = column.iter().filter(is_row).count();
    let are_rows = rows > 0 && (rows + numbers) * 3 >= column.len() * 2;
    for side @ &(line, text) in odd {
        let opens_with_value = literal::split(text)
            .first()
            .is_some_and(|first| *first != text && literal::parse_one(first).is_some());
        let is_broken = regex!(r#"^\[.*[0-9],|^"[^"]*$"#).is_match(text) && !text.contains('\n')
            || regex!(r"^\[[0-9, ]*\],\n").is_match(text);
        let is_placeholder =
            regex!(r"(?i)^[<(]?(?:error|undefined|any(?:thing)?|invalid|n/a|false?y|truthy)\b")
                .is_match(text);
        ensure!(
            !(is_broken
                || (are_rows && !is_row(&side) && !means_empty(text))
                || (lists > 0 && lists * 2 >= column.len() && !means_empty(text))
                || ((numbers + quoted) * 2 >= column.len()
                    && (opens_with_value || is_placeholder))
                || (numbers * 2 > column.len() && text.is_empty())
                || (what == "output" && regex!(r"^\S.* = -?[0-9]+$").is_match(text))),
            unlike_the_others(line, what, text)
        );
    }
    let has_words = (column.iter().zip(&literals))
        .any(|((_, text), value)| value.is_none() && !means_empty(text));
    let value = |&(_, text): &(usize, &str)| match means_empty(text) && lists > 0 && !has_words {
        true => Value::List(Vec::new()),
        false => literal::parse_one(text)
            .filter(|_| lists * 2 >= column.len())
            .unwrap_or_else(|| string(text)),
    };
    Ok(column.iter().map(value).collect())
}

/// Turns `{}` from an empty list into an empty map if the other values are maps.
pub(crate) fn fix_empty_maps<'a>(column: impl Iterator<Item = &'a mut Value>) {
    let (maps, others): (Vec<_>, Vec<_>) = column.partition(|value| matches!(value, Value::Map(_)));
    if !maps.is_empty() && others.iter().all(|value| value.items() == Some(&[])) {
        others
            .into_iter()
            .for_each(|value| *value = Value::Map(Vec::new()));
    }
}

/// Parses `ab, cd` as a list of strings. Numbers with leading zeros are strings too.
pub(crate) fn word_lists(column: &Column) -> Option<Vec<Value>> {
    let texts = || column.iter().map(|(_, text)| *text);
    let is_list = |text: &str| regex!(r"^\w+(?:, \w+)*$").is_match(text);
    let are_words = texts().any(|text| literal::parse_row(text).is_none());
    let are_long = texts().filter(|text| text.contains(',')).count() * 2 >= column.len().max(3);
    let list = |text: &str| Value::List(text.split(", ").map(string).collect());
    (are_words && are_long && texts().all(is_list)).then(|| texts().map(list).collect())
}

/// Parses `1, 2, 3` as a list, and several such lines as a list of lists.
fn bare_lists(column: &Column, what: &str) -> Result<Option<Vec<Value>>> {
    let row = |text: &str| literal::parse_row(if means_empty(text) { "" } else { text });
    let is_multiline = column
        .iter()
        .any(|(_, text)| text.contains('\n') && text.contains([' ', ',']));
    let read = |text: &str| match is_multiline {
        true => text
            .lines()
            .map(|text| row(text).map(Value::List))
            .collect(),
        false => row(text).filter(|_| !text.contains('\n')),
    };
    let Some(rows) = column
        .iter()
        .map(|(_, text)| read(text))
        .collect::<Option<Vec<Vec<Value>>>>()
    else {
        return Ok(None);
    };
    let long: Vec<_> = column
        .iter()
        .zip(&rows)
        .filter(|(_, row)| row.len() > 1)
        .map(|(side, _)| side)
        .collect();
    let Some((line, _)) = long.first() else {
        return Ok(None);
    };
    ensure!(
        !long
            .iter()
            .all(|(_, text)| regex!(r"^[1-9][0-9]{0,2}(?:,[0-9]{3})+$").is_match(text)),
        "line {line}: the {what} may be one number or a list; drop the commas, or put it in brackets"
    );
    let is_mixed = |row: &Vec<Value>| {
        row.iter()
            .any(|value| std::mem::discriminant(value) != std::mem::discriminant(&row[0]))
    };
    let is_apart = |((_, text), row): &(&(usize, &str), &Vec<Value>)| {
        (is_mixed(row) || text.contains("]   ")) && regex!(r"   |^[-0-9.]+ +[\[(]").is_match(text)
    };
    if let Some(((line, _), _)) = column
        .iter()
        .zip(&rows)
        .find(is_apart)
        .filter(|_| what == "output")
    {
        bail!(
            "line {line}: the output may end in a comment; put `#` before it, or brackets around the whole"
        );
    }
    if let Some(odd) = rows
        .iter()
        .position(|row| row.len() != rows[0].len())
        .filter(|_| rows.iter().any(is_mixed))
    {
        bail!(
            "line {} has {} values in its {what} where line {} has {}; put brackets around what is one list",
            column[odd].0,
            rows[odd].len(),
            column[0].0,
            rows[0].len()
        );
    }
    Ok(Some(rows.into_iter().map(Value::List).collect()))
}

/// If most inputs look like numbers but all became strings, returns a note that names the line responsible.
pub(crate) fn why_strings(cases: &[TextCase], inputs: &[Vec<Value>]) -> Option<String> {
    let is_numeral = |case: &&TextCase| {
        literal::parse_one(&case.inputs[0]).is_some_and(|value| is_number(&value))
    };
    let odd = cases.iter().find(|case| !is_numeral(case))?;
    let are_strings = inputs
        .iter()
        .all(|input| matches!(input[..], [Value::Text(_)]));
    (are_strings && cases.iter().filter(is_numeral).count() * 2 > cases.len()).then(|| {
        format!(
            "every input is a string, as the one on line {} is not written as a number",
            odd.line
        )
    })
}

/// Describes the type of the values, such as "a list of integers".
pub(crate) fn describe(values: &[&Value], is_plural: bool) -> String {
    let all =
        |test: fn(&Value) -> bool| !values.is_empty() && values.iter().all(|value| test(value));
    let (noun, rest) = if all(|value| value.items().is_some()) {
        let items = values
            .iter()
            .flat_map(|value| value.items().unwrap_or_default());
        (
            "a list",
            format!(" of {}", describe(&items.collect::<Vec<_>>(), true)),
        )
    } else if all(
        |value| matches!(value, Value::Number(digits) if !digits.contains(['.', 'e', 'E'])),
    ) {
        ("an integer", String::new())
    } else if all(is_number) {
        ("a number", String::new())
    } else if all(|value| matches!(value, Value::Text(_))) {
        ("a string", String::new())
    } else {
        ("a value", String::new())
    };
    match noun.split_once(' ') {
        Some((_, noun)) if is_plural => format!("{noun}s{rest}"),
        _ => format!("{noun}{rest}"),
    }
}
