//! Renders the results of `golf bench` in each format.

mod page;
mod tables;
mod wording;

use anyhow::Result;

use super::format::Format;
use super::sections::{Section, Sections};
use super::{html, json};
use crate::bench::{BenchResults, TaskBenchmark};
use crate::fault::Faults;
pub use page::body;
pub use wording::omissions;
use wording::{conclusion, findings, notes, title};

/// Renders the whole report. A format that `golf bench` does not offer is rendered as text.
pub fn render(bench: &BenchResults, faults: &Faults, format: Format) -> Result<String> {
    match format {
        Format::Markdown => Ok(sections(bench).markdown()),
        Format::Csv => tables::csv_table(bench).csv(),
        Format::Json => to_json(bench, faults),
        Format::Html => Ok(html::page("Timings", body(bench, faults))),
        _ => Ok(sections(bench).text()),
    }
}

fn to_json(bench: &BenchResults, faults: &Faults) -> Result<String> {
    let tasks = || bench.tasks.iter();
    let rejected = bench.rejected.iter().map(serde_json::to_value);
    let not_timed = rejected.chain(bench.crashed.iter().map(serde_json::to_value));
    let more = serde_json::json!({
        "not_timed": not_timed.collect::<Result<Vec<_>, _>>()?,
        "comparisons": Vec::from_iter(tasks().flat_map(|benchmark| &benchmark.comparisons)),
        "conclusions": Vec::from_iter(tasks().map(conclusion)),
        "notes": Vec::from_iter(tasks().flat_map(findings).chain(notes(bench))),
    });
    json::document(&Vec::from_iter(bench.timings()), more, faults)
}

/// The conclusion comes first, above the one table that it rests on.
fn sections(bench: &BenchResults) -> Sections {
    let opening = |benchmark: &TaskBenchmark| match (&benchmark.task, bench.tasks.len()) {
        (Some(task), 2..) => format!("{task}: {}", conclusion(benchmark)),
        _ => conclusion(benchmark),
    };
    let mut sections = vec![Section::Notes(bench.tasks.iter().map(opening).collect())];
    for benchmark in &bench.tasks {
        let (title, table) = tables::growth(benchmark)
            .unwrap_or_else(|| (title(benchmark), tables::summary(benchmark)));
        sections.push(Section::Table(title, table));
        sections.push(Section::Notes(findings(benchmark)));
    }
    sections.extend([omissions(bench), notes(bench)].map(Section::Notes));
    Sections(sections)
}
