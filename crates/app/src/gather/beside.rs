//! Cases that lie beside a source: in its folder, or in that folder's `test/` and the like.

use std::collections::{BTreeSet, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::kinds;
use golf_model::cases::{self, CASE_FOLDERS, Pairing, PublishedCase};
use golf_model::node::Node;
use golf_model::shared::SharedMap;
use golf_model::task::Task;
use golf_model::{case_file, relative_to_working_folder};
use golf_runner::event::{Event, EventSink};
use golf_runner::language::Languages;

/// How far an unnamed folder is searched for programs with cases. It may be someone's whole home.
const SEARCHED_DEPTH: usize = 3;
const SEARCHED_FOLDERS: usize = 200;

/// The tasks of each folder that has been looked at.
#[derive(Default)]
pub(crate) struct Beside(SharedMap<PathBuf, Tasks>);

enum Tasks {
    None,
    One(Arc<Task>),
    /// By the name of the program.
    Several(Vec<(String, Arc<Task>)>),
}

impl Beside {
    pub(crate) fn task_for(
        &self,
        file: &Node,
        languages: &Languages,
        listener: &EventSink,
    ) -> Result<Option<Arc<Task>>> {
        let Node::Disk(path) = file else {
            return Ok(None);
        };
        if let Some(own) = own_case_file(file) {
            return Ok(Some(Arc::new(Task::of_case_file(own))));
        }
        let absolute = std::path::absolute(path)?;
        let Some(folder) = absolute.parent().and_then(|it| it.canonicalize().ok()) else {
            return Ok(None);
        };
        let look = || tasks_in(&folder, languages, listener);
        Ok(match &*self.0.get(folder.clone(), look)? {
            Tasks::None => None,
            Tasks::One(task) => Some(task.clone()),
            Tasks::Several(tasks) => {
                let own = tasks
                    .iter()
                    .filter(|(name, _)| is_named_for(&stem(file), name));
                own.max_by_key(|(name, _)| name.len())
                    .map(|(_, task)| task.clone())
            }
        })
    }
}

/// The most that is near the top of a folder.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Nearby {
    Nothing,
    Programs,
    ProgramsWithCases,
}

pub(crate) fn look_under(top: &Path, languages: &Languages) -> Nearby {
    let mut pending = VecDeque::from([(Node::Disk(top.to_owned()), 0)]);
    let mut found = Nearby::Nothing;
    for _ in 0..SEARCHED_FOLDERS {
        let Some((folder, depth)) = pending.pop_front() else {
            break;
        };
        let children = folder.children().unwrap_or_default();
        let programs = || children.iter().filter(|it| is_program(it, languages));
        if programs().next().is_some() {
            let has_pairs = pairing(&folder).is_ok_and(|it| !it.cases.is_empty());
            if has_pairs || programs().any(|it| own_case_file(it).is_some()) {
                return Nearby::ProgramsWithCases;
            }
            found = Nearby::Programs;
        }
        let folders = children
            .into_iter()
            .filter(|it| depth < SEARCHED_DEPTH && it.is_dir());
        pending.extend(folders.map(|folder| (folder, depth + 1)));
    }
    found
}

fn own_case_file(program: &Node) -> Option<Node> {
    Some(program.with_path(program.path().with_extension("json"))).filter(case_file::is_one)
}

fn tasks_in(real: &Path, languages: &Languages, listener: &EventSink) -> Result<Tasks> {
    let folder = Node::Disk(relative_to_working_folder(real));
    // A file can be readable in a folder that is not.
    let Ok(children) = folder.children() else {
        return Ok(Tasks::None);
    };
    let Pairing { cases, strays } = pairing(&folder)?;
    if let [first, rest @ ..] = &strays[..] {
        let more = (!rest.is_empty()).then(|| format!("; likewise {} more", rest.len()));
        listener(Event::warning(format!(
            "not a case: {first}{}",
            more.unwrap_or_default()
        )));
    }
    if cases.is_empty() {
        return Ok(Tasks::None);
    }
    let name = match folder.path().is_relative() && !folder.to_string().starts_with('.') {
        true => folder.to_string(),
        false => Node::Disk(real.to_owned()).name(),
    };
    let programs = children.iter().filter(|it| is_program(it, languages));
    let task = |name, place, cases| Arc::new(Task::of_cases(name, place, cases));
    Ok(match split(&cases, programs.map(stem).collect()) {
        None => Tasks::One(task(name, folder, cases)),
        Some(parts) => {
            let part = |(owner, cases): (String, _)| {
                let task = task(format!("{name}/{owner}"), folder.join(&owner), cases);
                (owner, task)
            };
            Tasks::Several(parts.into_iter().map(part).collect())
        }
    })
}

fn pairing(folder: &Node) -> Result<Pairing> {
    let mut files = Vec::new();
    for child in folder.children()? {
        match child.is_dir() {
            true if cases::folders_beside().any(|it| child.name().eq_ignore_ascii_case(it)) => {
                files.extend(child.files()?);
            }
            true => {}
            false => files.push(child),
        }
    }
    // `a.out` is what a compiler leaves, unless there is an input for it.
    let is_built =
        |file: &Node| file.name() == "a.out" && !file.path().with_extension("in").exists();
    files.retain(|file| !is_built(file) && !kinds::is_boilerplate(&file.name()));
    // Outside `test/` an answer alone is more likely to be saved output than a case.
    let is_lone_answer = |file: &Node| {
        let first = file.below(folder).iter().next().unwrap_or_default();
        CASE_FOLDERS.iter().any(|it| first.eq_ignore_ascii_case(it))
            && file.extension().trim() != "in"
    };
    let is_fixed = (files.iter().filter(|it| cases::is_case_file(it))).all(is_lone_answer);
    cases::pair(folder, files, is_fixed)
}

/// The cases of each program, in a folder such as `a.py a1.in a2.in b.py b1.in`. `None` if all share them.
fn split(
    cases: &[PublishedCase],
    programs: BTreeSet<String>,
) -> Option<Vec<(String, Vec<PublishedCase>)>> {
    let mut parts: Vec<(String, Vec<PublishedCase>)> = Vec::new();
    for case in cases {
        let path = case.name.to_lowercase();
        let owners = programs
            .iter()
            .filter(|it| path.split('/').any(|part| is_named_for(part, it)));
        let owners = owners.filter(|it| !CASE_FOLDERS.contains(&it.as_str()));
        let owner = owners.max_by_key(|name| name.len())?;
        match parts.iter_mut().find(|(known, _)| known == owner) {
            Some((_, cases)) => cases.push(case.clone()),
            None => parts.push((owner.clone(), vec![case.clone()])),
        }
    }
    (parts.len() > 1).then_some(parts)
}

/// `a1`, `a-2` and `a` are named for `a`; `ab` is not, nor is `p12` for `p1`.
fn is_named_for(name: &str, owner: &str) -> bool {
    let ends_in_digit = owner.ends_with(|c: char| c.is_ascii_digit());
    let continues = |c: char| c.is_alphabetic() || ends_in_digit && c.is_ascii_digit();
    name.strip_prefix(owner)
        .is_some_and(|rest| !rest.starts_with(continues))
}

fn is_program(file: &Node, languages: &Languages) -> bool {
    languages.by_extension(&file.extension()).is_some()
}

fn stem(file: &Node) -> String {
    let stem = file.path().file_stem().unwrap_or_default();
    stem.to_string_lossy().to_lowercase()
}
