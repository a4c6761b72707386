//! Holds the state of a search, and decides when to verify and confirm the current version.

use std::time::{Duration, Instant};

use super::acceptance::AcceptanceModel;
use super::draft::Draft;
use super::history::History;
use crate::shrink::dialect::Dialect;
use crate::shrink::oracle::Oracle;
use crate::shrink::rules::Rule;
use crate::shrink::syntax::Syntax;
use crate::shrink::trace::ValueTracer;

/// Between two verifications, the search runs this many times as long as the last one took.
const VERIFY_SPACING: u32 = 4;

pub(crate) struct SearchSettings {
    pub dialect: Dialect,
    pub rules: Vec<Rule>,
    /// Names that the judge supplies or calls, which must not be renamed.
    pub reserved: Vec<String>,
    pub budget: Duration,
}

/// Describes a kept edit for the progress log.
pub struct EditSummary {
    /// The pass or rule that proposed the edit.
    pub family: String,
    /// The code that was removed.
    pub old: String,
    /// The code that replaced it.
    pub new: String,
}

/// The progress of a search.
pub enum ShrinkEvent {
    /// This many candidates have been tested so far.
    Tried(usize),
    /// A shorter version was kept.
    Kept {
        /// The edits that led to it.
        edits: Vec<EditSummary>,
        /// Its score.
        score: usize,
    },
    /// The judge rejected a version, and the search went back to an earlier one.
    Undone {
        /// The score of the earlier version.
        to: usize,
    },
    /// The result is being tested on unseen cases.
    Confirming,
}

pub(crate) struct Search<'a> {
    pub oracle: &'a dyn Oracle,
    pub settings: &'a SearchSettings,
    pub report: &'a dyn Fn(ShrinkEvent),
    pub history: History<'a>,
    pub acceptance: AcceptanceModel,
    pub tracer: Option<ValueTracer<'a>>,
    /// When the search stops.
    pub deadline: Instant,
    /// When the confirmation stops.
    pub end: Instant,
    pub next_verify: Instant,
    /// Whether a final check has failed, after which the search may use part of the reserved time.
    pub is_retrying: bool,
}

pub(crate) fn is_over(oracle: &dyn Oracle, deadline: Instant) -> bool {
    oracle.interrupted() || Instant::now() >= deadline
}

impl Search<'_> {
    pub(crate) fn is_over(&self) -> bool {
        is_over(self.oracle, self.deadline)
    }

    pub(crate) fn syntax<'d>(&self, draft: &'d Draft) -> Syntax<'d> {
        Syntax::new(draft.dialect, &draft.tokens).until(self.deadline)
    }

    pub(crate) fn is_verify_due(&self) -> bool {
        !self.history.current().is_verified && Instant::now() >= self.next_verify && !self.is_over()
    }

    /// Verifies the current version, and schedules the next verification. Returns whether it passed.
    pub(crate) fn verify(&mut self) -> anyhow::Result<bool> {
        let start = Instant::now();
        let passed = self.history.verify()?;
        self.next_verify = self
            .next_verify
            .max(Instant::now() + start.elapsed() * if passed { VERIFY_SPACING } else { 1 });
        self.keep_reserve();
        if !passed {
            (self.report)(ShrinkEvent::Undone {
                to: self.history.current().score,
            });
        }
        Ok(passed)
    }

    /// Moves the deadline earlier if the final checks now look slower than before.
    pub(crate) fn keep_reserve(&mut self) {
        let reserve = self.oracle.reserve(self.settings.budget);
        if self.deadline + reserve > self.end && !self.is_retrying {
            self.deadline = self.end - reserve;
        }
    }

    pub(crate) fn confirm(&mut self) -> anyhow::Result<bool> {
        if self.history.is_original() || self.oracle.interrupted() {
            return Ok(true);
        }
        (self.report)(ShrinkEvent::Confirming);
        // The confirmation always gets a tenth of the budget, even if that overruns it.
        let until = self.end.max(Instant::now() + self.settings.budget / 10);
        let passed = self.oracle.confirm(&self.history.current().source, until)?;
        if !passed {
            self.history.step_back()?;
            (self.report)(ShrinkEvent::Undone {
                to: self.history.current().score,
            });
        }
        Ok(passed)
    }
}
