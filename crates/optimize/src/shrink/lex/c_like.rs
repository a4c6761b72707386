//! The lexer for Rust, C, C++ and JavaScript, which differ mostly in their literals.

use super::cursor::{Cursor, Interpolation, code_length};
use crate::shrink::dialect::Dialect::{self, C, JavaScript, Rust};
use crate::shrink::token::{Token, TokenKind, from_latin1, is_word_byte};

pub(crate) fn lex(dialect: Dialect, source: &[u8]) -> Option<Vec<Token>> {
    let mut cursor = Cursor::new(source);
    if cursor.looking_at("#!/") {
        cursor.take_line();
    }
    let mut line_starts = Vec::new();
    while !cursor.done() {
        if cursor.peek(0) == b'\n' {
            line_starts.push(cursor.tokens.len());
        }
        match cursor.peek(0) {
            b'#' if dialect == C => directive(&mut cursor)?,
            _ => token(&mut cursor, dialect)?,
        }
    }
    if dialect == JavaScript {
        line_starts.dedup();
        add_semicolons(&mut cursor.tokens, &line_starts);
    }
    Some(cursor.tokens)
}

/// Reads one token, or skips a space or a comment.
fn token(cursor: &mut Cursor, dialect: Dialect) -> Option<()> {
    let start = cursor.at;
    match cursor.peek(0) {
        byte if byte.is_ascii_whitespace() => cursor.at += 1,
        b'/' if cursor.looking_at("//") => _ = cursor.take_line(),
        b'/' if cursor.looking_at("/*") => {
            cursor.at += 2;
            cursor.take_until(b"*/", false)?;
        }
        b'/' if dialect == JavaScript && !cursor.after_value(dialect) => regex(cursor)?,
        b'0'..=b'9' => cursor.number(dialect),
        b'.' if dialect != Rust && cursor.peek(1).is_ascii_digit() => cursor.number(dialect),
        b'\'' if dialect == Rust && is_lifetime(cursor) => {
            cursor.at += 1;
            cursor.take_while(is_word_byte);
            cursor.push_from(start, TokenKind::Word);
        }
        b'r' if dialect == Rust && (cursor.looking_at("r\"") || cursor.looking_at("r#\"")) => {
            let end: &[u8] = if cursor.looking_at("r#") {
                b"\"#"
            } else {
                b"\""
            };
            cursor.at += 1 + end.len();
            cursor.take_until(end, false)?;
            cursor.push_from(start, TokenKind::Str);
        }
        b'b' if dialect == Rust && b"'\"".contains(&cursor.peek(1)) => {
            cursor.at += 1;
            quoted(cursor, dialect, start)?;
        }
        b'"' | b'\'' | b'`' => quoted(cursor, dialect, start)?,
        byte if is_word_byte(byte) || byte == b'$' && dialect != Rust => {
            cursor.take_while(|byte| is_word_byte(byte) || byte == b'$');
            cursor.push_from(start, TokenKind::Word);
        }
        _ => cursor.operator(dialect),
    }
    Some(())
}

fn is_lifetime(cursor: &Cursor) -> bool {
    (cursor.peek(1).is_ascii_alphabetic() || cursor.peek(1) == b'_') && cursor.peek(2) != b'\''
}

fn quoted(cursor: &mut Cursor, dialect: Dialect, start: usize) -> Option<()> {
    let quote = cursor.peek(0);
    cursor.at += 1;
    let body = cursor.take_until(&[quote], true)?;
    let mut literal = cursor.source[start..cursor.at].to_vec();
    if dialect == JavaScript && quote == b'\'' && !body.contains(&b'"') {
        literal = [b"\"", body, b"\""].concat();
    }
    let in_macro = cursor
        .tokens
        .iter()
        .rev()
        .take(4)
        .any(|token| token.is("!"));
    let fields = match quote {
        b'`' => template_fields(&literal)?,
        b'"' if dialect == Rust && in_macro => format_fields(&literal),
        _ => Vec::new(),
    };
    cursor.push_literal(&literal, fields);
    Some(())
}

/// The interpolated code in a JavaScript template literal.
fn template_fields(literal: &[u8]) -> Option<Vec<Interpolation>> {
    let (mut fields, mut at) = (Vec::new(), 0);
    while let Some(offset) = literal[at..].windows(2).position(|pair| pair == b"${") {
        let start = at + offset + 2;
        at = start + code_length(&literal[start..], |rest| rest[0] == b'}')?;
        fields.push((start..at, lex(JavaScript, &literal[start..at])?));
    }
    Some(fields)
}

/// The names that a Rust format string captures.
fn format_fields(literal: &[u8]) -> Vec<Interpolation> {
    let opens = |&at: &usize| literal[at - 1] == b'{' && literal[at - 2] != b'{';
    let field = |start: usize| {
        let length = literal[start..].iter().position(|&b| !is_word_byte(b))?;
        let name = Token::from_bytes(TokenKind::Word, &literal[start..start + length]);
        let is_name = length > 0 && !literal[start].is_ascii_digit();
        is_name.then(|| (start..start + length, vec![name]))
    };
    (2..literal.len()).filter(opens).filter_map(field).collect()
}

fn regex(cursor: &mut Cursor) -> Option<()> {
    let start = cursor.at;
    cursor.at += 1;
    while cursor.peek(0) != b'/' {
        match cursor.rest().first()? {
            b'[' => _ = cursor.take_until(b"]", true)?,
            b'\\' => cursor.at += 2,
            _ => cursor.at += 1,
        }
    }
    cursor.at += 1;
    cursor.take_while(is_word_byte);
    cursor.push_from(start, TokenKind::Str);
    Some(())
}

/// Reads a preprocessor line. The names in a `#define` become tokens, so that they can be renamed.
fn directive(cursor: &mut Cursor) -> Option<()> {
    let mut line = cursor.take_line().to_vec();
    while line.pop_if(|last| *last == b'\\').is_some() {
        cursor.at += 1;
        line.extend(cursor.take_line());
    }
    let Some(definition) = line.strip_prefix(b"#define ") else {
        let line = from_latin1(&line);
        let line = line.split(" //").next()?.split(" /*").next()?;
        let line = line.trim_end().replace("#include ", "#include");
        cursor.tokens.push(Token::new(TokenKind::Directive, &line));
        return Some(());
    };
    let mut inner = Cursor::new(definition.trim_ascii_start());
    inner.word();
    let has_parameters = inner.peek(0) == b'(';
    while !inner.done() {
        token(&mut inner, C)?;
    }
    if !has_parameters {
        inner
            .tokens
            .insert(1, Token::new(TokenKind::StrMiddle, " "));
    }
    cursor
        .tokens
        .push(Token::new(TokenKind::StrStart, "#define "));
    cursor.tokens.append(&mut inner.tokens);
    cursor.tokens.push(Token::new(TokenKind::StrEnd, "\n"));
    Some(())
}

/// Inserts the semicolons that JavaScript would insert automatically at the ends of lines.
fn add_semicolons(tokens: &mut Vec<Token>, line_starts: &[usize]) {
    for &at in line_starts.iter().rev().filter(|&&at| at > 0) {
        let (last, Some(next)) = (&tokens[at - 1], tokens.get(at)) else {
            continue;
        };
        let ends = match last.kind {
            TokenKind::Word => {
                !last.is_keyword(JavaScript) || last.is_any(&["return", "break", "continue"])
            }
            TokenKind::Close => !closes_head_or_block(&tokens[..at]),
            TokenKind::Number | TokenKind::Str | TokenKind::StrEnd => true,
            _ => last.is_any(&["++", "--"]),
        };
        let starts = next.kind == TokenKind::Word && !next.is_any(&["in", "of", "instanceof"]);
        if ends && (starts || next.is_any(&["++", "--"])) {
            tokens.insert(at, Token::of(";"));
        }
    }
}

/// Whether the last token closes the head of an `if` or a loop, or a block that needs no `;`.
fn closes_head_or_block(tokens: &[Token]) -> bool {
    let mut depth = 0;
    let open = tokens.iter().rposition(|token| {
        depth += i32::from(token.closes()) - i32::from(token.opens());
        depth == 0
    });
    match open.and_then(|open| tokens.get(open.checked_sub(1)?..=open)) {
        Some([before, open]) if open.is("(") => before.is_any(&["if", "for", "while"]),
        Some([before, open]) if open.is("{") => !before.is_any(&["=", "=>", "return"]),
        _ => false,
    }
}
