//! The header of a dynamic block: the code lengths, run-length encoded with a Huffman code of their own.
//!
//! The symbols of that code (RFC 1951's "code length alphabet") are called words here.

use super::symbols::{Bits, END, FIRST_DISTANCE, Lengths, Symbol, canonical_codes};

/// The cost of a word that has no code.
pub(crate) const NO_CODE: u32 = 1 << 16;
/// The longest run of one code length that the search considers as a unit.
pub(crate) const LONGEST_RUN: usize = 13;
pub(crate) const WORDS: usize = 19;
const ORDER: [usize; WORDS] = [
    16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15,
];
/// Each word that stands for a run, with its extra bits and its shortest run. Word 16 repeats the previous length.
const RUNS: [(usize, u32, usize); 3] = [(16, 2, 3), (17, 3, 3), (18, 7, 11)];

/// The Huffman code in which a header is written.
pub(crate) struct Header {
    words: Vec<u8>,
    /// The code lengths that it has a word for.
    pub lengths: Vec<u8>,
    /// For each code length and each run size, how many bits the run takes.
    pub run_bits: Vec<Vec<u32>>,
}

impl Header {
    /// `words` has the length of each word's code.
    pub(crate) fn new(words: Vec<u8>) -> Header {
        let run_bits = |length: usize| {
            let longest = if length == 0 { END } else { LONGEST_RUN };
            let runs = encode_runs(&words, length, longest);
            runs.into_iter().map(|run| run.0).collect()
        };
        Header {
            lengths: (1..16).filter(|&it| words[usize::from(it)] > 0).collect(),
            run_bits: (0..16).map(run_bits).collect(),
            words,
        }
    }

    fn listed(&self) -> usize {
        let last = ORDER.iter().rposition(|&word| self.words[word] > 0);
        last.unwrap_or(0).max(3) + 1
    }

    /// The number of bits that come before the code lengths.
    pub(crate) fn opening_bits(&self) -> u32 {
        17 + 3 * self.listed() as u32
    }

    pub(crate) fn encode(&self, lengths: &Lengths) -> Vec<Symbol> {
        let mut encoded = Vec::new();
        for run in listed_lengths(lengths).concat().chunk_by(|a, b| a == b) {
            let paths = encode_runs(&self.words, run[0].into(), run.len());
            let (mut left, start) = (run.len(), encoded.len());
            while left > 0 {
                let (_, last, size) = paths[left];
                encoded.insert(start, last);
                left -= size;
            }
        }
        encoded
    }

    /// The whole header of a stream's only block.
    pub(crate) fn write(&self, lengths: &Lengths) -> Vec<Bits> {
        let [literals, distances] = listed_lengths(lengths).map(|it| it.len() as u32);
        let mut bits = vec![
            Bits(0b101, 3),
            Bits(literals - 257, 5),
            Bits(distances - 1, 5),
            Bits(self.listed() as u32 - 4, 4),
        ];
        let listed = ORDER[..self.listed()].iter();
        bits.extend(listed.map(|&word| Bits(self.words[word].into(), 3)));
        let codes = canonical_codes(&self.words);
        for word in self.encode(lengths) {
            bits.extend([codes[word.symbol], Bits(word.extra, word.extra_bits)]);
        }
        bits
    }
}

/// The code lengths of each alphabet, without the trailing zeros.
fn listed_lengths(lengths: &Lengths) -> [&[u8]; 2] {
    let (literals, distances) = lengths.split_at(FIRST_DISTANCE);
    [literals, distances].map(|all| &all[..=all.iter().rposition(|&it| it > 0).unwrap_or(0)])
}

/// For each size of a run of `length`: the fewest bits, the last word, and how many lengths that word covers.
fn encode_runs(words: &[u8], length: usize, longest: usize) -> Vec<(u32, Symbol, usize)> {
    let bits_of = |word: usize| match words[word] {
        0 => NO_CODE,
        bits => u32::from(bits),
    };
    let mut paths = vec![(0, Symbol::plain(length), 0)];
    for total in 1..=longest {
        let mut best = (
            paths[total - 1].0 + bits_of(length),
            Symbol::plain(length),
            1,
        );
        for &(symbol, extra_bits, shortest) in &RUNS[..if length == 0 { 3 } else { 1 }] {
            let most = (total - usize::from(symbol == 16)).min(shortest + (1 << extra_bits) - 1);
            // It never helps to leave more lengths to the earlier words than one of them can cover.
            for size in shortest.max(most.saturating_sub(11))..most + 1 {
                let bits = paths[total - size].0 + bits_of(symbol) + extra_bits;
                if bits < best.0 {
                    let extra = (size - shortest) as u32;
                    let word = Symbol {
                        symbol,
                        extra_bits,
                        extra,
                    };
                    best = (bits, word, size);
                }
            }
        }
        paths.push(best);
    }
    paths
}
