//! Compares numbers as they are written, at any length.

/// From this magnitude on, a float cannot represent every integer.
const EXACT_INTEGER_LIMIT: f64 = (1u64 << 53) as f64;
/// The maximum number of significant digits in the exact value of a float.
const FLOAT_DIGITS: usize = 767;

/// Whether two numbers are the same. A printed float stands for that float: it equals an integer only if it
/// is exactly that integer, and a longer fraction if no float is nearer to it.
pub fn equal(expected: &str, got: &str) -> bool {
    let (Some(a), Some(b)) = (Decimal::parse(expected), Decimal::parse(got)) else {
        return expected == got
            || non_finite_name(expected).is_some_and(|named| Some(named) == non_finite_name(got));
    };
    let stands_for = |float: f64, text: &str, number: &Decimal| {
        if is_integer(text) || float == 0.0 || float.abs() >= EXACT_INTEGER_LIMIT {
            Decimal::of(float, FLOAT_DIGITS).as_ref() == Some(number)
        } else {
            text.parse() == Ok(float)
        }
    };
    match (a.as_float(expected), b.as_float(got)) {
        (Some(a), Some(b)) => a == b,
        (None, Some(float)) => stands_for(float, expected, &a),
        (Some(float), None) => a == b || stands_for(float, got, &b),
        (None, None) => a == b,
    }
}

/// The absolute and the relative error of `got`. `None` unless both texts are finite numbers.
pub fn errors(expected: &str, got: &str) -> Option<[f64; 2]> {
    let (a, b) = (Decimal::parse(expected)?, Decimal::parse(got)?);
    if a == b {
        return Some([0.0; 2]);
    }
    let (difference, place) = a.distance(&b);
    let (size, size_place) = a.distance(&Decimal::ZERO);
    let scaled = |place: i64| format!("{difference}e{place}").parse::<f64>().ok();
    Some([scaled(place)?, scaled(place - size_place)? / size as f64])
}

/// The canonical spelling of an infinity or NaN.
fn non_finite_name(text: &str) -> Option<String> {
    let float: f64 = text.parse().ok()?;
    text.ends_with(char::is_alphabetic)
        .then(|| float.to_string())
}

/// Whether the text of a number has no fraction and no exponent.
pub fn is_integer(text: &str) -> bool {
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    digits.bytes().all(|byte| byte.is_ascii_digit())
}

/// A finite number in canonical form, so that equal numbers compare equal.
#[derive(PartialEq)]
struct Decimal {
    negative: bool,
    /// ASCII digits, without leading or trailing zeros.
    digits: Vec<u8>,
    /// The power of ten of the first digit.
    exponent: i64,
}

impl Decimal {
    const ZERO: Decimal = Decimal {
        negative: false,
        digits: Vec::new(),
        exponent: i32::MIN as i64,
    };

    fn parse(text: &str) -> Option<Decimal> {
        let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
        let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let all = [whole, fraction].concat();
        if all.is_empty() || !all.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let exponent = i64::from(exponent.parse::<i32>().ok()?);
        Some(match all.find(|digit| digit != '0') {
            None => Decimal::ZERO,
            Some(zeros) => Decimal {
                negative: text.starts_with('-'),
                digits: all.trim_matches('0').into(),
                exponent: exponent + whole.len() as i64 - zeros as i64 - 1,
            },
        })
    }

    fn of(float: f64, digits: usize) -> Option<Decimal> {
        Decimal::parse(&format!("{float:.*e}", digits.clamp(1, FLOAT_DIGITS) - 1))
    }

    /// The float that prints as `text` at some precision, if there is one.
    fn as_float(&self, text: &str) -> Option<f64> {
        let float: f64 = text.parse().ok().filter(|_| !is_integer(text))?;
        let prints = [
            Decimal::of(float, self.digits.len()),
            Decimal::parse(&format!("{float:e}")),
        ];
        prints
            .iter()
            .flatten()
            .any(|print| print == self)
            .then_some(float)
    }

    /// The leading digits of the difference, and the power of ten of the last of them.
    fn distance(&self, other: &Decimal) -> (i64, i64) {
        let digit = |number: &Decimal, place: i64| {
            let found = usize::try_from(number.exponent - place)
                .ok()
                .and_then(|at| number.digits.get(at));
            found.map_or(0, |digit| i64::from(digit - b'0')) * if number.negative { -1 } else { 1 }
        };
        let has_more = |number: &Decimal, place: i64| {
            !number.digits.is_empty() && place > number.exponent + 1 - number.digits.len() as i64
        };
        let (mut difference, mut place) = (0i64, self.exponent.max(other.exponent) + 1);
        while difference.abs() < 10i64.pow(17) && (has_more(self, place) || has_more(other, place))
        {
            place -= 1;
            difference = difference * 10 + digit(self, place) - digit(other, place);
        }
        (difference.abs(), place)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn a_float_equals_only_what_it_stands_for() {
        for (a, b, same) in [
            ("3", "3.0", true),
            ("300", "3E+2", true),
            ("0", "-0.0", true),
            ("0", "-0", true),
            ("1180591620717411303424", "1.1805916207174113e+21", true),
            ("1e23", "9.9999999999999992e22", true),
            ("0.1", "0.10000000000000001", true),
            ("0.3333333333333333", "0.33333333333333333333333", true),
            (
                "500000000001500000000001",
                "500000000001500000000001.0",
                true,
            ),
            ("Infinity", "inf", true),
            ("NaN", "-nan", true),
            ("500000000001500000000001", "5.000000000015e+23", false),
            ("9007199254740993", "9007199254740992.0", false),
            ("9007199254740993.0", "9007199254740992.0", false),
            ("1", "1.00000000000000000001", false),
            (
                "0.12345678901234567890123",
                "0.12345678901234567890124",
                false,
            ),
            ("0.3", "0.30000000000000004", false),
            ("1e400", "inf", false),
            ("1e400", "1e401", false),
            ("1e-400", "0.0", false),
            ("1e9999999999", "2e9999999999", false),
            ("inf", "-inf", false),
        ] {
            assert_eq!((equal(a, b), equal(b, a)), (same, same), "{a} {b}");
        }
        let power = format!("1{}", "0".repeat(23));
        assert!(!equal(&power, "1e23") && equal("1e23", &power));
    }

    #[test]
    fn errors_are_exact_past_the_range_of_floats() {
        let long = |first: &str, last: &str| format!("{first}{}{last}", "0".repeat(5000));
        assert_eq!(errors(&long("1", "1"), &long("1", "4")), Some([3.0, 0.0]));
        assert_eq!(
            errors(&long("2", ""), &long("3", "")),
            Some([f64::INFINITY, 0.5])
        );
        assert_eq!(errors("1", "1.1"), Some([0.1, 0.1]));
        assert_eq!(errors("0", "-1e-9"), Some([1e-9, f64::INFINITY]));
        assert_eq!(errors("1", "1e2000000000"), Some([f64::INFINITY; 2]));
        assert_eq!(errors("inf", "inf"), None);
    }

    proptest! {
        #[test]
        fn integers_compare_as_integers(a in any::<i64>(), step in -2..3i128) {
            let (a, b) = (i128::from(a), i128::from(a) + step);
            prop_assert_eq!(errors(&a.to_string(), &b.to_string()).unwrap()[0], step.abs() as f64);
            prop_assert_eq!(equal(&a.to_string(), &format!("{:?}", b as f64)), a == b as f64 as i128);
        }

        #[test]
        fn every_print_of_a_float_is_that_float(float in prop::num::f64::NORMAL, digits in 16..40usize) {
            prop_assert!(equal(&format!("{float:?}"), &format!("{float:.digits$e}")), "{}", float);
            prop_assert!(!equal(&format!("{float:?}"), &format!("{:?}", float.next_up())), "{}", float);
        }
    }
}
