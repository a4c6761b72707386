//! Timings in each format.

mod page;
mod tables;
mod wording;

use anyhow::Result;

use super::format::Format;
use super::json;
use super::sections::{Section, Sections};
use crate::bench::{Bench, Heat};
use crate::fault::Faults;
pub use wording::omissions;
use wording::{conclusion, findings, notes, title};

pub fn render(bench: &Bench, faults: &Faults, format: Format) -> Result<String> {
    match format {
        Format::Markdown => Ok(sections(bench).markdown()),
        Format::Csv => tables::spreadsheet(bench).csv(),
        Format::Json => to_json(bench, faults),
        Format::Html => Ok(page::render(bench, faults).into_string() + "\n"),
        _ => Ok(sections(bench).text()),
    }
}

fn to_json(bench: &Bench, faults: &Faults) -> Result<String> {
    let heats = || bench.heats.iter();
    let more = serde_json::json!({
        "not_timed": bench.not_timed,
        "comparisons": Vec::from_iter(heats().flat_map(|heat| &heat.comparisons)),
        "conclusions": Vec::from_iter(heats().map(conclusion)),
        "notes": Vec::from_iter(heats().flat_map(findings).chain(notes(bench))),
    });
    json::document(&Vec::from_iter(bench.timings()), more, faults)
}

fn sections(bench: &Bench) -> Sections {
    let mut sections = Vec::new();
    for heat in &bench.heats {
        sections.push(Section::Table(title(heat), tables::figures(heat)));
        let details = tables::details(heat).into_iter();
        sections.extend(details.map(|(title, table)| Section::Table(title, table)));
        sections.push(Section::Notes(findings(heat)));
    }
    let ending = |heat: &Heat| match (&heat.task, bench.heats.len()) {
        (Some(task), 2..) => format!("{task}: {}", conclusion(heat)),
        _ => conclusion(heat),
    };
    let endings = bench.heats.iter().map(ending).collect();
    sections.extend([omissions(bench), notes(bench), endings].map(Section::Notes));
    Sections(sections)
}
