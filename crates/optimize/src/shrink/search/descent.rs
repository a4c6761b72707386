//! Shortens one reading of a program until nothing more is accepted: first the passes and rules,
//! then chains of them and what watching values turns up, then blind edits.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use super::draft::{Candidate, Draft};
use super::lookahead::Lookahead;
use super::state::Search;
use crate::shrink::dialect::Dialect;
use crate::shrink::edit::Proposal;
use crate::shrink::watch::Watcher;
use crate::shrink::{names, passes, rules};

/// When the best candidate is worth less than these, chains and then blind edits are proposed too.
const WEAK: f64 = 0.4;
const FEEBLE: f64 = 0.1;
/// Looking ahead judges nothing, so it gets at most this share of the time while other work waits.
const LOOKAHEAD_SHARE: u32 = 5;
/// Likewise for watching values.
const WATCH_SHARE: u32 = 3;
/// The shares apply only after one part in this many of the budget. Until then the clock does not decide the order.
const UNHURRIED: u32 = 3;
/// Up to this many tokens, each edit is made in order to see what it saves.
const MAX_MEASURED: usize = 4_000;

/// What is on offer for the current version.
#[derive(Default)]
struct Offers {
    queue: Vec<Candidate>,
    /// Those that save nothing by themselves.
    first_steps: Vec<Candidate>,
    known: HashSet<u64>,
    has_blind: bool,
    /// Whether every expression has been watched.
    is_studied: bool,
}

impl Search<'_> {
    /// Turns every name that the oracle lets go of into a variable.
    pub(super) fn free_names(&mut self) -> anyhow::Result<()> {
        while !self.is_over() {
            let draft = self.history.current().draft.clone();
            let proposals = names::propose(&self.syntax(&draft), &self.settings.reserved);
            let candidate = |(key, proposal)| Candidate {
                saving: 1 + draft.rough_saving(&proposal),
                proposal,
                key,
                is_blind: false,
            };
            let mut queue = draft.keyed(proposals).map(candidate).collect();
            self.beliefs.rank(&mut queue);
            if queue.is_empty() {
                break;
            }
            self.round(&queue, &|_| true)?;
        }
        Ok(())
    }

    /// Returns early if an audit takes the search back to another reading of the program.
    pub(super) fn descend(&mut self) -> anyhow::Result<()> {
        let dialect = self.history.current().draft.dialect;
        let (mut savings, mut lookahead) = (HashMap::new(), Lookahead::default());
        let (start, mut looking) = (Instant::now(), Duration::ZERO);
        let mut watching = Duration::ZERO;
        self.watcher.iter_mut().for_each(Watcher::forget_sites);
        let mut offers = self.offers(&mut savings);
        while !self.is_over() && self.history.current().draft.dialect == dialect {
            self.beliefs.rank(&mut offers.queue);
            let best = offers.queue.first();
            let is_weak = best.is_none_or(|best| {
                best.proposal.late || best.is_blind || self.beliefs.worth(best) < WEAK
            });
            let whole = start.elapsed().max(self.settings.budget / UNHURRIED);
            let is_idle = best.is_none() && offers.has_blind;
            // On a huge program one turn of either can take the whole budget.
            let is_small = self.history.current().draft.tokens.len() <= MAX_MEASURED;
            let may_look =
                is_idle || is_small && (best.is_none() || looking * LOOKAHEAD_SHARE <= whole);
            let may_watch = is_idle || is_small && watching * WATCH_SHARE <= whole;
            if is_weak && may_watch && !offers.is_studied {
                let began = Instant::now();
                self.study(&mut offers)?;
                watching += began.elapsed();
            } else if is_weak && may_look && !offers.first_steps.is_empty() {
                let began = Instant::now();
                self.look_ahead(&mut offers, &mut lookahead);
                looking += began.elapsed();
            } else if !offers.has_blind && best.is_none_or(|best| self.beliefs.worth(best) < FEEBLE)
            {
                self.add_blind(&mut offers);
            } else {
                let is_done = best.is_none();
                let score = self.history.current().score;
                let changed =
                    !is_done && self.round(&offers.queue, &|it| it.score < score)?.is_some();
                let undone = (is_done || self.is_check_due()) && !self.spot_check()?;
                if undone {
                    self.watcher.iter_mut().for_each(Watcher::forget_sites);
                }
                if changed || undone {
                    offers = self.offers(&mut savings);
                } else if is_done {
                    break;
                }
            }
        }
        Ok(())
    }

    pub(super) fn propose(&self, draft: &Draft) -> Vec<Proposal> {
        let syntax = self.syntax(draft);
        let mut proposals = passes::propose(&syntax);
        if draft.dialect == self.settings.dialect {
            proposals.extend(rules::propose(&syntax, &self.settings.rules));
        }
        proposals
    }

    /// `savings` remembers what each edit saved when it was last measured.
    fn offers(&self, savings: &mut HashMap<u64, Option<i64>>) -> Offers {
        let draft = &self.history.current().draft;
        let (size, mut offers) = (draft.size(), Offers::default());
        // Plain text has no layout to account for, and a huge program no time for it.
        let is_rough = draft.dialect == Dialect::Plain || draft.tokens.len() > MAX_MEASURED;
        for (key, proposal) in draft
            .keyed(self.propose(draft))
            .take_while(|_| !self.is_over())
        {
            offers.known.insert(proposal.key(&draft.tokens, 0));
            let measure = || match is_rough {
                true => Some(draft.rough_saving(&proposal)),
                false => Some(size - draft.with([&proposal])?.size()),
            };
            if let Some(saving) = *savings.entry(key).or_insert_with(measure) {
                let list = if saving > 0 {
                    &mut offers.queue
                } else {
                    &mut offers.first_steps
                };
                list.push(Candidate {
                    proposal,
                    key,
                    saving,
                    is_blind: false,
                });
            }
        }
        offers
            .first_steps
            .sort_by_key(|step| (!step.proposal.late, step.saving));
        self.add_watched(&mut offers);
        offers
    }

    /// Watches a few more expressions.
    fn study(&mut self, offers: &mut Offers) -> anyhow::Result<()> {
        let draft = &self.history.current().draft;
        let syntax = self.syntax(draft);
        offers.is_studied = match &mut self.watcher {
            Some(watcher) if draft.dialect != Dialect::Plain => {
                !watcher.study(&syntax, self.deadline)?
            }
            _ => true,
        };
        self.add_watched(offers);
        Ok(())
    }

    fn add_watched(&self, offers: &mut Offers) {
        let draft = &self.history.current().draft;
        let Some(watcher) = self.watcher.as_ref().filter(|watcher| watcher.has_finds()) else {
            return;
        };
        let size = draft.size();
        for (key, proposal) in draft.keyed(watcher.propose(&self.syntax(draft))) {
            if !self.is_over() && offers.known.insert(key) {
                let saving = draft
                    .with([&proposal])
                    .map_or(0, |edited| size - edited.size());
                offers.queue.extend((saving > 0).then_some(Candidate {
                    proposal,
                    key,
                    saving,
                    is_blind: false,
                }));
            }
        }
    }

    /// Explores the next first step.
    fn look_ahead(&self, offers: &mut Offers, lookahead: &mut Lookahead) {
        let draft = &self.history.current().draft;
        let mut steps = std::iter::from_fn(|| offers.first_steps.pop());
        if let Some(step) = steps.find(|step| lookahead.is_open(step, &self.beliefs)) {
            offers.queue.extend(lookahead.explore(
                draft,
                &step,
                &offers.known,
                &|draft| self.propose(draft),
                &|| self.is_over(),
            ));
        }
    }

    fn add_blind(&self, offers: &mut Offers) {
        let draft = &self.history.current().draft;
        let proposals = passes::blind::propose(&self.syntax(draft));
        let candidate = |(key, proposal)| Candidate {
            saving: draft.rough_saving(&proposal),
            proposal,
            key,
            is_blind: true,
        };
        offers.queue.extend(
            draft
                .keyed(proposals)
                .take_while(|_| !self.is_over())
                .map(candidate)
                .filter(|candidate| candidate.saving > 0),
        );
        offers.has_blind = true;
    }
}
