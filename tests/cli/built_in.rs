//! The built-in course: published answers, both references, the golfed programs and what the docs quote of them.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::support::{Run, TestDir, assert_verdict, repository, require, snapshot};

fn sorted_entries(folder: &Path) -> Vec<PathBuf> {
    let mut entries: Vec<PathBuf> = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    entries.sort();
    entries
}

fn stem(path: &Path) -> &str {
    path.file_stem().unwrap().to_str().unwrap()
}

/// Each task with each of its published inputs.
fn published() -> Vec<(String, PathBuf)> {
    let inputs = |task: PathBuf| {
        let files = sorted_entries(&task.join("cases")).into_iter();
        files
            .filter(|file| file.extension().unwrap() == "in")
            .map(move |file| (stem(&task).to_owned(), file))
    };
    sorted_entries(&repository().join("tasks"))
        .into_iter()
        .flat_map(inputs)
        .collect()
}

fn in_repository(dir: &TestDir, args: &[&str]) -> Run {
    Run::of(dir.command(args).current_dir(repository()))
}

fn golfed(dir: &TestDir) -> Vec<Value> {
    in_repository(dir, &["count", "--no-cache", "--format", "json"])
        .exits(0)
        .results()
}

/// Normalises an answer. Only cannon allows any order and format.
fn canonical(task: &str, output: &str) -> String {
    if task != "cannon" {
        return output.to_owned();
    }
    let digits: Vec<char> = output.chars().filter(char::is_ascii_digit).collect();
    let mut points: Vec<String> = digits.chunks(2).map(String::from_iter).collect();
    points.sort();
    points.join(" ")
}

/// The snapshot is compared with the published answer as well, so accepting a wrong snapshot cannot make the test pass.
#[test]
fn references_and_golfed_programs_match_one_snapshot_of_each_published_answer() {
    let dir = TestDir::new();
    let programs = golfed(&dir);
    for (task, input_file) in published() {
        let (input, name) = (
            fs::read(&input_file).unwrap(),
            format!("{task}_{}", stem(&input_file)),
        );
        let answer = canonical(
            &task,
            &fs::read_to_string(input_file.with_extension("out")).unwrap(),
        );
        snapshot!(name.clone(), answer);
        let stored =
            fs::read_to_string(repository().join(format!("snapshots/{name}.snap"))).unwrap();
        let stored = stored.split_once("\n---\n").unwrap().1.trim_end();
        for approach in ["loops", "regex"] {
            let solved = dir
                .golf_with_input(&["solve", &task, "--approach", approach], &input)
                .exits(0)
                .stdout;
            assert_eq!(
                canonical(&task, &solved).trim_end(),
                stored,
                "{name} by {approach}"
            );
        }
        for program in programs.iter().filter(|program| program["task"] == task) {
            if require(program["language"].as_str().unwrap()) {
                // The judge compares with the reference's answer, which has just been shown to be the snapshot.
                let args = [
                    "run",
                    program["file"].as_str().unwrap(),
                    "--input",
                    input_file.to_str().unwrap(),
                    "--format",
                    "json",
                ];
                assert_verdict(&in_repository(&dir, &args).result(), "accepted");
            }
        }
    }
}

#[test]
fn every_golfed_program_is_accepted_from_any_folder() {
    let dir = TestDir::new();
    // The first 100 cases of each generator have every kind of case and every size limit.
    let results = dir
        .verify(&["--time-limit", "30", "--cases", "200"])
        .exits(0)
        .results();
    assert_eq!(results.len(), golfed(&dir).len());
    let published = published();
    for record in results {
        if require(record["language"].as_str().unwrap()) {
            assert_verdict(&record, "accepted");
            let own = published
                .iter()
                .filter(|(task, _)| record["task"] == **task);
            assert_eq!(record["cases"], own.count() + 200, "{record:#}");
        }
    }
}

#[test]
fn the_byte_table_is_current_in_the_snapshot_and_the_readme() {
    let counted = in_repository(&TestDir::new(), &["count", "--format", "markdown"])
        .exits(0)
        .stdout;
    snapshot!("byte_table", counted);
    let table = counted.rsplit("\n\n").next().unwrap();
    let path = repository().join("README.md");
    let readme = fs::read_to_string(&path).unwrap();
    let start = readme.find("| best score").unwrap();
    let end = start + readme[start..].find("\n\n").unwrap() + 1;
    if std::env::var("INSTA_UPDATE").is_ok_and(|update| update == "always") {
        return fs::write(path, [&readme[..start], table, &readme[end..]].concat()).unwrap();
    }
    assert_eq!(
        &readme[start..end],
        table,
        "the README is stale; run INSTA_UPDATE=always cargo test"
    );
}

#[test]
fn the_course_is_under_par() {
    let dir = TestDir::new();
    let programs = golfed(&dir);
    let tasks = dir.golf(&["show", "--format", "json"]).results();
    for language in ["python", "perl", "rust"] {
        let (mut total, mut total_par) = (0, 0);
        for task in tasks.iter().filter(|task| task["par"][language].is_u64()) {
            let has_no_settings = |program: &&Value| {
                !repository()
                    .join(format!("{}.toml", program["file"].as_str().unwrap()))
                    .exists()
            };
            let plain = programs.iter().filter(|program| {
                program["task"] == task["task"] && program["language"] == language
            });
            let best = plain
                .filter(has_no_settings)
                .filter_map(|program| program["score"].as_u64())
                .min()
                .unwrap();
            let par = task["par"][language].as_u64().unwrap();
            assert!(best <= par, "{} in {language}", task["task"]);
            (total, total_par) = (total + best, total_par + par);
        }
        assert!(
            total > 0 && total * 10 <= total_par * 9,
            "{language}: {total} against {total_par}"
        );
    }
    for task in tasks.iter().filter(|task| task["published_score"].is_u64()) {
        let beats = |program: &Value| program["score"].as_u64() < task["published_score"].as_u64();
        assert!(
            programs
                .iter()
                .any(|program| program["task"] == task["task"] && beats(program))
        );
    }
}

#[test]
fn the_explanations_quote_todays_code_and_scores() {
    let programs = golfed(&TestDir::new());
    let quote =
        regex::Regex::new(r"(?s)\]\(\.\./\.\./(golfed/[^)]+)\), (\d+) bytes:\n\n(`{3,})[^\n]*\n")
            .unwrap();
    for task in sorted_entries(&repository().join("tasks")) {
        let page = fs::read_to_string(repository().join(format!("docs/golfed/{}.md", stem(&task))))
            .unwrap();
        let quotes: Vec<_> = quote.captures_iter(&page).collect();
        assert!(
            !quotes.is_empty() && quotes.len() == page.matches(" bytes:\n").count(),
            "{}",
            stem(&task)
        );
        for quoted in quotes {
            let (file, after) = (&quoted[1], &page[quoted.get(0).unwrap().end()..]);
            let source = fs::read_to_string(repository().join(file)).unwrap();
            assert!(
                after.starts_with(&format!("{source}\n{}", &quoted[3])),
                "the code of {file} is stale"
            );
            let program = programs
                .iter()
                .find(|program| program["file"] == file)
                .unwrap();
            assert_eq!(
                program["score"].to_string(),
                quoted[2],
                "the score of {file} is stale"
            );
        }
    }
}

#[test]
fn solve_reads_inputs_as_people_save_them() {
    let dir = TestDir::new();
    for (task, file) in published() {
        let clean = fs::read_to_string(file).unwrap();
        let solve = |input: &str| {
            dir.golf_with_input(&["solve", &task], input)
                .exits(0)
                .stdout
        };
        for saved in [
            clean.replace('\n', "\r\n"),
            format!("\u{feff}{clean}"),
            clean.trim_end().to_owned(),
            format!("{clean}\n \n"),
        ] {
            assert_eq!(solve(&saved), solve(&clean), "{task}: {saved:?}");
        }
    }
    let solve = |file: &str| {
        dir.golf_with_input(
            &["solve", "cannon"],
            fs::read(repository().join(file)).unwrap(),
        )
    };
    assert_eq!(
        solve("tests/fixtures/as-printed/cannon-2.in")
            .exits(0)
            .stdout,
        solve("tasks/cannon/cases/2.in").stdout
    );
    solve("tests/fixtures/as-printed/cannon-3.in").is_refused(&[
        "line 10",
        "nine rows",
        "ten are needed",
    ]);
}

#[test]
fn show_lists_and_prints_tasks() {
    let dir = TestDir::new();
    snapshot!("show", dir.golf(&["show"]).exits(0).stdout);
    snapshot!(
        "show_task",
        dir.golf(&["show", "obstacles-row"]).exits(0).stdout
    );
}

#[test]
fn run_tries_the_users_input_beside_the_reference() {
    let dir = TestDir::new();
    dir.write("a.sh", "echo '[(1, 1)]'");
    snapshot!(
        "run",
        dir.golf_with_input(&["run", "a.sh", "--task", "obstacles-row"], "##\n")
            .exits(1)
            .stdout
    );
    dir.golf_with_input(&["run", "a.sh", "--task", "obstacles-row"], "#")
        .exits(0);
    dir.golf_with_input(&["run", "a.sh", "--task", "obstacles-row"], "x")
        .is_refused(&["line 1"]);
    assert!(
        dir.golf_with_input(&["run", "a.sh"], "x")
            .exits(0)
            .stdout
            .contains("not judged")
    );
}
