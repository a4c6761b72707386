//! Which neighbours would run together without a space.

use crate::shrink::dialect::Dialect::{self, C, JavaScript, Perl, Plain, Python, Rust};
use crate::shrink::token::{Kind, Token, is_word_char};

pub(crate) fn is_needed(dialect: Dialect, left: &Token, right: &Token) -> bool {
    let in_text = matches!(left.kind, Kind::TextOpen | Kind::Piece)
        || matches!(right.kind, Kind::Piece | Kind::TextClose);
    let (Some(last), Some(first)) = (left.text.chars().next_back(), right.text.chars().next())
    else {
        return false;
    };
    if in_text || dialect == Plain {
        return false;
    }
    let starts_word = is_word_char(first) || first == '$' && matches!(dialect, C | JavaScript);
    match left.kind {
        Kind::Number => after_number(dialect, &left.text, right, starts_word),
        Kind::Word if dialect == Perl && left.is("x") => starts_word && right.kind != Kind::Number,
        Kind::Word | Kind::Var(_) => {
            let ends_word = is_word_char(last) || dialect != Perl;
            // Rust reserves every prefix of a literal; Perl reads `name'` as a package.
            let is_prefix = dialect == Rust && matches!(first, '"' | '\'' | '#')
                || dialect == Perl && first == '\'' && left.kind != Kind::Word;
            ends_word && starts_word || is_prefix
        }
        Kind::Text | Kind::TextClose => match dialect {
            Python => left.is("\"\"") && first == '"',
            Rust => starts_word,
            // The word would be read as a regex's flags.
            JavaScript | Perl => starts_word && !matches!(last, '"' | '\'' | '`' | '>'),
            _ => false,
        },
        Kind::Punct if left.is("x=") => false,
        Kind::Punct => would_fuse(dialect, &left.text, first),
        _ => false,
    }
}

fn after_number(dialect: Dialect, number: &str, right: &Token, starts_word: bool) -> bool {
    if right.text.starts_with('.') {
        return dialect != Rust && !right.is("..") || number.ends_with('.');
    }
    let extends_number =
        number == "0" && right.text.starts_with(['o', 'x', 'b']) || number.starts_with("0x");
    let may_touch =
        matches!(dialect, Python | Perl) && right.is_keyword(dialect) && !right.is("as");
    starts_word && (extends_number || !may_touch)
}

pub(crate) fn would_fuse(dialect: Dialect, operator: &str, next: char) -> bool {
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
