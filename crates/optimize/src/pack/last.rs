//! Packs the result of `golf shrink`, as its last step.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::attempt::{self, PackResult, PackSettings};
use super::packers::LanguagePackers;
use crate::shrink::shrinker::ShrinkResult;
use golf_engine::Judge;
use golf_engine::discovered::Discovered;
use golf_engine::entry::Entry;
use golf_model::score::Measure;
use golf_sandbox::CancelToken;

/// Below these sizes, the code that unpacks a shrunk program costs more than packing saves.
const MIN_BYTES: usize = 150;
const MIN_CHARS: usize = 50;
/// Packing may overrun the budget by this much.
const GRACE: Duration = Duration::from_secs(1);

/// The packing step of one `golf shrink`, with its share of the budget.
pub struct PackStep<'a> {
    entry: &'a Entry,
    by: Measure,
    /// The time that the search must leave. If more is left, packing may use three times as much.
    pub reserve: Duration,
    until: Instant,
    /// How long the original took to judge.
    verify_time: Duration,
}

fn may_help(source: &[u8], by: Measure) -> bool {
    match by {
        Measure::Bytes => source.len() >= MIN_BYTES,
        _ => source.len() >= MIN_CHARS,
    }
}

impl<'a> PackStep<'a> {
    /// Returns `None` if packing cannot help.
    pub fn new(
        entry: &'a Entry,
        by: Measure,
        budget: Duration,
        verify_time: Duration,
    ) -> Option<Self> {
        let packers = &LanguagePackers::of(&entry.language).ok()?.packers;
        let has_packer = packers.iter().any(|it| it.measure() == by);
        (has_packer && may_help(&entry.submission.source, by)).then(|| PackStep {
            reserve: budget / 10,
            until: Instant::now() + budget,
            verify_time,
            entry,
            by,
        })
    }

    /// Whether packing might help, but judging its result would clearly overrun the budget.
    pub fn is_too_late(&self, shrunk: &ShrinkResult) -> bool {
        let left = self.until.saturating_duration_since(Instant::now());
        may_help(&shrunk.bytes, self.by) && self.verify_time > left + GRACE
    }

    /// Replaces the result with a packed one if that scores less, and returns the details.
    pub fn apply(
        &self,
        judge: &Judge,
        shrunk: &mut ShrinkResult,
        cases_only: bool,
        stop: &CancelToken,
    ) -> Result<Option<PackResult>> {
        if stop.is_cancelled() || !may_help(&shrunk.bytes, self.by) {
            return Ok(None);
        }
        let mut found = Discovered {
            submission: self.entry.submission.clone(),
            task: Some(self.entry.task.clone()),
            language: Some(self.entry.language.clone()),
            posted: None,
        };
        found.submission.source.clone_from(&shrunk.bytes);
        // Half of the time is for the judge, or more if the original needed it.
        let left = self.until.saturating_duration_since(Instant::now());
        let settings = PackSettings {
            budget: (left.min(self.reserve * 3) / 2).min(left.saturating_sub(self.verify_time)),
            verbatim: false,
            cases_only,
            stop: stop.clone(),
            by: self.by,
        };
        let packed = attempt::pack(judge, &found, shrunk.record.clone(), &settings)?;
        if packed.packer.is_some() {
            (shrunk.record, shrunk.packer) = (packed.record.clone(), packed.packer);
            (shrunk.bytes, shrunk.source) = (packed.bytes.clone(), packed.source.clone());
        }
        Ok(packed.packer.is_some().then_some(packed))
    }
}
