//! Decides which kind of case is generated at each index.
//!
//! Edge cases must not depend on luck. A generator is therefore a table of kinds of case, which are used in a fixed
//! rotation. Each kind uses its turn number to step through a list, such as every width or every pair of letters. The
//! seed only decides where in the list it starts, and the remaining details.

use super::SeededRng;

/// How many cases of each round are of this kind, and how to make one.
pub(crate) type CaseKind<T> = (u64, fn(&mut SeededRng, Turn) -> T);

/// Makes the case at `index` by the kind whose turn it is.
pub(crate) fn scheduled<T>(kinds: &[CaseKind<T>], dice: &mut SeededRng, index: u64) -> T {
    let round_len: u64 = kinds.iter().map(|&(share, _)| share).sum();
    let (round, mut place) = (index / round_len, index % round_len);
    for &(share, make) in kinds {
        if place < share {
            let (number, seed) = (round * share + place, dice.seed());
            return make(dice, Turn { number, seed });
        }
        place -= share;
    }
    unreachable!("the shares add up to the round")
}

/// How many cases of the same kind came before this one.
#[derive(Clone, Copy)]
pub(crate) struct Turn {
    number: u64,
    seed: u64,
}

impl Turn {
    /// Counts from 0 to `len - 1` and then repeats, whatever the seed.
    pub(crate) fn cycle(self, len: usize) -> usize {
        (self.number % len as u64) as usize
    }

    /// How many times `cycle(len)` has repeated, as the turn for a second, independent choice.
    pub(crate) fn completed_cycles(self, len: usize) -> Self {
        let number = self.number / len as u64;
        Self { number, ..self }
    }

    /// Gives every number below `len` once in any `len` consecutive turns. The stride is about 0.618 `len`, which
    /// spreads even the first few turns over the whole range.
    pub(crate) fn sweep(self, len: usize) -> usize {
        let len = len as u64;
        let mut stride = len * 618 / 1000;
        while greatest_common_divisor(stride, len) != 1 {
            stride += 1;
        }
        ((self.number % len * stride + self.seed % len) % len) as usize
    }

    /// Sweeps through every combination of one number below each of `lens`.
    pub(crate) fn sweep_all<const N: usize>(self, lens: [usize; N]) -> [usize; N] {
        let mut rest = self.sweep(lens.iter().product());
        lens.map(|len| {
            let digit = rest % len;
            rest /= len;
            digit
        })
    }

    /// Sweeps through `choices`.
    pub(crate) fn among<T: Copy>(self, choices: &[T]) -> T {
        choices[self.sweep(choices.len())]
    }
}

fn greatest_common_divisor(a: u64, b: u64) -> u64 {
    match b {
        0 => a,
        _ => greatest_common_divisor(b, a % b),
    }
}
