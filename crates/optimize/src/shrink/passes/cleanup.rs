//! Removes what a program does not need in order to run.

use crate::shrink::dialect::Dialect;
use crate::shrink::edit::{Proposal, Splice, odds};
use crate::shrink::syntax::{Span, Syntax, TokenClass};
use crate::shrink::token::{INDENT, Token, TokenKind, tokens_of};

pub(crate) fn brackets(syntax: &Syntax) -> Vec<Proposal> {
    let is_doubled =
        |open: usize| syntax.is(open + 1, "(") && syntax.skip(open + 1) == syntax.partner(open);
    let odds = if syntax.dialect == Dialect::Perl {
        odds::LIKELY
    } else {
        odds::SAFE
    };
    let redundant = syntax.scan().filter(|&open| {
        syntax.is_redundant(open) && !(is_doubled(open) && syntax.is_redundant(open + 1))
    });
    redundant
        .map(|open| {
            Proposal::new(
                "redundant brackets",
                odds,
                delete_pair(open, syntax.partner(open)),
            )
        })
        .collect()
}

/// Deletes the brackets at `open` and `close`.
pub(crate) fn delete_pair(open: usize, close: usize) -> Vec<Splice> {
    [open, close].map(|at| Splice::delete(at..at + 1)).to_vec()
}

/// Removes Python's type annotations. A field of a class needs one, so it gets `0`.
pub(crate) fn annotations(syntax: &Syntax) -> Vec<Proposal> {
    let mut splices = Vec::new();
    let annotation = |span: Span| {
        let colon = syntax
            .find(span.clone(), &[":", "=", "lambda"])
            .filter(|&at| syntax.is(at, ":"))?;
        Some(syntax.before(colon..span.end, &["=", ";"]))
    };
    for def in syntax.scan().filter(|&at| syntax.is(at, "def")) {
        let parameters = syntax.items(syntax.inside(def + 2));
        splices.extend(
            parameters
                .into_iter()
                .filter_map(annotation)
                .map(Splice::delete),
        );
        let arrow = syntax.skip(def + 2);
        let body = syntax
            .find_from(arrow, &[INDENT])
            .filter(|_| syntax.is(arrow, "->"));
        splices.extend(body.map(|body| Splice::delete(arrow..body)));
    }
    for statement in syntax
        .statements()
        .filter(|statement| syntax.is_name(statement.start))
    {
        let Some(span) = annotation(statement.clone()) else {
            continue;
        };
        let owner = syntax
            .parent(statement.start)
            .and_then(|block| syntax.statement_around(block));
        splices.push(
            match owner.and_then(|owner| syntax.find(owner, &["class"])) {
                Some(_) => Splice::new(span, tokens_of(": 0")),
                None if syntax.is(span.end, ";") => Splice::delete(statement),
                None => Splice::delete(span),
            },
        );
    }
    splices
        .into_iter()
        .map(|splice| Proposal::one("annotation", odds::SAFE, splice))
        .collect()
}

pub(crate) fn unused_imports(syntax: &Syntax) -> Vec<Proposal> {
    let is_unused = |statement: &Span| {
        let Some(import) = syntax.find(statement.clone(), &["import"]) else {
            return false;
        };
        let names: Vec<&Token> = syntax.tokens[import + 1..statement.end]
            .iter()
            .filter(|token| token.is_name())
            .collect();
        let mut elsewhere = syntax
            .all()
            .filter(|at| !statement.contains(at) && !syntax.is_member(*at));
        !names.is_empty() && !elsewhere.any(|at| names.contains(&&syntax.tokens[at]))
    };
    let unused = syntax.statements().filter(is_unused);
    unused
        .map(|statement| Proposal::one("unused import", odds::SAFE, Splice::delete(statement)))
        .collect()
}

/// Deletes the statement that defines a name which nothing else mentions.
pub(crate) fn unused_definitions(syntax: &Syntax) -> Vec<Proposal> {
    let proposal = |statement: Span| {
        let name = statement.clone().find(|&at| {
            !matches!(
                syntax.tokens[at].kind,
                TokenKind::Word | TokenKind::StrStart
            ) && !syntax.is(at, "*")
        })?;
        let places = syntax.uses_of(syntax.var(name)?);
        let is_function = syntax.follows(
            name,
            &[
                "def", "class", "fn", "sub", "function", "struct", "#define ",
            ],
        );
        let is_control = syntax.is_any(
            statement.start,
            &["for", "foreach", "if", "while", "return"],
        );
        let defines = is_function || !is_control && syntax.is_any(name + 1, &["=", ":", ";", "("]);
        let has_call = syntax.tokens[statement.clone()]
            .iter()
            .any(|token| token.is("("));
        let odds = if is_function || !has_call {
            odds::SAFE
        } else {
            odds::MAYBE
        };
        (defines && places.iter().all(|at| statement.contains(at)))
            .then(|| Proposal::one("unused name", odds, Splice::delete(statement)))
    };
    syntax.statements().filter_map(proposal).collect()
}

/// Turns keyword arguments into positional ones in calls to the program's own functions and classes.
pub(crate) fn keywords(syntax: &Syntax) -> Vec<Proposal> {
    let proposal = |open: usize| {
        let is_named =
            |item: &Span| syntax.var(item.start).is_some() && syntax.is(item.start + 1, "=");
        let named = syntax
            .items(syntax.inside(open))
            .into_iter()
            .filter(is_named);
        let splices: Vec<_> = named
            .map(|item| Splice::delete(item.start..item.start + 2))
            .collect();
        (!splices.is_empty()).then(|| Proposal::new("positional arguments", odds::LIKELY, splices))
    };
    let is_call = |&at: &usize| {
        syntax.is(at, "(")
            && syntax.class(at) == TokenClass::Suffix
            && !syntax.follows(at - 1, &["def"])
    };
    syntax.all().filter(is_call).filter_map(proposal).collect()
}

/// Removes `#include` lines, without which most C programs still compile.
pub(crate) fn headers(syntax: &Syntax) -> Vec<Proposal> {
    let proposal = |at: usize| {
        let is_c = syntax.tokens[at].text.ends_with(".h>");
        let odds = if is_c { odds::LIKELY } else { odds::MAYBE };
        Proposal::one("header", odds, Splice::delete(at..at + 1))
    };
    syntax
        .all()
        .filter(|&at| syntax.tokens[at].kind == TokenKind::Directive)
        .map(proposal)
        .collect()
}
