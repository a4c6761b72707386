//! `golf solve`: prints the reference's answer to an input.

use std::io::IsTerminal;

use anyhow::Result;

use super::args::{JudgeArgs, RunArgs};
use super::context::Context;
use super::output;
use super::status::Status;
use golf_app::report::escape::visible_lines;
use golf_engine::single_run;
use golf_model::text::escape_invalid;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The task's name
    task: String,
    /// Which of a built-in task's two references to use [default: loops]
    #[arg(long, value_parser = ["loops", "regex"])]
    approach: Option<String>,
    #[command(flatten)]
    running: RunArgs,
}

pub(crate) fn run(context: &Context, args: &Args) -> Result<Status> {
    let task = context.course.task(&args.task)?;
    let judge = JudgeArgs::from(&args.running).lazy_judge(context, None)?;
    let reference = judge.reference(&task)?;
    let approach = args.approach.as_deref();
    let answer = single_run::solve(&task, &*reference, approach, output::read_stdin)?;
    match std::io::stdout().is_terminal() {
        true => output::emit(&visible_lines(&escape_invalid(&answer)))?,
        false => output::emit_bytes(&answer)?,
    }
    Ok(Status::AsExpected)
}
