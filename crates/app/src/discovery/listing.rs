//! Lists the files that the paths on the command line stand for, and warns about the files that are skipped.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::file_types;
use super::local_cases::{self, SearchResult};
use super::resolve::Discovery;
use crate::fault::HOW_TO_GIVE_A_TASK;
use golf_model::node::FileNode;
use golf_model::relative_to_working_folder;
use golf_model::submission::{Settings, settings_file};
use golf_model::task::Task;
use golf_runner::event::Event;

impl Discovery<'_> {
    /// Returns the folder of submissions that is used when no path is given.
    pub fn default_folder(&self) -> FileNode {
        self.find_default_folder().0
    }

    /// Returns the default folder, and what the search of the working folder found if one was needed.
    fn find_default_folder(&self) -> (FileNode, Option<SearchResult>) {
        let golfed = self.course.golfed();
        if self.course.config.cases.is_some() {
            return (
                FileNode::Disk(relative_to_working_folder(&self.course.config.folder)),
                None,
            );
        }
        if let Some(root) = &self.course.root
            && self.course.has_free_layout()
        {
            return (FileNode::Disk(relative_to_working_folder(root)), None);
        }
        if matches!(golfed, FileNode::Disk(_)) && golfed.exists() {
            return (golfed, None);
        }
        match local_cases::search_for_programs(Path::new("."), self.languages) {
            SearchResult::ProgramsWithCases => (FileNode::Disk(".".into()), None),
            searched => (golfed, Some(searched)),
        }
    }

    /// Lists the default folder. In a player's repository, only files that may be for a `wanted` task are listed, so
    /// that the others cause no warnings.
    pub(super) fn default_files(&self, wanted: &dyn Fn(&str) -> bool) -> Result<Vec<FileNode>> {
        let (default_folder, searched) = self.find_default_folder();
        if matches!(default_folder, FileNode::BuiltIn(..))
            && searched == Some(SearchResult::Programs)
        {
            (self.listener)(Event::warning(format!(
                "this is the built-in course, as no program here has cases beside it; to judge your own, name them and {HOW_TO_GIVE_A_TASK}"
            )));
        }
        let may_be_wanted = |file: &FileNode| {
            !self.course.has_free_layout()
                || wanted(&self.course.task_named_by(file.path()).unwrap_or_default())
                || settings_file(file).exists()
        };
        match default_folder.exists() {
            true => self.files_in(&default_folder, &may_be_wanted),
            false => Ok(Vec::new()),
        }
    }

    /// Lists the files at `paths` that have a task. A repository that is not a course also has other programs, which
    /// are skipped with a warning.
    pub fn files_to_judge(&self, paths: &[PathBuf]) -> Result<Vec<FileNode>> {
        let files = self.skip_files_without_task(self.files(paths)?, paths);
        ensure!(!files.is_empty(), "nothing is left to judge");
        if let Some(case_files) = &self.case_files
            && paths.iter().any(|path| path.is_dir())
        {
            self.warn_about(&case_files.unanswered(&files), "no submission for", "");
        }
        Ok(files)
    }

    /// Drops the files that cannot be judged from a repository that is not a course. The `named` files always stay.
    pub(super) fn skip_files_without_task(
        &self,
        files: Vec<FileNode>,
        named: &[PathBuf],
    ) -> Vec<FileNode> {
        let is_in_course = |file: &FileNode| file.path().iter().any(|part| part == "golfed");
        if self.common_task.is_some()
            || self.course.site.is_none() && files.iter().all(is_in_course)
        {
            return files;
        }
        let task = |file| self.task_for(file, &Settings::saved_for(file)?);
        let tasks: Vec<_> = files.iter().map(task).collect();
        if !self.course.has_free_layout()
            && !tasks
                .iter()
                .flatten()
                .flatten()
                .any(|it| it.has_only_cases())
        {
            return files;
        }
        let (mut kept, mut others) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for (file, task) in files.iter().zip(tasks) {
            let why = match task {
                _ if named.iter().any(|path| path == file.path()) => None,
                _ if file_types::is_unit_test(file) => Some(": its name is that of a test"),
                Ok(None) if self.case_files.is_some() => Some(": no file in --tests has its name"),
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
                Err(_) if self.is_for_unsupported_hole(file) => {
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
            self.warn_about(&files, "passing over", why);
        }
        kept
    }

    fn warn_about(&self, names: &[String], before: &str, after: &str) {
        (self.listener)(Event::ListWarning {
            before: before.into(),
            names: names.into(),
            after: after.into(),
        });
    }

    /// The file that a path on the command line names. Without a course, that may be one of the built-in programs,
    /// which reports show as `golfed/TASK/NAME`.
    pub fn named(&self, path: &Path) -> FileNode {
        let built_in = self.course.golfed().with_path(path.to_owned());
        match !path.exists() && built_in.exists() {
            true => built_in,
            false => FileNode::Disk(path.to_owned()),
        }
    }

    fn files_of_task(&self, task: &str) -> Result<Vec<FileNode>> {
        let mut files = self.default_files(&|name| name == task)?;
        files.retain(|it| self.course.task_named_by(it.path()).as_deref() == Some(task));
        Ok(files)
    }

    /// Lists the submissions at `paths`, each of which may also name a task. With no path, it lists those of the whole
    /// course, or of the task that `--task` names.
    pub fn files(&self, paths: &[PathBuf]) -> Result<Vec<FileNode>> {
        let course = self.course;
        let mut found = Vec::new();
        for path in paths {
            let node = self.named(path);
            match course.task_for_argument(path) {
                Some(task) => found.extend(self.files_of_task(task)?),
                None if node.is_dir() => found.extend(self.programs_or_posts_in(&node)?),
                None => found.push(node),
            }
        }
        if paths.is_empty() {
            ensure!(
                self.options.tests.is_none(),
                "name the files to judge against --tests"
            );
            found = match &self.common_task {
                Some(task) => self.files_of_task(&task.name)?,
                None => self.default_files(&|_| true)?,
            };
            ensure!(
                !found.is_empty(),
                "{} holds no submissions; add golfed/TASK/NAME.EXT, or name a file",
                self.default_folder()
            );
        }
        ensure!(
            !found.is_empty(),
            "found no submissions in {}",
            FileNode::Disk(paths[0].clone())
        );
        let mut seen = std::collections::HashSet::new();
        found.retain(|found| seen.insert(found.path().to_owned()));
        Ok(found)
    }

    /// Lists the `.txt` files in these folders that are not in `files`, but would be judged if their language were
    /// known.
    pub fn extra_text_files(&self, files: &[FileNode], folders: &[PathBuf]) -> Vec<FileNode> {
        let folders = folders.iter().filter(|it| !it.join("tasks").is_dir());
        let all = folders.flat_map(|it| FileNode::Disk(it.clone()).files().unwrap_or_default());
        let is_new = |text: &FileNode| files.iter().all(|file| file.path() != text.path());
        // Next to a puzzle's cases, a text file is usually the statement or an input.
        let is_meant = |task: Arc<Task>| self.options.tests.is_some() || !task.has_only_cases();
        let has_task = |text: &FileNode| {
            let task = Settings::saved_for(text).and_then(|it| self.task_for(text, &it));
            task.is_ok_and(|it| it.is_some_and(is_meant))
        };
        all.filter(|it| file_types::may_be_program(it) && is_new(it) && has_task(it))
            .collect()
    }

    /// Lists the programs in a folder, or its posts if it has no programs. Next to programs, a `.md` file is
    /// documentation.
    fn programs_or_posts_in(&self, folder: &FileNode) -> Result<Vec<FileNode>> {
        let programs = self.files_in(folder, &|_| true)?;
        if !programs.is_empty() || folder.join("tasks").is_dir() {
            return Ok(programs);
        }
        let is_post = |file: &FileNode| {
            self.post_format(file).is_some() && !file.name().eq_ignore_ascii_case("readme.md")
        };
        Ok(folder.files()?.into_iter().filter(is_post).collect())
    }

    fn files_in(
        &self,
        folder: &FileNode,
        is_wanted: &dyn Fn(&FileNode) -> bool,
    ) -> Result<Vec<FileNode>> {
        // In a course, only what is under golfed/ is a submission.
        let is_top = self.course.has_free_layout() && folder.join("tasks").is_dir();
        if !is_top && folder.join("tasks").is_dir() && folder.join("golfed").is_dir() {
            return self.files_in(&folder.join("golfed"), is_wanted);
        }
        let (mut found, mut unknown) = (Vec::new(), Vec::new());
        let mut extensions = BTreeSet::new();
        let is_in = |part: &str, file: &FileNode| {
            is_top && file.path().starts_with(folder.path().join(part))
        };
        for file in folder.files()? {
            let extension = file.extension();
            let is_source = self.languages.by_extension(&extension).is_some();
            let mut parts = file.relative_to(folder).iter();
            let is_installed =
                parts.any(|part| file_types::TOOL_FOLDERS.iter().any(|it| part == *it));
            // A contest's players may keep their programs with its cases.
            if is_installed || is_in("reference", &file) || is_in("tasks", &file) && !is_source {
                continue;
            }
            let has_language = is_source || self.is_given_a_language(&file);
            let is_expected = file_types::is_support_file(&file) && !self.has_txt_suffix(&file);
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
        self.warn_about(&unknown, "passing over", why.trim_end());
        Ok(found)
    }

    /// Whether the file has a language from `--lang`, from its name in a code.golf repository, or from its settings.
    fn is_given_a_language(&self, file: &FileNode) -> bool {
        let is_text = !file_types::is_support_file(file) || file_types::may_be_program(file);
        let is_named = || {
            file_types::non_program_type(&file.extension()).is_none()
                && self.language_named_by(file).flatten().is_some()
        };
        is_text && (self.options.settings.lang.is_some() || is_named())
            || settings_file(file).exists()
    }

    /// Whether the file has a name such as `a.py.txt`, which Notepad gives to programs.
    fn has_txt_suffix(&self, file: &FileNode) -> bool {
        let inner = file.with_path(file.path().with_extension("")).extension();
        file.extension() == "txt" && self.languages.by_extension(&inner).is_some()
    }
}
