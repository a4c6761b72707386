//! Reads Ruby's strings, regexes, percent literals, characters, symbols and heredocs.

use super::words::{has_suffix, variable};
use crate::shrink::lex::cursor::{Cursor, code_length};
use crate::shrink::token::{Token, TokenKind, is_word_byte};

const OPERATOR_SYMBOLS: &str =
    "[]= [] <=> === == =~ != ** << >> <= >= +@ -@ + - * / % & | ^ < > ~ !";

/// The length of the `?a` that `rest` starts with.
pub(crate) fn character_length(rest: &[u8]) -> Option<usize> {
    match *rest.strip_prefix(b"?")? {
        [b'\\', _, ..] => Some(3),
        [0x80..=0xff, ref more @ ..] => {
            Some(2 + more.iter().take_while(|&&it| it & 0xc0 == 0x80).count())
        }
        [first, second, ..] if is_word_byte(first) && is_word_byte(second) => None,
        [first, ..] if !first.is_ascii_whitespace() => Some(2),
        _ => None,
    }
}

pub(crate) fn starts_heredoc(rest: &[u8]) -> bool {
    matches!(rest, [b'<', b'<', b'~' | b'-', first, ..] | [b'<', b'<', first, ..]
        if is_word_byte(*first) || b"'\"".contains(first))
}

type Lex<'a> = &'a dyn Fn(&[u8]) -> Option<Vec<Token>>;

pub(crate) struct Literals<'a, 'source> {
    pub cursor: &'a mut Cursor<'source>,
    /// Where the heredocs that began on this line end.
    pub next_line: &'a mut Option<usize>,
    /// Lexes interpolated code. If it is `None`, that code stays part of the string.
    pub lex: Option<Lex<'a>>,
}

impl Literals<'_, '_> {
    /// Reads a literal if one starts here, and returns whether one did. Returns `None` if it is never closed.
    pub(crate) fn read(&mut self, wants_value: bool) -> Option<bool> {
        let (start, cursor) = (self.cursor.at, &mut self.cursor);
        let kind = match cursor.peek(0) {
            b'"' | b'`' => b'Q',
            b'\'' => b'q',
            _ if !wants_value => return Some(false),
            b'/' => b'r',
            b'%' if cursor.peek(1).is_ascii_alphabetic() => {
                cursor.at += 2;
                cursor.source[start + 1]
            }
            b'%' => {
                cursor.at += 1;
                b'Q'
            }
            b':' if b"'\"".contains(&cursor.peek(1)) => {
                cursor.at += 1;
                b'Q'
            }
            b'<' if starts_heredoc(cursor.rest()) => return self.heredoc().map(|()| true),
            _ => {
                let length = character_length(cursor.rest()).or(symbol_length(cursor.rest()));
                if let Some(length) = length {
                    cursor.push_next(length, TokenKind::Str);
                }
                return Some(length.is_some());
            }
        };
        let interpolates = b"QWIrx".contains(&kind);
        cursor.delimited(|rest| match rest[0] {
            b'#' if !interpolates => Some(1),
            _ => unit_length(rest),
        })?;
        if kind == b'r' {
            cursor.take_while(|byte| b"imxounes".contains(&byte));
        }
        let mut literal = cursor.source[start..cursor.at].to_vec();
        if let [b'\'', body @ .., _] = &literal[..]
            && !body.iter().any(|byte| b"\"\\#".contains(byte))
        {
            literal = [b"\"", body, b"\""].concat();
        }
        self.push(&literal, interpolates).map(|()| true)
    }

    fn push(&mut self, literal: &[u8], interpolates: bool) -> Option<()> {
        let (mut fields, mut at) = (Vec::new(), 1);
        while interpolates && at < literal.len() {
            match literal[at..] {
                [b'\\', ..] => at += 2,
                [b'#', b'{', ..] if self.lex.is_some() => {
                    let code = at + 2..at + 2 + code_inside(&literal[at..])?;
                    at = code.end;
                    fields.push((code.clone(), self.lex?(&literal[code])?));
                }
                [b'#', b'$' | b'@', first, ..] if first.is_ascii_alphabetic() => {
                    let mut name = Cursor::new(&literal[at + 1..]);
                    variable(&mut name);
                    fields.push((at + 1..at + 1 + name.at, name.tokens));
                    at += 1 + name.at;
                }
                _ => at += 1,
            }
        }
        self.cursor.push_literal(literal, fields);
        Some(())
    }

    /// Reads a heredoc as an equivalent quoted string, which can be moved anywhere in a line.
    fn heredoc(&mut self) -> Option<()> {
        let cursor = &mut self.cursor;
        cursor.at += 2;
        let is_squiggly = cursor.take_while(|byte| b"~-".contains(&byte)) == b"~";
        let quote = cursor.peek(0);
        let tag = match is_word_byte(quote) {
            true => cursor.take_while(is_word_byte),
            false => {
                cursor.at += 1;
                cursor.take_until(&[quote], false)?
            }
        };
        let line_end = cursor.at + cursor.rest().iter().position(|&byte| byte == b'\n')?;
        let (mut end, mut lines) = (self.next_line.unwrap_or(line_end + 1), Vec::new());
        let mut rest = cursor.source.get(end..)?.split_inclusive(|&it| it == b'\n');
        loop {
            let line = rest.next()?;
            end += line.len();
            if line.trim_ascii() == tag {
                break;
            }
            lines.push(line);
        }
        *self.next_line = Some(end);
        let indent = |line: &[u8]| line.iter().take_while(|it| b" \t".contains(it)).count();
        let filled = lines.iter().filter(|line| !line.trim_ascii().is_empty());
        let margin = filled
            .map(|line| indent(line))
            .min()
            .filter(|_| is_squiggly);
        let body: Vec<u8> = (lines.iter())
            .flat_map(|line| line[margin.unwrap_or(0).min(indent(line))..].to_vec())
            .collect();
        self.push(&quoted(&body, quote != b'\'')?, quote != b'\'')
    }
}

fn quoted(mut body: &[u8], interpolates: bool) -> Option<Vec<u8>> {
    let quote = if interpolates { b'"' } else { b'\'' };
    let mut literal = vec![quote];
    while let Some(&first) = body.first() {
        let length = if interpolates { unit_length(body)? } else { 1 };
        if first == quote || first == b'\\' && !interpolates {
            literal.push(b'\\');
        }
        literal.extend(body.split_off(..length)?);
    }
    literal.push(quote);
    Some(literal)
}

/// The length of the code in the `#{...}` that `rest` starts with.
fn code_inside(rest: &[u8]) -> Option<usize> {
    code_length(&rest[2..], |rest| rest[0] == b'}')
}

/// The length of the next indivisible part of a string: an escape, interpolated code, or one byte.
fn unit_length(rest: &[u8]) -> Option<usize> {
    match rest {
        [b'\\', _, ..] => Some(2),
        [b'#', b'{', ..] => Some(code_inside(rest)? + 3),
        _ => Some(1),
    }
}

fn symbol_length(rest: &[u8]) -> Option<usize> {
    let name = rest.strip_prefix(b":")?;
    let is_part = |&&byte: &&u8| is_word_byte(byte) || b"$@".contains(&byte);
    let length = match name.iter().take_while(is_part).count() {
        0 => (OPERATOR_SYMBOLS.split(' '))
            .find(|operator| name.starts_with(operator.as_bytes()))?
            .len(),
        length => length + usize::from(has_suffix(&name[length..])),
    };
    Some(1 + length)
}
