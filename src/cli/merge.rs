//! `golf merge`: joins JSON reports.

use std::path::PathBuf;

use anyhow::Result;

use super::context::Context;
use super::destination::{HasFormats, OutputArgs};
use super::status::Status;
use golf_app::report::format::Format;
use golf_app::report::records::Report;
use golf_model::node::FileNode;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Reports written with --format json
    #[arg(required = true)]
    reports: Vec<PathBuf>,
    #[command(flatten)]
    reporting: OutputArgs<Args>,
}

impl HasFormats for Args {
    const FORMATS: &[Format] = Format::RECORDS;
}

pub(crate) fn run(context: &Context, args: &Args) -> Result<Status> {
    let destination = args.reporting.open(context)?;
    destination.refuse_if_input(args.reports.iter().map(PathBuf::as_path))?;
    let files = args.reports.iter().cloned().map(FileNode::Disk);
    destination.deliver(&Report::merge(files)?)
}
