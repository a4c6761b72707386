//! A user's own course: its cases, settings and reference programs.

use crate::support::{TestDir, assert_verdict, require};

/// A task whose input is a count and that many numbers, and whose answer is the largest.
fn largest() -> TestDir {
    let dir = TestDir::new();
    dir.case("tasks/max/cases/1", "2\n1\n3\n", "3\n");
    dir.write("reference/max/solve.pl", "<>;print+(sort{$b<=>$a}<>)[0]");
    dir.write(
        "reference/max/generate.pl",
        "srand shift;printf\"%d\\n\",$_ for$n=1+int rand 30,map rand 99,1..$n",
    );
    dir.write(
        "reference/max/validate.pl",
        "($n,@a)=<>;exit!($n>0&&$n==@a&&!grep!/^\\d+$/,@a)",
    );
    dir.write("golfed/max/right.pl", "<>;$m=$_>$m?$_:$m for<>;print$m+0");
    dir
}

#[test]
fn every_kind_of_new_task_works_at_once() {
    if !require("python") {
        return;
    }
    let dir = TestDir::new();
    for kind in ["text", "arguments", "json", "none"] {
        dir.golf(&["new", kind, "--input", kind]).exits(0);
        assert!(
            dir.read(&format!("tasks/{kind}/task.toml"))
                .starts_with("version = 1\n")
        );
        assert_verdict(
            &dir.judge(
                "wrong.py",
                "p=lambda g:g;print(6)",
                &["--task", kind, "--cases", "30"],
            ),
            "wrong-answer",
        );
    }
    assert_eq!(dir.verify(&["--cases", "30"]).exits(0).results().len(), 4);
    dir.golf(&["new", "text"]).is_refused(&["exists"]);
    dir.golf(&["new", "../out"]).is_refused(&["name"]);
}

#[test]
fn a_reference_in_any_language_generates_solves_and_reduces() {
    let dir = largest();
    assert_eq!(
        dir.verify(&["--cases", "60"]).exits(0).result()["cases"],
        61
    );
    let record = dir.judge("as_text.pl", "<>;print+(sort<>)[-1]", &["--cases", "60"]);
    assert_eq!(
        record["failure"]["input"].as_str().unwrap().lines().count(),
        3,
        "{record:#}"
    );
    assert_eq!(
        dir.golf_with_input(&["solve", "max"], "\u{feff}2\r\n5\r\n4")
            .exits(0)
            .stdout,
        "5\n"
    );
    dir.golf_with_input(&["solve", "max"], "3\n5\n")
        .is_refused(&["validate.pl"]);
    dir.golf_with_input(&["run", "as_text.pl"], "2\n9\n10\n")
        .exits(1);
    dir.golf(&["cases", "max", "--cases", "3", "-o", "made"])
        .exits(0);
    assert_eq!(
        dir.verify(&["golfed", "--tests", "made"]).exits(0).result()["cases"],
        3
    );
    dir.golf(&["cases", "max", "--cases", "3", "--seed", "1", "-o", "made"])
        .is_refused(&["0001.in"]);
}

#[test]
fn a_broken_reference_is_an_error_and_never_a_verdict() {
    for (file, source) in [
        ("solve.pl", "die"),
        ("solve.pl", "print 0"),
        ("solve.pl", "<>>9&&die;print+(sort{$b<=>$a}<>)[0]"),
        ("generate.pl", "syntax error here("),
        ("generate.pl", "print'not valid'"),
        ("validate.pl", "exit 1"),
        ("check.pl", "exit 0"),
        ("check.pl", "exit 43"),
        ("check.unknown", ""),
        ("solve.sh", "cat"),
    ] {
        let dir = largest();
        let run = dir
            .write(&format!("reference/max/{file}"), source)
            .verify(&["--cases", "30"]);
        assert_eq!(run.stdout, "", "{file}: {source}");
        run.is_refused(&[file]);
    }
}

#[test]
fn references_run_in_the_sandbox() {
    let dir = largest();
    dir.write(
        "reference/max/validate.pl",
        format!("open F,'>',{:?}", dir.path("escaped")),
    );
    dir.verify(&["--cases", "1"]).exits(0);
    assert!(!dir.path("escaped").exists());
    dir.verify(&["--cases", "1", "--no-sandbox"]).exits(0);
    assert!(dir.path("escaped").exists());
}

#[test]
fn a_checker_decides_and_explains() {
    let dir = TestDir::new();
    dir.case("tasks/factor/cases/1", "12\n", "2\n");
    let checker = "open I,shift;open F,'>',$ARGV[1].'judgemessage.txt';print F 'no factor';exit(<I>%<STDIN>?43:42)";
    dir.write("reference/factor/check.pl", checker);
    assert_verdict(&dir.judge("a.sh", "echo 3", &[]), "accepted");
    assert_eq!(
        dir.judge("a.sh", "echo 5", &[])["message"],
        "the checker rejects it: no factor"
    );
}

#[test]
fn folders_of_cases_are_groups_with_points() {
    let dir = TestDir::new();
    dir.case("tasks/t/cases/large/1", "50\n", "100\n")
        .case("tasks/t/cases/small/1", "2\n", "4\n");
    dir.write(
        "tasks/t/task.toml",
        "groups = [{ name = 'small', points = 20 }, { name = 'large', points = 80 }]",
    );
    assert_eq!(dir.judge("a.pl", "print<>**2", &[])["points"], 20);
    assert_eq!(dir.judge("a.pl", "print<>*2", &[])["points"], 100);
}

#[test]
fn missing_cases_are_reported_and_never_pass() {
    let dir = TestDir::new();
    dir.write("tasks/t/statement.md", "").write("a.sh", "");
    dir.verify(&["a.sh"]).is_refused(&["no cases"]);
    dir.write("tasks/t/cases/lonely.in", "")
        .verify(&["a.sh"])
        .is_refused(&["lonely.in", "no answer"]);
    dir.write("tasks/t/cases/lonely.ans", "")
        .verify(&["a.sh"])
        .exits(0);
    dir.write("tasks/t/cases/stray.out", "")
        .verify(&["a.sh"])
        .is_refused(&["stray.out", "no input"]);
}

#[test]
fn settings_saved_in_any_way_read_the_same() {
    let saves: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| format!("\u{feff}{text}").into(),
        |text| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_be_bytes)
                .collect()
        },
    ];
    for save in saves {
        let dir = TestDir::new();
        dir.case("tasks/t/cases/1", "", "A B\n");
        dir.write(
            "tasks/t/task.toml",
            save("version = 1\ncompare = 'tokens'\nignore_case = true\n"),
        );
        dir.write(
            "golf.toml",
            save("[languages.own]\nrun = ['cat', '{file}']\n"),
        );
        dir.write("a.toml", save("lang = 'own'\nfooter = '''\nb\n'''\n"));
        assert_verdict(&dir.judge("a", "a", &[]), "accepted");
    }
}

#[test]
fn a_course_is_found_from_below_and_comes_before_the_built_in_one() {
    let dir = TestDir::new();
    dir.case("course/tasks/cannon/cases/1", "", "boom\n")
        .write("course/golfed/cannon/a.sh", "echo boom");
    dir.verify(&["--course", "course"]).exits(0);
    let mut below = dir.command(&["verify", "a.sh"]);
    crate::support::Run::of(below.current_dir(dir.path("course/golfed/cannon"))).exits(0);
    dir.verify(&["course/golfed/cannon/a.sh"]).exits(1);
    dir.verify(&["--course", "course/golfed"])
        .is_refused(&["not a course"]);
}
