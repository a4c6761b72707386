//! Finds the submissions for arguments that can be either task names or paths.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::options::DiscoveryOptions;
use super::resolve::Discovery;
use crate::fault::Faults;
use golf_engine::discovered::Discovered;
use golf_model::Course;
use golf_model::node::FileNode;
use golf_model::task::Task;

/// The tasks and paths that a command was asked about.
pub struct Targets<'a> {
    course: &'a Course,
    /// The names of the tasks, as the course spells them.
    pub(crate) tasks: Vec<String>,
    /// `None` if no task was named, in which case every submission is included.
    named: Option<HashSet<String>>,
    /// Where the submissions are. If this is empty, they are in the default folder.
    paths: Vec<PathBuf>,
}

impl<'a> Targets<'a> {
    /// Sorts the arguments into tasks and paths. With no path, `--task` selects a task instead of assigning it to every
    /// file, so it is removed from the options.
    pub fn from_arguments(
        course: &'a Course,
        targets: &[PathBuf],
        choices: &mut DiscoveryOptions,
    ) -> Result<Targets<'a>> {
        let (mut names, paths) = names_and_paths(course, targets);
        if paths.is_empty() {
            ensure!(
                choices.tests.is_none(),
                "name the files to judge against --tests"
            );
            names.extend(choices.settings.task.take());
        }
        let targets = Targets::new(course, &names)?;
        Ok(Targets { paths, ..targets })
    }

    fn new(course: &'a Course, names: &[String]) -> Result<Targets<'a>> {
        let mut tasks = Vec::new();
        for name in names {
            let name = &course.task(name)?.name;
            if !tasks.contains(name) {
                tasks.push(name.clone());
            }
        }
        let named = (!tasks.is_empty()).then(|| tasks.iter().cloned().collect());
        match (&named, &course.root) {
            (Some(_), _) => {}
            (None, Some(_)) => tasks = course.own_tasks().to_vec(),
            (None, None) => tasks = course.task_names().map(str::to_owned).collect(),
        }
        Ok(Targets {
            course,
            tasks,
            named,
            paths: Vec::new(),
        })
    }

    /// Returns `None` if the file is for a task that was not named. An error in such a file is ignored too.
    pub(crate) fn filter(
        &self,
        file: &Path,
        entry: Result<Discovered>,
    ) -> Result<Option<Discovered>> {
        let Some(named) = &self.named else {
            return entry.map(Some);
        };
        let task = match &entry {
            Ok(entry) => entry.task.as_ref().map(|task| task.name.clone()),
            Err(_) => self.course.task_named_by(file),
        };
        match (task, entry) {
            (None, Err(error)) => Err(error),
            (Some(task), entry) if named.contains(&task) => entry.map(Some),
            _ => Ok(None),
        }
    }

    /// Returns the folder of the submissions, if they come from exactly one.
    pub fn folder(&self, discovery: &Discovery) -> Option<FileNode> {
        match &self.paths[..] {
            [] => Some(discovery.default_folder()),
            [only] if only.is_dir() => Some(FileNode::Disk(only.clone())),
            _ => None,
        }
    }

    /// Stops reporting tasks as unanswered if `folder` is not the course's own, unless the tasks were named.
    pub fn expect_answers_in(&mut self, folder: Option<&FileNode>) {
        let is_golfed = folder.is_some_and(|it| it.path() == self.course.golfed().path());
        if !is_golfed && self.named.is_none() {
            self.tasks.clear();
        }
    }

    /// Loads the selected submissions. A submission that cannot be read is recorded as a fault.
    pub fn submissions(
        &self,
        discovery: &Discovery,
        faults: &mut Faults,
    ) -> Result<Vec<Discovered>> {
        let wanted = |task: &str| self.named.as_ref().is_none_or(|named| named.contains(task));
        let files = match self.paths.is_empty() {
            true => discovery.skip_files_without_task(discovery.default_files(&wanted)?, &[]),
            false => discovery.files_to_judge(&self.paths)?,
        };
        let entries = files.into_iter().filter_map(|file| {
            faults.ok_or_record(self.filter(file.path(), discovery.load(&file)))?
        });
        Ok(entries.collect())
    }
}

/// Returns the submissions that the arguments select, with their tasks and the tasks that are named.
pub fn tasks_and_submissions(
    discovery: &Discovery,
    targets: &[PathBuf],
    faults: &mut Faults,
) -> Result<(Vec<Arc<Task>>, Vec<Discovered>)> {
    let (course, choices) = (discovery.course, &discovery.options);
    let (mut names, paths) = names_and_paths(course, targets);
    let (mut tasks, mut all) = (Vec::new(), Vec::new());
    if !names.is_empty() || paths.is_empty() {
        ensure!(choices.tests.is_none(), "name the files to time on --tests");
        names.extend(choices.settings.task.clone().filter(|_| names.is_empty()));
        let targets = Targets::new(course, &names)?;
        let mut unassigned = choices.clone();
        unassigned.settings.task = None;
        let unassigned =
            Discovery::new(course, discovery.languages, unassigned, discovery.listener)?;
        all = targets.submissions(&unassigned, faults)?;
        let task = |name: &String| {
            faults.ok_or_record(course.task(name).and_then(|task| choices.apply_to(task)))
        };
        let is_about_course =
            !names.is_empty() || discovery.default_folder().path() == course.golfed().path();
        tasks = (targets.tasks.iter().filter(|_| is_about_course))
            .filter_map(task)
            .collect();
    }
    if !paths.is_empty() {
        for file in discovery.files_to_judge(&paths)? {
            all.extend(faults.ok_or_record(discovery.load(&file)));
        }
    }
    let mut seen = HashSet::new();
    all.retain(|found| seen.insert(found.submission.file.to_string()));
    tasks.extend(all.iter().filter_map(|found| found.task.clone()));
    let mut seen = HashSet::new();
    tasks.retain(|task| seen.insert(task.name.clone()));
    Ok((tasks, all))
}

/// Whether [`tasks_and_submissions`] takes any of the arguments for a task.
pub fn has_task_name(course: &Course, targets: &[PathBuf]) -> bool {
    !names_and_paths(course, targets).0.is_empty()
}

fn names_and_paths(course: &Course, targets: &[PathBuf]) -> (Vec<String>, Vec<PathBuf>) {
    let (mut names, mut paths) = (Vec::new(), Vec::new());
    for target in targets {
        let name = target.to_string_lossy();
        let is_task = course.task_names().any(|it| it.eq_ignore_ascii_case(&name));
        // A single word that is not a file is treated as a task, so that a misspelt task gets a suggestion.
        match (is_task && !target.is_file()) || !(target.exists() || name.contains(['/', '.'])) {
            true => names.push(name.into_owned()),
            false => paths.push(target.clone()),
        }
    }
    (names, paths)
}
