//! Orders the proposed edits, tests them with the oracle, and keeps those that pass and are shorter.
//!
//! An edit is kept provisionally once it passes the filter. At intervals and at the end, the judge verifies the current
//! version, and the result is then confirmed on unseen cases. A case that fails either check joins the filter, and the
//! search goes back to the last version that passes that case.

mod acceptance;
mod descent;
mod draft;
mod history;
mod lookahead;
mod plateau;
mod round;
mod state;
#[cfg(test)]
mod tests;

use std::time::Instant;

use super::dialect::Dialect;
use super::lex::lex;
use super::oracle::Oracle;
use super::trace::ValueTracer;
use acceptance::AcceptanceModel;
use draft::Draft;
use history::{History, Version};
use state::Search;
pub(crate) use state::SearchSettings;
pub use state::{EditSummary, ShrinkEvent};

/// Why a search stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum StopReason {
    /// No proposal was left.
    Exhausted,
    /// The budget was used up.
    OutOfTime,
    /// The user pressed Ctrl-C.
    Interrupted,
}

pub(crate) struct SearchResult {
    /// The shortest verified source, which is the original if nothing shorter was found.
    pub source: Vec<u8>,
    pub tried: usize,
    pub ending: StopReason,
}

/// Shrinks `source`, which the oracle has accepted with `score`.
pub(crate) fn shrink(
    source: &[u8],
    score: usize,
    oracle: &dyn Oracle,
    settings: &SearchSettings,
    report: &dyn Fn(ShrinkEvent),
) -> anyhow::Result<SearchResult> {
    let start = Instant::now();
    let tokens = lex(Dialect::Plain, source).unwrap_or_default().into();
    let draft = Draft {
        dialect: Dialect::Plain,
        tokens,
    };
    let original = Version {
        source: source.to_vec(),
        score,
        draft,
        is_verified: true,
    };
    let reserve = oracle.reserve(settings.budget);
    let mut search = Search {
        oracle,
        settings,
        report,
        history: History::new(oracle, original),
        acceptance: AcceptanceModel::default(),
        tracer: ValueTracer::new(
            oracle,
            settings.dialect.name(),
            &settings.reserved,
            settings.budget,
        ),
        deadline: start + settings.budget.saturating_sub(reserve),
        end: start + settings.budget,
        next_verify: start + settings.budget / 20,
        is_retrying: false,
    };
    let ending = search.run()?;
    let source = search.history.current().source.clone();
    Ok(SearchResult {
        source,
        tried: search.history.tried,
        ending,
    })
}

impl Search<'_> {
    fn run(&mut self) -> anyhow::Result<StopReason> {
        loop {
            self.descend_to_local_minimum()?;
            let ending = if self.is_over() {
                StopReason::OutOfTime
            } else {
                StopReason::Exhausted
            };
            if self.verify()? && self.confirm()? {
                return Ok(if self.oracle.interrupted() {
                    StopReason::Interrupted
                } else {
                    ending
                });
            }
            // A third of the remaining time goes to redoing the undone edits, and the rest to checking them.
            let now = Instant::now();
            self.is_retrying = true;
            self.deadline = self
                .deadline
                .max(now + self.end.saturating_duration_since(now) / 3);
        }
    }

    /// Shortens the program as tokens of its language and then as plain text, for as long as either helps.
    fn descend_to_local_minimum(&mut self) -> anyhow::Result<()> {
        let mut dialects = vec![self.settings.dialect, Dialect::Plain];
        dialects.dedup();
        loop {
            let before = self.history.current().score;
            for &dialect in &dialects {
                // Comments and layout are removed even if the time is already up.
                let may_start = !self.is_over()
                    || self.history.is_original() && dialect == self.settings.dialect;
                if may_start && self.relex(dialect)? {
                    self.find_renamable_names()?;
                    self.descend()?;
                }
                self.history.return_to_best();
            }
            if self.history.current().score >= before && !self.escape_local_minimum()? {
                return Ok(());
            }
            self.acceptance.forget_edits();
        }
    }

    /// Looks for a shorter program that is more than one edit away. Returns whether it found one.
    fn escape_local_minimum(&mut self) -> anyhow::Result<bool> {
        let (before, dialect) = (self.history.current().score, self.settings.dialect);
        for in_pairs in [false, true] {
            let is_open = dialect != Dialect::Plain && (!in_pairs || self.oracle.is_thorough());
            if is_open && !self.is_over() && self.relex(dialect)? {
                self.find_renamable_names()?;
                self.plateau_search(in_pairs)?;
            }
            self.history.return_to_best();
            if self.history.current().score < before {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Lexes the current source again, which drops its comments and layout. Returns whether the result passes.
    fn relex(&mut self, dialect: Dialect) -> anyhow::Result<bool> {
        let tokens = lex(dialect, &self.history.current().source);
        let Some(version) = tokens.and_then(|tokens| {
            self.version(Draft {
                dialect,
                tokens: tokens.into(),
            })
        }) else {
            return Ok(false);
        };
        let is_same = version.source == self.history.current().source;
        if !is_same && self.history.run_filter(&[&version.source], &|| false)? != [Some(true)] {
            return Ok(false);
        }
        let is_verified = is_same && self.history.current().is_verified;
        let edit = EditSummary {
            family: "comments and layout".to_owned(),
            old: String::new(),
            new: String::new(),
        };
        self.keep(
            Version {
                is_verified,
                ..version
            },
            vec![edit],
        );
        Ok(true)
    }
}
