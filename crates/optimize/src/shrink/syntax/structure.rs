//! The `Syntax` type: tokens with their brackets matched, and methods to navigate among them.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::ops::Range;
use std::time::Instant;

use super::operators::BindingPower;
use crate::shrink::dialect::Dialect;
use crate::shrink::token::{INDENT, Token, TokenKind};

/// A range of token positions.
pub(crate) type Span = Range<usize>;

pub(crate) struct Syntax<'a> {
    pub dialect: Dialect,
    pub tokens: &'a [Token],
    /// For a bracket, the position of the matching bracket. For any other token, its own position.
    pub(super) partners: Vec<usize>,
    /// The innermost bracket that is open at each token.
    pub(super) parents: Vec<Option<usize>>,
    /// For a token that starts a statement, the statement's end.
    pub(super) statement_ends: Vec<Option<usize>>,
    pub(super) roles: Vec<Role>,
    pub(super) expression_ends: Vec<OnceCell<Vec<usize>>>,
    pub(super) deadline: Option<Instant>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TokenClass {
    Value,
    /// A call, an index or a member.
    Suffix,
    Prefix,
    Infix,
    /// Ends any expression: a keyword, a comma, a closing bracket.
    Delimiter,
    /// An infix operator with nothing on its left.
    Misplaced,
}

pub(crate) struct Role {
    pub class: TokenClass,
    pub power: BindingPower,
    /// The position where the expression continues: after the group, the `.name`, or the middle of a ternary.
    pub next: usize,
}

impl Syntax<'_> {
    pub(crate) fn all(&self) -> Span {
        0..self.tokens.len()
    }

    /// Every position, stopping early at the deadline. Passes that do much work at each position iterate with this.
    pub(crate) fn scan(&self) -> impl Iterator<Item = usize> + Clone {
        self.all().take_while(|_| self.has_time())
    }

    pub(crate) fn has_time(&self) -> bool {
        self.deadline.is_none_or(|it| Instant::now() < it)
    }

    pub(crate) fn is(&self, at: usize, text: &str) -> bool {
        self.tokens.get(at).is_some_and(|token| token.is(text))
    }

    pub(crate) fn is_any(&self, at: usize, texts: &[&str]) -> bool {
        self.tokens.get(at).is_some_and(|token| token.is_any(texts))
    }

    /// Whether the token before `at` is one of `texts`.
    pub(crate) fn follows(&self, at: usize, texts: &[&str]) -> bool {
        at > 0 && self.is_any(at - 1, texts)
    }

    pub(crate) fn kind(&self, at: usize) -> Option<TokenKind> {
        Some(self.tokens.get(at)?.kind)
    }

    pub(crate) fn var(&self, at: usize) -> Option<u32> {
        self.tokens.get(at)?.var()
    }

    /// Whether the token at `at` is a name that is not a keyword.
    pub(crate) fn is_name(&self, at: usize) -> bool {
        let token = self.tokens.get(at);
        token.is_some_and(|token| token.is_name() && !token.is_keyword(self.dialect))
    }

    /// Every position of the variable `id`.
    pub(crate) fn uses_of(&self, id: u32) -> Vec<usize> {
        self.all().filter(|&at| self.var(at) == Some(id)).collect()
    }

    /// The positions of the variable `id` that are not in `span`.
    pub(crate) fn uses_outside(&self, id: u32, span: &Span) -> Vec<usize> {
        let mut uses = self.uses_of(id);
        uses.retain(|at| !span.contains(at));
        uses
    }

    /// `span` with up to `distance` more tokens on each side.
    pub(crate) fn near(&self, span: &Span, distance: usize) -> Span {
        span.start.saturating_sub(distance)..self.tokens.len().min(span.end + distance)
    }

    /// One token for each variable that occurs at `positions`, other than the variable `except`.
    pub(crate) fn variables(
        &self,
        positions: impl Iterator<Item = usize>,
        except: Option<u32>,
    ) -> Vec<Token> {
        let mut seen = BTreeSet::from_iter(except);
        let first_uses = positions.filter(|&at| self.var(at).is_some_and(|id| seen.insert(id)));
        first_uses.map(|at| self.tokens[at].clone()).collect()
    }

    pub(crate) fn partner(&self, at: usize) -> usize {
        self.partners.get(at).copied().unwrap_or(at)
    }

    pub(crate) fn parent(&self, at: usize) -> Option<usize> {
        *self.parents.get(at)?
    }

    /// The brackets around `at`, from the inside out.
    pub(crate) fn ancestors(&self, at: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.parent(at), |&open| self.parent(open))
    }

    /// The tokens between the bracket at `open` and the matching bracket.
    pub(crate) fn inside(&self, open: usize) -> Span {
        let start = (open + 1).min(self.tokens.len());
        start..self.partner(open).clamp(start, self.tokens.len())
    }

    /// The position after the token at `at`, or after the whole group if that token opens one.
    pub(crate) fn skip(&self, at: usize) -> usize {
        self.partner(at).max(at) + 1
    }

    /// The positions from `start` to the end of its group, stepping over inner groups.
    pub(crate) fn siblings(&self, start: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(start), |&at| Some(self.skip(at)))
            .take_while(|&at| self.tokens.get(at).is_some_and(|token| !token.closes()))
    }

    /// The first of `texts` in `span`, outside its inner groups.
    pub(crate) fn find(&self, span: Span, texts: &[&str]) -> Option<usize> {
        let mut places = self.siblings(span.start).take_while(|&at| at < span.end);
        places.find(|&at| self.is_any(at, texts))
    }

    /// The first of `texts` from `start` to the end of its group.
    pub(crate) fn find_from(&self, start: usize, texts: &[&str]) -> Option<usize> {
        self.find(start..self.tokens.len(), texts)
    }

    /// The part of `span` before the first of `texts` outside its inner brackets, or else all of `span`.
    pub(crate) fn before(&self, span: Span, texts: &[&str]) -> Span {
        span.start..self.find(span.clone(), texts).unwrap_or(span.end)
    }

    /// The parts of `span` between its commas.
    pub(crate) fn items(&self, span: Span) -> Vec<Span> {
        let (mut items, mut start, mut at) = (Vec::new(), span.start, span.start);
        while at < span.end {
            if self.is(at, ",") {
                items.push(start..at);
                start = at + 1;
            }
            at = self.roles[at].next;
        }
        items.extend((start < span.end).then_some(start..span.end));
        items
    }

    pub(crate) fn is_block(&self, open: usize) -> bool {
        match self.dialect {
            Dialect::Python => self.is(open, INDENT),
            Dialect::Ruby => self.is_any(open, &["{", "do", INDENT]) && self.partner(open) > open,
            _ => self.is(open, "{"),
        }
    }

    /// If the `|` at `at` starts the parameters of a Ruby block, returns the position of the `|` that ends them.
    pub(crate) fn end_of_parameters(&self, at: usize) -> Option<usize> {
        let starts =
            self.dialect == Dialect::Ruby && self.is(at, "|") && self.follows(at, &["{", "do"]);
        starts.then(|| self.find_from(at + 1, &["|"]))?
    }

    /// Whether `at` is directly inside a string, where not every language allows an expression.
    pub(crate) fn in_string(&self, at: usize) -> bool {
        self.parent(at)
            .is_some_and(|open| self.tokens[open].kind == TokenKind::StrStart)
    }

    pub(crate) fn class(&self, at: usize) -> TokenClass {
        self.roles
            .get(at)
            .map_or(TokenClass::Delimiter, |role| role.class)
    }

    /// Whether the token at `at` is the `b` of `a.b`.
    pub(crate) fn is_member(&self, at: usize) -> bool {
        self.follows(at, &[".", "?.", "&.", "->", "::"]) && self.class(at - 1) == TokenClass::Suffix
    }
}
