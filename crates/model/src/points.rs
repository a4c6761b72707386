//! Computes a submission's points from the groups of cases that it passed.

use std::collections::BTreeMap;

use serde::Deserialize;

/// How the points of the groups in one folder are combined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Combination {
    #[default]
    Sum,
    Min,
    Max,
    /// The mean, rounded down.
    Avg,
}

/// Combines the points that each named group earned, by the `rules` for each folder. `None` if there is no group.
pub(crate) fn total<'a>(
    mut earned: Vec<(&'a str, u32)>,
    rules: &'a BTreeMap<String, Combination>,
) -> Option<u32> {
    // In reverse order, a folder comes before its parents.
    for (folder, rule) in rules.iter().rev() {
        let is_inside = |name: &str| std::path::Path::new(name).starts_with(folder);
        let inside = earned.extract_if(.., |(name, _)| is_inside(name));
        let points = rule.apply(&inside.map(|(_, points)| points).collect::<Vec<_>>());
        earned.extend(points.map(|points| (&**folder, points)));
    }
    earned
        .into_iter()
        .map(|(_, points)| points)
        .reduce(u32::saturating_add)
}

impl Combination {
    fn apply(self, points: &[u32]) -> Option<u32> {
        let each = points.iter().copied();
        match self {
            Combination::Sum => each.reduce(u32::saturating_add),
            Combination::Min => each.min(),
            Combination::Max => each.max(),
            Combination::Avg => Some(Combination::Sum.apply(points)? / points.len() as u32),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Combination::*;

    #[test]
    fn inner_folders_are_combined_first() {
        let earned = || vec![("s/a/1", 10), ("s/a/2", 20), ("s/ab", 25), ("t", 1)];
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
            assert_eq!(super::total(earned(), &rules), Some(points), "{rules:?}");
        }
    }
}
