//! Renders Ruby: turns block tokens back into keywords, and adds the spaces that change how an operator is parsed.

use super::spacing::would_merge;
use crate::shrink::dialect::Dialect::Ruby;
use crate::shrink::lex::ruby::BEFORE_METHOD;
use crate::shrink::token::{BARE_CALL, DEDENT, INDENT, Token, TokenKind, is_word_char};

const CONTINUATIONS: &[&str] = &["else", "elsif", "when", "in", "rescue", "ensure"];

/// A token as it is written.
#[derive(Clone, Copy)]
struct OutputToken<'a> {
    at: usize,
    kind: TokenKind,
    text: &'a str,
    has_sigil: bool,
}

/// Renders `tokens`. `name` returns the name of a variable, without its sigil.
pub(crate) fn lay_out<'a>(tokens: &'a [Token], name: &dyn Fn(&'a Token) -> &'a str) -> String {
    let (mut out, mut last) = (String::new(), None);
    for (at, token) in tokens.iter().enumerate() {
        let (kind, sigil, text) = match token.kind {
            TokenKind::Var(_) => (TokenKind::Word, token.sigil_and_name().0, name(token)),
            TokenKind::Open | TokenKind::Close | TokenKind::Punct => {
                match output_text(tokens, at) {
                    "" => continue,
                    word @ ("do" | "end") => (TokenKind::Word, "", word),
                    text => (token.kind, "", text),
                }
            }
            kind => (kind, "", &*token.text),
        };
        let next = OutputToken {
            has_sigil: token.text.starts_with(['$', '@']),
            at,
            kind,
            text,
        };
        if last
            .replace(next)
            .is_some_and(|last| needs_space(tokens, last, next))
        {
            out.push(' ');
        }
        out.extend([sigil, text]);
    }
    out
}

/// The text to write for the bracket or operator at `at`, which may be empty.
fn output_text(tokens: &[Token], at: usize) -> &str {
    let is = |at: usize, texts| tokens.get(at).is_some_and(|token| token.is_any(texts));
    let ends_parameters = || {
        let mut head = (tokens[..at].iter().rev()).take_while(|it| !it.is_any(&[";", INDENT]));
        is(at - 1, &[")"]) && head.any(|token| token.is("def"))
    };
    let is_last = |next: &Token| match &*next.text {
        DEDENT => !is(at + 2, &["rescue", "in"]),
        _ => {
            next.closes()
                || matches!(next.kind, TokenKind::StrMiddle | TokenKind::Directive)
                || next.is(";")
        }
    };
    match &*tokens[at].text {
        BARE_CALL => "",
        INDENT if at > 0 && (is(at - 1, &["else", "begin", "ensure"]) || ends_parameters()) => "",
        INDENT => ";",
        DEDENT if is(at + 1, CONTINUATIONS) => "",
        DEDENT => "end",
        ";" if tokens.get(at + 1).is_none_or(is_last) => "",
        text => text,
    }
}

/// Whether the token at `at` could be a method, which would take what follows as an argument.
fn may_be_method(tokens: &[Token], at: usize) -> bool {
    let token = &tokens[at];
    token.is_name()
        && !token.text.starts_with(['$', '@'])
        && (token.kind == TokenKind::Word
            || token.text.starts_with(char::is_uppercase)
            || at > 0 && tokens[at - 1].is_any(BEFORE_METHOD))
}

fn needs_space(tokens: &[Token], left: OutputToken, right: OutputToken) -> bool {
    let first = tokens[right.at]
        .text
        .chars()
        .next()
        .filter(|_| right.has_sigil);
    let Some(first) = first.or(right.text.chars().next()) else {
        return false;
    };
    if matches!(
        left.kind,
        TokenKind::StrStart | TokenKind::StrMiddle | TokenKind::Directive
    ) || matches!(
        right.kind,
        TokenKind::StrMiddle | TokenKind::StrEnd | TokenKind::Directive
    ) {
        return false;
    }
    let ends_word = left.text.ends_with(is_word_char);
    let joins = ends_word && is_word_char(first);
    // A `?` or `!` would become a part of the name.
    let is_suffix = ends_word && (first == '?' || first == '!' && right.text != "!=");
    match left.kind {
        _ if tokens[right.at - 1].is(BARE_CALL) => {
            joins || is_suffix || "([-+*&/%<".contains(first) && right.text != "->"
        }
        TokenKind::Number => {
            joins
                && (left.text.starts_with('0') && "odbx".contains(first)
                    || !matches!(right.kind, TokenKind::Word)
                    || left.text.starts_with("0x"))
        }
        TokenKind::Word if left.has_sigil => joins,
        TokenKind::Word => {
            joins
                || is_suffix
                || !ends_word && first == '='
                || first == ':' && right.kind == TokenKind::Str
        }
        TokenKind::Str if left.text.starts_with(':') => joins || is_suffix,
        TokenKind::Str if left.text.starts_with('?') => joins,
        // The word would be read as a regex's flags.
        TokenKind::Str | TokenKind::StrEnd => {
            is_word_char(first) && !left.text.ends_with(['"', '\''])
        }
        TokenKind::Punct
            if matches!(left.text, "?" | ":")
                && left.at > 0
                && may_be_method(tokens, left.at - 1) =>
        {
            true
        }
        TokenKind::Punct if left.text.ends_with(':') => first == ':',
        TokenKind::Punct => would_merge(Ruby, left.text, first),
        _ => false,
    }
}
