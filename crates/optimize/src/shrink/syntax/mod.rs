//! Finds the structure that edits need: matching brackets, statements, and the ranges of tokens that are whole
//! expressions. There is no syntax tree, so code that is only partly understood can still be edited.

mod brackets;
mod operators;
mod roles;
mod statements;
mod structure;

use std::cell::OnceCell;
use std::time::Instant;

use super::dialect::Dialect;
use super::token::Token;
use operators::{BindingPower, TIGHTEST};
use structure::Role;
pub(crate) use structure::{Span, Syntax, TokenClass};

/// A chain of more terms than this is not treated as one expression, which limits the number of proposals.
const MAX_TERMS: usize = 60;

impl<'a> Syntax<'a> {
    pub(crate) fn new(dialect: Dialect, tokens: &'a [Token]) -> Self {
        let mut partners: Vec<usize> = (0..tokens.len()).collect();
        let mut parents = Vec::with_capacity(tokens.len());
        let mut open = Vec::new();
        for (at, token) in tokens.iter().enumerate() {
            if token.closes()
                && let Some(mate) = open.pop()
            {
                partners.swap(at, mate);
            }
            parents.push(open.last().copied());
            if token.opens() {
                open.push(at);
            }
        }
        let mut syntax = Self {
            dialect,
            tokens,
            partners,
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

    /// Sets a deadline, after which the passes stop and return the proposals that they have so far.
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
            let before = self.power_before(start);
            let whole = |&(end, power): &(usize, BindingPower)| {
                power.left > before && power.right > self.power_after(end)
            };
            self.ranges_from(start)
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
            .ranges_from(start)
            .take(MAX_TERMS)
            .take_while(|&(_, power)| power == TIGHTEST && !self.is_member(start));
        atoms.map(|(end, _)| end).collect()
    }

    /// The start of the longest atom that ends at `end`.
    pub(crate) fn atom_start(&self, end: usize) -> Option<usize> {
        let mut at = self.partner(end.checked_sub(1)?);
        while self.class(at) == TokenClass::Suffix || self.is_member(at) {
            at = self.partner(at.checked_sub(1)?);
        }
        (self.class(at) == TokenClass::Value).then_some(at)
    }

    /// Counts missing operands and missing operators, as a cheap test for syntax errors.
    pub(crate) fn syntax_errors(&self) -> usize {
        let starts_value = |at| matches!(self.class(at), TokenClass::Value | TokenClass::Prefix);
        let is_error = |(at, role): &(usize, &Role)| match role.class {
            TokenClass::Prefix | TokenClass::Infix => !starts_value(role.next),
            TokenClass::Value | TokenClass::Suffix => {
                starts_value(role.next) && self.statement_at(role.next).is_none()
                    || self.is(*at, ".") && !self.is_name(at + 1)
            }
            TokenClass::Misplaced => true,
            TokenClass::Delimiter => {
                self.is(*at, ",") && self.follows(*at, &[",", "(", "[", ";", "="])
            }
        };
        self.roles.iter().enumerate().filter(is_error).count()
    }

    /// The ends of the ranges from `start` that would be an expression on their own, each with its binding power.
    fn ranges_from(&self, start: usize) -> impl Iterator<Item = (usize, BindingPower)> {
        let (mut at, mut power, mut has_value) = (start, TIGHTEST, false);
        std::iter::from_fn(move || {
            loop {
                let role = self.roles.get(at)?;
                has_value = match (role.class, has_value) {
                    (TokenClass::Value, false) | (TokenClass::Suffix, true) => true,
                    (TokenClass::Prefix, false) | (TokenClass::Infix, true) => false,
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

    fn power(&self, span: &Span) -> Option<BindingPower> {
        let (end, power) = self
            .ranges_from(span.start)
            .find(|&(end, _)| end >= span.end)?;
        (end == span.end).then_some(power)
    }

    /// The binding power of the token before `at`, towards `at`.
    fn power_before(&self, at: usize) -> u8 {
        if at == 0 || self.tokens[at - 1].opens() || self.statement_at(at).is_some() {
            return 0;
        }
        let role = &self.roles[at - 1];
        role.power.right.min(TIGHTEST.right - 1)
    }

    /// The binding power of the token at `at`, towards the code before it.
    fn power_after(&self, at: usize) -> u8 {
        self.roles.get(at).map_or(0, |role| match role.class {
            TokenClass::Suffix => TIGHTEST.left - 1,
            TokenClass::Infix | TokenClass::Delimiter => role.power.left,
            _ => 0,
        })
    }
}
