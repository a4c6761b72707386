//! Removes a Python class: its methods become functions, and its fields become a tuple or constants.

use super::function::Function;
use crate::shrink::edit::{Proposal, Splice, odds, parenthesize, splice};
use crate::shrink::syntax::{Span, Syntax};
use crate::shrink::token::{INDENT, Token, tokens_of};

struct ClassDefinition {
    statement: Span,
    name: usize,
    members: Vec<Span>,
}

pub(crate) fn propose(syntax: &Syntax) -> Vec<Proposal> {
    let mut proposals = Vec::new();
    for statement in syntax.statements() {
        let Some(keyword) = syntax.find(statement.clone(), &["class"]) else {
            continue;
        };
        let body = syntax
            .find_from(keyword, &[INDENT])
            .map_or(statement.end, |block| block + 1);
        let class = ClassDefinition {
            statement,
            name: keyword + 1,
            members: syntax.statements_from(body).collect(),
        };
        proposals.extend(
            class
                .members
                .iter()
                .filter_map(|member| method_to_function(syntax, &class, member)),
        );
        proposals.extend(as_tuple(syntax, &class));
        proposals.extend(as_constants(syntax, &class));
    }
    proposals
}

/// `a.method(b)` becomes `method(a, b)`.
fn method_to_function(syntax: &Syntax, class: &ClassDefinition, member: &Span) -> Option<Proposal> {
    let is_lambda = syntax.is(member.start + 2, "lambda");
    let def = syntax
        .find(member.clone(), &["def"])
        .or(is_lambda.then_some(member.start))?;
    let own_name = def + usize::from(!is_lambda);
    let name = &syntax.tokens[own_name];
    let is_decorated = |names| syntax.find(member.start..def, names).is_some();
    let is_property = is_decorated(&["property", "cached_property"]);
    let is_static = is_decorated(&["staticmethod"]);
    let uses = syntax.uses_outside(name.var()?, &(own_name..own_name + 1));
    let mut splices = Vec::new();
    for at in uses {
        let receiver = syntax.atom_start(at - 1).filter(|_| syntax.is_member(at))?;
        if is_static {
            splices.push(Splice::delete(receiver..at));
            continue;
        }
        let (end, with) = match syntax.is(at + 1, "(") {
            _ if is_property => (at + 1, ")"),
            true => (at + 2, if syntax.is(at + 2, ")") { "" } else { "," }),
            false => return None,
        };
        splices.push(Splice::insert(receiver, vec![name.clone(), Token::of("(")]));
        splices.push(Splice::new(at - 1..end, tokens_of(with)));
    }
    // Calls inside the method itself move with it.
    let (inner, mut splices): (Vec<_>, Vec<_>) = splices
        .into_iter()
        .partition(|splice| member.contains(&splice.span.start));
    let moved = splice(&syntax.tokens[..member.end], &inner)?.split_off(def);
    splices.extend([
        Splice::delete(member.clone()),
        Splice::insert(class.statement.start, moved),
    ]);
    Some(Proposal::new("method to function", odds::LIKELY, splices))
}

/// For a class that has only fields, `Point(1, 2).y` becomes `(1, 2)[1]`. A single field needs no tuple.
fn as_tuple(syntax: &Syntax, class: &ClassDefinition) -> Option<Proposal> {
    let mut splices = vec![Splice::delete(class.statement.clone())];
    let outside = |id| syntax.uses_outside(id, &class.statement);
    let fields = fields(syntax, class)?;
    for (position, &field) in fields.iter().enumerate() {
        for at in outside(field) {
            splices.push(match syntax.is_member(at) {
                true if fields.len() == 1 => Splice::delete(at - 1..at + 1),
                true => Splice::new(at - 1..at + 1, tokens_of(&format!("[ {position} ]"))),
                false => Splice::delete(at..at + 2),
            });
        }
    }
    for at in outside(syntax.var(class.name)?) {
        splices.push(syntax.is(at + 1, "(").then(|| Splice::delete(at..at + 1))?);
    }
    Some(Proposal::new("class to tuple", odds::LIKELY, splices))
}

/// The fields in the order that the constructor takes them, if the class holds nothing else.
fn fields(syntax: &Syntax, class: &ClassDefinition) -> Option<Vec<u32>> {
    if let [only] = &class.members[..]
        && syntax.is(only.start + 1, "__init__")
    {
        let parameters = syntax.items(syntax.inside(only.start + 2));
        let stores = |parameter: &Span| {
            let id = syntax.var(Function::variable(syntax, parameter)?)?;
            let at = syntax
                .uses_of(id)
                .into_iter()
                .find(|&at| syntax.follows(at, &["="]) && syntax.is(at + 1, ";"))?;
            syntax.var(at - 2)
        };
        return parameters.iter().skip(1).map(stores).collect();
    }
    let field = |member: &Span| {
        syntax
            .var(member.start)
            .filter(|_| syntax.is(member.start + 1, ":"))
    };
    class.members.iter().map(field).collect()
}

/// An enumeration: `Colour.RED` and `Colour.RED.value` become the value.
fn as_constants(syntax: &Syntax, class: &ClassDefinition) -> Option<Proposal> {
    let mut splices = vec![Splice::delete(class.statement.clone())];
    for (position, member) in class.members.iter().enumerate() {
        let id = syntax
            .var(member.start)
            .filter(|_| syntax.is(member.start + 1, "="))?;
        let value = match syntax.is(member.start + 2, "auto") {
            true => tokens_of(&(position + 1).to_string()),
            false => parenthesize(&syntax.tokens[member.start + 2..member.end - 1]),
        };
        for at in syntax
            .uses_of(id)
            .into_iter()
            .filter(|&at| syntax.is_member(at))
        {
            let has_value = syntax.is(at + 1, ".") && syntax.is(at + 2, "value");
            splices.push(Splice::new(
                at - 2..at + if has_value { 3 } else { 1 },
                value.clone(),
            ));
        }
    }
    (splices.len() > 1).then(|| Proposal::new("class to constants", odds::MAYBE, splices))
}
