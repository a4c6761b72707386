//! How long a program is: bytes, characters, code pages and flags. No I/O.

pub mod claim;
pub mod code_page;
mod keys;
pub(crate) mod listing;
pub mod rules;

use serde::{Deserialize, Serialize};

use crate::text::{BOM, is_utf_16};
use code_page::CodePage;

/// How the note on a character outside the page ends.
pub const AS_UTF_8: &str = "so it is counted as UTF-8";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Size {
    /// In the language's code page if it has one and the program fits in it.
    pub bytes: usize,
    pub chars: usize,
    /// The bytes, plus the flags where they count.
    pub score: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub code_page: Option<String>,
    /// Text that runs but is not in the score.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub uncounted: Vec<String>,
    /// What in the count may surprise its author.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Measure {
    #[default]
    Bytes,
    Chars,
}

impl Measure {
    /// Flags cost the same by either measure.
    pub fn of(self, size: &Size) -> usize {
        match self {
            Measure::Bytes => size.score,
            Measure::Chars => size.chars + size.flag_bytes(),
        }
    }
}

impl Size {
    pub fn of(source: &[u8], code_page: Option<&CodePage>) -> Size {
        let chars = source
            .utf8_chunks()
            .map(|chunk| chunk.valid().chars().count() + chunk.invalid().len())
            .sum();
        let mut size = Size {
            bytes: source.len(),
            chars,
            notes: surprises(source),
            ..Size::default()
        };
        match (str::from_utf8(source), code_page) {
            (Ok(text), Some(page)) => match page.encode(text) {
                Ok(encoded) => {
                    (size.bytes, size.code_page) = (encoded.len(), Some(page.name().to_owned()));
                    size.notes.extend(trusted_note(&page.trusted(text), page));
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

    pub fn flag_bytes(&self) -> usize {
        self.score.saturating_sub(self.bytes)
    }
}

/// One character and the bytes that it is counted as, or a byte that is no character.
pub struct Piece {
    pub character: Option<char>,
    pub bytes: Vec<u8>,
}

/// The very bytes that [`Size::of`] counts.
pub fn pieces(source: &[u8], code_page: Option<&CodePage>) -> Vec<Piece> {
    if let (Err(_), Some(page)) = (str::from_utf8(source), code_page) {
        // The file is saved in the code page itself.
        let piece = |&byte: &u8| Piece {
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
            pieces.push(Piece {
                character: Some(character),
                bytes,
            });
        }
        pieces.extend(chunk.invalid().iter().map(|&byte| Piece {
            character: None,
            bytes: vec![byte],
        }));
    }
    pieces
}

/// What flags add to a command line that had one option already: `-p` is 1, `-pa` 2 and `-p -a` 4.
pub fn flag_cost(flags: &str) -> usize {
    flags.strip_prefix('-').unwrap_or(flags).len()
}

fn surprises(source: &[u8]) -> Vec<String> {
    let crlfs = source.windows(2).filter(|pair| pair == b"\r\n").count();
    let found = [
        (
            source.starts_with(BOM),
            "starts with a BOM, which is counted (--trim drops it)".to_owned(),
        ),
        (
            crlfs > 0,
            format!("has CRLF line ends, which cost {crlfs} more (--trim drops each CR)"),
        ),
        (
            source.ends_with(b"\n"),
            "has a final newline, which is counted (--trim drops it)".to_owned(),
        ),
        (
            is_utf_16(source),
            "starts with a UTF-16 BOM; it is counted and run as saved".to_owned(),
        ),
    ];
    found
        .into_iter()
        .filter_map(|(present, note)| present.then_some(note))
        .collect()
}

fn named(characters: &[char]) -> String {
    let name = |&c: &char| format!("`{c}` (U+{:04X})", u32::from(c));
    let names: Vec<String> = characters.iter().take(8).map(name).collect();
    names.join(", ")
}

fn outside_note(outside: &[char], page: &CodePage) -> String {
    format!(
        "has {} outside the {} code page, {AS_UTF_8}",
        named(outside),
        page.name()
    )
}

fn trusted_note(trusted: &[char], page: &CodePage) -> Option<String> {
    (!trusted.is_empty()).then(|| match page.name() {
        code_page::UNCHECKED => {
            "is counted as one byte a character; its language's code page was not checked".into()
        }
        name => format!(
            "has {}, which only another version of the {name} code page holds; each is counted as one byte",
            named(trusted)
        ),
    })
}
