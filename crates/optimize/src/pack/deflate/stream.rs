//! Writes a block. Among the parses that its codes allow, a beam search finds the one that is shortest after the bytes
//! are escaped.

use super::parse::{BIT, LONG_TEXT, Parser, Prices, Step, price};
use super::symbols::{Bits, END, FIRST_DISTANCE, Lengths, Symbol, canonical_codes};

/// How many paths to each position in the text are kept.
const BEAM: usize = 8;
/// A step that wastes more than this cannot pay for itself by saving an escape.
const MAX_WASTE: u32 = 8 * BIT;
const NO_CODE: u32 = 1 << 16;

/// How many bytes of escapes are needed when the second byte follows the first.
pub(crate) type Escapes<'a> = &'a dyn Fn(u8, u8) -> u32;

pub(crate) struct Block {
    header: Vec<Bits>,
    codes: Vec<Bits>,
}

/// The last bits of a partial stream, and its total cost in bits, including escapes.
#[derive(Clone, Copy)]
struct Tail {
    cost: u32,
    last_byte: u8,
    pending: Bits,
}

impl Tail {
    fn push(&mut self, Bits(value, count): Bits, mut escapes: impl FnMut(u8, u8) -> u32) {
        let Bits(pending, held) = &mut self.pending;
        (*pending, *held) = (*pending | value << *held, *held + count);
        self.cost += count;
        while *held >= 8 {
            self.cost += 8 * escapes(self.last_byte, *pending as u8);
            (self.last_byte, *pending, *held) = (*pending as u8, *pending >> 8, *held - 8);
        }
    }
}

/// A path to a position: its tail, its last step, and the index of the path that the step continues.
type BeamPath = (Tail, Step, usize);

impl Block {
    pub(super) fn new(header: Vec<Bits>, lengths: &Lengths) -> Block {
        let (literals, distances) = lengths.split_at(FIRST_DISTANCE);
        let codes = [canonical_codes(literals), canonical_codes(distances)].concat();
        Block { header, codes }
    }

    /// The format's fixed Huffman codes, which need no table in the header.
    pub(crate) fn fixed() -> Block {
        let lengths = [(8, 144), (9, 112), (7, 24), (8, 8)].map(|(bits, count)| vec![bits; count]);
        let mut codes = canonical_codes(&lengths.concat());
        codes.truncate(FIRST_DISTANCE);
        codes.extend(canonical_codes(&[5; 30]));
        let header = vec![Bits(0b011, 3)];
        Block { header, codes }
    }

    fn bits(&self, coded: Symbol) -> [Bits; 2] {
        [
            self.codes[coded.symbol],
            Bits(coded.extra, coded.extra_bits),
        ]
    }

    /// Returns the stream. `closer` is the byte that will follow it. Once `is_over`, a long text stops avoiding
    /// escapes.
    pub(crate) fn write(
        &self,
        parser: &Parser,
        escapes: Escapes,
        closer: u8,
        is_over: &dyn Fn() -> bool,
    ) -> Vec<u8> {
        let mut tail = Tail {
            cost: 0,
            last_byte: b' ',
            pending: Bits::default(),
        };
        let mut start = tail;
        (self.header.iter()).for_each(|&bits| start.push(bits, escapes));
        let paths = self.paths(parser, start, escapes, is_over);
        let mut at = parser.text.len();
        // The bits that fill the last byte are never read.
        let endings = paths[at].iter().enumerate().flat_map(|(index, path)| {
            let mut tail = path.0;
            tail.push(self.codes[END], escapes);
            let spare = (8 - tail.pending.1) % 8;
            (0..1 << spare.min(3)).map(move |filling| {
                let (mut tail, filling) = (tail, Bits(filling << spare.saturating_sub(3), spare));
                tail.push(filling, escapes);
                tail.push(Bits(closer.into(), 8), escapes);
                (tail.cost, index, filling)
            })
        });
        let (_, mut index, filling) = endings.min_by_key(|it| it.0).unwrap_or_default();
        let mut backwards = vec![filling, self.codes[END]];
        while at > 0 {
            let (_, step, from) = paths[at][index];
            (at, index) = (at - usize::from(step.length), from);
            let coded: Vec<_> = step.coded(parser.text[at]).collect();
            backwards.extend(coded.into_iter().flat_map(|it| self.bits(it)).rev());
        }
        let mut stream = Vec::new();
        for &bits in self.header.iter().chain(backwards.iter().rev()) {
            tail.push(bits, |_, byte| {
                stream.push(byte);
                0
            });
        }
        stream
    }

    fn paths(
        &self,
        parser: &Parser,
        start: Tail,
        escapes: Escapes,
        is_over: &dyn Fn() -> bool,
    ) -> Vec<Vec<BeamPath>> {
        let prices: Prices = std::array::from_fn(|symbol| match self.codes[symbol].1 {
            0 => NO_CODE,
            bits => bits * BIT,
        });
        let rest = parser.cheapest(&prices);
        let mut paths: Vec<Vec<BeamPath>> = vec![Vec::new(); rest.len()];
        paths[0].push((start, Step::BYTE, 0));
        for (at, &byte) in parser.text.iter().enumerate() {
            let (past, ahead) = paths.split_at_mut(at + 1);
            if past[at].is_empty() {
                continue;
            }
            let is_greedy = parser.text.len() > LONG_TEXT && is_over();
            // Only the shortest and longest prefixes of a long match are tried, because the others rarely help.
            let copies = parser.repeats_at(at).iter().flat_map(|&whole| {
                let lengths =
                    (3..=whole.length).filter(move |&it| it < 12 || it + 3 > whole.length);
                lengths.map(move |length| Step { length, ..whole })
            });
            let steps = [rest[at].1, Step::BYTE].into_iter().chain(copies);
            for step in steps.take(if is_greedy { 1 } else { usize::MAX }) {
                let cost: u32 = step.coded(byte).map(|it| price(&prices, it)).sum();
                let length = usize::from(step.length);
                if cost >= NO_CODE || cost + rest[at + length].0 > rest[at].0 + MAX_WASTE {
                    continue;
                }
                for (index, &(mut tail, ..)) in past[at].iter().enumerate() {
                    let bits = step.coded(byte).flat_map(|it| self.bits(it));
                    bits.for_each(|bits| tail.push(bits, escapes));
                    keep(&mut ahead[length - 1], (tail, step, index));
                }
            }
        }
        paths
    }
}

/// Adds a path to the beam. Of two paths that end in the same bits, only the cheaper one is kept.
fn keep(paths: &mut Vec<BeamPath>, path: BeamPath) {
    let end = |tail: Tail| (tail.pending.0, tail.pending.1, tail.last_byte);
    match paths.iter().position(|other| end(other.0) == end(path.0)) {
        Some(same) if paths[same].0.cost <= path.0.cost => return,
        Some(same) => _ = paths.remove(same),
        None => {}
    }
    paths.insert(paths.partition_point(|it| it.0.cost <= path.0.cost), path);
    paths.truncate(BEAM);
}
