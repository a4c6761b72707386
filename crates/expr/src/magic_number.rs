//! Searches for one long literal in a context that acts as a hash, as in `7351%n%6`, `9045>>n%9&3` and `n%613%17%4`.
//!
//! Each digit multiplies the number of candidates by ten, and any other character by only about six, so these answers
//! are often the shortest.

use std::ops::Range;

use super::answers::Answers;
use super::arithmetic::{Function, Side};
use super::bank::Bank;
use super::constraint::Constraint;
use super::context::{Context, Hole, Step};
use super::evaluate::{BATCH, matching};
use super::grammar::{Class, Operator, Rendered};
use super::table::Table;

const SAMPLES: usize = 64;
/// The estimates of chance are unreliable, so no context gets more than one part in this many of the effort.
const MIN_CONTEXTS: u64 = 6;
/// A context up to the first length always tries the literals below the second number, as the goal may come from one.
const ALWAYS_TRIED: (usize, u32) = (4, 10_000);
const LITERALS_PER_CHUNK: usize = 1 << 16;

pub(crate) struct LiteralSearch {
    steps: Vec<Step>,
    around: usize,
    /// The chance that one literal meets the goal.
    chance: f64,
    /// Literals from this value up give no new results.
    end: u32,
}

/// Returns the bound below which a literal in a context of length `around` beats the length `best`.
fn literal_end(around: usize, best: usize) -> u32 {
    10u64
        .pow(best.saturating_sub(around + 1).min(10) as u32)
        .min(1 << 31) as u32
}

/// Estimates a context's chance of success. If the constraints determine the literal's bits, it is tried at once.
pub(crate) fn consider(
    table: &Table,
    context: Context,
    hole: Hole,
    constraints: &[Constraint],
    answers: &Answers,
) -> Option<LiteralSearch> {
    let end = literal_end(hole.around, answers.best()).min(period(table, context)?);
    if !hole.classes.contains(Class::ATOM) || end < 100 || has_conflict(table, context) {
        return None;
    }
    if constraints
        .iter()
        .all(|constraint| matches!(constraint, Constraint::Bits { .. }))
    {
        let literal = constraints.iter().fold(0, |literal, constraint| {
            literal | constraint.shared_bits().1
        }) as u32;
        if literal < end {
            try_literals(table, context, literal..literal + 1, answers);
        }
        return None;
    }
    if hole.around <= ALWAYS_TRIED.0 {
        try_literals(table, context, 0..end.min(ALWAYS_TRIED.1), answers);
    }
    let chance = chance(table, context, end)?;
    Some(LiteralSearch {
        steps: context.steps.to_vec(),
        around: hole.around,
        chance,
        end,
    })
}

/// Whether one literal in the hole gives unrelated results with different known operands.
pub(crate) fn hashes_operand(operator: &Operator, hole: Side) -> bool {
    use Function::*;
    matches!(
        (operator.arithmetic.function, hole),
        (FloorModulo | TruncModulo, _)
            | (
                FloorDivide | TruncDivide | ShiftRight | WrappingShiftRight,
                Side::Left
            )
    )
}

/// Estimates the literal at which the innermost step starts to repeat. Returns `None` unless that step hashes the
/// literal differently in different rows.
fn period(table: &Table, context: Context) -> Option<u32> {
    let step = context
        .steps
        .last()
        .filter(|step| hashes_operand(step.operator, step.hole))?;
    let sizes = || {
        context.bank.columns[..table.constrained_rows]
            .iter()
            .map(|column| step.known_in(column).unsigned_abs())
    };
    let is_modulo = matches!(
        step.operator.arithmetic.function,
        Function::FloorModulo | Function::TruncModulo
    );
    let period = match step.hole {
        Side::Right => sizes().max()?,
        Side::Left if is_modulo => sizes().try_fold(1, common_multiple).unwrap_or(u32::MAX),
        Side::Left => u32::MAX,
    };
    (sizes().min() != sizes().max()).then_some(period)
}

fn common_multiple(a: u32, b: u32) -> Option<u32> {
    let (mut divisor, mut remainder) = (a, b);
    while remainder != 0 {
        (divisor, remainder) = (remainder, divisor % remainder);
    }
    a.checked_mul(b.checked_div(divisor)?)
}

/// Whether two rows compute the same but need different results.
fn has_conflict(table: &Table, context: Context) -> bool {
    let columns = &context.bank.columns;
    let are_alike = |a: usize, b: usize| {
        context
            .steps
            .iter()
            .rev()
            .all(|step| step.known_in(&columns[a]) == step.known_in(&columns[b]))
    };
    (0..table.constrained_rows.min(32))
        .any(|a| (0..a).any(|b| table.goals[a] != table.goals[b] && are_alike(a, b)))
}

/// Estimates the chance that a literal meets the goal, assuming independent rows. Returns `None` if it is negligible.
fn chance(table: &Table, context: Context, end: u32) -> Option<f64> {
    let literals: [i32; SAMPLES] = std::array::from_fn(|at| {
        ((u64::from((at as u32 + 1).wrapping_mul(0x9e37_79b9)) * u64::from(end)) >> 32) as i32
    });
    let (mut chance, mut first) = (1.0, literals);
    for (row, goal) in table.goals[..table.constrained_rows].iter().enumerate() {
        let (mut results, constraint) = (literals, goal.constraint());
        context.compute(row, &mut results);
        let mut hits = results
            .iter()
            .filter(|&&result| constraint.contains(result))
            .count();
        if row == 0 {
            first = results;
        } else if goal.label().is_some() {
            let agrees = |at: &usize| (results[*at] == first[*at]) == (*goal == table.goals[0]);
            hits = hits.min((0..SAMPLES).filter(agrees).count());
        }
        // A rare result may well be missing from the sample.
        chance *= (hits as f64).max(0.25) / SAMPLES as f64;
        if chance < 1e-11 {
            return None;
        }
    }
    Some(chance)
}

/// Divides `effort` literals among the likeliest contexts, and returns the chunks of work, likeliest first.
pub(crate) fn allocate_effort(
    literal_searches: &mut [LiteralSearch],
    mut effort: u64,
    best: usize,
) -> Vec<(&LiteralSearch, Range<u32>)> {
    literal_searches.sort_by(|a, b| b.chance.total_cmp(&a.chance).then(a.around.cmp(&b.around)));
    let (mut chunks, share) = (Vec::new(), effort / MIN_CONTEXTS);
    for literal_search in literal_searches.iter() {
        let enough = (4.0 / literal_search.chance).max(1e3) as u64;
        let end = u64::from(
            literal_search
                .end
                .min(literal_end(literal_search.around, best)),
        )
        .min(share)
        .min(enough)
        .min(effort) as u32;
        chunks.extend((0..end).step_by(LITERALS_PER_CHUNK).map(|start| {
            (
                literal_search,
                start..end.min(start + LITERALS_PER_CHUNK as u32),
            )
        }));
        effort -= u64::from(end);
    }
    chunks
}

impl LiteralSearch {
    pub(crate) fn run(&self, table: &Table, bank: &Bank, literals: Range<u32>, answers: &Answers) {
        let end = literals.end.min(literal_end(self.around, answers.best()));
        let steps = &self.steps;
        try_literals(table, Context { bank, steps }, literals.start..end, answers);
    }
}

fn try_literals(table: &Table, context: Context, literals: Range<u32>, answers: &Answers) {
    for start in literals.clone().step_by(BATCH) {
        let batch = (start..literals.end.min(start + BATCH as u32)).collect();
        let found = matching(table, context, batch, |_, literal| literal as i32);
        if let Some(literal) = found.first() {
            return answers.offer(context.write(Rendered::atom(literal.to_string())));
        }
    }
}
