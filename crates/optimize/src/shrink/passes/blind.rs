//! Deletions and replacements that know no reason why they should work. Few do, but they find
//! what no rule foresaw.

use std::collections::BTreeSet;

use super::absorb;
use super::tidy::unwrap;
use crate::shrink::dialect::Dialect;
use crate::shrink::edit::{Proposal, Splice, movable};
use crate::shrink::syntax::{Class, Span, Syntax};
use crate::shrink::token::{DEDENT, INDENT, Kind, Token, spell};

/// The longest run of tokens and groups that is deleted at once.
const MAX_RUN: usize = 6;
/// How far from an expression a variable may stand and be tried in its place.
const NEAR: usize = 25;
/// An edit that removes more tokens than this is trusted less.
const SMALL: f64 = 5.0;

pub(crate) fn propose(syntax: &Syntax) -> Vec<Proposal> {
    let mut out = Blind {
        syntax,
        proposals: Vec::new(),
    };
    for at in syntax.scan() {
        out.delete_runs(at);
        out.replace_token(at);
    }
    syntax
        .statements()
        .for_each(|statement| out.cut_statement(&statement));
    syntax
        .expressions()
        .for_each(|expression| out.simplify(&expression));
    if syntax.dialect == Dialect::Plain {
        out.cut_plain_text();
    }
    out.proposals.extend(absorb::propose(syntax));
    out.proposals
}

struct Blind<'a> {
    syntax: &'a Syntax<'a>,
    proposals: Vec<Proposal>,
}

impl Blind<'_> {
    fn add(&mut self, family: &str, odds: f64, span: Span, with: Vec<Token>) {
        // The more it takes away, the less likely that the program can do without.
        let odds = odds * (SMALL / span.len().saturating_sub(with.len()) as f64).min(1.0);
        if !self.loses_definition(&span, &with) {
            self.proposals
                .push(Proposal::new(family, odds, vec![Splice::new(span, with)]));
        }
    }

    /// Whether the edit takes away all but the last mention of a variable, or the first of one that is only assigned there.
    fn loses_definition(&self, span: &Span, with: &[Token]) -> bool {
        let tokens = self.syntax.tokens;
        span.clone().any(|at| {
            let is_defined = self.syntax.is(at + 1, "=")
                || self
                    .syntax
                    .follows(at, &["def", "fn", "let", "mut", "for", "function", "sub"]);
            let mentions = |tokens: &[Token]| {
                tokens
                    .iter()
                    .any(|token| token.kind == self.syntax.tokens[at].kind)
            };
            is_defined
                && self.syntax.dialect != Dialect::Perl
                && tokens[at].var().is_some()
                && !mentions(with)
                && !mentions(&tokens[..span.start])
                && tokens[span.end..]
                    .iter()
                    .position(|token| token.kind == tokens[at].kind)
                    .is_some_and(|next| !self.syntax.is(span.end + next + 1, "="))
        })
    }

    fn delete_runs(&mut self, start: usize) {
        let syntax = self.syntax;
        let is_plain = syntax.dialect == Dialect::Plain;
        let run = syntax.onward(start).take(MAX_RUN).take_while(|&at| {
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
        if syntax.tokens[start].kind == Kind::Open && !syntax.is(start, INDENT) {
            self.proposals.push(Proposal::new(
                "delete brackets",
                0.04,
                unwrap(syntax, start),
            ));
        }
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
            _ if token.kind == Kind::Number && token.text.len() > 3 => "999 99 9",
            _ if token.kind == Kind::Number && token.text.len() > 2 => "99 9",
            _ if token.kind == Kind::Number && token.text.len() > 1 => "9",
            _ => "",
        };
        for other in spell(shorter)
            .into_iter()
            .filter(|other| !other.is("..") || token.is("..="))
        {
            self.add("replace a token", 0.05, at..at + 1, vec![other]);
        }
    }

    fn cut_statement(&mut self, statement: &Span) {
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
            .onward(statement.start)
            .take_while(|at| statement.contains(at));
        for at in parts {
            if syntax.is_block(at) {
                let body = syntax.tokens[syntax.inside(at)].to_vec();
                self.add("keep only a block", 0.05, statement.clone(), body);
            } else if syntax.is_any(at, &["else", "elif", "elsif"])
                && syntax.class(at) == Class::Barrier
                && syntax.follows(at, &["}", ";", DEDENT])
            {
                self.add("delete a branch", 0.06, at..statement.end, Vec::new());
                let block = syntax
                    .find(at..statement.end, &["{", INDENT])
                    .filter(|&block| block == at + 1);
                if let Some(block) = block {
                    self.add(
                        "drop an else",
                        0.15,
                        at..statement.end,
                        syntax.tokens[syntax.inside(block)].to_vec(),
                    );
                }
            }
        }
    }

    /// Tries one of its parts in an expression's place, or a constant, or a variable nearby.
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
                    movable(syntax, &(start..end)),
                );
            }
        }
        // The longer it is, the less likely that something so short can do its work.
        let odds = 0.02 / whole.len() as f64;
        for constant in spell("0 1 9 99") {
            self.add("a constant instead", odds, whole.clone(), vec![constant]);
        }
        let nearby = whole.start.saturating_sub(NEAR)..(whole.end + NEAR).min(syntax.tokens.len());
        let mut seen = BTreeSet::new();
        for at in nearby
            .filter(|&at| whole.len() < NEAR && syntax.var(at).is_some_and(|id| seen.insert(id)))
        {
            self.add(
                "a variable instead",
                odds / 2.0,
                whole.clone(),
                vec![syntax.tokens[at].clone()],
            );
        }
    }

    /// Single letters and digits, and pairs of brackets or quotes.
    fn cut_plain_text(&mut self) {
        let syntax = self.syntax;
        for (at, token) in syntax.scan().zip(syntax.tokens) {
            if token.kind != Kind::Punct && token.text.len() > 1 {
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
                let splices = |mate| [at, mate].map(|at| Splice::delete(at..at + 1)).to_vec();
                self.proposals
                    .extend(mate.map(|mate| Proposal::new("delete brackets", 0.05, splices(mate))));
            }
        }
    }
}
