//! Splits a script into statements, knowing only its brackets, strings and comments.

use std::ops::Range;

use golf_model::text::BOM;

const DECLARATIONS: [&[u8]; 4] = [b"let", b"const", b"var", b"local"];

/// A word, a string or one punctuation mark.
pub(crate) type Token<'a> = &'a [u8];

/// A statement without its comments.
pub(crate) struct Statement<'a> {
    pub tokens: Vec<Token<'a>>,
    pub span: Range<usize>,
    pub indented: bool,
}

impl<'a> Statement<'a> {
    /// The names before `=` and the tokens after it, for `a = 1`, `a: int = 1`, `a, b = 1, 2` and `let a = 1`.
    /// Not for `a = b = 1`, where replacing one name would lose the other.
    pub(crate) fn as_assignment(&self) -> Option<(Vec<Token<'a>>, &[Token<'a>])> {
        let declared = self.tokens.len() > 1
            && DECLARATIONS.contains(&self.tokens[0])
            && is_word(self.tokens[1][0]);
        let tokens = &self.tokens[usize::from(declared)..];
        let equals = tokens.iter().position(|&token| token == b"=")?;
        let (left, value) = (&tokens[..equals], &tokens[equals + 1..]);
        let targets = left
            .split(|&token| token == b":")
            .next()?
            .split(|&token| token == b",");
        let targets = targets.map(|target| match *target {
            [name] if is_word(name[0]) => Some(name),
            _ => None,
        });
        let chained = matches!(*value, [_, b"=", next, ..] if next != b"=" && next != b">");
        (*value.first()? != b"=" && !chained).then_some((targets.collect::<Option<_>>()?, value))
    }

    pub(crate) fn is_bare_annotation(&self) -> bool {
        self.tokens.get(1) == Some(&&b":"[..])
            && !self.indented
            && self.tokens.len() > 2
            && !self.tokens.contains(&&b"="[..])
            && !matches!(self.tokens[0], b"else" | b"try" | b"except" | b"finally")
    }

    fn is_docstring(&self) -> bool {
        self.tokens
            .iter()
            .all(|token| matches!(token, [b'"' | b'\'', ..] | [b'r']))
    }

    /// Imports, definitions and a docstring may stand before the data.
    pub(crate) fn is_preamble(&self) -> bool {
        let openers: [&[u8]; 7] = [
            b"import",
            b"from",
            b"require",
            b"def",
            b"class",
            b"function",
            b"@",
        ];
        openers.contains(&self.tokens[0]) || self.is_docstring()
    }

    pub(crate) fn must_come_first(&self) -> bool {
        self.is_docstring() || self.tokens.starts_with(&[b"from", b"__future__"])
    }
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

/// Splits at the line ends and semicolons that are outside brackets, strings and comments.
pub(crate) fn statements<'a>(source: &'a [u8], comment: &[u8]) -> Vec<Statement<'a>> {
    let mut statements = Vec::new();
    let mut at = if source.starts_with(BOM) {
        BOM.len()
    } else {
        0
    };
    let (mut tokens, mut start, mut depth) = (Vec::new(), at, 0usize);
    let (mut line_start, mut indented, mut first_on_line) = (at, false, true);
    loop {
        let rest = &source[at..];
        let run =
            |belongs: &dyn Fn(u8) -> bool| rest.iter().take_while(|&&byte| belongs(byte)).count();
        let length = match rest {
            [b'\\', b'\r', b'\n', ..] => 3,
            [b'\\', b'\n', ..] | [b'\r', b'\n', ..] => 2,
            [b'"' | b'\'', ..] => string_length(rest),
            [byte, ..] if is_word(*byte) => run(&is_word),
            [b'/', b'*', inside @ ..] if comment == b"//" => inside
                .windows(2)
                .position(|pair| pair == b"*/")
                .map_or(rest.len(), |end| end + 4),
            _ if !comment.is_empty() && rest.starts_with(comment) => {
                run(&|byte| !b"\r\n".contains(&byte))
            }
            _ => rest.len().min(1),
        };
        let token = &rest[..length];
        let is_comment =
            !comment.is_empty() && token.starts_with(comment) || token.starts_with(b"/*");
        let ends_line = matches!(token, b"\n" | b"\r\n" | b"\r");
        let ends_statement =
            token.is_empty() || depth == 0 && (ends_line || token == b";" || is_comment);
        if ends_statement && !tokens.is_empty() {
            let spaces = rest
                .iter()
                .skip(1)
                .take_while(|&&byte| byte == b' ')
                .count();
            let end = match token {
                _ if is_comment => at,
                b";" => at + 1 + spaces,
                _ => at + length,
            };
            // A one-line block, such as `if a: b; c`, goes on after the semicolon.
            let opens_block = tokens.contains(&&b":"[..]) && matches!(tokens[0], b"def" | b"class");
            statements.push(Statement {
                tokens: std::mem::take(&mut tokens),
                span: start..end,
                indented,
            });
            indented |= opens_block;
        }
        match token {
            [] => return statements,
            _ if ends_line && depth == 0 => (line_start, first_on_line) = (at + length, true),
            _ if ends_statement
                || is_comment
                || token[0].is_ascii_whitespace()
                || (token[0] == b'\\' && length > 1) => {}
            _ => {
                if std::mem::take(&mut first_on_line) {
                    indented = at > line_start;
                }
                if tokens.is_empty() {
                    start = at;
                }
                depth = match token {
                    b"(" | b"[" | b"{" => depth + 1,
                    b")" | b"]" | b"}" => depth.saturating_sub(1),
                    _ => depth,
                };
                tokens.push(token);
            }
        }
        at += length;
    }
}

/// The length of the string that `text` starts with. One that is never closed ends with its line.
fn string_length(text: &[u8]) -> usize {
    let triple = [text[0]; 3];
    let quote = if text.starts_with(&triple) {
        &triple[..]
    } else {
        &triple[..1]
    };
    let mut at = quote.len();
    while at < text.len() && !text[at..].starts_with(quote) {
        if text[at] == b'\n' && quote.len() == 1 {
            return at;
        }
        at += if text[at] == b'\\' { 2 } else { 1 };
    }
    text.len().min(at + quote.len())
}
