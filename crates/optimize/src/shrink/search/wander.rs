//! Where no one edit is shorter: goes from one accepted program to another of the same length, and after each step
//! tries the cuts around it. Then likewise with a cut and a tweak beside it at once.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::draft::{Candidate, Draft};
use super::history::Version;
use super::state::Search;
use crate::shrink::edit::{Proposal, Splice, odds};
use crate::shrink::passes::{blind, variations};

/// A cut is tried again when a token this near to it has changed, and all are after so many steps.
const REACH: usize = 5;
const STEPS_PER_RETRY: usize = 16;
const MAX_STEPS: usize = 64;
/// A cut of up to so many tokens is tried together with each tweak that is as near.
const PAIRED: usize = 3;

impl Search<'_> {
    /// Stops at the first program that is shorter.
    pub(super) fn wander(&mut self, in_pairs: bool) -> anyhow::Result<()> {
        let Version { score, draft, .. } = self.history.current();
        let (best, dialect) = (*score, draft.dialect);
        let mut visited = HashSet::new();
        for step in 0..MAX_STEPS {
            let Version { source, draft, .. } = self.history.current();
            if self.is_over() || draft.dialect != dialect {
                break;
            }
            visited.insert(source.clone());
            let (cuts, steps) = self.around(&draft.clone(), step / STEPS_PER_RETRY, in_pairs);
            let is_level =
                |version: &Version| version.score <= best && !visited.contains(&version.source);
            if !(self.take_one(cuts, &|it| it.score < best)? || self.take_one(steps, &is_level)?) {
                break;
            }
            if self.history.current().score < best || self.is_check_due() {
                self.spot_check()?;
            }
            if self.history.current().score < best {
                break;
            }
        }
        Ok(())
    }

    /// Judges until one is accepted, and says whether one was. It is not offered again.
    fn take_one(
        &mut self,
        mut queue: Vec<Candidate>,
        is_wanted: &dyn Fn(&Version) -> bool,
    ) -> anyhow::Result<bool> {
        loop {
            self.beliefs.rank(&mut queue);
            if queue.is_empty() || self.is_over() {
                return Ok(false);
            }
            if let Some(kept) = self.round(&queue, is_wanted)? {
                kept.into_iter().for_each(|key| self.beliefs.discard(key));
                return Ok(true);
            }
        }
    }

    /// The edits that save something, and those that neither save nor cost.
    fn around(
        &self,
        draft: &Draft,
        lap: usize,
        in_pairs: bool,
    ) -> (Vec<Candidate>, Vec<Candidate>) {
        let syntax = self.syntax(draft);
        let mut single = self.propose(draft);
        single.extend(variations::reorderings(&syntax));
        let mut pairs = Vec::new();
        // With few cases, nearly any program can be made shorter and wrong in these ways.
        if self.oracle.is_thorough() {
            let (cuts, tweaks) = (blind::propose(&syntax), variations::tweaks(&syntax));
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
        let proposals = (single.into_iter().map(|it| (it, lap)))
            .chain(pairs.into_iter().map(|it| (it, 0)))
            .take_while(|_| !self.is_over());
        for (proposal, lap) in proposals {
            let saving = draft.rough_saving(&proposal);
            let (list, key) = match saving {
                1.. => (&mut cuts, outcome(draft, &proposal, REACH, lap)),
                0 => (
                    &mut steps,
                    outcome(draft, &proposal, 2, usize::from(in_pairs)),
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
            let is_small = |it: &Splice| it.span.len() <= PAIRED && it.with.is_empty();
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
                let reaches =
                    |it: &Splice| it.span.start <= at + PAIRED && at < it.span.end + PAIRED;
                cut.splices.iter().any(reaches) && !cut.clashes_with(tweak)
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

/// Identifies an edit by what it leaves, with `context` tokens on each side. So the way back to a place is known too.
fn outcome(draft: &Draft, proposal: &Proposal, context: usize, lap: usize) -> u64 {
    let mut hasher = DefaultHasher::new();
    for Splice { span, with } in &proposal.splices {
        let before = &draft.tokens[span.start.saturating_sub(context)..span.start];
        let after = &draft.tokens[span.end..draft.tokens.len().min(span.end + context)];
        (before, with, after, lap).hash(&mut hasher);
    }
    hasher.finish()
}
