//! `golf merge`

use std::path::PathBuf;

use anyhow::Result;

use super::context::Context;
use super::destination::{Offers, Reporting};
use super::status::Status;
use golf_app::report::format::Format;
use golf_app::report::records::Report;
use golf_model::node::Node;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Reports written with --format json
    #[arg(required = true)]
    reports: Vec<PathBuf>,
    #[command(flatten)]
    reporting: Reporting<Args>,
}

impl Offers for Args {
    const FORMATS: &[Format] = Format::RECORDS;
}

pub(crate) fn run(context: &Context, args: &Args) -> Result<Status> {
    let destination = args.reporting.open(context)?;
    destination.spare(args.reports.iter().map(PathBuf::as_path))?;
    destination.deliver(&Report::merge(
        args.reports.iter().cloned().map(Node::Disk),
    )?)
}
