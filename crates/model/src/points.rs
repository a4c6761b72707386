//! Computes a submission's points from the groups of cases that it passed.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize, Serializer};

/// A number of points. It is kept in millionths, so that sums such as 0.1 + 0.2 are exact.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "f64")]
pub struct Points(u64);

impl Points {
    /// No points.
    pub const ZERO: Points = Points(0);
    /// One point.
    pub const ONE: Points = Points(1_000_000);

    /// The sum, or `None` if there is nothing to add.
    pub fn total(all: impl IntoIterator<Item = Points>) -> Option<Points> {
        all.into_iter()
            .reduce(|a, b| Points(a.0.saturating_add(b.0)))
    }

    /// The number as a float.
    pub fn value(self) -> f64 {
        self.0 as f64 / Points::ONE.0 as f64
    }

    fn is_whole(self) -> bool {
        self.0.is_multiple_of(Points::ONE.0)
    }
}

impl TryFrom<f64> for Points {
    type Error = &'static str;

    fn try_from(number: f64) -> Result<Points, Self::Error> {
        match (0.0..=f64::from(u32::MAX)).contains(&number) {
            true => Ok(Points((number * Points::ONE.0 as f64).round() as u64)),
            false => Err("points must be a number from 0 to 4294967295"),
        }
    }
}

impl fmt::Display for Points {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.value().fmt(formatter)
    }
}

impl Serialize for Points {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.is_whole() {
            true => serializer.serialize_u64(self.0 / Points::ONE.0),
            false => serializer.serialize_f64(self.value()),
        }
    }
}

/// How the points of the groups in one folder are combined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Combination {
    #[default]
    Sum,
    Min,
    Max,
    /// The mean, which is rounded down if all the points are whole.
    Avg,
}

/// Combines the points that each named group earned, by the `rules` for each folder. `None` if there is no group.
pub(crate) fn total<'a>(
    mut earned: Vec<(&'a str, Points)>,
    rules: &'a BTreeMap<String, Combination>,
) -> Option<Points> {
    // In reverse order, a folder comes before its parents.
    for (folder, rule) in rules.iter().rev() {
        let is_inside = |name: &str| std::path::Path::new(name).starts_with(folder);
        let inside = earned.extract_if(.., |(name, _)| is_inside(name));
        let points = rule.apply(&inside.map(|(_, points)| points).collect::<Vec<_>>());
        earned.extend(points.map(|points| (&**folder, points)));
    }
    Points::total(earned.into_iter().map(|(_, points)| points))
}

impl Combination {
    fn apply(self, points: &[Points]) -> Option<Points> {
        let each = points.iter().copied();
        match self {
            Combination::Sum => Points::total(each),
            Combination::Min => each.min(),
            Combination::Max => each.max(),
            Combination::Avg => {
                let mean = Points::total(each)?.0 / points.len() as u64;
                let unit = if points.iter().all(|it| it.is_whole()) {
                    Points::ONE.0
                } else {
                    1
                };
                Some(Points(mean - mean % unit))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Combination::*;

    #[test]
    fn inner_folders_are_combined_first() {
        let points_of = |number: i32| super::Points::try_from(f64::from(number)).unwrap();
        let earned = || {
            [("s/a/1", 10), ("s/a/2", 20), ("s/ab", 25), ("t", 1)]
                .map(|(name, it)| (name, points_of(it)))
                .into()
        };
        for (rules, points) in [
            (&[][..], 56),
            (&[("s", Max)], 26),
            (&[("s", Max), ("s/a", Sum)], 31),
            (&[("s/a", Min), ("u", Avg)], 36),
            (&[("s", Avg), ("s/a", Avg)], 21),
        ] {
            let rules = rules
                .iter()
                .map(|&(name, rule)| (name.into(), rule))
                .collect();
            assert_eq!(
                super::total(earned(), &rules),
                Some(points_of(points)),
                "{rules:?}"
            );
        }
    }
}
