//! Selects the bank's expressions that may fit a hole, with a cached bitset for each row and constraint.
//!
//! Many contexts put the same constraint on a row, so a bitset is built once and then rules out 64 expressions with
//! each AND.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::bank::{Bank, Id};
use super::constraint::Constraint;

/// Further rows rule out few more expressions.
const MAX_ROWS: usize = 10;
/// A smaller span is faster to evaluate directly.
const MIN_SPAN: usize = 48;
/// Building a bitset costs about as much as evaluating one in this many of the span's expressions.
const BUILD_COST: usize = 8;

/// A span of the bank, a row, and a constraint on that row.
type Key = (Range<Id>, usize, Constraint);

#[derive(Default)]
struct Entry {
    /// Empty until building the bitset is worth its cost.
    words: Vec<u64>,
    /// How many expressions the bitset could have been used on so far.
    demand: usize,
}

/// One thread's bitsets. They are all dropped when they exceed its memory limit.
pub(crate) struct BitsetCache {
    entries: FxHashMap<Key, Entry>,
    bitset_bytes: usize,
    memory: usize,
}

impl BitsetCache {
    pub(crate) fn new(memory: usize) -> BitsetCache {
        BitsetCache {
            entries: FxHashMap::default(),
            bitset_bytes: 0,
            memory,
        }
    }

    /// Returns every expression of `span` that meets the constraints, and possibly some that do not.
    pub(crate) fn select(
        &mut self,
        bank: &Bank,
        span: Range<Id>,
        constraints: &[Constraint],
    ) -> Vec<Id> {
        if span.len() < MIN_SPAN {
            return span.collect();
        }
        if self.bitset_bytes + self.entries.len() * 4 * size_of::<(Key, Entry)>() > self.memory {
            *self = BitsetCache::new(self.memory);
        }
        let mut selected = vec![u64::MAX; span.len().div_ceil(64)];
        let rows = constraints.iter().copied().enumerate();
        for (row, constraint) in rows
            .filter(|&(_, constraint)| constraint != Constraint::ANY)
            .take(MAX_ROWS)
        {
            let entry = self
                .entries
                .entry((span.clone(), row, constraint))
                .or_default();
            if entry.words.is_empty() {
                entry.demand += selected
                    .iter()
                    .map(|word| word.count_ones() as usize)
                    .sum::<usize>();
                if entry.demand * BUILD_COST < span.len() {
                    continue;
                }
                entry.words = bitset(
                    constraint,
                    &bank.columns[row][span.start as usize..span.end as usize],
                );
                self.bitset_bytes += size_of_val(&entry.words[..]);
            }
            let mut any = 0;
            for (word, other) in selected.iter_mut().zip(&entry.words) {
                *word &= other;
                any |= *word;
            }
            if any == 0 {
                return Vec::new();
            }
        }
        let mut ids = Vec::new();
        for (first, mut word) in span.clone().step_by(64).zip(selected) {
            while word != 0 && first + word.trailing_zeros() < span.end {
                ids.push(first + word.trailing_zeros());
                word &= word - 1;
            }
        }
        ids
    }
}

/// Returns one bit for each value, which is set if the value meets the constraint.
fn bitset(constraint: Constraint, values: &[i32]) -> Vec<u64> {
    let push = |word: u64, &value: &i32| word << 1 | u64::from(constraint.contains(value));
    values
        .chunks(64)
        .map(|chunk| chunk.iter().rev().fold(0, push))
        .collect()
}
