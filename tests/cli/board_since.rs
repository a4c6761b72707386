//! `golf board --since` and `--check`

use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use serde_json::{Value, json};

use crate::board::{LONG, MISSING_LANGUAGE, SHORT, WRONG, add_task, course, fields};
use crate::support::{Run, TestDir, require};

const FILE: &str = "golfed/double/a.pl";

fn git(dir: &TestDir, args: &[&str]) -> String {
    let mut git = Command::new("git");
    git.args([
        "-c",
        "user.name=golf",
        "-c",
        "user.email=golf@example.invalid",
    ]);
    git.envs([
        ("GIT_CONFIG_GLOBAL", "/dev/null"),
        ("GIT_CONFIG_NOSYSTEM", "1"),
    ]);
    git.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE");
    let run = Run::of(git.args(args).current_dir(dir.path("")));
    run.exits(0).stdout.trim().to_owned()
}

pub(crate) fn commit(dir: &TestDir, subject: &str) {
    for args in [
        &["init", "-q"][..],
        &["add", "-A"],
        &["commit", "-qm", subject],
    ] {
        git(dir, args);
    }
}

/// The old best, the new one and whether that is worse, for each change.
#[track_caller]
fn check(dir: &TestDir, args: &[&str], code: i32) -> Value {
    let run = dir.golf(&[&["board", "--check", "--format", "json"], args].concat());
    let changes = run.exits(code).json()["since"]["changes"].take();
    let row = |change: &Value| {
        json!([
            change["was"]["score"],
            change["now"]["score"],
            change["worse"]
        ])
    };
    changes.as_array().unwrap().iter().map(row).collect()
}

#[test]
fn since_shows_what_was_saved() {
    if !require("perl") {
        return;
    }
    let dir = course();
    commit(dir.write(FILE, LONG), "Answer");
    commit(dir.write(FILE, SHORT), "Shorten");
    let run = dir
        .golf(&["board", "--since", "HEAD~1", "--format", "json"])
        .exits(0);
    assert_eq!(fields(&run.results(), &["was", "saved"]), json!([[16, 7]]));
    let text = dir.golf(&["board", "--since", "HEAD~1"]).exits(0).stdout;
    assert!(text.contains("7 bytes saved since HEAD~1"), "{text}");
    assert_eq!(check(&dir, &[], 0), json!([]));
    // Without --check, a loss is shown but is no failure.
    let text = dir
        .write(FILE, LONG)
        .golf(&["board", "--since", "HEAD"])
        .exits(0)
        .stdout;
    assert!(text.contains("7 bytes added"), "{text}");
}

#[test]
fn a_best_that_grew_broke_or_vanished_is_worse() {
    if !require("perl") {
        return;
    }
    let dir = course();
    commit(dir.write(FILE, SHORT), "Answer");
    assert_eq!(check(dir.write(FILE, LONG), &[], 1), json!([[9, 16, true]]));
    assert_eq!(
        check(dir.write(FILE, WRONG), &[], 1),
        json!([[9, null, true]])
    );
    let said = dir.golf(&["board", "--check"]).exits(1).stderr;
    assert!(
        said.contains("a.pl is no longer accepted: wrong-answer"),
        "{said}"
    );
    std::fs::remove_dir_all(dir.path("golfed")).unwrap();
    assert_eq!(check(&dir, &[], 1), json!([[9, null, true]]));
    dir.write("golfed/double/renamed.pl", SHORT);
    assert_eq!(check(&dir, &[], 0), json!([]));
}

#[test]
fn an_old_file_that_was_wrong_was_not_the_best() {
    if !require("perl") {
        return;
    }
    let dir = course();
    commit(
        dir.write(FILE, WRONG).write("golfed/double/b.pl", LONG),
        "Answer",
    );
    assert_eq!(check(&dir, &[], 0), json!([]));
    assert_eq!(
        check(dir.write(FILE, SHORT), &[], 0),
        json!([[16, 9, false]])
    );
}

#[test]
fn a_new_case_costs_a_file_its_score_but_mending_it_is_free() {
    if !require("perl") {
        return;
    }
    let dir = course();
    commit(dir.write(FILE, "print 2*getc"), "Answer");
    dir.case("tasks/double/cases/4", "21\n", "42\n");
    assert_eq!(check(&dir, &[], 1), json!([[12, null, true]]));
    assert_eq!(
        check(dir.write(FILE, WRONG), &[], 1),
        json!([[12, null, true]])
    );
    assert_eq!(
        check(dir.write(FILE, LONG), &[], 0),
        json!([[null, 16, false]])
    );
}

#[test]
fn an_old_file_has_its_old_settings() {
    if !require("perl") {
        return;
    }
    let dir = course();
    let settings = format!("{FILE}.toml");
    commit(
        dir.write(FILE, "$_*=2")
            .write(&settings, "\u{feff}flags = '-p'\r\n"),
        "Answer",
    );
    std::fs::remove_file(dir.path(&settings)).unwrap();
    let run = dir.write(FILE, SHORT).golf(&["board", "--check"]).exits(1);
    assert!(run.stderr.contains("from 5* to 9"), "{run:?}");
    assert!(run.stdout.contains("*not counted: flags -p"), "{run:?}");
}

#[test]
fn odd_names_and_links_in_a_subfolder_of_a_repository() {
    if !require("perl") {
        return;
    }
    let dir = TestDir::new();
    let files = [
        "my course/golfed/one/-é \"a\"\n.pl",
        "my course/elsewhere.pl",
    ];
    for (task, file) in ["one", "two"].into_iter().zip(files) {
        add_task(&dir, &format!("my course/tasks/{task}"));
        dir.write(file, SHORT);
    }
    symlink("../elsewhere.pl", dir.path("my course/golfed/two.pl")).unwrap();
    commit(&dir, "Answer");
    dir.write(files[0], LONG).write(files[1], LONG);
    let worse = json!([9, 16, true]);
    assert_eq!(
        check(&dir, &["--course", "my course"], 1),
        json!([worse, worse])
    );
    assert_eq!(
        check(&dir, &["--course", "my course", "two"], 1),
        json!([worse])
    );
}

#[test]
fn a_revision_that_cannot_be_read_is_a_fault_and_never_a_pass() {
    let dir = course();
    let mut outside = dir.command(&["board", "--check"]);
    Run::of(outside.env("GIT_CEILING_DIRECTORIES", dir.root()))
        .is_refused(&["git cannot read the course"]);
    git(&dir, &["init", "-q"]);
    dir.golf(&["board", "--check"])
        .is_refused(&["no commits yet"]);
    commit(&dir, "Start");
    for revision in [
        "nowhere",
        "--output=made",
        "",
        "HEAD\nHEAD",
        "HEAD:tasks",
        "@{u}",
    ] {
        dir.golf(&["board", &format!("--since={revision}")])
            .is_refused(&["no commit"]);
    }
    assert!(!dir.path("made").exists());
    TestDir::new()
        .golf(&["board", "--check"])
        .is_refused(&["built-in course"]);
}

#[test]
fn an_old_file_that_cannot_be_judged_is_named() {
    if !require("perl") {
        return;
    }
    let dir = course();
    dir.write("golf.toml", MISSING_LANGUAGE)
        .write("golfed/double/a.abs", "x");
    commit(dir.write(FILE, SHORT), "Answer");
    let run = dir
        .write("golfed/double/a.abs", "xx")
        .golf(&["board", "--check"])
        .exits(0);
    assert!(
        run.stderr.contains("not compared: golfed/double/a.abs"),
        "{run:?}"
    );
}

#[test]
fn a_courses_git_configuration_runs_no_program() {
    if !require("perl") {
        return;
    }
    let dir = course();
    commit(dir.write(FILE, SHORT), "Answer");
    let (trap, sprung) = (dir.path("trap"), dir.path("sprung"));
    dir.write(
        "trap",
        format!("#!/bin/sh\ntouch '{}'\nexit 1\n", sprung.display()),
    )
    .write(".git/info/attributes", "* diff=x filter=x")
    .write(FILE, LONG);
    std::fs::set_permissions(&trap, PermissionsExt::from_mode(0o755)).unwrap();
    let programs = [
        "core.fsmonitor",
        "core.pager",
        "diff.x.textconv",
        "filter.x.smudge",
        "remote.origin.uploadpack",
    ];
    for key in programs {
        git(&dir, &["config", key, trap.to_str().unwrap()]);
    }
    git(&dir, &["config", "remote.origin.url", "."]);
    git(&dir, &["config", "remote.origin.promisor", "true"]);
    dir.golf(&["board", "--check", "--format", "html"]).exits(1);
    dir.golf(&["board", "--since", &format!(":{FILE}")])
        .exits(2);
    // A missing object is what makes a partial clone fetch.
    let blob = git(&dir, &["rev-parse", &format!("HEAD:{FILE}")]);
    std::fs::remove_file(dir.path(&format!(".git/objects/{}/{}", &blob[..2], &blob[2..]))).unwrap();
    dir.golf(&["board", "--check"]).exits(2);
    assert!(!sprung.exists());
    git(&dir, &["ls-files", "--modified"]);
    assert!(sprung.exists(), "the control: ordinary git does run it");
}
