//! Fits the exponent in `work = fixed + factor * size ^ exponent`.

use super::statistics::median;

/// The fixed cost is estimated from this many of the smallest sizes.
const FIXED_SIZES: usize = 3;
/// Only this many of the largest sizes are fitted, because lower-order terms bend the curve at smaller ones.
const FITTED_SIZES: usize = 5;
const MIN_FITTED_SIZES: usize = 3;

/// `points` holds ascending sizes and the work at each. `start_up` has already been subtracted from the work, but is
/// needed to estimate the noise. Returns `None` if too few sizes rise above the noise.
pub(crate) fn exponent(points: &[(u64, f64)], start_up: f64) -> Option<f64> {
    let fixed = median(points.iter().take(FIXED_SIZES).map(|it| it.1).collect())?;
    let noise = (fixed + start_up) / 2.0;
    let logs: Vec<(f64, f64)> = (points.iter().rev().take(FITTED_SIZES))
        .take_while(|(_, work)| work - fixed > noise)
        .map(|&(size, work)| ((size as f64).ln(), (work - fixed).ln()))
        .collect();
    // This is the Theil-Sen estimator, the median slope over all pairs, which one outlier cannot change.
    let slopes = logs.iter().enumerate().flat_map(|(at, a)| {
        let others = logs[..at].iter();
        others.map(move |b| (a.1 - b.1) / (a.0 - b.0))
    });
    median(slopes.collect()).filter(|_| logs.len() >= MIN_FITTED_SIZES)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bench::statistics::noise;

    const START_UP: f64 = 5e-4;

    /// Sizes double until a run takes a fifth of a second.
    fn curve(mut work: impl FnMut(f64) -> f64) -> Vec<(u64, f64)> {
        let points = (2..23).map(|power| (1 << power, work(f64::from(1 << power))));
        points.take_while(|(_, work)| *work < 0.2).collect()
    }

    #[test]
    fn the_exponent_is_found_under_a_fixed_cost_a_lower_term_and_noise() {
        let mut noise = noise();
        type Law = fn(f64) -> f64;
        let laws: [(f64, Law); 5] = [
            (0.5, |n| 1e-4 * n.sqrt()),
            (1.0, |n| 3e-4 + 1e-7 * n),
            (1.0, |n| 0.02 + 1e-7 * n),
            (2.0, |n| 3e-4 + 1e-7 * n + 1e-9 * n * n),
            (3.0, |n| 1e-9 * n.powi(3)),
        ];
        for (expected, law) in laws {
            for _ in 0..200 {
                let points = curve(|n| (law(n) + START_UP) * (1.0 + 0.03 * noise()) - START_UP);
                let found = exponent(&points, START_UP).unwrap();
                assert!((found - expected).abs() < 0.2, "{found} for {expected}");
            }
        }
    }

    #[test]
    fn an_outlier_does_not_change_the_exponent() {
        for outlier in 1..=FITTED_SIZES {
            let mut points = curve(|n| 1e-7 * n);
            let at = points.len() - outlier;
            points[at].1 *= 3.0;
            assert!((exponent(&points, START_UP).unwrap() - 1.0).abs() < 0.01);
        }
    }

    #[test]
    fn work_below_the_noise_has_no_exponent() {
        let mut noise = noise();
        assert_eq!(exponent(&curve(|_| 2e-5 * noise()), START_UP), None);
        assert_eq!(exponent(&[(4, 0.0), (8, 0.0), (16, 1.0)], START_UP), None);
        assert_eq!(exponent(&[], START_UP), None);
    }
}
