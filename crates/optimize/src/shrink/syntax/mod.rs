//! Just enough structure to edit by: matching brackets, statements, and which runs of tokens are
//! whole expressions. There is no tree, so half-understood code still works.

mod brackets;
mod operators;
mod roles;
mod statements;
mod structure;

use std::cell::OnceCell;
use std::time::Instant;

use super::dialect::Dialect;
use super::token::Token;
use operators::{Power, TIGHTEST};
use structure::Role;
pub(crate) use structure::{Class, Span, Syntax};

/// A chain of more terms than this is not seen as one expression, which keeps proposals few.
const MAX_TERMS: usize = 60;

impl<'a> Syntax<'a> {
    pub(crate) fn new(dialect: Dialect, tokens: &'a [Token]) -> Self {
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
            deadline: None,
        };
        if dialect != Dialect::Plain {
            syntax.find_statements();
        }
        syntax.assign_roles();
        syntax
    }

    /// Whatever is proposed from it after `deadline` may be incomplete.
    pub(crate) fn until(self, deadline: Instant) -> Self {
        let deadline = Some(deadline);
        Self { deadline, ..self }
    }

    /// The ends of the whole expressions that begin at `start`, shortest first. In `a*b+c` there
    /// are three at `a`, and at `b` only `b`.
    pub(crate) fn expression_ends(&self, start: usize) -> &[usize] {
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

    pub(crate) fn is_expression(&self, span: &Span) -> bool {
        self.expression_ends(span.start).contains(&span.end)
    }

    /// Every whole expression.
    pub(crate) fn expressions(&self) -> impl Iterator<Item = Span> {
        let from = |start| {
            self.expression_ends(start)
                .iter()
                .map(move |&end| start..end)
        };
        self.all().flat_map(from).take_while(|_| self.has_time())
    }

    /// Whether `span` is a value with nothing but calls, indices and members after it.
    pub(crate) fn is_atom(&self, span: &Span) -> bool {
        self.power(span) == Some(TIGHTEST)
    }

    /// The ends of the atoms that begin at `start`: `a`, `a.b` and `a.b(c)`.
    pub(crate) fn atom_ends(&self, start: usize) -> Vec<usize> {
        let atoms = self
            .runs(start)
            .take(MAX_TERMS)
            .take_while(|&(_, power)| power == TIGHTEST && !self.is_member(start));
        atoms.map(|(end, _)| end).collect()
    }

    /// The start of the longest atom that ends at `end`.
    pub(crate) fn atom_start(&self, end: usize) -> Option<usize> {
        let mut at = self.mate(end.checked_sub(1)?);
        while self.class(at) == Class::Suffix || self.is_member(at) {
            at = self.mate(at.checked_sub(1)?);
        }
        (self.class(at) == Class::Value).then_some(at)
    }

    /// How many operators lack an operand, and values an operator: a cheap sign of a syntax error.
    pub(crate) fn flaws(&self) -> usize {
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
