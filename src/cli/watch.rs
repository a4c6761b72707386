//! `golf verify --watch`

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use rustix::event::{PollFd, PollFlags, Timespec};

use super::args::{Judging, Selection};
use super::context::Context;
use super::destination::Destination;
use super::output;
use super::status::Status;
use golf_app::keep;
use golf_app::report::changes::{self, Tally};
use golf_app::report::format::Format;
use golf_app::report::records::Report;
use golf_app::watch::{self, Bell, Stamps, Target};
use golf_engine::found::Found;
use golf_engine::once;
use golf_engine::record::{Failure, Record};
use golf_model::node::Node;
use golf_model::submission::{Verdict, settings_file};

/// How often it looks whether anyone still reads its output.
const PATIENCE: Duration = Duration::from_millis(500);

pub(crate) struct Watch<'a> {
    pub paths: &'a [PathBuf],
    pub selection: &'a Selection,
    pub judging: &'a Judging,
    pub destination: &'a Destination,
}

impl Watch<'_> {
    /// Judges, and again after each save, until Ctrl-C or until its output is closed.
    pub(crate) fn run(
        &self,
        context: &Context,
        judge: impl Fn(&Context) -> Result<(Report, Vec<Found>)>,
    ) -> Result<Status> {
        for path in self.paths {
            ensure!(
                path.exists(),
                "cannot watch {}: there is no such file",
                path.display()
            );
        }
        let mut targets = self.targets(context)?;
        let mut tally = Tally::default();
        let mut judged: Option<Stamps> = None;
        let mut status = Status::AsExpected;
        loop {
            // The bell is hung before the files are looked at, so that no save can fall between the two.
            let report = self.destination.file.as_deref();
            let bell = Bell::new(&targets, &watch::stamps(&targets, report))?;
            let stamps = watch::stamps(&targets, report);
            if judged.as_ref() != Some(&stamps) {
                // The tasks and golf.toml may have changed too.
                let report = Context::open(&context.globals, self.paths).and_then(|context| {
                    let now = self.targets(&context)?;
                    Ok((context.run(&judge)?, now, context))
                });
                status = match (report, &judged) {
                    (Ok((report, now, context)), before) => {
                        targets = now;
                        self.show(&context, report, &mut tally, before.as_ref(), &stamps)?
                    }
                    (Err(error), None) => return Err(error),
                    (Err(error), Some(_)) => Status::of_error(error),
                };
                if judged.replace(stamps).is_none() {
                    let _ = write!(io::stderr(), "{}", changes::opening(keep::folder().ok()));
                }
            }
            while !bell.wait(PATIENCE) {
                if output_is_closed() {
                    return Ok(status);
                }
            }
        }
    }

    fn targets(&self, context: &Context) -> Result<Vec<Target>> {
        let (course, languages) = (&context.course, &context.languages);
        let (tests, lang) = (
            self.selection.tests.as_deref(),
            &self.selection.settings.lang,
        );
        let paths = match self.paths {
            [] => match context.gatherer(Default::default())?.home() {
                Node::Disk(home) => vec![home],
                Node::BuiltIn(..) => {
                    bail!("the built-in course cannot change; name a file to watch")
                }
            },
            named => named.to_vec(),
        };
        watch::targets(course, languages, &paths, tests, lang.is_some())
    }

    /// On a terminal, only the submissions that the save touched; a file or a program gets all of them.
    fn show(
        &self,
        context: &Context,
        (mut report, submissions): (Report, Vec<Found>),
        tally: &mut Tally,
        before: Option<&Stamps>,
        now: &Stamps,
    ) -> Result<Status> {
        let is_for_people =
            self.destination.format == Format::Text && self.destination.file.is_none();
        let was_saved = |file: &str| {
            let file = Node::Disk(std::path::absolute(file).unwrap_or_default());
            [settings_file(&file), file]
                .iter()
                .any(|file| before.and_then(|it| it.get(file.path())) != now.get(file.path()))
        };
        let is_news = |record: &Record| tally.has_changed(record) || was_saved(&record.file);
        let any_news = report.records.iter().any(is_news);
        let judged = report.records.iter().cloned().zip(submissions);
        let (news, rest): (Vec<_>, Vec<_>) = judged.partition(|(it, _)| !any_news || is_news(it));
        // A whole course is judged at the start, but only what is being worked on needs more than its row.
        let is_at_hand =
            |record: &Record| news.len() == 1 || before.is_some() && was_saved(&record.file);
        let mut lines = String::new();
        for (record, found) in &news {
            let keep = || warned(keep::keep(found, record.size.score));
            lines += &tally.note(record, keep, is_at_hand(record));
        }
        if is_for_people {
            report.records = news.iter().map(|(record, _)| record.clone()).collect();
            output::emit(if before.is_some() { "\n" } else { "" })?;
        }
        let status = self.destination.deliver(&report)?;
        let say = |lines: &str| match is_for_people {
            true => output::emit(lines),
            false => write!(anstream::stderr(), "{lines}").or(Ok(())),
        };
        say(&lines)?;
        // Last, as it takes more runs. A failure has shown its own stderr.
        for (record, found) in &news {
            if is_at_hand(record) && record.verdict() == Some(Verdict::Accepted) {
                let heard = warned(self.first_stderr(context, found)).flatten();
                heard
                    .map(|run| say(&changes::stderr(record, &run)))
                    .transpose()?;
            }
        }
        Ok(
            match rest.iter().any(|(record, _)| record.is_unexpected()) {
                true => status.max(Status::Unexpected),
                false => status,
            },
        )
    }

    fn first_stderr(&self, context: &Context, found: &Found) -> Result<Option<Failure>> {
        let tests = self.selection.tests.as_deref();
        once::first_stderr(&self.judging.lazy_judge(context, tests)?, &found.entry()?)
    }
}

/// The watch goes on without it.
fn warned<T>(result: Result<T>) -> Option<T> {
    (result.map_err(|error| output::warning(&format!("{error:#}")))).ok()
}

fn output_is_closed() -> bool {
    let stdout = io::stdout();
    let mut polled = [PollFd::new(&stdout, PollFlags::empty())];
    rustix::event::poll(&mut polled, Some(&Timespec::default())).is_ok()
        && polled[0]
            .revents()
            .intersects(PollFlags::ERR | PollFlags::HUP)
}
