//! Decides which of two programs does less work, and from what input size.

use std::cmp::Ordering;

use super::results::{PairComparison, ProgramKind};
use super::samples::Measurement;
use super::statistics::{Estimate, mean, trimmed_mean};

/// Smaller relative differences are ignored, because memory layout alone changes a process's cost by this much.
const MIN_DIFFERENCE: f64 = 0.03;
/// Many pairs are compared, so the 95% interval is widened by this factor to avoid false positives.
const MARGIN_FACTOR: f64 = 1.5;

/// One program's rounds at each size. The task's own inputs count as a single size, `None`.
pub(crate) struct Series {
    pub name: String,
    pub kind: ProgramKind,
    /// The sort key. A lower value is a better program.
    pub rank: f64,
    pub sizes: Vec<(Option<u64>, Vec<Measurement>)>,
}

/// Compares each pair of programs, except that built-in references are compared only with each other. Pairs of
/// submissions come first, starting with the two best.
pub(crate) fn pairs(mut all: Vec<Series>) -> Vec<PairComparison> {
    all.sort_by(|a, b| a.kind.cmp(&b.kind).then(a.rank.total_cmp(&b.rank)));
    let in_process = |series: &Series| series.kind == ProgramKind::BuiltInReference;
    let mut pairs = Vec::new();
    for (at, a) in all.iter().enumerate() {
        let peers = all[at + 1..].iter();
        let peers = peers.filter(|b| in_process(a) == in_process(b));
        pairs.extend(peers.filter_map(|b| compare(a, b)));
    }
    pairs
}

fn compare(a: &Series, b: &Series) -> Option<PairComparison> {
    let last = a.sizes.len().min(b.sizes.len()).checked_sub(1)?;
    let work = |series: &Series| Measurement::estimate(&series.sizes[last].1);
    let mut both = [(a, work(a)?), (b, work(b)?)];
    both.sort_by(|a, b| a.1.seconds.total_cmp(&b.1.seconds));
    let [(faster, least), (slower, Estimate { seconds: most, .. })] = both;
    let orders: Vec<Ordering> = (faster.sizes.iter().zip(&slower.sizes))
        .map(|(a, b)| order(&a.1, &b.1))
        .collect();
    let won = orders.iter().rev().take_while(|it| it.is_lt()).count();
    let from = (won > 0).then(|| orders.len() - won);
    Some(PairComparison {
        faster: faster.name.clone(),
        slower: slower.name.clone(),
        told_apart: won > 0,
        ratio: (least.low > 0.0).then(|| most / least.seconds),
        difference: most - least.seconds,
        size: faster.sizes[last].0,
        from: from.and_then(|from| faster.sizes[from].0),
        // With so many sizes, a single loss could be chance.
        overtakes: won > 0 && orders.iter().filter(|it| it.is_gt()).count() > 1,
        ..PairComparison::default()
    })
}

/// Returns `Equal` if the difference is not significant. Rounds are paired, which cancels drift in the machine's
/// speed.
fn order(a: &[Measurement], b: &[Measurement]) -> Ordering {
    let differences: Vec<f64> = a.iter().zip(b).map(|(a, b)| a.work() - b.work()).collect();
    let costs: Vec<f64> = a.iter().chain(b).map(|it| it.cost).collect();
    match trimmed_mean(&differences) {
        Some((gap, margin))
            if gap.abs() - MARGIN_FACTOR * margin > MIN_DIFFERENCE * mean(&costs) =>
        {
            gap.total_cmp(&0.0)
        }
        _ => Ordering::Equal,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bench::statistics::noise;

    fn measurement(cost: f64) -> Measurement {
        Measurement {
            cost,
            ..Measurement::default()
        }
    }

    fn series(name: &str, kind: ProgramKind, work: fn(f64) -> f64) -> Series {
        let rounds = |size: u32| vec![measurement(work(size.into())); 3];
        let sizes = (2..12).map(|power| (Some(1 << power), rounds(1 << power)));
        Series {
            name: name.into(),
            kind,
            rank: work(2048.0),
            sizes: sizes.collect(),
        }
    }

    #[test]
    fn copies_are_hardly_ever_told_apart_and_a_third_more_work_is() {
        let mut noise = noise();
        let mut told_apart = |factor: f64| {
            let experiment = |_: &u32| {
                // The machine's speed drifts by more than the programs differ.
                let speeds: Vec<f64> = (0..10).map(|_| (0.3 * noise()).exp()).collect();
                let [a, b] = [1.0, factor].map(|work| {
                    let round = |speed: &f64| measurement(work * speed * (1.0 + 0.04 * noise()));
                    speeds.iter().map(round).collect::<Vec<_>>()
                });
                order(&a, &b).is_ne()
            };
            (0..1000).filter(experiment).count()
        };
        assert!(told_apart(1.0) <= 2);
        assert!(told_apart(1.33) > 900);
    }

    #[test]
    fn a_linear_program_overtakes_a_quadratic_one_where_their_curves_cross() {
        let square = series("square", ProgramKind::Submission, |n| n * n);
        let line = series("line", ProgramKind::Submission, |n| 128.0 * n);
        let found = compare(&square, &line).unwrap();
        assert_eq!((&*found.faster, found.ratio), ("line", Some(16.0)));
        assert_eq!((found.from, found.size), (Some(256), Some(2048)));
        assert!(found.overtakes);
    }

    #[test]
    fn programs_are_compared_up_to_the_largest_size_that_both_reach() {
        let mut short = series("short", ProgramKind::Submission, |n| n);
        short.sizes.truncate(5);
        let found = compare(
            &series("long", ProgramKind::Submission, |n| 2.0 * n),
            &short,
        )
        .unwrap();
        assert_eq!((&*found.faster, found.overtakes), ("short", false));
        assert_eq!((found.from, found.size), (Some(4), Some(64)));
    }

    #[test]
    fn the_best_submissions_come_first_and_no_process_is_compared_with_a_built_in_reference() {
        let found = pairs(vec![
            series("built in", ProgramKind::BuiltInReference, |_| 0.1),
            series("solve", ProgramKind::Reference, |_| 1.0),
            series("b", ProgramKind::Submission, |_| 2.02),
            series("a", ProgramKind::Submission, |_| 2.0),
        ]);
        let found = found
            .iter()
            .map(|it| (&*it.faster, &*it.slower, it.told_apart));
        let expected = [
            ("a", "b", false),
            ("solve", "a", true),
            ("solve", "b", true),
        ];
        assert_eq!(found.collect::<Vec<_>>(), expected);
    }
}
