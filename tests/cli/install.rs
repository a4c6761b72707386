//! `golf install` with package managers that the tests make, and the versions that a course asks for.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::support::{Run, TestDir, assert_verdict, snapshot, users};

/// A fake package manager. It creates a `python2` that runs shell scripts and reports the requested version.
const MANAGER: &str = r#"#!/bin/sh
echo "it finds its helpers in ${PATH%%:*}."
PATH=/usr/bin:/bin
prefix=$PWD/env version=2.7.18
[ "${0##*/}" = pixi ] && prefix=$PWD/.pixi/envs/default
case "$*" in *=2.6*) version=2.6.9; esac
mkdir -p "$prefix/bin"
[ "$MISHAP" = empty ] && exit
[ "$MISHAP" = broken ] && version='$(exit 1)" ; exit 1; "'
cat >"$prefix/bin/python2" <<END
#!/bin/sh
[ "\$1" = --version ] || exec /bin/sh "\$1"
echo "Python $version"
END
chmod +x "$prefix/bin/python2"
case $MISHAP in
    fails) exit 3 ;;
    interrupted) kill -INT $PPID $$ ;;
    killed) kill -KILL $PPID ;;
esac
"#;

/// A machine with only these programs on its `PATH`.
fn machine(managers: &[&str]) -> TestDir {
    let dir = TestDir::new();
    dir.case("cases/1", "", "1\n").write("old.py", "echo 1");
    for name in managers {
        let name = format!("bin/{name}");
        // By another process, so that no thread here holds the file open for writing when it is run.
        dir.write("manager", MANAGER).write("bin/.keep", "");
        Run::of(Command::new("cp").args([dir.path("manager"), dir.path(&name)])).exits(0);
        fs::set_permissions(dir.path(&name), fs::Permissions::from_mode(0o755)).unwrap();
    }
    dir
}

fn command(dir: &TestDir, user: Option<u32>, line: &str) -> Command {
    let mut command = dir.command_as(user, &line.split(' ').collect::<Vec<_>>());
    (command.env("PATH", dir.path("bin"))).env("GOLF_DATA_DIR", dir.path("data"));
    command
}

fn golf(dir: &TestDir, line: &str) -> Run {
    Run::of(&mut command(dir, None, line))
}

fn toolchains(dir: &TestDir) -> Vec<String> {
    let entries = fs::read_dir(dir.path("data/toolchains"))
        .into_iter()
        .flatten();
    let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.filter(|name| name != ".lock").collect()
}

const VERIFY: &str = "verify old.py --tests cases/ --format json --lang python2";

#[test]
fn an_installed_language_judges_and_names_its_version() {
    for (user, manager) in users().into_iter().zip(["pixi", "micromamba"]) {
        let dir = machine(&[manager]);
        let golf = |line| Run::of(&mut command(&dir, user, line));
        golf(VERIFY).is_refused(&["Python 2 is not installed", "golf install python2"]);
        let installed = golf("install python2").exits(0).stdout;
        assert!(
            installed.contains("python2 (2.7.18) is installed"),
            "{installed}"
        );
        let record = golf(VERIFY).exits(0).result();
        assert_eq!(record["language_version"], "2.7.18");
        let again = golf("install python2").exits(0).stdout;
        assert!(again.starts_with("python2 (2.7.18) is already"), "{again}");
    }
}

#[test]
fn the_commands_are_shown_and_a_dry_run_runs_none() {
    let mut shown = String::new();
    for (manager, languages) in [
        ("conda", "python2 ruby@4.0"),
        ("pixi", "python@3.14"),
        ("python3", "thunno2@2.2 jelly"),
        ("cargo", "uiua@0.19"),
    ] {
        let dir = machine(&[manager]);
        let run = golf(&dir, &format!("install --dry-run {languages}")).exits(0);
        shown += &run.stdout.replace(dir.path("").to_str().unwrap(), "");
        assert!(!dir.path("data").exists());
    }
    snapshot!("install_commands", shown);
}

#[test]
fn a_manager_finds_its_own_helpers_before_any_shim() {
    let dir = machine(&["micromamba"]);
    let path = std::env::join_paths(["shims", "bin"].map(|name| dir.path(name))).unwrap();
    let run = Run::of(command(&dir, None, "install python2").env("PATH", path)).exits(0);
    assert!(run.stderr.contains("/bin.\n"), "{}", run.stderr);
}

#[test]
fn nothing_is_left_half_installed() {
    let dir = machine(&["micromamba"]);
    let install = |mishap, line| Run::of(command(&dir, None, line).env("MISHAP", mishap));
    for (mishap, line, cause) in [
        ("fails", "install python2", "micromamba failed"),
        ("empty", "install python2", "do not hold its programs"),
        ("broken", "install python2", "does not run here"),
        ("interrupted", "install python2", "cannot install python2"),
        ("", "install python2@2.5", "the version here is 2.7.18"),
    ] {
        install(mishap, line).is_refused(&[cause]);
        assert_eq!(toolchains(&dir), [""; 0], "{mishap}");
    }
    install("killed", "install python2@2.7").exits(-1);
    assert_eq!(toolchains(&dir), ["python2@2.7"]);
    golf(&dir, VERIFY).is_refused(&["not installed"]);
    install("", "install python2").exits(0);
    assert_eq!(toolchains(&dir), ["python2"]);
}

#[test]
fn a_course_gets_the_version_that_it_asks_for_or_none() {
    let dir = machine(&["micromamba"]);
    let version = |line: &str| golf(&dir, line).exits(0).result()["language_version"].clone();
    golf(&dir, "install python2").exits(0);
    dir.write("golf.toml", "[languages.python2]\nversion = '2.6'");
    golf(&dir, VERIFY).is_refused(&["Python 2 2.6 is not", "golf install python2@2.6"]);
    golf(&dir, "install python2").exits(0);
    assert_eq!(version(VERIFY), "2.6.9");
    assert_eq!(version(&format!("{VERIFY}@2.7")), "2.7.18");
    dir.write("golf.toml", "");
    assert_eq!(version(VERIFY), "2.7.18");
}

#[test]
fn the_version_on_path_is_checked_too() {
    let dir = TestDir::new();
    dir.case("cases/1", "", "1");
    let judge = |name| dir.judge("a.pl", "print 1", &["--tests", "cases", "--lang", name]);
    assert_verdict(&judge("perl@5"), "accepted");
    let record = judge("perl@4");
    assert_verdict(&record, "skipped");
    assert!(
        record["message"]
            .as_str()
            .unwrap()
            .contains("the version here is 5.")
    );
}

#[test]
fn what_cannot_be_installed_says_how_else_to_get_it() {
    let dir = machine(&["dnf"]);
    for (line, parts) in [
        (
            "install php",
            &["micromamba, mamba, conda, pixi", "sudo dnf install php-cli"][..],
        ),
        ("install raku", &["without root", "sudo dnf install rakudo"]),
        ("install pyth", &["--from DIR", "clone https://"]),
        ("install husk", &["only be counted"]),
        ("install pyhton2", &["did you mean `python2`"]),
        ("install python@../x", &["not a version"]),
    ] {
        golf(&dir, line).is_refused(parts);
    }
}

#[test]
fn a_course_s_own_packages_need_a_yes() {
    let dir = machine(&["micromamba"]);
    dir.write(
        "golf.toml",
        "[languages.python2]\npackages = { conda = 'other' }",
    );
    golf(&dir, "install python2").is_refused(&["golf.toml", "--yes"]);
    assert!(!dir.path("data").exists());
    golf(&dir, "install python2 --yes").exits(0);
}

#[test]
fn doctor_shows_versions_and_only_names_what_is_missing() {
    let dir = machine(&["micromamba"]);
    golf(&dir, "install python2").exits(0);
    let text = golf(&dir, "doctor").exits(0).stdout;
    let row = text.lines().nth(1).unwrap().split_whitespace();
    assert!(
        row.take(4).eq(["python2", "2.7.18", "py2", "yes"]),
        "{text}"
    );
    assert!(
        text.contains(" raku") && !text.contains("was not found"),
        "{text}"
    );
    assert!(
        golf(&dir, "doctor raku")
            .stdout
            .contains("golf install raku")
    );
}
