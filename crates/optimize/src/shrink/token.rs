//! The tokens that every pass works on.

use std::rc::Rc;

/// Opens a Python block, or the block of a Ruby keyword. No source byte maps to this character.
pub(crate) const INDENT: &str = "⟦";
/// Closes such a block.
pub(crate) const DEDENT: &str = "⟧";
/// In Ruby, separates a method from arguments that have no brackets.
pub(crate) const BARE_CALL: &str = " ";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum TokenKind {
    /// A keyword, or a name that has to keep its spelling.
    Word,
    /// One of the program's own names. The number distinguishes it from variables of the same name in other scopes. Its
    /// final name is chosen only when the program is rendered.
    Var(u32),
    Number,
    /// A whole string, character or regex literal.
    Str,
    Punct,
    Open,
    Close,
    /// Brackets that an edit adds. They are removed again unless precedence needs them.
    OptionalOpen,
    OptionalClose,
    /// The literal start, middle and end of a string with interpolated code, or of a `#define`.
    StrStart,
    StrMiddle,
    StrEnd,
    /// A directive that needs a line of its own: `#include`, `#!` or `#coding:`.
    Directive,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Token {
    pub kind: TokenKind,
    /// The source bytes decoded as Latin-1, so that a source need not be UTF-8.
    pub text: Rc<str>,
}

impl Token {
    pub(crate) fn new(kind: TokenKind, text: &str) -> Self {
        let text = text.into();
        Self { kind, text }
    }

    pub(crate) fn from_bytes(kind: TokenKind, bytes: &[u8]) -> Self {
        Self::new(kind, &from_latin1(bytes))
    }

    /// Makes a keyword, number, bracket or operator, inferring the kind from the text.
    pub(crate) fn of(text: &str) -> Self {
        let kind = match text {
            "(" | "[" | "{" | INDENT => TokenKind::Open,
            ")" | "]" | "}" | DEDENT => TokenKind::Close,
            _ if text.starts_with(|c: char| c.is_ascii_digit()) => TokenKind::Number,
            _ if text.starts_with(is_word_char) => TokenKind::Word,
            _ => TokenKind::Punct,
        };
        Self::new(kind, text)
    }

    /// Whether this token has the given text. A variable, or the middle or end of a string, never matches.
    pub(crate) fn is(&self, text: &str) -> bool {
        *self.text == *text
            && !matches!(
                self.kind,
                TokenKind::Var(_) | TokenKind::StrMiddle | TokenKind::StrEnd
            )
    }

    pub(crate) fn is_any(&self, texts: &[&str]) -> bool {
        texts.iter().any(|text| self.is(text))
    }

    pub(crate) fn var(&self) -> Option<u32> {
        match self.kind {
            TokenKind::Var(id) => Some(id),
            _ => None,
        }
    }

    pub(crate) fn is_name(&self) -> bool {
        matches!(self.kind, TokenKind::Word | TokenKind::Var(_))
    }

    pub(crate) fn opens(&self) -> bool {
        matches!(
            self.kind,
            TokenKind::Open | TokenKind::OptionalOpen | TokenKind::StrStart
        )
    }

    pub(crate) fn closes(&self) -> bool {
        matches!(
            self.kind,
            TokenKind::Close | TokenKind::OptionalClose | TokenKind::StrEnd
        )
    }

    /// A Perl or Ruby variable's `$`, `@`, `%` or `$#`, and the rest of the name.
    pub(crate) fn sigil_and_name(&self) -> (&str, &str) {
        let name = self.text.trim_start_matches(['$', '@', '%', '#']);
        self.text.split_at(self.text.len() - name.len())
    }
}

/// Makes a token of each space-separated word in `texts`.
pub(crate) fn tokens_of(texts: &str) -> Vec<Token> {
    texts.split_whitespace().map(Token::of).collect()
}

/// A variable id that is greater than every id in `tokens`.
pub(crate) fn unused_id(tokens: &[Token]) -> u32 {
    tokens.iter().filter_map(Token::var).max().unwrap_or(0) + 1
}

pub(crate) fn is_word_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || ('\u{80}'..='\u{ff}').contains(&c)
}

pub(crate) fn is_word_byte(byte: u8) -> bool {
    is_word_char(char::from(byte))
}

/// Decodes bytes as Latin-1, which gives one `char` for each byte.
pub(crate) fn from_latin1(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

/// The inverse of [`from_latin1`].
pub(crate) fn to_latin1(text: &str) -> Vec<u8> {
    text.chars().filter_map(|c| u8::try_from(c).ok()).collect()
}
