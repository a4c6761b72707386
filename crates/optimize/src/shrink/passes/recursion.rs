//! Turns a Python function whose body is one `while` loop of assignments into a recursive lambda.

use std::collections::HashMap;

use crate::shrink::edit::{Proposal, Splice, odds, parenthesize};
use crate::shrink::syntax::{Span, Syntax};
use crate::shrink::token::{INDENT, Token, tokens_of};

/// The value of each assigned variable, in terms of the values that the variables had before the assignments.
type Values = HashMap<u32, Vec<Token>>;

pub(crate) fn propose(syntax: &Syntax) -> Vec<Proposal> {
    let functions = syntax.statements().filter(|it| syntax.is(it.start, "def"));
    let proposals = |function: Span| {
        let lambdas = lambdas(syntax, &function).unwrap_or_default();
        lambdas.into_iter().map(move |lambda| {
            let splice = Splice::new(function.clone(), lambda);
            Proposal::one("recursive lambda", odds::LIKELY, splice)
        })
    };
    functions.flat_map(proposals).collect()
}

fn lambdas(syntax: &Syntax, function: &Span) -> Option<Vec<Vec<Token>>> {
    let (name, block) = (
        function.start + 1,
        syntax.find(function.clone(), &[INDENT])?,
    );
    let body = Vec::from_iter(syntax.statements_from(block + 1));
    let [before @ .., looped, last] = &body[..] else {
        return None;
    };
    let inner = syntax.find(looped.clone(), &[INDENT])?;
    if !syntax.is(looped.start, "while") || !syntax.is(last.start, "return") {
        return None;
    }
    let initial = assign(syntax, before.iter().cloned())?;
    let next = assign(syntax, syntax.statements_from(inner + 1))?;
    let condition = parenthesize(&syntax.tokens[looped.start + 1..inner]);
    let result = &syntax.tokens[last.start + 1..last.end - 1];

    // Each variable that is set before the loop becomes a parameter with a default value.
    let declared = syntax.items(syntax.inside(name + 1)).into_iter();
    let mut parameters = Vec::from_iter(declared.map(|it| syntax.tokens[it].to_vec()));
    for local in &syntax.tokens[block..looped.start] {
        let is_new = parameters.iter().all(|it| it[0] != *local);
        if let Some(value) = local
            .var()
            .and_then(|id| initial.get(&id))
            .filter(|_| is_new)
        {
            parameters.push([&[local.clone(), Token::of("=")], &value[..]].concat());
        }
    }
    let comma = &Token::of(",");
    let head = |parameters: &[Vec<Token>]| {
        let name = &syntax.tokens[name..=name];
        [
            name,
            &tokens_of("= lambda"),
            &parameters.join(comma),
            &tokens_of(":"),
        ]
        .concat()
    };
    let call = |parameters: &[Vec<Token>]| {
        let arguments = Vec::from_iter(parameters.iter().map(|it| substitute(&it[..1], &next)));
        let name = &syntax.tokens[name..=name];
        [
            name,
            &tokens_of("("),
            &arguments.join(comma),
            &tokens_of(")"),
        ]
        .concat()
    };
    let conditional = |parameters: &[Vec<Token>], recursion: Vec<Token>, base: &[Token]| {
        let (when, otherwise) = (tokens_of("if"), tokens_of("else"));
        let body = [
            recursion,
            when,
            condition.clone(),
            otherwise,
            parenthesize(base),
        ];
        [head(parameters), body.concat(), tokens_of(";")].concat()
    };
    let mut lambdas = vec![conditional(&parameters, call(&parameters), result)];

    // A result that only accumulates needs no parameter: each call adds its own part to what the next one returns.
    if let [total] = result
        && let Some(start) = total.var().and_then(|id| initial.get(&id))
    {
        parameters.retain(|it| it[0] != *total);
        let mut recursion = next.get(&total.var()?)?.clone();
        if let Some(at) = recursion.iter().position(|it| it == total) {
            recursion.splice(at..=at, call(&parameters));
            lambdas.push(conditional(&parameters, recursion, start));
        }
    }
    Some(lambdas)
}

/// The effect of running `statements`, or `None` if one of them is not an assignment to variables.
fn assign(syntax: &Syntax, statements: impl Iterator<Item = Span>) -> Option<Values> {
    const SIGNS: [&str; 12] = [
        "=", "+=", "-=", "*=", "/=", "//=", "%=", "|=", "&=", "^=", ">>=", "<<=",
    ];
    let mut values = Values::new();
    for statement in statements {
        let statement = syntax.unterminated(&statement);
        let sign = syntax.find(statement.clone(), &SIGNS)?;
        let (targets, right) = (syntax.items(statement.start..sign), sign + 1..statement.end);
        let sources = match targets.len() {
            1 => vec![right.clone()],
            _ => syntax.items(right.clone()),
        };
        if targets.len() != sources.len() || syntax.find(right, &["=", INDENT]).is_some() {
            return None;
        }
        let before = values.clone();
        for (target, source) in targets.into_iter().zip(sources) {
            let id = syntax.var(target.start).filter(|_| target.len() == 1)?;
            let mut value = parenthesize(&syntax.tokens[source]);
            if let Some(operator) = syntax.tokens[sign]
                .text
                .strip_suffix('=')
                .filter(|it| !it.is_empty())
            {
                value = [&syntax.tokens[target], &tokens_of(operator), &value].concat();
            }
            values.insert(id, parenthesize(&substitute(&value, &before)));
        }
    }
    Some(values)
}

fn substitute(code: &[Token], values: &Values) -> Vec<Token> {
    let value = |token: &Token| token.var().and_then(|id| values.get(&id)).cloned();
    code.iter()
        .flat_map(|token| value(token).unwrap_or_else(|| vec![token.clone()]))
        .collect()
}
