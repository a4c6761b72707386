//! Ruby's layout: keywords for blocks again, and the spaces without which a sign would be read otherwise.

use super::spacing::would_fuse;
use crate::shrink::dialect::Dialect::Ruby;
use crate::shrink::lex::ruby::BEFORE_METHOD;
use crate::shrink::token::{DEDENT, GAP, INDENT, Kind, Token, is_word_char};

const CONTINUATIONS: &[&str] = &["else", "elsif", "when", "in", "rescue", "ensure"];

/// A token as it is written.
#[derive(Clone, Copy)]
struct Written<'a> {
    at: usize,
    kind: Kind,
    text: &'a str,
    has_sigil: bool,
}

/// `name` spells a variable, without its sigil.
pub(crate) fn lay_out<'a>(tokens: &'a [Token], name: &dyn Fn(&'a Token) -> &'a str) -> String {
    let (mut out, mut last) = (String::new(), None);
    for (at, token) in tokens.iter().enumerate() {
        let (kind, sigil, text) = match token.kind {
            Kind::Var(_) => (Kind::Word, token.sigil_and_name().0, name(token)),
            Kind::Open | Kind::Close | Kind::Punct => match respell(tokens, at) {
                "" => continue,
                word @ ("do" | "end") => (Kind::Word, "", word),
                text => (token.kind, "", text),
            },
            kind => (kind, "", &*token.text),
        };
        let next = Written {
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

/// What stands for the bracket or sign at `at`, which may be nothing.
fn respell(tokens: &[Token], at: usize) -> &str {
    let is = |at: usize, texts| tokens.get(at).is_some_and(|token| token.is_any(texts));
    let ends_parameters = || {
        let mut head = (tokens[..at].iter().rev()).take_while(|it| !it.is_any(&[";", INDENT]));
        is(at - 1, &[")"]) && head.any(|token| token.is("def"))
    };
    let is_last = |next: &Token| match &*next.text {
        DEDENT => !is(at + 2, &["rescue", "in"]),
        _ => next.closes() || matches!(next.kind, Kind::Piece | Kind::Line) || next.is(";"),
    };
    match &*tokens[at].text {
        GAP => "",
        INDENT if at > 0 && (is(at - 1, &["else", "begin", "ensure"]) || ends_parameters()) => "",
        INDENT => ";",
        DEDENT if is(at + 1, CONTINUATIONS) => "",
        DEDENT => "end",
        ";" if tokens.get(at + 1).is_none_or(is_last) => "",
        text => text,
    }
}

/// Whether the token at `at` could be a method, and so take what follows for an argument.
fn may_be_method(tokens: &[Token], at: usize) -> bool {
    let token = &tokens[at];
    token.is_name()
        && !token.text.starts_with(['$', '@'])
        && (token.kind == Kind::Word
            || token.text.starts_with(char::is_uppercase)
            || at > 0 && tokens[at - 1].is_any(BEFORE_METHOD))
}

fn needs_space(tokens: &[Token], left: Written, right: Written) -> bool {
    let first = tokens[right.at]
        .text
        .chars()
        .next()
        .filter(|_| right.has_sigil);
    let Some(first) = first.or(right.text.chars().next()) else {
        return false;
    };
    if matches!(left.kind, Kind::TextOpen | Kind::Piece | Kind::Line)
        || matches!(right.kind, Kind::Piece | Kind::TextClose | Kind::Line)
    {
        return false;
    }
    let ends_word = left.text.ends_with(is_word_char);
    let joins = ends_word && is_word_char(first);
    // A `?` or `!` would become a part of the name.
    let marks = ends_word && (first == '?' || first == '!' && right.text != "!=");
    match left.kind {
        _ if tokens[right.at - 1].is(GAP) => {
            joins || marks || "([-+*&/%<".contains(first) && right.text != "->"
        }
        Kind::Number => {
            joins
                && (left.text.starts_with('0') && "odbx".contains(first)
                    || !matches!(right.kind, Kind::Word)
                    || left.text.starts_with("0x"))
        }
        Kind::Word if left.has_sigil => joins,
        Kind::Word => {
            joins || marks || !ends_word && first == '=' || first == ':' && right.kind == Kind::Text
        }
        Kind::Text if left.text.starts_with(':') => joins || marks,
        Kind::Text if left.text.starts_with('?') => joins,
        // The word would be read as a regex's flags.
        Kind::Text | Kind::TextClose => is_word_char(first) && !left.text.ends_with(['"', '\'']),
        Kind::Punct
            if matches!(left.text, "?" | ":")
                && left.at > 0
                && may_be_method(tokens, left.at - 1) =>
        {
            true
        }
        Kind::Punct if left.text.ends_with(':') => first == ':',
        Kind::Punct => would_fuse(Ruby, left.text, first),
        _ => false,
    }
}
