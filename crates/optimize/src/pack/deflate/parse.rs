//! Finds the LZ77 matches in a text, and the cheapest parse at given symbol prices.

use super::symbols::{END, SYMBOLS, Symbol};

/// The price of one bit. Prices are finer than bits so that small random changes can break ties.
pub(crate) const BIT: u32 = 8;
pub(crate) type Prices = [u32; SYMBOLS];

/// A text of more than this many bytes is searched less thoroughly, to keep to the budget.
pub(crate) const LONG_TEXT: usize = 8 << 10;
const WINDOW: usize = 32 << 10;
const LONGEST: usize = 258;
/// How many earlier positions are compared with each position.
const MAX_CHAIN: usize = 200;
/// How many of the nearest matches are kept even if a nearer one is as long, because their distance may cost less.
const NEAREST_KEPT: usize = 8;

/// A copy of earlier text, or one literal byte if the distance is 0.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub length: u16,
    pub distance: u16,
}

impl Step {
    pub(crate) const BYTE: Step = Step {
        length: 1,
        distance: 0,
    };

    /// The symbols that encode this step. `byte` is the text's byte at its start.
    pub(crate) fn coded(self, byte: u8) -> impl Iterator<Item = Symbol> {
        let distance = (self.distance > 0).then(|| Symbol::distance(self.distance.into()));
        let first = match distance {
            Some(_) => Symbol::length(self.length.into()),
            None => Symbol::plain(byte.into()),
        };
        std::iter::once(first).chain(distance)
    }
}

pub(crate) fn price(prices: &Prices, coded: Symbol) -> u32 {
    prices[coded.symbol] + coded.extra_bits * BIT
}

/// How often a parse uses each symbol.
pub(crate) struct Counts {
    pub of: [u32; SYMBOLS],
    pub extra_bits: u32,
}

#[derive(Clone)]
pub(crate) struct Parser {
    pub text: Vec<u8>,
    /// For each position, the index in `repeats` of its first match.
    starts: Vec<u32>,
    repeats: Vec<Step>,
}

impl Parser {
    pub(crate) fn new(text: Vec<u8>) -> Parser {
        let hash_bits = (text.len() | 256).ilog2().min(14) + 2;
        // In the hash chains, positions count from 1, and 0 ends a chain.
        let (mut latest, mut earlier) = (vec![0u32; 1 << hash_bits], vec![0; text.len()]);
        let mut starts = Vec::with_capacity(text.len() + 1);
        let mut repeats = Vec::with_capacity(text.len() * 2);
        for (at, three) in text.windows(3).enumerate() {
            starts.push(repeats.len() as u32);
            let word = u32::from_le_bytes([three[0], three[1], three[2], 0]);
            let slot = &mut latest[(word.wrapping_mul(0x9e37_79b1) >> (32 - hash_bits)) as usize];
            earlier[at] = std::mem::replace(slot, at as u32 + 1);
            let ahead = &text[at..text.len().min(at + LONGEST)];
            let (mut link, mut longest) = (earlier[at] as usize, 2);
            for index in 0..MAX_CHAIN {
                if link == 0 || at - link >= WINDOW || longest == LONGEST {
                    break;
                }
                let (from, needed) = (link - 1, if index < NEAREST_KEPT { 2 } else { longest });
                if ahead.get(needed) == Some(&text[from + needed]) {
                    let pairs = ahead.iter().zip(&text[from..]);
                    let length = pairs.take_while(|(a, b)| a == b).count();
                    if length > needed {
                        longest = longest.max(length);
                        let (length, distance) = (length as u16, (at - from) as u16);
                        repeats.push(Step { length, distance });
                    }
                }
                link = earlier[from] as usize;
            }
        }
        starts.resize(text.len() + 1, repeats.len() as u32);
        Parser {
            text,
            starts,
            repeats,
        }
    }

    /// The matches that start at `at`. Any prefix of a match that has at least three bytes is a match too.
    pub(crate) fn repeats_at(&self, at: usize) -> &[Step] {
        &self.repeats[self.starts[at] as usize..self.starts[at + 1] as usize]
    }

    /// For each position, the lowest cost of the rest of the text, and the first step of that parse.
    pub(crate) fn cheapest(&self, prices: &Prices) -> Vec<(u32, Step)> {
        let mut rest = vec![(0, Step::BYTE); self.text.len() + 1];
        for (at, &byte) in self.text.iter().enumerate().rev() {
            let mut best = (prices[usize::from(byte)] + rest[at + 1].0, Step::BYTE);
            // The price of the cheapest distance so far, and the length of its match.
            let (mut least, mut reach) = (u32::MAX, 2);
            let repeats = self.repeats_at(at);
            let floor = match repeats.last() {
                Some(it) if usize::from(it.length) == LONGEST && self.text.len() > LONG_TEXT => {
                    it.length - 3
                }
                _ => 3,
            };
            for &Step { length, distance } in repeats {
                let far = price(prices, Symbol::distance(distance.into()));
                let shortest = floor.max(if far < least { 3 } else { reach + 1 });
                for length in shortest..length + 1 {
                    let long = price(prices, Symbol::length(length.into()));
                    let cost = far + long + rest[at + usize::from(length)].0;
                    if cost < best.0 {
                        best = (cost, Step { length, distance });
                    }
                }
                if far < least {
                    (least, reach) = (far, length);
                }
            }
            rest[at] = best;
        }
        rest
    }

    pub(crate) fn counts(&self, prices: &Prices) -> Counts {
        let (rest, mut at) = (self.cheapest(prices), 0);
        let (mut of, mut extra_bits) = ([0; SYMBOLS], 0);
        of[END] = 1;
        while let Some(&byte) = self.text.get(at) {
            let step = rest[at].1;
            step.coded(byte).for_each(|coded| {
                of[coded.symbol] += 1;
                extra_bits += coded.extra_bits;
            });
            at += usize::from(step.length);
        }
        Counts { of, extra_bits }
    }
}
