//! How likely each candidate is to be accepted, given the verdicts so far, and so what to try next.
//!
//! Likely candidates are tried together. When a group is rejected each member becomes less likely,
//! so that the next groups are smaller: bisection, but steered by the odds.

use std::collections::HashMap;
use std::rc::Rc;

use super::draft::Candidate;

/// A group grows until it is about as likely to fail as to pass, when its verdict tells most.
const GROUP_ODDS: f64 = 0.5;
/// The odds of an edit that has passed, but beside other edits than it has now.
const PASSED: f64 = 0.95;
/// Late and blind edits spoil the shapes that others look for, so their savings count for less.
const LATE_DISCOUNT: f64 = 0.08;

#[derive(Default)]
pub(crate) struct Beliefs {
    /// Odds that verdicts have changed; 0 for a rejected edit.
    edits: HashMap<u64, f64>,
    /// For each pass or rule: its edits accepted, and judged.
    families: HashMap<Rc<str>, (f64, f64)>,
}

impl Beliefs {
    pub(crate) fn odds(&self, candidate: &Candidate) -> f64 {
        self.edits.get(&candidate.key).copied().unwrap_or_else(|| {
            let prior = candidate.proposal.odds;
            let (accepted, judged) = self
                .families
                .get(&candidate.proposal.family)
                .copied()
                .unwrap_or_default();
            // The rarer a success, the more verdicts it takes to learn anything.
            let weight = if candidate.is_blind { 2.0 / prior } else { 3.0 };
            (prior * weight + accepted) / (weight + judged)
        })
    }

    /// The bytes that trying it is expected to save.
    pub(crate) fn worth(&self, candidate: &Candidate) -> f64 {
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

    /// Sets aside an edit that was never worth judging.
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

    /// Drops what was rejected, and puts the worthiest first.
    pub(crate) fn rank(&self, queue: &mut Vec<Candidate>) {
        queue.retain(|candidate| !self.is_rejected(candidate.key));
        let rate = |candidate| ((self.worth(&candidate) * -1e6) as i64, candidate);
        let mut rated: Vec<_> = queue.drain(..).map(rate).collect();
        rated.sort_by_key(|(rating, _)| *rating);
        queue.extend(rated.into_iter().map(|(_, candidate)| candidate));
    }

    /// Takes the first of `waiting`, and as many likely others as can go with it.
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
            // What clashes with a likely edit waits for that one's verdict.
            if group
                .iter()
                .any(|member| member.proposal.clashes_with(&candidate.proposal))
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
