//! Inverts operators: from a constraint on the result and one known operand, it derives a constraint on the other.
//!
//! The derived constraint may allow too much, because every match is also evaluated forwards. It never allows too
//! little.

use super::arithmetic::Function::*;
use super::arithmetic::{Arithmetic, MIN_VALUE, Side};
use super::constraint::Constraint;

const INFINITY: i64 = 1 << 31;

/// Returns `None` if no value on the `hole` side can meet the constraint.
#[inline]
pub(crate) fn invert(
    arithmetic: &Arithmetic,
    hole: Side,
    known: i32,
    constraint: Constraint,
) -> Option<Constraint> {
    let [min, max] = arithmetic.bounds(hole, known)?;
    let inverted = match (arithmetic.function, hole) {
        (Add, _) => affine(constraint, 1, -i64::from(known)),
        (Subtract, Side::Left) => affine(constraint, 1, known.into()),
        (Subtract, Side::Right) => affine(constraint, -1, known.into()),
        (BitXor, _) => invert_xor(constraint, known),
        _ => invert_lossy(arithmetic, hole, known, constraint),
    }?;
    match inverted {
        Constraint::Between(from, to) => {
            Constraint::between(from.max(min).into(), to.min(max).into())
        }
        _ => Some(inverted),
    }
}

fn invert_lossy(
    arithmetic: &Arithmetic,
    hole: Side,
    known: i32,
    constraint: Constraint,
) -> Option<Constraint> {
    let function = arithmetic.function;
    let wide = i64::from(known);
    let (mask, bits) = constraint.shared_bits();
    match (function, hole) {
        (Multiply, _) => invert_multiply(constraint, wide),
        (BitAnd, _) if known == 0 => any_if(constraint.contains(0)),
        (BitAnd, _) => Constraint::bits(mask & known, bits).filter(|_| bits & !known == 0),
        (BitOr, _) => Constraint::bits(mask & !known, bits).filter(|_| known & mask & !bits == 0),
        (FloorDivide | TruncDivide | ExactDivide | FloorModulo | TruncModulo, Side::Left)
            if known == 0 =>
        {
            None
        }
        (FloorDivide | TruncDivide | ExactDivide, Side::Left) => {
            dividend(arithmetic, constraint, wide)
        }
        (FloorDivide | TruncDivide | ExactDivide, Side::Right) => divisor(constraint, wide),
        (FloorModulo | TruncModulo, Side::Left) => {
            invert_modulo(function == FloorModulo, constraint, wide)
        }
        (FloorModulo | TruncModulo, Side::Right) => {
            modulus(function == FloorModulo, constraint, wide)
        }
        (ShiftLeft, Side::Left) => invert_shift(constraint, wide),
        (ShiftRight, Side::Left) => invert_shift(constraint, -wide),
        (WrappingShiftRight, Side::Left) => invert_shift(constraint, -(wide & 31)),
        (WrappingShiftLeft, Side::Left) => invert_shift_bits(constraint, known as u32 & 31),
        (Power, Side::Left) => root(constraint, known),
        (Power | ShiftLeft | ShiftRight | WrappingShiftLeft | WrappingShiftRight, Side::Right) => {
            count(arithmetic, known, constraint)
        }
        (OrElse | AndThen, _) => invert_short_circuit(function == OrElse, hole, known, constraint),
        _ => invert_comparison(arithmetic, hole, known, constraint),
    }
}

fn any_if(is_possible: bool) -> Option<Constraint> {
    is_possible.then_some(Constraint::ANY)
}

/// Multiplies each allowed value by `sign`, and adds `offset`.
#[inline]
fn affine(constraint: Constraint, sign: i64, offset: i64) -> Option<Constraint> {
    match constraint {
        Constraint::ANY => Some(constraint),
        Constraint::Not(value) => Constraint::not(i64::from(value) * sign + offset),
        Constraint::Residue { .. } | Constraint::Bits { mask: 0.., .. } => {
            let (modulus, remainder) = constraint.shared_residue();
            Constraint::residue(modulus, remainder * sign + offset)
        }
        _ => {
            let (a, b) = (
                constraint.min_max().0 * sign + offset,
                constraint.min_max().1 * sign + offset,
            );
            Constraint::between(a.min(b), a.max(b))
        }
    }
}

#[inline]
fn invert_xor(constraint: Constraint, known: i32) -> Option<Constraint> {
    match constraint {
        Constraint::Not(value) => Some(Constraint::Not(value ^ known)),
        _ if known == -1 && !matches!(constraint, Constraint::Bits { .. }) => {
            affine(constraint, -1, -1)
        }
        _ => Constraint::bits(
            constraint.shared_bits().0,
            constraint.shared_bits().1 ^ known,
        ),
    }
}

fn invert_multiply(constraint: Constraint, known: i64) -> Option<Constraint> {
    match constraint {
        _ if known == 0 => any_if(constraint.contains(0)),
        Constraint::Not(value) if i64::from(value) % known == 0 => {
            Constraint::not(i64::from(value) / known)
        }
        Constraint::ANY | Constraint::Not(_) => Some(Constraint::ANY),
        Constraint::Residue { .. } | Constraint::Bits { mask: 0.., .. } => {
            let (modulus, remainder) = constraint.shared_residue();
            let (common, inverse) = extended_gcd(known.rem_euclid(modulus), modulus);
            Constraint::residue(modulus / common, remainder / common * inverse)
                .filter(|_| remainder % common == 0)
        }
        _ => {
            let (min, max) = if known > 0 {
                constraint.min_max()
            } else {
                (-constraint.min_max().1, -constraint.min_max().0)
            };
            Constraint::between(-(-min).div_euclid(known.abs()), max.div_euclid(known.abs()))
        }
    }
}

/// Returns the greatest common divisor `g`, and an `x` such that `a * x` is congruent to `g` modulo `b`.
fn extended_gcd(mut a: i64, mut b: i64) -> (i64, i64) {
    let (mut x, mut y) = (1, 0);
    while b != 0 {
        (a, b, x, y) = (b, a % b, y, x - a / b * y);
    }
    (a, x)
}

fn dividend(arithmetic: &Arithmetic, constraint: Constraint, divisor: i64) -> Option<Constraint> {
    let a = constraint.min_max().0 * divisor;
    let b = constraint.min_max().1 * divisor;
    let slack = divisor.abs() - 1;
    let (min, max) = (a.min(b), a.max(b));
    let (down, up) = match arithmetic.function {
        FloorDivide => (divisor < 0, divisor > 0),
        TruncDivide => (min <= 0, max >= 0),
        _ => (false, false),
    };
    Constraint::between(min - slack * i64::from(down), max + slack * i64::from(up))
}

fn divisor(constraint: Constraint, dividend: i64) -> Option<Constraint> {
    let (min, max) = constraint.within(-dividend.abs(), dividend.abs())?;
    // `small` and `large` bound the magnitude of the quotient before rounding.
    let (sign, small, large) = match (min, max) {
        (1.., _) => (dividend.signum(), min, max + 1),
        (_, ..-1) => (-dividend.signum(), -max - 1, 1 - min),
        _ => return Some(Constraint::ANY),
    };
    affine(
        Constraint::between(dividend.abs() / large + 1, dividend.abs() / small)?,
        sign,
        0,
    )
}

fn invert_modulo(is_floor: bool, constraint: Constraint, modulus: i64) -> Option<Constraint> {
    let top = modulus.abs() - 1;
    let (min, max) = constraint.within(
        if is_floor && modulus > 0 { 0 } else { -top },
        if is_floor && modulus < 0 { 0 } else { top },
    )?;
    match min == max {
        true => Constraint::residue(modulus.abs(), min),
        false => Some(Constraint::ANY),
    }
}

/// A modulus must be larger than the remainder, and must divide the dividend minus the remainder.
fn modulus(is_floor: bool, constraint: Constraint, dividend: i64) -> Option<Constraint> {
    let (min, max) = match is_floor {
        true => constraint.min_max(),
        false => constraint.within(dividend.min(0), dividend.max(0))?,
    };
    let taken = if min == max && min != dividend {
        (dividend - min).abs()
    } else {
        INFINITY
    };
    match (min, max) {
        (1.., _) if is_floor => {
            Constraint::between(min + 1, taken).filter(|_| dividend < 0 || dividend >= min)
        }
        (_, ..0) if is_floor => {
            Constraint::between(-taken, max - 1).filter(|_| dividend > 0 || dividend <= max)
        }
        _ => Constraint::between(-taken, taken).filter(|_| min != max || taken > min.abs()),
    }
}

/// Returns the values that meet `constraint` after a left shift by `count`.
fn invert_shift(constraint: Constraint, count: i64) -> Option<Constraint> {
    let distance = count.abs().min(31) as u32;
    match constraint {
        Constraint::Bits { .. } if count >= 0 => invert_shift_bits(constraint, distance),
        _ if count >= 0 => invert_multiply(constraint, 1 << distance),
        Constraint::Bits { mask, bits } => Constraint::bits(mask << distance, bits << distance),
        _ => Constraint::between(
            constraint.min_max().0 << distance,
            ((constraint.min_max().1 + 1) << distance) - 1,
        ),
    }
}

fn invert_shift_bits(constraint: Constraint, distance: u32) -> Option<Constraint> {
    let (mask, bits) = constraint.shared_bits();
    Constraint::bits((mask as u32 >> distance) as i32, bits >> distance)
        .filter(|_| bits.trailing_zeros() >= distance)
}

fn root(constraint: Constraint, exponent: i32) -> Option<Constraint> {
    match exponent {
        ..0 => None,
        0 => any_if(constraint.contains(1)),
        1 => Some(constraint),
        _ => {
            let (min, max) =
                constraint.within(if exponent % 2 == 0 { 0 } else { -INFINITY }, INFINITY)?;
            let size = min.abs().max(max.abs());
            let root = (size as f64).powf(1.0 / f64::from(exponent)).round() as i64;
            Constraint::between(-root, root)
                .filter(|_| min != max || root.checked_pow(exponent as u32) == Some(size))
        }
    }
}

/// Solves for a shift count or an exponent. Only a few values have different effects, so each is tried.
fn count(arithmetic: &Arithmetic, known: i32, constraint: Constraint) -> Option<Constraint> {
    let wraps = matches!(arithmetic.function, WrappingShiftLeft | WrappingShiftRight);
    let (from, to) = match arithmetic.function {
        _ if wraps => (0, 31),
        Power => (0, 33),
        _ => (arithmetic.right[0].max(-33), 33),
    };
    let mut results: [i32; 72] = std::array::from_fn(|at| from + at as i32);
    let results = &mut results[..(to - from + 1) as usize];
    arithmetic.apply_to_all(Side::Right, known, results);
    let first = from
        + results
            .iter()
            .position(|&result| constraint.contains(result))? as i32;
    let last = from
        + results
            .iter()
            .rposition(|&result| constraint.contains(result))? as i32;
    match wraps {
        true => Constraint::bits(if first == last { 31 } else { 0 }, first),
        false => Some(Constraint::Between(
            if first < -31 { MIN_VALUE } else { first },
            if last > 31 { i32::MAX } else { last },
        )),
    }
}

fn invert_short_circuit(
    is_or: bool,
    hole: Side,
    known: i32,
    constraint: Constraint,
) -> Option<Constraint> {
    match hole {
        Side::Right if (known != 0) == is_or => any_if(constraint.contains(known)),
        Side::Right => Some(constraint),
        Side::Left if is_or && constraint.contains(known) => {
            Constraint::between(constraint.min_max().0.min(0), constraint.min_max().1.max(0))
        }
        Side::Left if is_or => {
            Some(constraint).filter(|constraint| constraint.single_value() != Some(0))
        }
        Side::Left => match (constraint.contains(0), constraint.contains(known)) {
            (true, false) => Some(Constraint::exactly(0)),
            (false, true) => Some(Constraint::Not(0)),
            (both, _) => any_if(both),
        },
    }
}

/// Inverts an operator whose result depends only on whether the hole is below, at or above some value.
fn invert_comparison(
    arithmetic: &Arithmetic,
    hole: Side,
    known: i32,
    constraint: Constraint,
) -> Option<Constraint> {
    let pivot = if matches!(arithmetic.function, Or | And) {
        0
    } else {
        known
    };
    let is_allowed =
        |step| constraint.contains(arithmetic.apply(hole, known, pivot.saturating_add(step)));
    let (below, at, above, pivot) = (
        is_allowed(-1),
        is_allowed(0),
        is_allowed(1),
        i64::from(pivot),
    );
    match (below, at, above) {
        (true, false, true) => Constraint::not(pivot),
        _ => Constraint::between(
            if below {
                -INFINITY
            } else {
                pivot + i64::from(!at)
            },
            if above {
                INFINITY
            } else {
                pivot - i64::from(!at)
            },
        ),
    }
}
