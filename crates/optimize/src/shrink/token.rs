//! The tokens that every pass works on.

use std::rc::Rc;

/// Opens a block of Python, or of a keyword in Ruby. No source byte maps to it.
pub(crate) const INDENT: &str = "⟦";
/// Closes such a block.
pub(crate) const DEDENT: &str = "⟧";
/// In Ruby, stands between a method and arguments that have no brackets.
pub(crate) const GAP: &str = " ";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    /// A keyword, or a name that has to keep its spelling.
    Word,
    /// One of the program's own names. The number tells it from its namesakes in other scopes;
    /// its spelling is chosen only when the program is rendered.
    Var(u32),
    Number,
    /// A whole string, character or regex literal.
    Text,
    Punct,
    Open,
    Close,
    /// Brackets that an edit adds, and that go again unless precedence needs them.
    SoftOpen,
    SoftClose,
    /// The literal start, middle and end of a string that has code inside.
    TextOpen,
    Piece,
    TextClose,
    /// A line that has to stand alone: `#include`, `#!`, `#coding:`.
    Line,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Token {
    pub kind: Kind,
    /// One `char` per source byte, so that sources need not be UTF-8.
    pub text: Rc<str>,
}

impl Token {
    pub(crate) fn new(kind: Kind, text: &str) -> Self {
        let text = text.into();
        Self { kind, text }
    }

    pub(crate) fn from_bytes(kind: Kind, bytes: &[u8]) -> Self {
        Self::new(kind, &widen(bytes))
    }

    /// A keyword, number, bracket or operator, by its spelling.
    pub(crate) fn of(text: &str) -> Self {
        let kind = match text {
            "(" | "[" | "{" | INDENT => Kind::Open,
            ")" | "]" | "}" | DEDENT => Kind::Close,
            _ if text.starts_with(|c: char| c.is_ascii_digit()) => Kind::Number,
            _ if text.starts_with(is_word_char) => Kind::Word,
            _ => Kind::Punct,
        };
        Self::new(kind, text)
    }

    /// Whether this is the given keyword, foreign name, number, bracket or operator.
    pub(crate) fn is(&self, text: &str) -> bool {
        *self.text == *text && !matches!(self.kind, Kind::Var(_) | Kind::Piece | Kind::TextClose)
    }

    pub(crate) fn is_any(&self, texts: &[&str]) -> bool {
        texts.iter().any(|text| self.is(text))
    }

    pub(crate) fn var(&self) -> Option<u32> {
        match self.kind {
            Kind::Var(id) => Some(id),
            _ => None,
        }
    }

    pub(crate) fn is_name(&self) -> bool {
        matches!(self.kind, Kind::Word | Kind::Var(_))
    }

    pub(crate) fn opens(&self) -> bool {
        matches!(self.kind, Kind::Open | Kind::SoftOpen | Kind::TextOpen)
    }

    pub(crate) fn closes(&self) -> bool {
        matches!(self.kind, Kind::Close | Kind::SoftClose | Kind::TextClose)
    }

    /// A Perl or Ruby variable's `$`, `@`, `%` or `$#`, and the rest of the name.
    pub(crate) fn sigil_and_name(&self) -> (&str, &str) {
        let name = self.text.trim_start_matches(['$', '@', '%', '#']);
        self.text.split_at(self.text.len() - name.len())
    }
}

/// Tokens for spellings separated by spaces.
pub(crate) fn spell(texts: &str) -> Vec<Token> {
    texts.split_whitespace().map(Token::of).collect()
}

/// A number that no variable in `tokens` has, nor has any after it.
pub(crate) fn unused_id(tokens: &[Token]) -> u32 {
    tokens.iter().filter_map(Token::var).max().unwrap_or(0) + 1
}

pub(crate) fn is_word_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || ('\u{80}'..='\u{ff}').contains(&c)
}

pub(crate) fn is_word_byte(byte: u8) -> bool {
    is_word_char(char::from(byte))
}

/// One `char` for each byte.
pub(crate) fn widen(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

/// The inverse of [`widen`].
pub(crate) fn narrow(text: &str) -> Vec<u8> {
    text.chars().filter_map(|c| u8::try_from(c).ok()).collect()
}
