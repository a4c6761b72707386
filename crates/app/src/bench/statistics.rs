//! Computes medians, trimmed means and confidence intervals from the times of the rounds.

use serde::Serialize;

/// The wall-clock time for one input, in seconds, summarised over the rounds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub(crate) struct TimeSummary {
    /// The median over the rounds.
    pub seconds: f64,
    /// The median absolute deviation, which one outlier cannot inflate.
    pub spread: f64,
    pub min: f64,
    pub max: f64,
}

impl TimeSummary {
    pub(crate) fn of(rounds: &[f64]) -> Option<TimeSummary> {
        let seconds = median(rounds.to_vec())?;
        Some(TimeSummary {
            spread: median(rounds.iter().map(|round| (round - seconds).abs()).collect())?,
            min: rounds.iter().copied().fold(seconds, f64::min),
            max: rounds.iter().copied().fold(seconds, f64::max),
            seconds,
        })
    }
}

/// Work, with its 95% confidence interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Estimate {
    #[serde(rename = "work")]
    pub seconds: f64,
    #[serde(rename = "work_low")]
    pub low: f64,
    #[serde(rename = "work_high")]
    pub high: f64,
}

impl Estimate {
    /// Noise can make a round's work negative, so the estimate is clamped at zero. It needs two rounds or more.
    pub(crate) fn of(rounds: &[f64]) -> Option<Estimate> {
        let (mean, margin) = trimmed_mean(rounds)?;
        let [low, seconds, high] = [mean - margin, mean, mean + margin].map(|it| it.max(0.0));
        Some(Estimate { seconds, low, high })
    }
}

/// Returns the mean without the lowest and the highest fifth of the values, and the half-width of its 95% confidence
/// interval by Tukey and McLaughlin's method.
pub(crate) fn trimmed_mean(values: &[f64]) -> Option<(f64, f64)> {
    let (count, cut) = (values.len(), values.len() / 5);
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let kept = &sorted[cut..count - cut];
    let [lowest, .., highest] = *kept else {
        return None;
    };
    let winsorized: Vec<f64> = sorted.iter().map(|it| it.clamp(lowest, highest)).collect();
    let centre = mean(&winsorized);
    let squares: f64 = winsorized.iter().map(|it| (it - centre).powi(2)).sum();
    let error = (squares / (kept.len() * (kept.len() - 1)) as f64).sqrt();
    Some((mean(kept), t_quantile(kept.len() - 1) * error))
}

/// The 97.5th percentile of Student's t, to within 1%.
fn t_quantile(degrees: usize) -> f64 {
    let approximate = |degrees: f64| 1.96 + 2.4 / degrees + 3.2 / degrees.powi(2);
    let exact = [12.71, 4.30, 3.18].get(degrees - 1).copied();
    exact.unwrap_or(approximate(degrees as f64))
}

pub(crate) fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

pub(crate) fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    let upper = values.get(values.len() / 2)?;
    Some((values[(values.len() - 1) / 2] + upper) / 2.0)
}

/// Returns a seeded source of noise for tests, roughly normal with a standard deviation of 1.
#[cfg(test)]
pub(crate) fn noise() -> impl FnMut() -> f64 {
    use rand_chacha::rand_core::{Rng, SeedableRng};
    let mut words = rand_chacha::ChaCha8Rng::from_seed([0; 32]);
    let mut uniform = move || f64::from(words.next_u32()) / f64::from(u32::MAX) - 0.5;
    move || (0..12).map(|_| uniform()).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outlier_changes_neither_the_time_nor_the_spread() {
        let sample = TimeSummary::of(&[4.0, 90.0, 5.0, 3.0, 6.0]).unwrap();
        let TimeSummary { min, max, .. } = sample;
        assert_eq!(
            [sample.seconds, sample.spread, min, max],
            [5.0, 1.0, 3.0, 90.0]
        );
        assert_eq!(TimeSummary::of(&[1.0, 2.0]).unwrap().seconds, 1.5);
        assert_eq!(TimeSummary::of(&[]), None);
    }

    #[test]
    fn few_rounds_give_a_t_interval_and_more_rounds_are_trimmed() {
        let (mean, margin) = trimmed_mean(&[1.0, 2.0, 3.0]).unwrap();
        assert!(mean == 2.0 && (margin - 2.484).abs() < 0.01);
        let outlier = Estimate::of(&[10.0, 10.1, 9.9, 10.0, 500.0, 10.0]).unwrap();
        assert!(9.8 < outlier.low && outlier.high < 10.2, "{outlier:?}");
        assert_eq!(Estimate::of(&[1.0]), None);
        assert_eq!(Estimate::of(&[]), None);
    }

    #[test]
    fn work_below_the_noise_has_an_interval_from_zero() {
        let lost = Estimate::of(&[-2.0, 1.0, -1.0]).unwrap();
        assert!(lost.low == 0.0 && lost.seconds == 0.0 && lost.high > 1.0);
    }

    #[test]
    fn the_interval_holds_the_true_value_nineteen_times_in_twenty() {
        let mut noise = noise();
        for rounds in [3, 6, 10, 30] {
            let holds = |_: &u32| {
                let rounds: Vec<f64> = (0..rounds).map(|_| 100.0 + 5.0 * noise()).collect();
                let Estimate { low, high, .. } = Estimate::of(&rounds).unwrap();
                (low..=high).contains(&100.0)
            };
            let held = (0..2000).filter(holds).count();
            assert!((1850..1960).contains(&held), "{held} with {rounds} rounds");
        }
    }
}
