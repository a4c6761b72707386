//! Turns a Python loop over indices into a loop over the items, with `zip` or `enumerate` where they are needed.

use super::inline_name::is_assigned;
use crate::shrink::edit::{Proposal, Splice, odds};
use crate::shrink::syntax::{Span, Syntax};
use crate::shrink::token::{Token, TokenKind, tokens_of, unused_id};

/// The reads of one sequence at the loop's index, such as each `a[i]`, or each `a[i+1]`.
struct ItemReads {
    /// The sequence, sliced so that it starts at the item that the first pass of the loop reads.
    sequence: Vec<Token>,
    places: Vec<Span>,
}

pub(crate) fn propose(syntax: &Syntax) -> Vec<Proposal> {
    let is_index_loop =
        |&at: &usize| syntax.is(at, "for") && syntax.is(at + 2, "in") && syntax.is(at + 3, "range");
    let loops = syntax.scan().filter(is_index_loop);
    loops.flat_map(|at| rewrites(syntax, at)).collect()
}

fn rewrites(syntax: &Syntax, at: usize) -> Vec<Proposal> {
    let Some(index) = syntax.var(at + 1).filter(|_| syntax.is(at + 4, "(")) else {
        return Vec::new();
    };
    let (header, scope) = (at + 1..syntax.skip(at + 4), syntax.construct_at(at));
    let bounds = syntax.items(syntax.inside(at + 4));
    let (start, end) = match &bounds[..] {
        [end] => (&[][..], &syntax.tokens[end.clone()]),
        [start, end] => (&syntax.tokens[start.clone()], &syntax.tokens[end.clone()]),
        _ => return Vec::new(),
    };
    let mut uses = syntax.uses_of(index);
    uses.retain(|at| scope.contains(at) && !header.contains(at));
    let reads = item_reads(syntax, &uses, start);
    let item = |number: usize| {
        let id = unused_id(syntax.tokens) + number as u32;
        Token::new(TokenKind::Var(id), "item")
    };
    let proposal = |odds, reads: &[ItemReads], new_header: &[&[Token]]| {
        let replacements = reads.iter().enumerate().flat_map(|(number, reads)| {
            let places = reads.places.iter();
            places.map(move |place| Splice::new(place.clone(), vec![item(number)]))
        });
        let header = Splice::new(header.clone(), new_header.concat());
        let splices = replacements.chain([header]).collect();
        Proposal::new("loop over the items", odds, splices)
    };
    let words = tokens_of;
    let is_index_needed = reads.iter().map(|it| it.places.len()).sum::<usize>() < uses.len();
    match &reads[..] {
        [] => Vec::new(),
        _ if is_index_needed => {
            let first = match start {
                [] => Vec::new(),
                _ => [&words(","), start].concat(),
            };
            let enumerated = |reads: &ItemReads| {
                let targets = [syntax.tokens[at + 1].clone(), Token::of(","), item(0)];
                let call = [&words("in enumerate ("), &reads.sequence[..], &first].concat();
                let reads = std::slice::from_ref(reads);
                proposal(odds::MAYBE, reads, &[&targets, &call, &words(")")])
            };
            reads.iter().map(enumerated).collect()
        }
        [only] => {
            let whole = [&[item(0)], &words("in")[..], &only.sequence].concat();
            let length = match start {
                [] => end.to_vec(),
                _ => [end, &words("- ("), start, &words(")")].concat(),
            };
            let part = [&whole[..], &words("[ :"), &length, &words("]")];
            vec![
                proposal(odds::LIKELY, &reads, &[&whole]),
                proposal(odds::MAYBE, &reads, &part),
            ]
        }
        _ => {
            let targets = Vec::from_iter((0..reads.len()).map(|number| vec![item(number)]));
            let sequences = Vec::from_iter(reads.iter().map(|it| it.sequence.clone()));
            let comma = &Token::of(",");
            let (targets, sequences) = (targets.join(comma), sequences.join(comma));
            let zipped = [&targets[..], &words("in zip ("), &sequences, &words(")")];
            vec![proposal(odds::LIKELY, &reads, &zipped)]
        }
    }
}

/// Groups the `uses` of an index that read an item. The index starts at `start`, or at 0 if that is empty.
fn item_reads(syntax: &Syntax, uses: &[usize], start: &[Token]) -> Vec<ItemReads> {
    let read_at = |at: usize| {
        let open = Some(at - 1).filter(|&open| syntax.is(open, "["))?;
        let (first, close) = (syntax.atom_start(open)?, syntax.partner(open));
        let offset = &syntax.tokens[at + 1..close];
        let from = match (start, offset) {
            (_, []) => start.to_vec(),
            ([], [sign, step]) if sign.is("+") => vec![step.clone()],
            ([one], [sign, step]) if sign.is("-") && one == step => Vec::new(),
            (_, [sign, _]) if sign.is_any(&["+", "-"]) => [start, offset].concat(),
            _ => return None,
        };
        let mut sequence = syntax.tokens[first..open].to_vec();
        if !from.is_empty() {
            sequence.extend([tokens_of("["), from, tokens_of(": ]")].concat());
        }
        (!is_assigned(syntax, close)).then_some((sequence, first..close + 1))
    };
    let mut reads: Vec<ItemReads> = Vec::new();
    for (sequence, place) in uses.iter().filter_map(|&at| read_at(at)) {
        match reads.iter_mut().find(|it| it.sequence == sequence) {
            Some(known) => known.places.push(place),
            None => reads.push(ItemReads {
                sequence,
                places: vec![place],
            }),
        }
    }
    reads
}
