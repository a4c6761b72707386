//! Edits of a token list, and proposals: edits with an estimated probability that the judge accepts them.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use super::dialect::Dialect;
use super::syntax::{Span, Syntax};
use super::token::{Token, TokenKind, tokens_of};

/// Initial probabilities that a proposal is accepted. The search adjusts them as it sees results.
pub(crate) mod odds {
    pub(crate) const SAFE: f64 = 0.98;
    pub(crate) const LIKELY: f64 = 0.85;
    pub(crate) const MAYBE: f64 = 0.45;
    pub(crate) const UNLIKELY: f64 = 0.12;
}

/// Replaces one range of tokens.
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

    /// The same change without the unchanged tokens at either end, so that it conflicts with fewer other edits.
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

/// Splices that are applied together, as one candidate.
#[derive(Clone, Debug)]
pub(crate) struct Proposal {
    /// The name of the pass or rule that made it. The search tracks how often each family is accepted.
    pub family: Rc<str>,
    pub odds: f64,
    /// Whether it hides patterns that other passes look for, and so should be tried after their proposals.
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

    /// A proposal of one splice.
    pub(crate) fn one(family: &str, odds: f64, splice: Splice) -> Self {
        Self::new(family, odds, vec![splice])
    }

    pub(crate) fn late(self) -> Self {
        Self { late: true, ..self }
    }

    pub(crate) fn conflicts_with(&self, other: &Self) -> bool {
        self.splices
            .iter()
            .any(|a| other.splices.iter().any(|b| a.overlaps(b)))
    }

    /// Hashes the edit's text and `context` tokens on each side, so that it is recognised after edits elsewhere.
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

/// Applies the splices to `tokens`. Returns `None` if two of them cover the same token.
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

/// Like [`splice`], but then removes the optional brackets that precedence does not need.
pub(crate) fn apply<'a>(
    dialect: Dialect,
    tokens: &[Token],
    splices: impl IntoIterator<Item = &'a Splice>,
) -> Option<Vec<Token>> {
    let mut tokens = splice(tokens, splices)?;
    while tokens
        .iter()
        .any(|token| token.kind == TokenKind::OptionalOpen)
    {
        tokens = resolve_brackets(&Syntax::new(dialect, &tokens))?;
    }
    Some(tokens)
}

/// Removes each pair of optional brackets or makes it an ordinary pair. Of two pairs around the same expression, the
/// outer one is left for the next call.
fn resolve_brackets(syntax: &Syntax) -> Option<Vec<Token>> {
    let is_optional = |at: usize| syntax.kind(at) == Some(TokenKind::OptionalOpen);
    let mut splices = Vec::new();
    for open in syntax.all().filter(|&at| is_optional(at)) {
        let close = syntax.partner(open);
        if close == open {
            return None;
        }
        if !(is_optional(open + 1) && syntax.skip(open + 1) == close) {
            let needed = !syntax.is_redundant(open);
            for (at, text) in [(open, "("), (close, ")")] {
                let bracket = Vec::from_iter(needed.then(|| Token::of(text)));
                splices.push(Splice::new(at..at + 1, bracket));
            }
        }
    }
    splice(syntax.tokens, &splices)
}

/// Wraps `tokens` in optional brackets, which [`apply`] keeps only if precedence needs them.
pub(crate) fn parenthesize(tokens: &[Token]) -> Vec<Token> {
    if tokens.len() < 2 {
        return tokens.to_vec();
    }
    let open = Token::new(TokenKind::OptionalOpen, "(");
    let close = Token::new(TokenKind::OptionalClose, ")");
    [&[open], tokens, &[close]].concat()
}

/// The expression at `span`, with optional brackets so that it keeps its meaning in any position.
pub(crate) fn as_operand(syntax: &Syntax, span: &Span) -> Vec<Token> {
    let is_group = syntax.is_grouping(span.start) && syntax.skip(span.start) == span.end;
    if is_group
        && (syntax.dialect == Dialect::Python || syntax.is_expression(&syntax.inside(span.start)))
    {
        parenthesize(&syntax.tokens[syntax.inside(span.start)])
    } else if syntax.is_atom(span) {
        syntax.tokens[span.clone()].to_vec()
    } else {
        parenthesize(&syntax.tokens[span.clone()])
    }
}

/// The statement `keyword target = value;`. The keyword may be empty.
pub(crate) fn declaration(keyword: &str, target: &[Token], value: &[Token]) -> Vec<Token> {
    [
        &tokens_of(keyword),
        target,
        &tokens_of("="),
        value,
        &tokens_of(";"),
    ]
    .concat()
}

/// An expression that assigns the code at `value` to `name`, if the language has such expressions.
pub(crate) fn inline_assignment(syntax: &Syntax, name: &Token, value: &Span) -> Option<Vec<Token>> {
    let operator = match syntax.dialect {
        Dialect::Python => Token::of(":="),
        Dialect::Rust | Dialect::Plain => return None,
        _ => Token::of("="),
    };
    let target = vec![name.clone(), operator];
    Some(parenthesize(&[target, as_operand(syntax, value)].concat()))
}
