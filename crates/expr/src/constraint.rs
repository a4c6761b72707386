//! Represents the set of values that a hole may take in one row.

use super::arithmetic::{MIN_VALUE, UNDEFINED};

/// The constructors return `None` for an empty set, and normalise a set that has several representations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Constraint {
    /// An inclusive range.
    Between(i32, i32),
    Bits {
        mask: i32,
        bits: i32,
    },
    Residue {
        modulus: i32,
        remainder: i32,
    },
    Not(i32),
}

impl Constraint {
    pub(crate) const ANY: Constraint = Constraint::Between(MIN_VALUE, i32::MAX);

    pub(crate) fn exactly(value: i32) -> Constraint {
        Constraint::Between(value, value)
    }

    #[inline]
    pub(crate) fn between(min: i64, max: i64) -> Option<Constraint> {
        let (min, max) = (min.max(MIN_VALUE.into()), max.min(i32::MAX.into()));
        (min <= max).then_some(Constraint::Between(min as i32, max as i32))
    }

    #[inline]
    pub(crate) fn bits(mask: i32, bits: i32) -> Option<Constraint> {
        let bits = bits & mask;
        match mask {
            0 => Some(Constraint::ANY),
            _ if mask < 0 && !mask & (!mask).wrapping_add(1) == 0 => {
                Constraint::between(bits.into(), (bits | !mask).into())
            }
            _ => Some(Constraint::Bits { mask, bits }),
        }
    }

    pub(crate) fn residue(modulus: i64, remainder: i64) -> Option<Constraint> {
        match i32::try_from(modulus) {
            Ok(modulus) if modulus & (modulus - 1) == 0 => {
                Constraint::bits(modulus - 1, remainder as i32)
            }
            Ok(small) => Some(Constraint::Residue {
                modulus: small,
                remainder: remainder.rem_euclid(modulus) as i32,
            }),
            Err(_) => Some(Constraint::ANY),
        }
    }

    pub(crate) fn not(value: i64) -> Option<Constraint> {
        Some(i32::try_from(value).map_or(Constraint::ANY, Constraint::Not))
    }

    #[inline]
    pub(crate) fn contains(self, value: i32) -> bool {
        match self {
            Constraint::Between(min, max) => min <= value && value <= max,
            _ if value == UNDEFINED => false,
            Constraint::Bits { mask, bits } => value & mask == bits,
            Constraint::Residue { modulus, remainder } => value.rem_euclid(modulus) == remainder,
            Constraint::Not(other) => value != other,
        }
    }

    #[inline]
    pub(crate) fn single_value(self) -> Option<i32> {
        match self {
            Constraint::Between(min, max) if min == max => Some(min),
            _ => None,
        }
    }

    /// Returns a lower and an upper bound on the values.
    #[inline]
    pub(crate) fn min_max(self) -> (i64, i64) {
        match self {
            Constraint::Between(min, max) => (min.into(), max.into()),
            Constraint::Bits { mask, bits } if mask < 0 => (bits.into(), (bits | !mask).into()),
            _ => (MIN_VALUE.into(), i32::MAX.into()),
        }
    }

    /// The mask of the bits that all its values share, and those bits.
    #[inline]
    pub(crate) fn shared_bits(self) -> (i32, i32) {
        match self {
            Constraint::Bits { mask, bits } => (mask, bits),
            Constraint::Between(min, max) => {
                let mask = (-1i64 << (32 - (min ^ max).leading_zeros())) as i32;
                (mask, min & mask)
            }
            _ => (0, 0),
        }
    }

    /// Returns a modulus under which all the values have the same remainder, and that remainder.
    pub(crate) fn shared_residue(self) -> (i64, i64) {
        match self {
            Constraint::Residue { modulus, remainder } => (modulus.into(), remainder.into()),
            Constraint::Bits { mask, bits } => {
                let modulus = 1 << mask.trailing_ones();
                (modulus, i64::from(bits) & (modulus - 1))
            }
            _ => (1, 0),
        }
    }

    /// Returns tighter bounds on the values that lie from `min` to `max`, or `None` if there are none.
    pub(crate) fn within(self, min: i64, max: i64) -> Option<(i64, i64)> {
        let (min_max, (modulus, remainder)) = (self.min_max(), self.shared_residue());
        let (mut min, mut max) = (min.max(min_max.0), max.min(min_max.1));
        if modulus > 1 {
            min += (remainder - min).rem_euclid(modulus);
            max -= (max - remainder).rem_euclid(modulus);
        } else if let Constraint::Not(value) = self {
            min += i64::from(min == i64::from(value));
            max -= i64::from(max == i64::from(value));
        }
        (min <= max).then_some((min, max))
    }
}
