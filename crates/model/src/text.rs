//! Reads text as people really save it. Submissions never pass through here: they are exact bytes.

use anyhow::{Result, anyhow, bail, ensure};

use super::node::{Node, SizeLimit};

pub const BOM: &[u8] = b"\xef\xbb\xbf";

/// Going by its byte order mark.
pub fn is_utf_16(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff")
}

/// Undoes a BOM, UTF-16, UTF-32 and foreign line ends. Other bytes stay, UTF-8 or not.
pub fn clean(bytes: Vec<u8>) -> Result<Vec<u8>> {
    let mut bytes = match wide_encoding(&bytes) {
        Some((width, big_endian)) => narrow(&bytes, width, big_endian)?.into_bytes(),
        None => bytes,
    };
    while bytes.starts_with(BOM) {
        bytes.drain(..BOM.len());
    }
    if !bytes.contains(&b'\r') {
        return Ok(bytes);
    }
    if !bytes.contains(&b'\n') {
        return Ok(bytes
            .iter()
            .map(|&byte| if byte == b'\r' { b'\n' } else { byte })
            .collect());
    }
    let mut cleaned = Vec::with_capacity(bytes.len());
    for byte in bytes {
        while byte == b'\n' && cleaned.last() == Some(&b'\r') {
            cleaned.pop();
        }
        cleaned.push(byte);
    }
    Ok(cleaned)
}

/// As [`clean`], for text that must be Unicode.
pub fn decode(bytes: Vec<u8>) -> Result<String> {
    ensure!(
        !bytes.starts_with(b"\x1f\x8b"),
        "it is compressed with gzip; unpack it with `gunzip`, or download it with `curl --compressed`"
    );
    String::from_utf8(clean(bytes)?).map_err(|error| {
        let line = line_of(error.as_bytes(), error.utf8_error().valid_up_to());
        anyhow!("line {line}: not UTF-8; save the file as UTF-8")
    })
}

pub fn read(file: &Node, limit: SizeLimit) -> Result<String> {
    decode(file.read(limit)?).map_err(|error| anyhow!("{file}: {error}"))
}

/// Without ASCII whitespace at the end of any line, and without newlines at the end.
pub fn trim_lines(text: &[u8]) -> Vec<u8> {
    let is_kept = |byte: &u8| !b" \t\r\x0b\x0c".contains(byte);
    let lines = text.split(|&byte| byte == b'\n');
    let lines =
        lines.map(|line| &line[..line.iter().rposition(is_kept).map_or(0, |last| last + 1)]);
    let mut lines: Vec<&[u8]> = lines.collect();
    while lines.pop_if(|line| line.is_empty()).is_some() {}
    lines.join(&b'\n')
}

/// The line, from 1, that holds the byte at `offset`.
pub fn line_of(text: &[u8], offset: usize) -> usize {
    1 + text
        .iter()
        .take(offset)
        .filter(|&&byte| byte == b'\n')
        .count()
}

/// Text for a report: a byte that is not UTF-8 becomes `\xNN`.
pub fn escape_invalid(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|byte| format!("\\x{byte:02x}")));
    }
    text
}

/// The width of a code unit and whether it is big-endian, for UTF-16 and UTF-32.
fn wide_encoding(bytes: &[u8]) -> Option<(usize, bool)> {
    let ascii_at = |low: usize| {
        let is_text = |byte: u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
        let pairs = bytes.chunks_exact(2).take(256);
        let total = pairs.len();
        let ascii = pairs
            .filter(|pair| is_text(pair[low]) && pair[1 - low] == 0)
            .count();
        total >= 2 && bytes.len().is_multiple_of(2) && ascii * 4 >= total * 3
    };
    match bytes {
        [0xff, 0xfe, 0, 0, ..] => Some((4, false)),
        [0, 0, 0xfe, 0xff, ..] => Some((4, true)),
        [0xff, 0xfe, ..] => Some((2, false)),
        [0xfe, 0xff, ..] => Some((2, true)),
        _ if ascii_at(0) => Some((2, false)),
        _ if ascii_at(1) => Some((2, true)),
        _ => None,
    }
}

fn narrow(bytes: &[u8], width: usize, big_endian: bool) -> Result<String> {
    let bits = width * 8;
    ensure!(
        bytes.len().is_multiple_of(width),
        "starts as UTF-{bits} but ends in the middle of a character"
    );
    let join = |unit: u32, &byte: &u8| unit << 8 | u32::from(byte);
    let units = bytes.chunks_exact(width).map(|unit| match big_endian {
        true => unit.iter().fold(0, join),
        false => unit.iter().rev().fold(0, join),
    });
    let text: Option<String> = match width {
        2 => char::decode_utf16(units.map(|unit| unit as u16))
            .map(Result::ok)
            .collect(),
        _ => units.map(char::from_u32).collect(),
    };
    match text {
        Some(text) => Ok(text),
        None => bail!("starts as UTF-{bits} but holds an invalid character"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn every_way_of_saving_reads_the_same(text in "([ -~]{2,9}\n){1,5}[é😀]?") {
            let windows = text.replace('\n', "\r\n");
            let marked = format!("\u{feff}{windows}");
            let saved = [
                windows.clone().into_bytes(),
                marked.clone().into_bytes(),
                marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
                marked.chars().flat_map(|c| u32::from(c).to_le_bytes()).collect(),
                text.replace('\n', "\r").into_bytes(),
            ];
            for bytes in saved {
                prop_assert_eq!(&decode(bytes).unwrap(), &text);
            }
        }

        #[test]
        fn cleaning_any_bytes_leaves_no_crlf(bytes: Vec<u8>) {
            if let Ok(cleaned) = clean(bytes) {
                prop_assert!(!cleaned.windows(2).any(|pair| pair == b"\r\n"));
            }
        }
    }
}
