//! The score that a posted answer claims, and whether a measured length confirms it.

use std::fmt;

use serde::{Deserialize, Serialize, Serializer};

/// The unit of a claimed score.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Unit {
    /// Bytes, in the language's own encoding.
    Bytes,
    /// Unicode code points.
    #[serde(rename = "chars")]
    Characters,
    /// Eighths of a byte.
    Bits,
    /// Half bytes.
    Nibbles,
    /// Keys pressed in an editor.
    Keystrokes,
    /// Tokens, codels and other units that cannot be counted from the text of a program.
    Other,
}

impl Unit {
    /// The unit's name in messages.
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

    /// The number of these units in a byte, if the unit measures storage.
    pub fn per_byte(self) -> Option<f64> {
        match self {
            Unit::Bytes => Some(1.0),
            Unit::Nibbles => Some(2.0),
            Unit::Bits => Some(8.0),
            _ => None,
        }
    }
}

/// A claimed total. A whole number is serialised as an integer.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub struct ClaimedTotal(pub f64);

impl Serialize for ClaimedTotal {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 as u64 {
            whole if whole as f64 == self.0 => serializer.serialize_u64(whole),
            _ => serializer.serialize_f64(self.0),
        }
    }
}

impl fmt::Display for ClaimedTotal {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// The score in the header of a posted answer.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Claim {
    /// The whole score, with any surcharge for flags.
    pub total: f64,
    /// `None` for a bare number, which may mean bytes or characters.
    pub unit: Option<Unit>,
    /// The terms if the score is written as a sum, such as code plus flags. Otherwise empty.
    pub terms: Vec<f64>,
    /// Whether the header names flags, which a term of the sum then pays for.
    pub has_flags: bool,
    /// Whether the header may not mean an exact length, as in `score 354` or `~77 bytes`.
    pub is_vague: bool,
    /// Whether the header also gives bits or half bytes, which implies a denser encoding than the post shows.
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

    /// The part of the total that is said to be the code: the whole sum if that fits, as when one term is an import,
    /// or else the first term if it fits, or else the largest.
    pub(crate) fn code_term(&self, length: f64) -> f64 {
        match self.terms.first() {
            _ if self.total == length && !self.has_flags => self.total,
            Some(&first) if first == length => first,
            _ => (self.terms.iter().copied().reduce(f64::max)).unwrap_or(self.total),
        }
    }

    /// Whether the claim gives the code this length. A fraction may be rounded up, or to the claim's own decimals.
    pub fn matches_code_length(&self, length: f64) -> bool {
        let claimed = self.code_term(length);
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
        (self.terms.iter().sum::<f64>() - self.code_term(length)).max(0.0) as usize
    }

    /// Whether both the code's length and the total with `flag_bytes` are as claimed.
    pub fn holds(&self, length: f64, flag_bytes: usize) -> bool {
        self.matches_code_length(length) && self.total == self.code_term(length) + flag_bytes as f64
    }
}
