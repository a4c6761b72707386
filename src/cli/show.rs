//! `golf show`: lists the tasks, or prints one.

use anyhow::Result;

use super::context::Context;
use super::destination::{HasFormats, OutputArgs};
use super::status::Status;
use golf_app::report::format::Format;
use golf_app::report::tasks;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The task to print [default: list them all]
    task: Option<String>,
    #[command(flatten)]
    reporting: OutputArgs<Args>,
}

impl HasFormats for Args {
    const FORMATS: &[Format] = Format::PLAIN;
}

pub(crate) fn run(context: &Context, args: &Args) -> Result<Status> {
    let destination = args.reporting.open(context)?;
    let task = args.task.as_deref();
    destination.write(&tasks::render(&context.course, task, destination.format)?)?;
    Ok(Status::AsExpected)
}
