//! `golf verify --watch`: judges the submissions again whenever a file is saved.

use std::io::{self, Write};
use std::time::Duration;

use anyhow::{Result, bail};
use rustix::event::{PollFd, PollFlags, Timespec};

use super::context::Context;
use super::destination::Destination;
use super::output;
use super::status::Status;
use super::verify::{self, Args};
use golf_app::backup;
use golf_app::report::format::Format;
use golf_app::report::records::Report;
use golf_app::report::watch::{self as messages, ScoreTracker};
use golf_app::watch::{self, FileWatcher, Snapshot, WatchTarget};
use golf_engine::discovered::Discovered;
use golf_engine::record::{Failure, Record};
use golf_engine::single_run;
use golf_model::node::FileNode;
use golf_model::submission::{Verdict, settings_file};

/// How often the watch checks whether standard output has been closed.
const POLL_INTERVAL: Duration = Duration::from_millis(500);

/// Judges now and after each save, until Ctrl-C or until standard output is closed.
pub(crate) fn run(context: &Context, args: &Args) -> Result<Status> {
    let destination = args.reporting.open(context)?;
    if let Some(path) = (args.paths.iter())
        .find(|path| !path.exists() && context.course.task_for_argument(path).is_none())
    {
        bail!("cannot watch {}: there is no such file", path.display());
    }
    let mut watch = Watch {
        args,
        destination: &destination,
        targets: targets(context, args)?,
        scores: ScoreTracker::default(),
    };
    let report_file = destination.file.as_deref();
    let mut judged: Option<Snapshot> = None;
    let mut status = Status::AsExpected;
    loop {
        // The watcher starts before the snapshot that is judged, so that no save can fall between the two.
        let watcher = FileWatcher::new(
            &watch.targets,
            &watch::snapshot(&watch.targets, report_file),
        )?;
        let snapshot = watch::snapshot(&watch.targets, report_file);
        if judged.as_ref() != Some(&snapshot) {
            status = match watch.judge(context) {
                Ok((context, report)) => {
                    watch.show(&context, report, judged.as_ref(), &snapshot)?
                }
                Err(error) if judged.is_none() => return Err(error),
                Err(error) => Status::of_error(error),
            };
            if judged.replace(snapshot).is_none() {
                let _ = write!(io::stderr(), "{}", messages::banner());
            }
        }
        while !watcher.wait(POLL_INTERVAL) {
            if output_is_closed() {
                return Ok(status);
            }
        }
    }
}

fn targets(context: &Context, args: &Args) -> Result<Vec<WatchTarget>> {
    let mut paths = args.paths.clone();
    paths.retain(|path| context.course.task_for_argument(path).is_none());
    // A task's submissions are in the default folder.
    if paths.is_empty() || paths.len() < args.paths.len() {
        let FileNode::Disk(default_folder) =
            context.discovery(Default::default())?.default_folder()
        else {
            bail!("the built-in course cannot change; name a file to watch");
        };
        paths.push(default_folder);
    }
    let tests = args.selection.tests.as_deref();
    let has_lang = args.selection.settings.lang.is_some();
    watch::targets(&context.course, &context.languages, &paths, tests, has_lang)
}

struct Watch<'a> {
    args: &'a Args,
    destination: &'a Destination,
    targets: Vec<WatchTarget>,
    scores: ScoreTracker,
}

impl Watch<'_> {
    /// Opens the course again, because its tasks and `golf.toml` may have changed too, and judges everything.
    fn judge(&mut self, context: &Context) -> Result<(Context, (Report, Vec<Discovered>))> {
        let context = Context::open(&context.globals, &self.args.paths)?;
        let targets = targets(&context, self.args)?;
        let report = context.run(|it| verify::report(it, self.args, self.destination))?;
        self.targets = targets;
        Ok((context, report))
    }

    /// Reports one round. Text on standard output covers only the submissions that the save affected. Other reports
    /// cover all of them.
    fn show(
        &mut self,
        context: &Context,
        (mut report, submissions): (Report, Vec<Discovered>),

        before: Option<&Snapshot>,
        now: &Snapshot,
    ) -> Result<Status> {
        let is_interactive =
            self.destination.format == Format::Text && self.destination.file.is_none();
        let was_saved = |file: &str| {
            let file = FileNode::Disk(std::path::absolute(file).unwrap_or_default());
            [settings_file(&file), file]
                .iter()
                .any(|file| before.and_then(|it| it.get(file.path())) != now.get(file.path()))
        };
        let is_affected =
            |record: &Record| self.scores.has_changed(record) || was_saved(&record.file);
        let any_affected = report.records.iter().any(is_affected);
        let judged = report.records.iter().cloned().zip(submissions);
        let (affected, rest): (Vec<_>, Vec<_>) =
            judged.partition(|(it, _)| !any_affected || is_affected(it));
        // The whole course is judged at the start, but only the file being edited gets more than a row in the table.
        let is_editing =
            |record: &Record| affected.len() == 1 || before.is_some() && was_saved(&record.file);
        let mut lines = String::new();
        for (record, found) in &affected {
            let save_copy = || ok_or_warn(backup::save(found, record.size.score));
            lines += &self.scores.update(record, save_copy, is_editing(record));
        }
        if is_interactive {
            report.records = affected.iter().map(|(record, _)| record.clone()).collect();
            output::emit(if before.is_some() { "\n" } else { "" })?;
        }
        let status = self.destination.deliver(&report)?;
        let print = |lines: &str| match is_interactive {
            true => output::emit(lines),
            false => write!(anstream::stderr(), "{lines}").or(Ok(())),
        };
        print(&lines)?;
        // This comes last because it runs the program again. A failure has already shown its stderr.
        for (record, found) in &affected {
            if is_editing(record)
                && record.verdict() == Some(Verdict::Accepted)
                && let Some(run) = ok_or_warn(self.first_stderr(context, found)).flatten()
            {
                print(&messages::stderr(record, &run))?;
            }
        }
        match rest.iter().any(|(record, _)| record.is_unexpected()) {
            true => Ok(status.max(Status::Unexpected)),
            false => Ok(status),
        }
    }

    fn first_stderr(&self, context: &Context, found: &Discovered) -> Result<Option<Failure>> {
        let tests = self.args.selection.tests.as_deref();
        let judge = self.args.judging.lazy_judge(context, tests)?;
        single_run::first_stderr(&judge, &found.entry()?)
    }
}

/// Prints an error as a warning, so that the watch continues.
fn ok_or_warn<T>(result: Result<T>) -> Option<T> {
    (result.map_err(|error| output::warning(&format!("{error:#}")))).ok()
}

fn output_is_closed() -> bool {
    let stdout = io::stdout();
    let closed = PollFlags::ERR | PollFlags::HUP;
    let mut polled = [PollFd::new(&stdout, PollFlags::empty())];
    rustix::event::poll(&mut polled, Some(&Timespec::default())).is_ok()
        && polled[0].revents().intersects(closed)
}
