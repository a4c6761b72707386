//! `golf compare`

use std::path::PathBuf;

use anyhow::Result;

use super::args::{Judging, Selection};
use super::context::Context;
use super::destination::{Offers, Reporting};
use super::status::Status;
use golf_model::cases::read_clean;
use golf_model::node::Node;

use golf_app::duel;
use golf_app::fault::Faults;

use golf_app::report::duel::Comparison;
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
    judging: Judging,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    reporting: Reporting<Args>,
}

impl Args {
    pub(crate) fn files(&self) -> [PathBuf; 2] {
        [self.a.clone(), self.b.clone()]
    }
}

impl Offers for Args {
    const FORMATS: &[Format] = Format::PLAIN;
}

pub(crate) fn run(context: &Context, args: &Args) -> Result<Status> {
    let destination = args.reporting.open(context)?;
    let read = [&args.a, &args.b].into_iter().chain(&args.input);
    destination.spare(read.chain(&args.selection.tests).map(PathBuf::as_path))?;
    let gatherer = context.gatherer(args.selection.choices())?;
    let one = |path: &PathBuf| gatherer.one(&Node::Disk(path.clone()));
    let pair = [one(&args.a)?, one(&args.b)?];
    let inputs = args
        .input
        .iter()
        .map(|file| read_clean(&Node::Disk(file.clone())));
    let inputs = inputs.collect::<Result<Vec<_>>>()?;
    let (judge, mut faults) = (
        || args.judging.judge(context, &args.selection),
        Faults::default(),
    );
    let (records, duel) = duel::compare(pair.clone(), inputs, &gatherer, judge, &mut faults)?;
    let differ = duel.as_ref().is_ok_and(|duel| duel.difference.is_some());
    let is_unexpected = differ || records.iter().any(|record| record.is_unexpected());
    let comparison = Comparison {
        sources: pair.each_ref().map(|found| &found.submission.source[..]),
        records,
        duel,
    };
    destination.write(&match destination.format {
        Format::Json => comparison.json(&faults)?,
        _ => comparison.text(),
    })?;
    Ok(Status::conclude(&faults, is_unexpected))
}
