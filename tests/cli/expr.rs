//! Tests `golf expr`. Each search ends by proof, by `--max-length` or by Ctrl-C, long before its budget.

use std::io::{BufRead, BufReader, Read};
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::support::{Run, TestDir, require};

fn expr(words: &str) -> Run {
    let words: Vec<&str> = ["expr", "--budget=600"]
        .into_iter()
        .chain(words.split(' '))
        .collect();
    TestDir::new().golf(&words)
}

/// Returns the shortest answer, after checking that the real language agreed with every answer.
fn best(words: &str) -> Value {
    let run = expr(&format!("{words} --format=json --max-literal=9")).exits(0);
    assert!(!run.stderr.contains("warning"), "{run:?}");
    let results = run.results();
    assert!(
        results.is_sorted_by_key(|row| row["length"].as_u64()),
        "{run:?}"
    );
    assert!(results.iter().all(|row| row["checked"] == true), "{run:?}");
    results[0].clone()
}

#[test]
fn prints_the_shortest_and_how_far_it_looked() {
    if !require("python") {
        return;
    }
    let run = expr("n=69,87,78,83 --goal=1,-1,0,0").exits(0);
    assert_eq!(run.stdout, "n%5-3\n");
    let summary = "Length 5, checked in Python. The search was complete up to length 4 with literals up to 999, and found nothing shorter.\n";
    assert!(run.stderr.ends_with(summary), "{run:?}");
}

#[test]
fn each_language_has_its_own_arithmetic() {
    for (language, goal, expected) in [
        ("python", "2,1,1,2,0", "n%3"),
        ("ruby", "-3,-2,2,3,4", "n/3"),
        ("perl", "2,1,1,2,0", "$n%3"),
        ("c", "-2,-1,2,3,4", "n/3"),
        ("rust", "-1,-2,1,2,0", "n%3"),
        ("javascript", "-2,-1,2,3,4", "n/3|0"),
    ] {
        if require(language) {
            let run = expr(&format!("n=-7,-5,7,11,12 --goal {goal} --lang {language}")).exits(0);
            assert!(
                run.stdout.lines().any(|line| line == expected),
                "{language}: {run:?}"
            );
            assert!(!run.stderr.contains("warning"), "{run:?}");
        }
    }
}

#[test]
fn goals_may_be_loose() {
    if !require("python") {
        return;
    }
    for (words, length) in [
        ("n=1..7 --goal=1,1,0,1,1,0,1 --truthy", 3),
        ("n=1..7 --goal=t,t,f,t,t,f,t", 3),
        ("n=1..5 --goal=3,_,9,12,_", 3),
        ("n=10,20,30 --goal=0..3,5..6,1..2", 3),
        ("n=69,87,78,83 --distinct --below=4", 5),
        ("n=1..6 --distinct --goal=a,b,c,a,b,c", 3),
        ("month=1..5 --goal=1,2,0,1,2", 7),
        (
            "n=1..40 --goal=_,_,_,1,2,0,1,2,0,1,2,0,1,2,0,1,2,0,1,2,0,1,2,0,1,2,0,1,2,0,1,2,0,1,2,0,1,2,0,1",
            3,
        ),
        ("a=1,2,3,7 b=5,5,2,3 --goal=4,9,5,20", 5),
    ] {
        assert_eq!(best(words)["length"], length, "{words}");
    }
}

#[test]
fn a_truth_is_a_boolean_where_zero_is_true() {
    if require("ruby") {
        assert_eq!(
            best("n=1..7 --goal=t,t,f,t,t,f,t --lang=ruby")["expression"],
            "0<n%3"
        );
    }
}

#[test]
fn a_long_literal_is_found_beyond_the_complete_search() {
    if require("python") {
        assert_eq!(
            best("n=101,103,107,109 --goal=79,38,75,48")["expression"],
            "7351%n"
        );
    }
}

#[test]
fn an_irregular_goal_soon_has_a_lookup_and_ctrl_c_gives_it() {
    const DIGITS: &str = "--goal=3,1,4,1,5,9,2,6,5,3,5,8,9,7,9,3";
    for language in ["python", "javascript", "c", "ruby", "perl", "rust"] {
        if !require(language) {
            continue;
        }
        let dir = TestDir::new();
        let mut command = dir.command(&[
            "expr",
            "n=100..115",
            DIGITS,
            "--max-literal=9",
            "--budget=600",
            "--lang",
            language,
        ]);
        let mut child = command
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let (mut stderr, mut said) = (BufReader::new(child.stderr.take().unwrap()), String::new());
        stderr.read_line(&mut said).unwrap();
        kill_process(Pid::from_child(&child), Signal::INT).unwrap();
        stderr.read_to_string(&mut said).unwrap();
        assert!(child.wait_with_output().unwrap().status.success(), "{said}");
        assert!(
            said.contains("checked in") && !said.contains("warning"),
            "{said}"
        );
    }
}

#[test]
fn finding_nothing_is_exit_1() {
    let run = expr("n=1..5 --goal=7,1,8,2,8 --max-length=4").exits(1);
    assert_eq!(run.stdout, "");
    assert!(
        run.stderr
            .starts_with("Nothing was found. The search was complete up to length 4"),
        "{run:?}"
    );
}

#[test]
fn a_bad_table_is_refused_with_its_cause() {
    for (words, cause) in [
        ("n=1,2 --goal=1", "n has 2 values, but the goal has 1"),
        (
            "n=1,1 --goal=1,2",
            "rows 1 and 2 have the same values but different goals",
        ),
        ("n=1,x --goal=1,2", "`x` is not a whole number"),
        ("n=1,,2 --goal=1,2", "entry 2 is empty"),
        ("n=1 n=2 --goal=1", "n is given twice"),
        ("1,2 --goal=1,2", "expected NAME=VALUES"),
        ("n();=1 --goal=1", "is not a name"),
        ("n=1 --goal=4294967296", "too large"),
        ("n=0..2000000000 --goal=1", "at most 1024 rows"),
        ("n=1,2 --goal=_,_", "no entry of the goal matters"),
        (
            "n=1..5 --distinct --below=4",
            "5 distinct results cannot all be below 4",
        ),
        ("n=1,2 --goal=t,3 --lang=rust", "cannot mix"),
        (
            "n=1,2 --goal=1,2 --lang=java",
            "it knows c, javascript, perl, python, ruby, rust",
        ),
    ] {
        expr(words).is_refused(&[cause]);
    }
    if require("python") {
        expr("if=1,2 --goal=1,2").is_refused(&["is a name reserved"]);
    }
}
