//! Finds the program's own names, and which of their uses belong together. Each becomes a
//! variable, whose spelling is then the renderer's to choose.

mod curly;
mod python;

use std::collections::{BTreeMap, HashMap};

use super::dialect::Dialect;
use super::edit::{Proposal, Splice, odds};
use super::syntax::{Span, Syntax};
use super::token::{Kind, Token, unused_id};

/// What a language's scope rules say about a program's names.
#[derive(Default)]
struct Scopes {
    /// By name, the spans in which it is declared.
    declared: HashMap<String, Vec<Span>>,
    /// Places that belong to a given scope wherever they stand, or with `None` to no scope at all.
    settled: HashMap<usize, Option<Span>>,
}

/// The scope of fields and methods, which are told apart by name alone.
const MEMBER: Span = 0..0;

impl Scopes {
    fn declare(&mut self, syntax: &Syntax, at: usize, scope: Span) {
        self.declared
            .entry(identity(syntax, at))
            .or_default()
            .push(scope.clone());
        self.settled.insert(at, Some(scope));
    }

    fn scope_of(&self, name: &str, at: usize) -> Option<Span> {
        self.settled.get(&at).cloned().unwrap_or_else(|| {
            let around = self
                .declared
                .get(name)?
                .iter()
                .filter(|scope| scope.contains(&at));
            around.min_by_key(|scope| scope.len()).cloned()
        })
    }
}

/// One proposal for each name, but for those that are `reserved`.
pub fn propose(syntax: &Syntax, reserved: &[String]) -> Vec<Proposal> {
    let scopes = match syntax.dialect {
        Dialect::Plain => return Vec::new(),
        Dialect::Python => python::scopes(syntax),
        _ => curly::scopes(syntax),
    };
    let mut groups: BTreeMap<(usize, usize, String), Vec<usize>> = BTreeMap::new();
    for at in syntax
        .all()
        .filter(|&at| syntax.tokens[at].kind == Kind::Word && syntax.is_name(at))
    {
        let (name, bare) = (identity(syntax, at), syntax.tokens[at].sigil_and_name().1);
        let is_fixed = bare.starts_with("__") || reserved.iter().any(|reserved| reserved == bare);
        if let Some(scope) = scopes.scope_of(&name, at).filter(|_| !is_fixed) {
            groups
                .entry((scope.start, scope.end, name))
                .or_default()
                .push(at);
        }
    }
    let proposal = |(((_, end, _), places), id): ((_, Vec<usize>), u32)| {
        let rename =
            |at: usize| Splice::token(at, Token::new(Kind::Var(id), &syntax.tokens[at].text));
        let odds = if end == MEMBER.end {
            odds::LIKELY
        } else {
            0.995
        };
        Proposal::new("short name", odds, places.into_iter().map(rename).collect())
    };
    groups
        .into_iter()
        .zip(unused_id(syntax.tokens)..)
        .map(proposal)
        .collect()
}

/// The name that the token at `at` refers to: in Perl `$row[0]` is a part of `@row`.
fn identity(syntax: &Syntax, at: usize) -> String {
    let token = &syntax.tokens[at];
    let (sigil, name) = token.sigil_and_name();
    if syntax.dialect != Dialect::Perl || sigil.is_empty() {
        return token.text.to_string();
    }
    let is_reference = syntax.follows(at, &["$", "@", "%", "$#"])
        && syntax.class(at - 1) == super::syntax::Class::Prefix;
    let next = syntax
        .tokens
        .get(at + 1)
        .and_then(|next| next.text.chars().next());
    let family = match (sigil, next) {
        _ if is_reference => "$",
        (_, Some('{')) => "%",
        ("$#", _) | (_, Some('[')) => "@",
        _ => sigil,
    };
    format!("{family}{name}")
}
