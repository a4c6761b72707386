//! Records the scopes in which each name is declared.

use std::collections::HashMap;

use crate::shrink::dialect::Dialect;
use crate::shrink::syntax::{Span, Syntax, TokenClass};

/// The result of applying a language's scope rules to a program.
#[derive(Default)]
pub(crate) struct Scopes {
    /// For each name, the scopes in which it is declared.
    pub declared: HashMap<String, Vec<Span>>,
    /// Token positions whose scope is already known. `None` means that the name there must not be renamed.
    pub resolved: HashMap<usize, Option<Span>>,
}

/// The shared scope of all fields and methods, which are distinguished only by name.
pub(crate) const MEMBER: Span = 0..0;

impl Scopes {
    pub(crate) fn declare(&mut self, syntax: &Syntax, at: usize, scope: Span) {
        self.declared
            .entry(identity(syntax, at))
            .or_default()
            .push(scope.clone());
        self.resolved.insert(at, Some(scope));
    }

    pub(crate) fn scope_of(&self, name: &str, at: usize) -> Option<Span> {
        self.resolved.get(&at).cloned().unwrap_or_else(|| {
            let around = self
                .declared
                .get(name)?
                .iter()
                .filter(|scope| scope.contains(&at));
            around.min_by_key(|scope| scope.len()).cloned()
        })
    }
}

/// The name that the token at `at` refers to: in Perl `$row[0]` is a part of `@row`.
pub(crate) fn identity(syntax: &Syntax, at: usize) -> String {
    let token = &syntax.tokens[at];
    let (sigil, name) = token.sigil_and_name();
    if syntax.dialect != Dialect::Perl || sigil.is_empty() {
        return token.text.to_string();
    }
    let is_reference =
        syntax.follows(at, &["$", "@", "%", "$#"]) && syntax.class(at - 1) == TokenClass::Prefix;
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
