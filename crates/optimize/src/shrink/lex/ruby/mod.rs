//! The lexer for Ruby. The meaning of an operator depends on the spaces around it and on which names are variables. The
//! lexer resolves that once: a call without brackets gets a `BARE_CALL` token before its arguments, and every statement
//! ends with `;`.

mod blocks;
mod literals;
mod words;

use std::collections::HashSet;
use std::rc::Rc;

use super::cursor::Cursor;
use crate::shrink::dialect::Dialect::Ruby;
use crate::shrink::dialect::is_assignment;
use crate::shrink::token::{BARE_CALL, Token, TokenKind, is_word_byte};
use blocks::{Blocks, Context};
use literals::Literals;
use words::{has_suffix, variable};

/// The deepest nesting of string interpolation that is lexed.
const MAX_DEPTH: usize = 8;
/// After these tokens, any word is a method name, even a keyword.
pub(crate) const BEFORE_METHOD: &[&str] = &[".", "&.", "&:", "::"];
/// Keywords that need nothing after them.
const JUMPS: &[&str] = &["return", "break", "next", "redo", "retry"];

#[derive(Clone, Copy, PartialEq)]
enum Previous {
    Operator,
    Value,
    /// A method, which an operator or an argument may follow.
    Method,
    Constant,
}

struct Lexer<'a> {
    cursor: Cursor<'a>,
    blocks: Blocks,
    locals: HashSet<Rc<str>>,
    /// Where the heredocs that began on this line end.
    next_line: Option<usize>,
    /// How many strings this code is inside.
    depth: usize,
}

pub(crate) fn lex(source: &[u8]) -> Option<Vec<Token>> {
    Lexer::new(source, HashSet::new(), 0).run()
}

/// The positions of the names that `tokens` ends with, such as those before the `=` of `a, (b, *c) =`.
pub(crate) fn targets(tokens: &[Token]) -> impl Iterator<Item = usize> {
    let is_name = |at: usize| tokens[at].is_name() && !tokens[at].is_keyword(Ruby);
    let is_part = move |&at: &usize| match at.checked_sub(1) {
        Some(before) if tokens[before].is_any(BEFORE_METHOD) => false,
        Some(before) if tokens[at].is("(") => !is_name(before),
        _ => is_name(at) || tokens[at].is_any(&[",", "*", "&", "(", ")"]),
    };
    let parts = (0..tokens.len()).rev().take_while(is_part);
    parts.filter(move |&at| is_name(at))
}

impl<'a> Lexer<'a> {
    fn new(source: &'a [u8], locals: HashSet<Rc<str>>, depth: usize) -> Self {
        Self {
            cursor: Cursor::new(source),
            blocks: Blocks::default(),
            next_line: None,
            locals,
            depth,
        }
    }

    fn run(mut self) -> Option<Vec<Token>> {
        if let Some(switches) = self.cursor.shebang_switches() {
            let line = Token::new(TokenKind::Directive, &format!("#!ruby -{switches}\n"));
            self.cursor.tokens.push(line);
        }
        while !self.cursor.done() {
            self.step()?;
        }
        Some(self.cursor.tokens)
    }

    fn step(&mut self) -> Option<()> {
        let cursor = &mut self.cursor;
        let starts_line = cursor.at == 0 || cursor.source[cursor.at - 1] == b'\n';
        match cursor.peek(0) {
            b'\n' => self.line_break(),
            b'\\' if cursor.peek(1) == b'\n' => cursor.at += 2,
            byte if byte.is_ascii_whitespace() => cursor.at += 1,
            b'#' => _ = cursor.take_line(),
            b'=' if starts_line && cursor.looking_at("=begin") => {
                cursor.take_until(b"\n=end", false)?;
                cursor.take_line();
            }
            b'_' if starts_line && cursor.looking_at("__END__") => {
                let start = cursor.at.saturating_sub(1);
                cursor.at = cursor.source.len();
                cursor.push_from(start, TokenKind::Directive);
            }
            b';' => {
                cursor.at += 1;
                self.end_statement();
            }
            _ => self.token()?,
        }
        Some(())
    }

    fn line_break(&mut self) {
        self.cursor.at = self.next_line.take().unwrap_or(self.cursor.at + 1);
        let next = self.cursor.rest().trim_ascii_start();
        let continues = next.starts_with(b".") || next.starts_with(b"&.");
        let is_whole = self.after() != Previous::Operator
            || self.follows(JUMPS)
            || self.follows(&["rescue", ".."]);
        if is_whole && !continues {
            self.end_statement();
        }
    }

    fn end_statement(&mut self) {
        if self.blocks.context() == Context::BareParameters {
            self.declare();
        }
        self.blocks.end_statement(&mut self.cursor.tokens);
    }

    fn follows(&self, texts: &[&str]) -> bool {
        (self.cursor.tokens.last()).is_some_and(|last| last.is_any(texts))
    }

    fn after(&self) -> Previous {
        match &self.cursor.tokens[..] {
            [.., dot, last] if last.kind == TokenKind::Word && dot.is_any(BEFORE_METHOD) => {
                Previous::Method
            }
            _ if !self.cursor.after_value(Ruby) => Previous::Operator,
            [.., last] if last.kind == TokenKind::Word => match &*last.text {
                "self" | "nil" | "true" | "false" => Previous::Value,
                name if name.starts_with(['$', '@']) || self.locals.contains(name) => {
                    Previous::Value
                }
                name if name.starts_with(char::is_uppercase) => Previous::Constant,
                _ => Previous::Method,
            },
            _ => Previous::Value,
        }
    }

    fn declare(&mut self) {
        let tokens = &self.cursor.tokens;
        let names = targets(tokens).map(|at| tokens[at].text.clone());
        self.locals
            .extend(names.filter(|name| !name.starts_with(char::is_uppercase)));
    }

    fn starts_argument(&self, after: Previous) -> bool {
        let cursor = &self.cursor;
        let is_spaced = cursor.at > 0 && cursor.source[cursor.at - 1].is_ascii_whitespace();
        let touches_next = !cursor.peek(1).is_ascii_whitespace() && cursor.peek(1) != b'=';
        let word = cursor.rest().split(|&byte| !is_word_byte(byte)).next();
        let word = Token::from_bytes(TokenKind::Word, word.unwrap_or_default());
        match cursor.peek(0) {
            _ if !matches!(after, Previous::Method | Previous::Constant) => false,
            _ if self.blocks.context() == Context::Parameters => false,
            b'"' | b'\'' | b'`' | b'$' | b'@' | b'~' => true,
            byte if is_word_byte(byte) => !word.is_keyword(Ruby) || word.is_any(&["case", "def"]),
            b'(' => is_spaced,
            _ if after == Previous::Constant => false,
            b'[' => is_spaced,
            b'?' => literals::character_length(cursor.rest()).is_some(),
            b':' => touches_next && !cursor.looking_at("::"),
            b'-' if cursor.looking_at("->") => true,
            b'&' if cursor.looking_at("&&") || cursor.looking_at("&.") => false,
            b'*' if cursor.looking_at("**") => false,
            b'<' => is_spaced && literals::starts_heredoc(cursor.rest()),
            b'!' => touches_next && cursor.peek(1) != b'~',
            b'-' | b'+' | b'*' | b'&' | b'/' | b'%' => is_spaced && touches_next,
            _ => false,
        }
    }

    fn token(&mut self) -> Option<()> {
        if self.starts_argument(self.after()) {
            self.cursor.tokens.push(Token::of(BARE_CALL));
        }
        let is_method = self.follows(BEFORE_METHOD);
        let wants_value = self.after() == Previous::Operator && !is_method;
        match self.cursor.peek(0) {
            b'0'..=b'9' => self.cursor.number(Ruby),
            b'$' | b'@' => variable(&mut self.cursor),
            byte if is_word_byte(byte) => self.word(wants_value, is_method),
            _ if self.literal(wants_value)? => {}
            _ => self.operator(wants_value),
        }
        Some(())
    }

    fn literal(&mut self, wants_value: bool) -> Option<bool> {
        let lex = |code: &[u8]| Lexer::new(code, self.locals.clone(), self.depth + 1).run();
        let mut literals = Literals {
            cursor: &mut self.cursor,
            next_line: &mut self.next_line,
            lex: (self.depth < MAX_DEPTH).then_some(&lex),
        };
        literals.read(wants_value)
    }

    fn word(&mut self, wants_value: bool, is_method: bool) {
        let may_open = wants_value && !self.follows(JUMPS);
        let (start, cursor) = (self.cursor.at, &mut self.cursor);
        let is_constant = cursor.take_while(is_word_byte)[0].is_ascii_uppercase();
        cursor.at += usize::from(!is_constant && has_suffix(cursor.rest()));
        if cursor.looking_at(":")
            && !cursor.looking_at("::")
            && !is_method
            && !self.blocks.is_in_ternary()
        {
            cursor.at += 1;
            return cursor.push_from(start, TokenKind::Punct);
        }
        let word = Token::from_bytes(TokenKind::Word, &cursor.source[start..cursor.at]);
        if is_method {
            return cursor.tokens.push(word);
        }
        if word.is_any(&["in", "do"]) && self.blocks.names_variables(&word) {
            self.declare();
        }
        self.blocks.word(word, may_open, &mut self.cursor);
    }

    fn operator(&mut self, wants_value: bool) {
        let cursor = &mut self.cursor;
        match cursor.peek(0) {
            b'&' if wants_value && cursor.looking_at("&:") && is_word_byte(cursor.peek(2)) => {
                cursor.push_next(2, TokenKind::Punct);
            }
            b'|' if self.blocks.context() == Context::Parameters => {
                cursor.push_next(1, TokenKind::Punct)
            }
            _ => cursor.operator(Ruby),
        }
        if let Some(operator) = cursor.tokens.pop() {
            if is_assignment(&operator) || self.blocks.names_variables(&operator) {
                self.declare();
            }
            self.blocks.operator(operator, &mut self.cursor);
        }
    }
}
