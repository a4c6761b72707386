//! Skips candidates that resemble ones that gave no answer, so that they do not use up the search's budget.

use super::scoring::Plausibility;
use golf_model::convention_parts::ArgumentStyle;
use golf_model::submission::{Form, Settings};

/// A feature is skipped after this many runs without an answer, once another has given an answer of the right type.
const MAX_FAILURES: usize = 5;

/// A property that several candidates share.
#[derive(Clone, PartialEq)]
pub(super) enum Feature {
    Passing(
        Option<Form>,
        Option<String>,
        Option<ArgumentStyle>,
        Option<bool>,
    ),
    ArgumentCount(Option<ArgumentStyle>, usize),
}

#[derive(Default)]
pub(super) struct Pruner {
    succeeded: Vec<Feature>,
    failed: Vec<Feature>,
}

impl Pruner {
    pub(super) fn features(candidate: &Settings) -> [Feature; 2] {
        [
            Feature::Passing(
                candidate.form,
                candidate.entry.clone(),
                candidate.passed,
                candidate.final_newline,
            ),
            Feature::ArgumentCount(
                candidate.passed,
                candidate.takes.as_ref().map_or(0, Vec::len),
            ),
        ]
    }

    pub(super) fn record(&mut self, features: [Feature; 2], plausibility: Plausibility) {
        match plausibility {
            Plausibility::ExpectedType => self.succeeded.extend(features),
            Plausibility::AnyAnswer => {}
            Plausibility::NoAnswer => self.failed.extend(features),
        }
    }

    pub(super) fn should_skip(&self, features: &[Feature]) -> bool {
        let is_hopeless = |feature: &Feature| {
            !self.succeeded.contains(feature)
                && self.failed.iter().filter(|it| *it == feature).count() >= MAX_FAILURES
        };
        !self.succeeded.is_empty() && features.iter().any(is_hopeless)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_feature_is_skipped_only_after_another_has_succeeded() {
        let candidate = |passed| {
            Pruner::features(&Settings {
                passed: Some(passed),
                ..Settings::default()
            })
        };
        let mut pruner = Pruner::default();
        for _ in 0..MAX_FAILURES {
            pruner.record(candidate(ArgumentStyle::Curried), Plausibility::NoAnswer);
            pruner.record(candidate(ArgumentStyle::Together), Plausibility::NoAnswer);
        }
        assert!(!pruner.should_skip(&candidate(ArgumentStyle::Curried)));
        pruner.record(
            candidate(ArgumentStyle::Together),
            Plausibility::ExpectedType,
        );
        let skipped = [
            ArgumentStyle::Curried,
            ArgumentStyle::Together,
            ArgumentStyle::List,
        ]
        .map(|it| pruner.should_skip(&candidate(it)));
        assert_eq!(skipped, [true, false, false]);
    }
}
