//! The lexer for Python. Its tokens have the shape of a language with braces: every simple statement ends in `;`, and
//! every block is between `INDENT` and `DEDENT`, whatever the layout of the source.

use super::cursor::{Cursor, Interpolation, code_length};
use crate::shrink::dialect::Dialect;
use crate::shrink::token::{DEDENT, INDENT, Token, TokenKind, from_latin1, is_word_byte};

const COMPOUND: &[&str] = &[
    "if", "elif", "else", "for", "while", "def", "class", "try", "except", "finally", "with",
    "async",
];

pub(crate) fn lex(source: &[u8]) -> Option<Vec<Token>> {
    let mut cursor = Cursor::new(source);
    let mut program = Vec::from_iter(coding_line(cursor.source));
    let mut indents = vec![0];
    while !cursor.done() {
        let margin = cursor.take_while(|byte| b" \t\x0c".contains(&byte));
        let width = |byte: &u8| if *byte == b'\t' { 8 } else { 1 };
        let indent: usize = margin.iter().map(width).sum();
        logical_line(&mut cursor, false)?;
        let line = std::mem::take(&mut cursor.tokens);
        if line.is_empty() {
            continue;
        }
        if program.last().is_some_and(|last| last.is(INDENT)) {
            indents.push(indent);
        }
        while indents.pop_if(|open| *open > indent).is_some() {
            program.push(Token::of(DEDENT));
        }
        add_line(&mut program, line);
    }
    program.extend(indents.iter().skip(1).map(|_| Token::of(DEDENT)));
    Some(program)
}

/// The shortest form of the source's encoding declaration, unless the encoding is the default.
fn coding_line(source: &[u8]) -> Option<Token> {
    let lines = source.split(|&byte| byte == b'\n').take(2);
    lines
        .filter(|line| line.starts_with(b"#"))
        .find_map(|line| {
            let line = from_latin1(line);
            let name = line.split_once("coding")?.1.strip_prefix([':', '='])?;
            let name = name.split_whitespace().next()?;
            let is_default = name.to_lowercase().replace('-', "") == "utf8";
            (!is_default).then(|| Token::new(TokenKind::Directive, &format!("#coding:{name}")))
        })
}

fn add_line(program: &mut Vec<Token>, mut line: Vec<Token>) {
    let colon = block_colon(&line);
    if let Some(colon) = colon {
        line[colon] = Token::of(INDENT);
    }
    let opens_block = colon == Some(line.len() - 1);
    if !opens_block && !line[line.len() - 1].is(";") {
        line.push(Token::of(";"));
    }
    program.append(&mut line);
    if colon.is_some() && !opens_block {
        program.push(Token::of(DEDENT));
    }
}

/// The colon that ends the head of a compound statement.
fn block_colon(line: &[Token]) -> Option<usize> {
    let is_case = line[0].is("case") && !line.get(1)?.is_any(&[":", "=", ".", "[", ","]);
    let is_match = line[0].is_any(&["match", "case"]) && line.last()?.is(":");
    if !(line[0].is_any(COMPOUND) || is_case || is_match) {
        return None;
    }
    let (mut depth, mut lambdas) = (0, 0);
    line.iter().position(|token| {
        depth += i32::from(token.opens()) - i32::from(token.closes());
        if depth == 0 {
            lambdas += i32::from(token.is("lambda")) - i32::from(token.is(":"));
        }
        lambdas < 0
    })
}

fn logical_line(cursor: &mut Cursor, in_string: bool) -> Option<()> {
    let mut depth = 0;
    while !cursor.done() {
        match cursor.peek(0) {
            b'\n' if depth <= 0 && !in_string => {
                cursor.at += 1;
                break;
            }
            b'\\' => {
                cursor.take_line();
                cursor.at += 1;
            }
            b'#' => _ = cursor.take_line(),
            b' ' | b'\t' | b'\r' | b'\n' | b'\x0c' => cursor.at += 1,
            b'0'..=b'9' => cursor.number(Dialect::Python),
            b'.' if cursor.peek(1).is_ascii_digit() => cursor.number(Dialect::Python),
            _ if starts_string(cursor.rest()) => string(cursor, in_string)?,
            byte if is_word_byte(byte) => word(cursor),
            byte => {
                depth += i32::from(b"([{".contains(&byte)) - i32::from(b")]}".contains(&byte));
                cursor.operator(Dialect::Python);
            }
        }
    }
    Some(())
}

/// Reads a word; `not in` and `is not` become one token each.
fn word(cursor: &mut Cursor) {
    cursor.word();
    if let [.., first, second] = &cursor.tokens[..]
        && (first.is("not") && second.is("in") || first.is("is") && second.is("not"))
    {
        let joined = Token::of(&format!("{} {}", first.text, second.text));
        cursor.tokens.truncate(cursor.tokens.len() - 2);
        cursor.tokens.push(joined);
    }
}

fn starts_string(rest: &[u8]) -> bool {
    let prefix = rest.iter().take_while(|byte| b"rbfuRBFU".contains(byte));
    let length = prefix.take(2).count();
    matches!(rest.get(length), Some(b'"' | b'\''))
}

/// Reads a string. Where possible, an f-string gets `'` and any other string gets `"`, so that a rule needs only one
/// form and a string can be moved into an f-string.
fn string(cursor: &mut Cursor, in_string: bool) -> Option<()> {
    let mut prefix = cursor.take_while(is_word_byte).to_ascii_lowercase();
    let is_triple = cursor.looking_at("\"\"\"") || cursor.looking_at("'''");
    let mut quote = vec![cursor.peek(0); if is_triple { 3 } else { 1 }];
    cursor.at += quote.len();
    let mut body = cursor.take_until(&quote, true)?.to_vec();
    body.retain(|&byte| byte != b'\r');
    let is_escape = |pair: &[u8]| pair[0] == b'\\' && !b"dDsSwW.()[]{}+*?|^$".contains(&pair[1]);
    if !body.windows(2).any(is_escape) {
        prefix.retain(|&letter| letter != b'r');
    }
    let is_format = prefix.contains(&b'f') && !in_string;
    let mut text = body.clone();
    if is_format {
        let fields = format_fields(&body)?;
        let in_code = |at: &usize| fields.iter().any(|(place, _)| place.contains(at));
        text = (0..body.len())
            .filter(|at| !in_code(at))
            .map(|at| body[at])
            .collect();
    }
    let wanted = if is_format { b'\'' } else { b'"' };
    if !text.contains(&wanted) && !text.contains(&b'\n') {
        quote = vec![wanted];
    }
    let literal = [&prefix[..], &quote, &body, &quote].concat();
    let fields = if is_format {
        format_fields(&literal)?
    } else {
        Vec::new()
    };
    cursor.push_literal(&literal, fields);
    Some(())
}

fn format_fields(text: &[u8]) -> Option<Vec<Interpolation>> {
    let (mut fields, mut at) = (Vec::new(), 0);
    while at < text.len() {
        at += 1;
        if text[at - 1..].starts_with(b"{{") {
            at += 1;
        } else if text[at - 1] == b'{' {
            let ends = |rest: &[u8]| b"}:!".contains(&rest[0]) && !rest.starts_with(b"!=");
            let end = at + code_length(&text[at..], ends)?;
            let mut code = Cursor::new(&text[at..end]);
            logical_line(&mut code, true)?;
            fields.push((at..end, code.tokens));
            at = end;
        }
    }
    Some(fields)
}
