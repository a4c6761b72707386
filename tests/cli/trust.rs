//! Judging a stranger's folder reads and writes nothing outside it, unless the user consents.

use std::os::unix::fs::{chown, symlink};

use crate::support::{Run, TestDir, assert_verdict, users};

const PRIVATE: &str = "private text";

/// A folder to stand for a clone, with a private file outside it.
fn clone() -> TestDir {
    let dir = TestDir::new();
    dir.write("../outside/file", PRIVATE);
    dir
}

fn link(dir: &TestDir, name: &str, target: &str) {
    std::fs::create_dir_all(dir.path(name).parent().unwrap()).unwrap();
    symlink(dir.root().join(target), dir.path(name)).unwrap();
}

/// Runs golf with no consent in its environment, and with a data folder of its own.
fn golf(dir: &TestDir, command: &str) -> Run {
    let mut command = dir.command(&Vec::from_iter(command.split(' ')));
    let run = Run::of(command.env_remove("GOLF_TRUST").env_remove("GOLF_DATA_DIR"));
    assert!(!run.stderr.contains(PRIVATE), "{run:?}");
    run
}

#[test]
fn a_link_that_leaves_the_folder_is_not_read() {
    for (name, target, command) in [
        ("day1/a.out", "outside/file", "verify day1"),
        ("day1/a.out", "outside/file", "verify day1/a.pl"),
        ("day1/b.pl", "outside/file", "post day1/b.pl"),
        ("day1/a.pl.toml", "outside/file", "verify ."),
        ("day1/tests", "outside", "verify ."),
        (
            "reference/t/data",
            "outside/file",
            "verify day1/a.pl --task t",
        ),
        ("reference/t/data", "outside", "verify day1/a.pl --task t"),
        ("tasks/t/cases/more", "outside", "verify day1/a.pl --task t"),
        ("tasks/t/statement.md", "outside/file", "show t"),
        ("golf.toml", "outside/file", "verify day1"),
    ] {
        let dir = clone();
        dir.write("day1/a.pl", "print 1").write("day1/a.in", "");
        if name != "day1/a.out" {
            dir.write("day1/a.out", "1");
        }
        if command.ends_with(" t") {
            dir.case("tasks/t/cases/1", "", "1");
        }
        link(&dir, name, target);
        let run = golf(&dir, command);
        assert!(!run.stdout.contains(PRIVATE), "{run:?}");
        run.is_refused(&[name, "is a link"]);
    }
}

#[test]
fn a_link_inside_the_folder_is_followed() {
    let dir = clone();
    dir.write("day1/a.pl", "print 1")
        .write("day1/a.in", "")
        .write("answers/one", "1");
    link(&dir, "day1/a.out", "work/answers/one");
    golf(&dir, "verify .").exits(0);
    dir.write(".git/HEAD", "");
    golf(&dir, "verify day1/a.pl").exits(0);
}

#[test]
fn nothing_is_written_through_a_link_that_leaves_the_folder() {
    for (name, target, command) in [
        ("report.json", "outside/file", "verify a.pl -o report.json"),
        ("report.json", "outside/new", "verify a.pl -o report.json"),
        ("golfed", "outside", "new t"),
        ("tasks", "outside", "import cases --name t"),
        (
            "pages",
            "outside",
            "mark class --tests cases --feedback pages",
        ),
        ("more", "outside", "cases cannon --cases 1 -o more"),
    ] {
        let dir = clone();
        dir.case("cases/1", "", "1")
            .write("a.pl", "print 1")
            .write("class/a.pl", "print 1");
        link(&dir, name, target);
        golf(&dir, command).is_refused(&[name, "is a link"]);
        assert_eq!(dir.read("../outside/file"), PRIVATE);
        assert_eq!(dir.path("../outside").read_dir().unwrap().count(), 1);
    }
}

#[test]
fn settings_that_reach_outside_or_redefine_a_language_need_trust() {
    let dir = clone();
    let file = dir.root().join("outside/file").display().to_string();
    dir.case("1", "", "1")
        .write("a.x", "print 1")
        .write("a.pl", "print 1");
    link(&dir, "data", "outside");
    let new =
        |more: &str| format!("[languages.x]\nextension = 'x'\nrun = ['perl', '{{file}}']\n{more}");
    for settings in [
        new(&format!("read = ['{file}']")),
        new("read = ['..']"),
        new("read = ['data']"),
        new("read = ['../outs*']"),
        new(&format!("env = {{ A = 'x={file}' }}")),
        new("build = ['cp', '{course}/../outside/file', '{file}', '/dev/null']"),
        new("aliases = ['python3']"),
        new("").replace("'x'", "['x', 'py']"),
        new("[languages.Python]\nrun = ['echo', '2']"),
    ] {
        dir.write("golf.toml", &settings);
        golf(&dir, "count a.x").is_refused(&["golf.toml", "golf trust"]);
        assert!(golf(&dir, "trust").exits(0).stdout.contains("is trusted"));
        golf(&dir, "count a.x").exits(0);
        dir.write("golf.toml", settings + "\n");
        golf(&dir, "count a.x").exits(2);
        dir.golf(&["count", "a.x"]).exits(0);
    }
    dir.write(
        "golf.toml",
        new("read = ['.']\n[limits]\ntime_limit = 2\n[languages.perl]\ncases = 5"),
    );
    golf(&dir, "verify a.x a.pl").exits(0);
}

#[test]
fn a_students_settings_are_ignored_with_a_warning() {
    let dir = clone();
    dir.case("cases/1", "", "2")
        .write("class/ana/a.pl", "print 1");
    dir.write(
        "class/ana/golf.toml",
        "[languages.perl]\nrun = ['echo', '2']",
    );
    let run = golf(&dir, "verify class/ana/a.pl --tests cases --format json");
    assert!(run.stderr.contains("golf.toml is ignored"), "{run:?}");
    assert_verdict(&run.result(), "wrong-answer");
}

#[test]
fn the_files_of_another_user_in_a_folder_above_are_ignored() {
    let Some(other) = users().pop().flatten() else {
        // Only root can make a file of another user, and CI need not run as root.
        return eprintln!("SKIPPED: it needs root");
    };
    let dir = clone();
    dir.case("1", "", "1").write("a.pl", "print 1");
    dir.write("../golf.toml", "[limits]\ntime_limit = 0.00001")
        .case("../tasks/t/cases/1", "", "2");
    for name in ["../golf.toml", "../tasks"] {
        chown(dir.path(name), Some(other), None).unwrap();
    }
    let run = golf(&dir, "verify a.pl").exits(0);
    assert_eq!(
        run.stderr.matches("belongs to another user").count(),
        2,
        "{run:?}"
    );
}
