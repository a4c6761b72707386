//! Speculative deletions and replacements, made with no reason to expect that they work. Few are accepted, but they
//! find savings that no rule covers.

use super::cleanup::delete_pair;
use super::move_assignment;
use crate::shrink::dialect::Dialect;
use crate::shrink::edit::{Proposal, Splice, as_operand};
use crate::shrink::syntax::{Span, Syntax, TokenClass};
use crate::shrink::token::{DEDENT, INDENT, Token, TokenKind, tokens_of};

/// The longest run of tokens and groups that is deleted at once.
const MAX_RUN: usize = 6;
/// How many tokens from an expression a variable may be and still be tried in its place.
const NEAR: usize = 25;
/// An edit that removes more tokens than this gets a lower probability.
const SMALL: f64 = 5.0;

pub(crate) fn propose(syntax: &Syntax) -> Vec<Proposal> {
    let mut out = Proposer {
        syntax,
        proposals: Vec::new(),
    };
    for at in syntax.scan() {
        out.delete_runs(at);
        out.replace_token(at);
    }
    syntax
        .statements()
        .for_each(|statement| out.delete_from_statement(&statement));
    syntax
        .expressions()
        .for_each(|expression| out.simplify(&expression));
    if syntax.dialect == Dialect::Plain {
        out.delete_from_plain_text();
    }
    out.proposals.extend(move_assignment::propose(syntax));
    out.proposals
}

struct Proposer<'a> {
    syntax: &'a Syntax<'a>,
    proposals: Vec<Proposal>,
}

impl Proposer<'_> {
    fn add(&mut self, family: &str, odds: f64, span: Span, with: Vec<Token>) {
        // The more an edit removes, the less likely the program is to work without it.
        let odds = odds * (SMALL / span.len().saturating_sub(with.len()) as f64).min(1.0);
        if !self.loses_definition(&span, &with) {
            self.proposals
                .push(Proposal::one(family, odds, Splice::new(span, with)));
        }
    }

    /// Whether the edit removes the first definition of a variable that is read before it is assigned again.
    fn loses_definition(&self, span: &Span, with: &[Token]) -> bool {
        let tokens = self.syntax.tokens;
        span.clone().any(|at| {
            let is_defined = self.syntax.is(at + 1, "=")
                || self
                    .syntax
                    .follows(at, &["def", "fn", "let", "mut", "for", "function", "sub"]);
            let is_same = |token: &Token| token.kind == tokens[at].kind;
            let mentions = |tokens: &[Token]| tokens.iter().any(is_same);
            is_defined
                && self.syntax.dialect != Dialect::Perl
                && tokens[at].var().is_some()
                && !mentions(with)
                && !mentions(&tokens[..span.start])
                && tokens[span.end..]
                    .iter()
                    .position(is_same)
                    .is_some_and(|next| !self.syntax.is(span.end + next + 1, "="))
        })
    }

    fn delete_runs(&mut self, start: usize) {
        let syntax = self.syntax;
        let is_plain = syntax.dialect == Dialect::Plain;
        let run = syntax.siblings(start).take(MAX_RUN).take_while(|&at| {
            is_plain || !syntax.is_block(at) && (at == start || !syntax.is(at, ";"))
        });
        for (last, length) in run.zip(1..) {
            let odds = if is_plain {
                0.02 / f64::from(length * length)
            } else {
                0.02 / f64::from(length)
            };
            self.add("delete tokens", odds, start..syntax.skip(last), Vec::new());
        }
        if syntax.tokens[start].kind == TokenKind::Open && !syntax.is(start, INDENT) {
            self.delete_brackets(0.04, start, syntax.partner(start));
        }
    }

    fn delete_brackets(&mut self, odds: f64, open: usize, close: usize) {
        let proposal = Proposal::new("delete brackets", odds, delete_pair(open, close));
        self.proposals.push(proposal);
    }

    fn replace_token(&mut self, at: usize) {
        let token = &self.syntax.tokens[at];
        let shorter = match &*token.text {
            "==" | "!=" | "<=" | ">=" | "===" | "!==" | "eq" | "ne" | "is" | "is not"
            | "not in" => "< > - ^ &",
            "and" | "&&" => "* & < > or",
            "or" | "||" => "| + ^ - < >",
            "+=" | "-=" | "|=" | ".=" | "..=" => "= ..",
            "//" | "**" | "<<" | ">>" => "/ * %",
            "not" => "~ -",
            "elif" | "elsif" => "if",
            _ if token.kind == TokenKind::Number && token.text.len() > 3 => "999 99 9",
            _ if token.kind == TokenKind::Number && token.text.len() > 2 => "99 9",
            _ if token.kind == TokenKind::Number && token.text.len() > 1 => "9",
            _ => "",
        };
        for other in tokens_of(shorter)
            .into_iter()
            .filter(|other| !other.is("..") || token.is("..="))
        {
            self.add("replace a token", 0.05, at..at + 1, vec![other]);
        }
    }

    fn delete_from_statement(&mut self, statement: &Span) {
        let syntax = self.syntax;
        for (last, count) in syntax.statements_from(statement.start).take(3).zip(1..) {
            self.add(
                "delete a statement",
                0.1 / f64::from(count * count),
                statement.start..last.end,
                Vec::new(),
            );
        }
        let parts = syntax
            .siblings(statement.start)
            .take_while(|at| statement.contains(at));
        for at in parts {
            if syntax.is_block(at) {
                let body = syntax.tokens[syntax.inside(at)].to_vec();
                self.add("keep only a block", 0.05, statement.clone(), body);
            } else if syntax.is_any(at, &["else", "elif", "elsif"])
                && syntax.class(at) == TokenClass::Delimiter
                && syntax.follows(at, &["}", ";", DEDENT])
            {
                self.add("delete a branch", 0.06, at..statement.end, Vec::new());
                if syntax.is_any(at + 1, &["{", INDENT]) && at + 1 < statement.end {
                    let body = syntax.tokens[syntax.inside(at + 1)].to_vec();
                    self.add("drop an else", 0.15, at..statement.end, body);
                }
            }
        }
    }

    /// Tries replacing an expression with one of its parts, a constant, or a nearby variable.
    fn simplify(&mut self, whole: &Span) {
        let syntax = self.syntax;
        if whole.len() == 1
            && (syntax.var(whole.start).is_some() || syntax.tokens[whole.start].text.len() == 1)
        {
            return;
        }
        let depth = |at| {
            syntax
                .ancestors(at)
                .take_while(|open| whole.contains(open))
                .count()
        };
        for start in whole.clone().filter(|&at| depth(at) < 2).take(NEAR) {
            for &end in syntax
                .expression_ends(start)
                .iter()
                .filter(|&&end| end <= whole.end && end - start < whole.len())
            {
                let kept = (end - start) as f64 / whole.len() as f64;
                self.add(
                    "keep only a part",
                    0.005 + 0.08 * kept * kept,
                    whole.clone(),
                    as_operand(syntax, &(start..end)),
                );
            }
        }
        // The longer the expression is, the less likely it is that one token can replace it.
        let odds = 0.02 / whole.len() as f64;
        for constant in tokens_of("0 1 9 99") {
            self.add("a constant instead", odds, whole.clone(), vec![constant]);
        }
        if whole.len() < NEAR {
            for name in syntax.variables(syntax.near(whole, NEAR), None) {
                self.add("a variable instead", odds / 2.0, whole.clone(), vec![name]);
            }
        }
    }

    /// Deletes single letters and digits, and pairs of brackets or quotes.
    fn delete_from_plain_text(&mut self) {
        let syntax = self.syntax;
        for (at, token) in syntax.scan().zip(syntax.tokens) {
            if token.kind != TokenKind::Punct && token.text.len() > 1 {
                for cut in 0..token.text.len().min(NEAR) {
                    let rest = [&token.text[..cut], &token.text[cut + 1..]].concat();
                    self.add(
                        "delete a character",
                        0.004,
                        at..at + 1,
                        vec![Token::new(token.kind, &rest)],
                    );
                }
            }
            let pairs = [("(", ")"), ("[", "]"), ("{", "}"), ("\"", "\""), ("'", "'")];
            if let Some((open, close)) = pairs.into_iter().find(|(open, _)| token.is(open)) {
                let mut depth = 1;
                let mate = (at + 1..syntax.tokens.len()).find(|&other| {
                    depth += if syntax.is(other, close) {
                        -1
                    } else {
                        i32::from(syntax.is(other, open))
                    };
                    depth == 0
                });
                if let Some(mate) = mate {
                    self.delete_brackets(0.05, at, mate);
                }
            }
        }
    }
}
