//! Measures the length of a program in bytes and characters, with code pages and flags.

pub mod claim;
pub mod code_page;
mod keys;
pub(crate) mod listing;
pub mod rules;

use serde::{Deserialize, Serialize};

use crate::text::{BOM, is_utf_16};
use code_page::CodePage;

/// The end of the note about a character that is outside the code page.
pub const AS_UTF_8: &str = "so it is counted as UTF-8";

/// The length of a program.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Size {
    /// The bytes in the language's code page if the program fits in one, or else in the file.
    pub bytes: usize,
    /// The number of code points. Each invalid byte counts as one.
    pub chars: usize,
    /// The bytes, plus the flags where they count.
    pub score: usize,
    /// The name of the code page in which `bytes` was counted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub code_page: Option<String>,
    /// Text that runs but is not in the score.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub uncounted: Vec<String>,
    /// Notes on what may surprise the author, such as a counted final newline.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

/// The unit in which programs are ranked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Measure {
    /// Bytes, in the language's code page if it has one
    #[default]
    Bytes,
    /// Unicode characters
    Chars,
}

impl Measure {
    /// The score in this unit. Flags cost the same in both units.
    pub fn of(self, size: &Size) -> usize {
        match self {
            Measure::Bytes => size.score,
            Measure::Chars => size.chars + size.flag_bytes(),
        }
    }
}

impl Size {
    /// Measures a source, without any flags.
    pub fn of(source: &[u8], code_page: Option<&CodePage>) -> Size {
        let chars = source
            .utf8_chunks()
            .map(|chunk| chunk.valid().chars().count() + chunk.invalid().len())
            .sum();
        let mut size = Size {
            bytes: source.len(),
            chars,
            notes: encoding_notes(source),
            ..Size::default()
        };
        match (str::from_utf8(source), code_page) {
            (Ok(text), Some(page)) => match page.encode(text) {
                Ok(encoded) => {
                    (size.bytes, size.code_page) = (encoded.len(), Some(page.name().to_owned()));
                    size.notes
                        .extend(assumed_note(&page.assumed_one_byte(text), page));
                }
                Err(outside) => size.notes.push(outside_note(&outside, page)),
            },
            (Ok(_), None) => {}
            (Err(_), _) => size
                .notes
                .push("is not UTF-8; each such byte counts as one character".into()),
        }
        size.score = size.bytes;
        size
    }

    /// The part of the score that is charged for flags.
    pub fn flag_bytes(&self) -> usize {
        self.score.saturating_sub(self.bytes)
    }
}

/// One character of a source, and the bytes that it is counted as.
pub struct CountedChar {
    /// `None` for a byte that is not a valid character.
    pub character: Option<char>,
    /// The character in the code page, or else in UTF-8.
    pub bytes: Vec<u8>,
}

/// Splits a source into characters, with exactly the bytes that [`Size::of`] counts.
pub fn counted_chars(source: &[u8], code_page: Option<&CodePage>) -> Vec<CountedChar> {
    if let (Err(_), Some(page)) = (str::from_utf8(source), code_page) {
        // The file is saved in the code page itself.
        let piece = |&byte: &u8| CountedChar {
            character: page.decode(&[byte]).and_then(|text| text.chars().next()),
            bytes: vec![byte],
        };
        return source.iter().map(piece).collect();
    }
    let encoded = str::from_utf8(source)
        .ok()
        .zip(code_page)
        .map(|(text, page)| page.encode(text));
    // A page may fall back to UTF-8 for the whole text, which no single character would show.
    let page = code_page.filter(|_| matches!(encoded, Some(Ok(bytes)) if bytes != source));
    let mut pieces = Vec::new();
    for chunk in source.utf8_chunks() {
        for character in chunk.valid().chars() {
            let text = character.to_string();
            let bytes = page
                .and_then(|page| page.encode(&text).ok())
                .unwrap_or(text.into());
            pieces.push(CountedChar {
                character: Some(character),
                bytes,
            });
        }
        pieces.extend(chunk.invalid().iter().map(|&byte| CountedChar {
            character: None,
            bytes: vec![byte],
        }));
    }
    pieces
}

/// The bytes that flags add to a command line that already has one option: `-p` is 1, `-pa` 2 and `-p -a` 4.
pub fn flag_cost(flags: &str) -> usize {
    flags.strip_prefix('-').unwrap_or(flags).len()
}

fn encoding_notes(source: &[u8]) -> Vec<String> {
    let crlfs = source.windows(2).filter(|pair| pair == b"\r\n").count();
    let mut notes = Vec::new();
    if source.starts_with(BOM) {
        notes.push("starts with a BOM, which is counted (--trim drops it)".into());
    }
    if crlfs > 0 {
        notes.push(format!(
            "has CRLF line ends, which cost {crlfs} more (--trim drops each CR)"
        ));
    }
    if source.ends_with(b"\n") {
        notes.push("has a final newline, which is counted (--trim drops it)".into());
    }
    if is_utf_16(source) {
        notes.push("starts with a UTF-16 BOM; it is counted and run as saved".into());
    }
    notes
}

fn list_characters(characters: &[char]) -> String {
    let name = |&c: &char| format!("`{c}` (U+{:04X})", u32::from(c));
    let names: Vec<String> = characters.iter().take(8).map(name).collect();
    names.join(", ")
}

fn outside_note(outside: &[char], page: &CodePage) -> String {
    format!(
        "has {} outside the {} code page, {AS_UTF_8}",
        list_characters(outside),
        page.name()
    )
}

fn assumed_note(assumed: &[char], page: &CodePage) -> Option<String> {
    (!assumed.is_empty()).then(|| match page.name() {
        code_page::UNCHECKED => {
            "is counted as one byte a character; its language's code page was not checked".into()
        }
        name => format!(
            "has {}, which only another version of the {name} code page holds; each is counted as one byte",
            list_characters(assumed)
        ),
    })
}
