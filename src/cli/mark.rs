//! `golf mark`: marks a class's hand-ins.

use std::path::PathBuf;

use anyhow::{Context as _, Result};

use super::args::{JudgeArgs, Purpose, TaskArgs};
use super::context::Context;
use super::destination::{HasFormats, OutputArgs};
use super::output;
use super::status::Status;
use golf_app::fault::Faults;
use golf_app::mark::{Class, GradingSheet, Marker};
use golf_app::report::format::Format;
use golf_app::report::{escape, feedback, marks};
use golf_model::node::FileNode;
use golf_model::save;
use golf_model::submission::{Submission, Verdict};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A folder or a zip of hand-ins, as from Moodle, Canvas or GitHub Classroom
    path: PathBuf,
    /// Write each student a page with the smallest failing input and a hint
    #[arg(long, value_name = "DIR")]
    feedback: Option<PathBuf>,
    /// Fill in this grading sheet from Moodle or Canvas; -o names the filled copy
    #[arg(
        long,
        value_name = "CSV",
        requires = "output",
        conflicts_with = "format"
    )]
    sheet: Option<PathBuf>,
    /// The column of the sheet to fill in [default: the only one for grades]
    #[arg(long, value_name = "TITLE", requires = "sheet")]
    column: Option<String>,
    #[command(flatten)]
    judging: JudgeArgs,
    #[command(flatten)]
    selection: TaskArgs,
    #[command(flatten)]
    reporting: OutputArgs<Args>,
}

impl HasFormats for Args {
    const FORMATS: &[Format] = &[Format::Text, Format::Csv, Format::Json, Format::Markdown];
}

pub(crate) fn run(context: &Context, args: &Args) -> Result<Status> {
    let destination = args.reporting.open(context)?;
    let (settings, tests) = (&args.selection.settings, args.selection.tests.as_deref());
    let whole = Submission::new(
        FileNode::Disk(args.path.clone()),
        Vec::new(),
        settings.clone(),
    );
    let found = context
        .discovery(args.selection.options())?
        .resolve(whole)?;
    let task = found
        .task
        .context("which task is it? Pass --task NAME (see `golf show`) or --tests DIR")?;
    let pages = args.feedback.as_deref();
    let sheet = args
        .sheet
        .as_ref()
        .map(|it| GradingSheet::read(it, args.column.as_deref()))
        .transpose()?;
    let class = Class::read(&args.path, pages, &context.languages)?;
    let inputs = class.files.iter().map(PathBuf::as_path);
    destination.refuse_if_input(
        inputs
            .chain([&*args.path])
            .chain(tests)
            .chain(args.sheet.as_deref()),
    )?;
    pages.map(save::make_folder).transpose()?;
    class.warnings.iter().for_each(|it| output::warning(it));
    let hidden = [Some(&*args.path), tests, pages].into_iter().flatten();
    let judge = args
        .judging
        .to(Purpose::Publish)
        .lazy_judge(context, hidden)?;
    judge.host.sandbox()?;
    let mut faults = Faults::default();
    let mut rows = Marker::new(&judge, task.clone(), settings.clone())?.mark(class, &mut faults);
    match &sheet {
        Some(sheet) => destination.write_bytes(&sheet.fill(&mut rows, &mut faults)?)?,
        None => destination.write(&marks::render(&task, &rows, &faults, destination.format)?)?,
    }
    if let Some(file) = &destination.file {
        output::emit(&marks::render(&task, &rows, &faults, Format::Text)?)?;
        output::emit(&format!(
            "wrote {}\n",
            escape::visible(&file.to_string_lossy())
        ))?;
    }
    let edited =
        pages.and_then(|folder| faults.ok_or_record(feedback::write(folder, &task, &rows)));
    for file in edited.unwrap_or_default() {
        output::warning(&format!(
            "{} is not replaced, as someone has written in it",
            file.display()
        ));
    }
    let is_unexpected = rows.iter().any(|it| it.verdict != Some(Verdict::Accepted));
    Ok(Status::conclude(&faults, is_unexpected))
}
