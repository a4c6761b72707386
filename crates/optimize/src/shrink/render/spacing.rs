//! Decides which adjacent tokens would merge without a space between them.

use crate::shrink::dialect::Dialect::{self, C, JavaScript, Perl, Plain, Python, Rust};
use crate::shrink::dialect::python_needs_space;
use crate::shrink::token::{Token, TokenKind, is_word_char};

pub(crate) fn is_needed(dialect: Dialect, left: &Token, right: &Token) -> bool {
    let in_text = matches!(left.kind, TokenKind::StrStart | TokenKind::StrMiddle)
        || matches!(right.kind, TokenKind::StrMiddle | TokenKind::StrEnd);
    let (Some(last), Some(first)) = (left.text.chars().next_back(), right.text.chars().next())
    else {
        return false;
    };
    if in_text || dialect == Plain {
        return false;
    }
    if dialect == Python {
        let is_bracket = left.kind == TokenKind::Open || right.kind == TokenKind::Open;
        return !is_bracket && python_needs_space(left.text.as_bytes(), right.text.as_bytes());
    }
    let starts_word = is_word_char(first) || first == '$' && matches!(dialect, C | JavaScript);
    match left.kind {
        TokenKind::Number => after_number(dialect, &left.text, right, starts_word),
        TokenKind::Word if dialect == Perl && left.is("x") => {
            starts_word && right.kind != TokenKind::Number
        }
        TokenKind::Word | TokenKind::Var(_) => {
            let ends_word = is_word_char(last) || dialect != Perl;
            // Rust reserves every prefix of a literal; Perl reads `name'` as a package.
            let is_prefix = dialect == Rust && matches!(first, '"' | '\'' | '#')
                || dialect == Perl && first == '\'' && left.kind != TokenKind::Word;
            ends_word && starts_word || is_prefix
        }
        TokenKind::Str | TokenKind::StrEnd => match dialect {
            Rust => starts_word,
            // The word would be read as a regex's flags.
            JavaScript | Perl => starts_word && !matches!(last, '"' | '\'' | '`' | '>'),
            _ => false,
        },
        TokenKind::Punct if left.is("x=") => false,
        TokenKind::Punct => would_merge(dialect, &left.text, first),
        _ => false,
    }
}

fn after_number(dialect: Dialect, number: &str, right: &Token, starts_word: bool) -> bool {
    if right.text.starts_with('.') {
        return dialect != Rust && !right.is("..") || number.ends_with('.');
    }
    let extends_number =
        number == "0" && right.text.starts_with(['o', 'x', 'b']) || number.starts_with("0x");
    let may_touch = dialect == Perl && right.is_keyword(dialect);
    starts_word && (extends_number || !may_touch)
}

/// Whether `operator` and the character `next` would be read as a longer operator or as the start of a comment.
pub(crate) fn would_merge(dialect: Dialect, operator: &str, next: char) -> bool {
    match (dialect, operator, next) {
        (Rust | C | JavaScript, "/", '/' | '*') | (Rust, "<", '-') => true,
        // Rust's parser splits these again.
        (Rust, ">" | ">>", '=' | '>') | (Rust, "&", '&') | (Rust, "|", '|') => false,
        _ if !next.is_ascii_punctuation() => false,
        _ => dialect.long_operators().iter().any(|long| {
            long.strip_prefix(operator)
                .is_some_and(|rest| rest.starts_with(next))
        }),
    }
}
