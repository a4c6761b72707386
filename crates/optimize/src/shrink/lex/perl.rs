//! The lexer for Perl. A variable and its sigil are one token, also inside strings and regexes.

use super::cursor::{Cursor, Interpolation};
use crate::shrink::dialect::Dialect::Perl;
use crate::shrink::token::{Token, TokenKind, from_latin1, is_word_byte};

pub(crate) fn lex(source: &[u8]) -> Option<Vec<Token>> {
    let mut cursor = Cursor::new(source);
    if let Some(switches) = cursor.shebang_switches() {
        let line = Token::new(TokenKind::Directive, &format!("#!perl -{switches}"));
        cursor.tokens.push(line);
    }
    while !cursor.done() && !cursor.looking_at("__END__") {
        token(&mut cursor)?;
    }
    Some(cursor.tokens)
}

fn token(cursor: &mut Cursor) -> Option<()> {
    let start = cursor.at;
    let (next, wants_value) = (cursor.peek(1), wants_value(cursor));
    match cursor.peek(0) {
        byte if byte.is_ascii_whitespace() => cursor.at += 1,
        b'#' => _ = cursor.take_line(),
        b'=' if next.is_ascii_lowercase() && (start == 0 || cursor.source[start - 1] == b'\n') => {
            if cursor.take_until(b"\n=cut", false).is_none() {
                cursor.at = cursor.source.len();
            }
        }
        b'$' | b'@' => variable(cursor),
        b'%' if wants_value => variable(cursor),
        b'0'..=b'9' => cursor.number(Perl),
        b'"' | b'\'' | b'`' => quoted(cursor, start, "")?,
        b'/' if wants_value => quoted(cursor, start, "m")?,
        b'<' if wants_value && (next == b'>' || next == b'$' || next.is_ascii_uppercase()) => {
            cursor.take_until(b">", false)?;
            cursor.push_from(start, TokenKind::Str);
        }
        b'x' if !wants_value && next == b'=' => cursor.push_next(2, TokenKind::Punct),
        b'x' if !wants_value && next.is_ascii_digit() => cursor.push_next(1, TokenKind::Word),
        byte if is_word_byte(byte) => word(cursor)?,
        _ => cursor.operator(Perl),
    }
    Some(())
}

fn wants_value(cursor: &Cursor) -> bool {
    let is_function = |last: &Token| {
        last.kind == TokenKind::Word
            && last.text.starts_with(|c: char| c.is_ascii_lowercase())
            && !last.is_any(&["pos", "shift", "pop", "length", "time"])
    };
    !cursor.after_value(Perl) || cursor.tokens.last().is_some_and(is_function)
}

fn word(cursor: &mut Cursor) -> Option<()> {
    let start = cursor.at;
    let word = from_latin1(cursor.take_while(is_word_byte));
    while cursor.looking_at("::") {
        cursor.at += 2;
        cursor.take_while(is_word_byte);
    }
    let after = cursor.rest().trim_ascii_start();
    let is_key = after.starts_with(b"=>") || after.starts_with(b"}");
    let is_method = cursor
        .tokens
        .last()
        .is_some_and(|t| t.is_any(&["->", "sub"]));
    let quotes = matches!(&*word, "q" | "qq" | "qw" | "qr" | "m" | "s" | "y" | "tr");
    if quotes && !is_key && !is_method {
        cursor.take_while(|byte| byte == b' ');
        return quoted(cursor, start, &word);
    }
    cursor.push_from(start, TokenKind::Word);
    Some(())
}

/// Reads a variable, or only the sigil of one such as `@$rows` or `@{...}`.
fn variable(cursor: &mut Cursor) {
    let start = cursor.at;
    cursor.at += 1 + usize::from(cursor.looking_at("$#"));
    let (next, after) = (cursor.peek(0), cursor.peek(1));
    if next == b'{' || next == b'$' && (is_word_byte(after) || after == b'{' || after == b'$') {
        return cursor.push_from(start, TokenKind::Punct);
    }
    if next.is_ascii_digit() {
        cursor.take_while(|byte| byte.is_ascii_digit());
    } else if cursor.take_while(is_word_byte).is_empty() {
        cursor.at += 1 + usize::from(next == b'^' && after.is_ascii_uppercase());
    }
    cursor.push_from(start, TokenKind::Word);
}

/// Reads a string, a match or a substitution, from its first delimiter.
fn quoted(cursor: &mut Cursor, start: usize, operator: &str) -> Option<()> {
    let open = cursor.peek(0);
    let escape = |rest: &[u8]| Some(1 + usize::from(rest[0] == b'\\'));
    let is_bracketed = cursor.delimited(escape)?;
    if matches!(operator, "s" | "y" | "tr") {
        if is_bracketed {
            cursor.take_while(|byte| byte.is_ascii_whitespace());
        } else {
            cursor.at -= 1;
        }
        cursor.delimited(escape)?;
    }
    if matches!(operator, "m" | "s" | "y" | "tr" | "qr") {
        cursor.take_while(|byte| b"msixpodualngcer".contains(&byte));
    }
    let literal = &cursor.source[start..cursor.at];
    let interpolates = open != b'\'' && !matches!(operator, "q" | "qw" | "y" | "tr");
    let fields = if interpolates {
        variables_in(literal)
    } else {
        Vec::new()
    };
    cursor.push_literal(literal, fields);
    Some(())
}

fn variables_in(literal: &[u8]) -> Vec<Interpolation> {
    let field = |start: usize| {
        let sigil = 1 + usize::from(literal[start..].starts_with(b"$#"));
        let name = &literal[start + sigil..];
        let end = start + sigil + name.iter().position(|&byte| !is_word_byte(byte))?;
        let token = Token::from_bytes(TokenKind::Word, &literal[start..end]);
        name[0]
            .is_ascii_alphabetic()
            .then(|| (start..end, vec![token]))
    };
    let is_sigil = |&at: &usize| b"$@".contains(&literal[at]) && literal[at - 1] != b'\\';
    (1..literal.len())
        .filter(is_sigil)
        .filter_map(field)
        .collect()
}
