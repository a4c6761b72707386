//! Runs an operator backwards: from what is wanted of its result, and one operand, to what is wanted of the other.
//!
//! The set may be too large, since every find is also computed forwards. It is never too small.

use super::arithmetic::Function::*;
use super::arithmetic::{Arithmetic, LEAST, Side};
use super::want::Want;

const FAR: i64 = 1 << 31;

/// `None` if no value on the `hole` side would do.
#[inline]
pub(crate) fn invert(arithmetic: &Arithmetic, hole: Side, known: i32, want: Want) -> Option<Want> {
    let [least, most] = arithmetic.bounds(hole, known)?;
    let wanted = match (arithmetic.function, hole) {
        (Add, _) => moved(want, 1, -i64::from(known)),
        (Subtract, Side::Left) => moved(want, 1, known.into()),
        (Subtract, Side::Right) => moved(want, -1, known.into()),
        (BitXor, _) => flipped(want, known),
        _ => invert_lossy(arithmetic, hole, known, want),
    }?;
    match wanted {
        Want::Between(from, to) => Want::between(from.max(least).into(), to.min(most).into()),
        _ => Some(wanted),
    }
}

fn invert_lossy(arithmetic: &Arithmetic, hole: Side, known: i32, want: Want) -> Option<Want> {
    let (function, wide, (mask, bits)) =
        (arithmetic.function, i64::from(known), want.shared_bits());
    match (function, hole) {
        (Multiply, _) => factor(want, wide),
        (BitAnd, _) if known == 0 => any_if(want.has(0)),
        (BitAnd, _) => Want::bits(mask & known, bits).filter(|_| bits & !known == 0),
        (BitOr, _) => Want::bits(mask & !known, bits).filter(|_| known & mask & !bits == 0),
        (FloorDivide | TruncDivide | ExactDivide | FloorModulo | TruncModulo, Side::Left)
            if known == 0 =>
        {
            None
        }
        (FloorDivide | TruncDivide | ExactDivide, Side::Left) => dividend(arithmetic, want, wide),
        (FloorDivide | TruncDivide | ExactDivide, Side::Right) => divisor(want, wide),
        (FloorModulo | TruncModulo, Side::Left) => reduced(function == FloorModulo, want, wide),
        (FloorModulo | TruncModulo, Side::Right) => modulus(function == FloorModulo, want, wide),
        (ShiftLeft, Side::Left) => shifted(want, wide),
        (ShiftRight, Side::Left) => shifted(want, -wide),
        (WrappingShiftRight, Side::Left) => shifted(want, -(wide & 31)),
        (WrappingShiftLeft, Side::Left) => raised_bits(want, known as u32 & 31),
        (Power, Side::Left) => root(want, known),
        (Power | ShiftLeft | ShiftRight | WrappingShiftLeft | WrappingShiftRight, Side::Right) => {
            count(arithmetic, known, want)
        }
        (OrElse | AndThen, _) => chosen(function == OrElse, hole, known, want),
        _ => compared(arithmetic, hole, known, want),
    }
}

fn any_if(is_possible: bool) -> Option<Want> {
    is_possible.then_some(Want::ANY)
}

/// Each value times `sign`, plus `offset`.
#[inline]
fn moved(want: Want, sign: i64, offset: i64) -> Option<Want> {
    match want {
        Want::ANY => Some(want),
        Want::Not(value) => Want::not(i64::from(value) * sign + offset),
        Want::Residue { .. } | Want::Bits { mask: 0.., .. } => {
            let (modulus, rest) = want.shared_residue();
            Want::residue(modulus, rest * sign + offset)
        }
        _ => {
            let (a, b) = (want.hull().0 * sign + offset, want.hull().1 * sign + offset);
            Want::between(a.min(b), a.max(b))
        }
    }
}

#[inline]
fn flipped(want: Want, known: i32) -> Option<Want> {
    match want {
        Want::Not(value) => Some(Want::Not(value ^ known)),
        _ if known == -1 && !matches!(want, Want::Bits { .. }) => moved(want, -1, -1),
        _ => Want::bits(want.shared_bits().0, want.shared_bits().1 ^ known),
    }
}

fn factor(want: Want, known: i64) -> Option<Want> {
    match want {
        _ if known == 0 => any_if(want.has(0)),
        Want::Not(value) if i64::from(value) % known == 0 => Want::not(i64::from(value) / known),
        Want::ANY | Want::Not(_) => Some(Want::ANY),
        Want::Residue { .. } | Want::Bits { mask: 0.., .. } => {
            let (modulus, rest) = want.shared_residue();
            let (common, inverse) = euclid(known.rem_euclid(modulus), modulus);
            Want::residue(modulus / common, rest / common * inverse).filter(|_| rest % common == 0)
        }
        _ => {
            let (least, most) = if known > 0 {
                want.hull()
            } else {
                (-want.hull().1, -want.hull().0)
            };
            Want::between(
                -(-least).div_euclid(known.abs()),
                most.div_euclid(known.abs()),
            )
        }
    }
}

/// The greatest common divisor, and what `a` is multiplied by to leave that modulo `b`.
fn euclid(mut a: i64, mut b: i64) -> (i64, i64) {
    let (mut x, mut y) = (1, 0);
    while b != 0 {
        (a, b, x, y) = (b, a % b, y, x - a / b * y);
    }
    (a, x)
}

fn dividend(arithmetic: &Arithmetic, want: Want, divisor: i64) -> Option<Want> {
    let (a, b, slack) = (
        want.hull().0 * divisor,
        want.hull().1 * divisor,
        divisor.abs() - 1,
    );
    let (least, most) = (a.min(b), a.max(b));
    let (down, up) = match arithmetic.function {
        FloorDivide => (divisor < 0, divisor > 0),
        TruncDivide => (least <= 0, most >= 0),
        _ => (false, false),
    };
    Want::between(
        least - slack * i64::from(down),
        most + slack * i64::from(up),
    )
}

fn divisor(want: Want, dividend: i64) -> Option<Want> {
    let (least, most) = want.within(-dividend.abs(), dividend.abs())?;
    // The sizes of the quotient before it is rounded.
    let (sign, small, large) = match (least, most) {
        (1.., _) => (dividend.signum(), least, most + 1),
        (_, ..-1) => (-dividend.signum(), -most - 1, 1 - least),
        _ => return Some(Want::ANY),
    };
    moved(
        Want::between(dividend.abs() / large + 1, dividend.abs() / small)?,
        sign,
        0,
    )
}

fn reduced(is_floor: bool, want: Want, modulus: i64) -> Option<Want> {
    let top = modulus.abs() - 1;
    let (least, most) = want.within(
        if is_floor && modulus > 0 { 0 } else { -top },
        if is_floor && modulus < 0 { 0 } else { top },
    )?;
    match least == most {
        true => Want::residue(modulus.abs(), least),
        false => Some(Want::ANY),
    }
}

/// A modulus is larger than the rest, and divides what is taken away.
fn modulus(is_floor: bool, want: Want, dividend: i64) -> Option<Want> {
    let (least, most) = match is_floor {
        true => want.hull(),
        false => want.within(dividend.min(0), dividend.max(0))?,
    };
    let taken = if least == most && least != dividend {
        (dividend - least).abs()
    } else {
        FAR
    };
    match (least, most) {
        (1.., _) if is_floor => {
            Want::between(least + 1, taken).filter(|_| dividend < 0 || dividend >= least)
        }
        (_, ..0) if is_floor => {
            Want::between(-taken, most - 1).filter(|_| dividend > 0 || dividend <= most)
        }
        _ => Want::between(-taken, taken).filter(|_| least != most || taken > least.abs()),
    }
}

/// What gives `want` when it is shifted left by `count`.
fn shifted(want: Want, count: i64) -> Option<Want> {
    let distance = count.abs().min(31) as u32;
    match want {
        Want::Bits { .. } if count >= 0 => raised_bits(want, distance),
        _ if count >= 0 => factor(want, 1 << distance),
        Want::Bits { mask, bits } => Want::bits(mask << distance, bits << distance),
        _ => Want::between(
            want.hull().0 << distance,
            ((want.hull().1 + 1) << distance) - 1,
        ),
    }
}

fn raised_bits(want: Want, distance: u32) -> Option<Want> {
    let (mask, bits) = want.shared_bits();
    Want::bits((mask as u32 >> distance) as i32, bits >> distance)
        .filter(|_| bits.trailing_zeros() >= distance)
}

fn root(want: Want, exponent: i32) -> Option<Want> {
    match exponent {
        ..0 => None,
        0 => any_if(want.has(1)),
        1 => Some(want),
        _ => {
            let (least, most) = want.within(if exponent % 2 == 0 { 0 } else { -FAR }, FAR)?;
            let size = least.abs().max(most.abs());
            let root = (size as f64).powf(1.0 / f64::from(exponent)).round() as i64;
            Want::between(-root, root)
                .filter(|_| least != most || root.checked_pow(exponent as u32) == Some(size))
        }
    }
}

/// A shift's count or an exponent. Few of them differ in effect, so each is tried.
fn count(arithmetic: &Arithmetic, known: i32, want: Want) -> Option<Want> {
    let wraps = matches!(arithmetic.function, WrappingShiftLeft | WrappingShiftRight);
    let (from, to) = match arithmetic.function {
        _ if wraps => (0, 31),
        Power => (0, 33),
        _ => (arithmetic.right[0].max(-33), 33),
    };
    let mut results: [i32; 72] = std::array::from_fn(|at| from + at as i32);
    let results = &mut results[..(to - from + 1) as usize];
    arithmetic.apply_to_all(Side::Right, known, results);
    let first = from + results.iter().position(|&result| want.has(result))? as i32;
    let last = from + results.iter().rposition(|&result| want.has(result))? as i32;
    match wraps {
        true => Want::bits(if first == last { 31 } else { 0 }, first),
        false => Some(Want::Between(
            if first < -31 { LEAST } else { first },
            if last > 31 { i32::MAX } else { last },
        )),
    }
}

fn chosen(is_or: bool, hole: Side, known: i32, want: Want) -> Option<Want> {
    match hole {
        Side::Right if (known != 0) == is_or => any_if(want.has(known)),
        Side::Right => Some(want),
        Side::Left if is_or && want.has(known) => {
            Want::between(want.hull().0.min(0), want.hull().1.max(0))
        }
        Side::Left if is_or => Some(want).filter(|want| want.only() != Some(0)),
        Side::Left => match (want.has(0), want.has(known)) {
            (true, false) => Some(Want::exactly(0)),
            (false, true) => Some(Want::Not(0)),
            (both, _) => any_if(both),
        },
    }
}

/// For an operator that only asks whether the hole is below, at or above some value.
fn compared(arithmetic: &Arithmetic, hole: Side, known: i32, want: Want) -> Option<Want> {
    let pivot = if matches!(arithmetic.function, Or | And) {
        0
    } else {
        known
    };
    let suits = |step| want.has(arithmetic.apply(hole, known, pivot.saturating_add(step)));
    let (below, at, above, pivot) = (suits(-1), suits(0), suits(1), i64::from(pivot));
    match (below, at, above) {
        (true, false, true) => Want::not(pivot),
        _ => Want::between(
            if below { -FAR } else { pivot + i64::from(!at) },
            if above { FAR } else { pivot - i64::from(!at) },
        ),
    }
}
