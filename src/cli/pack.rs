//! The `golf pack` command: its flags, and the steps from reading the file to writing the result.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result};

use super::args::{JudgeArgs, Purpose, TaskArgs};
use super::context::Context;
use super::destination::format_parser;
use super::output;
use super::rewritten::{self, ProgramOutput};
use super::status::Status;
use golf_app::report::format::Format;
use golf_app::report::pack as report;
use golf_app::report::shrink::say;
use golf_engine::Judge;
use golf_engine::discovered::Discovered;
use golf_model::score::Measure;
use golf_model::submission::Verdict;
use golf_model::toml_file::LimitValue;
use golf_optimize::pack::attempt::{self, PackSettings};
use golf_optimize::pack::unpack::unpack;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A program in Python, JavaScript, Ruby or Perl; it is never changed
    pub file: PathBuf,
    /// What is counted
    #[arg(long, value_enum, default_value_t)]
    by: Measure,
    /// Time for the search and the judging together
    #[arg(long, value_name = "SECONDS", default_value = "20")]
    budget: LimitValue,
    /// Pack the text as it is, with its own names and layout
    #[arg(long)]
    verbatim: bool,
    /// Show what a packed program holds
    #[arg(long, conflicts_with_all = ["by", "budget", "verbatim"])]
    unpack: bool,
    /// The task's cases are its whole specification: do not also compare with the original on inferred inputs
    #[arg(long)]
    cases_only: bool,
    /// Write the program to a file [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// With json, standard output gets a record that includes the program
    #[arg(long, value_parser = format_parser(Format::PLAIN), default_value = "text")]
    format: Format,
    #[command(flatten)]
    selection: TaskArgs,
    #[command(flatten)]
    judging: JudgeArgs,
}

pub(crate) fn run(context: &Context, args: &Args) -> Result<Status> {
    let start = Instant::now();
    let discovery = context.discovery(args.selection.options())?;
    let found = discovery.load(&discovery.named(&args.file))?;
    let read = args.selection.tests.iter().chain([&args.file]);
    let (output, language) = (args.output.as_deref(), found.language()?);
    let delivery = ProgramOutput::open(context, output, args.format, &language, args.by, read)?;
    let judge = args
        .judging
        .to(Purpose::Publish)
        .lazy_judge(context, args.selection.tests.as_deref())?;
    super::args::size_search_pool(&judge)?;
    if args.unpack {
        return show_contents(&judge, &found, &delivery);
    }
    let (found, record) = match found.task {
        Some(_) => found.resolved(&judge)?,
        None => (found.clone(), found.counted()?),
    };
    if record.verdict().is_some_and(|it| it != Verdict::Accepted) {
        return rewritten::refuse(&record, args.format, "packed");
    }

    // The result will take about as long to judge as the original did.
    let budget = Duration::from_secs_f64(args.budget.0);
    let settings = PackSettings {
        budget: budget.saturating_sub(start.elapsed() * 2).max(budget / 2),
        verbatim: args.verbatim,
        cases_only: args.cases_only,
        stop: super::signals::stop_on_interrupt(),
        by: args.by,
    };
    let packed = attempt::pack(&judge, &found, record, &settings)?;
    report::summary(&packed).iter().for_each(|line| say(line));
    delivery.write(&packed.bytes, &packed)
}

fn show_contents(judge: &Judge, found: &Discovered, delivery: &ProgramOutput) -> Result<Status> {
    let file = found.submission.file.to_string();
    let language = found.language()?;
    let source = &found.submission.source;
    let unpacked = unpack(Some(&judge.host), &language, source).with_context(|| file.clone())?;
    if unpacked.layers.is_empty() {
        let why = unpacked.failure.map(|why| format!(" ({why})"));
        output::error(&format!(
            "{file} does not seem to be packed: it has no known wrapper, and runs no text{}",
            why.unwrap_or_default()
        ));
        return Ok(Status::Unexpected);
    }
    report::layers(&unpacked).iter().for_each(|line| say(line));
    delivery.write(&unpacked.text, &report::unpacked_record(file, &unpacked))
}
