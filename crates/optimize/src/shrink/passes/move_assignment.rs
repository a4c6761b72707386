//! Moves an assignment into another expression, which saves a separator and a name: `i++` moves to a use of `i`, and
//! `a=0` moves to a use of `a` or to another `0`. Also tries to replace the assigned variable with another one.

use crate::shrink::dialect::Dialect::Python;
use crate::shrink::dialect::is_assignment;
use crate::shrink::edit::{Proposal, Splice, parenthesize};
use crate::shrink::syntax::{Span, Syntax, TokenClass};
use crate::shrink::token::Token;

/// How many tokens away an assignment may move.
const MAX_DISTANCE: usize = 60;

pub(crate) fn propose(syntax: &Syntax) -> Vec<Proposal> {
    let mut proposals = Vec::new();
    for change in syntax.expressions().chain(python_assignments(syntax)) {
        let Some(cut) = with_separator(syntax, &change) else {
            continue;
        };
        let mut add = |family, odds, mut splices: Vec<Splice>| {
            splices.push(Splice::delete(cut.clone()));
            proposals.push(Proposal::new(family, odds, splices));
        };
        let near = syntax.near(&change, MAX_DISTANCE);
        let near =
            near.filter(|at| !cut.contains(at) && syntax.class(*at) != TokenClass::Delimiter);
        for (old, new) in forms(syntax, &syntax.tokens[change.clone()]) {
            let is_match = |&at: &usize| syntax.tokens[at..].starts_with(old);
            for at in near.clone().filter(is_match) {
                let splice = Splice::new(at..at + old.len(), new.clone());
                add("move a change", 0.1, vec![splice]);
            }
        }
        let is_start = change.len() == 1 || change.len() <= 4 && syntax.is(change.start + 1, "=");
        if let Some(id) = syntax.var(change.start).filter(|_| is_start) {
            let uses = syntax.uses_outside(id, &cut);
            for other in syntax.variables(near, Some(id)) {
                let renamed = uses.iter().map(|&at| Splice::token(at, other.clone()));
                add("reuse a variable", 0.03, renamed.collect());
            }
        }
    }
    proposals
}

/// Python's assignments, which `Syntax::expressions` omits because they are statements.
fn python_assignments<'a>(syntax: &'a Syntax) -> impl Iterator<Item = Span> + 'a {
    let all = syntax.statements().map(|it| syntax.unterminated(&it));
    all.filter(|code| syntax.dialect == Python && syntax.is(code.start + 1, "="))
}

/// The span to delete in order to remove `change` and its separator, if `change` is not part of a larger expression.
fn with_separator(syntax: &Syntax, change: &Span) -> Option<Span> {
    let Span { start, end } = *change;
    let head = syntax.parent(start).filter(|&open| !syntax.is_block(open));
    let is_statement = syntax.statement_at(start).is_some();
    let starts = is_statement
        || syntax.follows(start, &[",", ";"])
        || head.is_some_and(|open| open + 1 == start && syntax.follows(open, &["for"]));
    match () {
        _ if !starts || !syntax.is_any(end, &[",", ";", ")", "}"]) => None,
        _ if syntax.is(end, ",") => Some(start..end + 1),
        _ if syntax.follows(start, &[","]) => Some(start - 1..end),
        _ if is_statement && syntax.is(end, ";") && !syntax.follows(start, &[")", "else"]) => {
            Some(start..end + 1)
        }
        _ => Some(start..end),
    }
}

/// Pairs of the code that `change` could replace and the form that `change` would have there.
fn forms<'a>(syntax: &Syntax, change: &'a [Token]) -> Vec<(&'a [Token], Vec<Token>)> {
    let step = |name: &'a Token, sign: &Token| {
        let both = [[name, sign], [sign, name]].map(|form| parenthesize(&form.map(Token::clone)));
        both.map(|form| (std::slice::from_ref(name), form)).to_vec()
    };
    match change {
        [name, sign] | [sign, name] if sign.is_any(&["++", "--"]) => step(name, sign),
        [name, sign, value @ ..] if name.is_name() && is_assignment(sign) && !value.is_empty() => {
            let mut spellings = vec![parenthesize(change)];
            if syntax.dialect == Python {
                let named = [&[name.clone(), Token::of(":=")], value].concat();
                spellings = vec![change.to_vec(), parenthesize(&named)];
            }
            let places = |form: Vec<Token>| [(&change[..1], form.clone()), (value, form)];
            spellings.into_iter().flat_map(places).collect()
        }
        _ => Vec::new(),
    }
}
