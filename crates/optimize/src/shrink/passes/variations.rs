//! Rewrites that keep about the same length. They save little or nothing, but may make a later deletion possible.

use std::collections::BTreeSet;

use crate::shrink::dialect::Dialect::{self, Python};
use crate::shrink::edit::{Proposal, Splice, as_operand, parenthesize};
use crate::shrink::syntax::{Span, Syntax, TokenClass};
use crate::shrink::token::{Token, TokenKind, tokens_of};

/// Groups of operators that can replace each other. Each language uses only the operators that it has.
const OPERATOR_GROUPS: &[&str] = &[
    "+ - * / % & | ^ < > == != <= >= << >> ** // && || and or in",
    "= += -= *= /= %= &= |= ^=",
    "++ --",
];
const PREFIXES: &str = "- ~ !";
/// How many tokens away a variable may be and still be tried as a replacement.
const NEAR: usize = 40;

/// Swaps operands, adjacent statements and adjacent list items.
pub(crate) fn reorderings(syntax: &Syntax) -> Vec<Proposal> {
    let mut proposals = Vec::new();
    let mut add = |span, with| {
        proposals.push(Proposal::one("reorder", 0.2, Splice::new(span, with)));
    };
    for whole in syntax.expressions() {
        let middles = syntax.expression_ends(whole.start).iter();
        for &middle in middles.filter(|&&at| syntax.is_expression(&(at + 1..whole.end))) {
            let [left, right] = [whole.start..middle, middle + 1..whole.end];
            let operator = vec![mirrored(&syntax.tokens[middle])];
            let parts = [
                as_operand(syntax, &right),
                operator,
                as_operand(syntax, &left),
            ];
            add(whole.clone(), parenthesize(&parts.concat()));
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
            && (first.start == 0 || syntax.class(first.start - 1) != TokenClass::Infix);
        let end = *syntax.expression_ends(first.end + 1).last()?;
        is_item.then(|| [first.clone(), first.end + 1..end])
    })
}

/// Replaces one operator, number or variable, or puts a prefix operator before a value.
pub(crate) fn token_changes(syntax: &Syntax) -> Vec<Proposal> {
    let groups: Vec<_> = OPERATOR_GROUPS
        .iter()
        .map(|it| known(syntax.dialect, it))
        .collect();
    let prefixes = known(syntax.dialect, PREFIXES);
    let mut proposals = Vec::new();
    for at in syntax.scan() {
        let token = &syntax.tokens[at];
        let mut add = |family, odds, others: &[Token]| {
            let others = others.iter().filter(|&other| other != token);
            let splices = others.map(|other| Splice::token(at, other.clone()));
            proposals.extend(splices.map(|splice| Proposal::one(family, odds, splice)));
        };
        if token.kind == TokenKind::Number {
            add("another number", 0.05, &numbers(&token.text));
            add("a variable instead", 0.03, &variables(syntax, at));
        } else if token.var().is_some() {
            add("another variable", 0.03, &variables(syntax, at));
            add("a constant instead", 0.01, &tokens_of("0 1 2 9"));
        } else if syntax.class(at) == TokenClass::Prefix && prefixes.contains(token) {
            add("another operator", 0.05, &prefixes);
        } else if let Some(others) = groups.iter().find(|others| others.contains(token)) {
            add("another operator", 0.04, others);
        }
        if syntax.class(at) == TokenClass::Value && !syntax.is_member(at) {
            let signed = |sign: &Token| vec![Splice::insert(at, vec![sign.clone()])];
            let signs = prefixes.iter().map(signed);
            proposals.extend(signs.map(|splices| Proposal::new("add a sign", 0.02, splices)));
        }
    }
    proposals
}

/// Replaces every use of a variable with a nearby variable.
pub(crate) fn merges(syntax: &Syntax) -> Vec<Proposal> {
    let (mut proposals, mut seen) = (Vec::new(), BTreeSet::new());
    for at in syntax.scan() {
        let Some(id) = syntax.var(at).filter(|&id| seen.insert(id)) else {
            continue;
        };
        let places = syntax.uses_of(id);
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
    tokens_of(operators).into_iter().filter(is_known).collect()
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
    syntax.variables(syntax.near(&(at..at), NEAR), syntax.var(at))
}
