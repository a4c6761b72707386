//! `golf compare`

use std::path::PathBuf;

use anyhow::Result;

use super::args::{JudgeArgs, TaskArgs};
use super::context::Context;
use super::destination::{HasFormats, OutputArgs};
use super::status::Status;
use golf_model::cases::read_clean;
use golf_model::node::FileNode;

use golf_app::compare;
use golf_app::fault::Faults;

use golf_app::report::compare::Comparison;
use golf_app::report::format::Format;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The first submission, such as the older one
    a: PathBuf,
    /// The second
    b: PathBuf,
    /// Try this input first; can be given more than once, and needs no task
    #[arg(short, long, value_name = "FILE")]
    input: Vec<PathBuf>,
    #[command(flatten)]
    judging: JudgeArgs,
    #[command(flatten)]
    selection: TaskArgs,
    #[command(flatten)]
    reporting: OutputArgs<Args>,
}

impl Args {
    pub(crate) fn files(&self) -> [PathBuf; 2] {
        [self.a.clone(), self.b.clone()]
    }
}

impl HasFormats for Args {
    const FORMATS: &[Format] = Format::PLAIN;
}

pub(crate) fn run(context: &Context, args: &Args) -> Result<Status> {
    let destination = args.reporting.open(context)?;
    let read = [&args.a, &args.b].into_iter().chain(&args.input);
    destination.refuse_if_input(read.chain(&args.selection.tests).map(PathBuf::as_path))?;
    let discovery = context.discovery(args.selection.options())?;
    let one = |path: &PathBuf| discovery.load(&discovery.named(path));
    let pair = [one(&args.a)?, one(&args.b)?];
    let inputs = args
        .input
        .iter()
        .map(|file| read_clean(&FileNode::Disk(file.clone())));
    let inputs = inputs.collect::<Result<Vec<_>>>()?;
    let (judge, mut faults) = (
        || args.judging.judge(context, &args.selection),
        Faults::default(),
    );
    let (records, behavior) =
        compare::compare(pair.clone(), inputs, &discovery, judge, &mut faults)?;
    let differ = behavior
        .as_ref()
        .is_ok_and(|behavior| behavior.difference.is_some());
    let is_unexpected = differ || records.iter().any(|record| record.is_unexpected());
    let comparison = Comparison {
        sources: pair.each_ref().map(|found| &found.submission.source[..]),
        records,
        behavior,
    };
    destination.write(&match destination.format {
        Format::Json => comparison.json(&faults)?,
        _ => comparison.text(),
    })?;
    Ok(Status::conclude(&faults, is_unexpected))
}
