//! Evaluates operators, on one value or on a slice. The search spends most of its time here, so the code avoids
//! branches and integer division, which the compiler cannot vectorise.

use multiversion::multiversion;
use serde::Deserialize;

/// Stands for an error, or a value that does not fit in 32 bits. Anything computed from it is undefined too.
pub(crate) const UNDEFINED: i32 = i32::MIN;
pub(crate) const MIN_VALUE: i32 = -i32::MAX;

/// Which operand varies, or is the hole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Left,
    Right,
}

/// Declares `Function`, and `map` with a separate loop for each function so that the compiler can vectorise it.
macro_rules! functions {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
        #[serde(rename_all = "kebab-case")]
        pub(crate) enum Function {
            $($(#[$doc])* $name,)*
        }

        #[multiversion(targets("x86_64+avx2+fma", "x86_64+sse4.1"))]
        fn map(function: Function, side: Side, known: i32, min: i32, max: i32, values: &mut [i32]) {
            match (function, side) {
                $((Function::$name, Side::Left) => for value in values {
                    let result = Function::$name.apply(*value, known);
                    *value = only_if((min <= *value) & (*value <= max), result);
                }
                (Function::$name, Side::Right) => for value in values {
                    let result = Function::$name.apply(known, *value);
                    *value = only_if((min <= *value) & (*value <= max), result);
                })*
            }
        }
    };
}

functions! {
    Add,
    Subtract,
    Multiply,
    FloorDivide,
    TruncDivide,
    /// Undefined where it would leave a fraction.
    ExactDivide,
    FloorModulo,
    TruncModulo,
    Power,
    /// A negative count shifts the other way.
    ShiftLeft,
    ShiftRight,
    /// The count is taken modulo 32, and bits fall off the top.
    WrappingShiftLeft,
    WrappingShiftRight,
    BitAnd,
    BitOr,
    BitXor,
    Less,
    Greater,
    AtMost,
    Equal,
    Unequal,
    /// -1, 0 or 1.
    Compare,
    /// `OrElse` and `AndThen` return one of their operands.
    OrElse,
    AndThen,
    /// `Or` and `And` return 0 or 1.
    Or,
    And,
}

impl Function {
    #[inline(always)]
    fn apply(self, a: i32, b: i32) -> i32 {
        use Function::*;
        match self {
            Add => only_if(
                (a ^ a.wrapping_add(b)) & (b ^ a.wrapping_add(b)) >= 0,
                a.wrapping_add(b),
            ),
            Subtract => only_if((a ^ b) & (a ^ a.wrapping_sub(b)) >= 0, a.wrapping_sub(b)),
            Multiply => multiply(a, b),
            FloorDivide => only_if(b != 0, floor_divide(a, b)),
            TruncDivide => only_if(b != 0, trunc_divide(a, b)),
            ExactDivide => only_if(
                (b != 0) & (remainder(a, b, trunc_divide(a, b)) == 0),
                trunc_divide(a, b),
            ),
            FloorModulo => only_if(b != 0, remainder(a, b, floor_divide(a, b))),
            TruncModulo => only_if(b != 0, remainder(a, b, trunc_divide(a, b))),
            Power => power(a, b),
            ShiftLeft => shift_left(a, b),
            ShiftRight => shift_left(a, b.wrapping_neg()),
            WrappingShiftLeft => a.wrapping_shl(b as u32),
            WrappingShiftRight => a.wrapping_shr(b as u32),
            BitAnd => a & b,
            BitOr => a | b,
            BitXor => a ^ b,
            Less => i32::from(a < b),
            Greater => i32::from(a > b),
            AtMost => i32::from(a <= b),
            Equal => i32::from(a == b),
            Unequal => i32::from(a != b),
            Compare => i32::from(a > b) - i32::from(a < b),
            OrElse if a != 0 => a,
            AndThen if a == 0 => a,
            OrElse | AndThen => b,
            Or => i32::from((a != 0) | (b != 0)),
            And => i32::from((a != 0) & (b != 0)),
        }
    }

    pub(crate) fn gives_truth(self) -> bool {
        use Function::*;
        matches!(self, Less | Greater | AtMost | Equal | Unequal | Or | And)
    }
}

#[inline(always)]
fn only_if(is_defined: bool, value: i32) -> i32 {
    if is_defined { value } else { UNDEFINED }
}

#[inline(always)]
fn multiply(a: i32, b: i32) -> i32 {
    // A little under 2^31, to allow for rounding.
    only_if((a as f32 * b as f32).abs() < 2.147_483e9, a.wrapping_mul(b))
}

/// Divides in floating point. Adding a half keeps the reciprocal's rounding error from changing the result.
#[inline(always)]
fn floor_divide(a: i32, b: i32) -> i32 {
    let (a, b) = (f64::from(a), f64::from(b));
    to_integer(((a + 0.5f64.copysign(b)) * (1.0 / b)).floor())
}

#[inline(always)]
fn trunc_divide(a: i32, b: i32) -> i32 {
    let (a, b) = (f64::from(a), f64::from(b));
    to_integer(((a + 0.5f64.copysign(a)) * (1.0 / b)).trunc())
}

/// Adding 1.5 × 2^52 leaves the integer in the low bits. `as` would saturate, which does not vectorise.
#[inline(always)]
fn to_integer(value: f64) -> i32 {
    (value + 6_755_399_441_055_744.0).to_bits() as i32
}

#[inline(always)]
fn remainder(a: i32, b: i32, quotient: i32) -> i32 {
    a.wrapping_sub(quotient.wrapping_mul(b))
}

#[inline(always)]
fn power(base: i32, exponent: i32) -> i32 {
    let (mut result, mut square) = (1.0, f64::from(base));
    for bit in 0..5 {
        result *= if exponent >> bit & 1 == 1 {
            square
        } else {
            1.0
        };
        square *= square;
    }
    // Only -1, 0 and 1 survive a higher exponent.
    result *= if exponent > 31 { square } else { 1.0 };
    only_if(
        (exponent >= 0) & (result.abs() <= f64::from(i32::MAX)),
        to_integer(result),
    )
}

#[inline(always)]
fn shift_left(a: i32, count: i32) -> i32 {
    let distance = count.unsigned_abs().min(31);
    let raised = a.wrapping_shl(distance);
    match count < 0 {
        true => a.wrapping_shr(distance),
        false => only_if(raised.wrapping_shr(distance) == a, raised),
    }
}

/// A function, with the minimum and maximum that each operand may have.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Arithmetic {
    pub(crate) function: Function,
    pub(crate) left: [i32; 2],
    pub(crate) right: [i32; 2],
}

impl Arithmetic {
    pub(crate) fn unbounded(function: Function) -> Arithmetic {
        let all = [MIN_VALUE, i32::MAX];
        Arithmetic {
            function,
            left: all,
            right: all,
        }
    }

    /// Returns the bounds of the operand on `side`, or `None` if `known` is outside the other operand's bounds.
    #[inline]
    pub(crate) fn bounds(&self, side: Side, known: i32) -> Option<[i32; 2]> {
        let (own, [min, max]) = match side {
            Side::Left => (self.left, self.right),
            Side::Right => (self.right, self.left),
        };
        (min <= known && known <= max).then_some(own)
    }

    /// The result with `value` on `side`, and `known` on the other.
    pub(crate) fn apply(&self, side: Side, known: i32, value: i32) -> i32 {
        match (self.bounds(side, known), side) {
            (Some([min, max]), _) if value < min || max < value => UNDEFINED,
            (Some(_), Side::Left) => self.function.apply(value, known),
            (Some(_), Side::Right) => self.function.apply(known, value),
            (None, _) => UNDEFINED,
        }
    }

    pub(crate) fn apply_to_all(&self, side: Side, known: i32, values: &mut [i32]) {
        match self.bounds(side, known) {
            Some([min, max]) => map(self.function, side, known, min, max, values),
            None => values.fill(UNDEFINED),
        }
    }
}
