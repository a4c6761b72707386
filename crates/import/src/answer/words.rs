//! The words, numbers and flags that an answer's header is made of.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::blocks::{CODE_END, CODE_START};
use golf_model::score::claim::Unit;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Number(f64),
    Unit(Unit),
    Plus,
    /// A minus sign, or the dash between a language and its score.
    Dash,
    Times,
    Equals,
    /// A comma or anything else that parts two statements.
    Break,
    Open,
    Close,
    Other,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Word<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: usize,
}

pub(crate) fn split(text: &str) -> Vec<Word<'_>> {
    static WORD: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(concat!(
            r"(?<number>[0-9]{1,3}(?:[,'\u{2009}\u{202f}][0-9]{3})+\b|[0-9]+(?:\.[0-9]+)?)",
            r"(?<suffix>(?:\.[0-9]+)*\pL[\pL0-9]*|(?:\.[0-9]+)+)?",
            r"|(?i:utf-?(?:8|16))|\pL[\pL0-9#]*(?:\+\+[0-9]*)?(?:\.[0-9]+)*|-+>|=>|\S",
        ))
        .unwrap()
    });
    let mut words = Vec::new();
    for found in WORD.captures_iter(text) {
        let word = |kind, part: regex::Match| Word {
            kind,
            text: &text[part.range()],
            start: part.start(),
        };
        let whole = found.get_match();
        let Some(digits) = found.name("number") else {
            words.push(word(kind_of(whole.as_str()), whole));
            continue;
        };
        let plain = digits
            .as_str()
            .replace([',', '\'', '\u{2009}', '\u{202f}'], "");
        let number = word(plain.parse().map_or(Kind::Other, Kind::Number), digits);
        match found
            .name("suffix")
            .map(|suffix| word(kind_of(suffix.as_str()), suffix))
        {
            None => words.push(number),
            Some(unit) if matches!(unit.kind, Kind::Unit(_)) => words.extend([number, unit]),
            Some(_) => words.push(word(Kind::Other, whole)),
        }
    }
    words
}

fn kind_of(word: &str) -> Kind {
    match word.to_lowercase().as_str() {
        "byte" | "bytes" | "b" | "octet" | "octets" => Kind::Unit(Unit::Bytes),
        "char" | "chars" | "character" | "characters" | "codepoints" => {
            Kind::Unit(Unit::Characters)
        }
        "bit" | "bits" => Kind::Unit(Unit::Bits),
        "nibble" | "nibbles" | "nybbles" => Kind::Unit(Unit::Nibbles),
        "keystroke" | "keystrokes" | "keypresses" | "strokes" => Kind::Unit(Unit::Keystrokes),
        "codels" | "tokens" => Kind::Unit(Unit::Other),
        "+" => Kind::Plus,
        "-" | "−" | "–" | "—" => Kind::Dash,
        "*" | "×" => Kind::Times,
        "=" => Kind::Equals,
        "," | ":" | ";" | "|" | "->" | "-->" | "=>" | "→" | "，" => Kind::Break,
        "(" | "[" => Kind::Open,
        ")" | "]" => Kind::Close,
        _ => Kind::Other,
    }
}

/// The header without its flags and its numbers struck out by combining marks, and the flags.
pub(crate) fn take_flags(header: &str) -> (String, Vec<String>) {
    static STRUCK: LazyLock<Regex> = LazyLock::new(|| Regex::new(r".[\u{335}\u{336}]+").unwrap());
    static FLAG: LazyLock<Regex> = LazyLock::new(|| {
        let bare = r"[\s(+](?<bare>--?(?:\pL|0)(?:[^\s,()]*[^\s,():])?)";
        Regex::new(&format!(
            "{CODE_START}(?<code>[^{CODE_END}]*){CODE_END}|{bare}"
        ))
        .unwrap()
    });
    let mut flags = Vec::new();
    let header = STRUCK.replace_all(header, " ");
    let rest = FLAG.replace_all(&header, |found: &Captures| {
        let Some(code) = found.name("code").map(|code| code.as_str()) else {
            flags.push(found["bare"].to_owned());
            return found[0].replace(&found["bare"], " ");
        };
        // A language's name or a score may be set in backticks too.
        if found.get_match().start() == 0 || code.starts_with(|c: char| c.is_ascii_digit()) {
            return code.to_owned();
        }
        let spaced = || code.split_whitespace().map(str::to_owned).collect();
        // Unless something is quoted, a backslash is the flag's own, as in `-F/\d/`.
        let quoted = code.contains(['\'', '"']).then(|| shlex::split(code));
        flags.extend(quoted.flatten().unwrap_or_else(spaced));
        " ".to_owned()
    });
    (rest.replace([CODE_START, CODE_END], ""), flags)
}
