//! What the runs so far say of how a submission is called, so that a wrong one does not use up the whole search.

use super::fit::Promise;
use golf_model::parts::Passed;
use golf_model::submission::{Form, Settings};

/// A trait that has given nothing so often is given up, once something else has given a likely answer.
const BARREN_RUNS: usize = 5;

#[derive(Clone, PartialEq)]
pub(crate) enum Trait {
    Passing(Option<Form>, Option<String>, Option<Passed>, Option<bool>),
    Count(Option<Passed>, usize),
}

#[derive(Default)]
pub(crate) struct Leads {
    fruitful: Vec<Trait>,
    barren: Vec<Trait>,
}

impl Leads {
    pub(crate) fn traits(way: &Settings) -> [Trait; 2] {
        [
            Trait::Passing(way.form, way.entry.clone(), way.passed, way.final_newline),
            Trait::Count(way.passed, way.takes.as_ref().map_or(0, Vec::len)),
        ]
    }

    pub(crate) fn record(&mut self, traits: [Trait; 2], promise: Promise) {
        match promise {
            Promise::LikelyAnswer => self.fruitful.extend(traits),
            Promise::Answer => {}
            Promise::Nothing => self.barren.extend(traits),
        }
    }

    pub(crate) fn rule_out(&self, traits: &[Trait]) -> bool {
        let is_barren = |one: &Trait| {
            !self.fruitful.contains(one)
                && self.barren.iter().filter(|it| *it == one).count() >= BARREN_RUNS
        };
        !self.fruitful.is_empty() && traits.iter().any(is_barren)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trait_is_given_up_only_beside_one_that_works() {
        let way = |passed| {
            Leads::traits(&Settings {
                passed: Some(passed),
                ..Settings::default()
            })
        };
        let mut leads = Leads::default();
        for _ in 0..BARREN_RUNS {
            leads.record(way(Passed::Curried), Promise::Nothing);
            leads.record(way(Passed::Together), Promise::Nothing);
        }
        assert!(!leads.rule_out(&way(Passed::Curried)));
        leads.record(way(Passed::Together), Promise::LikelyAnswer);
        let ruled_out =
            [Passed::Curried, Passed::Together, Passed::List].map(|it| leads.rule_out(&way(it)));
        assert_eq!(ruled_out, [true, false, false]);
    }
}
