//! Seeded random choices that are the same on every machine and in every release.
//!
//! `rand_chacha` promises stable output only for its raw words, so every other choice is derived from them here.

use std::ops::RangeInclusive;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

/// The random number generator of the case generators and of `golf pack`.
pub struct SeededRng {
    words: ChaCha8Rng,
    seed: u64,
}

impl SeededRng {
    /// Each `name`, `seed` and `index` selects its own stream, so a case can be generated without the earlier ones.
    pub fn new(name: &str, seed: u64, index: u64) -> Self {
        let bytes = [&seed.to_le_bytes(), &index.to_le_bytes(), name.as_bytes()].concat();
        let key = std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(0));
        let words = ChaCha8Rng::from_seed(key);
        Self { words, seed }
    }

    /// The seed of the run, which all of its cases share.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// A number in `0..limit`.
    pub fn below(&mut self, limit: usize) -> usize {
        ((u64::from(self.words.next_u32()) * limit as u64) >> 32) as usize
    }

    /// A number in `range`, which must not be empty.
    pub fn within(&mut self, range: RangeInclusive<usize>) -> usize {
        range.start() + self.below(range.end() - range.start() + 1)
    }

    /// Like [`Self::within`], but half of the time it returns one of the two bounds.
    pub fn boundary_biased(&mut self, range: RangeInclusive<usize>) -> usize {
        match self.below(4) {
            0 => *range.start(),
            1 => *range.end(),
            _ => self.within(range),
        }
    }

    /// A number above 0 and at most 1, so that its logarithm is finite.
    pub fn fraction(&mut self) -> f32 {
        self.within(1..=1 << 24) as f32 / (1 << 24) as f32
    }

    /// True `chance` times in 100.
    pub fn percent(&mut self, chance: usize) -> bool {
        self.below(100) < chance
    }

    /// True half of the time.
    pub fn coin_flip(&mut self) -> bool {
        self.percent(50)
    }

    /// One of `choices`, which must not be empty.
    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// Reorders `items` with a Fisher-Yates shuffle.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
