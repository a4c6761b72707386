//! Tests of the references, through the `Reference` trait alone.

mod generators;
mod parsers;
mod reductions;
mod scaled;
mod solvers;

use std::fs;
use std::path::{Path, PathBuf};

use super::{ALL, Approach, Reference};

fn reference(task: &str) -> &'static dyn Reference {
    *ALL.iter()
        .find(|it| it.task() == task)
        .expect("the task is built in")
}

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

/// The input and the answer of each published case.
fn published(task: &str) -> Vec<(String, String)> {
    let files = fs::read_dir(in_repository(&format!("tasks/{task}/cases"))).unwrap();
    let read = |path: PathBuf| fs::read_to_string(path).unwrap();
    let cases: Vec<_> = files
        .map(|file| file.unwrap().path())
        .filter(|path| path.extension().is_some_and(|extension| extension == "in"))
        .map(|path| (read(path.clone()), read(path.with_extension("out"))))
        .collect();
    assert!(!cases.is_empty(), "{task} has no published cases");
    cases
}
