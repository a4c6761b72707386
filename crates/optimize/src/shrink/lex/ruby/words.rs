//! Reads the parts of Ruby names that occur both in code and in literals.

use crate::shrink::lex::cursor::Cursor;
use crate::shrink::token::{TokenKind, is_word_byte};

/// Whether `rest` starts with the `?` or `!` that ends a method's name.
pub(crate) fn has_suffix(rest: &[u8]) -> bool {
    matches!(rest, [b'?' | b'!', after @ ..] if !after.starts_with(b"="))
}

/// Reads `@name`, `$name`, or a global such as `$<`.
pub(crate) fn variable(cursor: &mut Cursor) {
    let start = cursor.at;
    cursor.at += 1 + usize::from(cursor.looking_at("@@") || cursor.looking_at("$-"));
    let name = match cursor.peek(0) {
        b'0'..=b'9' => cursor.take_while(|byte| byte.is_ascii_digit()),
        _ => cursor.take_while(is_word_byte),
    };
    cursor.at += usize::from(name.is_empty());
    cursor.push_from(start, TokenKind::Word);
}
