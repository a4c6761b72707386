//! Tests `golf shrink`. No result here depends on how far the search gets in a given time.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::support::{Run, TestDir, assert_verdict, repository, require};

/// With the first budget the search runs until no proposal is left. With the second it only drops comments and layout.
const LARGE_BUDGET: &str = "--budget=3600";
const NO_BUDGET: &str = "--budget=0.001";

const SUM: &str = r#""""Adds two numbers."""


def main() -> None:
    first, second = map(int, input().split())
    total = first + second  # the answer
    print(total)


if __name__ == "__main__":
    main()
"#;

/// A dir with a bare folder `cases` of sums.
fn sums() -> TestDir {
    let dir = TestDir::new();
    for (name, input, answer) in [
        ("a", "1 2", "3"),
        ("b", "40 5", "45"),
        ("c", "-7 100", "93"),
    ] {
        dir.case(
            &format!("cases/{name}"),
            format!("{input}\n"),
            format!("{answer}\n"),
        );
    }
    dir
}

/// A bare folder of cases gets no inferred inputs, which `against.rs` tests, as they would only slow these tests.
fn without_inference<'a>(args: &[&'a str]) -> Vec<&'a str> {
    let is_bare = args.iter().any(|it| it.starts_with("--tests"));
    [args, if is_bare { &["--cases=0"] } else { &[] }].concat()
}

fn shrink(dir: &TestDir, args: &[&str]) -> Run {
    dir.golf(&without_inference(
        &[&["shrink", LARGE_BUDGET], args].concat(),
    ))
}

/// Shrinks `file`, checks that `verify` accepts the result and scores it the same, and gives the record.
fn shrunk(dir: &TestDir, file: &str, budget: &str, flags: &[&str]) -> Value {
    let flags = &without_inference(flags)[..];
    let target = format!("short.{}", file.rsplit('.').next().unwrap());
    let own = ["shrink", file, budget, "-o", &target, "--format", "json"];
    let record = dir
        .golf(&[&own, flags, &["--no-pack"]].concat())
        .exits(0)
        .result();
    let verified = dir.verify(&[&[&*target], flags].concat()).result();
    assert_verdict(&verified, "accepted");
    assert_eq!(verified["score"], record["score"]);
    assert_eq!(dir.read(&target), record["source"].as_str().unwrap());
    record
}

fn score(record: &Value, field: &str) -> u64 {
    record[field].as_u64().unwrap()
}

#[test]
fn prints_exact_bytes_and_leaves_the_original_alone() {
    if !require("python") {
        return;
    }
    let dir = sums();
    let run = shrink(dir.write("sum.py", SUM), &["sum.py", "--tests", "cases"]).exits(0);
    assert!(
        run.stdout.len() <= "a,b=map(int,input().split())\nprint(a+b)".len(),
        "{run:?}"
    );
    assert!(!run.stdout.ends_with('\n'));
    assert_verdict(
        &dir.judge("short.py", &run.stdout, &["--tests", "cases"]),
        "accepted",
    );
    assert_eq!(dir.read("sum.py"), SUM);
    for message in [
        "comments and layout",
        "unwrap a function",
        "no more to try",
        "3 published",
        "may fit those cases alone",
    ] {
        assert!(
            run.stderr.contains(message),
            "no {message:?} in: {}",
            run.stderr
        );
    }
}

#[test]
fn shortens_a_readable_program_in_each_language_it_can_read() {
    let programs = [
        ("python", "obstacles-row", "scan.py"),
        ("perl", "obstacles-draw", "grid.pl"),
        ("ruby", "obstacles-draw", "grid.rb"),
        ("c", "obstacles-draw", "grid.c"),
        ("javascript", "obstacles-list", "matches.js"),
        ("rust", "obstacles-list", "scan.rs"),
    ];
    for (_, task, name) in programs
        .into_iter()
        .filter(|(language, ..)| require(language))
    {
        let file = repository()
            .join("tests/fixtures/readable")
            .join(task)
            .join(name);
        let record = shrunk(
            &TestDir::new(),
            file.to_str().unwrap(),
            NO_BUDGET,
            &["--task", task, "--cases", "20"],
        );
        assert!(
            score(&record, "score") < score(&record, "original_score"),
            "{record:#}"
        );
        let evidence = &record["evidence"];
        assert!(
            score(evidence, "fresh") >= 20 && score(evidence, "cold") >= 20,
            "{evidence}"
        );
    }
}

#[test]
fn a_long_source_is_given_time_to_be_read() {
    if require("python") {
        let source = format!(
            "{}print(sum(map(int, input().split())))",
            "a=[0];b=a,a\n".repeat(5_000)
        );
        let dir = sums();
        let record = shrunk(
            dir.write("long.py", &source),
            "long.py",
            NO_BUDGET,
            &["--tests", "cases"],
        );
        assert!(score(&record, "score") < score(&record, "original_score"));
    }
}

#[test]
fn shortens_a_language_it_cannot_read() {
    if !require("bash") {
        return;
    }
    let dir = sums();
    dir.write("sum.sh", "# Adds two numbers.\nread first second\n\nunused=1\necho $(( first + second ))  # the answer\n");
    let record = shrunk(&dir, "sum.sh", LARGE_BUDGET, &["--tests", "cases"]);
    assert!(
        score(&record, "score") <= "read a b\necho $((a+b))".len() as u64,
        "{record:#}"
    );
}

#[test]
fn gives_back_the_original_when_nothing_is_shorter() {
    if !require("python") {
        return;
    }
    let dir = TestDir::new();
    dir.case("cases/only", "", "7\n")
        .write("seven.py", "print(7)");
    let run = shrink(&dir, &["seven.py", "--tests", "cases"]).exits(0);
    assert_eq!(run.stdout, "print(7)");
    assert!(run.stderr.contains("nothing shorter than 8"), "{run:?}");
}

#[test]
fn keeps_a_source_that_is_not_utf8_working() {
    if !require("python") {
        return;
    }
    let dir = TestDir::new();
    dir.case("cases/a", "1\n", "234\n")
        .case("cases/b", "500\n", "733\n");
    dir.write(
        "latin.py",
        b"# -*- coding: latin-1 -*-\r\ncode = ord('\xe9')\r\nprint(code + int(input()))\r\n",
    );
    shrink(&dir, &["latin.py", "--tests", "cases", "-o", "short.py"]).exits(0);
    let record = dir.verify(&["short.py", "--tests", "cases"]).result();
    assert_verdict(&record, "accepted");
    assert!(score(&record, "score") <= 45, "{record:#}");
}

#[test]
fn keeps_the_opening_assignments_and_the_entry() {
    if !require("python") {
        return;
    }
    let dir = TestDir::new();
    dir.write("tasks/t/task.toml", "input = 'json'\nvalues = ['number']")
        .case("tasks/t/cases/a", "[4]", "12")
        .case("tasks/t/cases/b", "[50]", "150");
    let shortest = |source: &str, flag: &str| {
        let record = shrunk(
            dir.write("t.py", source),
            "t.py",
            LARGE_BUDGET,
            &[flag, "--cases=30"],
        );
        assert!(score(&record, "score") < score(&record, "original_score"));
        record["source"].as_str().unwrap().to_owned()
    };
    let source = "number = 7  # an example\ntriple = number * 3\nprint(triple)\n";
    let short = shortest(source, "--form=variables");
    assert!(
        short.starts_with("number = 7") && !short.contains("triple"),
        "{short}"
    );
    let short = shortest(
        "def convert(number):\n    return number * 3\n",
        "--entry=convert",
    );
    assert!(
        short.contains("convert") && !short.contains("number"),
        "{short}"
    );
}

#[test]
fn one_case_is_enough_where_there_is_no_input_and_the_source_rules_hold() {
    if require("python") {
        let dir = TestDir::new();
        dir.write(
            "tasks/t/task.toml",
            "input = 'none'\n[source]\nforbidden = '8'",
        )
        .case("tasks/t/cases/a", "", "8\n")
        .write("t.py", "print(5+2+1)");
        let run = shrink(&dir, &["t.py"]).exits(0);
        assert_eq!(run.stdout.len(), "print(7+1)".len(), "{run:?}");
        assert!(!run.stderr.contains("may fit"), "{run:?}");
    }
}

/// A task whose answer is the input, except for inputs from 1000 up, which only a fresh seed generates.
fn course_with_a_rare_case() -> TestDir {
    let dir = TestDir::new();
    dir.case("tasks/cap/cases/a", "5\n", "5\n")
        .write("reference/cap/solve.py", "print(min(int(input()), 1000))")
        .write(
            "reference/cap/generate.py",
            "import sys\nprint(sys.argv[1])",
        );
    dir
}

#[test]
fn goes_back_when_a_fresh_seed_refutes_an_edit() {
    if !require("python") {
        return;
    }
    let dir = course_with_a_rare_case();
    dir.write(
        "cap.py",
        "number = int(input())\nprint(min(number, 1000))\n",
    );
    let run = shrink(&dir, &["cap.py", "--cases", "25"]).exits(0);
    assert!(run.stderr.contains("back to here"), "{run:?}");
    assert!(
        run.stdout.len() <= "print(min(int(input()),1000))".len(),
        "{run:?}"
    );
    assert_verdict(
        &dir.judge(
            "short.py",
            &run.stdout,
            &["--task", "cap", "--cases", "25", "--seed", "9"],
        ),
        "accepted",
    );
}

#[test]
fn goes_back_when_the_judge_rejects_a_published_case_outside_the_filter() {
    if !require("python") {
        return;
    }
    // The filter holds at most 60 of the cases. The 60 that it picks here leave out the only negative input.
    let dir = TestDir::new();
    for number in 100..200 {
        let sign = if number == 102 { "-" } else { "" };
        dir.case(
            &format!("cases/{number}"),
            format!("{sign}{number}\n"),
            format!("{number}\n"),
        );
    }
    dir.write("abs.py", "print( abs(int(input())) )");
    let run = shrink(&dir, &["abs.py", "--tests=cases", "--format=json"]).exits(0);
    assert!(run.stderr.contains("back to here"), "{run:?}");
    let record = run.result();
    assert_verdict(&record, "accepted");
    assert_eq!(record["cases"], 100);
    assert!(record["language_version"].is_string(), "{record:#}");
    let source = record["source"].as_str().unwrap();
    assert_verdict(
        &dir.judge("short.py", source, &["--tests=cases"]),
        "accepted",
    );
}

#[test]
fn refuses_a_program_that_is_not_right() {
    if !require("python") {
        return;
    }
    let dir = sums();
    let run = shrink(
        dir.write("wrong.py", "print( 3 )"),
        &["wrong.py", "--tests", "cases", "-o", "short.py"],
    )
    .exits(1);
    assert!(
        run.stderr.contains("wrong-answer") && !dir.path("short.py").exists(),
        "{run:?}"
    );

    let dir = course_with_a_rare_case();
    let run = shrink(
        dir.write("cap.py", "print( input() )"),
        &["cap.py", "--cases", "25"],
    )
    .exits(1);
    assert!(
        run.stderr.contains("is not right itself") && run.stdout.is_empty(),
        "{run:?}"
    );
}

#[test]
fn refuses_a_target_that_it_must_not_or_cannot_write() {
    let dir = sums();
    dir.write("sum.py", SUM);
    std::os::unix::fs::symlink("sum.py", dir.path("soft.py")).unwrap();
    std::fs::hard_link(dir.path("sum.py"), dir.path("hard.py")).unwrap();
    let to = |target| shrink(&dir, &["sum.py", "--tests", "cases", "-o", target]);
    for target in ["sum.py", "./cases/../sum.py", "soft.py", "hard.py"] {
        to(target).is_refused(&["would overwrite the original"]);
    }
    to("cases").is_refused(&["is a folder"]);
    to("missing/short.py").is_refused(&["cannot write missing/short.py"]);
    assert_eq!(dir.read("sum.py"), SUM);

    dir.write("huge.py", format!("{SUM}\n{}", "#".repeat(70_000)));
    shrink(&dir, &["huge.py", "--tests", "cases"]).is_refused(&["64 KiB"]);
}

#[test]
fn takes_rules_from_the_course_and_from_a_file() {
    if !require("python") {
        return;
    }
    let rule = "[[shrink.python]]\nfrom = 'sum(range(EXPR+1))'\nto = 'EXPR*-~EXPR//2'\n";
    let dir = TestDir::new();
    dir.case("tasks/t/cases/a", "4\n", "10\n")
        .case("tasks/t/cases/b", "100\n", "5050\n");
    dir.write("t.py", "n=int(input())\nprint(sum(range(n+1)),end='')\nn")
        .write("mine.toml", rule);
    let used = |flags: &[&str]| {
        shrink(&dir, &[&["t.py", "--cases=0"], flags].concat())
            .exits(0)
            .stdout
            .contains("//2")
    };
    assert!(!used(&[]));
    assert!(used(&["--rules", "mine.toml"]));
    dir.write("golf.toml", rule);
    assert!(used(&[]));
}

#[test]
fn names_the_file_line_and_cause_of_a_bad_rule() {
    let dir = sums();
    dir.write("sum.py", SUM);
    let good = "[[shrink.python]]\nfrom = 'a'\nto = 'b'\n";
    for (bad, message) in [
        (
            "[[shrink.python]]\nfrom = 'EXPR1'\nto = 'EXPR2'",
            &["line 4", "rule 2", "EXPR2 is in `to` but not in `from`"][..],
        ),
        (
            "[[shrink.python]]\nfrom = '\"a'\nto = ''",
            &["line 4", "leaves a string"],
        ),
        (
            "[[shrink.python]]\nfrom = 'a'",
            &["line 4", "missing field `to`"],
        ),
        (
            "[[shrink.pyton]]\nfrom = 'a'\nto = 'b'",
            &["pyton", "python"],
        ),
        ("from = ", &["line 4"]),
    ] {
        dir.write("mine.toml", format!("{good}{bad}"));
        shrink(
            &dir,
            &["sum.py", "--tests", "cases", "--rules", "mine.toml"],
        )
        .is_refused(&[&["mine.toml"], message].concat());
    }
}

#[test]
fn gives_the_best_so_far_on_ctrl_c() {
    if !require("python") {
        return;
    }
    let dir = TestDir::new();
    let file = repository().join("tests/fixtures/readable/cannon/rays.py");
    let mut command = dir.command(&[
        "shrink",
        file.to_str().unwrap(),
        "--cases",
        "30",
        LARGE_BUDGET,
        "--format",
        "json",
    ]);
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut message = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(message.any(|line| line.unwrap().contains("comments and layout")));
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success());
    let record = &serde_json::from_slice::<Value>(&output.stdout).unwrap()["results"][0];
    assert_eq!(record["ending"], "interrupted");
    assert!(score(record, "score") < score(record, "original_score"));
    let source = record["source"].as_str().unwrap();
    assert_verdict(
        &dir.judge("cannon.py", source, &["--cases", "30"]),
        "accepted",
    );
    assert_eq!(
        std::fs::read_dir(dir.root().join("tmp")).unwrap().count(),
        0
    );
}

#[test]
fn every_readable_program_is_right() {
    if !["python", "perl", "c", "cpp", "javascript", "rust"]
        .into_iter()
        .all(require)
    {
        return;
    }
    let folder = repository().join("tests/fixtures/readable");
    let records = TestDir::new()
        .verify(&[folder.to_str().unwrap(), "--cases", "20"])
        .exits(0)
        .results();
    records
        .iter()
        .for_each(|record| assert_verdict(record, "accepted"));
}
