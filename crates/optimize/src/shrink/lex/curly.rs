//! Rust, C, C++ and JavaScript, which differ mostly in their literals.

use super::cursor::{Cursor, Hole, code_length};
use crate::shrink::dialect::Dialect::{self, C, JavaScript, Rust};
use crate::shrink::token::{Kind, Token, is_word_byte, widen};

pub(crate) fn lex(dialect: Dialect, source: &[u8]) -> Option<Vec<Token>> {
    let mut cursor = Cursor::new(source);
    if cursor.sees("#!/") {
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
        b'/' if cursor.sees("//") => _ = cursor.take_line(),
        b'/' if cursor.sees("/*") => {
            cursor.at += 2;
            cursor.take_until(b"*/", false)?;
        }
        b'/' if dialect == JavaScript && !cursor.after_value(dialect) => regex(cursor)?,
        b'0'..=b'9' => cursor.number(dialect),
        b'.' if dialect != Rust && cursor.peek(1).is_ascii_digit() => cursor.number(dialect),
        b'\'' if dialect == Rust && is_lifetime(cursor) => {
            cursor.at += 1;
            cursor.take_while(is_word_byte);
            cursor.push_from(start, Kind::Word);
        }
        b'r' if dialect == Rust && (cursor.sees("r\"") || cursor.sees("r#\"")) => {
            let end: &[u8] = if cursor.sees("r#") { b"\"#" } else { b"\"" };
            cursor.at += 1 + end.len();
            cursor.take_until(end, false)?;
            cursor.push_from(start, Kind::Text);
        }
        b'b' if dialect == Rust && b"'\"".contains(&cursor.peek(1)) => {
            cursor.at += 1;
            quoted(cursor, dialect, start)?;
        }
        b'"' | b'\'' | b'`' => quoted(cursor, dialect, start)?,
        byte if is_word_byte(byte) || byte == b'$' && dialect != Rust => {
            cursor.take_while(|byte| is_word_byte(byte) || byte == b'$');
            cursor.push_from(start, Kind::Word);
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
    let holes = match quote {
        b'`' => template_holes(&literal)?,
        b'"' if dialect == Rust && in_macro => format_holes(&literal),
        _ => Vec::new(),
    };
    cursor.push_literal(&literal, holes);
    Some(())
}

/// The code in a JavaScript template.
fn template_holes(literal: &[u8]) -> Option<Vec<Hole>> {
    let (mut holes, mut at) = (Vec::new(), 0);
    while let Some(offset) = literal[at..].windows(2).position(|pair| pair == b"${") {
        let start = at + offset + 2;
        at = start + code_length(&literal[start..], |rest| rest[0] == b'}')?;
        holes.push((start..at, lex(JavaScript, &literal[start..at])?));
    }
    Some(holes)
}

/// The names that a Rust format string captures.
fn format_holes(literal: &[u8]) -> Vec<Hole> {
    let opens = |&at: &usize| literal[at - 1] == b'{' && literal[at - 2] != b'{';
    let hole = |start: usize| {
        let length = literal[start..].iter().position(|&b| !is_word_byte(b))?;
        let name = Token::from_bytes(Kind::Word, &literal[start..start + length]);
        let is_name = length > 0 && !literal[start].is_ascii_digit();
        is_name.then(|| (start..start + length, vec![name]))
    };
    (2..literal.len()).filter(opens).filter_map(hole).collect()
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
    cursor.push_from(start, Kind::Text);
    Some(())
}

/// A preprocessor line. The names in a `#define` are tokens, so that they can be renamed.
fn directive(cursor: &mut Cursor) -> Option<()> {
    let mut line = cursor.take_line().to_vec();
    while line.pop_if(|last| *last == b'\\').is_some() {
        cursor.at += 1;
        line.extend(cursor.take_line());
    }
    let Some(definition) = line.strip_prefix(b"#define ") else {
        let line = widen(&line);
        let line = line.split(" //").next()?.split(" /*").next()?;
        let line = line.trim_end().replace("#include ", "#include");
        cursor.tokens.push(Token::new(Kind::Line, &line));
        return Some(());
    };
    let mut inner = Cursor::new(definition.trim_ascii_start());
    inner.word();
    let has_parameters = inner.peek(0) == b'(';
    while !inner.done() {
        token(&mut inner, C)?;
    }
    if !has_parameters {
        inner.tokens.insert(1, Token::new(Kind::Piece, " "));
    }
    cursor.tokens.push(Token::new(Kind::TextOpen, "#define "));
    cursor.tokens.append(&mut inner.tokens);
    cursor.tokens.push(Token::new(Kind::TextClose, "\n"));
    Some(())
}

/// Writes out the semicolons that JavaScript would infer at the ends of lines.
fn add_semicolons(tokens: &mut Vec<Token>, line_starts: &[usize]) {
    for &at in line_starts.iter().rev().filter(|&&at| at > 0) {
        let (last, Some(next)) = (&tokens[at - 1], tokens.get(at)) else {
            continue;
        };
        let ends = match last.kind {
            Kind::Word => {
                !last.is_keyword(JavaScript) || last.is_any(&["return", "break", "continue"])
            }
            Kind::Close => !closes_head_or_block(&tokens[..at]),
            Kind::Number | Kind::Text | Kind::TextClose => true,
            _ => last.is_any(&["++", "--"]),
        };
        let starts = next.kind == Kind::Word && !next.is_any(&["in", "of", "instanceof"]);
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
