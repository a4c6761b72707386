//! Parses a program's printed output as a value. The expected value is the guide: it says how deeply the lists are
//! nested and which items are strings.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use golf_model::convention_parts::ResultFormat;
use golf_model::value::Value;

/// Removes the `[1] ` that R prints before each line, or the row and column numbers around a matrix.
pub(crate) fn strip_r_indices(text: &str) -> Cow<'_, str> {
    static INDEX: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?m)^ *\[[0-9]+\] ").unwrap());
    static MARGINS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?m)\A(?: +\[,[0-9]+\])+\n|^ *\[[0-9]+,\] +").unwrap());
    match text.trim_start() {
        start if start.starts_with("[1] ") => INDEX.replace_all(text, ""),
        start if start.starts_with("[,1]") => MARGINS.replace_all(text, ""),
        _ => text.into(),
    }
}

/// Parses a printed literal, which may have any brackets and separators.
pub(crate) fn parse_literal(text: &str) -> Option<Value> {
    Value::parse_lenient(text).ok()
}

/// Splits printed text into the items of a list. The last item is whatever follows the last separator, so it may be
/// empty.
fn split_items<'a>(text: &'a str, how: ResultFormat, expected: &[Value]) -> Vec<&'a str> {
    let is_flat = expected.iter().all(|item| item.items().is_none());
    let is_table =
        |item: &Value| (item.items().into_iter().flatten()).any(|it| it.items().is_some());
    let is_separator = |c: char| !c.is_alphanumeric() && !"-¯_.+".contains(c);
    let mut pieces: Vec<&str> = match how {
        ResultFormat::Joined if is_flat => {
            let characters = text.trim_end_matches('\n').split("");
            return characters.skip(1).collect();
        }
        ResultFormat::Words => text.split(char::is_whitespace).collect(),
        ResultFormat::Commas => return text.split(',').map(str::trim).collect(),
        // An underscore is a minus sign before a number, and a separator after one.
        ResultFormat::Text => (text.split(is_separator))
            .flat_map(|piece| piece.split(move |c| c == '_' && !piece.starts_with('_')))
            .collect(),
        _ if expected.iter().any(is_table) && text.contains("\n\n") => text.split("\n\n").collect(),
        _ if is_flat && expected.iter().all(|item| matches!(item, Value::Number(_))) => {
            text.split('\n').collect()
        }
        _ => return text.split('\n').collect(),
    };
    let last = pieces.pop();
    pieces.retain(|piece| !piece.is_empty());
    pieces.extend(last);
    pieces
}

/// Parses all of `text` as a value with the structure of `expected`. `how` says what separates the items of a list.
pub(crate) fn parse_like(text: &str, how: ResultFormat, expected: &Value) -> Option<Value> {
    let Some(expected_items) = expected.items() else {
        let text = text.strip_suffix('\n').unwrap_or(text);
        return match expected {
            // The final newline may belong to the string.
            Value::Text(wanted) if wanted.strip_suffix('\n') == Some(text) => {
                Some(expected.clone())
            }
            _ => item(text, how, expected),
        };
    };
    let mut pieces = split_items(text, how, expected_items);
    // A trailing separator is allowed, and so is a final newline.
    pieces.pop_if(|last| last.is_empty());
    pieces.pop_if(|last| last.is_empty() && text.ends_with('\n') && expected_items.is_empty());
    if pieces.len() == expected_items.len() + 1 {
        pieces.pop_if(|last| last.is_empty() && how == ResultFormat::Lines);
    }
    items(&pieces, how, expected_items)
}

/// Parses the complete items of a list whose output was cut off, up to as many as `expected` has.
pub(crate) fn parse_prefix(text: &str, how: ResultFormat, expected: &Value) -> Option<Value> {
    let expected_items = expected.items()?;
    let mut pieces = split_items(text, how, expected_items);
    pieces.pop();
    pieces.truncate(expected_items.len());
    items(&pieces, how, expected_items)
}

fn items(pieces: &[&str], how: ResultFormat, expected_items: &[Value]) -> Option<Value> {
    let expected = |index: usize| {
        expected_items
            .get(index)
            .or(expected_items.last())
            .unwrap_or(&Value::Null)
    };
    let items = (pieces.iter().enumerate()).map(|(index, piece)| item(piece, how, expected(index)));
    items.collect::<Option<_>>().map(Value::List)
}

fn item(text: &str, how: ResultFormat, expected: &Value) -> Option<Value> {
    let is_bracketed = text.trim_start().starts_with(Value::OPENING_BRACKETS);
    match expected {
        Value::Text(_) => Some(Value::Text(text.into())),
        Value::List(_) | Value::Tuple(_) if how == ResultFormat::Joined => {
            parse_like(text, how, expected)
        }
        Value::List(_) | Value::Tuple(_) if !is_bracketed => {
            let inner = match text.trim() {
                text if text.contains('\n') => ResultFormat::Lines,
                text if text.contains(',') => ResultFormat::Commas,
                _ => ResultFormat::Words,
            };
            parse_like(text, inner, expected)
        }
        _ => parse_literal(text).or_else(|| Some(Value::Text(text.into()))),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::language::conversions::joined;
    use ResultFormat::*;

    fn value(text: &str) -> golf_model::value::Value {
        golf_model::value::Value::parse(text).unwrap()
    }

    #[test]
    fn a_list_is_read_in_any_plain_format_but_keeps_its_structure() {
        for (text, how, model, is_equal) in [
            ("1 -2 3 \n", Words, "[1, -2, 3]", true),
            ("1 2 3", Words, "[1, -2, 3]", false),
            ("12 3", Words, "[1, 2, 3]", false),
            ("1;2;¯3;", Text, "[1, 2, -3]", true),
            ("1 x 2", Text, "[1, 2]", false),
            ("a b\n\nc\n", Lines, "['a b', '', 'c']", true),
            ("a b c", Words, "['a b', 'c']", false),
            ("1 2\n[3]\n", Lines, "[[1, 2], [3]]", true),
            ("1\n2 3\n", Lines, "[[1, 2], [3]]", false),
            ("10\n01\n", Joined, "[[1, 0], [0, 1]]", true),
            ("\n", Lines, "[]", true),
            ("0\n", Lines, "[]", false),
            (" a\n", Text, "' a'", true),
            ("a \n", Text, "'a'", false),
            ("007", Text, "7", false),
        ] {
            let model = value(model);
            assert_eq!(
                parse_like(text, how, &model) == Some(model),
                is_equal,
                "{text:?}"
            );
        }
    }

    #[test]
    fn literals_may_have_any_brackets() {
        for text in ["⟨ 1 | ⟨ 2 | `a` ⟩ ⟩", "(1 (2 `a`))", "{1L, {2n, '`a`'}}\n"] {
            assert_eq!(
                parse_literal(text),
                Some(value("[1, [2, '`a`']]")),
                "{text}"
            );
        }
        for text in ["[1] [2]", "[1", "1]", "a", ""] {
            assert_eq!(parse_literal(text), None, "{text}");
        }
    }

    #[test]
    fn the_row_and_column_numbers_of_an_r_matrix_are_removed() {
        let printed = "     [,1] [,2]\n[1,]    1    2\n[2,]   30    4\n";
        assert_eq!(strip_r_indices(printed), "1    2\n30    4\n");
    }

    #[test]
    fn a_term_that_was_cut_short_is_not_read() {
        let start = |text| parse_prefix(text, Text, &value("[1, 23]"));
        assert_eq!(start("1,23"), Some(value("[1]")));
        assert_eq!(start("1,23,4"), Some(value("[1, 23]")));
    }

    proptest! {
        #[test]
        fn a_table_reads_back(rows in prop::collection::vec(prop::collection::vec(any::<i8>(), 1..4), 0..4)) {
            let table = value(&format!("{rows:?}"));
            for separator in [" ", ", "] {
                prop_assert_eq!(parse_like(&joined(&table, separator), Lines, &table), Some(table.clone()));
            }
        }

        #[test]
        fn any_text_can_be_tried(text in "[\\[\\]⟨'\\\\, \n1a-]{0,10}") {
            for how in [Text, Lines, Words, Commas, Joined] {
                parse_like(&text, how, &value("[[[1], 'a'], []]"));
            }
        }
    }

    #[test]
    fn an_underscore_separates_numbers_unless_it_is_their_sign() {
        for (text, expected) in [("1_4_", "[1, 4]"), ("_1 4", "[-1, 4]")] {
            let model = super::Value::parse("[1, 4]").unwrap();
            let expected = super::Value::parse(expected).ok();
            assert_eq!(parse_like(text, Text, &model), expected);
        }
    }
}
