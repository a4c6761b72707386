//! Finds where statements start and end.

use super::structure::{Span, Syntax};
use crate::shrink::dialect::Dialect::{C, JavaScript, Python, Ruby};
use crate::shrink::token::TokenKind;

/// Words that open a statement which ends with its block.
#[rustfmt::skip]
const BLOCK_HEADS: &[&str] = &[
    "{", "#", "if", "unless", "while", "until", "for", "foreach", "loop", "match", "switch", "try", "fn",
    "pub", "sub", "function", "struct", "enum", "impl", "trait", "mod", "class",
];
const CONTINUATIONS: &[&str] = &["else", "elif", "elsif", "except", "catch", "finally"];

impl Syntax<'_> {
    pub(crate) fn statement_at(&self, start: usize) -> Option<Span> {
        Some(start..(*self.statement_ends.get(start)?)?)
    }

    /// Every statement, at any depth.
    pub(crate) fn statements(&self) -> impl Iterator<Item = Span> {
        self.scan().filter_map(|start| self.statement_at(start))
    }

    /// The statements from `start` to the end of its block.
    pub(crate) fn statements_from(&self, start: usize) -> impl Iterator<Item = Span> {
        std::iter::successors(self.statement_at(start), |last| self.statement_at(last.end))
    }

    /// The innermost statement that holds `at`.
    pub(crate) fn statement_around(&self, at: usize) -> Option<Span> {
        let mut earlier = (0..=at).rev().filter_map(|start| self.statement_at(start));
        earlier.find(|statement| statement.contains(&at))
    }

    /// The code in which a loop variable or parameter that is introduced at `start` is used: the statement or
    /// brackets that begin there, or else the brackets around it, as of a comprehension.
    pub(crate) fn construct_at(&self, start: usize) -> Span {
        match self.statement_at(start) {
            _ if self.tokens[start].opens() => self.inside(start),
            Some(statement) => statement,
            None => self
                .parent(start)
                .map_or(self.all(), |open| self.inside(open)),
        }
    }

    /// The inside of the innermost block that holds `at`, or the whole program.
    pub(crate) fn block_around(&self, at: usize) -> Span {
        let open = self.ancestors(at).find(|&open| self.is_block(open));
        open.map_or(self.all(), |open| self.inside(open))
    }

    /// A statement without its final `;`.
    pub(crate) fn unterminated(&self, statement: &Span) -> Span {
        let terminated = !statement.is_empty() && self.is(statement.end - 1, ";");
        statement.start..statement.end - usize::from(terminated)
    }

    pub(super) fn find_statements(&mut self) {
        let blocks = self.all().filter(|&at| self.is_block(at));
        let start = |open| self.end_of_parameters(open + 1).unwrap_or(open) + 1;
        let starts: Vec<usize> = blocks.map(start).chain([0]).collect();
        for mut at in starts {
            while self.tokens.get(at).is_some_and(|token| !token.closes()) {
                at = self.record_statement(at, 0);
            }
        }
    }

    /// Records the statement at `start`, and any statements in its body if that has no braces. Returns its end.
    fn record_statement(&mut self, start: usize, depth: usize) -> usize {
        const MAX_DEPTH: usize = 100;
        if self.tokens.get(start).is_none_or(|token| token.closes()) {
            return start;
        }
        let has_head = matches!(self.dialect, C | JavaScript)
            && self.is_any(start, &["if", "for", "while"])
            && self.is(start + 1, "(");
        let mut end;
        if has_head && depth < MAX_DEPTH {
            end = self.record_statement(self.skip(start + 1), depth + 1);
            if self.is(start, "if") && self.is(end, "else") {
                end = self.record_statement(end + 1, depth + 1);
            }
        } else {
            end = self.statement_end(start);
        }
        self.statement_ends[start] = Some(end);
        end
    }

    fn statement_end(&self, start: usize) -> usize {
        if self.tokens[start].kind == TokenKind::Directive || self.is(start, "#define ") {
            return self.skip(start);
        }
        let ends_with_block =
            self.dialect == Python || self.dialect != Ruby && self.is_any(start, BLOCK_HEADS);
        let mut in_decorator = self.is(start, "@") && self.dialect == Python;
        let (mut end, mut assigns) = (start, false);
        for at in self.siblings(start) {
            end = self.skip(at);
            assigns |= self.is(at, "=");
            if self.is(at, ";") {
                if !in_decorator {
                    break;
                }
                in_decorator = self.is(end, "@");
            }
            let is_c_function = self.dialect == C && !assigns && self.follows(at, &[")"]);
            let continues = self.is_any(end, CONTINUATIONS)
                || self.is(end, ";")
                || self.dialect == C && !is_c_function && self.is_any(start, &["struct", "enum"]);
            if self.is_block(at) && (ends_with_block || is_c_function) && !continues {
                break;
            }
        }
        end
    }
}
