//! A position in the source, with the scanning steps that the lexers share.

use crate::shrink::dialect::Dialect;
use crate::shrink::token::{Token, TokenKind, from_latin1, is_word_byte};

pub(crate) struct Cursor<'a> {
    pub source: &'a [u8],
    pub at: usize,
    pub tokens: Vec<Token>,
}

impl<'a> Cursor<'a> {
    pub(crate) fn new(source: &'a [u8]) -> Self {
        Self {
            source: source.strip_prefix(b"\xef\xbb\xbf").unwrap_or(source),
            at: 0,
            tokens: Vec::new(),
        }
    }

    pub(crate) fn rest(&self) -> &'a [u8] {
        self.source.get(self.at..).unwrap_or_default()
    }

    pub(crate) fn done(&self) -> bool {
        self.at >= self.source.len()
    }

    /// The byte `ahead` of the cursor, or 0 past the end.
    pub(crate) fn peek(&self, ahead: usize) -> u8 {
        self.rest().get(ahead).copied().unwrap_or(0)
    }

    pub(crate) fn looking_at(&self, text: &str) -> bool {
        self.rest().starts_with(text.as_bytes())
    }

    pub(crate) fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a [u8] {
        let rest = self.rest();
        let length = rest.iter().take_while(|&&byte| wanted(byte)).count();
        self.at += length;
        &rest[..length]
    }

    pub(crate) fn take_line(&mut self) -> &'a [u8] {
        self.take_while(|byte| byte != b'\n').trim_ascii_end()
    }

    /// Moves past the next `end` and returns the text before it. With `escapes`, a backslash skips the next byte.
    pub(crate) fn take_until(&mut self, end: &[u8], escapes: bool) -> Option<&'a [u8]> {
        let start = self.at;
        while !self.rest().starts_with(end) {
            if self.done() {
                return None;
            }
            self.at += 1 + usize::from(escapes && self.peek(0) == b'\\');
        }
        self.at += end.len();
        Some(&self.source[start..self.at - end.len()])
    }

    /// Moves from an opening delimiter to just past the closing one, in steps of `unit_length`. Returns whether the
    /// delimiters were a pair of brackets.
    pub(crate) fn delimited(
        &mut self,
        unit_length: impl Fn(&[u8]) -> Option<usize>,
    ) -> Option<bool> {
        let open = *self.rest().first()?;
        let bracket = b"([{<".iter().position(|&bracket| bracket == open);
        let (close, mut depth) = (bracket.map_or(open, |which| b")]}>"[which]), 1);
        self.at += 1;
        while depth > 0 {
            let byte = *self.rest().first()?;
            depth += i32::from(byte == open && byte != close) - i32::from(byte == close);
            self.at += unit_length(self.rest())?;
        }
        Some(bracket.is_some())
    }

    /// Adds the bytes from `start` to the cursor as one token.
    pub(crate) fn push_from(&mut self, start: usize, kind: TokenKind) {
        let end = self.at.min(self.source.len());
        let token = Token::from_bytes(kind, &self.source[start..end]);
        self.tokens.push(token);
    }

    /// Adds the next `length` bytes as one token.
    pub(crate) fn push_next(&mut self, length: usize, kind: TokenKind) {
        self.at += length;
        self.push_from(self.at - length, kind);
    }

    /// Reads a `#!` line and returns its switches, which are the only part that Perl and Ruby obey.
    pub(crate) fn shebang_switches(&mut self) -> Option<String> {
        let line = self
            .looking_at("#!")
            .then(|| from_latin1(self.take_line()))?;
        Some(line.split_once(" -")?.1.to_owned())
    }

    pub(crate) fn word(&mut self) {
        let start = self.at;
        self.take_while(is_word_byte);
        self.push_from(start, TokenKind::Word);
    }

    /// Reads a number but not a keyword that touches it, because golfers write `1for` and `0else`.
    pub(crate) fn number(&mut self, dialect: Dialect) {
        let start = self.at;
        let digit = |byte: u8| byte.is_ascii_digit() || byte == b'_';
        if self.peek(0) == b'0'
            && b"xXbo".contains(&self.peek(1))
            && self.peek(2).is_ascii_hexdigit()
        {
            self.at += 2;
            self.take_while(|byte| byte.is_ascii_hexdigit() || byte == b'_');
        }
        self.take_while(digit);
        let is_field = self.tokens.last().is_some_and(|last| last.is("."));
        let is_method = match dialect {
            Dialect::Rust => is_field || self.peek(1).is_ascii_alphabetic(),
            _ => dialect == Dialect::Ruby && !self.peek(1).is_ascii_digit(),
        };
        if self.peek(0) == b'.' && self.peek(1) != b'.' && !is_method {
            self.at += 1;
            self.take_while(digit);
        }
        let sign = usize::from(b"+-".contains(&self.peek(1)));
        if b"eE".contains(&self.peek(0)) && self.peek(1 + sign).is_ascii_digit() {
            self.at += 1 + sign;
            self.take_while(digit);
        }
        match dialect {
            Dialect::Python => self.take_while(|byte| byte == b'j'),
            Dialect::Ruby if !is_word_byte(self.peek(1)) => {
                self.take_while(|it| b"ri".contains(&it))
            }
            Dialect::Perl | Dialect::Ruby => &[],
            _ => self.take_while(is_word_byte),
        };
        self.push_from(start, TokenKind::Number);
    }

    /// Reads a bracket or the longest operator.
    pub(crate) fn operator(&mut self, dialect: Dialect) {
        let long = dialect
            .long_operators()
            .iter()
            .find(|op| self.looking_at(op));
        let kind = match self.peek(0) {
            b'(' | b'[' | b'{' => TokenKind::Open,
            b')' | b']' | b'}' => TokenKind::Close,
            _ => TokenKind::Punct,
        };
        self.push_next(long.map_or(1, |op| op.len()), kind);
    }

    /// Whether the last token could be the end of a value, so that `/` divides.
    pub(crate) fn after_value(&self, dialect: Dialect) -> bool {
        self.tokens.last().is_some_and(|last| match last.kind {
            TokenKind::Word => !last.is_keyword(dialect),
            TokenKind::Punct => last.is_any(&["++", "--"]),
            TokenKind::Number | TokenKind::Str | TokenKind::Close | TokenKind::StrEnd => true,
            _ => false,
        })
    }

    /// Adds a string literal, split around the interpolated code in `fields`.
    pub(crate) fn push_literal(&mut self, literal: &[u8], fields: Vec<Interpolation>) {
        let mut done = 0;
        for (place, code) in fields {
            let kind = if done == 0 {
                TokenKind::StrStart
            } else {
                TokenKind::StrMiddle
            };
            let text = &literal[done..place.start];
            self.tokens.push(Token::from_bytes(kind, text));
            self.tokens.extend(code);
            done = place.end;
        }
        let kind = if done == 0 {
            TokenKind::Str
        } else {
            TokenKind::StrEnd
        };
        self.tokens.push(Token::from_bytes(kind, &literal[done..]));
    }
}

/// The range of a string literal that is code, and the tokens of that code.
pub(crate) type Interpolation = (std::ops::Range<usize>, Vec<Token>);

/// The length of `text` up to the first position outside brackets and quotes at which `ends` is true.
pub(crate) fn code_length(text: &[u8], ends: impl Fn(&[u8]) -> bool) -> Option<usize> {
    let (mut depth, mut quote) = (0, None);
    for (at, &byte) in text.iter().enumerate() {
        match byte {
            _ if quote == Some(byte) => quote = None,
            _ if quote.is_some() => {}
            _ if depth == 0 && ends(&text[at..]) => return Some(at),
            b'"' | b'\'' => quote = Some(byte),
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth -= 1,
            _ => {}
        }
    }
    None
}
