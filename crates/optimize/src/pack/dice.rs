//! Chance for the searches.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

pub(crate) struct Dice(ChaCha8Rng);

impl Dice {
    pub(crate) fn new(seed: usize) -> Dice {
        Dice(ChaCha8Rng::seed_from_u64(seed as u64))
    }

    pub(crate) fn below(&mut self, bound: usize) -> usize {
        ((u64::from(self.0.next_u32()) * bound as u64) >> 32) as usize
    }

    pub(crate) fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    /// Above 0, and at most 1.
    pub(crate) fn fraction(&mut self) -> f32 {
        (self.below(1 << 24) + 1) as f32 / (1 << 24) as f32
    }
}
