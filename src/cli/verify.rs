//! `golf verify`: finds the submissions, judges them and writes the report.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

use anyhow::Result;
use clap::ArgMatches;
use clap::parser::ValueSource;

use super::args::{JudgeArgs, PostArgs, Purpose, TaskArgs};
use super::context::Context;
use super::destination::{Destination, HasFormats, OutputArgs};
use super::status::Status;

use golf_app::agreement;
use golf_app::discovery::{Discovered, fail_if_skipped, judge_all};
use golf_app::report::escape;
use golf_app::report::format::Format;
use golf_app::report::json::Shard;
use golf_app::report::records::Report;
use golf_engine::case_results;
use golf_engine::record::Record;
use golf_model::node::{FileNode, natural_order};
use golf_model::submission::{Settings, Submission, Verdict};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Files, folders of them, or tasks
    pub paths: Vec<PathBuf>,
    /// Also compare with this program, in any language, on inputs inferred from the cases
    #[arg(long, value_name = "TRUSTED")]
    against: Option<PathBuf>,
    /// Show every published case with its input, expected output and result
    #[arg(long)]
    all: bool,
    /// Judge only the Kth of every N submissions; `golf merge` joins the reports
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Judge again whenever a submission, its settings or its task is saved
    #[arg(long)]
    pub watch: bool,
    #[command(flatten)]
    pub judging: JudgeArgs,
    #[command(flatten)]
    pub selection: TaskArgs,
    #[command(flatten)]
    post: PostArgs,
    #[command(flatten)]
    pub reporting: OutputArgs<Args>,
    #[arg(skip)]
    pub repeated_flags: Vec<OsString>,
}

impl HasFormats for Args {
    const FORMATS: &[Format] = Format::RECORDS;
}

pub(crate) fn run(context: &Context, args: &Args) -> Result<Status> {
    let destination = args.reporting.open(context)?;
    destination.deliver(&report(context, args, &destination)?.0)
}

/// Judges the submissions. Returns the report, and the submission of each of its records.
pub(crate) fn report(
    context: &Context,
    args: &Args,
    destination: &Destination,
) -> Result<(Report, Vec<Discovered>)> {
    let discovery = context.discovery(args.post.over(args.selection.options()))?;
    let mut files = discovery.files_to_judge(&args.paths)?;
    files.extend(discovery.extra_text_files(&files, &args.paths));
    let inputs = files.iter().map(FileNode::path);
    destination.refuse_if_input(
        inputs
            .chain(args.selection.tests.as_deref())
            .chain(args.against.as_deref()),
    )?;
    // The flags describe the programs under test, so the trusted one has only its own settings file.
    let trusted = args
        .against
        .clone()
        .map(|file| Submission::load(&discovery.named(&file), &Settings::default()))
        .transpose()?;
    if let Some(Shard { index, of }) = args.shard {
        files.sort_by(|a, b| natural_order(&a.to_string(), &b.to_string()));
        files = files.into_iter().skip(index - 1).step_by(of).collect();
    }
    let mut report = Report {
        shard: args.shard,
        ..Report::default()
    };
    let all = discovery.load_all(&files, &mut report.faults);
    // A report in a file is likely to be passed on, as marks are.
    let purpose = match destination.file {
        Some(_) => Purpose::Report,
        None => Purpose::Inspect,
    };
    let judge = args.judging.to(purpose).judge(context, &args.selection)?;
    let mut judged = judge_all(&judge, all, &mut report.faults);
    match &trusted {
        Some(trusted) => {
            agreement::with_trusted(&judge, &discovery, trusted, &mut judged, &mut report.faults)
        }
        None => agreement::with_available(&judge, &mut judged, &mut report.faults),
    }
    fail_if_skipped(&judged, &args.paths, &mut report.faults);
    let mut submissions = Vec::new();
    for (found, mut record) in judged {
        if let Some(failure) = record.judgement.as_mut().and_then(|it| it.failure.as_mut()) {
            failure.repeat = Some(repeat_command(context, args, &found));
        }
        if args.all && record.verdict() != Some(Verdict::Skipped) {
            record.all_cases = case_results::collect(&judge, &found)?;
        }
        report.records.push(record);
        submissions.push(found);
    }
    let is_skipped = |record: &Record| record.verdict() == Some(Verdict::Skipped);
    let all_skipped = report.records.iter().all(is_skipped);
    if all_skipped && report.faults.is_empty() && args.shard.is_none() {
        report
            .faults
            .add("nothing was judged, as no submission's language is installed");
    }
    Ok((report, submissions))
}

/// The flags that do not affect a verdict, and those whose value the repeat command supplies itself.
const NOT_REPEATED: [&str; 8] = [
    "all", "shard", "watch", "jobs", "format", "output", "answer", "seed",
];

/// Returns the flags on the command line that are needed to reproduce a verdict, in the order they were typed.
pub(crate) fn repeated_flags(matches: &ArgMatches) -> Vec<OsString> {
    let command = <Args as clap::Args>::augment_args(clap::Command::new("verify"));
    let mut words = Vec::new();
    for id in matches.ids().map(|id| id.as_str()) {
        if let Some(arg) = command.get_arguments().find(|arg| arg.get_id() == id)
            && let Some(name) = arg.get_long().filter(|name| !NOT_REPEATED.contains(name))
            && matches.value_source(id) == Some(ValueSource::CommandLine)
        {
            let flag = OsString::from(format!("--{name}"));
            let values = Vec::from_iter(matches.get_raw(id).into_iter().flatten());
            match values.join(",".as_ref()) {
                _ if !arg.get_action().takes_values() => words.push(flag),
                value if looks_like_a_flag(&value) => words.push([flag, value].join("=".as_ref())),
                value => words.extend([flag, value]),
            }
        }
    }
    words
}

fn looks_like_a_flag(word: &OsStr) -> bool {
    word.as_encoded_bytes().starts_with(b"-")
}

/// Returns a shell command that judges this one submission again in the same way.
fn repeat_command(context: &Context, args: &Args, found: &Discovered) -> String {
    let mut file = found.submission.file.path().to_owned();
    if looks_like_a_flag(file.as_os_str()) {
        file = PathBuf::from(".").join(file);
    }
    let mut words: Vec<OsString> = vec!["golf".into(), "verify".into(), file.into()];
    if let Some(folder) = &context.globals.course {
        words.extend(["--course".into(), folder.into()]);
    }
    words.extend(args.repeated_flags.iter().cloned());
    // `--seed random` has to be repeated as the number that it chose.
    if let Some(seed) = args.judging.seed {
        words.extend(["--seed".into(), seed.to_string().into()]);
    }
    if let Some(posted) = found.posted.as_ref().filter(|it| it.source.of > 1) {
        words.push(format!("--answer={}", posted.source.number).into());
    }
    let quote = |word: &OsString| escape::shell_word(word.as_encoded_bytes());
    Vec::from_iter(words.iter().map(quote)).join(" ")
}
