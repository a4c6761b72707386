//! Takes quick, approximate timings for the leaderboard's HTML page.

use std::time::Duration;

use anyhow::{Result, anyhow};

use super::inputs::Inputs;
use super::program::TimedProgram;
use super::scheduler::{Schedule, Scheduler, TimingMode};
use super::statistics::median;
use golf_engine::Judge;
use golf_engine::entry::Entry;
use golf_runner::cache::CacheKey;

const INPUTS: u64 = 5;

/// Returns the wall-clock time of each of one task's accepted entries. The times share one cache entry, because they
/// are comparable only if they were measured together.
pub(crate) fn quick_times(judge: &Judge, entries: &[&Entry]) -> Result<Vec<Option<f64>>> {
    let Some(task) = entries.first().map(|entry| &entry.task) else {
        return Ok(Vec::new());
    };
    let mut key = CacheKey::new("times")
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
    let programs = entries.iter().map(|entry| build(judge, entry));
    let mut scheduler = Scheduler::new(programs.collect::<Result<_>>()?);
    let inputs = Inputs::from_suite(judge, task, &mut scheduler, Some(INPUTS))?;
    let samples = scheduler.run(&Schedule {
        cases: &inputs.cases,
        runs: &|_, _| true,
        mode: TimingMode::Cold,
        rounds: [1, 3],
        budget: Duration::from_secs(1),
    })?;
    let times = (scheduler.programs.iter().zip(&samples))
        .map(|(program, samples)| {
            median(samples.wall_times()).filter(|_| program.failure.is_none())
        })
        .collect();
    judge.host.cache.put_json(&key, &times);
    Ok(times)
}

fn build(judge: &Judge, entry: &Entry) -> Result<TimedProgram> {
    let file = &entry.submission.file;
    TimedProgram::submission(judge, entry, true)?
        .map_err(|error| anyhow!("{file} no longer compiles: {}", error.message))
}
