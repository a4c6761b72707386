//! Splits the text of a case into values and comments.
//!
//! [`Value::parse`] parses each number, escaped string and map. This module guesses the rest: where a row divides, as
//! in `1 2; 3 4`, and whether bare words and backslashes are meant literally.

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
    let (mut parts, mut start) = (Vec::new(), 0);
    for (at, depth) in unquoted_offsets(text) {
        if depth == 0
            && at >= start
            && let Some(gap) = gap.find(&text[at..])
        {
            parts.push(&text[start..at]);
            start = at + gap.end();
        }
    }
    parts.extend(Some(&text[start..]).filter(|last| !last.is_empty()));
    parts
}

/// Splits a row at its line ends or semicolons, or else at its commas, or else at its spaces.
pub(crate) fn split(text: &str) -> Vec<&str> {
    let gaps = [
        regex!(r"^[ ,]*[\n;]\s*"),
        regex!(r"^\s*,\s*"),
        regex!(r"^\s+"),
    ];
    let mut splits = gaps.into_iter().map(|gap| split_at(text.trim(), gap));
    let whole = || split_at(text.trim(), gaps[1]);
    splits.find(|parts| parts.len() > 1).unwrap_or_else(whole)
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
    if text.starts_with('(')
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
    let by_commas = split_at(inside.trim(), regex!(r"^\s*,\s*"));
    let items = if by_commas.len() > 1 && !inside.contains(';') {
        by_commas
    } else {
        split(inside)
    };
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
        r"(?i)^(?:[<(\[]\W*(?:(?:an? )?empty(?: \w+)?|nothing|no (?:in|out)put|blank)\W*[>)\]]|empty (?:string|list)|)$"
    )
    .is_match(text)
}

/// Removes a leading `name =`.
pub(crate) fn strip_name(text: &str) -> &str {
    let name = regex!(r"^\s*[A-Za-z_]\w*\s*=\s*").find(text);
    &text[name.map_or(0, |name| name.end())..]
}

/// Parses the values in a row such as `[1, 2], 3`, `1 2` or `n = 1, k = 2`.
pub(crate) fn parse_row(text: &str) -> Option<Vec<Value>> {
    if let Some(value) = parse_one(text) {
        return Some(vec![value]);
    }
    // Commas bind more tightly than spaces in `1,2 3,4`.
    if regex!(r"^[-0-9.]+(?:,[-0-9.]+)+(?: +[-0-9.]+(?:,[-0-9.]+)+)+$").is_match(text) {
        return text.split_whitespace().map(list).collect();
    }
    // Each value may have a label, as in `String 1: "ab", String 2: "cd"`.
    let label = regex!(r"^[A-Za-z]\w*(?: \w+)?: +");
    let parts = split_at(text.trim(), regex!(r"^,\s*"));
    if parts.len() > 1 && parts.iter().all(|part| label.is_match(part)) {
        return parts
            .iter()
            .map(|part| parse_one(&label.replace(part, "")))
            .collect();
    }
    let is_named = strip_name(text).len() < text.len();
    let text = if is_named {
        regex!(r"(\w) += +").replace_all(text, "$1=")
    } else {
        text.into()
    };
    split(&text)
        .into_iter()
        .map(|part| parse_one(strip_name(part)))
        .collect()
}

/// Whether the text parses as one or more values.
pub(crate) fn has_values(text: &str) -> bool {
    parse_row(text).is_some_and(|values| !values.is_empty())
}

/// Removes a comment that starts with a marker such as `#`, `//` or `<-`.
pub(crate) fn strip_marked_comment(text: &str) -> String {
    let mark = regex!(r"^\s+(?:#|//|<--?|←)\s?.*\p{L}{2}|^\s{2,}(?:#|//) ?\p{L}.*[0-9]");
    let start = unquoted_offsets(text)
        .find(|&(at, _)| at > 0 && !text.contains('\n') && mark.is_match(&text[at..]));
    text[..start.map_or(text.len(), |(at, _)| at)].to_owned()
}

/// Removes any comment. After a value, a remark in brackets counts as a comment too.
pub(crate) fn strip_comment(text: &str) -> String {
    if text.contains('\n') || parse_one(text).is_some() {
        return text.to_owned();
    }
    let mark = regex!(
        r"^(?:\s+(?:#|//|--|<--?|←|/\*|—|[->] \p{L}|;\s*\p{L})|\s+\(.*\)\.?$|[,;]$|[,.:]? (?:because|since)\b|\. \S+ \p{L}{2}|\. \p{L}+:|\s{2,}\p{L}{2,} )"
    );
    let is_value =
        |text: &str| has_values(text) || regex!(r"(?i)^(?:truthy|false?y)$").is_match(text);
    let start =
        unquoted_offsets(text).find(|&(at, depth)| depth == 0 && mark.is_match(&text[at..]));
    match start.map(|(at, _)| text.split_at(at)) {
        Some((value, rest))
            if is_value(value) && !(value.ends_with([')', ',']) && parse_one(rest).is_some()) =>
        {
            value.to_owned()
        }
        _ => regex!(r"\s{2,}\(.*\p{L}{2}.*\)$")
            .replace(&strip_marked_comment(text), "")
            .into_owned(),
    }
}
