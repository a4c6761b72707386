//! Counts the bytes of posted machine code: plain hex, a dump with offsets, or a disassembly.

use std::sync::LazyLock;

use regex::Regex;

/// The groups of hex digits at the start of a line, and whether other text follows them.
struct Row<'a> {
    groups: Vec<&'a str>,
    has_more: bool,
}

fn is_hex(word: &str) -> bool {
    word.len().is_multiple_of(2) && word.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn row(line: &str) -> Row<'_> {
    static GAP: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\s{3,}|\t|  [^0-9a-fA-F]").unwrap());
    static SEPARATOR: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#"\\x|0x|[\s,"$-]"#).unwrap());
    let line = line.trim();
    let end = GAP.find(line).map_or(line.len(), |gap| gap.start());
    let words = SEPARATOR
        .split(&line[..end])
        .filter(|word| !word.is_empty());
    let words: Vec<&str> = words.collect();
    let groups: Vec<&str> = words
        .iter()
        .copied()
        .take_while(|word| is_hex(word))
        .collect();
    Row {
        has_more: end < line.len() || groups.len() < words.len(),
        groups,
    }
}

/// Counts the bytes on all lines, after removing `prefix` from each. Only a disassembly may have lines without bytes.
fn total(text: &str, prefix: Option<&Regex>) -> Option<usize> {
    let is_command = |line: &str| line.starts_with("$ ") || line.starts_with("> ");
    let lines = text.lines();
    let lines = lines.filter(|line| !line.trim().is_empty() && !is_command(line));
    let (mut digits, mut has_mnemonics, mut has_others) = (0, false, false);
    for line in lines {
        let start = prefix.map_or(Some(0), |prefix| prefix.find(line).map(|it| it.end()));
        let row = row(start.map_or("", |start| &line[start..]));
        digits += row.groups.iter().map(|group| group.len()).sum::<usize>();
        has_mnemonics |= !row.groups.is_empty() && row.has_more;
        // `od` and `hexdump` end with an offset alone.
        has_others |= row.groups.is_empty() && !line.trim().chars().all(|c| c.is_ascii_hexdigit());
    }
    (digits > 0 && (has_mnemonics || !has_others)).then_some(digits / 2)
}

/// The possible byte counts, assuming that each line starts with an offset, with no prefix, or with a line number.
pub(crate) fn lengths(text: &str) -> Vec<usize> {
    static PREFIXES: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        [
            r"^\s*(?:0x|[.$])?(?:(?:[[:xdigit:]]+:)+[[:xdigit:]]*|[[:xdigit:]]{3,16}h?)\s+",
            r"^\s*[0-9]+\s+[[:xdigit:]]{4,16}\s",
        ]
        .map(|pattern| Regex::new(pattern).unwrap())
    });
    let prefixes = [Some(&PREFIXES[0]), None, Some(&PREFIXES[1])].into_iter();
    prefixes.filter_map(|prefix| total(text, prefix)).collect()
}

/// Whether the text has only hex digits and separators, so that its length is certain.
pub(crate) fn is_plain(text: &str) -> bool {
    let mut rows = text.lines().map(row);
    !text.trim().is_empty() && rows.all(|row| !row.has_more)
}

/// Whether the text is unmistakably hex, even in a language whose programs could be digits.
pub(crate) fn is_spaced_hex(text: &str) -> bool {
    is_plain(text)
        && text
            .split_whitespace()
            .filter(|word| word.len() == 2)
            .count()
            >= 3
}

#[cfg(test)]
mod tests {
    use super::lengths;

    #[test]
    fn every_shape_of_listing_gives_its_bytes() {
        for text in [
            "31 C0 FF C0 C3",
            "31c0 ffc0\nc3",
            r"\x31\xc0\xff\xc0\xc3",
            "0x31, 0xc0, 0xff, 0xc0, 0xc3",
            "$ xxd a.com\n00000000: 31c0 ffc0 c3     1....",
            "0100  31 C0 FF-C0 C3   1....",
            "0000:0000  31 C0 FF C0 C3      1....",
            "0000000 c031 c0ff c3\n0000005",
            "00000000 <f>:\n 0:\t31 c0 \txor %eax,%eax\n 2:\tff c0 \tinc %eax\n 4:\tc3 \tret",
            "31 C0   xor eax,eax\n        top:\nFF C0   add eax,1\nC3      ret",
            " 1           f:\n 2 0000 31C0    xor eax,eax\n 3 0002 FFC0    dec eax\n 4 0004 C3      ret",
        ] {
            assert!(lengths(text).contains(&5), "{text}: {:?}", lengths(text));
        }
    }

    #[test]
    fn source_is_not_a_listing() {
        for text in [
            "xor eax,eax\nadd eax,1\nret",
            "print(12)",
            "31 C0\nand so on",
        ] {
            assert_eq!(lengths(text), [0; 0], "{text}");
        }
    }
}
