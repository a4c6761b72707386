//! The submissions of a course or of some folders, for some tasks or for all.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::choices::Choices;
use super::gatherer::Gatherer;
use crate::fault::Faults;
use golf_engine::found::Found;
use golf_model::Course;
use golf_model::node::Node;
use golf_model::task::Task;

pub struct Roster<'a> {
    course: &'a Course,
    /// As the course spells them.
    pub(crate) tasks: Vec<String>,
    /// `None` if no task was named, so that every submission belongs.
    named: Option<HashSet<String>>,
    /// Where the submissions are, if not in their usual place.
    paths: Vec<PathBuf>,
}

impl<'a> Roster<'a> {
    /// For targets that are tasks or paths. With no path, `--task` only picks a task, and is taken out of `choices`.
    pub fn of(
        course: &'a Course,
        targets: &[PathBuf],
        choices: &mut Choices,
    ) -> Result<Roster<'a>> {
        let (mut names, paths) = names_and_paths(course, targets);
        if paths.is_empty() {
            ensure!(
                choices.tests.is_none(),
                "name the files to judge against --tests"
            );
            names.extend(choices.settings.task.take());
        }
        let roster = Roster::new(course, &names)?;
        Ok(Roster { paths, ..roster })
    }

    fn new(course: &'a Course, names: &[String]) -> Result<Roster<'a>> {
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
        Ok(Roster {
            course,
            tasks,
            named,
            paths: Vec::new(),
        })
    }

    /// `None` if the file is for another task, whose faults are then of no concern either.
    pub(crate) fn admit(&self, file: &Path, entry: Result<Found>) -> Result<Option<Found>> {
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

    /// The one folder that holds the submissions, if there is one.
    pub fn folder(&self, gatherer: &Gatherer) -> Option<Node> {
        match &self.paths[..] {
            [] => Some(gatherer.home()),
            [only] if only.is_dir() => Some(Node::Disk(only.clone())),
            _ => None,
        }
    }

    /// Outside the course's own folder, a task that nobody named is not missed.
    pub fn expect_answers_in(&mut self, folder: Option<&Node>) {
        let is_golfed = folder.is_some_and(|it| it.path() == self.course.golfed().path());
        if !is_golfed && self.named.is_none() {
            self.tasks.clear();
        }
    }

    pub fn entries(&self, gatherer: &Gatherer, faults: &mut Faults) -> Result<Vec<Found>> {
        let wanted = |task: &str| self.named.as_ref().is_none_or(|named| named.contains(task));
        let files = match self.paths.is_empty() {
            true => gatherer.with_tasks(gatherer.files_at_home(&wanted)?, &[]),
            false => gatherer.files_to_judge(&self.paths)?,
        };
        let entries = files
            .into_iter()
            .filter_map(|file| faults.keep(self.admit(file.path(), gatherer.one(&file)))?);
        Ok(entries.collect())
    }
}

/// For targets that are tasks or paths: the tasks that are named or that a submission is for, and the submissions.
pub fn tasks_and_paths(
    gatherer: &Gatherer,
    targets: &[PathBuf],
    faults: &mut Faults,
) -> Result<(Vec<Arc<Task>>, Vec<Found>)> {
    let Gatherer {
        course,
        languages,
        choices,
        listener,
        ..
    } = gatherer;
    let (mut names, paths) = names_and_paths(course, targets);
    let (mut tasks, mut all) = (Vec::new(), Vec::new());
    if !names.is_empty() || paths.is_empty() {
        ensure!(choices.tests.is_none(), "name the files to time on --tests");
        names.extend(choices.settings.task.clone().filter(|_| names.is_empty()));
        let roster = Roster::new(course, &names)?;
        let mut unassigned = choices.clone();
        unassigned.settings.task = None;
        all = roster.entries(
            &Gatherer::new(course, languages, unassigned, listener)?,
            faults,
        )?;
        let task =
            |name: &String| faults.keep(course.task(name).and_then(|task| choices.adjust(task)));
        let is_about_course = !names.is_empty() || gatherer.home().path() == course.golfed().path();
        tasks = (roster.tasks.iter().filter(|_| is_about_course))
            .filter_map(task)
            .collect();
    }
    if !paths.is_empty() {
        let files = gatherer.files_to_judge(&paths)?;
        all.extend(
            files
                .iter()
                .filter_map(|file| faults.keep(gatherer.one(file))),
        );
    }
    let mut seen = HashSet::new();
    all.retain(|found| seen.insert(found.submission.file.to_string()));
    tasks.extend(all.iter().filter_map(|found| found.task.clone()));
    let mut seen = HashSet::new();
    tasks.retain(|task| seen.insert(task.name.clone()));
    Ok((tasks, all))
}

fn names_and_paths(course: &Course, targets: &[PathBuf]) -> (Vec<String>, Vec<PathBuf>) {
    let (mut names, mut paths) = (Vec::new(), Vec::new());
    for target in targets {
        let name = target.to_string_lossy();
        let is_task = course
            .task_names()
            .any(|task| task.eq_ignore_ascii_case(&name));
        // A bare word that is no file is taken for a task, so that a mistyped one gets its suggestion.
        match (is_task && !target.is_file()) || !(target.exists() || name.contains(['/', '.'])) {
            true => names.push(name.into_owned()),
            false => paths.push(target.clone()),
        }
    }
    (names, paths)
}
