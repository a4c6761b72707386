//! Meets in the middle: undoes an operator that loses nothing, for each operand in the bank, and looks the result up.
//!
//! One lookup stands for every expression in the bank, so this reaches twice the bank's depth.

use std::ops::Range;

use super::answers::Answers;
use super::arithmetic::{Arithmetic, Function, Side, UNDEFINED};
use super::bank::{Bank, Id, mix_all, pieces};
use super::context::{Context, Hole, Step};
use super::grammar::Operator;
use super::sieve::Sieve;
use super::table::Table;

const BLOCK: usize = 128;
/// How many operands make one piece of work for a thread.
const PIECE: usize = 1 << 14;

/// The function that gives the hole from the result and the known operand, and the side of the known operand in it.
pub(crate) fn inverse(operator: &Operator, hole: Side) -> Option<(Function, Side)> {
    use Function::*;
    match (operator.arithmetic.function, hole) {
        (Add, _) => Some((Subtract, Side::Right)),
        (Subtract, Side::Left) => Some((Add, Side::Right)),
        (Subtract, Side::Right) => Some((Subtract, Side::Left)),
        (BitXor, _) => Some((BitXor, Side::Right)),
        (Multiply, _) => Some((ExactDivide, Side::Right)),
        (ExactDivide, Side::Left) => Some((Multiply, Side::Right)),
        _ => None,
    }
}

/// The innermost step of a context, with each expression of a span as its known operand.
pub(crate) struct LastSteps {
    operator: &'static Operator,
    hole: Side,
    inverse: (Function, Side),
    span: Range<Id>,
    /// The length of the context with this step.
    around: usize,
}

/// All the steps into `outer` that can be undone, and leave a context of at most `longest`.
pub(crate) fn last_steps(
    bank: &Bank,
    outer: Hole,
    longest: usize,
) -> impl Iterator<Item = LastSteps> {
    let operators = bank
        .grammar
        .operators
        .iter()
        .filter(move |it| it.prefix.is_none() && outer.classes.has(it.class));
    let sides = operators.flat_map(|operator| [(operator, Side::Left), (operator, Side::Right)]);
    sides
        .filter_map(|(operator, hole)| Some((operator, hole, inverse(operator, hole)?)))
        .flat_map(move |(operator, hole, inverse)| {
            let around = outer.around + operator.text.len();
            (1..=longest.saturating_sub(around)).flat_map(move |length| {
                let spans = bank
                    .spans(length, operator.known_beside(hole))
                    .flat_map(|span| pieces(span, PIECE));
                spans.map(move |span| LastSteps {
                    operator,
                    hole,
                    inverse,
                    span,
                    around: around + length,
                })
            })
        })
}

impl LastSteps {
    /// Offers each way to give `results` inside `context`.
    pub(crate) fn meet(&self, table: &Table, context: Context, results: &[i32], answers: &Answers) {
        let (bank, (function, side)) = (context.bank, self.inverse);
        let classes = self.operator.operand(self.hole);
        let (mut prints, mut values) = ([0; BLOCK], [0; BLOCK]);
        for block in pieces(self.span.clone(), BLOCK) {
            let (prints, values) = (&mut prints[..block.len()], &mut values[..block.len()]);
            prints.fill(0);
            let is_possible = bank.columns.iter().zip(results).all(|(column, &result)| {
                values.copy_from_slice(&column[block.start as usize..block.end as usize]);
                Arithmetic::unbounded(function).apply_to_all(side, result, values);
                mix_all(prints, values);
                values.iter().any(|&value| value != UNDEFINED)
            });
            if !is_possible {
                continue;
            }
            bank.fetch(prints.iter().copied());
            for (known, &print) in block.zip(&*prints) {
                let found = bank.find(print, |class| classes.has(class)).ok();
                if let Some(id) =
                    found.filter(|&id| self.around + bank.length_and_class(id).0 < answers.best())
                {
                    let steps = &[
                        context.steps,
                        &[Step {
                            operator: self.operator,
                            hole: self.hole,
                            known,
                        }],
                    ]
                    .concat();
                    Sieve::default().offer(table, Context { bank, steps }, &mut vec![id], answers);
                }
            }
        }
    }
}
