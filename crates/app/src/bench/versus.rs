//! Which of two programs does less work, and from what size.

use std::cmp::Ordering;

use super::contender::Reading;
use super::figures::{Estimate, mean, trimmed_mean};
use super::results::{Kind, Versus};

/// Where a process lies in memory moves its cost by about this share, however many rounds it runs.
const LEAST_SHARE: f64 = 0.03;
/// Many pairs are compared, so a difference has to be well outside its 95% interval.
const CAUTION: f64 = 1.5;

/// One program's rounds at each size. The usual inputs are one size, of `None`.
pub(crate) struct Side {
    pub name: String,
    pub kind: Kind,
    /// The lower the better.
    pub rank: f64,
    pub sizes: Vec<(Option<u64>, Vec<Reading>)>,
}

/// Each pair of processes, and the built-in references with each other. Submissions come first, the best first.
pub(crate) fn pairs(mut sides: Vec<Side>) -> Vec<Versus> {
    sides.sort_by(|a, b| a.kind.cmp(&b.kind).then(a.rank.total_cmp(&b.rank)));
    let in_process = |side: &Side| side.kind == Kind::BuiltInReference;
    let mut pairs = Vec::new();
    for (at, a) in sides.iter().enumerate() {
        let peers = sides[at + 1..].iter();
        let peers = peers.filter(|b| in_process(a) == in_process(b));
        pairs.extend(peers.filter_map(|b| versus(a, b)));
    }
    pairs
}

fn versus(a: &Side, b: &Side) -> Option<Versus> {
    let last = a.sizes.len().min(b.sizes.len()).checked_sub(1)?;
    let work = |side: &Side| Reading::estimate(&side.sizes[last].1);
    let mut both = [(a, work(a)?), (b, work(b)?)];
    both.sort_by(|a, b| a.1.seconds.total_cmp(&b.1.seconds));
    let [(faster, least), (slower, Estimate { seconds: most, .. })] = both;
    let orders: Vec<Ordering> = (faster.sizes.iter().zip(&slower.sizes))
        .map(|(a, b)| order(&a.1, &b.1))
        .collect();
    let won = orders.iter().rev().take_while(|it| it.is_lt()).count();
    let from = (won > 0).then(|| orders.len() - won);
    Some(Versus {
        faster: faster.name.clone(),
        slower: slower.name.clone(),
        told_apart: won > 0,
        ratio: (least.low > 0.0).then(|| most / least.seconds),
        difference: most - least.seconds,
        size: faster.sizes[last].0,
        from: from.and_then(|from| faster.sizes[from].0),
        // Among so many sizes, one could be lost by chance.
        overtakes: won > 0 && orders.iter().filter(|it| it.is_gt()).count() > 1,
        ..Versus::default()
    })
}

/// `Equal` if they cannot be told apart. They are compared round by round, which cancels the machine's drift.
fn order(a: &[Reading], b: &[Reading]) -> Ordering {
    let differences: Vec<f64> = a.iter().zip(b).map(|(a, b)| a.work() - b.work()).collect();
    let costs: Vec<f64> = a.iter().chain(b).map(|it| it.cost).collect();
    match trimmed_mean(&differences) {
        Some((gap, margin)) if gap.abs() - CAUTION * margin > LEAST_SHARE * mean(&costs) => {
            gap.total_cmp(&0.0)
        }
        _ => Ordering::Equal,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bench::figures::noise;

    fn reading(cost: f64) -> Reading {
        Reading {
            cost,
            ..Reading::default()
        }
    }

    fn side(name: &str, kind: Kind, work: fn(f64) -> f64) -> Side {
        let rounds = |size: u32| vec![reading(work(size.into())); 3];
        let sizes = (2..12).map(|power| (Some(1 << power), rounds(1 << power)));
        Side {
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
            let race = |_: &u32| {
                // The machine's speed drifts by more than the programs differ.
                let speeds: Vec<f64> = (0..10).map(|_| (0.3 * noise()).exp()).collect();
                let [a, b] = [1.0, factor].map(|work| {
                    let round = |speed: &f64| reading(work * speed * (1.0 + 0.04 * noise()));
                    speeds.iter().map(round).collect::<Vec<_>>()
                });
                order(&a, &b).is_ne()
            };
            (0..1000).filter(race).count()
        };
        assert!(told_apart(1.0) <= 2);
        assert!(told_apart(1.33) > 900);
    }

    #[test]
    fn a_linear_program_overtakes_a_quadratic_one_where_their_curves_cross() {
        let square = side("square", Kind::Submission, |n| n * n);
        let line = side("line", Kind::Submission, |n| 128.0 * n);
        let found = versus(&square, &line).unwrap();
        assert_eq!((&*found.faster, found.ratio), ("line", Some(16.0)));
        assert_eq!((found.from, found.size), (Some(256), Some(2048)));
        assert!(found.overtakes);
    }

    #[test]
    fn they_are_compared_up_to_where_one_ends() {
        let mut short = side("short", Kind::Submission, |n| n);
        short.sizes.truncate(5);
        let found = versus(&side("long", Kind::Submission, |n| 2.0 * n), &short).unwrap();
        assert_eq!((&*found.faster, found.overtakes), ("short", false));
        assert_eq!((found.from, found.size), (Some(4), Some(64)));
    }

    #[test]
    fn the_best_submissions_come_first_and_no_process_meets_a_built_in_reference() {
        let found = pairs(vec![
            side("built in", Kind::BuiltInReference, |_| 0.1),
            side("solve", Kind::Reference, |_| 1.0),
            side("b", Kind::Submission, |_| 2.02),
            side("a", Kind::Submission, |_| 2.0),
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
