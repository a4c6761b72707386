//! Finds Python's scopes: the module, functions, lambdas, comprehensions and classes.

use std::collections::HashSet;

use super::scopes::{MEMBER, Scopes};
use crate::shrink::dialect::is_assignment;
use crate::shrink::syntax::{Span, Syntax, TokenClass};
use crate::shrink::token::INDENT;

pub(super) fn scopes(syntax: &Syntax) -> Scopes {
    let mut scopes = Scopes::default();
    for at in syntax.scan() {
        declare_at(syntax, at, &mut scopes);
    }
    resolve_members_and_keywords(syntax, &mut scopes);
    scopes
}

/// Declares the names that the construct at `at` binds.
fn declare_at(syntax: &Syntax, at: usize, scopes: &mut Scopes) {
    // Without a scope of their own, the names belong to the enclosing function, class or module.
    let mut declare = |names: Vec<usize>, scope: Option<Span>| {
        for name in names {
            if let Some(scope) = scope.clone().or_else(|| owner(syntax, name)) {
                scopes.declare(syntax, name, scope);
            }
        }
    };
    let statement = syntax.statement_at(at);
    if syntax.is_any(at, &["def", "class", "as"]) && syntax.is_name(at + 1) {
        declare(vec![at + 1], None);
        if syntax.is(at, "def") {
            let names = parameters(syntax, syntax.inside(at + 2));
            declare(names, Some(function_scope(syntax, at)));
        }
    } else if syntax.is(at, "lambda") {
        let colon = syntax.find_from(at, &[":"]).unwrap_or(at + 1);
        let end = syntax.expression_ends(at).last().copied().unwrap_or(colon);
        declare(parameters(syntax, at + 1..colon), Some(at..end));
    } else if syntax.is(at, "for") {
        let names = targets(syntax, at + 1..syntax.find_from(at, &["in"]).unwrap_or(at));
        let comprehension = syntax.parent(at).filter(|_| statement.is_none());
        declare(names, comprehension.map(|open| syntax.inside(open)));
    } else if syntax.is(at, "case")
        && let Some(case) = statement.clone()
        && let Some(block) = syntax.find(case, &[INDENT])
    {
        let mut names = targets(syntax, syntax.before(at + 1..block, &["if"]));
        names.retain(|&name| {
            !syntax.is_any(name, &["_", "None", "True", "False"]) && !syntax.is(name + 1, "=")
        });
        declare(names, None);
    } else if syntax.is(at + 1, ":=") {
        declare(vec![at], None);
    } else if let Some(statement) = statement
        && !syntax.tokens[at].is_keyword(syntax.dialect)
    {
        let stop = syntax.before(statement.clone(), &["lambda", ":"]).end;
        let head = syntax
            .siblings(at)
            .take_while(|&at| at <= stop && at < statement.end);
        let ends_target = |&at: &usize| is_assignment(&syntax.tokens[at]) || syntax.is(at, ":");
        let end = head.filter(ends_target).last().unwrap_or(at);
        declare(targets(syntax, at..end), None);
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
            .any(|open| open >= span.start && syntax.class(open) == TokenClass::Suffix)
    };
    let is_bare = |&at: &usize| {
        syntax.is_name(at)
            && !syntax.follows(at, &["."])
            && syntax.class(at + 1) != TokenClass::Suffix
    };
    span.clone()
        .filter(is_bare)
        .filter(|&at| !in_index(at))
        .collect()
}

/// Resolves `a.name` and `f(name=...)`, which can be renamed only if the program defines that member or function.
fn resolve_members_and_keywords(syntax: &Syntax, scopes: &mut Scopes) {
    let text = |at: usize| &*syntax.tokens[at].text;
    let members = syntax.all().filter(|&at| {
        scopes.resolved.get(&at) == Some(&Some(MEMBER))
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
            scopes.resolved.insert(at, is_own.then_some(MEMBER));
        } else if let Some(call) = syntax
            .parent(at)
            .filter(|&open| syntax.class(open) == TokenClass::Suffix)
            && syntax.is(at + 1, "=")
            && !scopes.resolved.contains_key(&at)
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
                .resolved
                .insert(at, scope.or((is_field && builds).then_some(MEMBER)));
        }
    }
}
