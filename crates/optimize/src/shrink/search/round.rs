//! Runs one round of the search: tests the most promising groups of candidates in parallel, and keeps the best.

use super::draft::{Candidate, Draft};
use super::history::Version;
use super::state::{EditSummary, Search, ShrinkEvent, is_over};
use crate::shrink::edit::apply;
use crate::shrink::lex::lex;
use crate::shrink::render::{excerpt, render};
use crate::shrink::syntax::Syntax;

/// A round of unlikely candidates has this many for each core, so that cores are rarely idle.
const MAX_PER_JOB: usize = 8;

impl Search<'_> {
    /// Returns the keys of the edits that were kept, if any. Versions that fail `is_wanted` are not tested.
    pub(super) fn round(
        &mut self,
        queue: &[Candidate],
        is_wanted: &dyn Fn(&Version) -> bool,
    ) -> anyhow::Result<Option<Vec<u64>>> {
        self.keep_reserve();
        let trials = self.choose_groups(queue, is_wanted);
        let sources: Vec<&[u8]> = trials
            .iter()
            .map(|(_, version)| &version.source[..])
            .collect();
        let (oracle, deadline) = (self.oracle, self.deadline);
        let verdicts = self
            .history
            .run_filter(&sources, &|| is_over(oracle, deadline))?;
        let mut passed = Vec::new();
        for ((group, version), verdict) in trials.into_iter().zip(verdicts) {
            match verdict {
                Some(true) => {
                    self.acceptance.accept(&group);
                    passed.push((group, version));
                }
                Some(false) => self.acceptance.reject(&group),
                None => {}
            }
        }
        (self.report)(ShrinkEvent::Tried(self.history.tried));
        let Some((group, version)) = passed.into_iter().min_by_key(|(_, version)| version.score)
        else {
            return Ok(None);
        };
        let edits = describe(&self.history.current().draft, &group);
        self.keep(version, edits);
        Ok(Some(group.iter().map(|candidate| candidate.key).collect()))
    }

    fn choose_groups<'a>(
        &mut self,
        queue: &'a [Candidate],
        is_wanted: &dyn Fn(&Version) -> bool,
    ) -> Vec<(Vec<&'a Candidate>, Version)> {
        let draft = self.history.current().draft.clone();
        let (jobs, old_flaws) = (self.oracle.jobs(), self.flaws(&draft));
        let mut waiting: Vec<&Candidate> = queue.iter().take(2_000).collect();
        let (mut trials, mut expected) = (Vec::new(), 0.0);
        let has_room = |count: usize, expected: f64| {
            count < jobs * MAX_PER_JOB && (expected < 1.0 || !count.is_multiple_of(jobs))
        };
        while !waiting.is_empty() && has_room(trials.len(), expected) && !self.is_over() {
            let (group, odds) = self.acceptance.take_group(&mut waiting);
            let edited = draft.with(group.iter().map(|candidate| &candidate.proposal));
            let is_sound = |edited: &Draft| !group[0].is_blind || self.flaws(edited) <= old_flaws;
            match edited
                .filter(is_sound)
                .and_then(|edited| self.version(edited))
            {
                Some(version) if is_wanted(&version) => {
                    expected += odds;
                    trials.push((group, version));
                }
                _ if group.len() == 1 => self.acceptance.discard(group[0].key),
                _ => self.acceptance.reject(&group),
            }
        }
        trials
    }

    /// Counts signs of syntax errors. A plain-text draft is lexed in its real language for this.
    pub(super) fn flaws(&self, draft: &Draft) -> usize {
        let dialect = self.settings.dialect;
        if draft.dialect == dialect {
            return Syntax::new(dialect, &draft.tokens).syntax_errors();
        }
        let tokens = lex(dialect, &render(draft.dialect, &draft.tokens, &[]));
        tokens.map_or(usize::MAX, |tokens| {
            Syntax::new(dialect, &tokens).syntax_errors()
        })
    }

    pub(super) fn version(&self, draft: Draft) -> Option<Version> {
        let source = render(draft.dialect, &draft.tokens, &self.settings.reserved);
        Some(Version {
            score: self.oracle.score(&source)?,
            source,
            draft,
            is_verified: false,
        })
    }

    pub(super) fn keep(&mut self, version: Version, edits: Vec<EditSummary>) {
        let (before, score) = (self.history.current().score, version.score);
        self.history.push(version);
        if score < before {
            (self.report)(ShrinkEvent::Kept { edits, score });
        }
    }
}

/// Describes each edit by the splice that removes the most tokens.
fn describe(draft: &Draft, group: &[&Candidate]) -> Vec<EditSummary> {
    let edit = |candidate: &&Candidate| {
        let splice = candidate
            .proposal
            .splices
            .iter()
            .max_by_key(|splice| splice.span.len())?;
        Some(EditSummary {
            family: candidate.proposal.family.to_string(),
            old: excerpt(draft.dialect, &draft.tokens[splice.span.clone()]),
            new: excerpt(
                draft.dialect,
                &apply(draft.dialect, &splice.with, []).unwrap_or(splice.with.clone()),
            ),
        })
    };
    let mut edits: Vec<EditSummary> = group.iter().filter_map(edit).collect();
    edits.sort_by(|a, b| a.family.cmp(&b.family));
    edits
}
