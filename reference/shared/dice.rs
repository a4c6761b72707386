//! Random choices that are the same on every machine and in every release.
//!
//! Only ChaCha's raw words are promised to be stable, so everything else is derived from them here.

use std::ops::RangeInclusive;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

pub struct Dice {
    words: ChaCha8Rng,
    seed: u64,
}

impl Dice {
    /// Each case has dice of its own, so any case can be made without the ones before it.
    pub(crate) fn new(task: &str, seed: u64, index: u64) -> Self {
        let bytes = [&seed.to_le_bytes(), &index.to_le_bytes(), task.as_bytes()].concat();
        let key = std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(0));
        let words = ChaCha8Rng::from_seed(key);
        Self { words, seed }
    }

    /// The seed of the run, which all of its cases share.
    pub(crate) fn seed(&self) -> u64 {
        self.seed
    }

    pub(crate) fn below(&mut self, limit: usize) -> usize {
        ((u64::from(self.words.next_u32()) * limit as u64) >> 32) as usize
    }

    pub(crate) fn within(&mut self, range: RangeInclusive<usize>) -> usize {
        range.start() + self.below(range.end() - range.start() + 1)
    }

    /// Like `within`, but half of the time it gives one of the two ends.
    pub(crate) fn edgy(&mut self, range: RangeInclusive<usize>) -> usize {
        match self.below(4) {
            0 => *range.start(),
            1 => *range.end(),
            _ => self.within(range),
        }
    }

    pub(crate) fn percent(&mut self, chance: usize) -> bool {
        self.below(100) < chance
    }

    pub(crate) fn coin(&mut self) -> bool {
        self.percent(50)
    }

    pub(crate) fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    pub(crate) fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
