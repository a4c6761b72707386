//! Fits a pattern to a program, and fills a replacement's holes with what it found.

use super::pattern::{Hole, Pattern, Sort};
use crate::shrink::dialect::Dialect;
use crate::shrink::edit::{Splice, movable, soft};
use crate::shrink::syntax::{Class, Span, Syntax};
use crate::shrink::token::{Kind, Token, unused_id};

/// Steps allowed for one pattern at one place, since a few `LIST`s can backtrack without end.
const FUEL: usize = 5_000;

/// What each hole stands for.
pub(crate) type Bindings = Vec<(Hole, Span)>;

pub(crate) struct Match {
    pub span: Span,
    pub bindings: Bindings,
}

/// Every fit of `pattern` that agrees with `known`.
pub(crate) fn find_all(syntax: &Syntax, pattern: &Pattern, known: &Bindings) -> Vec<Match> {
    let mut matcher = Matcher {
        syntax,
        pattern,
        bindings: known.clone(),
        found: Vec::new(),
        start: 0,
        fuel: 0,
    };
    for start in syntax.scan() {
        if !pattern.is_statements || syntax.statement_at(start).is_some() {
            (matcher.start, matcher.fuel) = (start, FUEL);
            matcher.fit(0, start);
        }
    }
    matcher.found
}

struct Matcher<'a> {
    syntax: &'a Syntax<'a>,
    pattern: &'a Pattern,
    bindings: Bindings,
    found: Vec<Match>,
    start: usize,
    fuel: usize,
}

impl Matcher<'_> {
    /// Fits the pattern from its token `step` to the program from `at`.
    fn fit(&mut self, step: usize, at: usize) {
        let syntax = self.syntax;
        if self.fuel == 0 {
            return;
        }
        self.fuel -= 1;
        let Some(wanted) = self.pattern.tokens.get(step) else {
            return self.finish(at);
        };
        let Some(hole) = self.pattern.holes[step] else {
            if syntax.tokens.get(at) == Some(wanted) {
                self.fit(step + 1, at + 1);
            } else if wanted.is(";")
                && syntax.is(at, "}")
                && matches!(syntax.dialect, Dialect::JavaScript | Dialect::Perl)
            {
                self.fit(step + 1, at);
            }
            return;
        };
        let sigil = wanted.sigil_and_name().0;
        if !sigil.is_empty()
            && syntax
                .tokens
                .get(at)
                .is_none_or(|token| token.sigil_and_name().0 != sigil)
        {
            return;
        }
        if let Some(earlier) = bound(&self.bindings, hole) {
            let span = at..at + earlier.len();
            let same_variable = !sigil.is_empty()
                && syntax.var(at).is_some()
                && syntax.var(at) == syntax.var(earlier.start);
            let same =
                same_variable || syntax.tokens.get(span.clone()) == syntax.tokens.get(earlier);
            if same && (hole.sort != Sort::Expression || syntax.is_expression(&span)) {
                self.fit(step + 1, span.end);
            }
            return;
        }
        for end in ends(syntax, hole.sort, at) {
            self.bindings.push((hole, at..end));
            self.fit(step + 1, end);
            self.bindings.pop();
        }
    }

    fn finish(&mut self, end: usize) {
        let span = self.start..end;
        let cuts_statement = self.pattern.is_statements
            && self
                .syntax
                .is_any(end, &["else", "elif", "elsif", "except", "finally"]);
        if !cuts_statement && (!self.pattern.is_expression || self.syntax.is_expression(&span)) {
            let bindings = self.bindings.clone();
            self.found.push(Match { span, bindings });
        }
    }
}

fn bound(bindings: &Bindings, hole: Hole) -> Option<Span> {
    let (_, span) = bindings.iter().find(|(bound, _)| *bound == hole)?;
    Some(span.clone())
}

/// Where something of this sort that starts at `at` can end.
fn ends(syntax: &Syntax, sort: Sort, at: usize) -> Vec<usize> {
    let kind = syntax.tokens.get(at).map(|token| token.kind);
    let one = |fits: bool| Vec::from_iter(fits.then_some(at + 1));
    match sort {
        Sort::Token => one(kind.is_some() && syntax.mate(at) == at),
        Sort::Name => one(syntax.is_name(at)),
        Sort::Var => one(syntax.var(at).is_some()),
        Sort::Number => one(kind == Some(Kind::Number)),
        Sort::Text => one(kind == Some(Kind::Text)),
        Sort::Atom => syntax.atom_ends(at),
        Sort::Expression => syntax.expression_ends(at).to_vec(),
        Sort::Type => Vec::from_iter(Some(syntax.type_end(at)).filter(|&end| end > at)),
        Sort::Statement => Vec::from_iter(syntax.statement_at(at).map(|statement| statement.end)),
        Sort::Block => syntax
            .statements_from(at)
            .map(|statement| statement.end)
            .chain([at])
            .collect(),
        Sort::List => {
            let ends_list = |at| {
                syntax.is_any(at, &[";", "\n"])
                    || syntax.is_block(at) && syntax.class(at) == Class::Barrier
            };
            syntax
                .onward(at)
                .take_while(|&at| !ends_list(at))
                .map(|at| syntax.skip(at))
                .chain([at])
                .collect()
        }
        Sort::New => Vec::new(),
    }
}

/// The edit that puts `to` in the place where `from` was found.
pub(crate) fn replace(syntax: &Syntax, from: &Pattern, to: &Pattern, found: &Match) -> Splice {
    let mut with = Vec::new();
    for (at, (token, hole)) in to.tokens.iter().zip(&to.holes).enumerate() {
        let Some(hole) = *hole else {
            let kind = match token.kind {
                Kind::Open if to.grouping.contains(&at) => Kind::SoftOpen,
                Kind::Close if to.grouping.contains(&at) => Kind::SoftClose,
                kind => kind,
            };
            with.push(Token {
                kind,
                ..token.clone()
            });
            continue;
        };
        let sigil = token.sigil_and_name().0;
        let Some(span) = bound(&found.bindings, hole) else {
            let id =
                unused_id(syntax.tokens) + hole.number.and_then(|n| n.to_digit(10)).unwrap_or(0);
            with.push(Token::new(Kind::Var(id), &format!("{sigil}new")));
            continue;
        };
        let stays_put = |(old, _): (usize, _)| {
            to.neighbours(at).is_some() && from.neighbours(old) == to.neighbours(at)
        };
        match &syntax.tokens[span.clone()] {
            [name] if !sigil.is_empty() => with.push(Token::new(
                name.kind,
                &format!("{sigil}{}", name.sigil_and_name().1),
            )),
            _ if hole.sort == Sort::Expression
                && !from
                    .holes
                    .iter()
                    .enumerate()
                    .filter(|(_, old)| **old == Some(hole))
                    .any(stays_put) =>
            {
                with.extend(movable(syntax, &span));
            }
            tokens => with.extend_from_slice(tokens),
        }
    }
    if from.is_expression && to.is_expression && !to.is_atom {
        with = soft(&with);
    }
    Splice::new(found.span.clone(), with).trimmed(syntax.tokens)
}
