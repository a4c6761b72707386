//! Finds scopes in the languages with braces, where a name is visible from its declaration to the end of its block.

use std::collections::HashSet;

use super::scopes::{MEMBER, Scopes};
use crate::shrink::dialect::Dialect::{C, JavaScript, Perl, Rust};
use crate::shrink::dialect::is_c_type;
use crate::shrink::syntax::{Span, Syntax, TokenClass};

/// The positions of the names that a construct declares, and their scope.
type Declared = Option<(Vec<usize>, Span)>;

pub(super) fn scopes(syntax: &Syntax) -> Scopes {
    let mut scopes = Scopes::default();
    let mut members = HashSet::new();
    for at in syntax.scan() {
        let declared = match syntax.dialect {
            Rust => rust(syntax, at),
            C => c(syntax, at),
            JavaScript => javascript(syntax, at),
            _ => perl(syntax, at),
        };
        let (places, scope) = declared.unwrap_or_default();
        for place in places.into_iter().filter(|&place| syntax.is_name(place)) {
            if scope == MEMBER {
                members.insert((&*syntax.tokens[place].text, syntax.is(place + 1, "(")));
            } else if !has_fixed_name(syntax, place) {
                scopes.declare(syntax, place, scope.clone());
            }
        }
    }
    for at in syntax.scan().filter(|&at| syntax.is_name(at)) {
        let name = &*syntax.tokens[at].text;
        let is_accessed = syntax.dialect != Perl && syntax.follows(at, &[".", "?."])
            || syntax.dialect == C && syntax.follows(at, &["->"]);
        // A local that has the name of a field is renamed with the field, so that `Point { x, y }` keeps working.
        let is_member = members.contains(&(name, true))
            || members.contains(&(name, false)) && !(is_accessed && syntax.is(at + 1, "("));
        if is_member || is_accessed || syntax.dialect == Rust && syntax.is(at + 1, "!") {
            scopes.resolved.insert(at, is_member.then_some(MEMBER));
        }
    }
    scopes
}

fn has_fixed_name(syntax: &Syntax, at: usize) -> bool {
    match syntax.dialect {
        Rust => syntax.is_any(at, &["main", "self", "_", "true", "false"]),
        C => syntax.is(at, "main"),
        _ => false,
    }
}

/// The scope of a name declared at `at`: the loop or function whose head contains it, or else the rest of its block.
fn local_scope(syntax: &Syntax, at: usize) -> Span {
    let in_head = syntax.parent(at).is_some_and(|open| !syntax.is_block(open))
        || syntax.follows(at, &["for", "foreach"]);
    let statement = syntax.statement_around(at).filter(|_| in_head);
    at..statement.unwrap_or(syntax.block_around(at)).end
}

fn rust(syntax: &Syntax, at: usize) -> Declared {
    let pattern = |span: Span| -> Vec<usize> {
        let binds = |&at: &usize| {
            syntax.tokens[at]
                .text
                .starts_with(|c: char| c.is_lowercase() || c == '_')
                && !syntax.is_any(at + 1, &["(", "::"])
        };
        let untyped = |item| syntax.before(item, &[":", "if"]);
        syntax
            .items(span)
            .into_iter()
            .flat_map(untyped)
            .filter(binds)
            .collect()
    };
    let next_block = |from| {
        syntax
            .find_from(from, &["{"])
            .map(|open| syntax.inside(open))
    };
    let head_of = |open: usize| syntax.statement_around(open).map(|item| item.start..open);
    let inside_of = |keywords| syntax.find(head_of(syntax.parent(at)?)?, keywords);
    match &*syntax.tokens[at].text {
        "let" => {
            let end = syntax.find_from(at, &["=", ":", ";"])?;
            let scope = match syntax.statement_at(at) {
                Some(statement) => statement.end..syntax.block_around(at).end,
                None => next_block(end)?,
            };
            Some((pattern(at + 1..end), scope))
        }
        "for" => {
            let end = syntax
                .find_from(at, &["in", "{"])
                .filter(|&end| syntax.is(end, "in"))?;
            Some((pattern(at + 1..end), next_block(end)?))
        }
        "|" if syntax.class(at) == TokenClass::Prefix => {
            let end = syntax.find_from(at + 1, &["|"])?;
            Some((
                pattern(at + 1..end),
                at..*syntax.expression_ends(at).last()?,
            ))
        }
        "=>" => {
            let arms = syntax.inside(syntax.parent(at)?);
            let ends_arm = |&end: &usize| {
                syntax.is(end, ",") || syntax.is(end, "{") && syntax.follows(end, &["=>"])
            };
            let before = syntax
                .siblings(arms.start)
                .take_while(|&end| end < at)
                .filter(ends_arm)
                .last();
            let start = before.map_or(arms.start, |end| syntax.skip(end));
            let end = syntax
                .siblings(at)
                .find(ends_arm)
                .map_or(arms.end, |end| syntax.skip(end));
            Some((pattern(start..at), start..end))
        }
        "(" if at > 1 && syntax.is(at - 2, "fn") => {
            Some((pattern(syntax.inside(at)), at..next_block(at)?.end))
        }
        "fn" | "type" if inside_of(&["impl"]).is_some() => inside_of(&["for"])
            .is_none()
            .then(|| (vec![at + 1], MEMBER)),
        "fn" | "struct" | "enum" | "const" | "static" | "type" | "trait" => {
            Some((vec![at + 1], syntax.all()))
        }
        _ if syntax.follows(at, &["{", ",", "pub"])
            && syntax.is(at + 1, ":")
            && syntax.is_block(syntax.parent(at)?) =>
        {
            inside_of(&["struct"]).map(|_| (vec![at], MEMBER))
        }
        _ if syntax.follows(at, &["{", ","]) && syntax.is_block(syntax.parent(at)?) => {
            inside_of(&["enum"]).map(|_| (vec![at], syntax.all()))
        }
        _ => None,
    }
}

fn c(syntax: &Syntax, at: usize) -> Declared {
    if syntax.follows(at, &["#define ", "struct", "enum", "class", "using"])
        && syntax.is_any(at + 1, &["{", "="])
        || syntax.follows(at, &["#define "])
    {
        return Some((vec![at], syntax.all()));
    }
    let parent = syntax.parent(at);
    let head = parent
        .filter(|&open| syntax.is_block(open))
        .and_then(|open| Some(syntax.statement_around(open)?.start..open));
    let inside_of = |keywords| {
        head.clone().is_some_and(|head| {
            !syntax.follows(head.end, &[")"]) && syntax.find(head, keywords).is_some()
        })
    };
    if inside_of(&["enum"]) {
        return syntax
            .follows(at, &["{", ","])
            .then(|| (vec![at], syntax.all()));
    }
    let before = (0..at)
        .rev()
        .find(|&before| !syntax.is_any(before, &["*", "&"]))?;
    let starts_declaration = |at: usize| {
        syntax.statement_at(at).is_some()
            || syntax.follows(at, &["const", "static", "struct", "::"])
    };
    let is_own_type = syntax.is_name(before)
        && (before + 1 == at
            || starts_declaration(before)
            || syntax.tokens[before].text.starts_with(char::is_uppercase)
                && syntax.tokens[before].text.contains(char::is_lowercase));
    let is_typed = is_c_type(&syntax.tokens[before].text)
        || is_own_type
        || syntax.is(before, "}") && syntax.statement_at(at).is_none()
        || syntax.is_any(before, &[">", ">>"])
            && syntax.is_any(at + 1, &["=", ";", "(", ":"])
            && syntax.statement_around(at).is_some_and(|line| {
                syntax
                    .find(line.start..at, &["=", "return", "cin"])
                    .is_none()
            });
    if !is_typed
        || !syntax.is_name(at)
        || !syntax.is_any(at + 1, &["=", ";", ",", "[", "(", ")", ":", "{"])
    {
        return None;
    }
    let mut names = vec![at];
    if let Some(end) = syntax
        .find_from(at, &[";"])
        .filter(|_| !syntax.is(at + 1, "("))
    {
        let declarators = syntax.items(at..end).into_iter().skip(1);
        names.extend(declarators.filter_map(|mut item| item.find(|&at| syntax.is_name(at))));
    }
    let scope = match parent {
        None => syntax.all(),
        _ if inside_of(&["struct", "union", "class"]) => MEMBER,
        _ => local_scope(syntax, at),
    };
    Some((names, scope))
}

fn javascript(syntax: &Syntax, at: usize) -> Declared {
    let pattern = |span: Span| -> Vec<usize> {
        let target = |item| syntax.before(item, &["=", "of", "in"]);
        syntax.items(span).into_iter().flat_map(target).collect()
    };
    match &*syntax.tokens[at].text {
        "let" | "const" | "var" => {
            let end = syntax
                .siblings(at)
                .take_while(|&at| !syntax.is(at, ";"))
                .last()?;
            let in_head = syntax.statement_at(at).is_none() && !syntax.is(at, "var");
            let scope = if in_head {
                local_scope(syntax, at)
            } else {
                syntax.block_around(at)
            };
            Some((pattern(at + 1..syntax.skip(end)), scope))
        }
        "function" | "class" => Some((
            vec![at + 1 + usize::from(syntax.is(at + 1, "*"))],
            syntax.block_around(at),
        )),
        "=>" if at > 0 => {
            let start = syntax.partner(at - 1);
            let names = if start + 1 == at {
                vec![start]
            } else {
                pattern(syntax.inside(start))
            };
            Some((names, start..*syntax.expression_ends(at + 1).last()?))
        }
        "(" if syntax.class(at) != TokenClass::Delimiter && syntax.is(syntax.skip(at), "{") => {
            Some((pattern(syntax.inside(at)), at..syntax.skip(syntax.skip(at))))
        }
        _ if syntax.is_any(at, &["length", "index", "constructor", "toString"]) => None,
        _ if syntax.is(at + 1, "=")
            && syntax.statement_at(at).is_some()
            && !occurs_earlier(syntax, at) =>
        {
            Some((vec![at], syntax.all()))
        }
        _ => {
            let open = syntax.parent(at).filter(|&open| syntax.is_block(open))?;
            let is_key = syntax.follows(at, &["{", ","])
                && syntax.is_any(at + 1, &[":", ",", "}"])
                && syntax.find(syntax.inside(open), &[";"]).is_none();
            let is_method = syntax.is(at + 1, "(")
                && syntax.is(syntax.skip(at + 1), "{")
                && !syntax.follows(at, &["function"]);
            let is_field = at > 1 && syntax.is(at - 2, "this") && syntax.is(at + 1, "=");
            (is_key || is_method || is_field).then(|| (vec![at], MEMBER))
        }
    }
}

/// Whether the name at `at` also occurs earlier, in which case this assignment does not create an implicit global.
fn occurs_earlier(syntax: &Syntax, at: usize) -> bool {
    let mut places = syntax
        .all()
        .filter(|&other| syntax.tokens[other] == syntax.tokens[at]);
    places.next() != Some(at)
}

fn perl(syntax: &Syntax, at: usize) -> Declared {
    match &*syntax.tokens[at].text {
        "my" | "our" | "state" => Some((
            (at + 1..syntax.skip(at + 1)).collect(),
            local_scope(syntax, at),
        )),
        "sub" | "constant" => Some((vec![at + 1], syntax.all())),
        "(" if at > 1 && syntax.is(at - 2, "sub") => {
            Some((syntax.inside(at).collect(), local_scope(syntax, at + 1)))
        }
        key if syntax.is(at + 1, "=>") && key.starts_with(char::is_alphabetic) => {
            Some((vec![at], syntax.all()))
        }
        _ => None,
    }
}
