//! Small lexers that drop comments and layout. They need not be exact: if one misreads a program, the judge rejects the
//! result, and the program is then shrunk as plain text.

mod c_like;
mod cursor;
mod perl;
mod plain;
mod python;
pub(crate) mod ruby;

use super::dialect::Dialect;
use super::token::{DEDENT, INDENT, Token, TokenKind};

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
        Dialect::Rust | Dialect::C | Dialect::JavaScript => c_like::lex(dialect, source),
        Dialect::Perl => perl::lex(source),
        Dialect::Ruby => ruby::lex(source),
        Dialect::Plain => Some(plain::lex(source)),
    }
}

/// Whether every bracket is closed by the matching kind of bracket.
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
        (TokenKind::StrStart, TokenKind::StrEnd)
        | (TokenKind::OptionalOpen, TokenKind::OptionalClose) => true,
        (TokenKind::Open, TokenKind::Close) => matches!(
            (&*open.text, &*close.text),
            ("(", ")") | ("[", "]") | ("{", "}") | ("do", "end") | (INDENT, DEDENT)
        ),
        _ => false,
    }
}
