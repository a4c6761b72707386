//! `golf bench`. Its figures are checked against each other, never against the clock.

use serde_json::{Value, json};

use crate::board::{MISSING_LANGUAGE, SHORT, WRONG, course, fields};
use crate::board_page::in_chromium;
use crate::support::{Run, TestDir, require};

fn bench(dir: &TestDir, args: &[&str]) -> Run {
    dir.golf(&[&["bench", "--rounds", "3", "--inputs", "2"], args].concat())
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
    let dir = course();
    dir.write("golfed/double/quick.pl", SHORT)
        .write(
            "golfed/double/sleepy.pl",
            format!("select$a,$a,$a,.1;{SHORT}"),
        )
        .write("golfed/double/wrong.pl", WRONG)
        .write("reference/double/solve.pl", SHORT);
    let run = bench(&dir, &["double", "--format", "json"]).exits(1);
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
        let [low, work, high] = ["work_low", "work", "work_high"].map(|name| number(result, name));
        assert!(0.0 <= low && low <= work && work <= high, "{result}");
        assert!(number(&result["slowest"], "work") >= number(result, "typical"));
        assert_eq!(result["warm"], true);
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
    assert!(number(&results[1], "work") >= 0.05, "sleep is work too");
}

#[test]
fn a_named_file_runs_beside_the_references_only_on_request() {
    if !require("perl") {
        return;
    }
    let dir = TestDir::new();
    let source = std::fs::read(crate::support::repository().join("golfed/obstacles-row/regex.pl"));
    dir.write("mine.pl", source.unwrap());
    let args = [
        "mine.pl",
        "--task",
        "obstacles-row",
        "--cases",
        "10",
        "--format",
        "json",
    ];
    let text = bench(&dir, &args[..5]).exits(0).stdout;
    assert!(
        text.starts_with("mine.pl takes ") && !text.contains("reference"),
        "{text}"
    );
    assert_eq!(text.matches("\nprogram ").count(), 1, "{text}");
    let results = bench(&dir, &[&args[..], &["--references"]].concat())
        .exits(0)
        .results();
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
    let dir = course();
    dir.write("a.c", "main(n){scanf(\"%d\",&n);printf(\"%d\",2*n);}");
    let result = bench(&dir, &["a.c", "--format", "json"]).exits(0).result();
    assert!(number(&result, "start_up") > 0.0 && number(&result, "work_high") > 0.0);
    assert_eq!(result["warm"], false);
}

#[test]
fn each_format_marks_uncounted_text_and_says_what_is_left_out() {
    if !require("perl") {
        return;
    }
    let dir = course();
    dir.write("golf.toml", MISSING_LANGUAGE)
        .write("golfed/double/a.abs", "x")
        .write("=flag.pl", "$_*=2")
        .write("=flag.pl.toml", "flags = '-p'");
    let formats = [
        ("text", ["5*", "*not counted: flags -p", "95% interval"]),
        (
            "markdown",
            [
                "| 5\\* |",
                "**double: 2 inputs, 3 rounds**",
                "- Work is CPU time",
            ],
        ),
        (
            "csv",
            [
                "'=flag.pl,double,perl,5,2,3,",
                ",flags -p,",
                "start_up,work",
            ],
        ),
    ];
    for (format, parts) in formats {
        let run = bench(&dir, &["double", "=flag.pl", "--format", format]).exits(0);
        let said = run.stdout + &run.stderr;
        for part in parts
            .into_iter()
            .chain(["not timed: golfed/double/a.abs (skipped"])
        {
            assert!(said.contains(part), "no {part:?} in {said}");
        }
    }
    bench(&dir, &["golfed/double/a.abs"]).is_refused(&["no-such-interpreter"]);
    bench(&dir, &["double"]).is_refused(&["nothing to time"]);
}

/// Small enough that every program gets that far on any machine.
const SCALE: [&str; 5] = ["--scale", "--max-size", "256", "--cases", "0"];

fn scaled(dir: &TestDir, args: &[&str]) -> Run {
    bench(dir, &[&SCALE, args].concat())
}

fn named(run: &Run, file: &str) -> Value {
    let found = run.results().into_iter().find(|it| it["file"] == file);
    found.unwrap_or_else(|| panic!("no {file} in {run:?}"))
}

fn sizes(result: &Value, shape: &str) -> Vec<u64> {
    let points = result["sizes"].as_array().unwrap().iter();
    let points = points.filter(|point| point["shape"] == shape);
    points.map(|it| it["size"].as_u64().unwrap()).collect()
}

/// With a right program for `obstacles-row`, and one that reads no more than the task's 99 cells.
fn rows() -> TestDir {
    let source = crate::support::repository().join("golfed/obstacles-row/regex.pl");
    let (dir, source) = (TestDir::new(), std::fs::read_to_string(source).unwrap());
    dir.write("right.pl", &source)
        .write("short.pl", source.replacen("<>", "substr(<>,0,99)", 1));
    dir
}

#[test]
fn inputs_grow_in_two_shapes_and_a_program_ends_where_it_is_wrong() {
    if !require("perl") {
        return;
    }
    let args = [
        "right.pl",
        "short.pl",
        "--task",
        "obstacles-row",
        "--format",
        "json",
    ];
    let run = scaled(&rows(), &args).exits(0);
    let [right, short] = ["right.pl", "short.pl"].map(|file| named(&run, file));
    for (at, shape) in ["crowded", "sparse"].into_iter().enumerate() {
        assert_eq!(sizes(&right, shape), [4, 8, 16, 32, 64, 128, 256]);
        assert_eq!(sizes(&short, shape), [4, 8, 16, 32, 64]);
        assert_eq!(right["shapes"][at]["ends"], Value::Null);
        let ends = fields(
            &[short["shapes"][at]["ends"].clone()],
            &["size", "verdict", "valid"],
        );
        assert_eq!(ends, json!([[128, "wrong-answer", false]]));
    }
    assert!(right.get("growth").is_some());
    let conclusion = run.json()["conclusions"][0].to_string();
    for part in ["On crowded inputs", "; on sparse inputs", "at size 64"] {
        assert!(conclusion.contains(part), "{conclusion}");
    }
}

#[test]
fn a_function_gets_the_values_of_a_scaled_input() {
    if !require("python") {
        return;
    }
    let file = crate::support::repository().join("golfed/obstacles-row/function.py");
    let run = scaled(
        &TestDir::new(),
        &[file.to_str().unwrap(), "--format", "json"],
    )
    .exits(0);
    let result = &run.results()[0];
    assert_eq!(sizes(result, "sparse").last(), Some(&256));
    assert_eq!(result["calls"], 2);
}

#[test]
fn the_generator_of_a_new_task_grows() {
    if !require("python") {
        return;
    }
    let dir = TestDir::new();
    dir.golf(&["new", "sum"]).exits(0);
    let run = scaled(&dir, &["sum", "--format", "json"]).exits(0);
    for file in ["golfed/sum/first.py", "reference/sum/solve.py"] {
        assert_eq!(sizes(&named(&run, file), "generated").last(), Some(&256));
    }
}

#[test]
fn what_cannot_grow_says_why() {
    if !require("perl") {
        return;
    }
    let dir = course();
    dir.write("reference/double/solve.pl", SHORT);
    let says = |args: &[&str], why: &str| {
        let said = scaled(&dir, args).exits(0).stdout;
        assert!(said.contains(why) && !said.contains("Growth"), "{said}");
    };
    says(
        &["double"],
        "double cannot grow: it has no reference/double/generate.EXT.",
    );
    for (generator, why) in [
        (
            "print$ARGV[0]",
            "generate.pl makes no longer input for a larger size",
        ),
        (
            "die if@ARGV>1;print 1",
            "generate.pl fails when it is given a size",
        ),
    ] {
        dir.write("reference/double/generate.pl", generator);
        says(&["double"], why);
    }
    let file = crate::support::repository().join("golfed/cannon/regex.pl");
    says(
        &[file.to_str().unwrap()],
        "cannon cannot grow: its inputs have a fixed size.",
    );
}

#[test]
fn a_program_that_is_wrong_on_a_larger_valid_input_is_a_failure() {
    if !require("perl") {
        return;
    }
    let dir = course();
    dir.write("reference/double/solve.pl", SHORT)
        .write("reference/double/generate.pl", "print$ARGV[1]//1")
        .write("reference/double/validate.pl", "exit(<>>1e3)")
        .write("golfed/double/a.pl", "print<>*2%100");
    let said = scaled(&dir, &["double"]).exits(1).stdout;
    assert!(
        said.contains("wrong-answer at size 64, on a valid input"),
        "{said}"
    );
}

#[test]
fn the_slowest_input_and_the_memory_that_it_takes_are_found() {
    if !require("perl") {
        return;
    }
    let dir = course();
    let hungry = "$n=<>;if($n==2){$s='x'x($n*2e7);select$a,$a,$a,.1}print$n*2";
    dir.write("hungry.pl", hungry).write("lean.pl", SHORT);
    let run = dir.golf(&[
        "bench",
        "hungry.pl",
        "lean.pl",
        "--task",
        "double",
        "--rounds",
        "3",
        "--format",
        "json",
    ]);
    let [hungry, lean] = ["hungry.pl", "lean.pl"].map(|file| named(&run, file));
    let slowest = fields(&[hungry["slowest"].clone()], &["case", "input", "among"]);
    assert_eq!(slowest, json!([["published case 2", "2\n", 3]]));
    assert!(number(&hungry, "peak_memory") > 4e7);
    assert!((1e6..2e7).contains(&number(&lean, "peak_memory")));
}

#[test]
fn the_users_own_inputs_need_no_task() {
    if !require("perl") {
        return;
    }
    let dir = TestDir::new();
    dir.write("a.pl", SHORT)
        .write("b.pl", "print<>+2")
        .write("crash.pl", "die")
        .write("two", "2\r\n")
        .write("three", "3\n");
    let time = |args: &[&str]| dir.golf(&[&["bench", "--rounds", "3", "a.pl"], args].concat());
    let said = time(&["b.pl", "crash.pl", "-i", "two", "-i", "three"])
        .exits(1)
        .stdout;
    for part in [
        "2 inputs",
        "different outputs for three",
        "not timed: crash.pl (it exited with status 255",
    ] {
        assert!(said.contains(part), "no {part:?} in {said}");
    }
    assert!(!said.contains("different outputs for two"));
    let first = said.lines().next().unwrap();
    assert!(first.contains("a.pl") && first.contains("b.pl"), "{first}");
    time(&["--input", "missing"]).is_refused(&["missing"]);
    time(&["--input", "two", "-o", "two"]).is_refused(&["two"]);
}

#[test]
fn with_a_task_the_users_inputs_are_checked_even_past_its_limits() {
    if !require("perl") {
        return;
    }
    let dir = rows();
    dir.write("long", "#.".repeat(200)).write("bad", "#x");
    let time = |input| {
        let task = ["--task", "obstacles-row", "--cases", "0", "--rounds", "3"];
        dir.golf(
            &[
                &["bench", "right.pl", "short.pl", "--input", input],
                &task[..],
            ]
            .concat(),
        )
    };
    let said = time("long").exits(1).stdout;
    for part in [
        "long is not valid",
        "not timed: short.pl (wrong-answer)",
        "right.pl takes",
    ] {
        assert!(said.contains(part), "no {part:?} in {said}");
    }
    time("bad").is_refused(&["bad is not valid for obstacles-row", "column 2"]);
}

#[test]
fn in_a_browser_the_plots_are_drawn_and_users_text_is_text() {
    if !require("perl") {
        return;
    }
    let (dir, hostile) = (rows(), "\"><img src=x>.pl");
    dir.write(hostile, dir.read("short.pl"));
    scaled(
        &dir,
        &[
            hostile,
            "right.pl",
            "--task",
            "obstacles-row",
            "-o",
            "bench.html",
        ],
    )
    .exits(0);
    assert!(!dir.read("bench.html").contains("NaN"));
    let Some(seen) = in_chromium(&dir, "bench.html") else {
        return;
    };
    assert_eq!(seen["drawn"], json!(["growth", "growth", "speed"]));
    assert!(seen["foreign"] == 0 && seen["is_styled"] == true);
    for text in [hostile, "wrong-answer at size 128, past the task's limits"] {
        assert!(
            seen["text"].as_str().unwrap().contains(text),
            "no {text} in {seen}"
        );
    }
}
