//! Finds the cases next to a source file: in its folder, or in a subfolder such as `test/`.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::file_types;
use golf_model::cases::{self, CASE_FOLDERS, Pairing, PublishedCase};
use golf_model::node::FileNode;
use golf_model::shared::SharedMap;
use golf_model::task::Task;
use golf_model::{case_file, relative_to_working_folder};
use golf_runner::event::{Event, EventSink};
use golf_runner::language::Languages;

/// Limits on the search of the working folder when no path is given. That folder may be a whole home folder.
const MAX_SEARCH_DEPTH: usize = 3;
const MAX_SEARCH_FOLDERS: usize = 200;

/// Remembers the tasks of each folder, so that a folder is listed and warned about only once.
#[derive(Default)]
pub(crate) struct LocalCases(SharedMap<PathBuf, Tasks>);

/// The tasks of one folder. Each has the name of the program that it is for, or `None` if it is for all of them.
type Tasks = Vec<(Option<String>, Arc<Task>)>;

impl LocalCases {
    /// Returns the task that the cases next to `file` make up, if there are any.
    pub(crate) fn task_for(
        &self,
        file: &FileNode,
        languages: &Languages,
        listener: &EventSink,
    ) -> Result<Option<Arc<Task>>> {
        let FileNode::Disk(path) = file else {
            return Ok(None);
        };
        if let Some(own) = own_case_file(file) {
            return Ok(Some(Arc::new(Task::of_case_file(own))));
        }
        let absolute = std::path::absolute(path)?;
        let Some(folder) = absolute.parent().and_then(|it| it.canonicalize().ok()) else {
            return Ok(None);
        };
        let search = || tasks_in(&folder, languages, listener);
        let tasks = self.0.get(folder.clone(), search)?;
        let applies = |owner: &Option<String>| {
            owner
                .as_ref()
                .is_none_or(|it| is_named_for(&stem(file), it))
        };
        let tasks = tasks.iter().filter(|(owner, _)| applies(owner));
        let closest = tasks.max_by_key(|(owner, _)| owner.as_ref().map(String::len));
        Ok(closest.map(|(_, task)| task.clone()))
    }
}

/// What a search of the top levels of a folder found.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum SearchResult {
    Nothing,
    Programs,
    ProgramsWithCases,
}

/// Searches the top levels of a folder, breadth first, for programs that have cases.
pub(crate) fn search_for_programs(top: &Path, languages: &Languages) -> SearchResult {
    let mut pending = VecDeque::from([(FileNode::Disk(top.to_owned()), 0)]);
    let mut found = SearchResult::Nothing;
    for _ in 0..MAX_SEARCH_FOLDERS {
        let Some((folder, depth)) = pending.pop_front() else {
            break;
        };
        let children = folder.children().unwrap_or_default();
        let programs = || children.iter().filter(|it| is_program(it, languages));
        if programs().next().is_some() {
            let has_pairs = pairing(&folder).is_ok_and(|it| !it.cases.is_empty());
            if has_pairs || programs().any(|it| own_case_file(it).is_some()) {
                return SearchResult::ProgramsWithCases;
            }
            found = SearchResult::Programs;
        }
        let folders = children
            .into_iter()
            .filter(|it| depth < MAX_SEARCH_DEPTH && it.is_dir());
        pending.extend(folders.map(|folder| (folder, depth + 1)));
    }
    found
}

/// Returns `NAME.json` for the program `NAME.EXT`, if that is a file of cases.
fn own_case_file(program: &FileNode) -> Option<FileNode> {
    Some(program.with_path(program.path().with_extension("json")))
        .filter(case_file::is_json_case_file)
}

fn tasks_in(real: &Path, languages: &Languages, listener: &EventSink) -> Result<Tasks> {
    let folder = FileNode::Disk(relative_to_working_folder(real));
    // A file can be readable in a folder that is not.
    let Ok(children) = folder.children() else {
        return Ok(Vec::new());
    };
    let Pairing { cases, unpaired } = pairing(&folder)?;
    if let [first, rest @ ..] = &unpaired[..] {
        let more = (!rest.is_empty()).then(|| format!("; likewise {} more", rest.len()));
        let more = more.unwrap_or_default();
        listener(Event::warning(format!("not a case: {first}{more}")));
    }
    if cases.is_empty() {
        return Ok(Vec::new());
    }
    if unpaired.is_empty() {
        warn_about_strays(files_beside(&folder)?, &cases, languages, listener);
    }
    let name = match folder.path().is_relative() && !folder.to_string().starts_with('.') {
        true => folder.to_string(),
        false => FileNode::Disk(real.to_owned()).name(),
    };
    let programs = children.iter().filter(|it| is_program(it, languages));
    let task = |name, place, cases| Arc::new(Task::of_cases(name, place, cases));
    Ok(match split(&cases, programs.map(stem).collect()) {
        None => vec![(None, task(name, folder, cases))],
        Some(parts) => {
            let part = |(owner, cases): (String, _)| {
                let task = task(format!("{name}/{owner}"), folder.join(&owner), cases);
                (Some(owner), task)
            };
            parts.into_iter().map(part).collect()
        }
    })
}

/// Warns about the files that look like cases, but are in none.
pub(super) fn warn_about_strays(
    mut files: Vec<FileNode>,
    cases: &[PublishedCase],
    languages: &Languages,
    listener: &EventSink,
) {
    files.retain(|it| {
        !is_program(it, languages) && !["toml", "json", "md"].contains(&&*it.extension())
    });
    listener(Event::ListWarning {
        before: "not a case:".into(),
        names: cases::strays(&files, cases)
            .iter()
            .map(FileNode::to_string)
            .collect(),
        after: "; name the files of a case NAME.in and NAME.out".into(),
    });
}

/// The files in a folder and in its subfolders of cases.
fn files_beside(folder: &FileNode) -> Result<Vec<FileNode>> {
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
    Ok(files)
}

/// Pairs the inputs and answers in a folder and in its subfolders of cases.
fn pairing(folder: &FileNode) -> Result<Pairing> {
    let mut files = files_beside(folder)?;
    // `a.out` is a compiler's output, unless there is an `a.in`.
    let is_compiler_output =
        |file: &FileNode| file.name() == "a.out" && !file.path().with_extension("in").exists();
    files.retain(|file| !is_compiler_output(file) && !file_types::is_boilerplate(&file.name()));
    // Outside `test/`, an answer with no input is more likely to be saved output than a case.
    let is_lone_answer = |file: &FileNode| {
        let first = file.relative_to(folder).iter().next().unwrap_or_default();
        CASE_FOLDERS.iter().any(|it| first.eq_ignore_ascii_case(it))
            && file.extension().trim() != "in"
    };
    let has_no_input = (files.iter().filter(|it| cases::is_case_file(it))).all(is_lone_answer);
    cases::pair(folder, files, has_no_input)
}

/// Assigns the cases to programs by name, in a folder such as `a.py a1.in a2.in b.py b1.in`. Returns `None` if all
/// programs share the cases.
fn split(
    cases: &[PublishedCase],
    programs: BTreeSet<String>,
) -> Option<BTreeMap<String, Vec<PublishedCase>>> {
    let mut parts = BTreeMap::<_, Vec<_>>::new();
    for case in cases {
        let path = case.name.to_lowercase();
        let owners = programs
            .iter()
            .filter(|it| path.split('/').any(|part| is_named_for(part, it)));
        let owners = owners.filter(|it| !CASE_FOLDERS.contains(&it.as_str()));
        let owner = owners.max_by_key(|name| name.len())?;
        parts.entry(owner.clone()).or_default().push(case.clone());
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

fn is_program(file: &FileNode, languages: &Languages) -> bool {
    languages.by_extension(&file.extension()).is_some()
}

fn stem(file: &FileNode) -> String {
    let stem = file.path().file_stem().unwrap_or_default();
    stem.to_string_lossy().to_lowercase()
}
