//! Measures a program in every accepted way. A claimed score is false only if none of the ways gives it.

use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

use super::claim::{Claim, Unit};
use super::code_page::CodePage;
use super::{Size, flag_cost, keys, listing};

/// A way in which a language's golfers count a program, besides its code page and UTF-8.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum CountingMethod {
    /// The language reads bytes, so a file may be saved in Latin-1.
    #[serde(rename = "latin-1")]
    Latin1,
    /// Two bytes for each UTF-16 code unit.
    #[serde(rename = "utf-16")]
    Utf16,
    /// Two bytes for each line end.
    Crlf,
    /// One byte for each character, even outside the code page.
    Characters,
    /// One byte for each key, where `<Esc>` and `<C-r>` name keys.
    Keystrokes,
    /// The bytes of a hex listing.
    Listing,
    /// Programs are stored in another form than posts show, so a claim cannot be checked exactly.
    Tokens,
}

/// The most characters that a token or a compressed encoding is assumed to fit in a byte.
const MAX_CHARS_PER_BYTE: f64 = 16.0;

/// How one language is counted. The default is for a language that golf does not know.
#[derive(Default)]
pub struct CountingRules<'a> {
    /// Whether golf has a definition of the language.
    pub is_known: bool,
    /// The language's code page.
    pub page: Option<CodePage>,
    /// The additional ways in which the language may be counted.
    pub ways: &'a [CountingMethod],
    /// If set, programs are digits in this base, and so take less than a byte for each character.
    pub alphabet: Option<u32>,
}

/// The length of a program by one way of counting.
#[derive(Debug)]
pub struct Measurement {
    /// The length in the claim's unit.
    pub length: f64,
    /// Completes the sentence "it is counted ...". Empty for the default way.
    pub how: &'static str,
    /// Names the part of the text that was not counted, if any.
    pub without: Option<String>,
}

impl CountingRules<'_> {
    /// Measures the code in the claim's unit in every accepted way, the default way first.
    pub fn measurements(&self, code: &[u8], claim: &Claim) -> Vec<Measurement> {
        let measure = |(length, how), without| Measurement {
            length,
            how,
            without,
        };
        let whole = self.lengths(code, claim).into_iter();
        let mut measures: Vec<Measurement> = whole.map(|it| measure(it, None)).collect();
        for (rest, extra, what) in str::from_utf8(code)
            .map(without_uncounted_parts)
            .unwrap_or_default()
        {
            let lengths = self.lengths(rest.as_bytes(), claim).into_iter();
            let shorter = lengths.map(|(length, how)| (length + extra as f64, how));
            measures.extend(shorter.map(|it| measure(it, Some(what.clone()))));
        }
        measures
    }

    fn lengths(&self, code: &[u8], claim: &Claim) -> Vec<(f64, &'static str)> {
        let size = Size::of(code, self.page.as_ref());
        let text = String::from_utf8_lossy(code);
        let unit = claim.unit.unwrap_or(Unit::Bytes);
        let mut counts = Vec::new();
        let mut lengths = Vec::new();
        if let Some(in_a_byte) = unit.per_byte() {
            let bytes = self.byte_counts(code, &text, &size).into_iter();
            lengths.extend(bytes.map(|(bytes, how)| (bytes as f64 * in_a_byte, how)));
            let digits = |base: u32| size.chars as f64 * f64::from(base).log2() / 8.0 * in_a_byte;
            let base = self.alphabet_for(&text, claim);
            lengths.extend(base.map(|base| (digits(base), "at less than a byte a character")));
        }
        match claim.unit {
            Some(Unit::Characters) => counts.push((size.chars, "")),
            None => counts.push((size.chars, "in characters")),
            _ => {}
        }
        if unit == Unit::Keystrokes || (self.has(CountingMethod::Keystrokes) && unit != Unit::Other)
        {
            counts.extend(keys::counts(&text).map(|keys| (keys, "with one for each named key")));
        }
        lengths.extend(counts.into_iter().map(|(length, how)| (length as f64, how)));
        lengths
    }

    fn has(&self, way: CountingMethod) -> bool {
        self.ways.contains(&way)
    }

    /// The size of the language's alphabet. For an unknown language, it is inferred from the claim or the code.
    fn alphabet_for(&self, text: &str, claim: &Claim) -> Option<u32> {
        let is_binary = text.bytes().all(|byte| byte == b'0' || byte == b'1');
        let shown = match claim.unit {
            _ if is_binary && is_dense(claim) && claim.unit != Some(Unit::Nibbles) => Some(2),
            Some(Unit::Nibbles) => Some(16),
            _ => None,
        };
        let told = claim.alphabet.or(shown).filter(|_| !self.is_known);
        self.alphabet.or(told).filter(|&base| base > 1)
    }

    fn byte_counts(&self, code: &[u8], text: &str, size: &Size) -> Vec<(usize, &'static str)> {
        let mut counts = vec![(size.bytes, ""), (code.len(), "as UTF-8")];
        for way in self.ways {
            counts.extend(match way {
                CountingMethod::Latin1 if text.chars().all(|c| c <= '\u{ff}') => {
                    Some((size.chars, "as Latin-1"))
                }
                CountingMethod::Utf16 => Some((2 * text.encode_utf16().count(), "as UTF-16")),
                CountingMethod::Crlf => Some((
                    size.bytes + text.matches('\n').count(),
                    "with CRLF line ends",
                )),
                CountingMethod::Characters => Some((
                    size.chars,
                    "as one byte a character; the code page was not checked",
                )),
                _ => None,
            });
        }
        if self.has(CountingMethod::Listing)
            || ((!self.is_known || self.page.is_some()) && listing::is_spaced_hex(text))
        {
            let listed = listing::lengths(text).into_iter();
            counts.extend(listed.map(|bytes| (bytes, "as the bytes that its hex lists")));
        }
        counts
    }

    /// Explains why a claim that matches no measurement could still be true.
    pub fn why_unverifiable(&self, code: &[u8], claim: &Claim) -> Option<&'static str> {
        let chars = Size::of(code, None).chars as f64;
        let unit = claim.unit.unwrap_or(Unit::Bytes);
        let bytes = claim.total / unit.per_byte().unwrap_or(1.0);
        let is_plausible = chars <= MAX_CHARS_PER_BYTE * bytes.max(1.0);
        let text = String::from_utf8_lossy(code);
        let reason = if unit == Unit::Other {
            "the text of the program does not decide a score in that unit"
        } else if unit == Unit::Keystrokes && !self.has(CountingMethod::Keystrokes) {
            "golf does not know how this language's keys are written"
        } else if claim.is_vague {
            "the header does not say that it is an exact length"
        } else if !self.is_known && claim.matches_code_length(chars) {
            "it is the number of characters, and golf does not know its language; golf.toml can give it a code page"
        } else if self.has(CountingMethod::Listing) && !listing::is_plain(&text) {
            "the post has no hex listing that golf can count"
        } else if is_plausible
            && (self.has(CountingMethod::Tokens)
                || (is_dense(claim) && self.alphabet_for(&text, claim).is_none()))
        {
            "the program is stored in another form than the post shows"
        } else {
            return None;
        };
        Some(reason)
    }
}

/// Whether the claim itself shows that a character takes less than a byte.
fn is_dense(claim: &Claim) -> bool {
    claim.is_packed
        || claim.total.fract() != 0.0
        || matches!(claim.unit, Some(Unit::Bits | Unit::Nibbles))
}

/// For each part that Stack Exchange does not count, returns the code without it, the bytes charged instead, and its
/// name.
fn without_uncounted_parts(code: &str) -> Vec<(&str, usize, String)> {
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        let function = r"lambda\b|function\b|\(?[\w$,. \[\]=]*\)?=>|->|\\";
        Regex::new(&format!(
            r"^(?<head>(?<name>\pL\w*) ?(?:(?:←|=:|=\.) ?|(?:=|<-)\s*))(?<function>{function})?"
        ))
        .unwrap()
    });
    let mut parts = Vec::new();
    if let Some((shebang, rest)) = code
        .strip_prefix("#!")
        .and_then(|code| code.split_once('\n'))
    {
        let flags = shebang.find(" -").map_or("", |at| &shebang[at + 1..]);
        let line = || "the #! line".to_owned();
        parts.extend([(rest, 0, line()), (rest, flag_cost(flags), line())]);
    }
    if let Some(found) = NAME.captures(code) {
        let (head, rest) = code.split_at(found["head"].len());
        let is_function = found.name("function").is_some() || head.contains(['←', ':', '.']);
        let mut words = rest.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        if is_function && !words.any(|word| word == &found["name"]) {
            parts.push((rest, 0, format!("the name {}", head.trim())));
        }
    }
    parts
}
