//! Tokens with their brackets matched, and ways to move among them.

use std::cell::OnceCell;
use std::ops::Range;
use std::time::Instant;

use super::operators::Power;
use crate::shrink::dialect::Dialect;
use crate::shrink::token::{INDENT, Kind, Token};

/// A run of tokens.
pub(crate) type Span = Range<usize>;

pub(crate) struct Syntax<'a> {
    pub dialect: Dialect,
    pub tokens: &'a [Token],
    /// For a bracket, its partner; for any other token, itself.
    pub(super) mates: Vec<usize>,
    /// The innermost bracket that is open at each token.
    pub(super) parents: Vec<Option<usize>>,
    /// For a token that starts a statement, the statement's end.
    pub(super) statement_ends: Vec<Option<usize>>,
    pub(super) roles: Vec<Role>,
    pub(super) expression_ends: Vec<OnceCell<Vec<usize>>>,
    pub(super) deadline: Option<Instant>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    Value,
    /// A call, an index or a member.
    Suffix,
    Prefix,
    Infix,
    /// Ends any expression: a keyword, a comma, a closing bracket.
    Barrier,
    /// An infix operator with nothing on its left.
    Stray,
}

pub(crate) struct Role {
    pub class: Class,
    pub power: Power,
    /// Where the expression goes on: after the group, the `.name`, or the middle of a ternary.
    pub next: usize,
}

impl Syntax<'_> {
    pub(crate) fn all(&self) -> Span {
        0..self.tokens.len()
    }

    /// Every place, until the deadline. Work that takes long at each place goes by this, and so is cut short.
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

    pub(crate) fn var(&self, at: usize) -> Option<u32> {
        self.tokens.get(at)?.var()
    }

    /// Whether the token at `at` is a name that is not a keyword.
    pub(crate) fn is_name(&self, at: usize) -> bool {
        let token = self.tokens.get(at);
        token.is_some_and(|token| token.is_name() && !token.is_keyword(self.dialect))
    }

    /// Every place where the variable `id` stands.
    pub(crate) fn places_of(&self, id: u32) -> Vec<usize> {
        self.all().filter(|&at| self.var(at) == Some(id)).collect()
    }

    pub(crate) fn mate(&self, at: usize) -> usize {
        self.mates.get(at).copied().unwrap_or(at)
    }

    pub(crate) fn parent(&self, at: usize) -> Option<usize> {
        *self.parents.get(at)?
    }

    /// The brackets around `at`, from the inside out.
    pub(crate) fn ancestors(&self, at: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.parent(at), |&open| self.parent(open))
    }

    /// What stands between the bracket at `open` and its partner.
    pub(crate) fn inside(&self, open: usize) -> Span {
        let start = (open + 1).min(self.tokens.len());
        start..self.mate(open).clamp(start, self.tokens.len())
    }

    /// The place after the token at `at`, or after the whole group if it opens one.
    pub(crate) fn skip(&self, at: usize) -> usize {
        self.mate(at).max(at) + 1
    }

    /// The places from `start` to the end of its group, stepping over inner groups.
    pub(crate) fn onward(&self, start: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(start), |&at| Some(self.skip(at)))
            .take_while(|&at| self.tokens.get(at).is_some_and(|token| !token.closes()))
    }

    /// The first of `texts` in `span`, outside its inner groups.
    pub(crate) fn find(&self, span: Span, texts: &[&str]) -> Option<usize> {
        let mut places = self.onward(span.start).take_while(|&at| at < span.end);
        places.find(|&at| self.is_any(at, texts))
    }

    /// The first of `texts` from `start` to the end of its group.
    pub(crate) fn find_from(&self, start: usize, texts: &[&str]) -> Option<usize> {
        self.find(start..self.tokens.len(), texts)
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
            Dialect::Ruby => self.is_any(open, &["{", "do", INDENT]) && self.mate(open) > open,
            _ => self.is(open, "{"),
        }
    }

    /// If the `|` at `at` starts the parameters of a Ruby block, the one that ends them.
    pub(crate) fn end_of_parameters(&self, at: usize) -> Option<usize> {
        let starts =
            self.dialect == Dialect::Ruby && self.is(at, "|") && self.follows(at, &["{", "do"]);
        starts.then(|| self.find_from(at + 1, &["|"]))?
    }

    /// Whether `at` is directly inside a string, where not every language allows an expression.
    pub(crate) fn in_text(&self, at: usize) -> bool {
        self.parent(at)
            .is_some_and(|open| self.tokens[open].kind == Kind::TextOpen)
    }

    pub(crate) fn class(&self, at: usize) -> Class {
        self.roles.get(at).map_or(Class::Barrier, |role| role.class)
    }

    /// Whether the token at `at` is the `b` of `a.b`.
    pub(crate) fn is_member(&self, at: usize) -> bool {
        self.follows(at, &[".", "?.", "&.", "->", "::"]) && self.class(at - 1) == Class::Suffix
    }
}
