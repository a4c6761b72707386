//! Matches submissions to case files, when `--tests` names a folder with one JSON file of cases for each task.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail};

use golf_model::cases;
use golf_model::naming::{NameIndex, named_by};
use golf_model::node::FileNode;
use golf_model::task::Task;

pub(crate) struct CaseFiles {
    by_name: BTreeMap<String, Vec<Arc<Task>>>,
    spellings: NameIndex,
}

impl CaseFiles {
    /// Returns `None` if the folder holds the cases of a single task instead.
    pub(crate) fn in_folder(folder: &Path) -> Result<Option<CaseFiles>> {
        let files = match folder.is_dir() {
            true => FileNode::Disk(folder.to_owned()).files()?,
            false => Vec::new(),
        };
        if files.iter().any(cases::is_case_file) {
            return Ok(None);
        }
        let mut by_name = BTreeMap::<_, Vec<_>>::new();
        for file in files.into_iter().filter(|file| file.extension() == "json") {
            let task = Arc::new(Task::of_case_file(file));
            by_name.entry(task.name.clone()).or_default().push(task);
        }
        let mut spellings = NameIndex::of(by_name.keys().map(String::as_str));
        for name in by_name.keys() {
            // `001.py` is for `task001.json`.
            spellings.add(name.trim_start_matches(char::is_alphabetic), name);
        }
        Ok((!by_name.is_empty()).then_some(CaseFiles { by_name, spellings }))
    }

    pub(crate) fn task_for(&self, file: &Path) -> Result<Option<Arc<Task>>> {
        let stem = file.file_stem().and_then(|stem| stem.to_str());
        let find = |name: &str| self.spellings.find(name).filter(|_| !name.is_empty());
        // The file's name is tried first, because a folder such as `2/` is more often an attempt's number than a
        // task's.
        let is_number = |stem: &&str| stem.bytes().all(|byte| byte.is_ascii_digit());
        let by_stem = stem.filter(|stem| !is_number(stem)).and_then(find);
        let in_words = |name: &str| Some(name).filter(|name| !is_number(name)).and_then(find);
        let by_number = || {
            let folder = || find(file.parent()?.file_name()?.to_str()?);
            // `005.zip.py` and `005_old.py`, but not `1_fetch.py`.
            let opening = stem.and_then(|stem| stem.split(['.', '_', '-', ' ']).next());
            let padded = || find(opening.filter(|number| number.len() >= 3)?);
            stem.and_then(find).or_else(folder).or_else(padded)
        };
        let name = by_stem
            .or_else(|| named_by(file, in_words))
            .or_else(by_number);
        match name.map(|name| &self.by_name[name][..]) {
            Some([a, b, ..]) => bail!(
                "{} could be for {} or for {}; name one of their folders in --tests",
                file.display(),
                a.folder,
                b.folder
            ),
            tasks => Ok(tasks.map(|tasks| tasks[0].clone())),
        }
    }

    /// Returns the names of the tasks that have no submission among these files.
    pub(crate) fn unanswered(&self, files: &[FileNode]) -> Vec<String> {
        let tasks = files.iter().filter_map(|it| self.task_for(it.path()).ok()?);
        let answered: HashSet<String> = tasks.map(|task| task.name.clone()).collect();
        let names = self.by_name.keys().filter(|name| !answered.contains(*name));
        names.cloned().collect()
    }
}
