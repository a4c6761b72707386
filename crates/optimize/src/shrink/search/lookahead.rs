//! Finds chains of edits in which a step that saves nothing, or costs a little, lets a later step save more.

use std::collections::{HashMap, HashSet};

use super::acceptance::AcceptanceModel;
use super::draft::{Candidate, Draft};
use crate::shrink::edit::{Proposal, Splice};

const MAX_COST: i64 = 16;
const MAX_STEPS: usize = 4;
const MIN_ODDS: f64 = 0.25;

/// Remembers, for each first step, the chains that it led to.
#[derive(Default)]
pub(crate) struct Lookahead {
    explored: HashMap<u64, Vec<u64>>,
}

/// The state after some steps.
struct Chain {
    draft: Draft,
    size: i64,
    odds: f64,
    late: bool,
    key: u64,
    /// The pass or rule of the last step.
    family: std::rc::Rc<str>,
}

impl Lookahead {
    /// Whether chains that start with `step` may be worth trying, and have not all been rejected.
    pub(crate) fn is_open(&self, step: &Candidate, acceptance: &AcceptanceModel) -> bool {
        let all_rejected =
            |chains: &Vec<u64>| chains.iter().all(|&key| acceptance.is_rejected(key));
        (-MAX_COST..=0).contains(&step.saving)
            && step.proposal.odds >= MIN_ODDS
            && !self.explored.get(&step.key).is_some_and(all_rejected)
    }

    /// Returns each chain that starts with `first` and ends shorter than `draft`, as a single edit. `known` holds the
    /// edits that were already possible without `first`.
    pub(crate) fn explore(
        &mut self,
        draft: &Draft,
        first: &Candidate,
        known: &HashSet<u64>,
        propose: &dyn Fn(&Draft) -> Vec<Proposal>,
        is_over: &dyn Fn() -> bool,
    ) -> Vec<Candidate> {
        let size = draft.size();
        let start = Chain {
            draft: draft.clone(),
            size,
            odds: 1.0,
            late: false,
            key: first.key,
            family: "".into(),
        };
        let mut chain = start.then(&first.proposal);
        let (mut known, mut visited) = (known.clone(), vec![draft.tokens.clone()]);
        let mut found = Vec::new();
        for _ in 1..MAX_STEPS {
            let Some(current) = chain.take() else { break };
            visited.push(current.draft.tokens.clone());
            let is_new = |step: &Proposal| {
                step.odds >= MIN_ODDS && known.insert(step.key(&current.draft.tokens, 0))
            };
            let steps = propose(&current.draft).into_iter().filter(is_new);
            let mut next: Vec<Chain> = steps
                .take_while(|_| !is_over())
                .filter_map(|step| current.then(&step))
                .filter(|next| !visited.contains(&next.draft.tokens))
                .collect();
            next.sort_by_key(|next| next.size);
            found.extend(
                next.iter()
                    .take(3)
                    .filter(|next| next.size < size)
                    .map(|next| next.as_candidate(draft, size)),
            );
            // Continue only while the chain gets shorter, or repeats a step that may have to be made several times.
            chain = next.into_iter().next().filter(|next| {
                found.is_empty() && (next.size < current.size || next.family == current.family)
            });
        }
        self.explored.insert(
            first.key,
            found.iter().map(|candidate| candidate.key).collect(),
        );
        found
    }
}

impl Chain {
    fn then(&self, step: &Proposal) -> Option<Self> {
        let draft = self.draft.with([step])?;
        Some(Self {
            size: draft.size(),
            draft,
            odds: self.odds * step.odds,
            late: self.late || step.late,
            key: self.key.rotate_left(7) ^ step.key(&self.draft.tokens, 0),
            family: step.family.clone(),
        })
    }

    fn as_candidate(&self, from: &Draft, size: i64) -> Candidate {
        let splice =
            Splice::new(0..from.tokens.len(), self.draft.tokens.to_vec()).trimmed(&from.tokens);
        let proposal = Proposal {
            late: self.late,
            ..Proposal::new("several steps", self.odds, vec![splice])
        };
        Candidate {
            proposal,
            key: self.key,
            saving: size - self.size,
            is_blind: false,
        }
    }
}
