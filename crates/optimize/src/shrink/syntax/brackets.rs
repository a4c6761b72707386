//! Decides which round brackets are redundant.

use super::structure::{Syntax, TokenClass};
use crate::shrink::dialect::Dialect::{JavaScript, Perl, Python, Ruby, Rust};
use crate::shrink::dialect::is_assignment;
use crate::shrink::token::{BARE_CALL, INDENT, TokenKind};

impl Syntax<'_> {
    /// Whether the bracket at `open` only groups, and is neither a call nor part of a statement's syntax.
    pub(crate) fn is_grouping(&self, open: usize) -> bool {
        self.is(open, "(") && self.class(open) == TokenClass::Value && !self.inside(open).is_empty()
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
        let is_optional = self.tokens[open].kind == TokenKind::OptionalOpen;
        let is_special = match self.dialect {
            Python => has(&[":="]) && !self.follows(open, &["if", "elif", "while", "(", "["]),
            Rust => has(&["as"]) && self.is_any(after, &["<", "<<"]),
            JavaScript => {
                self.is(inside.start, "{") && !self.follows(open, &["=", "(", ",", "return"])
            }
            // Here brackets also make a list.
            Perl => !is_optional && self.is_any(after, &["=", "x", "[", "{"]),
            // A call without brackets is allowed only in the position of a statement.
            Ruby => {
                has(&[BARE_CALL]) && !(self.statement_at(open).is_some() && self.is(after, ";"))
            }
            _ => false,
        };
        !is_special && power.left > self.power_before(open) && power.right > self.power_after(after)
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
                    && self.class(parent) == TokenClass::Suffix
                    && self.partner(parent) == after
            }
            None if self.follows(open, &["in"]) => {
                self.class(open - 1) == TokenClass::Delimiter && self.is(after, INDENT)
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
