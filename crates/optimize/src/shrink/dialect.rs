//! Lexical facts about the languages that the shrinker can parse.

use super::token::{Token, TokenKind, is_word_byte};

pub(crate) use golf_model::syntax::Syntax as Dialect;
pub(crate) use golf_model::syntax::is_c_type;

impl Token {
    /// Whether this is a word that can be neither a value nor a function.
    pub(crate) fn is_keyword(&self, dialect: Dialect) -> bool {
        self.kind == TokenKind::Word && dialect.is_reserved(&self.text)
    }
}

/// Whether `token` is `=` or an operator such as `+=`.
pub(crate) fn is_assignment(token: &Token) -> bool {
    token.kind == TokenKind::Punct
        && token.text.ends_with('=')
        && !token.is_any(&["==", "!=", "<=", ">=", "===", "!==", "..="])
}

/// Whether Python needs a space between two tokens. The renderer of `shrink` and that of `pack` both use it.
pub(crate) fn python_needs_space(left: &[u8], right: &[u8]) -> bool {
    let (Some(&last), Some(&first)) = (left.last(), right.first()) else {
        return false;
    };
    match left {
        [b'0', b'x' | b'X', ..] => first == b'.' || is_word_byte(first),
        b"0" if first == b'o' => true,
        // Only a keyword can follow a number, and all but these three may touch it.
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
            first == b'.' || matches!(right, b"as" | b"from" | b"async")
        }
        // A third quote after an empty string would open a triple-quoted string.
        _ if b"'\"".contains(&first) => {
            let quote = left.iter().position(|byte| !byte.is_ascii_alphabetic());
            left[quote.unwrap_or(0)..] == [first, first]
        }
        _ => is_word_byte(last) && is_word_byte(first),
    }
}
