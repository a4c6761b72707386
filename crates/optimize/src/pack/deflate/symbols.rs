//! The alphabets of RFC 1951, joined into one: bytes, the end of the block, lengths, and then distances.

pub(crate) const END: usize = 256;
pub(crate) const FIRST_DISTANCE: usize = 286;
pub(crate) const SYMBOLS: usize = 316;

/// The bits in each symbol's code, or 0 if it has none.
pub(crate) type Lengths = [u8; SYMBOLS];

/// A symbol, and the extra bits that follow it.
#[derive(Clone, Copy)]
pub(crate) struct Symbol {
    pub symbol: usize,
    pub extra_bits: u32,
    pub extra: u32,
}

impl Symbol {
    pub(crate) fn plain(symbol: usize) -> Symbol {
        Symbol::scaled(symbol, 0, 0)
    }

    pub(crate) fn length(length: usize) -> Symbol {
        match length {
            258 => Symbol::plain(FIRST_DISTANCE - 1),
            _ => Symbol::scaled(END + 1, length as u32 - 3, 2),
        }
    }

    pub(crate) fn distance(distance: usize) -> Symbol {
        Symbol::scaled(FIRST_DISTANCE, distance as u32 - 1, 1)
    }

    /// The symbol encodes the magnitude of `value` and the `kept` bits below its highest bit. The rest are extra bits.
    fn scaled(first: usize, value: u32, kept: u32) -> Symbol {
        let extra_bits = (value | 1).ilog2().saturating_sub(kept);
        Symbol {
            symbol: first + ((extra_bits << kept) + (value >> extra_bits)) as usize,
            extra: value & ((1 << extra_bits) - 1),
            extra_bits,
        }
    }
}

/// The lengths of a complete Huffman code, none longer than `limit`.
pub(crate) fn huffman(counts: &[u32], limit: u8) -> Vec<u8> {
    let mut counts = counts.to_vec();
    for at in 0..2 {
        if counts.iter().filter(|&&count| count > 0).count() < 2 {
            counts[at] = counts[at].max(1);
        }
    }
    loop {
        let mut lengths = vec![0; counts.len()];
        let used = (0..counts.len()).filter(|&at| counts[at] > 0);
        let mut trees: Vec<_> = used.map(|at| (counts[at], vec![at])).collect();
        trees.sort_by_key(|tree| std::cmp::Reverse(tree.0));
        while let (Some(first), Some(second)) = (trees.pop(), trees.pop()) {
            let (weight, leaves) = (first.0 + second.0, [first.1, second.1].concat());
            leaves.iter().for_each(|&leaf| lengths[leaf] += 1);
            let place = trees.partition_point(|tree| tree.0 > weight);
            trees.insert(place, (weight, leaves));
        }
        if lengths.iter().all(|&length| length <= limit) {
            return lengths;
        }
        counts.iter_mut().for_each(|it| *it = it.div_ceil(2));
    }
}

/// A code as it is written: its bits, lowest first, and their number.
#[derive(Clone, Copy, Default)]
pub(crate) struct Bits(pub u32, pub u32);

pub(crate) fn canonical_codes(lengths: &[u8]) -> Vec<Bits> {
    let (mut codes, mut next) = (vec![Bits::default(); lengths.len()], 0u32);
    for length in 1..16 {
        next <<= 1;
        for at in (0..lengths.len()).filter(|&at| u32::from(lengths[at]) == length) {
            codes[at] = Bits(next.reverse_bits() >> (32 - length), length);
            next += 1;
        }
    }
    codes
}
