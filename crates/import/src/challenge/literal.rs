//! Values as people write them: JSON, Python, or something between the two.

use regex::Regex;

use super::line::pattern;
use golf_model::value::Value;

const MAX_NESTING: usize = 100;

/// The quoted string that the text opens with.
fn quoted(text: &str) -> Option<&str> {
    let string = pattern!(r#"^(?s:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|“[^”]*”|‘[^’]*’)"#);
    string.find(text).map(|found| found.as_str())
}

/// Each place outside quotes, with the number of brackets that are open before it.
fn places(text: &str) -> impl Iterator<Item = (usize, isize)> {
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

/// How many more brackets it opens than it closes.
pub(crate) fn openness(text: &str) -> isize {
    places(text).last().map_or(0, |(_, depth)| depth)
}

/// Parts the text wherever `gap` matches outside quotes and brackets.
pub(crate) fn split_at<'a>(text: &'a str, gap: &Regex) -> Vec<&'a str> {
    let (mut parts, mut start) = (Vec::new(), 0);
    for (at, depth) in places(text) {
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

/// Parts a row at its line ends or semicolons, or else at its commas, or else at its spaces.
pub(crate) fn split(text: &str) -> Vec<&str> {
    let gaps = [
        pattern!(r"^[ ,]*[\n;]\s*"),
        pattern!(r"^\s*,\s*"),
        pattern!(r"^\s+"),
    ];
    let mut ways = gaps.into_iter().map(|gap| split_at(text.trim(), gap));
    let whole = || split_at(text.trim(), gaps[1]);
    ways.find(|parts| parts.len() > 1).unwrap_or_else(whole)
}

/// The text inside, if all of it is one quoted string.
pub(crate) fn unquote(text: &str) -> Option<String> {
    let mut characters = text.chars();
    let (first, last) = (characters.next()?, characters.next_back()?);
    let inside = characters.as_str();
    let is_whole = quoted(text) == Some(text);
    // In a picture such as "/\_/\" a backslash is itself.
    let are_escapes = !pattern!(r#"\\[\\"'nrt]|\\u[0-9a-fA-F]{4}|\\x[0-9a-fA-F]{2}"#)
        .replace_all(inside, "")
        .contains('\\');
    match Value::parse(text) {
        Ok(Value::Text(parsed)) if is_whole && are_escapes => Some(parsed),
        _ => (is_whole || (first == last && "\"'".contains(first) && !inside.contains(first)))
            .then(|| inside.to_owned()),
    }
}

pub(crate) fn one(text: &str) -> Option<Value> {
    // Round brackets with nothing in them are a string far more often than a tuple.
    if text.starts_with('(')
        && text.len() > 2
        && !text.contains(|c: char| c.is_alphanumeric() || ",\"'".contains(c))
    {
        return None;
    }
    let is_shallow = places(text).all(|(_, depth)| depth <= MAX_NESTING as isize);
    is_shallow.then(|| parse(text.trim()))?
}

fn parse(text: &str) -> Option<Value> {
    if let Some(inside) = unquote(text) {
        return Some(Value::Text(inside));
    }
    if pattern!(r"^[-−¯]?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?$").is_match(text) {
        return Some(Value::Number(text.replace(['−', '¯'], "-")));
    }
    if pattern!(r"^-?\.[0-9]+$").is_match(text) {
        return Some(Value::Number(text.replace('.', "0.")));
    }
    match text {
        "true" | "True" | "TRUE" => return Some(Value::Bool(true)),
        "false" | "False" | "FALSE" => return Some(Value::Bool(false)),
        "null" | "None" | "nil" => return Some(Value::Null),
        "{}" => return Some(Value::List(Vec::new())),
        _ => {}
    }
    let brackets = [("[", "]"), ("(", ")"), ("{", "}")];
    let inside = brackets
        .iter()
        .find_map(|(open, close)| text.strip_prefix(open)?.strip_suffix(close))?;
    if places(inside).any(|(_, depth)| depth < 0) || openness(inside) != 0 {
        return None;
    }
    if let Some(map @ Value::Map(_)) = text
        .starts_with('{')
        .then(|| Value::parse(text).ok())
        .flatten()
    {
        return Some(map);
    }
    list(inside)
}

fn list(inside: &str) -> Option<Value> {
    let by_commas = split_at(inside.trim(), pattern!(r"^\s*,\s*"));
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
    // Bare words, and any numbers among them, are strings.
    let is_word = |item: &&str| pattern!(r"^\w[\w '.-]*$").is_match(item) && !item.contains("..");
    items.iter().all(is_word).then(|| {
        Value::List(
            items
                .iter()
                .map(|item| Value::Text((*item).to_owned()))
                .collect(),
        )
    })
}

/// Whether it is empty, or says so.
pub(crate) fn is_nothing(text: &str) -> bool {
    pattern!(
        r"(?i)^(?:[<(\[]\W*(?:(?:an? )?empty(?: \w+)?|nothing|no (?:in|out)put|blank)\W*[>)\]]|empty (?:string|list)|)$"
    )
    .is_match(text)
}

pub(crate) fn unnamed(text: &str) -> &str {
    let name = pattern!(r"^\s*[A-Za-z_]\w*\s*=\s*").find(text);
    &text[name.map_or(0, |name| name.end())..]
}

/// The values in a row such as `[1, 2], 3`, `1 2` or `n = 1, k = 2`.
pub(crate) fn several(text: &str) -> Option<Vec<Value>> {
    if let Some(value) = one(text) {
        return Some(vec![value]);
    }
    // Commas bind more tightly than spaces in `1,2 3,4`.
    if pattern!(r"^[-0-9.]+(?:,[-0-9.]+)+(?: +[-0-9.]+(?:,[-0-9.]+)+)+$").is_match(text) {
        return text.split_whitespace().map(list).collect();
    }
    // As in `String 1: "ab", String 2: "cd"`.
    let label = pattern!(r"^[A-Za-z]\w*(?: \w+)?: +");
    let parts = split_at(text.trim(), pattern!(r"^,\s*"));
    if parts.len() > 1 && parts.iter().all(|part| label.is_match(part)) {
        return parts
            .iter()
            .map(|part| one(&label.replace(part, "")))
            .collect();
    }
    let is_named = unnamed(text).len() < text.len();
    let text = if is_named {
        pattern!(r"(\w) += +").replace_all(text, "$1=")
    } else {
        text.into()
    };
    split(&text)
        .into_iter()
        .map(|part| one(unnamed(part)))
        .collect()
}

/// Whether it is one value or more.
pub(crate) fn has_values(text: &str) -> bool {
    several(text).is_some_and(|values| !values.is_empty())
}

/// Drops a comment that is marked as one.
pub(crate) fn without_remark(text: &str) -> String {
    let mark = pattern!(r"^\s+(?:#|//|<--?|←)\s?.*\p{L}{2}|^\s{2,}(?:#|//) ?\p{L}.*[0-9]");
    let start =
        places(text).find(|&(at, _)| at > 0 && !text.contains('\n') && mark.is_match(&text[at..]));
    text[..start.map_or(text.len(), |(at, _)| at)].to_owned()
}

/// Drops any comment. After a value, a remark in brackets is one too.
pub(crate) fn without_comment(text: &str) -> String {
    if text.contains('\n') || one(text).is_some() {
        return text.to_owned();
    }
    let mark = pattern!(
        r"^(?:\s+(?:#|//|--|<--?|←|/\*|—|[->] \p{L}|;\s*\p{L})|\s+\(.*\)\.?$|[,;]$|[,.:]? (?:because|since)\b|\. \S+ \p{L}{2}|\. \p{L}+:|\s{2,}\p{L}{2,} )"
    );
    let is_value =
        |text: &str| has_values(text) || pattern!(r"(?i)^(?:truthy|false?y)$").is_match(text);
    let start = places(text).find(|&(at, depth)| depth == 0 && mark.is_match(&text[at..]));
    match start.map(|(at, _)| text.split_at(at)) {
        Some((value, rest))
            if is_value(value) && !(value.ends_with([')', ',']) && one(rest).is_some()) =>
        {
            value.to_owned()
        }
        _ => pattern!(r"\s{2,}\(.*\p{L}{2}.*\)$")
            .replace(&without_remark(text), "")
            .into_owned(),
    }
}
