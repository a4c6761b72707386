//! The help of each command, and the messages for common mistakes.

use std::process::Command;

use crate::habits::commands;
use crate::support::{GOLF, Run, TestDir, require, skip_always};

#[test]
fn short_help_fits_a_screen_and_has_an_example() {
    let dir = TestDir::new();
    for command in commands() {
        let help = dir.golf(&[&command, "-h"]).exits(0).stdout;
        assert!(help.lines().count() <= 50, "{help}");
        let (_, example) = help.split_once("Example:").expect(&help);
        assert!(example.contains(&format!("golf {command}")), "{help}");
    }
    let [short, long] = ["-h", "--help"].map(|flag| dir.golf(&["verify", flag]).stdout);
    assert!(short.contains("--against") && short.contains("--task"));
    assert!(!short.contains("--passed") && long.contains("--passed"));
}

#[test]
fn help_offers_no_flag_that_has_no_effect() {
    let dir = TestDir::new();
    for (command, flag) in [
        ("show", "--no-cache"),
        ("count", "--expect"),
        ("trust", "--course"),
    ] {
        let help = dir.golf(&[command, "--help"]).exits(0).stdout;
        assert!(!help.contains(flag), "{help}");
    }
    // A global flag may stand on either side of any command.
    for command in commands() {
        dir.golf(&[&command, "--no-cache", "--help"]).exits(0);
    }
    dir.golf(&["--no-cache", "show"]).exits(0);
    dir.golf(&["show", "--no-cache"]).exits(0);
    dir.case("own/tasks/mine/cases/1", "1", "1");
    for args in [["--course=own", "show"], ["show", "--course=own"]] {
        assert!(dir.golf(&args).stdout.contains("mine"));
    }
}

#[test]
fn a_task_or_a_built_in_program_can_be_named_as_count_lists_it() {
    if !require("python") {
        return;
    }
    let dir = TestDir::new();
    let listed = dir.golf(&["count", "obstacles-row", "--format=json"]);
    let listed = listed.exits(0).results();
    assert!(listed.len() > 5 && listed.iter().all(|it| it["task"] == "obstacles-row"));
    let [a, b] = ["loops", "regex"].map(|it| format!("golfed/obstacles-row/{it}.py"));
    let compared = dir.golf(&["compare", &a, &b, "--cases=9", "--format=json"]);
    assert_eq!(compared.exits(0).json()["saved"], 6);

    dir.case("tasks/one/cases/1", "", "1")
        .case("tasks/two/cases/1", "", "2")
        .write("golfed/one/a.py", "print(1)")
        .write("golfed/two/a.py", "print(1)");
    assert_eq!(dir.verify(&["one"]).exits(0).result()["task"], "one");
    dir.verify(&["two"]).exits(1);
}

#[test]
fn an_error_that_many_files_share_is_given_once() {
    let dir = TestDir::new();
    for number in 1..=777 {
        dir.write(&format!("many/a{number}.pl"), "1");
    }
    let errors = dir.golf(&["verify", "many"]).exits(2).stderr;
    assert_eq!(errors.lines().count(), 1, "{errors}");
    assert!(errors.contains("the same for 776 more files"), "{errors}");
}

#[test]
fn a_version_that_is_too_old_is_not_installed() {
    let install = |name| TestDir::new().golf(&["install", name, "--dry-run"]);
    install("java@8").is_refused(&["Java 11 or later"]);
    install("python@3.8").is_refused(&["3.9 or later"]);
    assert!(!install("python@3").stderr.contains("or later"));
}

#[test]
fn a_temporary_folder_that_forbids_execution_is_named() {
    if !require("c") {
        return;
    }
    let dir = TestDir::new();
    dir.case("cases/1", "", "1")
        .write("a.c", "main(){puts(\"1\");}");
    // The mount exists only in a new namespace, which ends with the command.
    let with_noexec = |command: &str| {
        let script = format!("mount -t tmpfs -o noexec tmpfs \"$TMPDIR\" && {command}");
        Run::of(
            Command::new("unshare")
                .args(["--map-root-user", "--mount", "sh", "-c", &script, GOLF])
                .env("TMPDIR", dir.root().join("tmp"))
                .current_dir(dir.path("")),
        )
    };
    if with_noexec("echo mounted").stdout.is_empty() {
        return skip_always("permission to mount in a new namespace");
    }
    with_noexec("\"$0\" verify a.c --tests cases --no-cache").is_refused(&["noexec", "TMPDIR"]);
}
