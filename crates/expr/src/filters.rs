//! Bitsets that say which expressions of a span give what one row wants.
//!
//! Many contexts want the same of a row, so a few bitsets rule out hundreds of fillings with each instruction.

use std::collections::HashMap;
use std::ops::Range;

use multiversion::multiversion;
use rustc_hash::FxBuildHasher;

use super::arithmetic::{Arithmetic, Function, Side, UNDEFINED};
use super::bank::{Bank, Id};
use super::want::Want;

/// More rows than this rule out little more.
const MAX_ROWS: usize = 10;
/// A smaller span is quicker to sift whole.
const LEAST_SPAN: usize = 48;
/// Making a bitset costs about as much as sifting one expression in this many.
const PAYS_AT: usize = 8;
const BLOCK_WORDS: usize = 32;

type Key = (Id, Id, u16, Want);

enum Filter {
    /// Not made yet: so many fillings have been sifted for lack of it.
    Missed(usize),
    Made {
        start: usize,
        count: usize,
    },
}

/// One thread's bitsets. They are all dropped when they outgrow its memory.
pub(crate) struct Filters {
    known: HashMap<Key, Filter, FxBuildHasher>,
    words: Vec<u64>,
    memory: usize,
    /// For the query at hand: each bitset's count and start, and those that are lacking.
    chosen: Vec<(usize, usize)>,
    lacking: Vec<Key>,
}

impl Filters {
    pub(crate) fn new(memory: usize) -> Filters {
        Filters {
            known: HashMap::default(),
            words: Vec::new(),
            memory,
            chosen: Vec::new(),
            lacking: Vec::new(),
        }
    }

    /// Hands `sift` every expression of `span` that may give what is wanted, in batches of about `batch`.
    pub(crate) fn select(
        &mut self,
        bank: &Bank,
        span: Range<Id>,
        wants: &[Want],
        batch: usize,
        fillings: &mut Vec<Id>,
        sift: &mut dyn FnMut(&mut Vec<Id>),
    ) {
        if !self.choose(bank, &span, wants) {
            return;
        }
        let mut passed = 0;
        fillings.clear();
        for start in span.clone().step_by(BLOCK_WORDS * 64) {
            let end = span.end.min(start + (BLOCK_WORDS * 64) as Id);
            match self.chosen.is_empty() {
                true => fillings.extend(start..end),
                false => intersect(
                    &self.words,
                    &self.chosen,
                    (start - span.start) as usize / 64,
                    start..end,
                    fillings,
                ),
            }
            if fillings.len() >= batch || end == span.end {
                passed += fillings.len();
                sift(fillings);
                fillings.clear();
            }
        }
        for key in self.lacking.iter().take(2).filter(|_| passed > 0) {
            if let Filter::Missed(missed) = self.known.entry(*key).or_insert(Filter::Missed(0)) {
                *missed += passed;
            }
        }
    }

    /// Says whether anything can pass.
    fn choose(&mut self, bank: &Bank, span: &Range<Id>, wants: &[Want]) -> bool {
        if self.words.len() * 8 + self.known.len() * 4 * size_of::<(Key, Filter)>() > self.memory {
            self.words.clear();
            self.known.clear();
        }
        self.chosen.clear();
        self.lacking.clear();
        let telling = wants
            .iter()
            .enumerate()
            .filter(|&(_, &want)| want != Want::ANY && span.len() >= LEAST_SPAN);
        for (row, &want) in telling.take(MAX_ROWS) {
            let key = (span.start, span.end, row as u16, want);
            let (count, start) = match self.known.get(&key) {
                Some(&Filter::Made { start, count }) => (count, start),
                Some(Filter::Missed(missed)) if missed * PAYS_AT >= span.len() => {
                    self.make(bank, key)
                }
                _ if self.chosen.is_empty() && self.lacking.is_empty() => self.make(bank, key),
                _ => {
                    self.lacking.push(key);
                    continue;
                }
            };
            if count == 0 {
                return false;
            }
            self.chosen.push((count, start));
        }
        self.chosen.sort_unstable();
        true
    }

    fn make(&mut self, bank: &Bank, key: Key) -> (usize, usize) {
        let (start, (first, end, row, want)) = (self.words.len(), key);
        let values = &bank.columns[usize::from(row)][first as usize..end as usize];
        self.words.resize(start + values.len().div_ceil(64), 0);
        mark(want, values, &mut self.words[start..]);
        let count = self.words[start..]
            .iter()
            .map(|word| word.count_ones() as usize)
            .sum();
        if count == 0 {
            self.words.truncate(start);
        }
        self.known.insert(key, Filter::Made { start, count });
        (count, start)
    }
}

/// Adds those of `ids` that are in all the chosen bitsets, where their words begin at `offset`.
#[multiversion(targets("x86_64+avx2+bmi1"))]
fn intersect(
    words: &[u64],
    chosen: &[(usize, usize)],
    offset: usize,
    ids: Range<Id>,
    fillings: &mut Vec<Id>,
) {
    let mut block = [!0; BLOCK_WORDS];
    let block = &mut block[..ids.len().div_ceil(64)];
    for (_, start) in chosen {
        let mut any = 0;
        for (word, other) in block.iter_mut().zip(&words[start + offset..]) {
            *word &= other;
            any |= *word;
        }
        if any == 0 {
            return;
        }
    }
    for (at, word) in block.iter_mut().enumerate() {
        while *word != 0 {
            fillings.push(ids.start + at as Id * 64 + word.trailing_zeros());
            *word &= *word - 1;
        }
    }
}

/// Keeps the fillings whose value is wanted.
pub(crate) fn retain(want: Want, values: &[i32], fillings: &mut Vec<u32>) {
    let mut count = 0;
    for (block, values) in values.chunks(BLOCK_WORDS * 64).enumerate() {
        let mut words = [0; BLOCK_WORDS];
        mark(want, values, &mut words);
        for (at, mut word) in words
            .into_iter()
            .take(values.len().div_ceil(64))
            .enumerate()
        {
            while word != 0 {
                fillings[count] =
                    fillings[(block * BLOCK_WORDS + at) * 64 + word.trailing_zeros() as usize];
                (count, word) = (count + 1, word & (word - 1));
            }
        }
    }
    fillings.truncate(count);
}

/// Sets a bit for each value that is wanted.
#[multiversion(targets("x86_64+avx2"))]
fn mark(want: Want, values: &[i32], words: &mut [u64]) {
    #[inline(always)]
    fn word(values: &[i32], is_wanted: impl Fn(i32) -> bool) -> u64 {
        let half = |values: &[i32]| {
            values.iter().enumerate().fold(0, |bits, (at, &value)| {
                bits | u32::from(is_wanted(value)) << at
            })
        };
        match <&[i32; 64]>::try_from(values) {
            Ok(all) => u64::from(half(&all[..32])) | u64::from(half(&all[32..])) << 32,
            Err(_) => values
                .iter()
                .rev()
                .fold(0, |bits, &value| bits << 1 | u64::from(is_wanted(value))),
        }
    }
    for (values, bits) in values.chunks(64).zip(words) {
        *bits = match want {
            Want::Between(least, most) => word(values, |value| (least <= value) & (value <= most)),
            Want::Bits { mask, bits } => word(values, |value| {
                (value & mask == bits) & (value != UNDEFINED)
            }),
            Want::Not(other) => word(values, |value| (value != other) & (value != UNDEFINED)),
            Want::Residue { modulus, rest } => {
                let rests = &mut [0; 64][..values.len()];
                rests.copy_from_slice(values);
                Arithmetic::unbounded(Function::FloorModulo).apply_to_all(
                    Side::Left,
                    modulus,
                    rests,
                );
                word(rests, |value| value == rest)
            }
        };
    }
}
