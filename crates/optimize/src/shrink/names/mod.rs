//! Finds the program's own names, and groups the uses of each by scope. Each group becomes a variable token, whose
//! final name the renderer chooses. The scope rules are approximate, and the judge rejects their mistakes.

mod c_like;
mod python;
mod ruby;
mod scopes;

use std::collections::BTreeMap;

use super::dialect::Dialect;
use super::edit::{Proposal, Splice, odds};
use super::syntax::Syntax;
use super::token::{Token, TokenKind, unused_id};
use scopes::{MEMBER, identity};

/// Returns one proposal for each name that is not `reserved`.
pub(crate) fn propose(syntax: &Syntax, reserved: &[String]) -> Vec<Proposal> {
    let scopes = match syntax.dialect {
        Dialect::Plain => return Vec::new(),
        Dialect::Python => python::scopes(syntax),
        Dialect::Ruby => ruby::scopes(syntax),
        _ => c_like::scopes(syntax),
    };
    let mut groups: BTreeMap<(usize, usize, String), Vec<usize>> = BTreeMap::new();
    for at in syntax
        .scan()
        .filter(|&at| syntax.tokens[at].kind == TokenKind::Word && syntax.is_name(at))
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
            |at: usize| Splice::token(at, Token::new(TokenKind::Var(id), &syntax.tokens[at].text));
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
