//! `golf count`

use std::path::PathBuf;

use anyhow::Result;

use super::args::Reading;
use super::context::Context;
use super::destination::{Offers, Reporting};
use super::status::Status;
use golf_app::gather::Choices;
use golf_app::report::format::Format;
use golf_app::report::hex;
use golf_app::report::records::Report;
use golf_model::submission::Settings;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Files, or folders of them [default: the whole course]
    pub paths: Vec<PathBuf>,
    /// Show each counted byte, in the code page if the language has one
    #[arg(long)]
    hex: bool,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    reporting: Reporting<Args>,
}

impl Offers for Args {
    const FORMATS: &[Format] = Format::RECORDS;
}

pub(crate) fn run(context: &Context, args: &Args) -> Result<Status> {
    let destination = args.reporting.open(context)?;
    let choices = Choices {
        settings: args.settings.clone(),
        ..Choices::default()
    };
    let gatherer = context.gatherer(args.reading.over(choices))?;
    let files = gatherer.files(&args.paths)?;
    destination.spare(files.iter().map(|file| file.path()))?;
    let mut report = Report::default();
    for found in gatherer.all(&files, &mut report.faults) {
        let Some(mut record) = report
            .faults
            .keep_for(&found.submission.file, found.counted())
        else {
            continue;
        };
        if args.hex {
            let pieces = found.counting().pieces()?;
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
    destination.deliver(&report)
}
