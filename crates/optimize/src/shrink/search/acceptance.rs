//! Estimates how likely each candidate is to pass, given the results so far, and chooses what to try next.
//!
//! Likely candidates are tested together. When a group is rejected, each member becomes less likely, so the next groups
//! are smaller. The effect is a bisection that is guided by the probabilities.

use std::collections::HashMap;
use std::rc::Rc;

use super::draft::Candidate;

/// A group grows until it is about as likely to fail as to pass, because such a test gives the most information.
const GROUP_ODDS: f64 = 0.5;
/// The probability for an edit that has already passed in a different group.
const PASSED: f64 = 0.95;
/// Late and blind edits destroy patterns that other edits match, so their savings count for less.
const LATE_DISCOUNT: f64 = 0.08;

#[derive(Default)]
pub(crate) struct AcceptanceModel {
    /// The probabilities that test results have changed, by the edit's key. A rejected edit has 0.
    edits: HashMap<u64, f64>,
    /// For each pass or rule, how many of its edits have passed and how many were tested.
    families: HashMap<Rc<str>, (f64, f64)>,
}

impl AcceptanceModel {
    pub(crate) fn odds(&self, candidate: &Candidate) -> f64 {
        self.edits.get(&candidate.key).copied().unwrap_or_else(|| {
            let prior = candidate.proposal.odds;
            let (accepted, judged) = self
                .families
                .get(&candidate.proposal.family)
                .copied()
                .unwrap_or_default();
            // The rarer a success is, the more results it takes to move the estimate.
            let weight = if candidate.is_blind { 2.0 / prior } else { 3.0 };
            (prior * weight + accepted) / (weight + judged)
        })
    }

    /// Returns the number of bytes that trying the candidate is expected to save.
    pub(crate) fn expected_saving(&self, candidate: &Candidate) -> f64 {
        let discount = if candidate.proposal.late || candidate.is_blind {
            LATE_DISCOUNT
        } else {
            1.0
        };
        self.odds(candidate) * candidate.saving as f64 * discount
    }

    pub(crate) fn is_rejected(&self, key: u64) -> bool {
        self.edits.get(&key) == Some(&0.0)
    }

    /// Gives rejected edits another chance, since the program around them has changed.
    pub(crate) fn forget_edits(&mut self) {
        self.edits.clear();
    }

    pub(crate) fn accept(&mut self, group: &[&Candidate]) {
        for candidate in group {
            if self.edits.insert(candidate.key, PASSED) != Some(PASSED) {
                self.count(candidate, 1.0);
            }
        }
    }

    pub(crate) fn reject(&mut self, group: &[&Candidate]) {
        let together: f64 = group.iter().map(|candidate| self.odds(candidate)).product();
        for candidate in group {
            let odds = self.odds(candidate);
            let now = if group.len() == 1 {
                0.0
            } else {
                ((odds - together) / (1.0 - together)).max(0.01)
            };
            self.edits.insert(candidate.key, now);
        }
        if let [only] = group {
            self.count(only, 0.0);
        }
    }

    /// Drops an edit without counting it against its pass or rule.
    pub(crate) fn discard(&mut self, key: u64) {
        self.edits.insert(key, 0.0);
    }

    fn count(&mut self, candidate: &Candidate, accepted: f64) {
        let family = self
            .families
            .entry(candidate.proposal.family.clone())
            .or_default();
        *family = (family.0 + accepted, family.1 + 1.0);
    }

    /// Removes rejected candidates, and sorts the rest by expected saving, largest first.
    pub(crate) fn rank(&self, queue: &mut Vec<Candidate>) {
        queue.retain(|candidate| !self.is_rejected(candidate.key));
        let rate = |candidate| ((self.expected_saving(&candidate) * -1e6) as i64, candidate);
        let mut rated: Vec<_> = queue.drain(..).map(rate).collect();
        rated.sort_by_key(|(rating, _)| *rating);
        queue.extend(rated.into_iter().map(|(_, candidate)| candidate));
    }

    /// Takes the first waiting candidate and the likely ones that can join it. Also returns the group's probability.
    pub(crate) fn take_group<'a>(
        &self,
        waiting: &mut Vec<&'a Candidate>,
    ) -> (Vec<&'a Candidate>, f64) {
        let (mut group, mut together): (Vec<&Candidate>, f64) = (Vec::new(), 1.0);
        waiting.retain(|&candidate| {
            let Some(first) = group.first() else {
                together = self.odds(candidate);
                group.push(candidate);
                return false;
            };
            if together < GROUP_ODDS / 2.0 {
                return true;
            }
            // A candidate that overlaps a likely edit waits for a later round.
            if group
                .iter()
                .any(|member| member.proposal.conflicts_with(&candidate.proposal))
            {
                return false;
            }
            let odds = self.odds(candidate);
            let joins = together * odds >= GROUP_ODDS
                && (first.proposal.late || first.is_blind || !candidate.proposal.late);
            if joins {
                together *= odds;
                group.push(candidate);
            }
            !joins
        });
        (group, together)
    }
}
