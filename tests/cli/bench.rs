//! `golf bench`. Its figures are checked against each other, never against the clock.

use serde_json::{Value, json};

use crate::board::{MISSING_LANGUAGE, SHORT, WRONG, course, fields};
use crate::support::{Desk, Run, require};

fn bench(desk: &Desk, args: &[&str]) -> Run {
    desk.golf(&[&["bench", "--rounds", "3", "--inputs", "2"], args].concat())
}

fn number(result: &Value, name: &str) -> f64 {
    result[name]
        .as_f64()
        .unwrap_or_else(|| panic!("no {name} in {result}"))
}

#[test]
fn right_programs_and_the_courses_solver_are_timed_and_a_wrong_one_is_not() {
    if !require("perl") {
        return;
    }
    let desk = course();
    desk.write("golfed/double/quick.pl", SHORT)
        .write(
            "golfed/double/sleepy.pl",
            format!("select$a,$a,$a,.1;{SHORT}"),
        )
        .write("golfed/double/wrong.pl", WRONG)
        .write("reference/double/solve.pl", SHORT);
    let run = bench(&desk, &["double", "--format", "json"]).exits(1);
    let not_timed = fields(
        run.json()["not_timed"].as_array().unwrap(),
        &["file", "verdict"],
    );
    assert_eq!(
        not_timed,
        json!([["golfed/double/wrong.pl", "wrong-answer"]])
    );
    let mut results = run.results();
    let fastest = number(&results[0], "seconds");
    for result in &results {
        let [min, seconds, max] = ["min", "seconds", "max"].map(|name| number(result, name));
        assert!(0.0 < min && min <= seconds && seconds <= max, "{result}");
        assert!(
            (number(result, "ratio") - seconds / fastest).abs() < 1e-6,
            "{result}"
        );
        assert_eq!(result["start_up"], number(&results[0], "start_up"));
    }
    results.sort_by_key(|result| result["file"].to_string());
    let expected = json!([
        ["golfed/double/quick.pl", "submission", 9, 2, 3],
        ["golfed/double/sleepy.pl", "submission", 27, 2, 3],
        ["reference/double/solve.pl", "reference", null, 2, 3],
    ]);
    assert_eq!(
        fields(&results, &["file", "kind", "score", "inputs", "rounds"]),
        expected
    );
    assert!(number(&results[1], "min") >= 0.1, "it sleeps for that long");
}

#[test]
fn a_file_from_anywhere_runs_beside_both_references() {
    if !require("perl") {
        return;
    }
    let desk = Desk::new();
    let source = std::fs::read(crate::support::repository().join("golfed/obstacles-row/regex.pl"));
    desk.write("mine.pl", source.unwrap());
    let args = [
        "mine.pl",
        "--task",
        "obstacles-row",
        "--cases",
        "10",
        "--format",
        "json",
    ];
    let results = bench(&desk, &args).exits(0).results();
    let mut files: Vec<_> = results
        .iter()
        .map(|result| result["file"].as_str().unwrap())
        .collect();
    files[1..].sort_unstable();
    assert_eq!(files, ["mine.pl", "reference (loops)", "reference (regex)"]);
    assert_eq!(
        fields(&results[1..2], &["ratio", "start_up"]),
        json!([[1.0, 0.0]])
    );
}

#[test]
fn a_compiled_language_has_a_start_up_too() {
    if !require("c") {
        return;
    }
    let desk = course();
    desk.write("a.c", "main(n){scanf(\"%d\",&n);printf(\"%d\",2*n);}");
    let result = bench(&desk, &["a.c", "--format", "json"]).exits(0).result();
    assert!(number(&result, "start_up") > 0.0);
}

#[test]
fn each_format_marks_uncounted_text_and_says_what_is_left_out() {
    if !require("perl") {
        return;
    }
    let desk = course();
    desk.write("golf.toml", MISSING_LANGUAGE)
        .write("golfed/double/a.abs", "x")
        .write("=flag.pl", "$_*=2")
        .write("=flag.pl.toml", "flags = '-p'");
    let formats = [
        ("text", ["5*", "*not counted: flags -p", "does not show"]),
        (
            "markdown",
            [
                "| 5\\* |",
                "**double: 2 inputs, 3 rounds**",
                "- This does not show",
            ],
        ),
        (
            "csv",
            [
                "'=flag.pl,double,perl,5,2,3,",
                ",flags -p\n",
                "start_up,work",
            ],
        ),
    ];
    for (format, parts) in formats {
        let run = bench(&desk, &["double", "=flag.pl", "--format", format]).exits(0);
        let said = run.stdout + &run.stderr;
        for part in parts
            .into_iter()
            .chain(["not timed: golfed/double/a.abs (skipped"])
        {
            assert!(said.contains(part), "no {part:?} in {said}");
        }
    }
    bench(&desk, &["golfed/double/a.abs"]).is_refused(&["no-such-interpreter"]);
    bench(&desk, &["double"]).is_refused(&["nothing to time"]);
}
