//! Matches a pattern against a program, and fills the placeholders of a replacement with the matched code.

use super::pattern::{Capture, Pattern, Placeholder};
use crate::shrink::dialect::Dialect;
use crate::shrink::edit::{Splice, as_operand, parenthesize};
use crate::shrink::syntax::{Span, Syntax, TokenClass};
use crate::shrink::token::{Token, TokenKind, unused_id};

/// The most steps for one pattern at one position. A few `LIST` placeholders can backtrack for a very long time.
const MAX_STEPS: usize = 5_000;

/// The code that each placeholder matched.
pub(crate) type Bindings = Vec<(Placeholder, Span)>;

pub(crate) struct Match {
    pub span: Span,
    pub bindings: Bindings,
}

/// Every match of `pattern` that agrees with the `known` bindings.
pub(crate) fn find_all(syntax: &Syntax, pattern: &Pattern, known: &Bindings) -> Vec<Match> {
    let mut matcher = Matcher {
        syntax,
        pattern,
        bindings: known.clone(),
        found: Vec::new(),
        start: 0,
        steps_left: 0,
    };
    for start in syntax.scan() {
        if !pattern.is_statements || syntax.statement_at(start).is_some() {
            (matcher.start, matcher.steps_left) = (start, MAX_STEPS);
            matcher.match_from(0, start);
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
    steps_left: usize,
}

impl Matcher<'_> {
    /// Matches the pattern from its token `step` against the program from `at`, and records each full match.
    fn match_from(&mut self, step: usize, at: usize) {
        let syntax = self.syntax;
        if self.steps_left == 0 {
            return;
        }
        self.steps_left -= 1;
        let Some(wanted) = self.pattern.tokens.get(step) else {
            return self.finish(at);
        };
        let Some(placeholder) = self.pattern.placeholders[step] else {
            if syntax.tokens.get(at) == Some(wanted) {
                self.match_from(step + 1, at + 1);
            } else if wanted.is(";")
                && syntax.is(at, "}")
                && matches!(syntax.dialect, Dialect::JavaScript | Dialect::Perl)
            {
                self.match_from(step + 1, at);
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
        if let Some(earlier) = bound(&self.bindings, placeholder) {
            let span = at..at + earlier.len();
            let same_variable = !sigil.is_empty()
                && syntax.var(at).is_some()
                && syntax.var(at) == syntax.var(earlier.start);
            let same =
                same_variable || syntax.tokens.get(span.clone()) == syntax.tokens.get(earlier);
            if same && (placeholder.capture != Capture::Expression || syntax.is_expression(&span)) {
                self.match_from(step + 1, span.end);
            }
            return;
        }
        for end in ends(syntax, placeholder.capture, at) {
            self.bindings.push((placeholder, at..end));
            self.match_from(step + 1, end);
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

fn bound(bindings: &Bindings, placeholder: Placeholder) -> Option<Span> {
    let (_, span) = bindings.iter().find(|(bound, _)| *bound == placeholder)?;
    Some(span.clone())
}

/// The positions at which code of this kind that starts at `at` can end.
fn ends(syntax: &Syntax, capture: Capture, at: usize) -> Vec<usize> {
    let kind = syntax.kind(at);
    let one = |fits: bool| Vec::from_iter(fits.then_some(at + 1));
    match capture {
        Capture::Token => one(kind.is_some() && syntax.partner(at) == at),
        Capture::Name => one(syntax.is_name(at)),
        Capture::Var => one(syntax.var(at).is_some()),
        Capture::Number => one(kind == Some(TokenKind::Number)),
        Capture::Text => one(kind == Some(TokenKind::Str)),
        Capture::Atom => syntax.atom_ends(at),
        Capture::Expression => syntax.expression_ends(at).to_vec(),
        Capture::Type => Vec::from_iter(Some(syntax.type_end(at)).filter(|&end| end > at)),
        Capture::Statement => {
            Vec::from_iter(syntax.statement_at(at).map(|statement| statement.end))
        }
        Capture::Block => syntax
            .statements_from(at)
            .map(|statement| statement.end)
            .chain([at])
            .collect(),
        Capture::List => {
            let ends_list = |at| {
                syntax.is_any(at, &[";", "\n"])
                    || syntax.is_block(at) && syntax.class(at) == TokenClass::Delimiter
            };
            syntax
                .siblings(at)
                .take_while(|&at| !ends_list(at))
                .map(|at| syntax.skip(at))
                .chain([at])
                .collect()
        }
        Capture::New => Vec::new(),
    }
}

/// The splice that replaces a match of `from` with `to`.
pub(crate) fn replace(syntax: &Syntax, from: &Pattern, to: &Pattern, found: &Match) -> Splice {
    let mut with = Vec::new();
    for (at, (token, placeholder)) in to.tokens.iter().zip(&to.placeholders).enumerate() {
        let Some(placeholder) = *placeholder else {
            let kind = match token.kind {
                TokenKind::Open if to.grouping.contains(&at) => TokenKind::OptionalOpen,
                TokenKind::Close if to.grouping.contains(&at) => TokenKind::OptionalClose,
                kind => kind,
            };
            with.push(Token {
                kind,
                ..token.clone()
            });
            continue;
        };
        let sigil = token.sigil_and_name().0;
        let Some(span) = bound(&found.bindings, placeholder) else {
            let id = unused_id(syntax.tokens)
                + placeholder.number.and_then(|n| n.to_digit(10)).unwrap_or(0);
            with.push(Token::new(TokenKind::Var(id), &format!("{sigil}new")));
            continue;
        };
        // An expression between the same two tokens as before needs no new brackets.
        let keeps_neighbours = |old: usize| {
            from.placeholders[old] == Some(placeholder)
                && to.neighbours(at).is_some()
                && from.neighbours(old) == to.neighbours(at)
        };
        match &syntax.tokens[span.clone()] {
            [name] if !sigil.is_empty() => with.push(Token::new(
                name.kind,
                &format!("{sigil}{}", name.sigil_and_name().1),
            )),
            _ if placeholder.capture == Capture::Expression
                && !(0..from.placeholders.len()).any(keeps_neighbours) =>
            {
                with.extend(as_operand(syntax, &span));
            }
            tokens => with.extend_from_slice(tokens),
        }
    }
    if from.is_expression && to.is_expression && !to.is_atom {
        with = parenthesize(&with);
    }
    Splice::new(found.span.clone(), with).trimmed(syntax.tokens)
}
