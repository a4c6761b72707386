//! Other ways to write a place, of about the same length. They save little or nothing, but may let a cut work.

use std::collections::BTreeSet;

use crate::shrink::dialect::Dialect::{self, Python};
use crate::shrink::edit::{Proposal, Splice, movable, soft};
use crate::shrink::syntax::{Class, Span, Syntax};
use crate::shrink::token::{Kind, Token, spell};

/// Operators that can take each other's place. A language gets those that it has.
const ALIKE: &[&str] = &[
    "+ - * / % & | ^ < > == != <= >= << >> ** // && || and or in",
    "= += -= *= /= %= &= |= ^=",
    "++ --",
];
const PREFIXES: &str = "- ~ !";
/// How many tokens away a variable may stand and be tried in a place.
const NEAR: usize = 40;

/// The same parts in another order.
pub(crate) fn reorderings(syntax: &Syntax) -> Vec<Proposal> {
    let mut proposals = Vec::new();
    let mut add = |span, with| {
        proposals.push(Proposal::new("reorder", 0.2, vec![Splice::new(span, with)]));
    };
    for whole in syntax.expressions() {
        let middles = syntax.expression_ends(whole.start).iter();
        for &middle in middles.filter(|&&at| syntax.is_expression(&(at + 1..whole.end))) {
            let [left, right] = [whole.start..middle, middle + 1..whole.end];
            let operator = vec![mirrored(&syntax.tokens[middle])];
            let parts = [movable(syntax, &right), operator, movable(syntax, &left)];
            add(whole.clone(), soft(&parts.concat()));
        }
    }
    let statements = syntax.statements().filter_map(|first| {
        let second = syntax.statement_at(first.end)?;
        Some([first, second])
    });
    for [first, second] in statements.chain(neighbouring_items(syntax)) {
        let parts = [second.clone(), first.end..second.start, first.clone()];
        let parts = parts.map(|part| &syntax.tokens[part]);
        add(first.start..second.end, parts.concat());
    }
    proposals
}

fn mirrored(operator: &Token) -> Token {
    let mirrors = [("<", ">"), (">", "<"), ("<=", ">="), (">=", "<=")];
    let mirror = mirrors.into_iter().find(|(it, _)| operator.is(it));
    mirror.map_or(operator.clone(), |(_, mirror)| Token::of(mirror))
}

/// Expressions on both sides of a comma.
fn neighbouring_items<'a>(syntax: &'a Syntax) -> impl Iterator<Item = [Span; 2]> + 'a {
    syntax.expressions().filter_map(|first| {
        let is_item = syntax.is(first.end, ",")
            && (first.start == 0 || syntax.class(first.start - 1) != Class::Infix);
        let end = *syntax.expression_ends(first.end + 1).last()?;
        is_item.then(|| [first.clone(), first.end + 1..end])
    })
}

/// Another operator, number or variable in the place of one, or a sign before it.
pub(crate) fn tweaks(syntax: &Syntax) -> Vec<Proposal> {
    let alike: Vec<_> = ALIKE.iter().map(|it| known(syntax.dialect, it)).collect();
    let prefixes = known(syntax.dialect, PREFIXES);
    let mut proposals = Vec::new();
    for at in syntax.scan() {
        let token = &syntax.tokens[at];
        let mut add = |family, odds, others: &[Token]| {
            let others = others.iter().filter(|&other| other != token);
            let splices = others.map(|other| vec![Splice::token(at, other.clone())]);
            proposals.extend(splices.map(|splices| Proposal::new(family, odds, splices)));
        };
        if token.kind == Kind::Number {
            add("another number", 0.05, &numbers(&token.text));
            add("a variable instead", 0.03, &variables(syntax, at));
        } else if token.var().is_some() {
            add("another variable", 0.03, &variables(syntax, at));
            add("a constant instead", 0.01, &spell("0 1 2 9"));
        } else if syntax.class(at) == Class::Prefix && prefixes.contains(token) {
            add("another operator", 0.05, &prefixes);
        } else if let Some(others) = alike.iter().find(|others| others.contains(token)) {
            add("another operator", 0.04, others);
        }
        if syntax.class(at) == Class::Value && !syntax.is_member(at) {
            let signed = |sign: &Token| vec![Splice::insert(at, vec![sign.clone()])];
            let signs = prefixes.iter().map(signed);
            proposals.extend(signs.map(|splices| Proposal::new("add a sign", 0.02, splices)));
        }
    }
    proposals
}

/// One variable does the work of two.
pub(crate) fn merges(syntax: &Syntax) -> Vec<Proposal> {
    let (mut proposals, mut seen) = (Vec::new(), BTreeSet::new());
    for at in syntax.scan() {
        let Some(id) = syntax.var(at).filter(|&id| seen.insert(id)) else {
            continue;
        };
        let places = syntax.places_of(id);
        for other in variables(syntax, at) {
            let renamed = places.iter().map(|&at| Splice::token(at, other.clone()));
            proposals.push(Proposal::new("reuse a variable", 0.05, renamed.collect()));
        }
    }
    proposals
}

fn known(dialect: Dialect, operators: &str) -> Vec<Token> {
    let is_known = |operator: &Token| match &*operator.text {
        "!" => dialect != Python,
        "and" | "or" | "in" => operator.is_keyword(dialect),
        text => text.len() == 1 || dialect.long_operators().contains(&text),
    };
    spell(operators).into_iter().filter(is_known).collect()
}

/// Every digit, the neighbours of `text`, and the round numbers on both sides of it.
fn numbers(text: &str) -> Vec<Token> {
    let mut texts: Vec<String> = (0..10).map(|digit| digit.to_string()).collect();
    if let Some(number) = text
        .parse::<f64>()
        .ok()
        .filter(|it| (9.0..1e15).contains(it))
    {
        let number = number as u64;
        texts.extend([number - 2, number - 1, number + 1, number + 2].map(|it| it.to_string()));
        let zeros = number.ilog10();
        let first = number / 10_u64.pow(zeros);
        if zeros > 1 {
            texts.extend([first, first + 1].map(|first| format!("{first}e{zeros}")));
            texts.extend([format!("1e{}", zeros + 1), "99".into()]);
        }
    }
    texts.iter().map(|text| Token::of(text)).collect()
}

/// The other variables around `at`.
fn variables(syntax: &Syntax, at: usize) -> Vec<Token> {
    let mut seen = BTreeSet::from_iter(syntax.var(at));
    let near = at.saturating_sub(NEAR)..syntax.tokens.len().min(at + NEAR);
    let is_new = |token: &&Token| token.var().is_some_and(|id| seen.insert(id));
    syntax.tokens[near].iter().filter(is_new).cloned().collect()
}
