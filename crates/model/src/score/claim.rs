//! The score that a posted answer claims, and whether a length bears it out.

use std::fmt;

use serde::{Deserialize, Serialize, Serializer};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Unit {
    Bytes,
    #[serde(rename = "chars")]
    Characters,
    Bits,
    Nibbles,
    Keystrokes,
    /// Tokens, codels and the like, which the text of a program does not decide.
    Other,
}

impl Unit {
    pub fn plural(self) -> &'static str {
        match self {
            Unit::Bytes => "bytes",
            Unit::Characters => "characters",
            Unit::Bits => "bits",
            Unit::Nibbles => "half bytes",
            Unit::Keystrokes => "keystrokes",
            Unit::Other => "units of its own",
        }
    }

    /// How many make a byte, for the units that measure storage.
    pub fn in_a_byte(self) -> Option<f64> {
        match self {
            Unit::Bytes => Some(1.0),
            Unit::Nibbles => Some(2.0),
            Unit::Bits => Some(8.0),
            _ => None,
        }
    }
}

/// A claimed total. A whole one is an integer in JSON.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub struct Total(pub f64);

impl Serialize for Total {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 as u64 {
            whole if whole as f64 == self.0 => serializer.serialize_u64(whole),
            _ => serializer.serialize_f64(self.0),
        }
    }
}

impl fmt::Display for Total {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Claim {
    pub total: f64,
    /// None for a bare number, which is taken to be bytes or characters.
    pub unit: Option<Unit>,
    /// What the total is said to be the sum of: the code, and flags or the like. Empty if no sum.
    pub terms: Vec<f64>,
    /// The header's words leave it open whether this is an exact length: `score 354`, `~77 bytes`.
    pub is_vague: bool,
    /// The header also gives the total in bits or half bytes, so the program is stored more densely than it is shown.
    pub is_packed: bool,
    /// The 96 of `3 log256(96) ≈ 2.47 bytes`.
    pub alphabet: Option<u32>,
}

impl Claim {
    /// The total, if it is a number of whole bytes or characters.
    pub fn checkable(&self) -> Option<usize> {
        let is_plain = matches!(self.unit, None | Some(Unit::Bytes | Unit::Characters));
        (is_plain && self.total.fract() == 0.0).then_some(self.total as usize)
    }

    /// The part of the total that is said to be the code: the first term if it fits, else the largest.
    pub(crate) fn for_code(&self, length: f64) -> f64 {
        match self.terms.first() {
            Some(&first) if first == length => first,
            _ => (self.terms.iter().copied().reduce(f64::max)).unwrap_or(self.total),
        }
    }

    /// Whether the code is said to have this length. A fraction may be rounded up, or to the claim's own decimals.
    pub fn is_for(&self, length: f64) -> bool {
        let claimed = self.for_code(length);
        let written = claimed.to_string();
        match written.split_once('.') {
            None => claimed == (length - 1e-9).ceil(),
            Some((_, decimals)) => {
                (claimed - length).abs() < 0.999 * 0.1_f64.powi(decimals.len() as i32)
            }
        }
    }

    /// What the claim adds to the code for flags. Conventions differ, so it is taken as stated.
    pub fn surcharge(&self, length: f64) -> usize {
        (self.terms.iter().sum::<f64>() - self.for_code(length)).max(0.0) as usize
    }

    pub fn holds(&self, length: f64, flag_bytes: usize) -> bool {
        self.is_for(length) && self.total == self.for_code(length) + flag_bytes as f64
    }
}
