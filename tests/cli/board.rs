//! `golf board`, and the small course that the tests of comparing share.

use serde_json::{Value, json};

use crate::support::{TestDir, require, snapshot};

pub(crate) const SHORT: &str = "print<>*2";
pub(crate) const LONG: &str = "$n=<>;print$n+$n";
pub(crate) const WRONG: &str = "print 2";

/// A task, `double`, with three cases and no submissions.
pub(crate) fn course() -> TestDir {
    let dir = TestDir::new();
    add_task(&dir, "tasks/double");
    dir
}

pub(crate) fn add_task(dir: &TestDir, folder: &str) {
    for number in 1..=3 {
        let name = format!("{folder}/cases/{number}");
        dir.case(&name, format!("{number}\n"), format!("{}\n", 2 * number));
    }
}

/// These fields of each result.
pub(crate) fn fields(results: &[Value], names: &[&str]) -> Value {
    let pick = |result: &Value| {
        names
            .iter()
            .map(|&name| result[name].clone())
            .collect::<Value>()
    };
    results.iter().map(pick).collect()
}

pub(crate) const MISSING_LANGUAGE: &str =
    "[languages.absent]\nextension = 'abs'\nrun = ['no-such-interpreter', '{file}']\n";

fn crowded_course() -> TestDir {
    let dir = course();
    add_task(&dir, "tasks/twice");
    add_task(&dir, "tasks/untouched");
    let goals = "[par]\nperl = 12\n[published]\nscore = 4\nlanguage = 'Pip'\n";
    dir.write("tasks/double/task.toml", goals)
        .write("golfed/double/short.pl", SHORT)
        .write("golfed/double/tied.pl", SHORT)
        .write("golfed/double/long.pl", LONG)
        .write("golfed/double/wrong.pl", WRONG)
        .write("golfed/double/trap.pl", WRONG)
        .write("golfed/double/trap.pl.toml", "expect = 'wrong-answer'")
        .write("golfed/double/=1+1|*.py", "print(int(input())*2)")
        .write("golfed/twice/flag.pl", "$_*=2")
        .write("golfed/twice/flag.pl.toml", "flags = '-p'");
    dir
}

#[test]
fn only_accepted_submissions_are_ranked() {
    if !require("perl") || !require("python") {
        return;
    }
    let run = crowded_course()
        .golf(&["board", "--format", "json"])
        .exits(0);
    let rows = fields(
        &run.results(),
        &["file", "score", "rank", "best", "par", "uncounted"],
    );
    let expected = json!([
        ["golfed/double/short.pl", 9, 1, true, 12, null],
        ["golfed/double/tied.pl", 9, 1, true, 12, null],
        ["golfed/double/long.pl", 16, 3, false, 12, null],
        ["golfed/double/=1+1|*.py", 21, 1, true, null, null],
        ["golfed/twice/flag.pl", 5, 1, true, null, ["flags -p"]],
    ]);
    assert_eq!(rows, expected);
    let board = run.json();
    assert_eq!(board["version"], 1);
    assert_eq!(
        board["results"][0]["published"],
        json!({"score": 4, "language": "Pip"})
    );
    let left_out = fields(board["left_out"].as_array().unwrap(), &["file", "verdict"]);
    assert_eq!(
        left_out,
        json!([["golfed/double/wrong.pl", "wrong-answer"]])
    );
    assert_eq!(board["unanswered"], json!(["untouched"]));
}

#[test]
fn each_format_of_the_board() {
    if !require("perl") || !require("python") {
        return;
    }
    let dir = crowded_course();
    let formats = ["text", "markdown", "csv"];
    let reports = formats.map(|format| dir.golf(&["board", "--format", format]).exits(0).stdout);
    snapshot!("board_formats", reports.join("\n----\n"));
    dir.golf(&["board", "-o", "board.MD"]).exits(0);
    assert_eq!(dir.read("board.MD"), reports[1]);
    dir.golf(&["board", "-o", "golfed/double/long.pl"])
        .is_refused(&["overwrite"]);
    assert_eq!(dir.read("golfed/double/long.pl"), LONG);
}

#[test]
fn by_characters_another_submission_can_win() {
    if !require("perl") {
        return;
    }
    let dir = course();
    dir.write("golfed/double/wide.pl", format!("{SHORT}#字字字"))
        .write("golfed/double/plain.pl", LONG);
    let winner = |by| {
        dir.golf(&["board", "--by", by, "--format", "json"])
            .results()[0]["file"]
            .clone()
    };
    assert_eq!(winner("bytes"), "golfed/double/plain.pl");
    assert_eq!(winner("chars"), "golfed/double/wide.pl");
}

#[test]
fn a_named_task_is_not_troubled_by_a_broken_one() {
    if !require("perl") {
        return;
    }
    let dir = course();
    dir.write("golfed/double/a.pl", SHORT)
        .write("tasks/broken/task.toml", "par = 'none'")
        .write("golfed/broken/a.pl", SHORT);
    dir.golf(&["board", "DOUBLE", "--format", "json"])
        .exits(0)
        .result();
    let whole = dir.golf(&["board"]);
    assert!(whole.stdout.contains("a.pl"), "{whole:?}");
    whole.is_refused(&["broken/task.toml"]);
}

#[test]
fn a_language_that_is_not_installed_is_said_aloud_in_every_format() {
    if !require("perl") {
        return;
    }
    let dir = course();
    dir.write("golf.toml", MISSING_LANGUAGE)
        .write("golfed/double/a.abs", "x");
    dir.golf(&["board"]).is_refused(&["nothing was judged"]);
    dir.write("golfed/double/a.pl", SHORT);
    for format in ["text", "markdown", "json", "csv", "html"] {
        let run = dir.golf(&["board", "--format", format]).exits(0);
        let said = run.stdout + &run.stderr;
        assert!(said.contains("a.abs (skipped: "), "{format}: {said}");
    }
}
