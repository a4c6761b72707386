//! Edits, and proposals: edits with a guess at how likely they are to be right.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use super::dialect::Dialect;
use super::syntax::{Span, Syntax};
use super::token::{Kind, Token};

/// Chances that a proposal is accepted. The search corrects them as it goes.
pub mod odds {
    pub(crate) const SAFE: f64 = 0.98;
    pub(crate) const LIKELY: f64 = 0.85;
    pub(crate) const MAYBE: f64 = 0.45;
    pub(crate) const UNLIKELY: f64 = 0.12;
}

/// Replaces one run of tokens.
#[derive(Clone, Debug)]
pub(crate) struct Splice {
    pub span: Span,
    pub with: Vec<Token>,
}

impl Splice {
    pub(crate) fn new(span: Span, with: Vec<Token>) -> Self {
        Self { span, with }
    }

    pub(crate) fn delete(span: Span) -> Self {
        Self::new(span, Vec::new())
    }

    pub(crate) fn insert(at: usize, with: Vec<Token>) -> Self {
        Self::new(at..at, with)
    }

    pub(crate) fn token(at: usize, with: Token) -> Self {
        Self::new(at..at + 1, vec![with])
    }

    /// The same change without the tokens that stay at either end, so that it clashes with less.
    pub(crate) fn trimmed(mut self, tokens: &[Token]) -> Self {
        let same = |(a, b): &(&Token, &Token)| a == b;
        let head = tokens[self.span.clone()]
            .iter()
            .zip(&self.with)
            .take_while(same)
            .count();
        self.span.start += head;
        self.with.drain(..head);
        let old = tokens[self.span.clone()].iter().rev();
        let tail = old.zip(self.with.iter().rev()).take_while(same).count();
        self.span.end -= tail;
        self.with.truncate(self.with.len() - tail);
        self
    }

    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        self.span.start < other.span.end && other.span.start < self.span.end
            || self.span.start == other.span.start
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Proposal {
    /// The pass or rule that made it. A family's record decides how far it is trusted.
    pub family: Rc<str>,
    pub odds: f64,
    /// It hides what other passes look for, so it waits until they have little left to offer.
    pub late: bool,
    pub splices: Vec<Splice>,
}

impl Proposal {
    pub(crate) fn new(family: &str, odds: f64, splices: Vec<Splice>) -> Self {
        let (family, late) = (family.into(), false);
        Self {
            family,
            odds,
            late,
            splices,
        }
    }

    pub(crate) fn late(self) -> Self {
        Self { late: true, ..self }
    }

    pub(crate) fn clashes_with(&self, other: &Self) -> bool {
        self.splices
            .iter()
            .any(|a| other.splices.iter().any(|b| a.overlaps(b)))
    }

    /// Identifies the edit by its text and `context` tokens on each side, so that it is known again
    /// after edits elsewhere.
    pub(crate) fn key(&self, tokens: &[Token], context: usize) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.family.hash(&mut hasher);
        for Splice { span, with } in &self.splices {
            let around = span.start.saturating_sub(context)..(span.end + context).min(tokens.len());
            for token in tokens[around].iter().chain(with) {
                token.text.hash(&mut hasher);
            }
        }
        hasher.finish()
    }
}

/// `tokens` with the splices made, or `None` if two of them cover the same token.
pub(crate) fn splice<'a>(
    tokens: &[Token],
    splices: impl IntoIterator<Item = &'a Splice>,
) -> Option<Vec<Token>> {
    let mut splices: Vec<&Splice> = splices.into_iter().collect();
    splices.sort_by_key(|splice| (splice.span.start, splice.span.end));
    let (mut result, mut done) = (Vec::with_capacity(tokens.len()), 0);
    for Splice { span, with } in splices {
        result.extend_from_slice(tokens.get(done..span.start)?);
        result.extend_from_slice(with);
        done = span.end;
    }
    result.extend_from_slice(tokens.get(done..)?);
    Some(result)
}

/// Like [`splice`], and keeps only those soft brackets that are needed.
pub(crate) fn apply<'a>(
    dialect: Dialect,
    tokens: &[Token],
    splices: impl IntoIterator<Item = &'a Splice>,
) -> Option<Vec<Token>> {
    let mut tokens = splice(tokens, splices)?;
    while tokens.iter().any(|token| token.kind == Kind::SoftOpen) {
        tokens = settle_brackets(&Syntax::new(dialect, &tokens))?;
    }
    Some(tokens)
}

/// Drops or hardens soft brackets. Of two pairs around the same thing the outer waits its turn.
fn settle_brackets(syntax: &Syntax) -> Option<Vec<Token>> {
    let is_soft = |at: usize| {
        syntax
            .tokens
            .get(at)
            .is_some_and(|token| token.kind == Kind::SoftOpen)
    };
    let mut splices = Vec::new();
    for open in syntax.all().filter(|&at| is_soft(at)) {
        let close = syntax.mate(open);
        if close == open {
            return None;
        }
        if !(is_soft(open + 1) && syntax.skip(open + 1) == close) {
            let needed = !syntax.is_redundant(open);
            for (at, text) in [(open, "("), (close, ")")] {
                splices.push(Splice::new(
                    at..at + 1,
                    Vec::from_iter(needed.then(|| Token::of(text))),
                ));
            }
        }
    }
    splice(syntax.tokens, &splices)
}

/// `tokens` in brackets that stay only if their new place needs them.
pub(crate) fn soft(tokens: &[Token]) -> Vec<Token> {
    if tokens.len() < 2 {
        return tokens.to_vec();
    }
    let (open, close) = (
        Token::new(Kind::SoftOpen, "("),
        Token::new(Kind::SoftClose, ")"),
    );
    [&[open], tokens, &[close]].concat()
}

/// The expression at `span`, ready to be put elsewhere.
pub(crate) fn movable(syntax: &Syntax, span: &Span) -> Vec<Token> {
    let is_group = syntax.is_grouping(span.start) && syntax.skip(span.start) == span.end;
    if is_group
        && (syntax.dialect == Dialect::Python || syntax.is_expression(&syntax.inside(span.start)))
    {
        soft(&syntax.tokens[syntax.inside(span.start)])
    } else if syntax.is_atom(span) {
        syntax.tokens[span.clone()].to_vec()
    } else {
        soft(&syntax.tokens[span.clone()])
    }
}
