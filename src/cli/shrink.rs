//! Implements `golf shrink`: judges the original, searches for a shorter program, and packs the result.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::args::{JudgeArgs, TaskArgs};
use super::context::Context;
use super::destination::format_parser;
use super::output;
use super::rewritten::{self, ProgramOutput};
use super::status::Status;
use golf_model::score::Measure;
use golf_model::submission::Verdict;

use golf_model::toml_file::LimitValue;

use golf_app::report::format::Format;
use golf_app::report::pack;
use golf_app::report::shrink::{self as progress, Progress};
use golf_optimize::pack::last::PackStep;
use golf_optimize::shrink::judge_oracle::WrongOriginal;
use golf_optimize::shrink::shrinker::Shrinker;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// An accepted program; it is never changed
    pub file: PathBuf,
    /// What is counted
    #[arg(long, value_enum, default_value_t)]
    by: Measure,
    /// Never make the result self-extracting
    #[arg(long)]
    no_pack: bool,
    /// Time for the search and the confirmation together
    #[arg(long, value_name = "SECONDS", default_value = "60")]
    budget: LimitValue,
    /// More rewrites, as in golf.toml; may be repeated
    #[arg(long, value_name = "FILE")]
    rules: Vec<PathBuf>,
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
    let (entry, file) = (found.entry()?, &found.submission.file);
    let read = args.rules.iter().chain(&args.selection.tests);
    let (output, read) = (args.output.as_deref(), read.chain([&args.file]));
    let delivery =
        ProgramOutput::open(context, output, args.format, &entry.language, args.by, read)?;
    let judge = JudgeArgs {
        exhaustive: false,
        ..args.judging.clone()
    }
    .judge(context, &args.selection)?;
    super::args::size_search_pool(&judge)?;
    let verify_start = Instant::now();
    let (resolved, record) = found.resolved(&judge)?;
    let judging = verify_start.elapsed();
    let accepted = record.judgement.clone();
    let Some(judgement) = accepted.filter(|it| it.verdict == Verdict::Accepted) else {
        return rewritten::refuse(&record, args.format, "shrunk");
    };
    let entry = resolved.entry()?;
    let shrinker = Shrinker::new(&entry, &context.course, &context.languages, &args.rules)?
        .by(args.by)
        .cases_only(args.cases_only);
    let stop = super::signals::stop_on_interrupt();
    // The search gets at least half of the budget, however long the original took to judge.
    let budget = Duration::from_secs_f64(args.budget.0);
    let budget = budget.saturating_sub(start.elapsed()).max(budget / 2);
    let packing = PackStep::new(&entry, args.by, budget, judging).filter(|_| !args.no_pack);
    let budget = budget - packing.as_ref().map_or(Duration::ZERO, |it| it.reserve);
    let progress = Progress::new(args.by.of(&record.size), budget);
    let shrunk = shrinker.run(
        &judge,
        judgement,
        budget,
        args.judging.exhaustive,
        &stop,
        &|event| progress.show(event),
    );
    drop(progress);
    match shrunk {
        Ok(mut shrunk) => {
            progress::summary(&shrunk)
                .iter()
                .for_each(|line| progress::say(line));
            progress::overfit_warning(&shrunk)
                .into_iter()
                .for_each(output::warning);
            if packing.as_ref().is_some_and(|it| it.is_too_late(&shrunk)) {
                progress::say("no time was left to pack the result; `golf pack` may shorten it");
            } else if let Some(packing) = packing
                && let Some(packed) = packing.apply(&judge, &mut shrunk, args.cases_only, &stop)?
            {
                pack::outcome(&packed)
                    .iter()
                    .for_each(|line| progress::say(line));
            }
            delivery.write(&shrunk.bytes, &shrunk)
        }
        Err(error) => {
            let why = error.downcast::<WrongOriginal>()?;
            output::error(&format!(
                "{file} is not right itself, so there is nothing to shrink: {why}"
            ));
            Ok(Status::Unexpected)
        }
    }
}
