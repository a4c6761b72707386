//! Names that are not UTF-8, as Windows writes them into a zip. Nothing says which code page they are in.

use oem_cp::code_table::{
    DECODING_TABLE_CP437, DECODING_TABLE_CP850, DECODING_TABLE_CP852, DECODING_TABLE_CP866,
};
use oem_cp::decode_string_complete_table as decode;

/// The format's own first, then those of Central Europe, Western Europe and Cyrillic.
const PAGES: [&[char; 128]; 4] = [
    &DECODING_TABLE_CP437,
    &DECODING_TABLE_CP852,
    &DECODING_TABLE_CP850,
    &DECODING_TABLE_CP866,
];

/// Those that are not UTF-8 are all read in the page that makes them most like words.
pub fn decode_all(names: &[Vec<u8>]) -> Vec<String> {
    let legacy = || names.iter().filter(|name| str::from_utf8(name).is_err());
    let total =
        |page: &&[char; 128]| -> usize { legacy().map(|it| oddities(&decode(it, page))).sum() };
    let page = PAGES.into_iter().min_by_key(total).unwrap_or(PAGES[0]);
    let read =
        |name: &Vec<u8>| String::from_utf8(name.clone()).unwrap_or_else(|_| decode(name, page));
    names.iter().map(read).collect()
}

/// Signs that are no letters, capitals inside a word, words of two alphabets, and long runs of accented letters.
fn oddities(name: &str) -> usize {
    let is_latin = |it: char| it.is_alphabetic() && matches!(it, 'A'..='z' | 'À'..='ſ');
    let is_cyrillic = |it: char| matches!(it, 'Ѐ'..='џ');
    let pairs = " ".chars().chain(name.chars()).zip(name.chars());
    let is_odd = |&(before, it): &(char, char)| {
        !(it.is_ascii() || is_latin(it) || is_cyrillic(it))
            || before.is_lowercase() && it.is_uppercase() && !it.is_ascii()
            || is_latin(before) && is_cyrillic(it)
            || is_cyrillic(before) && is_latin(it)
    };
    let runs = name.split(|it: char| it.is_ascii() || !is_latin(it));
    pairs.filter(is_odd).count() + runs.filter(|run| run.chars().count() > 3).count()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_code_page_is_told_from_the_words() {
        for (bytes, name) in [
            (&b"\x9abung/caf\x82.py"[..], "Übung/café.py"),
            (b"\xa6oga/re\xe7itev \x9fe.py", "Žoga/rešitev če.py"),
            (b"l\x9bsning/p\xc6o.py", "løsning/pão.py"),
            (b"\x87\xa0\xa4\xa0\xe7\xa0.py", "Задача.py"),
        ] {
            let names = super::decode_all(&[bytes.to_vec(), "že UTF-8".into()]);
            assert_eq!(names, [name, "že UTF-8"]);
        }
    }
}
