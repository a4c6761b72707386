//! Python's scopes: the module, functions, lambdas, comprehensions and classes.

use std::collections::HashSet;

use super::scopes::{MEMBER, Scopes};
use crate::shrink::dialect::is_assignment;
use crate::shrink::syntax::{Class, Span, Syntax};
use crate::shrink::token::INDENT;

pub(super) fn scopes(syntax: &Syntax) -> Scopes {
    let mut scopes = Scopes::default();
    for at in syntax.scan() {
        for (place, scope) in bound_at(syntax, at) {
            scopes.declare(syntax, place, scope);
        }
    }
    settle_members_and_keywords(syntax, &mut scopes);
    scopes
}

/// The names that the construct at `at` binds, each with its scope.
fn bound_at(syntax: &Syntax, at: usize) -> Vec<(usize, Span)> {
    let within = |places: Vec<usize>, scope: Span| {
        places
            .into_iter()
            .map(|place| (place, scope.clone()))
            .collect()
    };
    let local = |places: Vec<usize>| -> Vec<_> {
        places
            .into_iter()
            .filter_map(|place| Some((place, owner(syntax, place)?)))
            .collect()
    };
    let statement = syntax.statement_at(at);
    if syntax.is_any(at, &["def", "class", "as"]) && syntax.is_name(at + 1) {
        let mut bound = local(vec![at + 1]);
        if syntax.is(at, "def") {
            bound.extend(within(
                parameters(syntax, syntax.inside(at + 2)),
                function_scope(syntax, at),
            ));
        }
        bound
    } else if syntax.is(at, "lambda") {
        let colon = syntax.find_from(at, &[":"]).unwrap_or(at + 1);
        let end = syntax.expression_ends(at).last().copied().unwrap_or(colon);
        within(parameters(syntax, at + 1..colon), at..end)
    } else if syntax.is(at, "for") {
        let names = targets(syntax, at + 1..syntax.find_from(at, &["in"]).unwrap_or(at));
        match syntax.parent(at).filter(|_| statement.is_none()) {
            Some(open) => within(names, syntax.inside(open)),
            None => local(names),
        }
    } else if let Some(block) = statement
        .clone()
        .filter(|_| syntax.is(at, "case"))
        .and_then(|case| syntax.find(case, &[INDENT]))
    {
        let captures = |&name: &usize| {
            !syntax.is_any(name, &["_", "None", "True", "False"]) && !syntax.is(name + 1, "=")
        };
        let pattern = at + 1..syntax.find(at..block, &["if"]).unwrap_or(block);
        local(
            targets(syntax, pattern)
                .into_iter()
                .filter(captures)
                .collect(),
        )
    } else if syntax.is(at + 1, ":=") {
        local(vec![at])
    } else if let Some(statement) =
        statement.filter(|_| !syntax.tokens[at].is_keyword(syntax.dialect))
    {
        let stop = syntax
            .find(statement.clone(), &["lambda", ":"])
            .unwrap_or(statement.end);
        let signs = syntax
            .onward(at)
            .take_while(|&sign| sign <= stop && sign < statement.end);
        let last = signs
            .filter(|&sign| is_assignment(&syntax.tokens[sign]) || syntax.is(sign, ":"))
            .last();
        local(targets(syntax, at..last.unwrap_or(at)))
    } else {
        Vec::new()
    }
}

fn function_scope(syntax: &Syntax, def: usize) -> Span {
    def + 2
        ..syntax
            .find_from(def, &[INDENT])
            .map_or(def + 2, |body| syntax.skip(body))
}

/// The scope that an assignment at `at` binds in, or `None` if the name is declared `nonlocal`.
fn owner(syntax: &Syntax, at: usize) -> Option<Span> {
    for block in syntax.ancestors(at).filter(|&open| syntax.is_block(open)) {
        let head = syntax.statement_around(block)?;
        let Some(keyword) = syntax.find(head.start..block, &["def", "class"]) else {
            continue;
        };
        if syntax.is(keyword, "class") {
            return Some(MEMBER);
        }
        let lists = |keyword| {
            let mut lines = syntax
                .statements_from(block + 1)
                .filter(|line| syntax.is(line.start, keyword));
            lines.any(|line| syntax.tokens[line].contains(&syntax.tokens[at]))
        };
        if lists("global") {
            break;
        }
        return (!lists("nonlocal")).then(|| function_scope(syntax, keyword));
    }
    Some(syntax.all())
}

fn parameters(syntax: &Syntax, span: Span) -> Vec<usize> {
    let name = |item: Span| item.into_iter().find(|&at| syntax.is_name(at));
    syntax.items(span).into_iter().filter_map(name).collect()
}

/// The bare names in the left side of an assignment.
fn targets(syntax: &Syntax, span: Span) -> Vec<usize> {
    let in_index = |at| {
        syntax
            .ancestors(at)
            .any(|open| open >= span.start && syntax.class(open) == Class::Suffix)
    };
    let is_bare = |&at: &usize| {
        syntax.is_name(at) && !syntax.follows(at, &["."]) && syntax.class(at + 1) != Class::Suffix
    };
    span.clone()
        .filter(is_bare)
        .filter(|&at| !in_index(at))
        .collect()
}

/// `a.name` and `f(name=...)` are the program's own only if it defines that member or function.
fn settle_members_and_keywords(syntax: &Syntax, scopes: &mut Scopes) {
    let text = |at: usize| &*syntax.tokens[at].text;
    let members = syntax.all().filter(|&at| {
        scopes.settled.get(&at) == Some(&Some(MEMBER))
            || syntax.follows(at, &["."])
                && at > 1
                && text(at - 2) == "self"
                && syntax.is_any(at + 1, &["=", ":"])
    });
    let members: HashSet<(&str, bool)> = members
        .map(|at| (text(at), syntax.follows(at, &["def"])))
        .collect();
    for at in syntax.scan().filter(|&at| syntax.is_name(at)) {
        let is_field = members.contains(&(text(at), false));
        if syntax.follows(at, &["."]) {
            let is_own = members.contains(&(text(at), true)) || is_field && !syntax.is(at + 1, "(");
            scopes.settled.insert(at, is_own.then_some(MEMBER));
        } else if let Some(call) = syntax
            .parent(at)
            .filter(|&open| syntax.class(open) == Class::Suffix)
            && syntax.is(at + 1, "=")
            && !scopes.settled.contains_key(&at)
        {
            let defines = |def: &usize| {
                syntax.is(*def, "def") && syntax.is_name(def + 1) && text(def + 1) == text(call - 1)
            };
            let scope = syntax
                .all()
                .find(defines)
                .map(|def| function_scope(syntax, def));
            let builds = text(call - 1).starts_with(char::is_uppercase)
                || text(call - 1).ends_with("replace")
                || text(call - 1) == "cls";
            scopes
                .settled
                .insert(at, scope.or((is_field && builds).then_some(MEMBER)));
        }
    }
}
