//! `golf count`

use std::path::PathBuf;

use anyhow::Result;

use super::answers::Reading;
use super::args::Selection;
use super::gather::Gatherer;
use super::output::Reporting;
use super::{Context, Status};
use crate::course::submission::Settings;
use crate::report::{Report, hex};

#[derive(clap::Args)]
pub struct Args {
    /// Files, or folders of them [default: the whole course]
    paths: Vec<PathBuf>,
    /// Show each counted byte, in the code page if the language has one
    #[arg(long)]
    hex: bool,
    /// Taken so that a script can pass it to every report; counting never uses the cache.
    #[arg(long = "no-cache", hide = true)]
    _no_cache: bool,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    reporting: Reporting,
}

pub fn run(context: &Context, args: &Args) -> Result<Status> {
    let selection = Selection {
        settings: args.settings.clone(),
        ..Selection::default()
    };
    let gatherer = Gatherer::new(context, &selection)?;
    let files = gatherer.files(&args.paths)?;
    args.reporting
        .check_spares(files.iter().map(|found| found.file.path()))?;
    let mut report = Report::default();
    for entry in files
        .iter()
        .flat_map(|found| gatherer.entries(&found.file, &args.reading))
    {
        let Some(entry) = report.keep_entry(entry) else {
            continue;
        };
        let Some(mut record) = report.keep(entry.counted()) else {
            continue;
        };
        if args.hex {
            let pieces = entry.pieces()?;
            record.hex = Some(
                pieces
                    .iter()
                    .flat_map(|piece| &piece.bytes)
                    .map(|byte| format!("{byte:02x}"))
                    .collect(),
            );
            report.preface += &(hex::render(&record.label(), &pieces) + "\n");
        }
        report.records.push(record);
    }
    args.reporting.deliver(&report)
}
