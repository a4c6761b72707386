//! Which round brackets change nothing.

use super::structure::{Class, Syntax};
use crate::shrink::dialect::Dialect::{JavaScript, Perl, Python, Ruby, Rust};
use crate::shrink::dialect::is_assignment;
use crate::shrink::token::{GAP, INDENT, Kind};

impl Syntax<'_> {
    /// Whether the bracket at `open` only groups: it is no call, and no part of a statement.
    pub(crate) fn is_grouping(&self, open: usize) -> bool {
        self.is(open, "(") && self.class(open) == Class::Value && !self.inside(open).is_empty()
    }

    /// Whether the group at `open` would mean the same without its brackets.
    pub(crate) fn is_redundant(&self, open: usize) -> bool {
        let (inside, after) = (self.inside(open), self.skip(open));
        if !self.is_grouping(open) {
            return false;
        }
        let Some(power) = self.power(&inside) else {
            return self.dialect == Python && self.tuple_can_be_bare(open);
        };
        let has = |texts| self.find(inside.clone(), texts).is_some();
        let is_soft = self.tokens[open].kind == Kind::SoftOpen;
        let is_special = match self.dialect {
            Python => has(&[":="]) && !self.follows(open, &["if", "elif", "while", "(", "["]),
            Rust => has(&["as"]) && self.is_any(after, &["<", "<<"]),
            JavaScript => {
                self.is(inside.start, "{") && !self.follows(open, &["=", "(", ",", "return"])
            }
            // Here brackets also make a list.
            Perl => !is_soft && self.is_any(after, &["=", "x", "[", "{"]),
            // A call without brackets may stand only where a statement could.
            Ruby => has(&[GAP]) && !(self.statement_at(open).is_some() && self.is(after, ";")),
            _ => false,
        };
        !is_special
            && power.left > self.pull_from_left(open)
            && power.right > self.pull_from_right(after)
    }

    fn tuple_can_be_bare(&self, open: usize) -> bool {
        let (inside, after) = (self.inside(open), self.skip(open));
        if self.find(inside.clone(), &["for", "yield", ":="]).is_some()
            || self.find(inside, &[","]).is_none()
        {
            return false;
        }
        if self.follows(open, &["for"]) {
            return self.is(after, "in");
        }
        match self.parent(open).filter(|&parent| !self.is_block(parent)) {
            Some(parent) => {
                parent + 1 == open
                    && self.is(parent, "[")
                    && self.class(parent) == Class::Suffix
                    && self.mate(parent) == after
            }
            None if self.follows(open, &["in"]) => {
                self.class(open - 1) == Class::Barrier && self.is(after, INDENT)
            }
            None => {
                let starts = self.statement_at(open).is_some()
                    || self.follows(open, &["return", "yield"])
                    || open > 0 && is_assignment(&self.tokens[open - 1]);
                starts && self.is_any(after, &[";", "="])
            }
        }
    }
}
