//! No process or file outlives a run, however the run ends.

use std::fs;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::support::{Run, TestDir, assert_verdict, require};

/// Processes whose working folder is one of this dir's scratch folders.
fn survivors(dir: &TestDir) -> usize {
    let scratch = dir.root().join("tmp").canonicalize().unwrap();
    let folders = fs::read_dir("/proc")
        .unwrap()
        .filter_map(|entry| entry.ok()?.path().join("cwd").read_link().ok());
    folders
        .filter(|folder| folder.starts_with(&scratch))
        .count()
}

fn is_clean(dir: &TestDir) -> bool {
    survivors(dir) == 0 && fs::read_dir(dir.root().join("tmp")).unwrap().count() == 0
}

pub(crate) fn eventually(what: &str, holds: impl Fn() -> bool) {
    assert!(
        (0..12_000).any(|_| holds() || {
            std::thread::sleep(Duration::from_millis(10));
            false
        }),
        "{what}"
    );
}

const DAEMON: &str = "open F,'>file';if(!fork){require POSIX;POSIX::setsid();fork||sleep 60;exit}";

#[test]
fn a_child_does_not_outlive_the_verdict() {
    let dir = TestDir::new();
    dir.case("cases/1", "", "ok\n");
    for sandbox in [&[][..], &["--no-sandbox"]] {
        let args = [&["--tests", "cases", "--time-limit", "1"], sandbox].concat();
        assert_verdict(
            &dir.judge("a.pl", format!("{DAEMON}wait;print'ok'"), &args),
            "accepted",
        );
        assert!(is_clean(&dir));
        assert_verdict(
            &dir.judge("a.pl", format!("{DAEMON}sleep 60"), &args),
            "time-limit",
        );
        assert!(is_clean(&dir));
    }
}

#[test]
fn a_signal_leaves_nothing_behind() {
    for signal in ["INT", "TERM", "HUP", "KILL"] {
        let dir = TestDir::new();
        dir.case("cases/1", "", "ok\n")
            .write("a.pl", format!("{DAEMON}wait;fork;sleep 60"));
        let mut golf = dir.command(&["verify", "a.pl", "--tests", "cases", "--time-limit", "60"]);
        let mut golf = golf.stdout(Stdio::null()).spawn().unwrap();
        eventually("the program starts", || survivors(&dir) >= 5);
        Run::of(Command::new("sh").args(["-c", &format!("kill -{signal} {}", golf.id())])).exits(0);
        assert!(!golf.wait().unwrap().success());
        match signal {
            "KILL" => eventually("the cleanup process finishes", || is_clean(&dir)),
            _ => assert!(is_clean(&dir), "after SIG{signal}"),
        }
    }
}

#[test]
fn a_deep_scratch_folder_is_removed() {
    let dir = TestDir::new();
    dir.case("cases/1", "", "ok\n");
    let record = dir.judge(
        "a.pl",
        "mkdir('d'),chdir'd'for 1..3000;print'ok'",
        &["--tests", "cases"],
    );
    assert_verdict(&record, "output-limit");
    assert!(is_clean(&dir));
}

#[test]
fn two_hundred_mixed_submissions_each_get_their_verdict() {
    if !require("c") {
        return;
    }
    let dir = TestDir::new();
    dir.case("cases/1", "2\n", "4\n")
        .case("cases/2", "3\n", "6\n");
    let kind = |number: usize| match number % 40 {
        0 => ("pl", "1 while(times)[0]<60", "time-limit"),
        1..=8 => ("pl", "print'x'x9999 for 1..1e5", "output-limit"),
        9..=12 => ("c", "main({", "compile-error"),
        13..=16 => ("sh", "exit 3", "runtime-error"),
        17..=26 => ("pl", "print<>+2", "wrong-answer"),
        _ => ("sh", "read n;sleep 60&echo $((n*2))", "accepted"),
    };
    for number in 0..200 {
        dir.write(
            &format!("class/{number}.{}", kind(number).0),
            kind(number).1,
        );
    }
    let results = dir
        .verify(&[
            "class",
            "--tests",
            "cases",
            "--time-limit",
            "1",
            "--no-cache",
        ])
        .exits(1)
        .results();
    assert_eq!(results.len(), 200);
    for (number, record) in results.iter().enumerate() {
        assert_verdict(record, kind(number).2);
    }
    assert!(is_clean(&dir));
}
