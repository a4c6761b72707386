//! Meet-in-the-middle search: for each operand in the bank, it undoes an invertible operator and looks up the result.
//!
//! One hash lookup covers every expression in the bank, so this reaches twice the bank's depth.

use std::ops::Range;

use super::answers::Answers;
use super::arithmetic::{Arithmetic, Function, Side, UNDEFINED};
use super::bank::{Bank, Id, chunks, mix};
use super::context::{Context, Hole, Step};
use super::evaluate::offer_matching;
use super::grammar::Operator;
use super::table::Table;

const BLOCK: usize = 128;
/// How many operands a thread takes at a time.
const CHUNK: usize = 1 << 14;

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

/// Returns every invertible step into `outer` that leaves a context no longer than `longest`.
pub(crate) fn last_steps(
    bank: &Bank,
    outer: Hole,
    longest: usize,
) -> impl Iterator<Item = LastSteps> {
    let operators = bank
        .grammar
        .operators
        .iter()
        .filter(move |it| it.prefix.is_none() && outer.classes.contains(it.class));
    let sides = operators.flat_map(|operator| [(operator, Side::Left), (operator, Side::Right)]);
    sides
        .filter_map(|(operator, hole)| Some((operator, hole, inverse(operator, hole)?)))
        .flat_map(move |(operator, hole, inverse)| {
            let around = outer.around + operator.text.len();
            (1..=longest.saturating_sub(around)).flat_map(move |length| {
                let spans = bank
                    .spans(length, operator.known_beside(hole))
                    .flat_map(|span| chunks(span, CHUNK));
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
    /// Offers each expression that gives `results` in the hole of `context`.
    pub(crate) fn meet(&self, table: &Table, context: Context, results: &[i32], answers: &Answers) {
        let (bank, (function, side)) = (context.bank, self.inverse);
        let classes = self.operator.operand(self.hole);
        let (mut fingerprints, mut values) = ([0; BLOCK], [0; BLOCK]);
        for block in chunks(self.span.clone(), BLOCK) {
            let (fingerprints, values) =
                (&mut fingerprints[..block.len()], &mut values[..block.len()]);
            fingerprints.fill(0);
            let is_possible = bank.columns.iter().zip(results).all(|(column, &result)| {
                values.copy_from_slice(&column[block.start as usize..block.end as usize]);
                Arithmetic::unbounded(function).apply_to_all(side, result, values);
                for (fingerprint, &value) in fingerprints.iter_mut().zip(&*values) {
                    *fingerprint = mix(*fingerprint, value);
                }
                values.iter().any(|&value| value != UNDEFINED)
            });
            if !is_possible {
                continue;
            }

            for (known, &fingerprint) in block.zip(&*fingerprints) {
                let found = bank.find(fingerprint, |class| classes.contains(class));
                if let Some(id) = found.filter(|&id| self.around + bank.length(id) < answers.best())
                {
                    let step = Step {
                        operator: self.operator,
                        hole: self.hole,
                        known,
                    };
                    let steps = &[context.steps, &[step]].concat();
                    offer_matching(table, Context { bank, steps }, &[id], answers);
                }
            }
        }
    }
}
