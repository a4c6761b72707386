//! `golf bench`

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use super::args::{JudgeArgs, TaskArgs};
use super::context::Context;
use super::destination::{HasFormats, OutputArgs};
use super::output;
use super::status::Status;

use golf_app::bench::{self, BenchOptions, Scaling, UserInput};
use golf_app::discovery::{fail_if_skipped, has_task_name, tasks_and_submissions};
use golf_app::fault::Faults;
use golf_app::report::bench as report;
use golf_app::report::format::Format;
use golf_model::Course;
use golf_model::cases::read_clean;
use golf_model::node::FileNode;
use golf_model::toml_file::LimitValue;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Files, folders or tasks; a task is timed with its references [default: the whole course]
    #[arg(value_name = "TASK|PATH")]
    pub targets: Vec<PathBuf>,
    /// Also time on inputs that grow, past the task's limits, and fit each program's growth
    #[arg(long)]
    scale: bool,
    /// Also time the task's references, as happens when a task is named
    #[arg(long)]
    references: bool,
    /// How long --scale may take for each task
    #[arg(long, value_name = "SECONDS", default_value = "30", requires = "scale")]
    budget: LimitValue,
    /// The largest size for --scale
    #[arg(long, value_name = "N", default_value_t = 1 << 22, requires = "scale", value_parser = clap::value_parser!(u64).range(4..=1 << 26))]
    max_size: u64,
    /// Time on this input in place of the task's cases; can be given more than once, and needs no task
    #[arg(short, long, value_name = "FILE", conflicts_with = "inputs")]
    input: Vec<PathBuf>,
    /// How many of the task's cases are timed [default: 20, or fewer for slow programs]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    inputs: Option<u32>,
    /// How often each is run [default: until the figures are steady, or time is up]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(3..))]
    rounds: Option<u16>,
    #[command(flatten)]
    judging: JudgeArgs,
    #[command(flatten)]
    selection: TaskArgs,
    #[command(flatten)]
    reporting: OutputArgs<Args>,
}

impl HasFormats for Args {
    const FORMATS: &[Format] = Format::TIMINGS;
}

impl Args {
    fn options(&self, course: &Course) -> Result<BenchOptions> {
        let user_input = |file: &PathBuf| {
            Ok(UserInput {
                name: file.display().to_string(),
                input: read_clean(&FileNode::Disk(file.clone()))?,
            })
        };
        Ok(BenchOptions {
            with_references: self.references
                || self.targets.is_empty()
                || has_task_name(course, &self.targets),
            inputs: self.inputs.map(u64::from),
            rounds: self.rounds.map(usize::from),
            user_inputs: self.input.iter().map(user_input).collect::<Result<_>>()?,
            scaling: self.scale.then_some(Scaling {
                budget: Duration::from_secs_f64(self.budget.0),
                max_size: self.max_size,
            }),
        })
    }
}

pub(crate) fn run(context: &Context, args: &Args) -> Result<Status> {
    let destination = args.reporting.open(context)?;
    let mut faults = Faults::default();
    let discovery = context.discovery(args.selection.options())?;
    let (mut tasks, all) = tasks_and_submissions(&discovery, &args.targets, &mut faults)?;
    let read = all.iter().map(|found| found.submission.file.path());
    let named = args.input.iter().chain(&args.selection.tests);
    destination.refuse_if_input(read.chain(named.map(PathBuf::as_path)))?;
    let options = args.options(&context.course)?;
    let judge = args.judging.judge(context, &args.selection)?;
    let judged = bench::judged(
        &judge,
        &mut tasks,
        all,
        &discovery.options,
        &options,
        &mut faults,
    )?;
    fail_if_skipped(&judged, &args.targets, &mut faults);
    let results = bench::run(&judge, &tasks, judged, &options, &mut faults);
    let is_wrong = results.is_unexpected();
    if results.is_empty() && faults.is_empty() && !is_wrong {
        faults.add("there is nothing to time: no accepted submission, and no reference");
    }
    destination.write(&report::render(&results, &faults, destination.format)?)?;
    if !destination.shows_notes() {
        (report::omissions(&results).iter()).for_each(|line| output::warning(line));
    }
    Ok(Status::conclude(&faults, is_wrong))
}
