//! Picks the expressions to trace, called sites, and the operands from which a shorter expression could be built.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::shrink::dialect::{Dialect, is_assignment};
use crate::shrink::render::estimate;
use crate::shrink::syntax::{Span, Syntax, TokenClass};
use crate::shrink::token::{BARE_CALL, Token};

const SIZES: std::ops::RangeInclusive<usize> = 3..=100;
const MAX_OWN_OPERANDS: usize = 6;
/// This many nearby variables are traced too, from at most `NEIGHBOURHOOD` tokens away.
const MAX_NEIGHBOURS: usize = 3;
const NEIGHBOURHOOD: usize = 80;

#[derive(Clone)]
pub(crate) struct Site {
    pub span: Span,
    /// Its length in characters.
    pub size: usize,
    /// Whether it looks as if only its truth is used.
    pub is_condition: bool,
    pub operands: Vec<Operand>,
}

/// A variable, or a term such as `len(s)` or `a[i]`.
#[derive(Clone)]
pub(crate) struct Operand {
    pub tokens: Vec<Token>,
    pub size: usize,
    /// Whether it is part of the site.
    pub is_own: bool,
    /// The position of a term. Its value is recorded there, because evaluating it twice may not be safe.
    pub term: Option<Span>,
}

/// Returns a key for an expression that stays the same after edits elsewhere.
pub(crate) fn key(syntax: &Syntax, span: &Span) -> u64 {
    let mut hasher = DefaultHasher::new();
    syntax.tokens[span.start.saturating_sub(1)..syntax.tokens.len().min(span.end + 1)]
        .hash(&mut hasher);
    hasher.finish()
}

/// The expressions that compute a value from variables or terms, and assign nothing.
pub(crate) fn spans<'a>(syntax: &'a Syntax) -> impl Iterator<Item = Span> + 'a {
    syntax
        .expressions()
        .filter(|span| (2..=*SIZES.end()).contains(&span.len()) && is_value(syntax, span))
}

fn is_value(syntax: &Syntax, span: &Span) -> bool {
    let tokens = &syntax.tokens[span.clone()];
    let has_effect = |token: &Token| {
        is_assignment(token)
            || token.is_any(&["++", "--", "=>", "lambda", "yield", "await", ";", BARE_CALL])
    };
    let is_target = syntax
        .tokens
        .get(span.end)
        .is_some_and(|next| has_effect(next) && !next.is(";"));
    let is_result = syntax.dialect == Dialect::Ruby && syntax.is(span.end + 1, "}");
    let is_head = syntax.follows(
        span.start,
        &["def", "class", "for", "function", "del", "import"],
    ) || syntax.statement_at(span.start).is_some()
        && (syntax.is(span.end, ";") && !is_result || syntax.is_block(span.end));
    // The site includes the brackets, since a replacement may not need them.
    let is_bracketed = span.start > 0
        && syntax.is_grouping(span.start - 1)
        && syntax.inside(span.start - 1) == *span
        && syntax.is_expression(&(span.start - 1..span.end + 1));
    let varies = span.clone().any(|at| is_plain_variable(syntax, at))
        || terms(syntax, span).next().is_some();
    varies
        && !(tokens.iter().any(has_effect)
            || is_target
            || is_head
            || is_bracketed
            || syntax.in_string(span.start))
}

impl Site {
    pub(crate) fn at(syntax: &Syntax, span: Span) -> Option<Site> {
        let size = estimate(syntax.dialect, &syntax.tokens[span.clone()]);
        let mut operands: Vec<Operand> = Vec::new();
        let mut add = |span: Span, is_own, limit| {
            let (tokens, term) = (
                syntax.tokens[span.clone()].to_vec(),
                (span.len() > 1).then_some(span),
            );
            if operands.len() < limit && operands.iter().all(|other| other.tokens != tokens) {
                operands.push(Operand {
                    size: estimate(syntax.dialect, &tokens),
                    tokens,
                    is_own,
                    term,
                });
            }
            operands.len()
        };
        let variables = span
            .clone()
            .filter(|&at| is_plain_variable(syntax, at))
            .map(|at| at..at + 1);
        let own = variables
            .chain(terms(syntax, &span))
            .fold(0, |_, span| add(span, true, MAX_OWN_OPERANDS));
        for at in neighbours(syntax, &span) {
            add(at..at + 1, false, own + MAX_NEIGHBOURS);
        }
        SIZES.contains(&size).then(|| Site {
            is_condition: is_condition(syntax, &span),
            span,
            size,
            operands,
        })
    }

    /// Returns the site with fewer operands, which is less likely to break the program, if any can be dropped.
    pub(crate) fn simpler(&self) -> Option<Site> {
        let has_neighbours = self.operands.iter().any(|operand| !operand.is_own);
        let mut site = self.clone();
        site.operands
            .retain(|operand| operand.is_own && (has_neighbours || operand.term.is_none()));
        (site.operands.len() < self.operands.len()).then_some(site)
    }
}

/// Whether the token is a name that is not called, indexed or a member. Reserved names count too.
fn is_plain_variable(syntax: &Syntax, at: usize) -> bool {
    // A bare word of Ruby, such as `gets`, is a call.
    let is_call = syntax.dialect == Dialect::Ruby
        && syntax.var(at).is_none()
        && !syntax.tokens[at].text.starts_with(['$', '_']);
    syntax.is_name(at)
        && !is_call
        && !syntax.is_member(at)
        && syntax.class(at + 1) != TokenClass::Suffix
}

/// The calls and indexings inside `span`.
fn terms<'a>(syntax: &'a Syntax, span: &'a Span) -> impl Iterator<Item = Span> + 'a {
    let starts = span.clone().filter(|&at| {
        syntax.class(at) == TokenClass::Value && syntax.class(syntax.skip(at)) == TokenClass::Suffix
    });
    let terms = starts.filter_map(|start| Some(start..*syntax.atom_ends(start).last()?));
    terms.filter(move |term| {
        term.len() > 1 && term.end <= span.end && term != span && !syntax.in_string(term.start)
    })
}

/// Returns the variables near `span`, nearest first. In C, an out-of-scope name is a compile error, so only earlier
/// variables in the enclosing blocks count.
fn neighbours(syntax: &Syntax, span: &Span) -> Vec<usize> {
    let is_visible = |at: usize| {
        let block = syntax.ancestors(at).find(|&open| syntax.is_block(open));
        syntax.dialect != Dialect::C
            || at < span.start && block.is_none_or(|open| syntax.partner(open) > span.start)
    };
    let around =
        span.start.saturating_sub(NEIGHBOURHOOD)..syntax.tokens.len().min(span.end + NEIGHBOURHOOD);
    let mut places: Vec<usize> = around
        .filter(|&at| syntax.var(at).is_some() && is_plain_variable(syntax, at) && is_visible(at))
        .collect();
    places.sort_by_key(|&at| at.abs_diff(span.start).min(at.abs_diff(span.end)));
    places
}

fn is_condition(syntax: &Syntax, span: &Span) -> bool {
    const TESTS: &[&str] = &["if", "elif", "elsif", "while", "unless", "until"];
    const LOGIC: &[&str] = &["&&", "||", "and", "or"];
    let Span { start, end } = *span;
    let ends_clause = syntax.class(end) != TokenClass::Infix
        || syntax.is_any(end, LOGIC)
        || syntax.is(end, "else");
    let is_tested = syntax.follows(start, TESTS)
        || syntax.follows(start, LOGIC)
        || syntax.follows(start, &["not"]);
    let head = syntax.parent(start).filter(|&open| syntax.is(open, "("));
    let fills_head = head.is_some_and(|open| match syntax.follows(open, &["for"]) {
        true => syntax.follows(start, &[";"]) && syntax.is(end, ";"),
        false => syntax.follows(open, TESTS) && syntax.inside(open) == *span,
    });
    is_tested && ends_clause
        || fills_head
        || syntax.follows(start, &["!"])
        || syntax.is(end, "?")
        || syntax.is_any(end, LOGIC)
}
