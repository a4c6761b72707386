//! A user's own course: its cases, settings and reference programs.

use crate::support::{Desk, assert_verdict, require};

/// A task whose input is a count and that many numbers, and whose answer is the largest.
fn largest() -> Desk {
    let desk = Desk::new();
    desk.case("tasks/max/cases/1", "2\n1\n3\n", "3\n");
    desk.write("reference/max/solve.pl", "<>;print+(sort{$b<=>$a}<>)[0]");
    desk.write(
        "reference/max/generate.pl",
        "srand shift;printf\"%d\\n\",$_ for$n=1+int rand 30,map rand 99,1..$n",
    );
    desk.write(
        "reference/max/validate.pl",
        "($n,@a)=<>;exit!($n>0&&$n==@a&&!grep!/^\\d+$/,@a)",
    );
    desk.write("golfed/max/right.pl", "<>;$m=$_>$m?$_:$m for<>;print$m+0");
    desk
}

#[test]
fn every_kind_of_new_task_works_at_once() {
    if !require("python") {
        return;
    }
    let desk = Desk::new();
    for kind in ["text", "arguments", "json", "none"] {
        desk.golf(&["new", kind, "--input", kind]).exits(0);
        assert!(
            desk.read(&format!("tasks/{kind}/task.toml"))
                .starts_with("version = 1\n")
        );
        assert_verdict(
            &desk.judge(
                "wrong.py",
                "p=lambda g:g;print(6)",
                &["--task", kind, "--cases", "30"],
            ),
            "wrong-answer",
        );
    }
    assert_eq!(desk.verify(&["--cases", "30"]).exits(0).results().len(), 4);
    desk.golf(&["new", "text"]).is_refused(&["exists"]);
    desk.golf(&["new", "../out"]).is_refused(&["name"]);
}

#[test]
fn a_reference_in_any_language_generates_solves_and_reduces() {
    let desk = largest();
    assert_eq!(
        desk.verify(&["--cases", "60"]).exits(0).result()["cases"],
        61
    );
    let record = desk.judge("as_text.pl", "<>;print+(sort<>)[-1]", &["--cases", "60"]);
    assert_eq!(
        record["failure"]["input"].as_str().unwrap().lines().count(),
        3,
        "{record:#}"
    );
    assert_eq!(
        desk.golf_with_input(&["solve", "max"], "\u{feff}2\r\n5\r\n4")
            .exits(0)
            .stdout,
        "5\n"
    );
    desk.golf_with_input(&["solve", "max"], "3\n5\n")
        .is_refused(&["validate.pl"]);
    desk.golf_with_input(&["run", "as_text.pl"], "2\n9\n10\n")
        .exits(1);
    desk.golf(&["cases", "max", "--cases", "3", "-o", "made"])
        .exits(0);
    assert_eq!(
        desk.verify(&["golfed", "--tests", "made"])
            .exits(0)
            .result()["cases"],
        3
    );
    desk.golf(&["cases", "max", "--cases", "3", "--seed", "1", "-o", "made"])
        .is_refused(&["0001.in"]);
}

#[test]
fn a_broken_reference_is_a_fault_and_never_a_verdict() {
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
        let desk = largest();
        let run = desk
            .write(&format!("reference/max/{file}"), source)
            .verify(&["--cases", "30"]);
        assert_eq!(run.stdout, "", "{file}: {source}");
        run.is_refused(&[file]);
    }
}

#[test]
fn references_run_in_the_sandbox() {
    let desk = largest();
    desk.write(
        "reference/max/validate.pl",
        format!("open F,'>',{:?}", desk.path("escaped")),
    );
    desk.verify(&["--cases", "1"]).exits(0);
    assert!(!desk.path("escaped").exists());
    desk.verify(&["--cases", "1", "--no-sandbox"]).exits(0);
    assert!(desk.path("escaped").exists());
}

#[test]
fn a_checker_decides_and_explains() {
    let desk = Desk::new();
    desk.case("tasks/factor/cases/1", "12\n", "2\n");
    let checker = "open I,shift;open F,'>',$ARGV[1].'judgemessage.txt';print F 'no factor';exit(<I>%<STDIN>?43:42)";
    desk.write("reference/factor/check.pl", checker);
    assert_verdict(&desk.judge("a.sh", "echo 3", &[]), "accepted");
    assert_eq!(
        desk.judge("a.sh", "echo 5", &[])["message"],
        "the checker rejects it: no factor"
    );
}

#[test]
fn folders_of_cases_are_groups_with_points() {
    let desk = Desk::new();
    desk.case("tasks/t/cases/large/1", "50\n", "100\n")
        .case("tasks/t/cases/small/1", "2\n", "4\n");
    desk.write(
        "tasks/t/task.toml",
        "groups = [{ name = 'small', points = 20 }, { name = 'large', points = 80 }]",
    );
    assert_eq!(desk.judge("a.pl", "print<>**2", &[])["points"], 20);
    assert_eq!(desk.judge("a.pl", "print<>*2", &[])["points"], 100);
}

#[test]
fn missing_cases_are_named_and_never_a_pass() {
    let desk = Desk::new();
    desk.write("tasks/t/statement.md", "").write("a.sh", "");
    desk.verify(&["a.sh"]).is_refused(&["no cases"]);
    desk.write("tasks/t/cases/lonely.in", "")
        .verify(&["a.sh"])
        .is_refused(&["lonely.in", "no answer"]);
    desk.write("tasks/t/cases/lonely.ans", "")
        .verify(&["a.sh"])
        .exits(0);
    desk.write("tasks/t/cases/stray.out", "")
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
        let desk = Desk::new();
        desk.case("tasks/t/cases/1", "", "A B\n");
        desk.write(
            "tasks/t/task.toml",
            save("version = 1\ncompare = 'tokens'\nignore_case = true\n"),
        );
        desk.write(
            "golf.toml",
            save("[languages.own]\nrun = ['cat', '{file}']\n"),
        );
        desk.write("a.toml", save("lang = 'own'\nfooter = '''\nb\n'''\n"));
        assert_verdict(&desk.judge("a", "a", &[]), "accepted");
    }
}

#[test]
fn a_course_is_found_from_below_and_comes_before_the_built_in_one() {
    let desk = Desk::new();
    desk.case("course/tasks/cannon/cases/1", "", "boom\n")
        .write("course/golfed/cannon/a.sh", "echo boom");
    desk.verify(&["--course", "course"]).exits(0);
    let mut below = desk.command(&["verify", "a.sh"]);
    crate::support::Run::of(below.current_dir(desk.path("course/golfed/cannon"))).exits(0);
    desk.verify(&["course/golfed/cannon/a.sh"]).exits(1);
    desk.verify(&["--course", "course/golfed"])
        .is_refused(&["not a course"]);
}
