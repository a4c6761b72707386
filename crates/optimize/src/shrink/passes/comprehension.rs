//! Turns a nest of Python loops and conditions that feeds one result into a comprehension.

use crate::shrink::edit::{Proposal, Splice, movable, odds, soft};
use crate::shrink::syntax::{Span, Syntax};
use crate::shrink::token::{INDENT, Kind, Token, spell, unused_id};

pub(crate) fn propose(syntax: &Syntax) -> Vec<Proposal> {
    let proposal = |statement: Span| {
        let mut clauses = Vec::new();
        let last = syntax.unterminated(&descend(syntax, statement.clone(), &mut clauses)?);
        let nest = Nest {
            syntax,
            statement,
            clauses,
        };
        let splices = match &*syntax.tokens[last.start].text {
            "return" | "yield" => nest.leaving(&last),
            _ => nest.collecting(&last),
        };
        Some(Proposal::new("comprehension", odds::LIKELY, splices?))
    };
    let loops = syntax
        .statements()
        .filter(|statement| syntax.is(statement.start, "for"));
    loops.filter_map(proposal).collect()
}

/// Adds a clause for each loop, condition and assignment on the way to the innermost statement, and gives that.
fn descend(syntax: &Syntax, statement: Span, clauses: &mut Vec<Token>) -> Option<Span> {
    let Some(block) = syntax.find(statement.clone(), &[INDENT]) else {
        return Some(statement);
    };
    let keyword = if syntax.is(statement.start, "if") {
        statement.start
    } else {
        syntax.find(statement.start..block, &["in"])?
    };
    if syntax.skip(block) != statement.end || !syntax.is_any(statement.start, &["for", "if"]) {
        return None;
    }
    clauses.extend_from_slice(&syntax.tokens[statement.start..=keyword]);
    clauses.extend(movable(syntax, &(keyword + 1..block)));
    let mut body: Vec<Span> = syntax.statements_from(block + 1).collect();
    let last = body.pop()?;
    for step in body {
        if syntax.is(step.start, "if")
            && step.len() > 5
            && syntax.is(step.end - 4, INDENT)
            && syntax.is(step.end - 3, "continue")
        {
            clauses.extend(
                [
                    spell("if not"),
                    movable(syntax, &(step.start + 1..step.end - 4)),
                ]
                .concat(),
            );
        } else {
            let sign = syntax.find(step.clone(), &["="])?;
            let (target, value) = (
                &syntax.tokens[step.start..sign],
                movable(syntax, &(sign + 1..step.end - 1)),
            );
            if !target
                .iter()
                .all(|token| token.var().is_some() || token.is(","))
            {
                return None;
            }
            clauses.extend([&spell("for"), target, &spell("in ["), &value, &spell("]")].concat());
        }
    }
    descend(syntax, last, clauses)
}

struct Nest<'a> {
    syntax: &'a Syntax<'a>,
    statement: Span,
    clauses: Vec<Token>,
}

impl Nest<'_> {
    fn around(&self, open: &str, element: &[Token], close: &str) -> Vec<Token> {
        [&spell(open), element, &self.clauses, &spell(close)].concat()
    }

    /// For a loop that yields, or that returns what it finds.
    fn leaving(&self, last: &Span) -> Option<Vec<Splice>> {
        let syntax = self.syntax;
        let value = last.start + 1..last.end;
        let next = syntax.statement_at(self.statement.end);
        let fallback = next.clone().filter(|next| syntax.is(next.start, "return"));
        let mut span = self.statement.clone();
        let with = if syntax.is(last.start, "yield") {
            self.around(
                if next.is_none() {
                    "return ["
                } else {
                    "yield from ["
                },
                &movable(syntax, &value),
                "] ;",
            )
        } else if let Some(fallback) = fallback {
            span.end = fallback.end;
            let otherwise = movable(syntax, &(fallback.start + 1..fallback.end - 1));
            match (&syntax.tokens[value.clone()], &otherwise[..]) {
                ([found], [other])
                    if found.is_any(&["True", "1"]) && other.is_any(&["False", "0"]) =>
                {
                    self.around("return any (", &spell("1"), ") ;")
                }
                ([found], [other])
                    if found.is_any(&["False", "0"]) && other.is_any(&["True", "1"]) =>
                {
                    self.around("return all (", &spell("0"), ") ;")
                }
                _ => [
                    self.around("return next ( (", &movable(syntax, &value), ") ,"),
                    otherwise,
                    spell(") ;"),
                ]
                .concat(),
            }
        } else {
            self.around("return next (", &movable(syntax, &value), ") ;")
        };
        Some(vec![Splice::new(span, with)])
    }

    /// For a loop that adds to a list, set, dictionary, string or number.
    fn collecting(&self, last: &Span) -> Option<Vec<Splice>> {
        let syntax = self.syntax;
        let target = &syntax.tokens[last.start];
        let id = target.var()?;
        let earlier = syntax
            .places_of(id)
            .into_iter()
            .rfind(|&at| at < self.statement.start);
        let first = earlier
            .and_then(|at| syntax.statement_at(at))
            .filter(|first| {
                syntax.is(first.start + 1, "=")
                    && syntax.parent(first.start) == syntax.parent(self.statement.start)
            });
        let initial: String = first
            .iter()
            .flat_map(|first| &syntax.tokens[first.start + 2..first.end - 1])
            .map(|token| &*token.text)
            .collect();
        let (sign, value) = self.collected(last, &initial)?;
        if value.iter().any(|token| token.var() == Some(id)) {
            return None;
        }
        let empty = first.filter(|_| matches!(&*initial, "[]" | "set()" | "{}" | "0" | "\"\""));
        let sign = Token::of(if empty.is_some() { "=" } else { sign });
        let with = [vec![target.clone(), sign], value, spell(";")].concat();
        Some(
            empty
                .map(Splice::delete)
                .into_iter()
                .chain([Splice::new(self.statement.clone(), with)])
                .collect(),
        )
    }

    fn collected(&self, last: &Span, initial: &str) -> Option<(&'static str, Vec<Token>)> {
        let syntax = self.syntax;
        let after = last.start + 1;
        if syntax.is(after, ".") && syntax.skip(after + 2) == last.end {
            let argument = syntax.inside(after + 2);
            return match &*syntax.tokens[after + 1].text {
                "append" => Some(("+=", self.around("[", &movable(syntax, &argument), "]"))),
                "add" => Some(("|=", self.around("{", &movable(syntax, &argument), "}"))),
                "extend" => Some(("+=", self.flattened(&(after + 2..last.end)))),
                _ => None,
            };
        }
        if syntax.is(after, "[") && syntax.is(syntax.skip(after), "=") && initial == "{}" {
            let pair = [
                movable(syntax, &syntax.inside(after)),
                spell(":"),
                movable(syntax, &(syntax.skip(after) + 1..last.end)),
            ];
            return Some(("|=", self.around("{", &pair.concat(), "}")));
        }
        let added = Some(after + 1..last.end).filter(|_| syntax.is(after, "+="))?;
        let value = if syntax.is(added.end - 1, ",") && syntax.items(added.clone()).len() == 1 {
            self.around("[", &movable(syntax, &(added.start..added.end - 1)), "]")
        } else if initial.starts_with('"') {
            [
                vec![Token::new(Kind::Text, "\"\"")],
                self.around(". join (", &movable(syntax, &added), ")"),
            ]
            .concat()
        } else if initial.starts_with('[') || syntax.is(added.start, "[") {
            self.flattened(&added)
        } else {
            self.around("sum (", &movable(syntax, &added), ")")
        };
        Some(("+=", value))
    }

    /// A list of everything in the lists that `inner` gives.
    fn flattened(&self, inner: &Span) -> Vec<Token> {
        let syntax = self.syntax;
        let is_group = syntax.tokens[inner.start].opens() && syntax.skip(inner.start) == inner.end;
        let (element, clause) = match syntax
            .find(syntax.inside(inner.start), &["for"])
            .filter(|_| is_group)
        {
            Some(word) => (
                syntax.tokens[inner.start + 1..word].to_vec(),
                syntax.tokens[word..inner.end - 1].to_vec(),
            ),
            None => {
                let item = vec![Token::new(Kind::Var(unused_id(syntax.tokens)), "item")];
                let source = if is_group && syntax.is(inner.start, "(") {
                    syntax.inside(inner.start)
                } else {
                    inner.clone()
                };
                (
                    item.clone(),
                    [
                        spell("for"),
                        item,
                        spell("in"),
                        soft(&syntax.tokens[source]),
                    ]
                    .concat(),
                )
            }
        };
        [self.around("[", &element, ""), clause, spell("]")].concat()
    }
}
