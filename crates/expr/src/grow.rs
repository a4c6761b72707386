//! Fills the bank with the expressions of one more length.

use std::ops::Range;

use rayon::prelude::*;

use super::arithmetic::{Function, Side, UNDEFINED};
use super::bank::{Bank, Id, Node, chunks, mix};
use super::grammar::{CLASSES, Class, Operator};
use super::table::Table;

/// How many values are computed at once. A block of this size stays in the CPU cache.
const BLOCK_VALUES: usize = 4096;
const BLOCKS_PER_JOB: usize = 4;
const JOBS_PER_THREAD: usize = 16;

/// Applies one operator to every pair from a small range and a large range of the bank.
struct Job {
    operator: u8,
    /// For a prefix operator, this is a single expression that is ignored.
    few: Range<Id>,
    many: Range<Id>,
    side_of_many: Side,
    /// How many spaces the result must need to be of the right length.
    spaces: usize,
}

/// An expression that the bank did not cover when its job ran.
struct NewExpression {
    node: Node,
    fingerprint: u64,
    values: Vec<i32>,
}

/// Adds the next length, and returns whether it finished. If not, the bank stays usable but cannot grow again.
pub(crate) fn grow(
    bank: &mut Bank,
    table: &Table,
    max_literal: i32,
    is_over: &(dyn Fn() -> bool + Sync),
) -> bool {
    let length = bank.depth() + 1;

    add_atoms(bank, table, length, max_literal);
    for class in (0..CLASSES).map(Class) {
        let jobs = jobs(bank, length, class);
        for batch in jobs.chunks(JOBS_PER_THREAD * rayon::current_num_threads()) {
            let run = |job| run(bank, table.constrained_rows, job);
            // For a short length, waking the threads costs more than the work.
            let results: Vec<Vec<NewExpression>> = match length < 6 {
                true => batch.iter().map(run).collect(),
                false => batch.par_iter().map(run).collect(),
            };
            for new in results.iter().flatten() {
                if bank.is_full() {
                    return false;
                }
                bank.add(new.node, new.fingerprint, &new.values);
            }
            if is_over() {
                return false;
            }
        }
        bank.close_class();
    }
    true
}

fn add_atoms(bank: &mut Bank, table: &Table, length: usize, max_literal: i32) {
    let sigil = &bank.grammar.sigil;
    let names = table
        .variables
        .iter()
        .map(|variable| (format!("{sigil}{}", variable.name), variable.values.clone()));
    let first = if length == 1 {
        Some(0)
    } else {
        10i32.checked_pow(length as u32 - 1)
    };
    let literals = first
        .into_iter()
        .flat_map(|first| first..=max_literal.min(first.max(1).saturating_mul(10) - 1));
    let literals = literals.map(|literal| (literal.to_string(), vec![literal; table.rows()]));
    for (text, values) in names
        .filter(|(name, _)| name.len() == length)
        .chain(literals)
    {
        let fingerprint = values[..table.constrained_rows]
            .iter()
            .copied()
            .fold(0, mix);
        let node = bank.new_atom(text);
        bank.add(node, fingerprint, &values);
    }
}

fn jobs(bank: &Bank, length: usize, class: Class) -> Vec<Job> {
    let (mut jobs, block) = (Vec::new(), (BLOCK_VALUES / bank.columns.len()).max(32));
    for (index, operator) in bank
        .grammar
        .operators
        .iter()
        .enumerate()
        .filter(|(_, it)| it.class == class)
    {
        for spaces in 0..=if operator.is_word { 2 } else { 0 } {
            for (few, many, side_of_many) in operands(
                bank,
                operator,
                length.saturating_sub(operator.text.len() + spaces),
            ) {
                for many in chunks(many, block) {
                    let chunks = chunks(few.clone(), block * BLOCKS_PER_JOB / many.len());
                    jobs.extend(chunks.map(|few| Job {
                        operator: index as u8,
                        few,
                        many: many.clone(),
                        side_of_many,
                        spaces,
                    }));
                }
            }
        }
    }
    jobs
}

/// Returns each pair of spans whose lengths add up to `length`: the smaller, the larger, and the larger one's side.
fn operands(bank: &Bank, operator: &Operator, length: usize) -> Vec<(Range<Id>, Range<Id>, Side)> {
    if operator.prefix.is_some() {
        return bank
            .spans(length, operator.right)
            .map(|right| (0..1, right, Side::Right))
            .collect();
    }
    let mut pairs = Vec::new();
    for left_length in (1..length).rev() {
        let classes = if left_length * 2 < length {
            operator.shorter_left
        } else {
            operator.left
        };
        for left in bank.spans(left_length, classes) {
            pairs.extend(
                bank.spans(length - left_length, operator.right)
                    .map(|right| match left.len() < right.len() {
                        true => (left.clone(), right, Side::Right),
                        false => (right, left.clone(), Side::Left),
                    }),
            );
        }
    }
    pairs
}

fn run(bank: &Bank, constrained_rows: usize, job: &Job) -> Vec<NewExpression> {
    let operator = &bank.grammar.operators[usize::from(job.operator)];
    // Any other operator on two constants is no shorter than a literal.
    let may_be_constant =
        operator.prefix.is_some() || operator.arithmetic.function == Function::Power;
    let width = job.many.len();
    let mut block = vec![0; width * bank.columns.len()];
    let mut values = vec![0; bank.columns.len()];
    let mut found = Vec::new();
    for one in job.few.clone() {
        for (results, column) in block.chunks_mut(width).zip(&bank.columns) {
            let known = operator.prefix.unwrap_or(column[one as usize]);
            results.copy_from_slice(&column[job.many.start as usize..job.many.end as usize]);
            operator
                .arithmetic
                .apply_to_all(job.side_of_many, known, results);
        }
        for (at, other) in job.many.clone().enumerate() {
            for (row, value) in values.iter_mut().enumerate() {
                *value = block[row * width + at];
            }
            let is_constant = || values.iter().all(|&value| value == values[0]);
            if values.contains(&UNDEFINED) || !may_be_constant && is_constant() {
                continue;
            }
            let fingerprint = values[..constrained_rows].iter().copied().fold(0, mix);
            if !bank.covers(fingerprint, operator.class)
                && let Some(node) = node(bank, job, one, other)
            {
                found.push(NewExpression {
                    node,
                    fingerprint,
                    values: values.clone(),
                });
            }
        }
    }
    found
}

/// Returns `None` if the spaces that the expression needs give it a different length.
fn node(bank: &Bank, job: &Job, one: Id, other: Id) -> Option<Node> {
    let operator = &bank.grammar.operators[usize::from(job.operator)];
    let (left, right) = if job.side_of_many == Side::Left {
        (other, one)
    } else {
        (one, other)
    };
    let before = bank.nodes[left as usize].edges;
    let after = bank.nodes[right as usize].edges;
    let spaces: usize = operator.spaces(before, after).map(usize::from).iter().sum();
    (spaces == job.spaces).then(|| Node {
        operator: job.operator,
        left,
        right,
        class: operator.class,
        edges: operator.edges(before, after),
    })
}
