//! Decodes text files, whatever their BOM and line endings. Submissions are exact bytes and are never decoded.

use anyhow::{Result, anyhow, ensure};

use super::node::{FileNode, SizeLimit};

/// The byte order mark in UTF-8.
pub const BOM: &[u8] = b"\xef\xbb\xbf";

/// Whether the bytes start with a UTF-16 byte order mark.
pub fn is_utf_16(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff")
}

/// Converts UTF-16 that has a BOM to UTF-8, removes BOMs and turns line endings into LF. Invalid UTF-8 is kept.
pub fn clean(mut bytes: Vec<u8>) -> Result<Vec<u8>> {
    ensure!(
        !bytes.starts_with(b"\xff\xfe\0\0") && !bytes.starts_with(b"\0\0\xfe\xff"),
        "it is in UTF-32; save the file as UTF-8"
    );
    if is_utf_16(&bytes) {
        // `decode` chooses the byte order by the BOM.
        let (text, _, is_malformed) = encoding_rs::UTF_16LE.decode(&bytes);
        ensure!(
            !is_malformed,
            "starts as UTF-16 but holds an invalid character"
        );
        bytes = text.into_owned().into_bytes();
    }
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

/// Like [`clean`], but fails unless the result is valid UTF-8.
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

/// Reads and decodes a text file, with errors that name the file.
pub fn read(file: &FileNode, limit: SizeLimit) -> Result<String> {
    decode(file.read(limit)?).map_err(|error| anyhow!("{file}: {error}"))
}

/// Removes ASCII white space from the end of each line, and newlines from the end of the text.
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

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn only_a_bom_selects_an_encoding() {
        assert_eq!(clean(b"a\0b\0c\0".to_vec()).unwrap(), b"a\0b\0c\0");
        let error = clean(b"\xff\xfe\0\0a\0\0\0".to_vec()).unwrap_err();
        assert!(error.to_string().contains("UTF-32"));
    }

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
