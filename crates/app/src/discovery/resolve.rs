//! Reads a file as a submission, and looks up its task and language.

use super::local_cases;
use golf_model::shared::SharedMap;
use std::path::PathBuf;
use std::sync::{Arc, Once};

use anyhow::{Context, Result};

use super::case_files::CaseFiles;
use super::case_pattern::PatternCases;
use super::local_cases::LocalCases;
use super::options::DiscoveryOptions;
use crate::fault::Faults;
use golf_engine::discovered::Discovered;
use golf_import::answer::PostFormat;
use golf_model::node::FileNode;
use golf_model::submission::{Settings, Submission};
use golf_model::task::{Comparison, Site, Task};
use golf_model::{Course, text};
use golf_runner::event::{Event, EventSink};
use golf_runner::language::{Language, Languages, code_golf};

/// Finds submissions, their tasks and their languages for one command.
pub struct Discovery<'a> {
    pub(crate) course: &'a Course,
    pub(crate) languages: &'a Languages,
    /// The options that apply to every submission.
    pub options: DiscoveryOptions,
    pub(crate) listener: &'a EventSink,
    /// The task that `--tests` or `--task` gives to every file.
    pub(super) common_task: Option<Arc<Task>>,
    /// Set instead of `common_task` if `--tests` names a folder with a file of cases for each task.
    pub(super) case_files: Option<CaseFiles>,
    local_cases: LocalCases,
    pattern_cases: Option<PatternCases>,
    /// The folders of cases that have been checked for stray files.
    checked_folders: SharedMap<PathBuf, ()>,
    utf_16_warning: Once,
}

impl<'a> Discovery<'a> {
    /// Fails if the options name a task, a language or cases that do not exist.
    pub fn new(
        course: &'a Course,
        languages: &'a Languages,
        choices: DiscoveryOptions,
        listener: &'a EventSink,
    ) -> Result<Discovery<'a>> {
        let case_files = choices.tests.as_deref().map(CaseFiles::in_folder);
        let case_files = case_files.transpose()?.flatten();
        let common_task = match (&choices.tests, &choices.settings.task) {
            _ if case_files.is_some() => None,
            (Some(folder), _) => Some(Arc::new(Task::from_cases_path(folder)?)),
            (None, Some(name)) => Some(course.task(name)?),
            (None, None) => None,
        };
        if let Some(name) = &choices.settings.lang {
            languages.named(name)?;
        }
        let common_task = common_task.map(|task| choices.apply_to(task)).transpose()?;
        Ok(Discovery {
            course,
            languages,
            options: choices,
            listener,
            common_task,
            case_files,
            local_cases: LocalCases::default(),
            pattern_cases: PatternCases::of(&course.config)?,
            checked_folders: SharedMap::default(),
            utf_16_warning: Once::new(),
        })
    }

    /// Returns the format of the file if it should be read as a post.
    pub(super) fn post_format(&self, file: &FileNode) -> Option<PostFormat> {
        PostFormat::of(file.path()).filter(|_| {
            !self.options.raw && self.languages.by_extension(&file.extension()).is_none()
        })
    }

    /// Loads the program in a file. A post must hold exactly one answer.
    pub fn load(&self, file: &FileNode) -> Result<Discovered> {
        let several =
            || format!("{file} holds several answers; `golf import` makes a file of each");
        let [found] = <[_; 1]>::try_from(self.load_each(file))
            .ok()
            .with_context(several)?;
        found
    }

    /// Loads a program for `golf run`, which needs no expected answers. A program with no task gets an empty one. For a
    /// code.golf hole whose cases are unknown, the site's languages still apply.
    pub fn load_for_run(&self, file: &FileNode) -> Result<Discovered> {
        let mut unnamed = Task::placeholder();
        let mut found = match self.load(file) {
            Err(_) if self.is_for_unsupported_hole(file) => {
                unnamed.spec.site = Some(Site::CodeGolf);
                let submission = Submission::load(file, &self.options.settings)?;
                return self.resolve_with_task(submission, Some(unnamed.into()));
            }
            found => found?,
        };
        found.task.get_or_insert(unnamed.into());
        Ok(found)
    }

    /// Whether the path names a code.golf hole whose cases could not be imported.
    pub(super) fn is_for_unsupported_hole(&self, file: &FileNode) -> bool {
        let hole = self.course.task_named_by(file.path());
        hole.is_some_and(|hole| self.course.is_left_out(&hole))
    }

    /// Loads the program in a file, or each answer of a post.
    fn load_each(&self, file: &FileNode) -> Vec<Result<Discovered>> {
        let all = match self.post_format(file) {
            Some(format) => self.read_post(file, format),
            None => Submission::load(file, &self.options.settings).map(|it| vec![self.resolve(it)]),
        };
        let all = all.unwrap_or_else(|error| vec![Err(error)]).into_iter();
        all.map(|it| it.map(Discovered::called_by_its_footer))
            .collect()
    }

    /// Loads every submission in the files. A submission that cannot be read is recorded as a fault.
    pub fn load_all(&self, files: &[FileNode], faults: &mut Faults) -> Vec<Discovered> {
        let mut all = Vec::new();
        for file in files {
            for found in self.load_each(file) {
                all.extend(faults.ok_or_record_for(file, found));
            }
        }
        all
    }

    pub(super) fn task_for(
        &self,
        file: &FileNode,
        settings: &Settings,
    ) -> Result<Option<Arc<Task>>> {
        if self.common_task.is_some() {
            return Ok(self.common_task.clone());
        }
        let task = match (&self.case_files, &settings.task) {
            (Some(case_files), _) => case_files.task_for(file.path())?,
            (None, Some(name)) => Some(self.course.task(name)?),
            (None, None) if self.options.compare == Some(Comparison::Quine) => {
                Some(Task::quine().into())
            }
            (None, None) => self.task_by_path(file)?,
        };
        task.map(|task| self.options.apply_to(task)).transpose()
    }

    /// Returns the cases that `golf.toml` gives the file, or the course's task that the path names, or the course's only
    /// task, or else the cases next to the file.
    fn task_by_path(&self, file: &FileNode) -> Result<Option<Arc<Task>>> {
        if let Some(pattern) = &self.pattern_cases
            && let Some(task) = pattern.task_for(file)?
        {
            return Ok(Some(task));
        }
        let only_task = || match self.course.own_tasks() {
            [only] => Some(only.clone()),
            _ => None,
        };
        let name = self.course.task_named_by(file.path()).or_else(only_task);
        let task = name.map(|name| self.course.task(&name)).transpose()?;
        // A puzzle repository can have a folder named `tasks` that holds no golf tasks.
        let is_real = |task: &Arc<Task>| {
            task.cases_folder.exists()
                || task.case_list().is_some()
                || task.folder.join("task.toml").exists()
                || task.programs_folder.is_some()
        };
        if task.as_ref().is_some_and(is_real) {
            return Ok(task);
        }
        let local = self
            .local_cases
            .task_for(file, self.languages, self.listener)?;
        Ok(local.or(task))
    }

    /// Returns the language that the file's name gives in a code.golf repository, where `fizz-buzz/prolog.pl` is Prolog
    /// and not Perl. `Some(None)` means that the name gives a language that golf does not have.
    pub(super) fn language_named_by(&self, file: &FileNode) -> Option<Option<Arc<Language>>> {
        let site = self.course.site.as_ref()?;
        let stem = file.path().file_stem()?.to_str()?.to_lowercase();
        let id = stem.strip_suffix("-chars").unwrap_or(&stem);
        let extension = file.extension();
        // The name is ignored if the extension is unambiguous (`pascal.py`), if it is one letter (`c.pl` is a draft),
        // or if it is the hole's name (`nim.pl`).
        let is_ambiguous = code_golf::SHARED_EXTENSIONS.contains(&&*extension)
            || self.languages.by_extension(&extension).is_none();
        let is_hole = || self.course.task_named_by(file.path()).as_deref() == Some(id);
        (is_ambiguous && id.len() > 1 && site.languages.contains_key(id) && !is_hole())
            .then(|| code_golf::with_id(self.languages, id))
    }

    /// Looks up a submission's task and language. Either is `None` if nothing identifies it.
    pub fn resolve(&self, submission: Submission) -> Result<Discovered> {
        let task = self.task_for(&submission.file, &submission.settings)?;
        self.resolve_with_task(submission, task)
    }

    /// Converts UTF-16 to UTF-8, because code.golf receives a program as text, whatever its encoding on disk.
    fn decode_utf_16(&self, submission: Submission) -> Result<Submission> {
        if !text::is_utf_16(&submission.source) {
            return Ok(submission);
        }
        let file = submission.file;
        self.utf_16_warning.call_once(|| {
            (self.listener)(Event::warning(format!(
                "{file} is in UTF-16; every such file is judged and counted as the UTF-8 that the site would get"
            )));
        });
        let source = text::clean(submission.source).with_context(|| file.to_string())?;
        Ok(Submission::new(file, source, submission.settings))
    }

    /// Assigns `task` to the submission, and looks up the language, which can depend on the task.
    pub fn resolve_with_task(
        &self,
        submission: Submission,
        task: Option<Arc<Task>>,
    ) -> Result<Discovered> {
        if let Some(task) = task.as_ref().filter(|it| it.has_folder_of_cases()) {
            let folder = &task.cases_folder;
            // An error in the cases is reported when they are judged.
            let _ = self.checked_folders.get(folder.path().to_owned(), || {
                let cases = task.published_cases()?;
                local_cases::warn_about_strays(
                    folder.files()?,
                    &cases,
                    self.languages,
                    self.listener,
                );
                Ok(())
            });
        }
        let hole = task.as_ref().filter(|task| task.spec.site.is_some());
        let submission = match hole {
            Some(_) => self.decode_utf_16(submission)?,
            None => submission,
        };
        let named = hole.and_then(|_| self.language_named_by(&submission.file).flatten());
        let language = self
            .languages
            .for_submission(&submission, task.as_deref(), named);
        let language = language.with_context(|| format!("{}.toml", submission.file))?;
        Ok(Discovered {
            submission,
            task,
            language,
            posted: None,
        })
    }
}
