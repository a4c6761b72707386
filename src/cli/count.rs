//! `golf count`: reports the sizes of submissions without running them.

use std::path::PathBuf;

use anyhow::Result;

use super::args::PostArgs;
use super::context::Context;
use super::destination::{HasFormats, OutputArgs};
use super::status::Status;
use golf_app::discovery::DiscoveryOptions;
use golf_app::report::format::Format;
use golf_app::report::hex;
use golf_app::report::records::Report;
use golf_model::submission::Settings;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Files, folders of them, or tasks [default: the whole course]
    pub paths: Vec<PathBuf>,
    /// Show each counted byte, in the code page if the language has one
    #[arg(long)]
    hex: bool,
    #[command(flatten)]
    post: PostArgs,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    reporting: OutputArgs<Args>,
}

impl HasFormats for Args {
    const FORMATS: &[Format] = Format::RECORDS;
}

pub(crate) fn run(context: &Context, args: &Args) -> Result<Status> {
    let destination = args.reporting.open(context)?;
    let choices = DiscoveryOptions {
        settings: args.settings.clone(),
        ..DiscoveryOptions::default()
    };
    let discovery = context.discovery(args.post.over(choices))?;
    let files = discovery.files(&args.paths)?;
    destination.refuse_if_input(files.iter().map(|file| file.path()))?;
    let mut report = Report::default();
    for found in discovery.load_all(&files, &mut report.faults) {
        let file = &found.submission.file;
        let Some(mut record) = report.faults.ok_or_record_for(file, found.counted()) else {
            continue;
        };
        if args.hex {
            let pieces = found.scorer().pieces()?;
            let bytes = pieces.iter().flat_map(|piece| &piece.bytes);
            record.hex = Some(bytes.map(|byte| format!("{byte:02x}")).collect());
            report.preface += &(hex::render(&record.label(), &pieces) + "\n");
        }
        report.records.push(record);
    }
    destination.deliver(&report)
}
