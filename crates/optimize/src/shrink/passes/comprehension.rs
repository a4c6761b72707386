//! Turns nested Python loops and conditions that build one result into a comprehension.

use crate::shrink::edit::{Proposal, Splice, as_operand, odds, parenthesize};
use crate::shrink::syntax::{Span, Syntax};
use crate::shrink::token::{INDENT, Token, TokenKind, tokens_of, unused_id};

pub(crate) fn propose(syntax: &Syntax) -> Vec<Proposal> {
    let proposal = |statement: Span| {
        let mut clauses = Vec::new();
        let last = syntax.unterminated(&descend(syntax, statement.clone(), &mut clauses)?);
        let nest = LoopNest {
            syntax,
            statement,
            clauses,
        };
        let splices = match &*syntax.tokens[last.start].text {
            "return" | "yield" => nest.rewrite_exit(&last),
            _ => nest.rewrite_accumulation(&last),
        };
        Some(Proposal::new("comprehension", odds::LIKELY, splices?))
    };
    let loops = syntax
        .statements()
        .filter(|statement| syntax.is(statement.start, "for"));
    loops.filter_map(proposal).collect()
}

/// Adds a clause for each loop, condition and assignment that leads to the innermost statement, and returns that
/// statement.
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
    clauses.extend(as_operand(syntax, &(keyword + 1..block)));
    let mut body: Vec<Span> = syntax.statements_from(block + 1).collect();
    let last = body.pop()?;
    for step in body {
        if syntax.is(step.start, "if")
            && step.len() > 5
            && syntax.is(step.end - 4, INDENT)
            && syntax.is(step.end - 3, "continue")
        {
            clauses.extend(tokens_of("if not"));
            clauses.extend(as_operand(syntax, &(step.start + 1..step.end - 4)));
        } else {
            let sign = syntax.find(step.clone(), &["="])?;
            let target = &syntax.tokens[step.start..sign];
            let value = as_operand(syntax, &(sign + 1..step.end - 1));
            if !target
                .iter()
                .all(|token| token.var().is_some() || token.is(","))
            {
                return None;
            }
            clauses.extend(
                [
                    &tokens_of("for"),
                    target,
                    &tokens_of("in ["),
                    &value,
                    &tokens_of("]"),
                ]
                .concat(),
            );
        }
    }
    descend(syntax, last, clauses)
}

struct LoopNest<'a> {
    syntax: &'a Syntax<'a>,
    statement: Span,
    clauses: Vec<Token>,
}

impl LoopNest<'_> {
    fn wrap(&self, open: &str, element: &[Token], close: &str) -> Vec<Token> {
        [&tokens_of(open), element, &self.clauses, &tokens_of(close)].concat()
    }

    /// Rewrites a loop that yields, or that returns the first value that it finds.
    fn rewrite_exit(&self, last: &Span) -> Option<Vec<Splice>> {
        let syntax = self.syntax;
        let value = as_operand(syntax, &(last.start + 1..last.end));
        let next = syntax.statement_at(self.statement.end);
        let fallback = next.clone().filter(|next| syntax.is(next.start, "return"));
        let mut span = self.statement.clone();
        let with = if syntax.is(last.start, "yield") {
            let open = next.map_or("return [", |_| "yield from [");
            self.wrap(open, &value, "] ;")
        } else if let Some(fallback) = fallback {
            span.end = fallback.end;
            let otherwise = as_operand(syntax, &(fallback.start + 1..fallback.end - 1));
            match (&value[..], &otherwise[..]) {
                ([found], [other])
                    if found.is_any(&["True", "1"]) && other.is_any(&["False", "0"]) =>
                {
                    self.wrap("return any (", &tokens_of("1"), ") ;")
                }
                ([found], [other])
                    if found.is_any(&["False", "0"]) && other.is_any(&["True", "1"]) =>
                {
                    self.wrap("return all (", &tokens_of("0"), ") ;")
                }
                _ => [
                    self.wrap("return next ( (", &value, ") ,"),
                    otherwise,
                    tokens_of(") ;"),
                ]
                .concat(),
            }
        } else {
            self.wrap("return next (", &value, ") ;")
        };
        Some(vec![Splice::new(span, with)])
    }

    /// Rewrites a loop that adds to a list, set, dictionary, string or number.
    fn rewrite_accumulation(&self, last: &Span) -> Option<Vec<Splice>> {
        let syntax = self.syntax;
        let target = &syntax.tokens[last.start];
        let id = target.var()?;
        let earlier = syntax
            .uses_of(id)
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
        let (sign, value) = self.accumulated_value(last, &initial)?;
        if value.iter().any(|token| token.var() == Some(id)) {
            return None;
        }
        let empty = first.filter(|_| matches!(&*initial, "[]" | "set()" | "{}" | "0" | "\"\""));
        let sign = Token::of(if empty.is_some() { "=" } else { sign });
        let with = [vec![target.clone(), sign], value, tokens_of(";")].concat();
        let mut splices = Vec::from_iter(empty.map(Splice::delete));
        splices.push(Splice::new(self.statement.clone(), with));
        Some(splices)
    }

    fn accumulated_value(&self, last: &Span, initial: &str) -> Option<(&'static str, Vec<Token>)> {
        let syntax = self.syntax;
        let after = last.start + 1;
        if syntax.is(after, ".") && syntax.skip(after + 2) == last.end {
            let argument = syntax.inside(after + 2);
            return match &*syntax.tokens[after + 1].text {
                "append" => Some(("+=", self.wrap("[", &as_operand(syntax, &argument), "]"))),
                "add" => Some(("|=", self.wrap("{", &as_operand(syntax, &argument), "}"))),
                "extend" => Some(("+=", self.flattened(&(after + 2..last.end)))),
                _ => None,
            };
        }
        if syntax.is(after, "[") && syntax.is(syntax.skip(after), "=") && initial == "{}" {
            let pair = [
                as_operand(syntax, &syntax.inside(after)),
                tokens_of(":"),
                as_operand(syntax, &(syntax.skip(after) + 1..last.end)),
            ];
            return Some(("|=", self.wrap("{", &pair.concat(), "}")));
        }
        let added = Some(after + 1..last.end).filter(|_| syntax.is(after, "+="))?;
        let value = if syntax.is(added.end - 1, ",") && syntax.items(added.clone()).len() == 1 {
            self.wrap("[", &as_operand(syntax, &(added.start..added.end - 1)), "]")
        } else if initial.starts_with('"') {
            [
                vec![Token::new(TokenKind::Str, "\"\"")],
                self.wrap(". join (", &as_operand(syntax, &added), ")"),
            ]
            .concat()
        } else if initial.starts_with('[') || syntax.is(added.start, "[") {
            self.flattened(&added)
        } else {
            self.wrap("sum (", &as_operand(syntax, &added), ")")
        };
        Some(("+=", value))
    }

    /// A comprehension that concatenates the lists that `inner` evaluates to.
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
                let item = vec![Token::new(TokenKind::Var(unused_id(syntax.tokens)), "item")];
                let source = if is_group && syntax.is(inner.start, "(") {
                    syntax.inside(inner.start)
                } else {
                    inner.clone()
                };
                (
                    item.clone(),
                    [
                        tokens_of("for"),
                        item,
                        tokens_of("in"),
                        parenthesize(&syntax.tokens[source]),
                    ]
                    .concat(),
                )
            }
        };
        [self.wrap("[", &element, ""), clause, tokens_of("]")].concat()
    }
}
