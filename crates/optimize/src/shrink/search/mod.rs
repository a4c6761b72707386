//! The search: it orders proposals, asks the oracle, and keeps what is accepted and shorter.
//!
//! An edit is kept on a few quick cases. Now and then the program is spot-checked on more, and at
//! the end audited and confirmed on new ones. A failure there teaches the oracle a case and takes the search
//! back to the last version that passes it.

mod beliefs;
mod descent;
mod draft;
mod history;
mod lookahead;
mod round;
mod state;
#[cfg(test)]
mod tests;
mod wander;

use std::time::Instant;

use super::dialect::Dialect;
use super::lex::lex;
use super::oracle::Oracle;
use super::watch::Watcher;
use beliefs::Beliefs;
use draft::Draft;
use history::{History, Version};
use state::Search;
pub(crate) use state::Settings;
pub use state::{Edit, Event};

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ending {
    /// No proposal was left.
    Exhausted,
    OutOfTime,
    Interrupted,
}

pub(crate) struct Outcome {
    /// The original, unless something shorter was found.
    pub source: Vec<u8>,
    pub tried: usize,
    pub ending: Ending,
}

/// Shrinks `source`, which the oracle has accepted with `score`.
pub(crate) fn shrink(
    source: &[u8],
    score: usize,
    oracle: &dyn Oracle,
    settings: &Settings,
    report: &dyn Fn(Event),
) -> anyhow::Result<Outcome> {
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
        is_audited: true,
    };
    let reserve = oracle.reserve(settings.budget);
    let mut search = Search {
        oracle,
        settings,
        report,
        history: History::new(oracle, original),
        beliefs: Beliefs::default(),
        watcher: Watcher::new(
            oracle,
            settings.dialect.name(),
            &settings.reserved,
            settings.budget,
        ),
        deadline: start + settings.budget.saturating_sub(reserve),
        end: start + settings.budget,
        next_audit: start + settings.budget / 20,
    };
    let ending = search.run()?;
    let source = search.history.current().source.clone();
    Ok(Outcome {
        source,
        tried: search.history.tried,
        ending,
    })
}

impl Search<'_> {
    fn run(&mut self) -> anyhow::Result<Ending> {
        loop {
            self.sweep_until_stuck()?;
            let ending = if self.is_over() {
                Ending::OutOfTime
            } else {
                Ending::Exhausted
            };
            if self.audit(None)? && self.confirm()? {
                return Ok(if self.oracle.interrupted() {
                    Ending::Interrupted
                } else {
                    ending
                });
            }
            // Share what is left between winning back the undone edits and confirming them.
            let now = Instant::now();
            self.deadline = self
                .deadline
                .max(now + self.end.saturating_duration_since(now) / 3);
        }
    }

    /// Reads the program in its language and then as plain text, for as long as either gains.
    fn sweep_until_stuck(&mut self) -> anyhow::Result<()> {
        let mut dialects = vec![self.settings.dialect, Dialect::Plain];
        dialects.dedup();
        loop {
            let before = self.history.current().score;
            for &dialect in &dialects {
                // Comments and layout go even if the time is already up.
                let may_start = !self.is_over()
                    || self.history.is_original() && dialect == self.settings.dialect;
                if may_start && self.read_as(dialect)? {
                    self.free_names()?;
                    self.descend()?;
                }
                self.history.return_to_best();
            }
            if self.history.current().score >= before && !self.escape()? {
                return Ok(());
            }
            self.beliefs.forget_edits();
        }
    }

    /// Looks for a shorter program that is more than one edit away. Says whether there was one.
    fn escape(&mut self) -> anyhow::Result<bool> {
        let (before, dialect) = (self.history.current().score, self.settings.dialect);
        for in_pairs in [false, true] {
            let is_open = dialect != Dialect::Plain && (!in_pairs || self.oracle.is_thorough());
            if is_open && !self.is_over() && self.read_as(dialect)? {
                self.free_names()?;
                self.wander(in_pairs)?;
            }
            self.history.return_to_best();
            if self.history.current().score < before {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Lexes the current source anew, which drops its comments and layout. Says whether the oracle agrees.
    fn read_as(&mut self, dialect: Dialect) -> anyhow::Result<bool> {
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
        if !is_same && self.history.judge(&[&version.source], &|| false)? != [Some(true)] {
            return Ok(false);
        }
        let is_audited = is_same && self.history.current().is_audited;
        let edit = Edit {
            family: "comments and layout".to_owned(),
            old: String::new(),
            new: String::new(),
        };
        self.keep(
            Version {
                is_audited,
                ..version
            },
            vec![edit],
        );
        Ok(true)
    }
}
