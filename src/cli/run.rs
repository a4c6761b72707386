//! `golf run`: runs a submission on the user's own input.

use std::io::IsTerminal;
use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};

use super::args::{JudgeArgs, Purpose, RunArgs, TaskArgs};
use super::context::Context;
use super::destination::format_parser;
use super::output;
use super::status::Status;
use golf_app::fault::Faults;
use golf_app::report::format::Format;
use golf_app::report::json;
use golf_app::report::run::describe;
use golf_engine::entry::Entry;
use golf_engine::{Judge, single_run};
use golf_model::cases::read_clean;
use golf_model::node::FileNode;
use golf_model::submission::Form;
use golf_model::task::InputKind;
use golf_runner::language::convention;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The submission
    pub file: PathBuf,
    /// Read the input from a file [default: standard input]
    #[arg(short, long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// Arguments for the program, or for the function as JSON values
    #[arg(last = true, value_name = "ARG")]
    arguments: Vec<String>,
    #[arg(long, value_parser = format_parser(Format::PLAIN), default_value = "text")]
    format: Format,
    #[command(flatten)]
    selection: TaskArgs,
    #[command(flatten)]
    running: RunArgs,
}

pub(crate) fn run(context: &Context, args: &Args) -> Result<Status> {
    let discovery = context.discovery(args.selection.options())?;
    let found = discovery.load_for_run(&discovery.named(&args.file))?;
    let judge = JudgeArgs::from(&args.running)
        .to(Purpose::Inspect)
        .judge(context, &args.selection)?;
    let mut entry = found.entry()?;
    let toolchain = entry.language.toolchain(&judge.host.cache);
    toolchain.map_err(|missing| anyhow!(missing))?;
    let (input, arguments) = inputs(args, &judge, &mut entry)?;
    let run = single_run::run(&judge, &entry, found.counted()?, input, arguments)?;
    output::emit(&match args.format {
        Format::Json => json::results(&[&run])?,
        _ => describe(&run),
    })?;
    let is_unexpected = run.record.is_unexpected();
    Ok(Status::conclude(&Faults::default(), is_unexpected))
}

/// Returns the input, and the arguments that are passed to the program in addition to it.
fn inputs<'a>(args: &'a Args, judge: &Judge, entry: &mut Entry) -> Result<(Vec<u8>, &'a [String])> {
    let (arguments, kind) = (&args.arguments[..], entry.task.spec.input);
    let file = args
        .input
        .clone()
        .map(|file| read_clean(&FileNode::Disk(file)));
    if arguments.is_empty() {
        let typed = || match kind {
            InputKind::None => Ok(Vec::new()),
            _ => output::read_stdin(),
        };
        return Ok((file.unwrap_or_else(typed)?, &[]));
    }
    let form = convention::form_of(&entry.submission, Some(&entry.task));
    if let Some(input) = single_run::input_from_arguments(judge, entry, arguments)? {
        ensure!(
            file.is_none(),
            "the arguments are the whole input here, so --input has no place"
        );
        return Ok((input, &[]));
    }
    let piped = || match form == Form::Stdin && !std::io::stdin().is_terminal() {
        true => output::read_stdin(),
        false => Ok(Vec::new()),
    };
    Ok((file.unwrap_or_else(piped)?, arguments))
}
