//! Which kind of case comes at which index.
//!
//! Luck must not decide whether an edge is tested. A generator is a table of kinds that take turns
//! in a fixed round, and a kind uses its turn to walk through a list: every width, say, or every
//! pair of letters. The seed decides only where each walk starts, and the details around it.

use super::Dice;

/// How many cases of each round are of this kind, and how to make one.
pub(crate) type Kind<T> = (u64, fn(&mut Dice, Turn) -> T);

/// Makes the case at `index` by the kind whose turn it is.
pub(crate) fn scheduled<T>(kinds: &[Kind<T>], dice: &mut Dice, index: u64) -> T {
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
    /// 0, 1, ... `len - 1`, and round again, whatever the seed.
    pub(crate) fn cycle(self, len: usize) -> usize {
        (self.number % len as u64) as usize
    }

    /// The number of times that `cycle(len)` has gone round, as a turn for a second choice.
    pub(crate) fn lap(self, len: usize) -> Self {
        let number = self.number / len as u64;
        Self { number, ..self }
    }

    /// Every number below `len` once in any `len` turns in a row. It moves in strides of about
    /// 0.618 `len`, which spreads even the first few turns over the whole range.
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
