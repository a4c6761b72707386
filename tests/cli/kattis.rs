//! `golf import` of Kattis problem packages.

use std::io::Write;
use std::os::unix::fs::symlink;

use serde_json::{Value, json};
use zip::write::SimpleFileOptions;

use crate::import::listing;
use crate::support::{TestDir, repository, require, snapshot};

const CURRENT: &str = "problem_format_version: 2025-09\nname: Example\n";

/// A package `p` with one case, beside an empty course `c`.
fn package(problem: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write("p/problem.yaml", problem)
        .write("c/golf.toml", "");
    dir.write("p/data/secret/a/1.in", "1\n")
        .write("p/data/secret/a/1.ans", "Yes 0.5\n");
    dir
}

#[track_caller]
fn assert_refused(dir: &TestDir, source: &str, parts: &[&str]) {
    let before = listing(dir.root());
    dir.golf(&["import", source, "--course", "c"])
        .is_refused(parts);
    assert_eq!(listing(dir.root()), before);
}

/// Verifies the course, which must be as the package expects, and gives each file's verdict and points.
fn verdicts(dir: &TestDir, course: &str) -> Value {
    let results = dir.verify(&["--course", course]).exits(0).results();
    let entry = |record: &Value| {
        let name = record["file"].as_str().unwrap().rsplit('/').next().unwrap();
        (
            name.to_owned(),
            json!([record["verdict"], record["points"]]),
        )
    };
    results.iter().map(entry).collect()
}

#[test]
fn a_legacy_package_gives_each_submission_its_verdict_through_its_own_validator() {
    let dir = TestDir::new();
    let source = repository().join("tests/fixtures/kattis/split");
    let said = dir
        .golf(&["import", source.to_str().unwrap()])
        .exits(0)
        .stdout;
    let written = ["tasks/split/task.toml", "tasks/split/statement.md"].map(|file| dir.read(file));
    snapshot!("import-kattis", format!("{said}\n{}", written.join("\n")));
    if require("python") && require("cpp") {
        let expected = json!({
            "halves.py": ["accepted", 100],
            "zero.py": ["wrong-answer", 30],
            "wrong_answer-halves.py": ["wrong-answer", 0],
            "exits.py": ["runtime-error", 0],
            "sleeps.py": ["time-limit", 0],
        });
        assert_eq!(verdicts(&dir, "."), expected);
    }
}

#[test]
fn the_default_validator_follows_each_groups_flags() {
    let dir = package(&format!(
        "{CURRENT}type: [scoring]\nconstants: {{error: 0.01}}"
    ));
    dir.write(
        "p/data/secret/a/test_group.yaml",
        "max_score: 40\noutput_validator_args: [float_tolerance, '{{error}}']",
    );
    dir.write(
        "p/data/secret/b/test_group.yaml",
        "max_score: 60\noutput_validator_args: [case_sensitive]",
    );
    for extension in ["in", "ans"] {
        symlink(
            format!("../a/1.{extension}"),
            dir.path(&format!("p/data/secret/b/1.{extension}")),
        )
        .unwrap();
    }
    dir.write("p/data/invalid_input/bad.in", "x");
    dir.write("p/submissions/accepted/spaced.py", "print(' Yes\\n0.5')");
    dir.write("p/submissions/rejected/lower.py", "print('yes 0.5')");
    dir.write("p/submissions/rejected/crash/main.py", "1/0");
    dir.write("p/submissions/close/near.py", "print('Yes 0.501')");
    dir.write("p/submissions/close/far.py", "print('Yes 0.6')");
    dir.write(
        "p/submissions/submissions.yaml",
        "close/{near,far}.*:\n  secret/b:\n    required: [WA]",
    );
    dir.golf(&["import", "p", "--course", "c"]).exits(0);
    assert!(!dir.path("c/tasks/p/cases/secret/b/1.in").is_symlink());
    if require("python") {
        let expected = json!({
            "spaced.py": ["accepted", 100],
            "lower.py": ["wrong-answer", 40],
            "crash.py": ["runtime-error", 0],
            "near.py": ["wrong-answer", 40],
            "far.py": ["wrong-answer", 0],
        });
        assert_eq!(verdicts(&dir, "c"), expected);
        dir.write("c/golfed/p/lower.py", "print('Yes 0.5')")
            .verify(&["--course", "c"])
            .exits(1);
    }
}

#[test]
fn a_validator_in_python_keeps_its_modules() {
    let dir = package(CURRENT);
    dir.write("p/output_validator/codes.py", "RIGHT, WRONG = 42, 43");
    dir.write(
        "p/output_validator/validate.py",
        "import codes\nexit(codes.RIGHT if input() == 'ok' else codes.WRONG)",
    );
    dir.write("p/submissions/accepted/ok.py", "print('ok')");
    dir.write("p/submissions/wrong_answer/same.py", "print('Yes 0.5')");
    dir.golf(&["import", "p/problem.yaml", "--course", "c"])
        .exits(0);
    if require("python") {
        assert_eq!(
            verdicts(&dir, "c"),
            json!({"ok.py": ["accepted", null], "same.py": ["wrong-answer", null]})
        );
    }
}

#[test]
fn what_would_change_the_verdicts_is_named_and_nothing_is_written() {
    let aliases: String = (1..30)
        .map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1))
        .collect();
    for (problem, cause) in [
        ("validation: custom interactive".to_owned(), "interactive"),
        (
            format!("{CURRENT}type: [pass-fail, multi-pass]"),
            "multi-pass",
        ),
        (format!("{CURRENT}type: submit-answer"), "submit-answer"),
        ("problem_format_version: 2040-01".into(), "2040-01"),
        ("validation: custom".into(), "holds no program"),
        ("validator_flags: float_tolerance".into(), "needs a number"),
        ("validator_flags: any_order".into(), "any_order"),
        (
            "limits: {memory: lots}".into(),
            "problem.yaml: limits: memory",
        ),
        ("name: a\n  b: [".into(), "line 2"),
        (format!("a0: &a0 x\n{aliases}"), "aliases"),
        (format!("a:\n{}", "- ".repeat(5000)), "nested"),
    ] {
        assert_refused(&package(&problem), "p", &[cause]);
    }
    for (file, content, cause) in [
        ("data/secret/a/1.yaml", "args: [x]", "1.yaml: args"),
        ("data/secret/a/1.files/x", "", "reads files"),
        ("output_validator/check.adb", "", "check.adb"),
    ] {
        assert_refused(
            package(CURRENT).write(&format!("p/{file}"), content),
            "p",
            &[cause],
        );
    }
    let two = package("validation: custom");
    two.write("p/output_validators/a.py", "")
        .write("p/output_validators/b.py", "");
    assert_refused(&two, "p", &["a.py, b.py"]);
}

#[test]
fn no_link_leads_out_of_the_package() {
    for link in [
        "data/secret/a/2.in",
        "data/sample",
        "submissions/accepted/a.py",
        "output_validator",
        "statement/problem.md",
        ".timelimit",
    ] {
        let dir = package(CURRENT);
        dir.write("private/1.in", "secret");
        let (path, is_folder) = (dir.path(&format!("p/{link}")), !link.contains('.'));
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        symlink(
            dir.path(if is_folder { "private" } else { "private/1.in" }),
            path,
        )
        .unwrap();
        assert_refused(&dir, "p", &[link, "outside"]);
    }
    let dir = package(CURRENT);
    symlink("..", dir.path("p/data/secret/loop")).unwrap();
    assert_refused(&dir, "p", &["data/secret/loop", "holds it"]);
}

/// Zips a small package together with `more`. Each entry has a name, and either contents or `->` and a link's target.
fn zipped(more: &[(&str, &str)]) -> TestDir {
    let dir = package("");
    let mut archive = zip::ZipWriter::new(std::fs::File::create(dir.path("z.kpp")).unwrap());
    let usual = [("z/problem.yaml", ""), ("z/data/secret/1.in", "7\n")];
    for (name, content) in usual.iter().chain(more) {
        let options = SimpleFileOptions::default();
        match content.strip_prefix("->") {
            Some(target) => archive.add_symlink(name, target, options).unwrap(),
            None => {
                archive.start_file(name, options).unwrap();
                archive.write_all(content.as_bytes()).unwrap();
            }
        }
    }
    archive.finish().unwrap();
    dir
}

#[test]
fn an_archive_is_read_like_its_folder_and_cannot_reach_outside_it() {
    let dir = zipped(&[("z/data/secret/1.ans", "->1.in")]);
    dir.golf(&["import", "z.kpp", "--course", "c"]).exits(0);
    assert_eq!(dir.read("c/tasks/z/cases/secret/1.out"), "7\n");
    assert_refused(&zipped(&[("../../escaped", "x")]), "z.kpp", &["outside"]);
    assert_refused(
        &zipped(&[("z/out", "->../../.."), ("z/out/escaped", "x")]),
        "z.kpp",
        &["z/out"],
    );
    let link = (
        "z/data/secret/1.ans",
        "->../../../../../../work/p/problem.yaml",
    );
    assert_refused(&zipped(&[link]), "z.kpp", &["outside"]);
}

/// Imports a package whose cases are named by what they read and print, and verifies these Perl submissions.
fn scored(
    problem: &str,
    files: &[(&str, &str)],
    cases: &[&str],
    submissions: &[(&str, &str)],
) -> Value {
    let dir = TestDir::new();
    dir.write("p/problem.yaml", problem)
        .write("c/golf.toml", "");
    for (name, text) in files {
        dir.write(&format!("p/data/secret/{name}"), text);
    }
    for (case, extension) in cases.iter().flat_map(|case| [(case, "in"), (case, "ans")]) {
        dir.write(&format!("p/data/secret/{case}.{extension}"), case);
    }
    for (name, source) in submissions {
        dir.write(&format!("p/submissions/{name}"), source);
    }
    dir.golf(&["import", "p", "--course", "c"]).exits(0);
    verdicts(&dir, "c")
}

const ECHO: (&str, &str) = ("accepted/all.pl", "print<>");
const ONLY_A: (&str, &str) = ("partially_accepted/a.pl", "print grep/a/,<>");

fn points(all: u32, only_a: u32) -> Value {
    json!({"all.pl": ["accepted", all], "a.pl": ["wrong-answer", only_a]})
}

#[test]
fn legacy_groups_nest_and_combine_as_their_grader_flags_say() {
    let cases = ["g/a/1", "g/a/2", "g/b/1"];
    for (above, expected) in [
        ("", points(100, 30)),
        ("max", points(70, 30)),
        ("min", points(30, 0)),
        ("avg", points(50, 15)),
    ] {
        let files = [
            (
                "testdata.yaml",
                &*format!("grader_flags: {above} accept_if_any_accepted"),
            ),
            ("g/a/testdata.yaml", "grader_flags: min\naccept_score: 30"),
            ("g/b/testdata.yaml", "grader_flags: min\naccept_score: 70"),
        ];
        assert_eq!(
            scored("type: scoring", &files, &cases, &[ECHO, ONLY_A]),
            expected,
            "{above}"
        );
    }
    let best_case = [("testdata.yaml", "grader_flags: max\naccept_score: 9")];
    // The best case would give full points, which a rejected program never has.
    assert_eq!(
        scored("type: scoring", &best_case, &["a", "b"], &[ECHO, ONLY_A]),
        points(9, 0)
    );
}

#[test]
fn in_the_2025_format_a_folder_without_settings_is_no_group() {
    let (problem, cases) = (
        format!("{CURRENT}type: scoring"),
        ["a/1", "b/1", "b/2", "b/3"],
    );
    assert_eq!(
        scored(&problem, &[], &cases, &[ECHO, ONLY_A]),
        points(100, 25)
    );
}

#[test]
fn a_legacy_submission_may_first_be_wrong_and_any_space_separates_tokens() {
    let submissions = [
        ("time_limit_exceeded/slow.pl", "sleep 9 if<>=~/b/"),
        ("run_time_error/dies.pl", "die if<>=~/b/"),
        ("accepted/spaces.pl", r#"print"\r",<>=~s/ /\r\f\x0b/r,"\f""#),
    ];
    let expected = json!({"slow.pl": ["wrong-answer", null], "dies.pl": ["wrong-answer", null], "spaces.pl": ["accepted", null]});
    assert_eq!(scored("", &[], &["a 1", "b 2"], &submissions), expected);
}

#[test]
fn programs_are_built_and_checkers_timed_as_in_a_contest() {
    let dir = package(CURRENT);
    dir.write(
        "p/output_validator/v.rs",
        "fn main(){let gen=42;std::process::exit(gen)}",
    );
    dir.write("p/submissions/accepted/a.rs", "fn main(){let gen=1;}");
    // C++23's `uz` needs no header, which would take seconds to compile.
    dir.write(
        "p/submissions/accepted/b.cpp",
        "static_assert(__cplusplus>202002L);int main(){return 0uz;}",
    );
    dir.golf(&["import", "p", "--course", "c"]).exits(0);
    assert!(
        dir.read("c/tasks/p/task.toml")
            .contains("reference_time_limit = 60")
    );
    if require("rust") && require("cpp") {
        assert_eq!(
            verdicts(&dir, "c"),
            json!({"a.rs": ["accepted", null], "b.cpp": ["accepted", null]})
        );
    }

    let dir = package(&format!("{CURRENT}limits: {{validation_time: 0.2}}"));
    dir.write("p/output_validator/v.pl", "sleep 5;exit 42");
    dir.write("p/submissions/accepted/a.pl", "1");
    dir.golf(&["import", "p", "--course", "c"]).exits(0);
    dir.verify(&["--course", "c"])
        .is_refused(&["check.pl is broken", "0.2"]);
}
