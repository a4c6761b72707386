//! Just enough structure to edit by: matching brackets, statements, and which runs of tokens are
//! whole expressions. There is no tree, so half-understood code still works.

mod brackets;
mod operators;
mod roles;
mod statements;

use std::cell::OnceCell;
use std::ops::Range;

use super::dialect::Dialect;
use super::token::{INDENT, Kind, Token};
use operators::{Power, TIGHTEST};
pub use roles::Class;
use roles::Role;

/// A chain of more terms than this is not seen as one expression, which keeps proposals few.
const MAX_TERMS: usize = 60;

/// A run of tokens.
pub type Span = Range<usize>;

pub struct Syntax<'a> {
    pub dialect: Dialect,
    pub tokens: &'a [Token],
    /// For a bracket, its partner; for any other token, itself.
    mates: Vec<usize>,
    /// The innermost bracket that is open at each token.
    parents: Vec<Option<usize>>,
    /// For a token that starts a statement, the statement's end.
    statement_ends: Vec<Option<usize>>,
    roles: Vec<Role>,
    expression_ends: Vec<OnceCell<Vec<usize>>>,
}

impl<'a> Syntax<'a> {
    pub fn new(dialect: Dialect, tokens: &'a [Token]) -> Self {
        let mut mates: Vec<usize> = (0..tokens.len()).collect();
        let mut parents = Vec::with_capacity(tokens.len());
        let mut open = Vec::new();
        for (at, token) in tokens.iter().enumerate() {
            if token.closes()
                && let Some(mate) = open.pop()
            {
                mates.swap(at, mate);
            }
            parents.push(open.last().copied());
            if token.opens() {
                open.push(at);
            }
        }
        let mut syntax = Self {
            dialect,
            tokens,
            mates,
            parents,
            statement_ends: vec![None; tokens.len()],
            roles: Vec::with_capacity(tokens.len()),
            expression_ends: vec![OnceCell::new(); tokens.len()],
        };
        if dialect != Dialect::Plain {
            syntax.find_statements();
        }
        syntax.assign_roles();
        syntax
    }

    pub fn all(&self) -> Span {
        0..self.tokens.len()
    }

    pub fn is(&self, at: usize, text: &str) -> bool {
        self.tokens.get(at).is_some_and(|token| token.is(text))
    }

    pub fn is_any(&self, at: usize, texts: &[&str]) -> bool {
        self.tokens.get(at).is_some_and(|token| token.is_any(texts))
    }

    /// Whether the token before `at` is one of `texts`.
    pub fn follows(&self, at: usize, texts: &[&str]) -> bool {
        at > 0 && self.is_any(at - 1, texts)
    }

    pub fn var(&self, at: usize) -> Option<u32> {
        self.tokens.get(at)?.var()
    }

    /// Whether the token at `at` is a name that is not a keyword.
    pub fn is_name(&self, at: usize) -> bool {
        let token = self.tokens.get(at);
        token.is_some_and(|token| token.is_name() && !self.dialect.is_keyword(token))
    }

    /// Every place where the variable `id` stands.
    pub fn places_of(&self, id: u32) -> Vec<usize> {
        self.all().filter(|&at| self.var(at) == Some(id)).collect()
    }

    pub fn mate(&self, at: usize) -> usize {
        self.mates.get(at).copied().unwrap_or(at)
    }

    pub fn parent(&self, at: usize) -> Option<usize> {
        *self.parents.get(at)?
    }

    /// The brackets around `at`, from the inside out.
    pub fn ancestors(&self, at: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.parent(at), |&open| self.parent(open))
    }

    /// What stands between the bracket at `open` and its partner.
    pub fn inside(&self, open: usize) -> Span {
        let start = (open + 1).min(self.tokens.len());
        start..self.mate(open).clamp(start, self.tokens.len())
    }

    /// The place after the token at `at`, or after the whole group if it opens one.
    pub fn skip(&self, at: usize) -> usize {
        self.mate(at).max(at) + 1
    }

    /// The places from `start` to the end of its group, stepping over inner groups.
    pub fn onward(&self, start: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(start), |&at| Some(self.skip(at)))
            .take_while(|&at| self.tokens.get(at).is_some_and(|token| !token.closes()))
    }

    /// The first of `texts` in `span`, outside its inner groups.
    pub fn find(&self, span: Span, texts: &[&str]) -> Option<usize> {
        let mut places = self.onward(span.start).take_while(|&at| at < span.end);
        places.find(|&at| self.is_any(at, texts))
    }

    /// The first of `texts` from `start` to the end of its group.
    pub fn find_from(&self, start: usize, texts: &[&str]) -> Option<usize> {
        self.find(start..self.tokens.len(), texts)
    }

    /// The parts of `span` between its commas.
    pub fn items(&self, span: Span) -> Vec<Span> {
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

    pub fn is_block(&self, open: usize) -> bool {
        self.is(
            open,
            if self.dialect == Dialect::Python {
                INDENT
            } else {
                "{"
            },
        )
    }

    /// Whether `at` is directly inside a string, where not every language allows an expression.
    pub fn in_text(&self, at: usize) -> bool {
        self.parent(at)
            .is_some_and(|open| self.tokens[open].kind == Kind::TextOpen)
    }

    pub fn class(&self, at: usize) -> Class {
        self.roles.get(at).map_or(Class::Barrier, |role| role.class)
    }

    /// The ends of the whole expressions that begin at `start`, shortest first. In `a*b+c` there
    /// are three at `a`, and at `b` only `b`.
    pub fn expression_ends(&self, start: usize) -> &[usize] {
        let Some(ends) = self.expression_ends.get(start) else {
            return &[];
        };
        ends.get_or_init(|| {
            if self.is_member(start) {
                return Vec::new();
            }
            let before = self.pull_from_left(start);
            let whole = |&(end, power): &(usize, Power)| {
                power.left > before && power.right > self.pull_from_right(end)
            };
            self.runs(start)
                .take(MAX_TERMS)
                .filter(whole)
                .map(|(end, _)| end)
                .collect()
        })
    }

    pub fn is_expression(&self, span: &Span) -> bool {
        self.expression_ends(span.start).contains(&span.end)
    }

    /// Every whole expression.
    pub fn expressions(&self) -> impl Iterator<Item = Span> {
        let from = |start| {
            self.expression_ends(start)
                .iter()
                .map(move |&end| start..end)
        };
        self.all().flat_map(from)
    }

    /// Whether `span` is a value with nothing but calls, indices and members after it.
    pub fn is_atom(&self, span: &Span) -> bool {
        self.power(span) == Some(TIGHTEST)
    }

    /// The ends of the atoms that begin at `start`: `a`, `a.b` and `a.b(c)`.
    pub fn atom_ends(&self, start: usize) -> Vec<usize> {
        let atoms = self
            .runs(start)
            .take(MAX_TERMS)
            .take_while(|&(_, power)| power == TIGHTEST && !self.is_member(start));
        atoms.map(|(end, _)| end).collect()
    }

    /// The start of the longest atom that ends at `end`.
    pub fn atom_start(&self, end: usize) -> Option<usize> {
        let mut at = self.mate(end.checked_sub(1)?);
        while self.class(at) == Class::Suffix || self.is_member(at) {
            at = self.mate(at.checked_sub(1)?);
        }
        (self.class(at) == Class::Value).then_some(at)
    }

    /// How many operators lack an operand, and values an operator: a cheap sign of a syntax error.
    pub fn flaws(&self) -> usize {
        let starts_value = |at| matches!(self.class(at), Class::Value | Class::Prefix);
        let flawed = |(at, role): &(usize, &Role)| match role.class {
            Class::Prefix | Class::Infix => !starts_value(role.next),
            Class::Value | Class::Suffix => {
                starts_value(role.next) && self.statement_at(role.next).is_none()
                    || self.is(*at, ".") && !self.is_name(at + 1)
            }
            Class::Stray => true,
            Class::Barrier => self.is(*at, ",") && self.follows(*at, &[",", "(", "[", ";", "="]),
        };
        self.roles.iter().enumerate().filter(flawed).count()
    }

    /// Whether the token at `at` is the `b` of `a.b`.
    pub fn is_member(&self, at: usize) -> bool {
        self.follows(at, &[".", "?.", "->", "::"]) && self.class(at - 1) == Class::Suffix
    }

    /// The runs from `start` that would be an expression on their own, and how tightly each holds.
    fn runs(&self, start: usize) -> impl Iterator<Item = (usize, Power)> {
        let (mut at, mut power, mut has_value) = (start, TIGHTEST, false);
        std::iter::from_fn(move || {
            loop {
                let role = self.roles.get(at)?;
                has_value = match (role.class, has_value) {
                    (Class::Value, false) | (Class::Suffix, true) => true,
                    (Class::Prefix, false) | (Class::Infix, true) => false,
                    _ => return None,
                };
                // The right side of `a if b else` and `lambda x:` is that of the last token.
                let last = if has_value {
                    role
                } else {
                    self.roles.get(role.next - 1)?
                };
                power.left = power.left.min(role.power.left);
                power.right = power.right.min(last.power.right);
                at = role.next;
                if has_value {
                    return Some((at, power));
                }
            }
        })
    }

    fn power(&self, span: &Span) -> Option<Power> {
        let (end, power) = self.runs(span.start).find(|&(end, _)| end >= span.end)?;
        (end == span.end).then_some(power)
    }

    /// How strongly what stands before `at` binds to it.
    fn pull_from_left(&self, at: usize) -> u8 {
        if at == 0 || self.tokens[at - 1].opens() || self.statement_at(at).is_some() {
            return 0;
        }
        let role = &self.roles[at - 1];
        role.power.right.min(TIGHTEST.right - 1)
    }

    /// How strongly the token at `at` binds to what stands before it.
    fn pull_from_right(&self, at: usize) -> u8 {
        self.roles.get(at).map_or(0, |role| match role.class {
            Class::Suffix => TIGHTEST.left - 1,
            Class::Infix | Class::Barrier => role.power.left,
            _ => 0,
        })
    }
}
