//! Tests `golf verify --watch`, and `golf run` with arguments.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Child;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use crate::board::{LONG, SHORT, WRONG, add_task, course};
use crate::support::{Run, TestDir, require};

/// Only a failing test waits this long.
const TIMEOUT: Duration = Duration::from_secs(120);

struct Watcher {
    golf: Child,
    /// The lines of stdout and stderr together.
    lines: Receiver<String>,
}

impl Watcher {
    fn start(dir: &TestDir, args: &[&str]) -> Watcher {
        let (reader, writer) = std::io::pipe().unwrap();
        let mut command = dir.command(&[&["verify", "--watch"], args].concat());
        let golf = command
            .stdout(writer.try_clone().unwrap())
            .stderr(writer)
            .spawn()
            .unwrap();
        let (sender, lines) = channel();
        std::thread::spawn(move || {
            let mut lines = BufReader::new(reader).lines().map_while(Result::ok);
            lines.try_for_each(|line| sender.send(line))
        });
        let watcher = Watcher { golf, lines };
        watcher.until("Watching");
        watcher
    }

    /// Returns everything that is printed up to a line that contains `text`.
    #[track_caller]
    fn until(&self, text: &str) -> String {
        let mut said = String::new();
        while !said.contains(text) {
            let Ok(line) = self.lines.recv_timeout(TIMEOUT) else {
                panic!("no {text:?} in: {said}");
            };
            said += &(line + "\n");
        }
        said
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.golf.kill();
        let _ = self.golf.wait();
    }
}

/// Saves by renaming, as many editors do, so that a half-written file is never seen.
fn save(dir: &TestDir, name: &str, text: &str) {
    fs::rename(dir.write(".new", text).path(".new"), dir.path(name)).unwrap();
}

#[test]
fn each_save_is_judged_and_its_change_in_bytes_shown() {
    if !require("perl") {
        return;
    }
    let dir = course();
    let watcher = Watcher::start(dir.write("a.pl", LONG), &["a.pl"]);
    save(&dir, "a.pl", SHORT);
    watcher.until("a.pl: 16 -> 9 bytes (-7), accepted, the best so far");
    save(&dir, "a.pl", WRONG);
    watcher.until("a.pl: 9 -> 7 bytes (-2), wrong-answer; the best so far is 9");
    dir.write("a.pl", "$_*=2");
    watcher.until("-> 5 bytes");
    save(&dir, "a.pl.toml", "flags = '-p'");
    watcher.until("a.pl: still 5* bytes, accepted");
}

#[test]
fn the_task_is_watched_too_and_a_fault_does_not_end_the_watch() {
    if !require("perl") {
        return;
    }
    let dir = course();
    let watcher = Watcher::start(dir.write("a.pl", SHORT), &["a.pl"]);
    save(&dir, "tasks/double/cases/3.out", "7\n");
    watcher.until("still 9 bytes, wrong-answer");
    save(&dir, "golf.toml", "[limts]");
    watcher.until("did you mean `limits`");
    fs::remove_dir_all(dir.path("tasks/double")).unwrap();
    fs::remove_file(dir.path("golf.toml")).unwrap();
    add_task(&dir, "tasks/double");
    watcher.until("still 9 bytes, accepted");
    save(&dir, "tasks/double/cases/1.out", "7\n");
    watcher.until("still 9 bytes, wrong-answer");
}

#[test]
fn in_a_course_only_what_was_saved_is_shown() {
    if !require("perl") {
        return;
    }
    let dir = course();
    let watcher = Watcher::start(dir.write("golfed/double/old.pl", LONG), &[]);
    save(&dir, "golfed/double/new.pl", SHORT);
    let said = watcher.until("accepted");
    assert!(
        said.contains("new.pl") && !said.contains("old.pl"),
        "{said}"
    );
}

#[test]
fn it_ends_when_nobody_reads_its_output() {
    if !require("perl") {
        return;
    }
    let dir = course();
    let mut command = dir
        .write("a.pl", SHORT)
        .command(&["verify", "--watch", "a.pl"]);
    let unread = std::io::pipe().unwrap().1;
    Run::of(command.stdout(unread)).exits(0);
}

#[test]
fn a_task_can_be_watched_by_its_name() {
    if !require("perl") {
        return;
    }
    let dir = course();
    let watcher = Watcher::start(dir.write("golfed/double/a.pl", LONG), &["double"]);
    save(&dir, "golfed/double/a.pl", SHORT);
    watcher.until("a.pl: 16 -> 9 bytes (-7), accepted");
}

#[test]
fn what_cannot_be_watched_is_refused_at_once() {
    let dir = TestDir::new();
    dir.golf(&["verify", "--watch"])
        .is_refused(&["name a file"]);
    dir.golf(&["verify", "--watch", "gone.pl"])
        .is_refused(&["gone.pl"]);
    let mistyped = ["verify", "--watch", "a.pl", "--task", "canon"];
    dir.write("a.pl", SHORT)
        .golf(&mistyped)
        .is_refused(&["`cannon`"]);
}

#[test]
fn the_best_outlives_the_cache_and_comes_back_by_the_command_shown() {
    if !require("perl") {
        return;
    }
    let dir = course();
    let watcher = Watcher::start(dir.write("my a.pl", LONG), &["my a.pl"]);
    save(&dir, "my a.pl", SHORT);
    watcher.until("the best so far");
    save(&dir, "my a.pl", WRONG);
    watcher.until("wrong-answer; the best");
    let said = watcher.until("to get the best back: ");
    drop(watcher);
    fs::remove_dir_all(dir.root().join("cache")).unwrap();
    let mut shell = std::process::Command::new("sh");
    let command = said.rsplit_once("back: ").unwrap().1;
    Run::of(shell.args(["-c", command]).current_dir(dir.path(""))).exits(0);
    assert_eq!(dir.read("my a.pl"), SHORT);

    let watcher = Watcher::start(dir.write("my a.pl", WRONG), &["my a.pl"]);
    save(&dir, "my a.pl", LONG);
    let said = watcher.until("an earlier watch kept a shorter one");
    assert!(said.contains("/my a.pl/9-"), "{said}");
}

#[test]
fn stderr_is_shown_whether_or_not_the_program_is_accepted() {
    if !require("perl") {
        return;
    }
    let dir = course();
    let watcher = Watcher::start(dir.write("a.pl", SHORT), &["a.pl"]);
    save(&dir, "a.pl", &format!("warn 6*7,'a';{SHORT}"));
    watcher.until("42a");
    save(&dir, "a.pl", &format!("warn 6*7,'b';{WRONG}"));
    watcher.until("42b");
}

#[test]
fn run_passes_arguments_and_judges_them_where_they_are_the_tasks_input() {
    if !require("perl") {
        return;
    }
    let dir = TestDir::new();
    dir.write("a.pl", "print join'|',@ARGV,<STDIN>");
    let args = [
        "run", "a.pl", "--format", "json", "--", "a b", "", "-x", "1\n2",
    ];
    let run = dir.golf_with_input(&args, "in\n").exits(0).result();
    assert_eq!(run["got"], "a b||-x|1\n2|in\n");

    dir.write("tasks/join/task.toml", "input = 'arguments'");
    dir.case("tasks/join/cases/1", "a\nb\n", "a|b");
    let run = dir.golf(&["run", "a.pl", "--", "a", "b"]).exits(0);
    assert!(run.stdout.contains("accepted on this input"), "{run:?}");

    dir.write("f.pl", "sub{$_[0][1]+$_[1]}");
    let args = [
        "run", "f.pl", "--form", "function", "--task", "cannon", "--format", "json", "--", "[1,2]",
        "40",
    ];
    assert_eq!(
        dir.golf(&args).exits(0).result()["got"]
            .as_str()
            .map(str::trim),
        Some("42")
    );
}
