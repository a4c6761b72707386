//! The Huffman codes of one block, and the search steps that improve them.

use std::f32::consts::LOG2_E;
use std::sync::Arc;

use super::header::{Header, WORDS};
use super::lengths::Relaxation;
use super::parse::{BIT, Counts, Parser, Prices};
use super::stream::Block;
use super::symbols::{END, FIRST_DISTANCE, Lengths, SYMBOLS, huffman};
use golf_model::random::SeededRng;

/// The estimated cost of a symbol that has no code yet, including its entry in the header.
const UNSEEN_PRICE: u32 = 11 * BIT;

#[derive(Clone)]
pub(crate) struct BlockCodes {
    lengths: Lengths,
    header: Arc<Header>,
    /// For each alphabet, the rate that [`Relaxation`] is given. Each step moves it towards the tightest bound.
    rates: [f32; 2],
    /// The size of the stream.
    pub bits: u32,
}

impl BlockCodes {
    /// Plain Huffman codes, as an ordinary compressor would choose them.
    pub(crate) fn new(parser: &Parser) -> BlockCodes {
        let mut model = BlockCodes {
            lengths: [6; SYMBOLS],
            header: Arc::new(Header::new(vec![4; WORDS])),
            rates: [LOG2_E; 2],
            bits: 0,
        };
        for _ in 0..3 {
            let counts = parser.counts(&model.prices());
            let (literals, distances) = counts.of.split_at(FIRST_DISTANCE);
            let lengths = [huffman(literals, 15), huffman(distances, 15)].concat();
            model.lengths.copy_from_slice(&lengths);
            let data = (counts.of.iter().zip(lengths)).map(|(uses, bits)| uses * u32::from(bits));
            model.bits = counts.extra_bits + data.sum::<u32>();
            model.header = Arc::new(Header::new(vec![4; WORDS]));
        }
        model.header = Arc::new(Header::new(huffman(&model.word_counts(), 7)));
        let header = model.header.write(&model.lengths);
        model.bits += header.iter().map(|bits| bits.1).sum::<u32>();
        model
    }

    pub(crate) fn block(&self) -> Block {
        Block::new(self.header.write(&self.lengths), &self.lengths)
    }

    fn prices(&self) -> Prices {
        self.lengths.map(|length| match length {
            0 => UNSEEN_PRICE,
            _ => u32::from(length) * BIT,
        })
    }

    fn word_counts(&self) -> [u32; WORDS] {
        let mut counts = [0; WORDS];
        for word in self.header.encode(&self.lengths) {
            counts[word.symbol] += 1;
        }
        counts
    }

    /// The best codes for a text that is similar to this model's text, if they take at most `limit` bits.
    pub(crate) fn adapted(&self, parser: &Parser, limit: f32) -> Option<BlockCodes> {
        self.fitted(&parser.counts(&self.prices()), self.header.clone(), limit)
    }

    /// As [`Self::adapted`], after a random change to the parse or to the header's code.
    pub(crate) fn perturbed(
        &self,
        parser: &Parser,
        limit: f32,
        rng: &mut SeededRng,
    ) -> Option<BlockCodes> {
        let (mut prices, mut header) = (self.prices(), self.header.clone());
        if rng.below(3) == 0 {
            let mut counts = self.word_counts().map(|count| count * 4);
            for _ in 0..rng.below(4) {
                let count = &mut counts[rng.below(WORDS)];
                *count = rng.pick(&[0, *count / 2, *count * 2 + 4, *count + 16]);
            }
            header = Arc::new(Header::new(huffman(&counts, 7)));
        } else {
            for price in &mut prices {
                *price += rng.below(BIT as usize / 2) as u32;
            }
            for _ in 0..=rng.below(3) {
                let first = rng.pick(&[END + 1, FIRST_DISTANCE]);
                let span = [18, 29][usize::from(parser.text.len() > 1000)];
                let price = &mut prices[first + rng.below(span)];
                *price = rng.pick(&[*price / 2, *price - BIT / 2, *price + BIT, *price * 3]);
                *price = BIT.max(*price);
            }
        }
        self.fitted(&parser.counts(&prices), header, limit)
    }

    fn fitted(&self, counts: &Counts, header: Arc<Header>, limit: f32) -> Option<BlockCodes> {
        let (literals, distances) = counts.of.split_at(FIRST_DISTANCE);
        let relaxed = [(literals, self.rates[0]), (distances, self.rates[1])]
            .map(|(counts, rate)| Relaxation::new(counts, &header, rate));
        let (mut bits, mut lengths) = (header.opening_bits() + counts.extra_bits, [0; SYMBOLS]);
        let room = limit - relaxed[0].bound() - bits as f32;
        bits += relaxed[1].solve(room, &mut lengths[FIRST_DISTANCE..])?;
        bits += relaxed[0].solve(limit - bits as f32, &mut lengths[..FIRST_DISTANCE])?;
        let drift = |at: usize| [0.995, 1.005][usize::from(relaxed[at].is_rate_too_low())];
        Some(BlockCodes {
            rates: [0, 1].map(|at| self.rates[at] * drift(at)),
            lengths,
            header,
            bits,
        })
    }
}
