//! The fallback lexer for any language. It keeps every byte, including comments and white space.

use crate::shrink::token::{Token, TokenKind};

/// Splits into runs of letters, of digits and of spaces, and single other characters.
pub(crate) fn lex(source: &[u8]) -> Vec<Token> {
    let utf8 = std::str::from_utf8(source).is_ok();
    let together = |a: &u8, b: &u8| {
        a.is_ascii_alphabetic() && b.is_ascii_alphabetic()
            || a.is_ascii_digit() && b.is_ascii_digit()
            || b" \t".contains(a) && b" \t".contains(b)
            || utf8 && b & 0xc0 == 0x80
    };
    let token = |bytes: &[u8]| {
        let kind = match bytes[0] {
            b'0'..=b'9' => TokenKind::Number,
            b'a'..=b'z' | b'A'..=b'Z' => TokenKind::Word,
            _ => TokenKind::Punct,
        };
        Token::from_bytes(kind, bytes)
    };
    source.chunk_by(together).map(token).collect()
}
