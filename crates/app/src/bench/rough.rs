//! Quick times for the board's page.

use std::time::Duration;

use anyhow::{Result, anyhow};

use super::contender::Contender;
use super::field::{Field, Measure, Race};
use super::figures::median;
use super::heat::clocks;
use super::inputs::Inputs;
use golf_engine::Judge;
use golf_engine::entry::Entry;
use golf_runner::cache::Key;

const INPUTS: u64 = 5;

/// A rough time for each of one task's accepted entries. They are cached together, as they were measured.
pub(crate) fn rough_times(judge: &Judge, entries: &[&Entry]) -> Result<Vec<Option<f64>>> {
    let Some(task) = entries.first().map(|entry| &entry.task) else {
        return Ok(Vec::new());
    };
    let mut key = Key::new("times")
        .with(&*judge.planned_suite(task, None)?.digest()?)
        .with_fields(&judge.options);
    for entry in entries {
        let toolchain = entry.language.toolchain(&judge.host.cache);
        key = key
            .with(&toolchain.map_err(|missing| anyhow!(missing))?.identity)
            .with(&entry.submission.source)
            .with_fields(&entry.submission.settings);
    }
    if let Some(times) = judge.host.cache.get_json(&key) {
        return Ok(times);
    }
    let contenders = entries.iter().map(|entry| contender(judge, entry));
    let mut field = Field::new(contenders.collect::<Result<_>>()?);
    let inputs = Inputs::picked(judge, task, &mut field, Some(INPUTS))?;
    let laps = field.race(&Race {
        cases: &inputs.cases,
        runs: &|_, _| true,
        measure: Measure::Time,
        rounds: [1, 3],
        patience: Duration::from_secs(1),
    })?;
    let times = (field.contenders.iter().zip(&laps))
        .map(|(contender, laps)| median(clocks(laps)).filter(|_| contender.rejection.is_none()))
        .collect();
    judge.host.cache.put_json(&key, &times);
    Ok(times)
}

fn contender(judge: &Judge, entry: &Entry) -> Result<Contender> {
    let file = &entry.submission.file;
    let tester = judge
        .tester(&judge.with_convention(entry)?)?
        .map_err(|error| anyhow!("{file} no longer compiles: {}", error.message))?;
    Ok(Contender::submission(tester, &entry.language, true))
}
