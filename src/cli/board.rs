//! `golf board`

use std::path::PathBuf;

use anyhow::Result;

use super::args::{JudgeArgs, TaskArgs};
use super::context::Context;
use super::destination::{HasFormats, OutputArgs};
use super::output;
use super::status::Status;

use golf_app::board::{BoardBuilder, Measure, Revision};
use golf_app::discovery::Targets;
use golf_app::fault::Faults;
use golf_app::report::board::{self as report, wording};
use golf_app::report::format::Format;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Tasks, files or folders [default: the whole course]
    #[arg(value_name = "TASK|PATH")]
    pub targets: Vec<PathBuf>,
    /// What is counted; par and the published score apply to bytes only
    #[arg(long, value_enum, default_value_t)]
    by: Measure,
    /// Show what each best score has saved since this git revision
    #[arg(long, value_name = "REV")]
    since: Option<String>,
    /// Exit with 1 if a best score is worse than at --since [default: HEAD]
    #[arg(long)]
    check: bool,
    /// How many commits the history goes back; 0 for none
    #[arg(
        long,
        value_name = "N",
        default_value_t = 50,
        help_heading = "HTML page"
    )]
    history: u32,
    /// Leave run times out
    #[arg(long, help_heading = "HTML page")]
    no_times: bool,
    #[command(flatten)]
    judging: JudgeArgs,
    #[command(flatten)]
    selection: TaskArgs,
    #[command(flatten)]
    reporting: OutputArgs<Args>,
}

impl HasFormats for Args {
    const FORMATS: &[Format] = Format::BOARD;
}

pub(crate) fn run(context: &Context, args: &Args) -> Result<Status> {
    let destination = args.reporting.open(context)?;
    let (mut choices, format) = (args.selection.options(), destination.format);
    let mut targets = Targets::from_arguments(&context.course, &args.targets, &mut choices)?;
    let discovery = context.discovery(choices)?;
    let folder = targets.folder(&discovery);
    targets.expect_answers_in(folder.as_ref());
    let revision = args.since.as_deref().or(args.check.then_some("HEAD"));
    let revision = revision
        .map(|name| Revision::find(folder.as_ref(), name))
        .transpose()?;
    let mut faults = Faults::default();
    let entries = targets.submissions(&discovery, &mut faults)?;
    let inputs = entries.iter().map(|entry| entry.submission.file.path());
    destination.refuse_if_input(inputs.chain(args.selection.tests.as_deref()))?;
    let is_page = format == Format::Html;
    let builder = BoardBuilder {
        discovery: &discovery,
        targets: &targets,
        folder,
        by: args.by,
        since: revision,
        history: if is_page { args.history as usize } else { 0 },
        with_times: is_page && !args.no_times,
    };
    let board = builder.board(
        &args.judging.judge(context, &args.selection)?,
        entries,
        &mut faults,
    )?;
    destination.write(&report::render(&board, &faults, format)?)?;
    if !destination.shows_notes() {
        (wording::omissions(&board).iter()).for_each(|line| output::warning(line));
    }
    let checked = board.since.iter().filter(|_| args.check);
    let changes = checked.flat_map(|since| &since.changes);
    let worse: Vec<String> = changes.filter_map(wording::worsening).collect();
    worse.iter().for_each(|line| output::error(line));
    Ok(Status::conclude(&faults, !worse.is_empty()))
}
