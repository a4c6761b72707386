//! Reads printed text as a value. The expected value, the model, says how deep its lists go and which items are strings.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use golf_model::parts::ResultAs;
use golf_model::value::Value;

const OPENING: [char; 4] = ['[', '(', '{', '⟨'];
const CLOSING: [char; 4] = [']', ')', '}', '⟩'];
const MAX_NESTING: usize = 100;

/// Without the `[1] ` that R puts before each line, or the numbers around its matrix.
pub(crate) fn unnumbered(text: &str) -> Cow<'_, str> {
    static INDEX: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?m)^ *\[[0-9]+\] ").unwrap());
    static MARGINS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?m)\A(?: +\[,[0-9]+\])+\n|^ *\[[0-9]+,\] +").unwrap());
    match text.trim_start() {
        start if start.starts_with("[1] ") => INDEX.replace_all(text, ""),
        start if start.starts_with("[,1]") => MARGINS.replace_all(text, ""),
        _ => text.into(),
    }
}

/// A number or a truth value as some language prints it.
fn scalar(word: &str) -> Option<Value> {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^([-¯_]?)((?:0|[1-9][0-9]*)(?:\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?[nL]?$")
            .unwrap()
    });
    if let Some(parts) = NUMBER.captures(word) {
        let sign = if parts[1].is_empty() { "" } else { "-" };
        let exponent = parts.get(3).map_or("", |it| it.as_str());
        return Some(Value::Number(format!("{sign}{}{exponent}", &parts[2])));
    }
    match &*word.to_lowercase() {
        "true" => Some(Value::Bool(true)),
        "false" => Some(Value::Bool(false)),
        "null" | "none" | "nil" => Some(Value::Null),
        _ => None,
    }
}

/// A literal with any brackets, whose items are parted by commas, semicolons, bars or spaces.
pub(crate) fn literal(text: &str) -> Option<Value> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[^\s,;|\[\](){}⟨⟩]+|[^\s,;|]"#).unwrap()
    });
    if let Ok(value) = Value::parse(text) {
        return Some(value);
    }
    let mut open = vec![Vec::new()];
    for token in TOKEN.find_iter(text).map(|token| token.as_str()) {
        let item = match token {
            _ if open.len() > MAX_NESTING => return None,
            _ if token.starts_with(OPENING) => {
                open.push(Vec::new());
                continue;
            }
            _ if token.starts_with(CLOSING) => Value::List(open.pop()?),
            _ if token.starts_with(['"', '\'']) => Value::parse(token).ok()?,
            _ if open.len() == 1 => scalar(token)?,
            _ => scalar(token).unwrap_or_else(|| Value::Text(token.into())),
        };
        open.last_mut()?.push(item);
    }
    let [[value]] = &open.iter().map(Vec::as_slice).collect::<Vec<_>>()[..] else {
        return None;
    };
    Some(value.clone())
}

/// The texts of a list's items. The last is what follows the last separator, and may be empty.
fn pieces<'a>(text: &'a str, how: ResultAs, model: &[Value]) -> Vec<&'a str> {
    let is_flat = model.iter().all(|item| item.items().is_none());
    let is_table =
        |item: &Value| (item.items().into_iter().flatten()).any(|it| it.items().is_some());
    let is_foreign = |c: char| !c.is_alphanumeric() && !"-¯_.+".contains(c);
    let mut pieces: Vec<&str> = match how {
        ResultAs::Joined if is_flat => {
            let characters = text.trim_end_matches('\n').split("");
            return characters.skip(1).collect();
        }
        ResultAs::Words => text.split(char::is_whitespace).collect(),
        ResultAs::Commas => return text.split(',').map(str::trim).collect(),
        // An underscore is a minus sign before a number, and a separator after one.
        ResultAs::Text => (text.split(is_foreign))
            .flat_map(|piece| piece.split(move |c| c == '_' && !piece.starts_with('_')))
            .collect(),
        _ if model.iter().any(is_table) && text.contains("\n\n") => text.split("\n\n").collect(),
        _ if is_flat && model.iter().all(|item| matches!(item, Value::Number(_))) => {
            text.split('\n').collect()
        }
        _ => return text.split('\n').collect(),
    };
    let last = pieces.pop();
    pieces.retain(|piece| !piece.is_empty());
    pieces.extend(last);
    pieces
}

/// `text` as a whole, where `how` says what parts the items of a list.
pub(crate) fn read(text: &str, how: ResultAs, model: &Value) -> Option<Value> {
    let Some(models) = model.items() else {
        let text = text.strip_suffix('\n').unwrap_or(text);
        return match model {
            // The newline may be the string's own.
            Value::Text(wanted) if wanted.strip_suffix('\n') == Some(text) => Some(model.clone()),
            _ => item(text, how, model),
        };
    };
    let mut pieces = pieces(text, how, models);
    // A separator may follow the last item, and a newline the whole.
    pieces.pop_if(|last| last.is_empty());
    pieces.pop_if(|last| last.is_empty() && text.ends_with('\n') && models.is_empty());
    if pieces.len() == models.len() + 1 {
        pieces.pop_if(|last| last.is_empty() && how == ResultAs::Lines);
    }
    items(&pieces, how, models)
}

/// The first items of a list that was cut short anywhere: at most as many as the model has.
pub(crate) fn read_start(text: &str, how: ResultAs, model: &Value) -> Option<Value> {
    let models = model.items()?;
    let mut pieces = pieces(text, how, models);
    pieces.pop();
    pieces.truncate(models.len());
    items(&pieces, how, models)
}

fn items(pieces: &[&str], how: ResultAs, models: &[Value]) -> Option<Value> {
    let model = |index: usize| models.get(index).or(models.last()).unwrap_or(&Value::Null);
    let items = (pieces.iter().enumerate()).map(|(index, piece)| item(piece, how, model(index)));
    items.collect::<Option<_>>().map(Value::List)
}

fn item(text: &str, how: ResultAs, model: &Value) -> Option<Value> {
    let is_bracketed = text.trim_start().starts_with(OPENING);
    match model {
        Value::Text(_) => Some(Value::Text(text.into())),
        Value::List(_) | Value::Tuple(_) if how == ResultAs::Joined => read(text, how, model),
        Value::List(_) | Value::Tuple(_) if !is_bracketed => {
            let inner = match text.trim() {
                text if text.contains('\n') => ResultAs::Lines,
                text if text.contains(',') => ResultAs::Commas,
                _ => ResultAs::Words,
            };
            read(text, inner, model)
        }
        _ => literal(text).or_else(|| Some(Value::Text(text.into()))),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::language::takes::joined;
    use ResultAs::*;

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
            assert_eq!(read(text, how, &model) == Some(model), is_equal, "{text:?}");
        }
    }

    #[test]
    fn literals_may_have_any_brackets() {
        for text in ["⟨ 1 | ⟨ 2 | `a` ⟩ ⟩", "(1 (2 `a`))", "{1L, {2n, '`a`'}}\n"] {
            assert_eq!(literal(text), Some(value("[1, [2, '`a`']]")), "{text}");
        }
        for text in ["[1] [2]", "[1", "1]", "a", ""] {
            assert_eq!(literal(text), None, "{text}");
        }
    }

    #[test]
    fn the_margins_of_a_matrix_are_no_part_of_it() {
        let printed = "     [,1] [,2]\n[1,]    1    2\n[2,]   30    4\n";
        assert_eq!(unnumbered(printed), "1    2\n30    4\n");
    }

    #[test]
    fn a_term_that_was_cut_short_is_not_read() {
        let start = |text| read_start(text, Text, &value("[1, 23]"));
        assert_eq!(start("1,23"), Some(value("[1]")));
        assert_eq!(start("1,23,4"), Some(value("[1, 23]")));
    }

    proptest! {
        #[test]
        fn a_table_reads_back(rows in prop::collection::vec(prop::collection::vec(any::<i8>(), 1..4), 0..4)) {
            let table = value(&format!("{rows:?}"));
            for separator in [" ", ", "] {
                prop_assert_eq!(read(&joined(&table, separator), Lines, &table), Some(table.clone()));
            }
        }

        #[test]
        fn any_text_can_be_tried(text in "[\\[\\]⟨'\\\\, \n1a-]{0,10}") {
            for how in [Text, Lines, Words, Commas, Joined] {
                read(&text, how, &value("[[[1], 'a'], []]"));
            }
        }
    }

    #[test]
    fn an_underscore_parts_numbers_unless_it_is_their_sign() {
        for (text, expected) in [("1_4_", "[1, 4]"), ("_1 4", "[-1, 4]")] {
            let model = super::Value::parse("[1, 4]").unwrap();
            let expected = super::Value::parse(expected).ok();
            assert_eq!(read(text, Text, &model), expected);
        }
    }
}
