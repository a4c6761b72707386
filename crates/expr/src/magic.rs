//! Contexts that scramble one long literal, as in `7351%n%6`, `9045>>n%9&3` and `n%613%17%4`.
//!
//! A digit gives ten more tries where any other character gives about six, so these are often the shortest of all.

use std::ops::Range;

use super::answers::Answers;
use super::arithmetic::{Function, Side};
use super::bank::Bank;
use super::context::{Context, Hole, Step};
use super::grammar::{Class, Operator, Text};
use super::sieve::{BATCH, Sieve};
use super::table::Table;
use super::want::Want;

const SAMPLES: usize = 64;
/// Rows are seldom as independent as they seem, so no context gets more than one part in this many of the effort.
const LEAST_CONTEXTS: u64 = 6;
/// However unlikely, a context up to this length tries the literals below this: the goal may have been made so.
const ALWAYS_TRIED: (usize, u32) = (4, 10_000);
const LITERALS_PER_PIECE: usize = 1 << 16;

pub(crate) struct Lead {
    steps: Vec<Step>,
    around: usize,
    /// The chance that one literal meets the goal.
    chance: f64,
    /// From here on, literals give nothing new.
    end: u32,
}

/// The literals that would beat `best` in a context of length `around` are below this.
fn literal_end(around: usize, best: usize) -> u32 {
    10u64
        .pow(best.saturating_sub(around + 1).min(10) as u32)
        .min(1 << 31) as u32
}

/// Sizes up a context. Where the wants spell out the literal bit by bit, it is tried at once.
pub(crate) fn consider(
    table: &Table,
    context: Context,
    hole: Hole,
    wants: &[Want],
    answers: &Answers,
) -> Option<Lead> {
    let end = literal_end(hole.around, answers.best()).min(period(table, context)?);
    if !hole.classes.has(Class::ATOM) || end < 100 || has_conflict(table, context) {
        return None;
    }
    if wants.iter().all(|want| matches!(want, Want::Bits { .. })) {
        let literal = wants
            .iter()
            .fold(0, |literal, want| literal | want.shared_bits().1) as u32;
        if literal < end {
            try_literals(
                table,
                context,
                literal..literal + 1,
                &mut Sieve::default(),
                answers,
            );
        }
        return None;
    }
    if hole.around <= ALWAYS_TRIED.0 {
        try_literals(
            table,
            context,
            0..end.min(ALWAYS_TRIED.1),
            &mut Sieve::default(),
            answers,
        );
    }
    let chance = chance(table, context, end)?;
    Some(Lead {
        steps: context.steps.to_vec(),
        around: hole.around,
        chance,
        end,
    })
}

/// Whether different known operands make unrelated results of one literal in the hole.
pub(crate) fn scrambles(operator: &Operator, hole: Side) -> bool {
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

/// About where the innermost step starts to repeat itself. `None` unless it scrambles a literal differently in each row.
fn period(table: &Table, context: Context) -> Option<u32> {
    let step = context
        .steps
        .last()
        .filter(|step| scrambles(step.operator, step.hole))?;
    let sizes = || {
        context.bank.columns[..table.binding]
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
    let (mut divisor, mut rest) = (a, b);
    while rest != 0 {
        (divisor, rest) = (rest, divisor % rest);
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
    (0..table.binding.min(32))
        .any(|a| (0..a).any(|b| table.goals[a] != table.goals[b] && are_alike(a, b)))
}

/// As if the rows were independent. `None` if it is hopeless.
fn chance(table: &Table, context: Context, end: u32) -> Option<f64> {
    let literals: [i32; SAMPLES] = std::array::from_fn(|at| {
        ((u64::from((at as u32 + 1).wrapping_mul(0x9e37_79b9)) * u64::from(end)) >> 32) as i32
    });
    let (mut chance, mut first) = (1.0, literals);
    for (row, goal) in table.goals[..table.binding].iter().enumerate() {
        let (mut results, want) = (literals, goal.want());
        context.compute(row, &mut results);
        let mut hits = results.iter().filter(|&&result| want.has(result)).count();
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

/// Shares `effort` literals among the likeliest leads, as pieces for any thread to take in order.
pub(crate) fn plan(leads: &mut [Lead], mut effort: u64, best: usize) -> Vec<(&Lead, Range<u32>)> {
    leads.sort_by(|a, b| b.chance.total_cmp(&a.chance).then(a.around.cmp(&b.around)));
    let (mut pieces, share) = (Vec::new(), effort / LEAST_CONTEXTS);
    for lead in leads.iter() {
        let enough = (4.0 / lead.chance).max(1e3) as u64;
        let end = u64::from(lead.end.min(literal_end(lead.around, best)))
            .min(share)
            .min(enough)
            .min(effort) as u32;
        pieces.extend(
            (0..end)
                .step_by(LITERALS_PER_PIECE)
                .map(|start| (lead, start..end.min(start + LITERALS_PER_PIECE as u32))),
        );
        effort -= u64::from(end);
    }
    pieces
}

impl Lead {
    pub(crate) fn follow(
        &self,
        table: &Table,
        bank: &Bank,
        literals: Range<u32>,
        sieve: &mut Sieve,
        answers: &Answers,
    ) {
        let end = literals.end.min(literal_end(self.around, answers.best()));
        try_literals(
            table,
            Context {
                bank,
                steps: &self.steps,
            },
            literals.start..end,
            sieve,
            answers,
        );
    }
}

fn try_literals(
    table: &Table,
    context: Context,
    literals: Range<u32>,
    sieve: &mut Sieve,
    answers: &Answers,
) {
    let mut batch = Vec::new();
    for start in literals.clone().step_by(BATCH) {
        batch.extend(start..literals.end.min(start + BATCH as u32));
        sieve.sift(table, context, true, &mut batch);
        if let Some(literal) = batch.first() {
            return answers.offer(context.write(Text::atom(literal.to_string())));
        }
    }
}
