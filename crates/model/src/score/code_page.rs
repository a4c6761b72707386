//! Code pages: the encodings with one byte for each character, in which golfing languages are scored.

mod tables;
mod versions;

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, LazyLock};

const PILCROW: char = '¶';
/// A placeholder for a character that takes one byte whose value is unknown.
const UNKNOWN_BYTE: u8 = b'?';
/// The name of the page for languages whose real table golf does not have.
pub(crate) const UNCHECKED: &str = "single-byte";

/// How a page encodes a character that is not in its table.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Fallback {
    Refused,
    /// Charcoal: an escape byte, then the code point.
    Escaped,
    /// Japt: the whole program becomes UTF-8.
    AllUtf8,
    /// Uiua: an escape byte, then UTF-16.
    Utf16,
    /// Any character is taken to be in the page.
    AssumeOneByte,
}

#[derive(Debug)]
struct Table {
    name: String,
    characters: Vec<char>,
    bytes: HashMap<char, u8>,
    fallback: Fallback,
    other_versions: &'static str,
}

/// A language's own encoding. Clones share one table.
#[derive(Clone, Debug)]
pub struct CodePage(Arc<Table>);

static BUILT_IN: LazyLock<Vec<CodePage>> = LazyLock::new(|| {
    use Fallback::{AllUtf8, AssumeOneByte, Escaped, Refused, Utf16};
    let latin_1: String = (0..=u8::MAX).map(char::from).collect();
    [
        ("jelly", tables::JELLY, "", Refused),
        ("05ab1e", tables::OSABIE, versions::OSABIE, Refused),
        ("husk", tables::HUSK, "", Refused),
        ("charcoal", tables::CHARCOAL, "", Escaped),
        ("vyxal", tables::VYXAL, versions::VYXAL, Refused),
        ("vyxal3", tables::VYXAL_3, versions::VYXAL_3, Refused),
        ("thunno2", tables::JELLY, "", Refused),
        ("apl", tables::APL, versions::APL, Refused),
        ("bqn", tables::BQN, "", Refused),
        ("uiua", tables::UIUA, versions::UIUA, Utf16),
        ("stax", tables::STAX, "", Refused),
        ("mathgolf", tables::MATHGOLF, versions::MATHGOLF, Refused),
        ("nekomata", tables::NEKOMATA, versions::NEKOMATA, Refused),
        ("brachylog", tables::BRACHYLOG, "", Refused),
        ("canvas", tables::CANVAS, versions::CANVAS, Refused),
        ("japt", &latin_1, "", AllUtf8),
        ("pyth", &latin_1, "", AllUtf8),
        ("retina", &latin_1, "", AllUtf8),
        ("latin-1", &latin_1, "", Refused),
        (UNCHECKED, &latin_1[..128], "", AssumeOneByte),
    ]
    .map(|(name, characters, other_versions, fallback)| {
        let mut table = Table::new(name, characters, fallback);
        table.other_versions = other_versions;
        // A page with no newline of its own writes one as a pilcrow.
        if let Some(&byte) = table.bytes.get(&PILCROW) {
            table.bytes.entry('\n').or_insert(byte);
        }
        CodePage(Arc::new(table))
    })
    .into()
});

impl Table {
    fn new(name: &str, characters: &str, fallback: Fallback) -> Table {
        let characters: Vec<char> = characters.chars().collect();
        // Reversed, so that a character which occurs twice gets the first of its bytes.
        let bytes = characters.iter().copied().zip(0..=u8::MAX).rev().collect();
        Table {
            name: name.to_owned(),
            characters,
            bytes,
            fallback,
            other_versions: "",
        }
    }

    fn is_assumed_one_byte(&self, character: char) -> bool {
        !self.bytes.contains_key(&character)
            && (self.fallback == Fallback::AssumeOneByte || self.other_versions.contains(character))
    }
}

impl CodePage {
    /// Finds a built-in page by name, ignoring letter case.
    pub fn built_in(name: &str) -> Option<CodePage> {
        BUILT_IN
            .iter()
            .find(|page| page.name().eq_ignore_ascii_case(name))
            .cloned()
    }

    /// A page whose bytes 0, 1, 2 and so on are `characters`.
    pub fn custom(name: &str, characters: &str) -> Result<CodePage, String> {
        let count = characters.chars().count();
        if !(1..=256).contains(&count) {
            return Err(format!(
                "code page {name:?} has {count} characters; it needs 1 to 256"
            ));
        }
        let mut seen = HashMap::new();
        for (byte, character) in characters.chars().enumerate() {
            if let Some(first) = seen.insert(character, byte) {
                return Err(format!(
                    "code page {name:?} has {character:?} twice, as bytes {first} and {byte}"
                ));
            }
        }
        let table = Table::new(name, characters, Fallback::Refused);
        Ok(CodePage(Arc::new(table)))
    }

    /// The characters of the page, in the order of their bytes.
    pub fn characters(&self) -> &[char] {
        &self.0.characters
    }

    pub(crate) fn name(&self) -> &str {
        &self.0.name
    }

    /// The bytes of the text in this page, by the language's own rules.
    /// The error lists the characters outside the page, once each, in order of appearance.
    pub(crate) fn encode(&self, text: &str) -> Result<Vec<u8>, Vec<char>> {
        let mut bytes = Vec::with_capacity(text.len());
        let mut outside = Vec::new();
        for character in text.chars() {
            match (self.0.bytes.get(&character), self.0.fallback) {
                (Some(&byte), _) => bytes.push(byte),
                _ if self.0.is_assumed_one_byte(character) => bytes.push(UNKNOWN_BYTE),
                (None, Fallback::Refused | Fallback::AssumeOneByte) => outside.push(character),
                (None, Fallback::Utf16) => {
                    bytes.push(ESCAPE);
                    let mut units = [0; 2];
                    let units = character.encode_utf16(&mut units).iter();
                    bytes.extend(units.flat_map(|unit| unit.to_be_bytes()));
                }
                (None, Fallback::Escaped) => escape(character, &mut bytes),
                (None, Fallback::AllUtf8) => return Ok(text.as_bytes().to_vec()),
            }
        }
        if outside.is_empty() {
            return Ok(bytes);
        }
        Err(distinct(outside))
    }

    /// The characters of the text that count as one byte although the table does not have them.
    pub(crate) fn assumed_one_byte(&self, text: &str) -> Vec<char> {
        distinct(text.chars().filter(|&it| self.0.is_assumed_one_byte(it)))
    }

    /// Decodes the bytes, or returns `None` if one of them is past the end of a short page.
    pub(crate) fn decode(&self, mut bytes: &[u8]) -> Option<String> {
        if self.0.fallback == Fallback::AllUtf8
            && let Ok(text) = str::from_utf8(bytes)
            && text.chars().any(|character| character > '\u{ff}')
        {
            return Some(text.to_owned());
        }
        let mut text = String::new();
        while let Some(&byte) = bytes.first() {
            let escaped = unescape(bytes).filter(|(character, _)| {
                self.0.fallback == Fallback::Escaped && !self.0.bytes.contains_key(character)
            });
            let (character, length) = match escaped {
                Some(escaped) => escaped,
                None => (*self.0.characters.get(usize::from(byte))?, 1),
            };
            text.push(character);
            bytes = &bytes[length..];
        }
        Some(text)
    }
}

fn distinct(characters: impl IntoIterator<Item = char>) -> Vec<char> {
    let mut seen = HashSet::new();
    let characters = characters.into_iter();
    characters.filter(|&it| seen.insert(it)).collect()
}

const ESCAPE: u8 = 0xff;
/// The first code points of Charcoal's three-byte and four-byte escapes.
/// Its five-byte escape starts past the end of Unicode.
const SHORT_FROM: u32 = 128;
const LONG_FROM: u32 = 16512;

fn escape(character: char, bytes: &mut Vec<u8>) {
    let point = u32::from(character);
    if let Ok(byte) = u8::try_from(point) {
        // Charcoal's own counter does this, although the byte also stands for another character.
        bytes.push(byte);
    } else if point < LONG_FROM {
        let [_, _, high, low] = (point - SHORT_FROM).to_be_bytes();
        bytes.extend([ESCAPE, 0x80 | high, low]);
    } else {
        let [_, high, middle, low] = (point - LONG_FROM).to_be_bytes();
        bytes.extend([ESCAPE, 0xc0 | high, middle, low]);
    }
}

/// Decodes the escape at the start of `bytes` into its character and its length.
fn unescape(bytes: &[u8]) -> Option<(char, usize)> {
    let (point, length) = match *bytes {
        [ESCAPE, high @ 0x80..=0xbf, low, ..] => {
            (u32::from_be_bytes([0, 0, high & 0x3f, low]) + SHORT_FROM, 3)
        }
        [ESCAPE, high @ 0xc0..=0xdf, middle, low, ..] => {
            let offset = u32::from_be_bytes([0, high & 0x1f, middle, low]);
            (offset + LONG_FROM, 4)
        }
        _ => return None,
    };
    Some((char::from_u32(point)?, length))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn page(name: &str) -> CodePage {
        CodePage::built_in(name).unwrap()
    }

    #[test]
    fn every_byte_of_every_page_is_a_character_of_its_own() {
        for page in BUILT_IN.iter() {
            let (size, repeats) = match page.name() {
                "uiua" => (231, 0),
                UNCHECKED => (128, 0),
                // `×` and `÷` are also in Latin-1.
                "bqn" => (256, 2),
                "nekomata" => (256, 26),
                _ => (256, 0),
            };
            assert_eq!(page.0.characters.len(), size, "{}", page.name());
            let is_repeat =
                |&byte: &u8| page.encode(&page.decode(&[byte]).unwrap()) != Ok(vec![byte]);
            let found = (0..=u8::MAX).take(size).filter(is_repeat).count();
            assert_eq!(found, repeats, "{}", page.name());
        }
    }

    #[test]
    fn characters_have_the_bytes_that_their_language_defines() {
        for (name, text, bytes) in [
            ("apl", "0Á⍣⊆", &[48, 97, 255, 11][..]),
            ("bqn", "a×⋈•", &[97, 128, 147, 204]),
            ("vyxal3", "ᵃȦꜝ", &[0, 127, 255]),
            ("stax", "ø⌂Δ", &[0, 127, 255]),
            ("mathgolf", "×⌂Þ", &[0, 127, 255]),
            ("nekomata", "¡\nᵃ", &[0, 127, 128]),
            ("canvas", "⁰\nω", &[0, 11, 255]),
            ("pyth", "\"à", &[34, 224]),
            ("retina", "¶\n", &[182, 10]),
        ] {
            assert_eq!(page(name).encode(text).unwrap(), bytes, "{name}");
        }
    }

    #[test]
    fn uiua_charges_an_escape_and_utf16_for_other_characters() {
        assert_eq!(page("uiua").encode("⇡₂é😀").unwrap().len(), 1 + 1 + 3 + 5);
    }

    #[test]
    fn a_newline_is_a_pilcrow_only_where_the_page_has_none() {
        for (name, bytes) in [
            ("jelly", [0x7f, 0x7f]),
            ("thunno2", [0x7f, 0x7f]),
            ("charcoal", [0x0a, 0x0a]),
            ("05ab1e", [0x0a, 0xb6]),
            ("husk", [0x0a, 0xfd]),
            ("vyxal", [0x0a, 0xae]),
        ] {
            assert_eq!(page(name).encode("\n¶"), Ok(bytes.to_vec()), "{name}");
        }
    }

    #[test]
    fn jelly_has_its_present_characters_and_names_the_former_ones() {
        assert_eq!(page("jelly").encode("§Ä"), Ok(vec![0xe1, 0xe2]));
        assert_eq!(page("jelly").encode("ụ1ṿụ"), Err(vec!['ụ', 'ṿ']));
    }

    #[test]
    fn charcoal_escapes_other_characters() {
        let charcoal = page("charcoal");
        assert_eq!(charcoal.encode("aéb"), Ok(vec![0x61, 0xe9, 0x62]));
        assert_eq!(charcoal.encode("ő"), Ok(vec![0xff, 0x80, 0xd1]));
        assert_eq!(charcoal.encode("\u{4080}"), Ok(vec![0xff, 0xc0, 0, 0]));
        let text = "Ａő█\u{407f}😀¶";
        let bytes = charcoal.encode(text).unwrap();
        assert_eq!(bytes.len(), 1 + 3 + 3 + 3 + 4 + 1);
        assert_eq!(charcoal.decode(&bytes).unwrap(), text);
    }

    #[test]
    fn japt_is_utf8_throughout_once_a_character_is_not_latin_1() {
        let japt = page("japt");
        assert_eq!(japt.encode("ò¬"), Ok(vec![0xf2, 0xac]));
        assert_eq!(japt.encode("ò→"), Ok("ò→".as_bytes().to_vec()));
        assert_eq!(japt.decode("ò→".as_bytes()).unwrap(), "ò→");
        assert_eq!(page("latin-1").encode("ò→"), Err(vec!['→']));
    }

    #[test]
    fn a_custom_page_is_checked() {
        let short = CodePage::custom("short", "αβ").unwrap();
        assert_eq!(short.encode("βα"), Ok(vec![1, 0]));
        assert_eq!(short.decode(&[2]), None);
        let repeated = CodePage::custom("p", "aba").unwrap_err();
        assert!(repeated.contains("'a' twice, as bytes 0 and 2"));
        let long: String = ('\0'..='\u{100}').collect();
        assert!(CodePage::custom("p", &long).unwrap_err().contains("257"));
    }
}
