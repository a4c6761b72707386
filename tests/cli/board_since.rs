//! `golf board --since` and `--check`

use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use serde_json::{Value, json};

use crate::board::{LONG, MISSING_LANGUAGE, SHORT, WRONG, add_task, course, fields};
use crate::support::{Desk, Run, require};

const FILE: &str = "golfed/double/a.pl";

fn git(desk: &Desk, args: &[&str]) -> String {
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
    let run = Run::of(git.args(args).current_dir(desk.path("")));
    run.exits(0).stdout.trim().to_owned()
}

pub(crate) fn commit(desk: &Desk, subject: &str) {
    for args in [
        &["init", "-q"][..],
        &["add", "-A"],
        &["commit", "-qm", subject],
    ] {
        git(desk, args);
    }
}

/// The old best, the new one and whether that is worse, for each change.
#[track_caller]
fn check(desk: &Desk, args: &[&str], code: i32) -> Value {
    let run = desk.golf(&[&["board", "--check", "--format", "json"], args].concat());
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
    let desk = course();
    commit(desk.write(FILE, LONG), "Answer");
    commit(desk.write(FILE, SHORT), "Shorten");
    let run = desk
        .golf(&["board", "--since", "HEAD~1", "--format", "json"])
        .exits(0);
    assert_eq!(fields(&run.results(), &["was", "saved"]), json!([[16, 7]]));
    let text = desk.golf(&["board", "--since", "HEAD~1"]).exits(0).stdout;
    assert!(text.contains("7 bytes saved since HEAD~1"), "{text}");
    assert_eq!(check(&desk, &[], 0), json!([]));
    // Without --check, a loss is shown but is no failure.
    let text = desk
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
    let desk = course();
    commit(desk.write(FILE, SHORT), "Answer");
    assert_eq!(
        check(desk.write(FILE, LONG), &[], 1),
        json!([[9, 16, true]])
    );
    assert_eq!(
        check(desk.write(FILE, WRONG), &[], 1),
        json!([[9, null, true]])
    );
    let said = desk.golf(&["board", "--check"]).exits(1).stderr;
    assert!(
        said.contains("a.pl is no longer accepted: wrong-answer"),
        "{said}"
    );
    std::fs::remove_dir_all(desk.path("golfed")).unwrap();
    assert_eq!(check(&desk, &[], 1), json!([[9, null, true]]));
    desk.write("golfed/double/renamed.pl", SHORT);
    assert_eq!(check(&desk, &[], 0), json!([]));
}

#[test]
fn an_old_file_that_was_wrong_was_not_the_best() {
    if !require("perl") {
        return;
    }
    let desk = course();
    commit(
        desk.write(FILE, WRONG).write("golfed/double/b.pl", LONG),
        "Answer",
    );
    assert_eq!(check(&desk, &[], 0), json!([]));
    assert_eq!(
        check(desk.write(FILE, SHORT), &[], 0),
        json!([[16, 9, false]])
    );
}

#[test]
fn a_new_case_costs_a_file_its_score_but_mending_it_is_free() {
    if !require("perl") {
        return;
    }
    let desk = course();
    commit(desk.write(FILE, "print 2*getc"), "Answer");
    desk.case("tasks/double/cases/4", "21\n", "42\n");
    assert_eq!(check(&desk, &[], 1), json!([[12, null, true]]));
    assert_eq!(
        check(desk.write(FILE, WRONG), &[], 1),
        json!([[12, null, true]])
    );
    assert_eq!(
        check(desk.write(FILE, LONG), &[], 0),
        json!([[null, 16, false]])
    );
}

#[test]
fn an_old_file_has_its_old_settings() {
    if !require("perl") {
        return;
    }
    let desk = course();
    let settings = format!("{FILE}.toml");
    commit(
        desk.write(FILE, "$_*=2")
            .write(&settings, "\u{feff}flags = '-p'\r\n"),
        "Answer",
    );
    std::fs::remove_file(desk.path(&settings)).unwrap();
    let run = desk.write(FILE, SHORT).golf(&["board", "--check"]).exits(1);
    assert!(run.stderr.contains("from 5* to 9"), "{run:?}");
    assert!(run.stdout.contains("*not counted: flags -p"), "{run:?}");
}

#[test]
fn odd_names_and_links_in_a_subfolder_of_a_repository() {
    if !require("perl") {
        return;
    }
    let desk = Desk::new();
    let files = ["my course/golfed/one/-é \"a\"\n.pl", "elsewhere.pl"];
    for (task, file) in ["one", "two"].into_iter().zip(files) {
        add_task(&desk, &format!("my course/tasks/{task}"));
        desk.write(file, SHORT);
    }
    symlink("../../elsewhere.pl", desk.path("my course/golfed/two.pl")).unwrap();
    commit(&desk, "Answer");
    desk.write(files[0], LONG).write(files[1], LONG);
    let worse = json!([9, 16, true]);
    assert_eq!(
        check(&desk, &["--course", "my course"], 1),
        json!([worse, worse])
    );
    assert_eq!(
        check(&desk, &["--course", "my course", "two"], 1),
        json!([worse])
    );
}

#[test]
fn a_revision_that_cannot_be_read_is_a_fault_and_never_a_pass() {
    let desk = course();
    let mut outside = desk.command(&["board", "--check"]);
    Run::of(outside.env("GIT_CEILING_DIRECTORIES", desk.root()))
        .is_refused(&["git cannot read the course"]);
    git(&desk, &["init", "-q"]);
    desk.golf(&["board", "--check"])
        .is_refused(&["no commits yet"]);
    commit(&desk, "Start");
    for revision in [
        "nowhere",
        "--output=made",
        "",
        "HEAD\nHEAD",
        "HEAD:tasks",
        "@{u}",
    ] {
        desk.golf(&["board", &format!("--since={revision}")])
            .is_refused(&["no commit"]);
    }
    assert!(!desk.path("made").exists());
    Desk::new()
        .golf(&["board", "--check"])
        .is_refused(&["built-in course"]);
}

#[test]
fn an_old_file_that_cannot_be_judged_is_named() {
    if !require("perl") {
        return;
    }
    let desk = course();
    desk.write("golf.toml", MISSING_LANGUAGE)
        .write("golfed/double/a.abs", "x");
    commit(desk.write(FILE, SHORT), "Answer");
    let run = desk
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
    let desk = course();
    commit(desk.write(FILE, SHORT), "Answer");
    let (trap, sprung) = (desk.path("trap"), desk.path("sprung"));
    desk.write(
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
        git(&desk, &["config", key, trap.to_str().unwrap()]);
    }
    git(&desk, &["config", "remote.origin.url", "."]);
    git(&desk, &["config", "remote.origin.promisor", "true"]);
    desk.golf(&["board", "--check", "--format", "html"])
        .exits(1);
    desk.golf(&["board", "--since", &format!(":{FILE}")])
        .exits(2);
    // A missing object is what makes a partial clone fetch.
    let blob = git(&desk, &["rev-parse", &format!("HEAD:{FILE}")]);
    std::fs::remove_file(desk.path(&format!(".git/objects/{}/{}", &blob[..2], &blob[2..])))
        .unwrap();
    desk.golf(&["board", "--check"]).exits(2);
    assert!(!sprung.exists());
    git(&desk, &["ls-files", "--modified"]);
    assert!(sprung.exists(), "the control: ordinary git does run it");
}
