//! Finds the one type of a column: the same argument, or the output, of every case.
//!
//! The types are tried in order: a literal, a list without brackets, a matrix, and a string without quotes.

use std::mem::discriminant;

use super::line::{Doubts, Side};
use super::literal::{self, means_empty, parse_one, parse_row};
use golf_model::value::Value;

/// The values of a column.
pub(crate) struct Column {
    pub values: Vec<Value>,
    /// Whether they are strings without quotes, so that any text would have fitted.
    pub is_bare: bool,
}

/// Parses a column. `name` is `input` or `output`. Lines of numbers are a matrix only if `allows_matrices` is set.
pub(crate) fn parse(
    sides: &[Side],
    name: &str,
    allows_matrices: bool,
    doubts: &mut Doubts,
) -> Column {
    let parsed = (literals(sides, name, doubts))
        .or_else(|| lists(sides, name, doubts))
        .or_else(|| allows_matrices.then(|| matrices(sides, name, doubts))?);
    Column {
        is_bare: parsed.is_none(),
        values: parsed.unwrap_or_else(|| strings(sides, name, doubts)),
    }
}

/// Removes the remark after each side that has one. In an input, a value in parentheses is an argument.
pub(crate) fn strip_remarks(sides: &mut [Side], is_input: bool, doubts: &mut Doubts) {
    let changes_case = regex!(
        r"(?i)^\W*or\b|\b(?:either|accept\w*|allowed|ok|okay|fine|optional|bonus|index\w*|also valid|any(?:thing| \w+) (?:is|will|would))\b"
    );
    for side in sides {
        let Some((value, remark)) = literal::split_remark(&side.text) else {
            continue;
        };
        let is_value =
            parse_row(value).is_some() || regex!(r"(?i)^(?:truthy|false?y)$").is_match(value);
        let is_comment = regex!(r"^(?:#|//) ?\S+ \S").is_match(remark);
        let has_words = regex!(r"\p{L}{2}").is_match(remark);
        let is_remark = match is_input {
            true => is_comment || is_value && parse_row(remark).is_none(),
            false => is_value || has_words,
        };
        if is_remark {
            let is_unclear = changes_case.is_match(remark) || !(is_value || is_comment);
            doubts.add_if(
                is_unclear,
                side.line,
                "the end of the line is left out as a remark",
            );
            side.text = value.to_owned();
        }
    }
}

fn lines_where(sides: &[Side], test: impl Fn(&str) -> bool) -> Vec<usize> {
    let matching = sides.iter().filter(|side| test(&side.text));
    matching.map(|side| side.line).collect()
}

fn literals(sides: &[Side], name: &str, doubts: &mut Doubts) -> Option<Vec<Value>> {
    let parse = |side: &Side| match means_empty(&side.text) {
        true => Some(None),
        false => parse_one(side.text.trim_end_matches(',')).map(Some),
    };
    let values = sides.iter().map(parse).collect::<Option<Vec<_>>>()?;
    let first = values.iter().flatten().next()?;
    let has_maps = values.iter().any(|it| matches!(it, Some(Value::Map(_))));
    let empty = match first {
        _ if has_maps => Value::Map(Vec::new()),
        Value::List(_) => Value::List(Vec::new()),
        _ => Value::Text(String::new()),
    };
    let fill = |value: &Option<Value>| match value {
        Some(value) if !has_maps || value.items() != Some(&[]) => value.clone(),
        _ => empty.clone(),
    };
    let values = Vec::from_iter(values.iter().map(fill));
    let others = sides
        .iter()
        .zip(&values)
        .filter(|(_, it)| !has_same_type(it, &values[0]));
    let reason = format!("the {name} has another type than on line {}", sides[0].line);
    doubts.add(others.map(|(side, _)| side.line), &reason);
    Some(values)
}

/// Compares lists by their first items. A list of lists may stand beside a list of anything, as in a ragged list.
fn has_same_type(a: &Value, b: &Value) -> bool {
    match (a.items(), b.items()) {
        (Some([a, ..]), Some([b, ..])) if a.items().is_some() == b.items().is_some() => {
            has_same_type(a, b)
        }
        _ => discriminant(a) == discriminant(b),
    }
}

fn row(text: &str) -> Option<Vec<Value>> {
    parse_row(if means_empty(text) { "" } else { text })
}

/// Parses `1, 2, 3` and `1 2 3` as lists.
fn lists(sides: &[Side], name: &str, doubts: &mut Doubts) -> Option<Vec<Value>> {
    let rows = sides
        .iter()
        .map(|side| row(&side.text))
        .collect::<Option<Vec<_>>>()?;
    let first = rows.iter().flatten().next()?;
    let long = || {
        sides
            .iter()
            .zip(&rows)
            .filter(|(_, row)| row.len() > 1)
            .map(|(side, _)| side)
    };
    let is_number = regex!(r"^-?[0-9]+,[0-9]+$|^-?[1-9][0-9]{0,2}(?:[, ][0-9]{3})+$");
    if long().all(|side| is_number.is_match(&side.text)) {
        let reason = format!("the {name} is read as a list, but may be one number");
        doubts.add(long().map(|side| side.line), &reason);
    }
    let is_mixed = |row: &Vec<Value>| row.iter().any(|it| discriminant(it) != discriminant(first));
    let mixed = sides.iter().zip(&rows).filter(|(_, row)| is_mixed(row));
    let reason = format!("the {name} is read as a list of values of different types");
    doubts.add(mixed.map(|(side, _)| side.line), &reason);
    let is_rare = long().count() * 3 < sides.len();
    let reason = format!("the {name} has several values, so every {name} is read as a list");
    doubts.add(long().filter(|_| is_rare).map(|side| side.line), &reason);
    Some(rows.into_iter().map(Value::List).collect())
}

/// Parses lines of values as a list of rows.
fn matrices(sides: &[Side], name: &str, doubts: &mut Doubts) -> Option<Vec<Value>> {
    let parse = |side: &Side| side.text.lines().map(row).collect::<Option<Vec<_>>>();
    let matrices = sides.iter().map(parse).collect::<Option<Vec<_>>>()?;
    matrices.iter().flatten().find(|row| row.len() > 1)?;
    let is_ragged = |rows: &Vec<Vec<Value>>| rows.iter().any(|row| row.len() != rows[0].len());
    let ragged = sides
        .iter()
        .zip(&matrices)
        .filter(|(_, rows)| is_ragged(rows));
    let reason = format!("the {name} is read as a matrix, but its rows differ in length");
    doubts.add(ragged.map(|(side, _)| side.line), &reason);
    let matrix = |rows: Vec<Vec<Value>>| Value::List(rows.into_iter().map(Value::List).collect());
    Some(matrices.into_iter().map(matrix).collect())
}

fn strings(sides: &[Side], name: &str, doubts: &mut Doubts) -> Vec<Value> {
    let mut doubt = |test: &dyn Fn(&str) -> bool, what: &str| {
        doubts.add(
            lines_where(sides, test),
            &format!("the {name} is read as a string, but {what}"),
        );
    };
    let count = |test: &dyn Fn(&str) -> bool| lines_where(sides, test).len();
    let is_value = |text: &str| {
        !means_empty(text) && parse_row(text).is_some() && text.contains(char::is_alphanumeric)
    };
    let is_digits = |text: &str| regex!(r"^[0-9]*$").is_match(text);
    let has_literals = count(&|text| is_value(text) && text.contains(['[', '"', '\''])) > 0;
    let is_binary =
        count(&|text| regex!(r"^[01]*$").is_match(text) || means_empty(text)) == sides.len();
    let has_padding = count(&is_digits) == sides.len() && count(&|text| text.starts_with('0')) > 1;
    if has_literals || count(&is_value) * 2 >= sides.len() && !is_binary && !has_padding {
        doubt(
            &|text| !is_value(text) && !means_empty(text),
            "others look like values",
        );
    }
    let on_one_line = |pattern: &'static regex::Regex| {
        move |text: &str| !text.contains('\n') && !means_empty(text) && pattern.is_match(text)
    };
    let is_broken = regex!(
        r#"^[\[({"'“].*[0-9"'\]], ?\S|^["“]|\\n|^\w+ ?= |^<\w.*>$|https?://|\.\.\.|…|&\w+;"#
    );
    doubt(&on_one_line(is_broken), "may be a value or a description");
    let has_parts = regex!(r"\S(?:\s{2,}|\t| \| |; | [-=]+> )\S");
    doubt(&on_one_line(has_parts), "may have several parts");
    if count(&on_one_line(regex!(r"\w, ?\w"))) * 2 > sides.len() {
        doubt(&on_one_line(regex!(",")), "may be a list");
    }
    let ends_in_number = regex!(r"\p{L}\S*,? +-?[0-9]+$|^-?[0-9]+,? +\S*\p{L}");
    if count(&on_one_line(ends_in_number)) == sides.len() && name == "input" {
        doubt(&|_| true, "may have several parts");
    }
    if name == "output" {
        let has_many_words = |text: &str| !text.contains('\n') && text.split(' ').count() > 3;
        let are_others_words = count(&|text| text.contains(' ')) == count(&has_many_words)
            && count(&has_many_words) * 2 < sides.len();
        doubt(
            &|text| text == "-1" || are_others_words && has_many_words(text),
            "may be a value or a description",
        );
        let is_remark = regex!(
            r"(?i) or | = | - |^\w+: |\(\p{L}{2}|^\W*(?:error|undefined|any(?:thing)?|invalid|n/a|none|nothing|empty|false?y?|true|truthy)\b|^[-0-9./]+,? +\S|^[-0-9.]+[/^*][-0-9.]+$"
        );
        doubt(&on_one_line(is_remark), "may be a value or a description");
    }
    let is_mixed = |text: &str| {
        regex!(r"\p{Ll}{2} \p{L}{2,} \p{Ll}{2}").is_match(text)
            && !text.lines().all(|it| it.contains(char::is_alphabetic))
    };
    doubt(
        &|text| {
            text.contains('\n')
                && (is_mixed(text)
                    || regex!(r"(?m)^\s*\[.*,|^\w+ ?[=:] |\s(?:#|//|<-+|[-=]+>) \w|\(\p{Ll}{2,} ")
                        .is_match(text))
        },
        "may hold other values or remarks",
    );
    let is_long = |text: &str| {
        text.contains('\n') && text.lines().any(|it| it.len() > 70 && !it.contains("  "))
    };
    doubt(&is_long, "its lines may only be wrapped");
    let string = |side: &Side| match literal::unquote(&side.text) {
        _ if means_empty(&side.text) => String::new(),
        inside => inside.unwrap_or_else(|| side.text.clone()),
    };
    sides.iter().map(string).map(Value::Text).collect()
}
