//! Splits an answer's header into words, numbers, operators and flags.

use regex::Captures;

use crate::markup::blocks::{CODE_END, CODE_START};
use golf_model::score::claim::Unit;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum WordKind {
    Number(f64),
    Unit(Unit),
    Plus,
    /// A minus sign, or the dash between a language and its score.
    Dash,
    Times,
    Equals,
    /// A comma or another separator.
    Separator,
    Open,
    Close,
    Other,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Word<'a> {
    pub kind: WordKind,
    pub text: &'a str,
    pub start: usize,
}

pub(crate) fn split(text: &str) -> Vec<Word<'_>> {
    let word_pattern = regex!(concat!(
        r"(?<number>[0-9]{1,3}(?:[,'\u{2009}\u{202f}][0-9]{3})+\b|[0-9]+(?:\.[0-9]+)?)",
        r"(?<suffix>(?:\.[0-9]+)*\pL[\pL0-9]*|(?:\.[0-9]+)+)?",
        r"|(?i:utf-?(?:8|16))|\pL[\pL0-9#]*(?:\+\+[0-9]*)?(?:\.[0-9]+)*|-+>|=>|\S",
    ));
    let mut words = Vec::new();
    for found in word_pattern.captures_iter(text) {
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
        let number = word(
            plain.parse().map_or(WordKind::Other, WordKind::Number),
            digits,
        );
        match found
            .name("suffix")
            .map(|suffix| word(kind_of(suffix.as_str()), suffix))
        {
            None => words.push(number),
            Some(unit) if matches!(unit.kind, WordKind::Unit(_)) => words.extend([number, unit]),
            Some(_) => words.push(word(WordKind::Other, whole)),
        }
    }
    words
}

fn kind_of(word: &str) -> WordKind {
    match word.to_lowercase().as_str() {
        "byte" | "bytes" | "b" | "octet" | "octets" => WordKind::Unit(Unit::Bytes),
        "char" | "chars" | "character" | "characters" | "codepoints" => {
            WordKind::Unit(Unit::Characters)
        }
        "bit" | "bits" => WordKind::Unit(Unit::Bits),
        "nibble" | "nibbles" | "nybbles" => WordKind::Unit(Unit::Nibbles),
        "keystroke" | "keystrokes" | "keypresses" | "strokes" => WordKind::Unit(Unit::Keystrokes),
        "codels" | "tokens" => WordKind::Unit(Unit::Other),
        "+" => WordKind::Plus,
        "-" | "−" | "–" | "—" => WordKind::Dash,
        "*" | "×" => WordKind::Times,
        "=" => WordKind::Equals,
        "," | ":" | ";" | "|" | "->" | "-->" | "=>" | "→" | "，" => WordKind::Separator,
        "(" | "[" => WordKind::Open,
        ")" | "]" => WordKind::Close,
        _ => WordKind::Other,
    }
}

/// Returns the header without its flags, and the flags. Text struck out with combining marks is removed too.
pub(crate) fn take_flags(header: &str) -> (String, Vec<String>) {
    let struck = regex!(r".[\u{335}\u{336}]+");
    const BARE: &str = r"[\s(+](?<bare>--?(?:\pL|0)(?:[^\s,()]*[^\s,():])?)";
    let flag = regex!(&format!(
        "{CODE_START}(?<code>[^{CODE_END}]*){CODE_END}|{BARE}"
    ));
    let mut flags = Vec::new();
    let header = struck.replace_all(header, " ");
    let rest = flag.replace_all(&header, |found: &Captures| {
        let Some(code) = found.name("code").map(|code| code.as_str()) else {
            flags.push(found["bare"].to_owned());
            return found[0].replace(&found["bare"], " ");
        };
        // A language's name or a score may be set in backticks too.
        if found.get_match().start() == 0 || code.starts_with(|c: char| c.is_ascii_digit()) {
            return code.to_owned();
        }
        let spaced = || code.split_whitespace().map(str::to_owned).collect();
        // If nothing is quoted, a backslash is a part of the flag, as in `-F/\d/`.
        let quoted = code.contains(['\'', '"']).then(|| shlex::split(code));
        flags.extend(quoted.flatten().unwrap_or_else(spaced));
        " ".to_owned()
    });
    (rest.replace([CODE_START, CODE_END], ""), flags)
}
