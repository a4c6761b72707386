//! Finds the code lengths that minimise the data and the header together. Huffman's method minimises only the data.
//!
//! A code of `n` bits takes a share of 2^-n, and the shares must add up to one (Kraft's equality). Lagrangian
//! relaxation replaces that constraint with a cost for each share, which turns the problem into a shortest path and
//! gives a lower bound. The bound then guides an exact A* search.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashSet;

use super::header::{Header, LONGEST_RUN};

/// The sum of all shares, in fixed point.
const WHOLE: u32 = 1 << 15;
/// How many unused symbols in a row may get a code, in order to continue a run or to use up the shares.
const FILLERS: usize = 2;
/// The search gives up after this many paths, and drops paths that are `MAX_SLACK` bits above the bound.
const MAX_PATHS: usize = 20_000;
const MAX_SLACK: f32 = 12.0;

/// Consecutive symbols that get the same code length.
#[derive(Clone, Copy, Default)]
struct Run {
    end: usize,
    length: u8,
    bits: u32,
    share: u32,
}

/// The solved relaxation for one alphabet.
pub(crate) struct Relaxation<'a> {
    header: &'a Header,
    /// For each symbol, the total count of the symbols before it, and how many of those are unused.
    before: Vec<(u32, usize)>,
    next_used: Vec<usize>,
    /// One past the last used symbol.
    end: usize,
    multiplier: f32,
    /// For each symbol, the lowest relaxed cost of it and all later symbols, and the shares that they then take.
    rest: Vec<(f32, u32)>,
}

impl<'a> Relaxation<'a> {
    /// The Lagrange multiplier is set so that all shares together cost `rate` bits for each use of a symbol.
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
        let mut it = Relaxation {
            multiplier: rate * before[size].0 as f32 / WHOLE as f32,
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
                    let cost = cost + run.bits as f32 + it.multiplier * run.share as f32;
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
        // A run of two or three equal lengths is written one by one.
        for size in std::iter::once(1).chain(4..LONGEST_RUN + 1) {
            match self.before.get(at + size) {
                Some(after) if after.1 - self.before[at].1 <= FILLERS => {}
                _ => break,
            }
            self.header.lengths.iter().for_each(|&it| offer(size, it));
        }
    }

    /// A lower bound on the bits of any code.
    pub(crate) fn bound(&self) -> f32 {
        self.rest[0].0 - self.multiplier * WHOLE as f32
    }

    /// Whether a higher rate would give a closer bound.
    pub(crate) fn is_rate_too_low(&self) -> bool {
        self.rest[0].1 > WHOLE
    }

    /// Writes the best lengths and returns their cost in bits, if that is within `limit`.
    pub(crate) fn solve(&self, limit: f32, lengths: &mut [u8]) -> Option<u32> {
        let limit = limit.min(self.bound() + MAX_SLACK) + 0.01;
        // Each path is a run that holds the totals so far, and the index of the path that it continues.
        let mut paths = vec![(Run::default(), 0)];
        let (mut open, mut seen) = (BinaryHeap::from([(Reverse(0), 0)]), FxHashSet::default());
        while let Some((_, mut index)) = open.pop().filter(|_| paths.len() < MAX_PATHS) {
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
                let unused_cost = self.multiplier * (WHOLE as f32 - share as f32);
                let least = bits as f32 + self.rest[run.end].0 - unused_cost;
                if least <= limit && share <= WHOLE {
                    open.push((Reverse((least * 64.0) as i32), paths.len()));
                    paths.push((Run { bits, share, ..run }, index));
                }
            });
        }
        None
    }
}
