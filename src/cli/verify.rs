//! `golf verify`

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;

use super::args::{Judging, Reading, Selection};
use super::context::Context;
use super::destination::{Destination, Offers, Reporting};
use super::status::Status;
use super::watch::Watch;
use golf_app::gather::{Found, blame_skipped, judge_all};
use golf_app::report::escape;
use golf_app::report::format::Format;
use golf_app::report::json::Shard;
use golf_app::report::records::Report;
use golf_model::node::{Node, natural_order};
use golf_model::submission::Verdict;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Files, or folders of them
    pub paths: Vec<PathBuf>,
    /// Judge only the Kth of every N submissions; `golf merge` joins the reports
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Judge again whenever a submission, its settings or its task is saved
    #[arg(long)]
    pub watch: bool,
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    reporting: Reporting<Args>,
}

impl Offers for Args {
    const FORMATS: &[Format] = Format::RECORDS;
}

pub(crate) fn run(context: &Context, args: &Args) -> Result<Status> {
    let destination = args.reporting.open(context)?;
    destination.deliver(&report(context, args, &destination)?.0)
}

pub(crate) fn watch(context: &Context, args: &Args) -> Result<Status> {
    let watch = Watch {
        paths: &args.paths,
        selection: &args.selection,
        judging: &args.judging,
        destination: &args.reporting.open(context)?,
    };
    watch.run(context, |context| report(context, args, watch.destination))
}

/// Also gives the submission of each record.
fn report(
    context: &Context,
    args: &Args,
    destination: &Destination,
) -> Result<(Report, Vec<Found>)> {
    let gatherer = context.gatherer(args.reading.over(args.selection.choices()))?;
    let mut files = gatherer.files_to_judge(&args.paths)?;
    files.extend(gatherer.texts_besides(&files, &args.paths));
    destination.spare(
        files
            .iter()
            .map(Node::path)
            .chain(args.selection.tests.as_deref()),
    )?;
    if let Some(Shard { index, of }) = args.shard {
        files.sort_by(|a, b| natural_order(&a.to_string(), &b.to_string()));
        files = files.into_iter().skip(index - 1).step_by(of).collect();
    }
    let mut report = Report {
        shard: args.shard,
        ..Report::default()
    };
    let all = gatherer.all(&files, &mut report.faults);
    let judge = args.judging.judge(context, &args.selection)?;
    let judged = judge_all(&judge, all, &mut report.faults);
    blame_skipped(&judged, &args.paths, &mut report.faults);
    let mut submissions = Vec::new();
    for (found, mut record) in judged {
        if let Some(failure) = record.judgement.as_mut().and_then(|it| it.failure.as_mut()) {
            failure.repeat = Some(repeat_command(context, args, &found));
        }
        report.records.push(record);
        submissions.push(found);
    }
    let all_skipped = report
        .records
        .iter()
        .all(|record| record.verdict() == Some(Verdict::Skipped));
    if all_skipped && report.faults.is_empty() && args.shard.is_none() {
        report
            .faults
            .add("nothing was judged, as no submission's language is installed");
    }
    Ok((report, submissions))
}

fn repeat_command(context: &Context, args: &Args, found: &Found) -> String {
    let path = found.submission.file.path();
    let looks_like_a_flag = path.as_os_str().as_encoded_bytes().starts_with(b"-");
    let file = if looks_like_a_flag {
        PathBuf::from(".").join(path)
    } else {
        path.to_owned()
    };
    let mut words: Vec<OsString> = vec!["golf".into(), "verify".into(), file.into()];
    words.extend(
        context
            .globals
            .course
            .iter()
            .flat_map(|folder| ["--course".into(), folder.into()]),
    );
    words.extend(
        args.selection
            .words()
            .into_iter()
            .chain(args.judging.words()),
    );
    words.extend(args.reading.words_for(found));
    words
        .iter()
        .map(|word| escape::shell_word(word.as_encoded_bytes()))
        .collect::<Vec<_>>()
        .join(" ")
}
