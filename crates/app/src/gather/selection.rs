//! Which files the paths on the command line mean, and a word on those that are passed over.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::beside::{self, Nearby};
use super::gatherer::Gatherer;
use super::kinds;
use crate::fault::HOW_TO_GIVE_A_TASK;
use golf_model::node::Node;
use golf_model::relative_to_working_folder;
use golf_model::submission::{Settings, settings_file};
use golf_model::task::Task;
use golf_runner::event::Event;

impl Gatherer<'_> {
    /// The folder of submissions that is meant when none is named.
    pub fn home(&self) -> Node {
        let (course, golfed) = (self.course, self.course.golfed());
        let is_users = matches!(golfed, Node::Disk(_)) && golfed.exists();
        match &course.root {
            Some(root) if course.has_free_layout() => Node::Disk(relative_to_working_folder(root)),
            _ if is_users => golfed,
            _ if self.nearby() == Nearby::ProgramsWithCases => Node::Disk(".".into()),
            _ => golfed,
        }
    }

    fn nearby(&self) -> Nearby {
        beside::look_under(Path::new("."), self.languages)
    }

    /// Of a player's repository, only those that may be for a `wanted` task, so that nothing is said of the others.
    pub(super) fn files_at_home(&self, wanted: &dyn Fn(&str) -> bool) -> Result<Vec<Node>> {
        let home = self.home();
        if matches!(home, Node::BuiltIn(..)) && self.nearby() == Nearby::Programs {
            (self.listener)(Event::warning(format!(
                "this is the built-in course, as no program here has cases beside it; to judge your own, name them and {HOW_TO_GIVE_A_TASK}"
            )));
        }
        let may_be_wanted = |file: &Node| {
            !self.course.has_free_layout()
                || wanted(&self.course.task_named_by(file.path()).unwrap_or_default())
                || settings_file(file).exists()
        };
        match home.exists() {
            true => self.files_in(&home, &may_be_wanted),
            false => Ok(Vec::new()),
        }
    }

    /// As [`Gatherer::files`]. A repository that is no course has other programs too, which are passed over.
    pub fn files_to_judge(&self, paths: &[PathBuf]) -> Result<Vec<Node>> {
        let files = self.with_tasks(self.files(paths)?, paths);
        ensure!(!files.is_empty(), "nothing is left to judge");
        if let Some(task_files) = &self.task_files
            && paths.iter().any(|path| path.is_dir())
        {
            self.warn_of(&task_files.unanswered(&files), "no submission for", "");
        }
        Ok(files)
    }

    pub(super) fn with_tasks(&self, files: Vec<Node>, named: &[PathBuf]) -> Vec<Node> {
        let is_in_course = |file: &Node| file.path().iter().any(|part| part == "golfed");
        if self.common_task.is_some()
            || self.course.site.is_none() && files.iter().all(is_in_course)
        {
            return files;
        }
        let task = |file| self.task_for(file, &Settings::saved_for(file)?);
        let tasks: Vec<_> = files.iter().map(task).collect();
        if !self.course.has_free_layout()
            && !tasks.iter().flatten().flatten().any(|it| it.is_bare())
        {
            return files;
        }
        let (mut kept, mut others) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for (file, task) in files.iter().zip(tasks) {
            let why = match task {
                _ if named.iter().any(|path| path == file.path()) => None,
                _ if kinds::is_unit_test(file) => Some(": its name is that of a test"),
                Ok(None) if self.task_files.is_some() => Some(": no file in --tests has its name"),
                Ok(None) if self.course.site.is_some() => {
                    Some(": its path names no hole; `task = \"HOLE\"` in FILE.toml gives it one")
                }
                Ok(None) => Some(": its path names no task, and no cases are beside it"),
                Ok(Some(task))
                    if task.spec.site.is_some()
                        && matches!(self.language_named_by(file), Some(None)) =>
                {
                    Some(": golf lacks the language in the file's name")
                }
                Err(_) if self.is_for_hole_left_out(file) => {
                    Some(": code.golf makes the hole's cases with a program")
                }
                _ => None,
            };
            match why {
                Some(why) => others.entry(why).or_default().push(file.to_string()),
                None => kept.push(file.clone()),
            }
        }
        for (why, files) in others {
            self.warn_of(&files, "passing over", why);
        }
        kept
    }

    fn warn_of(&self, names: &[String], before: &str, after: &str) {
        (self.listener)(Event::ListWarning {
            before: before.into(),
            names: names.into(),
            after: after.into(),
        });
    }

    /// The files at `paths`; with none, those of the whole course, or of the task that `--task` names.
    pub fn files(&self, paths: &[PathBuf]) -> Result<Vec<Node>> {
        let course = self.course;
        let mut found = Vec::new();
        for node in paths.iter().cloned().map(Node::Disk) {
            match node.is_dir() {
                true => found.extend(self.programs_or_posts_in(&node)?),
                false => found.push(node),
            }
        }
        if paths.is_empty() {
            ensure!(
                self.choices.tests.is_none(),
                "name the files to judge against --tests"
            );
            let wanted = |name: &str| self.common_task.as_ref().is_none_or(|it| it.name == name);
            found = self.files_at_home(&wanted)?;
            if let Some(task) = &self.common_task {
                found.retain(|found| {
                    course.task_named_by(found.path()).as_ref() == Some(&task.name)
                });
            }
            ensure!(
                !found.is_empty(),
                "{} holds no submissions; add golfed/TASK/NAME.EXT, or name a file",
                self.home()
            );
        }
        ensure!(
            !found.is_empty(),
            "found no submissions in {}",
            Node::Disk(paths[0].clone())
        );
        let mut seen = std::collections::HashSet::new();
        found.retain(|found| seen.insert(found.path().to_owned()));
        Ok(found)
    }

    /// The `.txt` files in these folders that are not among `files`, but would be judged if their language were known.
    pub fn texts_besides(&self, files: &[Node], folders: &[PathBuf]) -> Vec<Node> {
        let folders = folders.iter().filter(|it| !it.join("tasks").is_dir());
        let all = folders.flat_map(|it| Node::Disk(it.clone()).files().unwrap_or_default());
        let is_new = |text: &Node| files.iter().all(|file| file.path() != text.path());
        // Beside a puzzle's cases, a text is its statement or its input.
        let is_meant = |task: Arc<Task>| self.choices.tests.is_some() || !task.is_bare();
        let has_task = |text: &Node| self.one(text).is_ok_and(|it| it.task.is_some_and(is_meant));
        all.filter(|it| kinds::may_be_program(it) && is_new(it) && has_task(it))
            .collect()
    }

    /// Among programs a `.md` file is their documentation; in a folder with none, it is an answer.
    fn programs_or_posts_in(&self, folder: &Node) -> Result<Vec<Node>> {
        let programs = self.files_in(folder, &|_| true)?;
        if !programs.is_empty() || folder.join("tasks").is_dir() {
            return Ok(programs);
        }
        let is_post = |file: &Node| {
            self.post_format(file).is_some() && !file.name().eq_ignore_ascii_case("readme.md")
        };
        Ok(folder.files()?.into_iter().filter(is_post).collect())
    }

    fn files_in(&self, folder: &Node, is_wanted: &dyn Fn(&Node) -> bool) -> Result<Vec<Node>> {
        // In a course, only what is under golfed/ is a submission.
        let is_top = self.course.has_free_layout() && folder.join("tasks").is_dir();
        if !is_top && folder.join("tasks").is_dir() && folder.join("golfed").is_dir() {
            return self.files_in(&folder.join("golfed"), is_wanted);
        }
        let (mut found, mut unknown) = (Vec::new(), Vec::new());
        let mut extensions = BTreeSet::new();
        let is_in =
            |part: &str, file: &Node| is_top && file.path().starts_with(folder.path().join(part));
        for file in folder.files()? {
            let extension = file.extension();
            let is_source = self.languages.by_extension(&extension).is_some();
            let mut parts = file.below(folder).iter();
            let is_installed = parts.any(|part| kinds::TOOL_FOLDERS.iter().any(|it| part == *it));
            // A contest's players may keep their programs with its cases.
            if is_installed || is_in("reference", &file) || is_in("tasks", &file) && !is_source {
                continue;
            }
            let has_language = is_source || self.is_given_a_language(&file);
            let is_expected = kinds::is_companion(&file) && !self.is_disguised(&file);
            if !has_language && is_expected || !is_wanted(&file) {
                continue;
            } else if has_language {
                found.push(file);
            } else {
                unknown.push(file.to_string());
                extensions.extend(file.path().extension().map(|_| format!(".{extension}")));
            }
        }
        let extensions = Vec::from_iter(extensions).join(" ");
        let why = format!(": no language has its extension {extensions}");
        self.warn_of(&unknown, "passing over", why.trim_end());
        Ok(found)
    }

    /// By `--lang`, by its name on code.golf, or by its settings.
    fn is_given_a_language(&self, file: &Node) -> bool {
        let is_text = !kinds::is_companion(file) || kinds::may_be_program(file);
        let is_named = || {
            kinds::other_kind(&file.extension()).is_none()
                && self.language_named_by(file).flatten().is_some()
        };
        is_text && (self.choices.settings.lang.is_some() || is_named())
            || settings_file(file).exists()
    }

    /// Whether it is a name such as `a.py.txt`, which Notepad gives.
    fn is_disguised(&self, file: &Node) -> bool {
        let inner = file.with_path(file.path().with_extension("")).extension();
        file.extension() == "txt" && self.languages.by_extension(&inner).is_some()
    }
}
