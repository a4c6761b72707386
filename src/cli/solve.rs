//! `golf solve`

use anyhow::Result;

use super::args::{Judging, Running};
use super::context::Context;
use super::output;
use super::status::Status;
use golf_engine::once;

#[derive(clap::Args)]
pub(crate) struct Args {
    task: String,
    /// Which of a built-in task's two references to use [default: loops]
    #[arg(long, value_parser = ["loops", "regex"])]
    approach: Option<String>,
    #[command(flatten)]
    running: Running,
}

pub(crate) fn run(context: &Context, args: &Args) -> Result<Status> {
    let task = context.course.task(&args.task)?;
    let judge = Judging::from(&args.running).lazy_judge(context, None)?;
    let answer = once::solve(
        &task,
        &*judge.reference(&task)?,
        args.approach.as_deref(),
        output::read_stdin,
    )?;
    match std::io::IsTerminal::is_terminal(&std::io::stdout()) {
        true => output::emit(&golf_app::report::escape::visible_lines(
            &golf_model::text::escape_invalid(&answer),
        ))?,
        false => output::emit_bytes(&answer)?,
    }
    Ok(Status::AsExpected)
}
