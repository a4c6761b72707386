//! The programs in `tests/fixtures/wrong/` pass the published cases, and the default run catches them.

use std::fs;

use serde_json::Value;

use crate::support::{TestDir, assert_verdict, repository, require};

/// The one wrong program that a published case catches.
const NEVER_SLIDES: &str = "never_slides.py";

/// These fail only on a large input, or by a hash of it. The others' failures reduce to a few lines.
const NEED_A_LARGE_INPUT: [&str; 5] = ["98", "4949", "9801", "64_kib", "one_percent"];

fn fixture(path: &str) -> String {
    let wrong = repository().join("tests/fixtures/wrong");
    wrong.join(path).to_str().unwrap().to_owned()
}

fn check_wrong_programs(task: &str) {
    if !(require("python") && require("perl")) {
        return;
    }
    let programs: Vec<String> = fs::read_dir(fixture(task))
        .unwrap()
        .map(|entry| entry.unwrap().path().to_str().unwrap().to_owned())
        .collect();
    assert!(programs.len() >= 10, "{task} has only {programs:?}");

    // A new dir each time, so that no run starts from the failing inputs of the one before.
    let verify = |is_wanted: fn(&str) -> bool, flags: &[&str]| {
        let mut files: Vec<&str> = programs.iter().map(String::as_str).collect();
        files.retain(|file| is_wanted(file.rsplit('/').next().unwrap()));
        let records = TestDir::new().verify(&[&files, flags].concat()).results();
        assert_eq!(records.len(), files.len());
        records
    };
    for record in verify(|name| name != NEVER_SLIDES, &["--cases", "0"]) {
        assert_verdict(&record, "accepted");
    }
    for record in verify(|_| true, &[]) {
        assert_rejected(&record);
        if fails_small(record["file"].as_str().unwrap().rsplit('/').next().unwrap()) {
            assert_small_and_valid(task, &record);
        }
    }
    // About a quarter of the programs also meet another seed, which keeps the test quick.
    let is_sampled = |name: &str| fails_small(name) && name.len().is_multiple_of(4);
    verify(is_sampled, &["--seed", "2016"])
        .iter()
        .for_each(assert_rejected);
}

fn fails_small(name: &str) -> bool {
    !NEED_A_LARGE_INPUT.iter().any(|part| name.contains(part))
}

fn assert_rejected(record: &Value) {
    let verdict = record["verdict"].as_str().unwrap();
    assert!(
        ["wrong-answer", "runtime-error"].contains(&verdict),
        "{record:#}"
    );
}

fn assert_small_and_valid(task: &str, record: &Value) {
    let input = record["failure"]["input"].as_str().unwrap();
    assert!(input.len() <= 150, "not reduced: {record:#}");
    let solved = TestDir::new()
        .golf_with_input(&["solve", task], input)
        .exits(0);
    assert_eq!(record["failure"]["expected"], solved.stdout, "{record:#}");
}

#[test]
fn wrong_cannon_programs_are_caught() {
    check_wrong_programs("cannon");
}

#[test]
fn wrong_figura_programs_are_caught() {
    check_wrong_programs("figura");
}

#[test]
fn wrong_obstacles_row_programs_are_caught() {
    check_wrong_programs("obstacles-row");
}

#[test]
fn wrong_obstacles_list_programs_are_caught() {
    check_wrong_programs("obstacles-list");
}

#[test]
fn wrong_obstacles_draw_programs_are_caught() {
    check_wrong_programs("obstacles-draw");
}

#[test]
fn wrong_obstacles_both_programs_are_caught() {
    check_wrong_programs("obstacles-both");
}

#[test]
fn a_failure_at_a_limit_is_reduced_to_that_limit_alone() {
    if !require("python") {
        return;
    }
    for (program, input) in [
        ("obstacles-list/reads_98_rows.py", ".\n".repeat(98) + "#\n"),
        (
            "obstacles-both/canvas_of_98_columns.py",
            ".".repeat(98) + "#\n",
        ),
        (
            "obstacles-draw/canvas_of_98_rows.py",
            "[(1, 1, 99)]\n".to_owned(),
        ),
    ] {
        let record = TestDir::new()
            .verify(&[&fixture(program)])
            .exits(1)
            .result();
        assert_eq!(record["failure"]["input"], input);
    }
}

#[test]
fn a_program_that_never_slides_earns_half_of_the_points() {
    if !require("python") {
        return;
    }
    let program = fixture(&format!("figura/{NEVER_SLIDES}"));
    let record = TestDir::new().verify(&[&program]).exits(1).result();
    assert_verdict(&record, "wrong-answer");
    assert_eq!(record["points"], 30);
}

#[test]
fn the_exhaustive_set_finds_the_one_row_that_a_program_gets_wrong() {
    if !require("python") {
        return;
    }
    let source = r##"import re
row = input()
if row != "#..#.###.#":
    print([(m.start() + 1, m.end()) for m in re.finditer("#+", row)])
"##;
    let judge = |args: &[&str]| {
        let args = [&["--task", "obstacles-row"], args].concat();
        TestDir::new().judge("row.py", source, &args)
    };
    assert_verdict(&judge(&[]), "accepted");
    let record = judge(&["--exhaustive"]);
    assert_verdict(&record, "wrong-answer");
    assert_eq!(record["failure"]["input"], "#..#.###.#\n");
}

#[test]
fn the_exhaustive_set_catches_a_cannon_without_generated_cases() {
    if !require("python") {
        return;
    }
    let program = fixture("cannon/looks_past_a_friend.py");
    let run = TestDir::new().verify(&[&program, "--cases", "0", "--exhaustive"]);
    assert_verdict(&run.exits(1).result(), "wrong-answer");
}
