//! What the benchmarks about timing share.

#![allow(dead_code)]

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

pub(crate) fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// `cargo test` runs a benchmark too, without this flag.
pub(crate) fn is_asked_for() -> bool {
    std::env::args().any(|argument| argument == "--bench")
}

/// The JSON report of `golf bench`, run in `folder`. `words` are split at spaces.
pub(crate) fn bench(folder: &Path, words: &str) -> Value {
    let output = Command::new(env!("CARGO_BIN_EXE_golf"))
        .args(["bench", "--references", "--format", "json"])
        .args(words.split_whitespace())
        .current_dir(folder)
        .stderr(Stdio::inherit())
        .output()
        .expect("golf starts");
    assert!(output.status.success(), "golf bench {words} failed");
    serde_json::from_slice(&output.stdout).expect("golf prints JSON")
}

pub(crate) fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

pub(crate) fn result<'a>(report: &'a Value, file: &str) -> &'a Value {
    let found = items(&report["results"]).find(|result| result["file"] == file);
    found.unwrap_or_else(|| panic!("{file} was not timed"))
}

/// NaN if it is missing, which fails every check.
pub(crate) fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or(f64::NAN)
}

/// Whole numbers from ten up, and two significant digits below that.
pub(crate) fn rounded(value: f64) -> String {
    let decimals = (1.0 - value.log10().floor()).clamp(0.0, 9.0) as usize;
    format!("{value:.decimals$}")
}

pub(crate) fn writes_docs() -> bool {
    std::env::var_os("WRITE_DOCS").is_some()
}

/// Prints a table. With `WRITE_DOCS` set, it also replaces the one in `doc` that has the same heading.
pub(crate) fn publish(doc: &str, heading: &str, rows: &str) {
    let table = format!("{heading}\n{rows}");
    println!("\n{table}");
    if writes_docs() {
        let text = std::fs::read_to_string(in_repository(doc)).expect("the doc exists");
        let (before, old) = text.split_once(heading).expect("the doc has this table");
        let after = old.find("\n\n").map_or("", |end| &old[end + 1..]);
        std::fs::write(in_repository(doc), [before, &table, after].concat()).expect("it is saved");
    }
}
