//! The set of values that one row would accept from a hole.

use super::arithmetic::{LEAST, UNDEFINED};

/// The constructors give `None` for an empty set, and one spelling to a set that has several.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Want {
    /// From the first to the second, with both.
    Between(i32, i32),
    Bits {
        mask: i32,
        bits: i32,
    },
    Residue {
        modulus: i32,
        rest: i32,
    },
    Not(i32),
}

impl Want {
    pub(crate) const ANY: Want = Want::Between(LEAST, i32::MAX);

    pub(crate) fn exactly(value: i32) -> Want {
        Want::Between(value, value)
    }

    #[inline]
    pub(crate) fn between(least: i64, most: i64) -> Option<Want> {
        let (least, most) = (least.max(LEAST.into()), most.min(i32::MAX.into()));
        (least <= most).then_some(Want::Between(least as i32, most as i32))
    }

    #[inline]
    pub(crate) fn bits(mask: i32, bits: i32) -> Option<Want> {
        let bits = bits & mask;
        match mask {
            0 => Some(Want::ANY),
            _ if mask < 0 && !mask & (!mask).wrapping_add(1) == 0 => {
                Want::between(bits.into(), (bits | !mask).into())
            }
            _ => Some(Want::Bits { mask, bits }),
        }
    }

    pub(crate) fn residue(modulus: i64, rest: i64) -> Option<Want> {
        match i32::try_from(modulus) {
            Ok(modulus) if modulus & (modulus - 1) == 0 => Want::bits(modulus - 1, rest as i32),
            Ok(small) => Some(Want::Residue {
                modulus: small,
                rest: rest.rem_euclid(modulus) as i32,
            }),
            Err(_) => Some(Want::ANY),
        }
    }

    pub(crate) fn not(value: i64) -> Option<Want> {
        Some(i32::try_from(value).map_or(Want::ANY, Want::Not))
    }

    #[inline]
    pub(crate) fn has(self, value: i32) -> bool {
        match self {
            Want::Between(least, most) => least <= value && value <= most,
            _ if value == UNDEFINED => false,
            Want::Bits { mask, bits } => value & mask == bits,
            Want::Residue { modulus, rest } => value.rem_euclid(modulus) == rest,
            Want::Not(other) => value != other,
        }
    }

    #[inline]
    pub(crate) fn only(self) -> Option<i32> {
        match self {
            Want::Between(least, most) if least == most => Some(least),
            _ => None,
        }
    }

    /// Bounds on its values.
    #[inline]
    pub(crate) fn hull(self) -> (i64, i64) {
        match self {
            Want::Between(least, most) => (least.into(), most.into()),
            Want::Bits { mask, bits } if mask < 0 => (bits.into(), (bits | !mask).into()),
            _ => (LEAST.into(), i32::MAX.into()),
        }
    }

    /// The mask of the bits that all its values share, and those bits.
    #[inline]
    pub(crate) fn shared_bits(self) -> (i32, i32) {
        match self {
            Want::Bits { mask, bits } => (mask, bits),
            Want::Between(least, most) => {
                let mask = (-1i64 << (32 - (least ^ most).leading_zeros())) as i32;
                (mask, least & mask)
            }
            _ => (0, 0),
        }
    }

    /// A modulus under which all its values leave the same rest, and that rest.
    pub(crate) fn shared_residue(self) -> (i64, i64) {
        match self {
            Want::Residue { modulus, rest } => (modulus.into(), rest.into()),
            Want::Bits { mask, bits } => {
                let modulus = 1 << mask.trailing_ones();
                (modulus, i64::from(bits) & (modulus - 1))
            }
            _ => (1, 0),
        }
    }

    /// Tighter bounds on those of its values that lie from `least` to `most`.
    pub(crate) fn within(self, least: i64, most: i64) -> Option<(i64, i64)> {
        let (hull, (modulus, rest)) = (self.hull(), self.shared_residue());
        let (mut least, mut most) = (least.max(hull.0), most.min(hull.1));
        if modulus > 1 {
            least += (rest - least).rem_euclid(modulus);
            most -= (most - rest).rem_euclid(modulus);
        } else if let Want::Not(value) = self {
            least += i64::from(least == i64::from(value));
            most -= i64::from(most == i64::from(value));
        }
        (least <= most).then_some((least, most))
    }
}
