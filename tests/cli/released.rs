//! What users stored with a release opens unchanged, and gives the same results.
//!
//! `tests/fixtures/released` has a course for each release, which uses the keys that the release added. Its posts
//! and reports were written by that release, so never write them again.

use std::fs;

use serde_json::Value;

use crate::support::{Run, TestDir, repository, require};

/// Each place where `new` lacks or alters something of `old`. It may have more fields.
fn changes(place: &str, old: &Value, new: Option<&Value>) -> Vec<String> {
    match (old, new) {
        (Value::Object(old), Some(new)) if new.is_object() => old
            .iter()
            // These describe this machine's interpreter and cache.
            .filter(|(key, _)| !["language_version", "cached"].contains(&key.as_str()))
            .flat_map(|(key, old)| changes(&format!("{place}.{key}"), old, new.get(key)))
            .collect(),
        (Value::Array(old), Some(Value::Array(new))) if old.len() == new.len() => (0..old.len())
            .flat_map(|at| changes(&format!("{place}[{at}]"), &old[at], new.get(at)))
            .collect(),
        (old, Some(new)) if old == new => Vec::new(),
        (old, Some(new)) => vec![format!("{place} was {old} and is {new}")],
        (old, None) => vec![format!("{place} was {old} and is gone")],
    }
}

#[test]
fn the_files_of_93df637_give_the_same_results() {
    assert_same_results("93df637");
}

#[test]
fn the_files_of_f0b392d_give_the_same_results() {
    assert_same_results("f0b392d");
}

fn assert_same_results(release: &str) {
    if !require("python") {
        return;
    }
    let course = repository().join("tests/fixtures/released").join(release);
    let read = |name: &str| fs::read_to_string(course.join("reports").join(name)).unwrap();
    let mut changed = Vec::new();
    for line in read("commands.txt").lines() {
        let dir = TestDir::new();
        let (name, command) = line.split_once(": ").unwrap();
        let args: Vec<&str> = command.split(' ').chain(["--format", "json"]).collect();
        let new = Run::of(dir.command(&args).current_dir(&course)).exits(0);
        let old = serde_json::from_str(&read(&format!("{name}.json"))).unwrap();
        changed.extend(changes(name, &old, Some(&new.json())));
    }
    assert!(changed.is_empty(), "{}", changed.join("\n"));
}
