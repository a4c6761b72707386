//! Parses one value as posts write it.
//!
//! [`Value::parse`] parses each number, escaped string and map. This module adds what people write by hand: lists
//! without commas, bare words, and backslashes that are meant literally.

use regex::Regex;

use golf_model::value::Value;

const MAX_NESTING: usize = 100;

/// Returns the quoted string at the start of the text.
fn quoted(text: &str) -> Option<&str> {
    let string = regex!(r#"^(?s:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|“[^”]*”|‘[^’]*’)"#);
    string.find(text).map(|found| found.as_str())
}

/// Yields each byte offset outside quotes, with the number of brackets that are open before it.
fn unquoted_offsets(text: &str) -> impl Iterator<Item = (usize, isize)> {
    let (mut depth, mut resume, mut before) = (0, 0, ' ');
    text.char_indices()
        .chain([(text.len(), ' ')])
        .filter_map(move |(at, character)| {
            let place = (at >= resume).then_some((at, depth))?;
            match character {
                '[' | '(' | '{' => depth += 1,
                ']' | ')' | '}' => depth -= 1,
                '"' | '\'' | '“' | '‘' if !before.is_alphanumeric() => {
                    resume = at + quoted(&text[at..]).map_or(0, str::len)
                }
                _ => {}
            }
            before = character;
            Some(place)
        })
}

/// The number of opening brackets minus the number of closing ones, outside quotes.
pub(crate) fn bracket_balance(text: &str) -> isize {
    unquoted_offsets(text).last().map_or(0, |(_, depth)| depth)
}

/// Splits the text wherever `gap` matches outside quotes and brackets.
pub(crate) fn split_at<'a>(text: &'a str, gap: &Regex) -> Vec<&'a str> {
    let offsets = unquoted_offsets(text).filter(|&(_, depth)| depth == 0);
    split_at_offsets(text, gap, offsets)
}

/// Splits the text wherever `gap` matches outside quotes.
pub(crate) fn split_outside_quotes<'a>(text: &'a str, gap: &Regex) -> Vec<&'a str> {
    split_at_offsets(text, gap, unquoted_offsets(text))
}

fn split_at_offsets<'a>(
    text: &'a str,
    gap: &Regex,
    offsets: impl Iterator<Item = (usize, isize)>,
) -> Vec<&'a str> {
    let (mut parts, mut start) = (Vec::new(), 0);
    for (at, _) in offsets {
        if at >= start
            && let Some(gap) = gap.find(&text[at..])
        {
            parts.push(&text[start..at]);
            start = at + gap.end();
        }
    }
    parts.push(&text[start..]);
    parts
}

/// Splits a row at its semicolons, or else at its commas, or else at its spaces.
fn split(text: &str) -> Vec<&str> {
    let text = text.trim().trim_end_matches(',');
    let gaps = [regex!(r"^\s*;\s*"), regex!(r"^\s*,\s*"), regex!(r"^\s+")];
    let mut splits = gaps.into_iter().map(|gap| split_at(text, gap));
    let parts = splits.find(|parts| parts.len() > 1);
    parts.unwrap_or_else(|| Vec::from_iter(Some(text).filter(|it| !it.is_empty())))
}

/// Returns the contents of the text if it is exactly one quoted string.
pub(crate) fn unquote(text: &str) -> Option<String> {
    let mut characters = text.chars();
    let (first, last) = (characters.next()?, characters.next_back()?);
    let inside = characters.as_str();
    let is_whole = quoted(text) == Some(text);
    // In a picture such as "/\_/\", a backslash is not an escape.
    let are_escapes = !regex!(r#"\\[\\"'nrt]|\\u[0-9a-fA-F]{4}|\\x[0-9a-fA-F]{2}"#)
        .replace_all(inside, "")
        .contains('\\');
    match Value::parse(text) {
        Ok(Value::Text(parsed)) if is_whole && are_escapes => Some(parsed),
        _ => (is_whole || (first == last && "\"'".contains(first) && !inside.contains(first)))
            .then(|| inside.to_owned()),
    }
}

/// Parses the text as exactly one value.
pub(crate) fn parse_one(text: &str) -> Option<Value> {
    // Text such as `(())` is far more often a string than a tuple.
    if text.starts_with(['(', '{'])
        && text.len() > 2
        && !text.contains(|c: char| c.is_alphanumeric() || ",\"'".contains(c))
    {
        return None;
    }
    let is_shallow = unquoted_offsets(text).all(|(_, depth)| depth <= MAX_NESTING as isize);
    is_shallow.then(|| parse(text.trim()))?
}

fn parse(text: &str) -> Option<Value> {
    if let Some(inside) = unquote(text) {
        return Some(Value::Text(inside));
    }
    if let Some(json) = as_json(text) {
        return Value::parse(&json).ok();
    }
    let brackets = [("[", "]"), ("(", ")"), ("{", "}")];
    let inside = brackets
        .iter()
        .find_map(|(open, close)| text.strip_prefix(open)?.strip_suffix(close))?;
    if unquoted_offsets(inside).any(|(_, depth)| depth < 0) || bracket_balance(inside) != 0 {
        return None;
    }
    match text.starts_with('{').then(|| Value::parse(text)) {
        Some(Ok(map @ Value::Map(_))) if text != "{}" => Some(map),
        _ => list(inside),
    }
}

/// Respells a number, a boolean or null for [`Value::parse`]. Returns `None` for any other text, and for a number
/// with a leading zero, which is a string in a challenge.
fn as_json(text: &str) -> Option<String> {
    let number = regex!(r"^[-−¯]?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?$");
    match text {
        "true" | "True" | "TRUE" | "false" | "False" | "FALSE" => Some(text.to_lowercase()),
        "null" | "None" | "nil" => Some("null".into()),
        _ if regex!(r"^-?\.[0-9]+$").is_match(text) => Some(text.replace('.', "0.")),
        _ => number.is_match(text).then(|| text.replace(['−', '¯'], "-")),
    }
}

/// Parses the text between the brackets of a list.
fn list(inside: &str) -> Option<Value> {
    let items = split(inside);
    let parsed: Vec<Option<Value>> = items.iter().map(|item| parse(item)).collect();
    if parsed.iter().all(Option::is_some) {
        return parsed.into_iter().collect::<Option<_>>().map(Value::List);
    }
    if inside.contains(';') {
        let rows = items
            .iter()
            .map(|row| (!row.contains(';')).then(|| list(row))?);
        return rows.collect::<Option<_>>().map(Value::List);
    }
    // If a list has bare words, all of its items are strings, including numbers.
    let is_word = |item: &&str| regex!(r"^\w[\w '.-]*$").is_match(item) && !item.contains("..");
    let word = |item: &&str| is_word(item).then(|| Value::Text((*item).to_owned()));
    items
        .iter()
        .map(word)
        .collect::<Option<_>>()
        .map(Value::List)
}

/// Whether the text is empty, or is a placeholder such as `(empty)`.
pub(crate) fn means_empty(text: &str) -> bool {
    regex!(
        r"(?i)^(?:[<(\[*]\W*(?:(?:an? |the )?empty(?: \w+)?|nothing|no (?:in|out)put|blank)\W*[>)\]*]|empty (?:string|list)|)$"
    )
    .is_match(text)
}

/// Parses the values on one line, such as `[1, 2], 3` or `1 2`.
pub(crate) fn parse_row(text: &str) -> Option<Vec<Value>> {
    if let Some(value) = parse_one(text) {
        return Some(vec![value]);
    }
    let parts = (!text.contains('\n')).then(|| split(text))?;
    parts.into_iter().map(parse_one).collect()
}

/// Splits one line into its value and the remark that follows, if it has one: a comment, or text in parentheses.
pub(crate) fn split_remark(text: &str) -> Option<(&str, &str)> {
    let remark = regex!(
        r"^(?:\s+(?:#|//|/\*|--\s|<--?\s|←).*\w.*|\s+\([^\s()].*\)\.?|,? (?:because|since) .*)$"
    );
    let mut offsets = unquoted_offsets(text).map(|(at, _)| at);
    let start = offsets.find(|&at| at > 0 && remark.is_match(&text[at..]))?;
    let (value, remark) = text.split_at(start);
    let is_value = value.ends_with([')', ',']) && parse_row(remark).is_some();
    (!is_value && !text.contains('\n') && !value.trim().is_empty())
        .then_some((value.trim(), remark.trim()))
}
