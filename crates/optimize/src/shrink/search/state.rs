//! What a search holds, and when it turns to the oracle's deeper checks.

use std::time::{Duration, Instant};

use super::beliefs::Beliefs;
use super::draft::Draft;
use super::history::History;
use crate::shrink::dialect::Dialect;
use crate::shrink::oracle::Oracle;
use crate::shrink::rules::Rule;
use crate::shrink::syntax::Syntax;
use crate::shrink::watch::Watcher;

/// The search runs this many times as long as a spot check takes before it has the next.
const AUDIT_SPACING: u32 = 4;
/// A spot check takes at most one part in this many of the budget.
const CHECKS_PER_BUDGET: u32 = 50;

pub(crate) struct Settings {
    pub dialect: Dialect,
    pub rules: Vec<Rule>,
    /// Names that the judge supplies or calls, which keep their spelling.
    pub reserved: Vec<String>,
    pub budget: Duration,
}

pub struct Edit {
    pub family: String,
    pub old: String,
    pub new: String,
}

pub enum Event {
    /// This many candidates have been judged so far.
    Tried(usize),
    Kept {
        edits: Vec<Edit>,
        score: usize,
    },
    /// A deeper check failed, and the search is back at this score.
    Undone {
        to: usize,
    },
    Confirming,
}

pub(crate) struct Search<'a> {
    pub oracle: &'a dyn Oracle,
    pub settings: &'a Settings,
    pub report: &'a dyn Fn(Event),
    pub history: History<'a>,
    pub beliefs: Beliefs,
    pub watcher: Option<Watcher<'a>>,
    /// When the search stops, and when the confirmation does.
    pub deadline: Instant,
    pub end: Instant,
    pub next_audit: Instant,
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

    pub(crate) fn is_check_due(&self) -> bool {
        !self.history.current().is_audited && Instant::now() >= self.next_audit && !self.is_over()
    }

    pub(crate) fn spot_check(&mut self) -> anyhow::Result<bool> {
        self.audit(Some(
            Instant::now() + self.settings.budget / CHECKS_PER_BUDGET,
        ))
    }

    pub(crate) fn audit(&mut self, until: Option<Instant>) -> anyhow::Result<bool> {
        let start = Instant::now();
        let passed = self.history.audit(until)?;
        self.next_audit = self
            .next_audit
            .max(Instant::now() + start.elapsed() * if passed { AUDIT_SPACING } else { 1 });
        self.keep_reserve(start);
        if !passed {
            (self.report)(Event::Undone {
                to: self.history.current().score,
            });
        }
        Ok(passed)
    }

    /// Brings the deadline forward, though not to before `since`, if the last checks now look dearer.
    pub(crate) fn keep_reserve(&mut self, since: Instant) {
        let reserve = self.oracle.reserve(self.settings.budget);
        if let Some(latest) = self.end.checked_sub(reserve).filter(|&it| it > since) {
            self.deadline = self.deadline.min(latest);
        }
        // A candidate has to be built to be tried, and again to be audited.
        let latest = self.end.checked_sub(self.oracle.look_time() * 2);
        self.deadline = self.deadline.min(latest.unwrap_or(since));
    }

    pub(crate) fn confirm(&mut self) -> anyhow::Result<bool> {
        if self.history.is_original() || self.oracle.interrupted() {
            return Ok(true);
        }
        (self.report)(Event::Confirming);
        // Better a little late than unconfirmed.
        let until = self.end.max(Instant::now() + self.settings.budget / 10);
        let passed = self.oracle.confirm(&self.history.current().source, until)?;
        if !passed {
            self.history.step_back()?;
            (self.report)(Event::Undone {
                to: self.history.current().score,
            });
        }
        Ok(passed)
    }
}
