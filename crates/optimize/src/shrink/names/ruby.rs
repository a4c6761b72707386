//! Finds Ruby's scopes. A local belongs to the enclosing method. Variables of the same name in the method's blocks are
//! renamed with it, which is always safe.

use std::collections::HashSet;

use super::scopes::{MEMBER, Scopes};
use crate::shrink::dialect::is_assignment;
use crate::shrink::lex::ruby::{BEFORE_METHOD, targets};
use crate::shrink::syntax::Syntax;

/// Names that Ruby itself calls or reads.
const FIXED: &[&str] = &[
    "initialize",
    "to_s",
    "inspect",
    "each",
    "$stdin",
    "$stdout",
    "$stderr",
];

pub(super) fn scopes(syntax: &Syntax) -> Scopes {
    let mut scopes = Scopes::default();
    let is_own = |&at: &usize| {
        let name = |at: usize| syntax.tokens[at].sigil_and_name().1;
        syntax.is_name(at) && name(at).starts_with(char::is_alphabetic) && !syntax.is_any(at, FIXED)
    };
    let names = syntax.scan().filter_map(|at| end_of_names(syntax, at));
    for at in names
        .flat_map(|end| targets(&syntax.tokens[..end]))
        .filter(is_own)
    {
        let is_local = syntax.tokens[at].text.starts_with(char::is_lowercase);
        let heads = syntax
            .ancestors(at)
            .filter_map(|open| syntax.statement_around(open));
        let method = heads.filter(|head| syntax.is(head.start, "def")).last();
        scopes.declare(
            syntax,
            at,
            method.filter(|_| is_local).unwrap_or(syntax.all()),
        );
    }
    let defined = syntax
        .all()
        .filter(|&at| syntax.follows(at, &["def", "class", "module"]));
    let methods: HashSet<_> = defined
        .filter(is_own)
        .map(|at| &syntax.tokens[at])
        .collect();
    for at in syntax.all() {
        let is_method = methods.contains(&syntax.tokens[at]);
        if is_method || syntax.follows(at, BEFORE_METHOD) {
            scopes.resolved.insert(at, is_method.then_some(MEMBER));
        }
    }
    scopes
}

/// If the token at `at` introduces variables, returns the position where their names end.
fn end_of_names(syntax: &Syntax, at: usize) -> Option<usize> {
    match &*syntax.tokens[at].text {
        "def" if syntax.is(at + 2, "(") => Some(syntax.partner(at + 2)),
        "->" => syntax.find_from(at, &["{", "do"]),
        "for" => syntax.find_from(at, &["in"]),
        "|" => syntax.end_of_parameters(at),
        _ => is_assignment(&syntax.tokens[at]).then_some(at),
    }
}
