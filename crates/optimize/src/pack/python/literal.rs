//! Writes any bytes as a Python string literal in a Latin-1 source, and reads them back.

/// The bytes that form an escape after a backslash. Before any other byte, a backslash stands for itself.
const ESCAPABLE: &[u8] = b"\0\n\r\"'01234567NU\\abfnrtuvx";
pub(crate) const QUOTES: [&str; 3] = ["'", "\"", "'''"];

/// How many bytes of escapes a literal with these quotes needs when `byte` follows `last`.
pub(crate) fn escapes(quote: &str, last: u8, byte: u8) -> u32 {
    let own = match byte {
        0 | b'\r' => true,
        _ => quote.len() == 1 && (byte == b'\n' || quote.as_bytes()[0] == byte),
    };
    u32::from(own)
        + match last {
            0 if (b'0'..b'8').contains(&byte) => 2,
            b'\\' => u32::from(ESCAPABLE.contains(&byte)),
            _ => 0,
        }
}

pub(crate) fn write(bytes: &[u8], quote: &str) -> Vec<u8> {
    let (mut literal, mark) = (quote.as_bytes().to_vec(), quote.as_bytes()[0]);
    for (at, &byte) in bytes.iter().enumerate() {
        let next = bytes.get(at + 1).copied().unwrap_or(mark);
        let closes = at + 1 == bytes.len() || bytes[at..].starts_with(quote.as_bytes());
        match byte {
            0 if (b'0'..b'8').contains(&next) => literal.extend(b"\\000"),
            0 => literal.extend(b"\\0"),
            b'\r' => literal.extend(b"\\r"),
            b'\n' if quote.len() == 1 => literal.extend(b"\\n"),
            b'\\' if ESCAPABLE.contains(&next) => literal.extend(b"\\\\"),
            _ if byte == mark && closes => literal.extend([b'\\', mark]),
            _ => literal.push(byte),
        }
    }
    literal.extend(quote.as_bytes());
    literal
}

/// Returns the value of the string literal that `source` starts with, and the source after it.
pub(crate) fn read(source: &[u8]) -> Option<(Vec<u8>, &[u8])> {
    let mark = *source.first()?;
    let quote = &source[..if source.starts_with(&[mark; 3]) { 3 } else { 1 }];
    let (mut rest, mut bytes) = (&source[quote.len()..], Vec::new());
    let number = |digits: &[u8], base| u8::from_str_radix(str::from_utf8(digits).ok()?, base).ok();
    while !rest.starts_with(quote) {
        let (byte, size) = match *rest {
            [b'\\', b'\n', ..] => (None, 2),
            [b'\\', b'x', high, low, ..] => (Some(number(&[high, low], 16)?), 4),
            [b'\\', b'0'..=b'7', ..] => {
                let digits = rest[1..].iter().take(3);
                let size = 1 + digits.take_while(|it| (b'0'..b'8').contains(it)).count();
                (Some(number(&rest[1..size], 8)?), size)
            }
            [b'\\', next, ..] if ESCAPABLE.contains(&next) => {
                let at = b"abfnrtv\\'\"".iter().position(|&it| it == next)?;
                (Some(b"\x07\x08\x0c\n\r\t\x0b\\'\""[at]), 2)
            }
            _ => (Some(*rest.first()?), 1),
        };
        bytes.extend(byte);
        rest = &rest[size..];
    }
    Some((bytes, &rest[quote.len()..]))
}
