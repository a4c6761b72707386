//! Small lexers that drop comments and layout. They need not be perfect: a program that one of
//! them misreads is rejected by the oracle, and is then shrunk as plain text.

mod curly;
mod cursor;
mod perl;
mod plain;
mod python;
pub(crate) mod ruby;

use super::dialect::Dialect;
use super::token::{DEDENT, INDENT, Kind, Token};

/// Brackets nested deeper than this are not parsed, which bounds every recursion over them.
const MAX_NESTING: usize = 100;

/// The tokens of a program, or `None` if a literal or a bracket is left open.
pub(crate) fn lex(dialect: Dialect, source: &[u8]) -> Option<Vec<Token>> {
    let mut tokens = lex_fragment(dialect, source).filter(|tokens| is_balanced(tokens))?;
    if matches!(dialect, Dialect::JavaScript | Dialect::Perl | Dialect::Ruby)
        && tokens.last().is_some_and(|last| !last.is(";"))
    {
        tokens.push(Token::of(";"));
    }
    Some(tokens)
}

/// The tokens of a piece of a program, whose brackets need not match.
pub(crate) fn lex_fragment(dialect: Dialect, source: &[u8]) -> Option<Vec<Token>> {
    match dialect {
        Dialect::Python => python::lex(source),
        Dialect::Rust | Dialect::C | Dialect::JavaScript => curly::lex(dialect, source),
        Dialect::Perl => perl::lex(source),
        Dialect::Ruby => ruby::lex(source),
        Dialect::Plain => Some(plain::lex(source)),
    }
}

/// Whether every bracket is closed by one of its own sort.
pub(crate) fn is_balanced(tokens: &[Token]) -> bool {
    let mut open: Vec<&Token> = Vec::new();
    for token in tokens {
        if token.opens() {
            open.push(token);
        }
        if open.len() > MAX_NESTING || token.closes() && !open.pop().is_some_and(|o| pair(o, token))
        {
            return false;
        }
    }
    open.is_empty()
}

fn pair(open: &Token, close: &Token) -> bool {
    match (open.kind, close.kind) {
        (Kind::TextOpen, Kind::TextClose) | (Kind::SoftOpen, Kind::SoftClose) => true,
        (Kind::Open, Kind::Close) => matches!(
            (&*open.text, &*close.text),
            ("(", ")") | ("[", "]") | ("{", "}") | ("do", "end") | (INDENT, DEDENT)
        ),
        _ => false,
    }
}
