//! Packing as the last step of `golf shrink`.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::attempt::{self, Packed, Settings};
use super::packers::Packing;
use crate::shrink::attempt::Shrunk;
use golf_engine::Judge;
use golf_engine::entry::Entry;
use golf_engine::found::Found;
use golf_model::score::Measure;
use golf_sandbox::CancelToken;

/// Below these sizes, no wrapper pays for itself in a program that has been shrunk.
const FEWEST_BYTES: usize = 150;
const FEWEST_CHARS: usize = 50;
/// A shorter result is worth being this late.
const GRACE: Duration = Duration::from_secs(1);

pub struct LastStep<'a> {
    entry: &'a Entry,
    by: Measure,
    /// The part of the budget that the search must leave. If it leaves more, three times this may be used.
    pub reserve: Duration,
    until: Instant,
    /// What the original took to judge.
    judging: Duration,
}

fn may_pay(source: &[u8], by: Measure) -> bool {
    match by {
        Measure::Bytes => source.len() >= FEWEST_BYTES,
        _ => source.len() >= FEWEST_CHARS,
    }
}

impl<'a> LastStep<'a> {
    /// Nothing if packing cannot help.
    pub fn plan(
        entry: &'a Entry,
        by: Measure,
        budget: Duration,
        judging: Duration,
    ) -> Option<Self> {
        let packers = &Packing::of(&entry.language).ok()?.packers;
        let is_served = packers.iter().any(|it| it.saves() == by);
        (is_served && may_pay(&entry.submission.source, by)).then(|| LastStep {
            reserve: budget / 10,
            until: Instant::now() + budget,
            judging,
            entry,
            by,
        })
    }

    /// Whether packing might pay, but judging its result would clearly overrun the budget.
    pub fn is_too_late(&self, shrunk: &Shrunk) -> bool {
        let left = self.until.saturating_duration_since(Instant::now());
        may_pay(&shrunk.bytes, self.by) && self.judging > left + GRACE
    }

    /// Packs the result if that makes it shorter, and then says how.
    pub fn apply(
        &self,
        judge: &Judge,
        shrunk: &mut Shrunk,
        stop: &CancelToken,
    ) -> Result<Option<Packed>> {
        if stop.is_cancelled() || !may_pay(&shrunk.bytes, self.by) {
            return Ok(None);
        }
        let mut found = Found {
            submission: self.entry.submission.clone(),
            task: Some(self.entry.task.clone()),
            language: Some(self.entry.language.clone()),
            posted: None,
        };
        found.submission.source.clone_from(&shrunk.bytes);
        // Half of the time is for the judge, or more if the original needed it.
        let left = self.until.saturating_duration_since(Instant::now());
        let settings = Settings {
            budget: (left.min(self.reserve * 3) / 2).min(left.saturating_sub(self.judging)),
            verbatim: false,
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
