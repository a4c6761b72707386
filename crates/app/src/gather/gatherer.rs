//! Turns files into submissions, each with its task and language.

use std::sync::{Arc, Once};

use anyhow::{Context, Result};

use super::answers::{self, Reader};
use super::beside::Beside;
use super::choices::Choices;
use super::task_files::TaskFiles;
use crate::fault::Faults;
use golf_engine::found::Found;
use golf_import::answer::Format;
use golf_model::node::Node;
use golf_model::submission::{Settings, Submission};
use golf_model::task::{Comparison, Site, Task};
use golf_model::{Course, text};
use golf_runner::event::{Event, EventSink};
use golf_runner::language::{Language, Languages, code_golf};

pub struct Gatherer<'a> {
    pub(crate) course: &'a Course,
    pub(crate) languages: &'a Languages,
    pub choices: Choices,
    pub(crate) listener: &'a EventSink,
    /// The task that `--tests` or `--task` gives to every file.
    pub(super) common_task: Option<Arc<Task>>,
    /// What `--tests` names instead, if each file has its own cases there.
    pub(super) task_files: Option<TaskFiles>,
    beside: Beside,
    told_of_utf_16: Once,
}

impl<'a> Gatherer<'a> {
    pub fn new(
        course: &'a Course,
        languages: &'a Languages,
        choices: Choices,
        listener: &'a EventSink,
    ) -> Result<Gatherer<'a>> {
        let task_files = choices.tests.as_deref().map(TaskFiles::in_folder);
        let task_files = task_files.transpose()?.flatten();
        let common_task = match (&choices.tests, &choices.settings.task) {
            _ if task_files.is_some() => None,
            (Some(folder), _) => Some(Arc::new(Task::bare(folder)?)),
            (None, Some(name)) => Some(course.task(name)?),
            (None, None) => None,
        };
        choices
            .settings
            .lang
            .as_ref()
            .map(|name| languages.named(name))
            .transpose()?;
        let common_task = common_task.map(|task| choices.adjust(task)).transpose()?;
        Ok(Gatherer {
            course,
            languages,
            choices,
            listener,
            common_task,
            task_files,
            beside: Beside::default(),
            told_of_utf_16: Once::new(),
        })
    }

    /// The format of a file that is to be read as a post.
    pub(super) fn post_format(&self, file: &Node) -> Option<Format> {
        Format::of(file.path()).filter(|_| {
            !self.choices.raw && self.languages.by_extension(&file.extension()).is_none()
        })
    }

    /// The file's program; for a post, its only answer.
    pub fn one(&self, file: &Node) -> Result<Found> {
        let several =
            || format!("{file} holds several answers; `golf import` makes a file of each");
        let [found] = <[_; 1]>::try_from(self.each(file))
            .ok()
            .with_context(several)?;
        found
    }

    /// As [`Gatherer::one`], with a task that has no answers in place of none. A hole still has its languages.
    pub fn to_try(&self, file: &Node) -> Result<Found> {
        let mut unnamed = Task::unnamed();
        let mut found = match self.one(file) {
            Err(_) if self.is_for_hole_left_out(file) => {
                unnamed.spec.site = Some(Site::CodeGolf);
                let submission = Submission::load(file, &self.choices.settings)?;
                return self.for_task(submission, Some(unnamed.into()));
            }
            found => found?,
        };
        found.task.get_or_insert(unnamed.into());
        Ok(found)
    }

    pub(super) fn is_for_hole_left_out(&self, file: &Node) -> bool {
        let hole = self.course.task_named_by(file.path());
        hole.is_some_and(|hole| self.course.is_left_out(&hole))
    }

    /// The file's program; for a post, each of its answers.
    fn each(&self, file: &Node) -> Vec<Result<Found>> {
        let each = self.as_written(file).into_iter();
        each.map(|found| found.map(Found::called_by_its_footer))
            .collect()
    }

    fn as_written(&self, file: &Node) -> Vec<Result<Found>> {
        let complete = &|submission| self.complete(submission);
        let Some(format) = self.post_format(file) else {
            return vec![Submission::load(file, &self.choices.settings).and_then(complete)];
        };
        let reader = Reader {
            course: self.course,
            languages: self.languages,
            complete,
        };
        answers::read(&reader, &self.choices, file, format).unwrap_or_else(|error| vec![Err(error)])
    }

    /// Every submission in the files. One that cannot be read is a fault.
    pub fn all(&self, files: &[Node], faults: &mut Faults) -> Vec<Found> {
        let mut all = Vec::new();
        for file in files {
            for found in self.each(file) {
                all.extend(faults.keep_for(file, found));
            }
        }
        all
    }

    pub(super) fn task_for(&self, file: &Node, settings: &Settings) -> Result<Option<Arc<Task>>> {
        if self.common_task.is_some() {
            return Ok(self.common_task.clone());
        }
        let task = match (&self.task_files, &settings.task) {
            (Some(task_files), _) => task_files.task_for(file.path())?,
            (None, Some(name)) => Some(self.course.task(name)?),
            (None, None) if self.choices.compare == Some(Comparison::Quine) => {
                Some(Task::quine().into())
            }
            (None, None) => self.task_by_place(file)?,
        };
        task.map(|task| self.choices.adjust(task)).transpose()
    }

    /// The course's task that the path names, or its only one; or else the cases beside the file.
    fn task_by_place(&self, file: &Node) -> Result<Option<Arc<Task>>> {
        let only_task = || match self.course.own_tasks() {
            [only] => Some(only.clone()),
            _ => None,
        };
        let name = self.course.task_named_by(file.path()).or_else(only_task);
        let task = name.map(|name| self.course.task(&name)).transpose()?;
        // Puzzle repositories have folders named `tasks` too.
        let is_real = |task: &Arc<Task>| {
            task.cases_folder.exists()
                || task.folder.join("task.toml").exists()
                || task.programs_folder.is_some()
        };
        match task.as_ref().is_some_and(is_real) {
            true => Ok(task),
            false => Ok(self
                .beside
                .task_for(file, self.languages, self.listener)?
                .or(task)),
        }
    }

    /// On code.golf, `fizz-buzz/prolog.pl` is no Perl. The inner `None` is a language that golf lacks.
    pub(super) fn language_named_by(&self, file: &Node) -> Option<Option<Arc<Language>>> {
        let site = self.course.site.as_ref()?;
        let stem = file.path().file_stem()?.to_str()?.to_lowercase();
        let (id, extension) = (
            stem.strip_suffix("-chars").unwrap_or(&stem),
            file.extension(),
        );
        // `pascal.py` and `basic.c` are what their extensions say, `c.pl` is a draft, and `nim.pl` answers a hole.
        let is_open = code_golf::SHARED_EXTENSIONS.contains(&&*extension)
            || self.languages.by_extension(&extension).is_none();
        let is_hole = || {
            self.course
                .task_named_by(file.path())
                .is_some_and(|it| it == id)
        };
        (is_open && id.len() > 1 && site.languages.contains_key(id) && !is_hole())
            .then(|| code_golf::with_id(self.languages, id))
    }

    /// Finds a submission's task and language, where anything points to them.
    pub fn complete(&self, submission: Submission) -> Result<Found> {
        let task = self.task_for(&submission.file, &submission.settings)?;
        self.for_task(submission, task)
    }

    /// The site gets a program as text, whatever encoding Windows saved it in.
    fn as_pasted(&self, submission: Submission) -> Result<Submission> {
        if !text::is_utf_16(&submission.source) {
            return Ok(submission);
        }
        let Submission {
            file,
            source,
            settings,
        } = submission;
        self.told_of_utf_16.call_once(|| {
            (self.listener)(Event::warning(format!(
                "{file} is in UTF-16; every such file is judged and counted as the UTF-8 that the site would get"
            )));
        });
        let source = text::clean(source).with_context(|| file.to_string())?;
        Ok(Submission::new(file, source, settings))
    }

    /// Finds its language, as the task has it run.
    pub(crate) fn for_task(
        &self,
        submission: Submission,
        task: Option<Arc<Task>>,
    ) -> Result<Found> {
        let hole = task.as_ref().filter(|task| task.spec.site.is_some());
        let submission = match hole {
            Some(_) => self.as_pasted(submission)?,
            None => submission,
        };
        let named = hole.and_then(|_| self.language_named_by(&submission.file).flatten());
        let language = (self
            .languages
            .for_submission(&submission, task.as_deref(), named))
        .with_context(|| format!("{}.toml", submission.file))?;
        Ok(Found {
            submission,
            task,
            language,
            posted: None,
        })
    }
}
