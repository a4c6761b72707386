//! Searches on when no single edit is shorter. It steps between passing programs of equal length, and after each step
//! tries the cuts (edits that save bytes) near the change. A second phase pairs each cut with a nearby tweak.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::draft::{Candidate, Draft};
use super::history::Version;
use super::state::Search;
use crate::shrink::edit::{Proposal, Splice, odds};
use crate::shrink::passes::{speculative, variations};

/// A rejected cut is tried again when a token within this distance has changed.
const RETRY_DISTANCE: usize = 5;
/// Every rejected cut is tried again after this many steps.
const STEPS_PER_RETRY: usize = 16;
const MAX_STEPS: usize = 64;
/// A cut of up to this many tokens is paired with each tweak within the same distance.
const PAIR_DISTANCE: usize = 3;

impl Search<'_> {
    /// Stops at the first program that is shorter.
    pub(super) fn plateau_search(&mut self, in_pairs: bool) -> anyhow::Result<()> {
        let Version { score, draft, .. } = self.history.current();
        let (best, dialect) = (*score, draft.dialect);
        let mut visited = HashSet::new();
        for step in 0..MAX_STEPS {
            let Version { source, draft, .. } = self.history.current();
            if self.is_over() || draft.dialect != dialect {
                break;
            }
            visited.insert(source.clone());
            let (cuts, steps) = self.neighbours(&draft.clone(), step / STEPS_PER_RETRY, in_pairs);
            let is_no_longer =
                |version: &Version| version.score <= best && !visited.contains(&version.source);
            if !(self.keep_first_passing(cuts, &|it| it.score < best)?
                || self.keep_first_passing(steps, &is_no_longer)?)
            {
                break;
            }
            if self.history.current().score < best || self.is_verify_due() {
                self.verify()?;
            }
            if self.history.current().score < best {
                break;
            }
        }
        Ok(())
    }

    /// Tests candidates until one passes, and returns whether one did. That candidate is not offered again.
    fn keep_first_passing(
        &mut self,
        mut queue: Vec<Candidate>,
        is_wanted: &dyn Fn(&Version) -> bool,
    ) -> anyhow::Result<bool> {
        loop {
            self.acceptance.rank(&mut queue);
            if queue.is_empty() || self.is_over() {
                return Ok(false);
            }
            if let Some(kept) = self.round(&queue, is_wanted)? {
                kept.into_iter()
                    .for_each(|key| self.acceptance.discard(key));
                return Ok(true);
            }
        }
    }

    /// Returns the edits that save bytes, and those that leave the length unchanged.
    fn neighbours(
        &self,
        draft: &Draft,
        epoch: usize,
        in_pairs: bool,
    ) -> (Vec<Candidate>, Vec<Candidate>) {
        let syntax = self.syntax(draft);
        let mut single = self.propose(draft);
        single.extend(variations::reorderings(&syntax));
        let mut pairs = Vec::new();
        // With few cases, these edits would make nearly any program overfit.
        if self.oracle.is_thorough() {
            let (cuts, tweaks) = (
                speculative::propose(&syntax),
                variations::token_changes(&syntax),
            );
            if in_pairs {
                pairs = self.pairs(draft, &cuts, &tweaks);
            }
            single.extend(
                [cuts, tweaks, variations::merges(&syntax)]
                    .into_iter()
                    .flatten(),
            );
        } else {
            single.retain(|proposal| proposal.odds > odds::UNLIKELY);
        }
        let (mut cuts, mut steps) = (Vec::new(), Vec::new());
        let proposals = (single.into_iter().map(|it| (it, epoch)))
            .chain(pairs.into_iter().map(|it| (it, 0)))
            .take_while(|_| !self.is_over());
        for (proposal, epoch) in proposals {
            let saving = draft.rough_saving(&proposal);
            let (list, key) = match saving {
                1.. => (&mut cuts, edit_key(draft, &proposal, RETRY_DISTANCE, epoch)),
                0 => (
                    &mut steps,
                    edit_key(draft, &proposal, 2, usize::from(in_pairs)),
                ),
                _ => continue,
            };
            list.push(Candidate {
                proposal,
                key,
                saving: saving.max(1),
                is_blind: true,
            });
        }
        (cuts, steps)
    }

    fn pairs(&self, draft: &Draft, cuts: &[Proposal], tweaks: &[Proposal]) -> Vec<Proposal> {
        let flaws = self.flaws(draft);
        let is_plausible = |cut: &&Proposal| {
            let is_small = |it: &Splice| it.span.len() <= PAIR_DISTANCE && it.with.is_empty();
            (cut.splices.iter().all(is_small) || cut.splices[0].span.len() == 1)
                && draft
                    .with([*cut])
                    .is_some_and(|cut| self.flaws(&cut) <= flaws)
        };
        let mut pairs = Vec::new();
        for cut in cuts
            .iter()
            .take_while(|_| !self.is_over())
            .filter(is_plausible)
        {
            let is_near = |tweak: &&Proposal| {
                let at = tweak.splices[0].span.start;
                let reaches = |it: &Splice| {
                    it.span.start <= at + PAIR_DISTANCE && at < it.span.end + PAIR_DISTANCE
                };
                cut.splices.iter().any(reaches) && !cut.conflicts_with(tweak)
            };
            let both = tweaks.iter().filter(is_near).map(|tweak| {
                let splices = [&cut.splices[..], &tweak.splices].concat();
                Proposal::new("cut and mend", cut.odds * tweak.odds, splices)
            });
            pairs.extend(both.filter(|both| draft.rough_saving(both) > 0));
        }
        pairs
    }
}

/// Identifies an edit by its result and `context` tokens on each side, so that a return to an earlier state is
/// recognised.
fn edit_key(draft: &Draft, proposal: &Proposal, context: usize, epoch: usize) -> u64 {
    let mut hasher = DefaultHasher::new();
    for Splice { span, with } in &proposal.splices {
        let before = &draft.tokens[span.start.saturating_sub(context)..span.start];
        let after = &draft.tokens[span.end..draft.tokens.len().min(span.end + context)];
        (before, with, after, epoch).hash(&mut hasher);
    }
    hasher.finish()
}
