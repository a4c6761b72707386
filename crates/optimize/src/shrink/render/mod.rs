//! Turns tokens back into source, with the least white space and the shortest names.

mod naming;
mod ruby;
mod spacing;

use super::dialect::Dialect;
use super::token::{DEDENT, INDENT, Token, TokenKind, to_latin1};

/// The shortest source for `tokens`. No variable is given a name in `reserved`.
pub(crate) fn render(dialect: Dialect, tokens: &[Token], reserved: &[String]) -> Vec<u8> {
    let names = naming::choose(dialect, tokens, reserved);
    to_latin1(&lay_out(dialect, tokens, |id| &names[&id]))
}

/// A quick estimate of the length of [`render`]'s result, which assumes that every variable gets one letter.
pub(crate) fn estimate(dialect: Dialect, tokens: &[Token]) -> usize {
    lay_out(dialect, tokens, |_| "v").chars().count()
}

/// A piece of a program on one line and with its original names, for people to read.
pub(crate) fn excerpt(dialect: Dialect, tokens: &[Token]) -> String {
    let mut writer = Writer::new(dialect);
    if dialect == Dialect::Ruby {
        let text = ruby::lay_out(tokens, &|token| token.sigil_and_name().1);
        return String::from_utf8_lossy(&to_latin1(&text)).into_owned();
    }
    for token in tokens.iter().filter(|token| !token.is(DEDENT)) {
        writer.token(token, "", if token.is(INDENT) { ":" } else { &token.text });
    }
    String::from_utf8_lossy(&to_latin1(&writer.text)).into_owned()
}

fn lay_out<'a>(dialect: Dialect, tokens: &'a [Token], name: impl Fn(u32) -> &'a str) -> String {
    if dialect == Dialect::Ruby {
        return ruby::lay_out(tokens, &|token| token.var().map_or("", &name));
    }
    let mut writer = Writer::new(dialect);
    for (at, token) in tokens.iter().enumerate() {
        let rest = &tokens[at + 1..];
        match token.kind {
            TokenKind::Var(id) if dialect == Dialect::Perl => {
                writer.token(token, token.sigil_and_name().0, name(id))
            }
            TokenKind::Var(id) => writer.token(token, "", name(id)),
            TokenKind::Directive => {
                writer.new_line();
                writer.token(token, "", &token.text);
                writer.new_line();
            }
            TokenKind::StrStart if token.is("#define ") => {
                writer.new_line();
                writer.token(token, "", &token.text);
            }
            _ if dialect == Dialect::Python => writer.python(token, rest),
            TokenKind::Punct if token.is(";") && writer.can_omit_semicolon(rest) => {}
            _ => writer.token(token, "", &token.text),
        }
    }
    writer.text
}

struct Writer<'a> {
    dialect: Dialect,
    text: String,
    /// The previous token on this line.
    last: Option<&'a Token>,
    line_is_over: bool,
    /// For Python: the indentation depth, whether the block is on the same line as its head, and whether the current
    /// statement is a decorator.
    depth: usize,
    inline: bool,
    decorating: bool,
}

impl<'a> Writer<'a> {
    fn new(dialect: Dialect) -> Self {
        Self {
            dialect,
            text: String::new(),
            last: None,
            line_is_over: false,
            depth: 0,
            inline: false,
            decorating: false,
        }
    }

    fn new_line(&mut self) {
        self.line_is_over = !self.text.is_empty() && !self.text.ends_with('\n');
        self.last = None;
    }

    fn token(&mut self, token: &'a Token, sigil: &str, text: &str) {
        if std::mem::take(&mut self.line_is_over) {
            self.text.push('\n');
            self.text.extend(std::iter::repeat_n(' ', self.depth));
        }
        if self
            .last
            .is_some_and(|last| spacing::is_needed(self.dialect, last, token))
        {
            self.text.push(' ');
        }
        self.text.push_str(sigil);
        self.text.push_str(text);
        self.last = Some(token);
    }

    fn can_omit_semicolon(&self, rest: &[Token]) -> bool {
        let is_last = rest.first().is_none_or(|next| next.is("}"));
        match self.dialect {
            Dialect::Perl => is_last,
            Dialect::JavaScript => is_last && !self.is_empty_body(),
            _ => false,
        }
    }

    /// Whether a `;` here would be the whole body of a loop.
    fn is_empty_body(&self) -> bool {
        let mut depth = 0;
        let open = self.text.rfind(|c| {
            depth += i32::from(c == ')') - i32::from(c == '(');
            depth == 0
        });
        let head = &self.text[..open.unwrap_or(0)];
        self.text.ends_with(')') && (head.ends_with("for") || head.ends_with("while"))
    }

    /// Writes a Python token. Simple statements share a line, and a block of only those follows its colon directly.
    fn python(&mut self, token: &'a Token, rest: &[Token]) {
        let next_of = |texts: &[&str]| rest.iter().find(|token| token.is_any(texts));
        match &*token.text {
            INDENT => {
                let is_empty = rest.first().is_some_and(|next| next.is(DEDENT));
                self.text.push_str(if is_empty { ":0" } else { ":" });
                self.last = Some(token);
                self.depth += 1;
                self.inline = next_of(&[INDENT, DEDENT]).is_some_and(|next| next.is(DEDENT));
                if !self.inline {
                    self.new_line();
                }
            }
            DEDENT => {
                self.depth = self.depth.saturating_sub(1);
                self.inline = false;
                self.new_line();
            }
            ";" if token.kind == TokenKind::Punct => {
                let next_is_simple = next_of(&[";", INDENT, DEDENT])
                    .is_some_and(|next| next.is(";"))
                    && !rest[0].is("@");
                if next_is_simple && self.depth > 0 && !self.decorating {
                    self.token(token, "", ";");
                } else {
                    self.new_line();
                }
                self.decorating = false;
            }
            text => {
                self.decorating |= text == "@" && self.last.is_none();
                self.token(token, "", text);
            }
        }
    }
}
