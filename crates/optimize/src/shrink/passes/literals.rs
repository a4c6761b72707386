//! Rewrites constants in shorter forms.

use crate::shrink::dialect::Dialect::{C, JavaScript, Perl, Python, Ruby, Rust};
use crate::shrink::edit::{Proposal, Splice, odds};
use crate::shrink::syntax::{Span, Syntax, TokenClass};
use crate::shrink::token::{Token, TokenKind};

pub(crate) fn propose(syntax: &Syntax) -> Vec<Proposal> {
    let shortened = syntax.scan().filter_map(|at| {
        let shorter = shorter_literal(syntax, &syntax.tokens[at])?;
        let proposal = Proposal::one("shorter literal", odds::LIKELY, Splice::token(at, shorter));
        Some(if syntax.tokens[at].kind == TokenKind::Number {
            proposal
        } else {
            proposal.late()
        })
    });
    let folded = syntax.scan().filter_map(|at| fold(syntax, at..at + 3));
    let joined = syntax.scan().filter_map(|at| join_characters(syntax, at));
    let packed = syntax.scan().filter_map(|at| match syntax.dialect {
        Python => bytes_for_numbers(syntax, at).or_else(|| spread_characters(syntax, at)),
        JavaScript => tag_template(syntax, at),
        _ => None,
    });
    let packed = packed.map(|splice| Proposal::one("shorter literal", odds::MAYBE, splice).late());
    shortened
        .chain(folded)
        .chain(joined)
        .chain(packed)
        .collect()
}

fn shorter_literal(syntax: &Syntax, token: &Token) -> Option<Token> {
    let text = &*token.text;
    let code = |quoted: &str| match quoted.strip_prefix('\'')?.strip_suffix('\'')?.as_bytes() {
        [byte] => Some(*byte),
        b"\\n" => Some(b'\n'),
        b"\\0" => Some(0),
        _ => None,
    };
    let number = |code: u8| Token::of(&code.to_string());
    match (token.kind, syntax.dialect) {
        (TokenKind::Number, _) => {
            let digits = text.split(['u', 'i']).next()?.replace('_', "");
            let digits = digits
                .strip_suffix(".0")
                .map_or(digits.clone(), |whole| format!("{whole}."));
            let zeros = digits.len() - digits.trim_end_matches('0').len();
            let digits = match digits.strip_prefix("0.") {
                Some(fraction)
                    if !fraction.is_empty() && !matches!(syntax.dialect, Ruby | Rust) =>
                {
                    format!(".{fraction}")
                }
                _ if zeros > 2 && syntax.dialect != Rust => {
                    format!("{}e{zeros}", &digits[..digits.len() - zeros])
                }
                _ => digits,
            };
            (digits != text).then(|| Token::new(TokenKind::Number, &digits))
        }
        (TokenKind::Str, C) if text.starts_with('\'') => code(text).map(number),
        (TokenKind::Str, Rust) if text.starts_with("b'") => code(&text[1..]).map(number),
        (TokenKind::Str, Ruby) if text.len() == 3 && text.starts_with('"') && text != "\" \"" => {
            Some(Token::new(TokenKind::Str, &format!("?{}", &text[1..2])))
        }
        (TokenKind::Str, JavaScript) if text.contains("\\n") && text.starts_with('"') => {
            Some(Token::new(
                TokenKind::Str,
                &format!("`{}`", text[1..text.len() - 1].replace("\\n", "\n")),
            ))
        }
        (
            TokenKind::Str | TokenKind::StrStart | TokenKind::StrMiddle | TokenKind::StrEnd,
            Rust | Perl | Ruby | C,
        ) if text.contains("\\n") && !text.starts_with('\'') => {
            Some(Token::new(token.kind, &text.replace("\\n", "\n")))
        }
        _ => None,
    }
}

/// Folds the constants in `10-1` and in `x+2-1`.
fn fold(syntax: &Syntax, span: Span) -> Option<Proposal> {
    let [left, operator, right] = syntax.tokens.get(span.clone())? else {
        return None;
    };
    let (left, right): (i64, i64) = (left.text.parse().ok()?, right.text.parse().ok()?);
    let is_whole = syntax.is_expression(&span);
    let is_tail = !is_whole
        && syntax.follows(span.start, &["+", "-"])
        && syntax.is_expression(&(span.end - 1..span.end));
    let sign = if is_tail && syntax.follows(span.start, &["-"]) {
        -1
    } else {
        1
    };
    let value = match &*operator.text {
        "+" if is_whole || is_tail => left.checked_add(right * sign),
        "-" if is_whole || is_tail => left.checked_sub(right * sign),
        "*" if is_whole => left.checked_mul(right),
        _ => None,
    };
    let value = Token::of(&value.filter(|&value| value >= 0)?.to_string());
    Some(Proposal::one(
        "constant",
        odds::SAFE,
        Splice::new(span, vec![value]),
    ))
}

/// Joins the items of the group at `open` into a string, if there are several and `character` accepts each one.
fn characters(
    syntax: &Syntax,
    open: usize,
    character: fn(&Token) -> Option<char>,
) -> Option<String> {
    let items = syntax.tokens[open]
        .opens()
        .then(|| syntax.items(syntax.inside(open)));
    let of_item = |item: Span| character(&syntax.tokens[item.start]).filter(|_| item.len() == 1);
    items
        .filter(|items| items.len() > 1)?
        .into_iter()
        .map(of_item)
        .collect()
}

fn only_character(token: &Token) -> Option<char> {
    let is_one =
        token.kind == TokenKind::Str && token.text.len() == 3 && token.text.starts_with('"');
    token.text.chars().nth(1).filter(|_| is_one)
}

/// `[1, 2, 3]` becomes a string of those bytes.
fn bytes_for_numbers(syntax: &Syntax, open: usize) -> Option<Splice> {
    let byte = |token: &Token| {
        let byte: u8 = token.text.parse().ok()?;
        (byte.is_ascii() && !b"\0\n\r\"\\".contains(&byte)).then_some(char::from(byte))
    };
    let text =
        characters(syntax, open, byte).filter(|_| syntax.class(open) == TokenClass::Value)?;
    let bytes = Token::new(TokenKind::Str, &format!("b\"{text}\""));
    Some(Splice::new(open..syntax.skip(open), vec![bytes]))
}

/// `f("a", "b")` becomes `f(*"ab")`.
fn spread_characters(syntax: &Syntax, open: usize) -> Option<Splice> {
    let text = characters(syntax, open, only_character)?;
    let string = Token::new(TokenKind::Str, &format!("\"{text}\""));
    Some(Splice::new(
        syntax.inside(open),
        vec![Token::of("*"), string],
    ))
}

/// ``f("a")`` becomes ``f`a` ``.
fn tag_template(syntax: &Syntax, open: usize) -> Option<Splice> {
    let is_call = syntax.is(open, "(") && syntax.class(open) == TokenClass::Suffix;
    let [only] = &syntax.tokens[syntax.inside(open)] else {
        return None;
    };
    let text = only
        .text
        .strip_prefix(['"', '`'])?
        .strip_suffix(['"', '`'])?;
    let template = Token::new(TokenKind::Str, &format!("`{text}`"));
    is_call.then(|| Splice::new(open..open + 3, vec![template]))
}

/// `["a", "b"]` becomes `"ab"`.
fn join_characters(syntax: &Syntax, open: usize) -> Option<Proposal> {
    let is_list =
        syntax.tokens[open].kind == TokenKind::Open && syntax.class(open) == TokenClass::Value;
    let text = characters(syntax, open, only_character).filter(|_| is_list)?;
    let string = vec![Token::new(TokenKind::Str, &format!("\"{text}\""))];
    Some(Proposal::one(
        "string for a list",
        odds::LIKELY,
        Splice::new(open..syntax.skip(open), string),
    ))
}
