//! Shortens a program greedily, in one dialect, until no edit passes. It tries the passes and rules first, then chains
//! of edits and traced expressions, then blind edits.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use super::draft::{Candidate, Draft};
use super::lookahead::Lookahead;
use super::state::Search;
use crate::shrink::dialect::Dialect;
use crate::shrink::edit::Proposal;
use crate::shrink::trace::ValueTracer;
use crate::shrink::{names, passes, rules};

/// When the best expected saving falls below these, chains and then blind edits are proposed too.
const LOOKAHEAD_THRESHOLD: f64 = 0.4;
const BLIND_THRESHOLD: f64 = 0.1;
/// Lookahead tests nothing, so it gets at most one part in this many of the time while candidates are waiting.
const LOOKAHEAD_SHARE: u32 = 5;
/// The same limit for tracing values.
const TRACE_SHARE: u32 = 5;
/// The limits above apply only after one part in this many of the budget, so timing does not affect short searches.
const GRACE_SHARE: u32 = 3;
/// In a program of up to this many tokens, each edit is applied to measure its exact saving.
const MAX_MEASURED: usize = 4_000;

/// The candidates for the current version.
#[derive(Default)]
struct CandidatePool {
    queue: Vec<Candidate>,
    /// Edits that save nothing by themselves, but may start a chain that does.
    first_steps: Vec<Candidate>,
    known: HashSet<u64>,
    has_blind: bool,
    /// Whether every expression has been traced.
    is_traced: bool,
}

impl Search<'_> {
    /// Marks a name as renamable if the program still passes with that name changed.
    pub(super) fn find_renamable_names(&mut self) -> anyhow::Result<()> {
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
            self.acceptance.rank(&mut queue);
            if queue.is_empty() {
                break;
            }
            self.round(&queue, &|_| true)?;
        }
        Ok(())
    }

    /// Returns early if a failed verification takes the search back to a version in another dialect.
    pub(super) fn descend(&mut self) -> anyhow::Result<()> {
        let dialect = self.history.current().draft.dialect;
        let (mut savings, mut lookahead) = (HashMap::new(), Lookahead::default());
        let (start, mut lookahead_time) = (Instant::now(), Duration::ZERO);
        let mut tracing_time = Duration::ZERO;
        self.tracer.iter_mut().for_each(ValueTracer::forget_sites);
        let mut pool = self.collect_candidates(&mut savings);
        while !self.is_over() && self.history.current().draft.dialect == dialect {
            self.acceptance.rank(&mut pool.queue);
            let best = pool.queue.first();
            let is_unpromising = best.is_none_or(|best| {
                best.proposal.late
                    || best.is_blind
                    || self.acceptance.expected_saving(best) < LOOKAHEAD_THRESHOLD
            });
            let whole = start.elapsed().max(self.settings.budget / GRACE_SHARE);
            let is_idle = best.is_none() && pool.has_blind;
            // On a huge program, one step of lookahead or tracing can take the whole budget.
            let is_small = self.history.current().draft.tokens.len() <= MAX_MEASURED;
            let may_look = is_idle
                || is_small && (best.is_none() || lookahead_time * LOOKAHEAD_SHARE <= whole);
            let may_trace = is_idle || is_small && tracing_time * TRACE_SHARE <= whole;
            if is_unpromising && may_trace && !pool.is_traced {
                let began = Instant::now();
                self.trace_more(&mut pool)?;
                tracing_time += began.elapsed();
            } else if is_unpromising && may_look && !pool.first_steps.is_empty() {
                let began = Instant::now();
                self.look_ahead(&mut pool, &mut lookahead);
                lookahead_time += began.elapsed();
            } else if !pool.has_blind
                && best.is_none_or(|best| self.acceptance.expected_saving(best) < BLIND_THRESHOLD)
            {
                self.add_blind(&mut pool);
            } else {
                let is_done = best.is_none();
                let score = self.history.current().score;
                let changed =
                    !is_done && self.round(&pool.queue, &|it| it.score < score)?.is_some();
                let undone = (is_done || self.is_verify_due()) && !self.verify()?;
                if undone {
                    self.tracer.iter_mut().for_each(ValueTracer::forget_sites);
                }
                if changed || undone {
                    pool = self.collect_candidates(&mut savings);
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
    fn collect_candidates(&self, savings: &mut HashMap<u64, Option<i64>>) -> CandidatePool {
        let draft = &self.history.current().draft;
        let (size, mut pool) = (draft.size(), CandidatePool::default());
        // An estimate is enough for plain text, which has no layout, and a huge program has no time for more.
        let is_rough = draft.dialect == Dialect::Plain || draft.tokens.len() > MAX_MEASURED;
        for (key, proposal) in draft
            .keyed(self.propose(draft))
            .take_while(|_| !self.is_over())
        {
            pool.known.insert(proposal.key(&draft.tokens, 0));
            let measure = || match is_rough {
                true => Some(draft.rough_saving(&proposal)),
                false => Some(size - draft.with([&proposal])?.size()),
            };
            if let Some(saving) = *savings.entry(key).or_insert_with(measure) {
                let list = if saving > 0 {
                    &mut pool.queue
                } else {
                    &mut pool.first_steps
                };
                list.push(Candidate {
                    proposal,
                    key,
                    saving,
                    is_blind: false,
                });
            }
        }
        pool.first_steps
            .sort_by_key(|step| (!step.proposal.late, step.saving));
        self.add_traced(&mut pool);
        pool
    }

    /// Traces a few more expressions.
    fn trace_more(&mut self, pool: &mut CandidatePool) -> anyhow::Result<()> {
        let draft = &self.history.current().draft;
        let syntax = self.syntax(draft);
        pool.is_traced = match &mut self.tracer {
            Some(tracer) if draft.dialect != Dialect::Plain => {
                !tracer.trace_more(&syntax, self.deadline)?
            }
            _ => true,
        };
        self.add_traced(pool);
        Ok(())
    }

    fn add_traced(&self, pool: &mut CandidatePool) {
        let draft = &self.history.current().draft;
        let Some(tracer) = self
            .tracer
            .as_ref()
            .filter(|tracer| tracer.has_replacements())
        else {
            return;
        };
        let size = draft.size();
        for (key, proposal) in draft.keyed(tracer.propose(&self.syntax(draft))) {
            if !self.is_over() && pool.known.insert(key) {
                let saving = draft
                    .with([&proposal])
                    .map_or(0, |edited| size - edited.size());
                pool.queue.extend((saving > 0).then_some(Candidate {
                    proposal,
                    key,
                    saving,
                    is_blind: false,
                }));
            }
        }
    }

    /// Explores the next first step.
    fn look_ahead(&self, pool: &mut CandidatePool, lookahead: &mut Lookahead) {
        let draft = &self.history.current().draft;
        let mut steps = std::iter::from_fn(|| pool.first_steps.pop());
        if let Some(step) = steps.find(|step| lookahead.is_open(step, &self.acceptance)) {
            pool.queue.extend(lookahead.explore(
                draft,
                &step,
                &pool.known,
                &|draft| self.propose(draft),
                &|| self.is_over(),
            ));
        }
    }

    fn add_blind(&self, pool: &mut CandidatePool) {
        let draft = &self.history.current().draft;
        let proposals = passes::speculative::propose(&self.syntax(draft));
        let candidate = |(key, proposal)| Candidate {
            saving: draft.rough_saving(&proposal),
            proposal,
            key,
            is_blind: true,
        };
        pool.queue.extend(
            draft
                .keyed(proposals)
                .take_while(|_| !self.is_over())
                .map(candidate)
                .filter(|candidate| candidate.saving > 0),
        );
        pool.has_blind = true;
    }
}
