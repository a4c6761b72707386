//! Fills the bank with the expressions of one more length.

use std::ops::Range;

use rayon::prelude::*;

use super::arithmetic::{Function, Side, UNDEFINED};
use super::bank::{Bank, Id, Node, mix, mix_all, pieces};
use super::grammar::{CLASSES, Class, Operator};
use super::table::Table;

/// How many values are computed in one go, so that they stay in the nearest caches.
const BLOCK_VALUES: usize = 4096;
const BLOCKS_PER_JOB: usize = 4;
const JOBS_PER_THREAD: usize = 16;
/// About how many times as large the bank gets with each length.
const GROWTH: usize = 5;

/// One operator between each of a few short expressions and each of many long ones.
struct Job {
    operator: u8,
    /// For a prefix operator, any one expression.
    few: Range<Id>,
    many: Range<Id>,
    side_of_many: Side,
    /// How many spaces the result must need to be of the right length.
    spaces: usize,
}

/// What a job made that the bank did not hold.
struct Made {
    nodes: Vec<(Node, u64)>,
    columns: Vec<Vec<i32>>,
}

/// Says whether it finished. If not, the bank keeps what it has, and cannot grow again.
pub(crate) fn grow(
    bank: &mut Bank,
    table: &Table,
    max_literal: i32,
    is_over: &(dyn Fn() -> bool + Sync),
) -> bool {
    let length = bank.depth() + 1;
    bank.reserve(bank.nodes.len() * GROWTH);
    add_atoms(bank, table, length, max_literal);
    for class in (0..CLASSES).map(Class) {
        let jobs = jobs(bank, length, class);
        for wave in jobs.chunks(JOBS_PER_THREAD * rayon::current_num_threads()) {
            let run = |job| run(bank, table.binding, job);
            // Waking the threads costs more than a short length does.
            let made: Vec<Made> = match length < 6 {
                true => wave.iter().map(run).collect(),
                false => wave.par_iter().map(run).collect(),
            };
            if is_over() || !made.iter().all(|made| store(bank, made)) {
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
        let fingerprint = values[..table.binding].iter().copied().fold(0, mix);
        let nodes = vec![(bank.new_atom(text), fingerprint)];
        store(
            bank,
            &Made {
                nodes,
                columns: values.into_iter().map(|value| vec![value]).collect(),
            },
        );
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
                for many in pieces(many, block) {
                    let pieces = pieces(few.clone(), block * BLOCKS_PER_JOB / many.len());
                    jobs.extend(pieces.map(|few| Job {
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

/// The pairs of spans whose lengths add up to `length`, the smaller first, and the side of the larger.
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

fn run(bank: &Bank, binding: usize, job: &Job) -> Made {
    let (operator, width) = (
        &bank.grammar.operators[usize::from(job.operator)],
        job.many.len(),
    );
    let mut made = Made {
        nodes: Vec::new(),
        columns: vec![Vec::new(); bank.columns.len()],
    };
    let (mut block, mut prints) = (vec![0; width * bank.columns.len()], vec![0; width]);
    let mut kept = Vec::with_capacity(width);
    for one in job.few.clone() {
        for (values, column) in block.chunks_mut(width).zip(&bank.columns) {
            values.copy_from_slice(&column[job.many.start as usize..job.many.end as usize]);
            operator.arithmetic.apply_to_all(
                job.side_of_many,
                operator.prefix.unwrap_or(column[one as usize]),
                values,
            );
        }
        // Any other sum of constants is no shorter than the literal.
        let may_be_constant =
            operator.prefix.is_some() || operator.arithmetic.function == Function::Power;
        survey(&block, binding, may_be_constant, &mut prints, &mut kept);
        bank.fetch(kept.iter().map(|&at| prints[at]));
        kept.retain(|&at| {
            if bank
                .find(prints[at], |held| held.serves_for(operator.class))
                .is_ok()
            {
                return false;
            }
            let node = node(bank, job, one, job.many.start + at as Id);
            made.nodes.extend(node.map(|node| (node, prints[at])));
            node.is_some()
        });
        for (column, values) in made.columns.iter_mut().zip(block.chunks(width)) {
            column.extend(kept.iter().map(|&at| values[at]));
        }
    }
    made
}

/// Finds which of a block's expressions are defined in every row, and their fingerprints.
#[multiversion::multiversion(targets("x86_64+avx2"))]
fn survey(
    block: &[i32],
    binding: usize,
    may_be_constant: bool,
    prints: &mut [u64],
    kept: &mut Vec<usize>,
) {
    let width = prints.len();
    let (mut least, mut most) = (block[..width].to_vec(), block[..width].to_vec());
    prints.fill(0);
    for (row, values) in block.chunks(width).enumerate() {
        for ((least, most), &value) in least.iter_mut().zip(&mut most).zip(values) {
            (*least, *most) = (value.min(*least), value.max(*most));
        }
        if row < binding {
            mix_all(prints, values);
        }
    }
    kept.resize(width, 0);
    let mut count = 0;
    for (at, (&least, &most)) in least.iter().zip(&most).enumerate() {
        kept[count] = at;
        count += usize::from((least != UNDEFINED) & (may_be_constant | (least != most)));
    }
    kept.truncate(count);
}

/// `None` if its spaces give it another length.
fn node(bank: &Bank, job: &Job, one: Id, other: Id) -> Option<Node> {
    let operator = &bank.grammar.operators[usize::from(job.operator)];
    let (left, right) = if job.side_of_many == Side::Left {
        (other, one)
    } else {
        (one, other)
    };
    let (before, after) = (
        bank.nodes[left as usize].edges,
        bank.nodes[right as usize].edges,
    );
    let spaces: usize = operator.spaces(before, after).map(usize::from).iter().sum();
    (spaces == job.spaces).then(|| Node {
        operator: job.operator,
        left,
        right,
        edges: operator.edges(before, after),
    })
}

/// Says whether there was room.
fn store(bank: &mut Bank, made: &Made) -> bool {
    if bank.room() < made.nodes.len() {
        return false;
    }
    bank.reserve(made.nodes.len());
    bank.fetch(made.nodes.iter().map(|&(_, print)| print));
    let added: Vec<usize> = (0..made.nodes.len())
        .filter(|&at| bank.add(made.nodes[at].0, made.nodes[at].1))
        .collect();
    for (column, values) in bank.columns.iter_mut().zip(&made.columns) {
        column.extend(added.iter().map(|&at| values[at]));
    }
    true
}
