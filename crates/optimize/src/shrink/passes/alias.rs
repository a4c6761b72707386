//! Gives a short name to a function, literal or expression that is written several times.

use std::collections::HashMap;

use super::inline_name::is_assigned;
use crate::shrink::dialect::Dialect::{C, JavaScript, Perl, Python, Ruby, Rust};
use crate::shrink::edit::{Proposal, Splice, as_operand, declaration, inline_assignment, odds};
use crate::shrink::syntax::{Span, Syntax};
use crate::shrink::token::{BARE_CALL, Token, TokenKind, unused_id};

const MAX_TOKENS: usize = 40;

pub(crate) fn propose(syntax: &Syntax) -> Vec<Proposal> {
    let name = if syntax.dialect == Perl {
        "$alias"
    } else {
        "alias"
    };
    let name = Token::new(TokenKind::Var(unused_id(syntax.tokens)), name);
    let proposals = |places: Vec<Span>| {
        [
            before_first_use(syntax, &places, &name),
            at_first_use(syntax, &places, &name),
        ]
    };
    repeats(syntax)
        .into_iter()
        .take_while(|_| syntax.has_time())
        .flat_map(proposals)
        .flatten()
        .map(Proposal::late)
        .collect()
}

/// The occurrences of each expression that is long and frequent enough to be worth a name.
fn repeats(syntax: &Syntax) -> Vec<Vec<Span>> {
    let mut places: HashMap<&[Token], Vec<Span>> = HashMap::new();
    for start in syntax
        .scan()
        .filter(|&at| !syntax.follows(at, &["import", "from", "def", "&:"]))
    {
        let mut ends = syntax.atom_ends(start);
        ends.extend(syntax.expression_ends(start));
        for end in ends.into_iter().filter(|&end| end - start <= MAX_TOKENS) {
            // Only Python keeps a method bound to its object, and only it and C can rename any function.
            let is_callee = syntax.is_any(end, &["(", "!", "::"])
                && !matches!(syntax.dialect, Python | C)
                && (end - start > 1 || syntax.dialect != JavaScript);
            let is_callee =
                is_callee || syntax.dialect == Ruby && syntax.is_any(end, &[BARE_CALL, "{", "do"]);
            let same = places.entry(&syntax.tokens[start..end]).or_default();
            if !is_callee
                && !is_assigned(syntax, end - 1)
                && same.last().is_none_or(|last| last.end <= start)
            {
                same.push(start..end);
            }
        }
    }
    let saves_bytes = |(tokens, places): &(&[Token], Vec<Span>)| {
        let length: usize = tokens
            .iter()
            .map(|token| token.var().map_or(token.text.len(), |_| 1))
            .sum();
        places.len() > 1 && places.len() * length.saturating_sub(1) > length + 2
    };
    let mut repeats: Vec<_> = places
        .into_iter()
        .filter(saves_bytes)
        .map(|(_, places)| places)
        .collect();
    repeats.sort_by_key(|places| (places[0].start, places[0].end));
    repeats
}

fn uses(places: &[Span], name: &Token) -> impl Iterator<Item = Splice> {
    places
        .iter()
        .map(|place| Splice::new(place.clone(), vec![name.clone()]))
}

/// Defines the name before the first use, in the innermost block that holds them all.
fn before_first_use(syntax: &Syntax, places: &[Span], name: &Token) -> Option<Proposal> {
    let (first, last) = (&places[0], places.last()?);
    let holds_all = |&open: &usize| syntax.is_block(open) && syntax.partner(open) >= last.end;
    let block = syntax
        .ancestors(first.start)
        .find(holds_all)
        .map_or(0, |open| open + 1);
    let mut at = syntax
        .statements_from(block)
        .find(|statement| statement.contains(&first.start))?
        .start;
    let mut variables = first.clone().filter_map(|place| syntax.var(place));
    let is_constant = variables.clone().next().is_none();
    let is_own = |id| {
        syntax
            .uses_of(id)
            .iter()
            .all(|place| places.iter().any(|span| span.contains(place)))
    };
    if syntax.dialect != C && variables.any(|id| syntax.uses_of(id)[0] >= at && !is_own(id)) {
        return None;
    }
    let value = as_operand(syntax, first);
    let declare = |keyword| declaration(keyword, std::slice::from_ref(name), &value);
    let definition = match syntax.dialect {
        Rust => declare("let"),
        C => {
            at = 0;
            let head = vec![
                Token::new(TokenKind::StrStart, "#define "),
                name.clone(),
                Token::new(TokenKind::StrMiddle, " "),
            ];
            [
                head,
                syntax.tokens[first.clone()].to_vec(),
                vec![Token::new(TokenKind::StrEnd, "\n")],
            ]
            .concat()
        }
        _ => declare(""),
    };
    let splices = uses(places, name)
        .chain([Splice::insert(at, definition)])
        .collect();
    let is_sure = syntax.dialect == C || is_constant && first.len() == 1;
    Some(Proposal::new(
        "alias",
        if is_sure { odds::LIKELY } else { odds::MAYBE },
        splices,
    ))
}

/// Assigns the name inside the expression that uses it first.
fn at_first_use(syntax: &Syntax, places: &[Span], name: &Token) -> Option<Proposal> {
    if syntax.dialect == C {
        return None;
    }
    // A comprehension's condition runs before its element, though it is written after.
    let in_condition = |place: &&Span| {
        let mut around = syntax
            .ancestors(place.start)
            .filter(|&open| !syntax.is_block(open));
        around.any(|open| {
            open < places[0].start
                && syntax
                    .find(open + 1..place.start, &["for"])
                    .is_some_and(|word| word > places[0].start)
        })
    };
    let first = places.iter().find(in_condition).unwrap_or(&places[0]);
    let others: Vec<Span> = places
        .iter()
        .filter(|place| *place != first)
        .cloned()
        .collect();
    let assignment = inline_assignment(syntax, name, first)?;
    let splices = uses(&others, name)
        .chain([Splice::new(first.clone(), assignment)])
        .collect();
    Some(Proposal::new("alias at first use", 0.3, splices))
}
