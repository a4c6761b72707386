//! The code lengths for which the data and the header together are shortest. Huffman's method weighs the data alone.
//!
//! A code of `n` bits takes a share of 2^-n, and the shares must add up to one. With a rent on shares in place of that
//! rule the problem is a shortest path, which gives a lower bound; the bound then guides an exact search.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

use super::header::{Header, LONGEST_RUN};

const WHOLE: u32 = 1 << 15;
/// So many unused symbols in a row may get a code, to keep a run going or to use up the shares.
const FILLERS: usize = 2;
/// The search gives up after so many paths, and on those so many bits above the bound.
const MOST_PATHS: usize = 20_000;
const MOST_SLACK: f32 = 12.0;

/// Symbols that get one length.
#[derive(Clone, Copy, Default)]
struct Run {
    end: usize,
    length: u8,
    bits: u32,
    share: u32,
}

pub(crate) struct Relaxed<'a> {
    header: &'a Header,
    /// For each symbol, the uses of those before it, how many of them are unused, and the next that is used.
    before: Vec<(u32, usize)>,
    next_used: Vec<usize>,
    /// Past the last used symbol.
    end: usize,
    rent: f32,
    /// For each symbol, the least that it and those after it can cost with their rent, and the shares that takes.
    rest: Vec<(f32, u32)>,
}

impl<'a> Relaxed<'a> {
    /// The whole of the shares is let for `rate` bits a use.
    pub(crate) fn new(counts: &[u32], header: &'a Header, rate: f32) -> Self {
        let end = counts.iter().rposition(|&it| it > 0).map_or(0, |at| at + 1);
        let size = counts.len().min(end + FILLERS);
        let (mut before, mut next_used) = (vec![(0, 0); size + 1], vec![usize::MAX; size + 1]);
        for at in 0..size {
            let (uses, unused) = before[at];
            before[at + 1] = (uses + counts[at], unused + usize::from(counts[at] == 0));
        }
        for at in (0..end).rev() {
            next_used[at] = if counts[at] > 0 {
                at
            } else {
                next_used[at + 1]
            };
        }
        let mut it = Relaxed {
            rent: rate * before[size].0 as f32 / WHOLE as f32,
            rest: vec![(0.0, 0); size + 1],
            header,
            before,
            next_used,
            end,
        };
        for at in (0..end).rev() {
            let mut best = (f32::INFINITY, 0);
            if it.next_used[at.saturating_sub(FILLERS + 1)] <= at + FILLERS || at == 0 {
                it.runs_from(at, |run| {
                    let (cost, share) = it.rest[run.end];
                    let cost = cost + run.bits as f32 + it.rent * run.share as f32;
                    if cost < best.0 {
                        best = (cost, share + run.share);
                    }
                });
            }
            it.rest[at] = best;
        }
        it
    }

    #[inline(always)]
    fn runs_from(&self, at: usize, mut visit: impl FnMut(Run)) {
        let mut offer = |size: usize, length: u8| {
            let uses = self.before[at + size].0 - self.before[at].0;
            visit(Run {
                end: at + size,
                bits: self.header.run_bits[usize::from(length)][size] + uses * u32::from(length),
                share: (WHOLE >> length) % WHOLE * size as u32,
                length,
            });
        };
        if at < self.end {
            let gap = self.next_used[at] - at;
            (gap.saturating_sub(FILLERS).max(1)..gap + 1).for_each(|size| offer(size, 0));
        }
        // Two or three of one length are spelled one by one.
        for size in std::iter::once(1).chain(4..LONGEST_RUN + 1) {
            match self.before.get(at + size) {
                Some(after) if after.1 - self.before[at].1 <= FILLERS => {}
                _ => break,
            }
            self.header.lengths.iter().for_each(|&it| offer(size, it));
        }
    }

    /// No code does with fewer bits.
    pub(crate) fn bound(&self) -> f32 {
        self.rest[0].0 - self.rent * WHOLE as f32
    }

    /// Whether a higher rate would give a closer bound.
    pub(crate) fn is_too_cheap(&self) -> bool {
        self.rest[0].1 > WHOLE
    }

    /// Writes the best lengths and gives their bits, if those are within `limit`.
    pub(crate) fn solve(&self, limit: f32, lengths: &mut [u8]) -> Option<u32> {
        let limit = limit.min(self.bound() + MOST_SLACK) + 0.01;
        // Each is a run that holds the totals so far, with the path that it continues.
        let mut paths = vec![(Run::default(), 0)];
        let (mut open, mut seen) = (BinaryHeap::from([(Reverse(0), 0)]), FxHashSet::default());
        while let Some((_, mut index)) = open.pop().filter(|_| paths.len() < MOST_PATHS) {
            let path = paths[index].0;
            if path.end >= self.end && path.share == WHOLE {
                lengths.fill(0);
                while index > 0 {
                    let (run, from) = paths[index];
                    lengths[paths[from].0.end..run.end].fill(run.length);
                    index = from;
                }
                return Some(path.bits);
            }
            if !seen.insert((path.end, path.share)) {
                continue;
            }
            self.runs_from(path.end, |run| {
                let (bits, share) = (path.bits + run.bits, path.share + run.share);
                let unlet = self.rent * (WHOLE as f32 - share as f32);
                let least = bits as f32 + self.rest[run.end].0 - unlet;
                if least <= limit && share <= WHOLE {
                    open.push((Reverse((least * 64.0) as i32), paths.len()));
                    paths.push((Run { bits, share, ..run }, index));
                }
            });
        }
        None
    }
}
