//! `golf count`

use std::path::PathBuf;

use anyhow::Result;

use super::args::Selection;
use super::gather::Gatherer;
use super::output::Reporting;
use super::{Context, Status};
use crate::course::submission::Settings;
use crate::report::Report;

#[derive(clap::Args)]
pub struct Args {
    /// Files, or folders of them [default: the whole course]
    paths: Vec<PathBuf>,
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
    for found in files {
        let record = report.keep(
            gatherer
                .entry(&found.file)
                .and_then(|entry| entry.counted()),
        );
        report.records.extend(record);
    }
    args.reporting.deliver(&report)
}
