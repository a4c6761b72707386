//! Reads and writes `xxd` dumps, which posts use for programs with bytes that a web page cannot show.

use std::fmt::Write;

pub(crate) fn write(bytes: &[u8]) -> String {
    let mut dump = String::new();
    for (row, bytes) in bytes.chunks(16).enumerate() {
        let pair = |pair: &[u8]| pair.iter().map(|byte| format!("{byte:02x}")).collect();
        let hex = bytes.chunks(2).map(pair).collect::<Vec<String>>().join(" ");
        let shown = |&byte: &u8| {
            if matches!(byte, b' '..=b'~') {
                byte.into()
            } else {
                '.'
            }
        };
        let text: String = bytes.iter().map(shown).collect();
        let _ = writeln!(dump, "{:08x}: {hex:39}  {text}", row * 16);
    }
    dump.pop();
    dump
}

/// Decodes a dump. Returns `None` unless each line starts with the number of bytes before it.
pub(crate) fn read(text: &str) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    for line in text.trim().lines() {
        let (offset, rest) = line.trim_start().split_once(": ")?;
        if offset.len() < 6 || usize::from_str_radix(offset, 16).ok()? != bytes.len() {
            return None;
        }
        let digits = rest
            .split("  ")
            .next()?
            .chars()
            .filter(|&digit| digit != ' ');
        let digits: Vec<u32> = digits
            .map(|digit| digit.to_digit(16))
            .collect::<Option<_>>()?;
        for pair in digits.chunks(2) {
            bytes.push((pair[0] * 16 + pair.get(1)?) as u8);
        }
    }
    (!bytes.is_empty()).then_some(bytes)
}
