//! Every command that judges gives a submission the same verdict.

use serde_json::Value;

use crate::support::{Run, TestDir};

/// A task under code.golf's rules, with a rule of its own on the source, and one submission to it.
fn course(source: &str) -> TestDir {
    let dir = TestDir::new();
    let task = "site = \"code.golf\"\n[source]\nforbidden = \"~\"\n";
    dir.write("tasks/double/task.toml", task)
        .case("tasks/double/cases/1", "21\n", "42\n")
        .write("golfed/double/a.pl", source)
        .write("class/ana.pl", source)
        .write("other.pl", "say 2*<>");
    dir
}

/// The first verdict in a JSON report that belongs to the submission.
fn verdict_in(report: &Value) -> Option<String> {
    match report {
        Value::Object(fields) => {
            let file = fields.get("file").and_then(Value::as_str);
            let verdict = fields.get("verdict").and_then(Value::as_str);
            match verdict.filter(|_| file.is_some_and(|file| file.ends_with("a.pl"))) {
                Some(verdict) => Some(verdict.to_owned()),
                None => fields.values().find_map(verdict_in),
            }
        }
        Value::Array(items) => items.iter().find_map(verdict_in),
        _ => None,
    }
}

fn assert_every_command_gives(source: &str, verdict: &str) {
    let dir = course(source);
    let golf =
        |command: &str| -> Run { dir.golf_with_input(&Vec::from_iter(command.split(' ')), "21\n") };
    for command in [
        "verify golfed/double/a.pl",
        "run golfed/double/a.pl",
        "mark class --task double",
        "bench golfed/double/a.pl --rounds 3",
        "compare golfed/double/a.pl other.pl",
        "shrink golfed/double/a.pl --budget 0.5",
        "pack golfed/double/a.pl --budget 0.5",
    ] {
        let run = golf(&format!("{command} --format json --no-cache"));
        assert_eq!(
            verdict_in(&run.json()).as_deref(),
            Some(verdict),
            "{command}: {run:?}"
        );
        assert_eq!(
            run.code,
            i32::from(verdict != "accepted"),
            "{command}: {run:?}"
        );
    }
    // These two give no verdict as JSON: they list or print an accepted program, and name any other verdict.
    let board = golf("board --format json --no-cache").exits(0).stdout;
    let post = golf("post golfed/double/a.pl --no-cache");
    if verdict == "accepted" {
        assert!(
            board.contains("a.pl") && !board.contains("-error"),
            "{board}"
        );
        assert!(post.exits(0).stdout.contains(source));
    } else {
        assert!(board.contains(verdict), "{board}");
        let post = post.exits(1);
        assert!(
            post.stdout.is_empty() && post.stderr.contains(verdict),
            "{post:?}"
        );
    }
}

#[test]
fn a_right_program_is_accepted_by_every_command() {
    // `say` works only with the flags that the site gives Perl.
    assert_every_command_gives("say<>*2", "accepted");
}

#[test]
fn a_wrong_program_is_rejected_by_every_command() {
    assert_every_command_gives("say<>*3", "wrong-answer");
    assert_every_command_gives("die", "runtime-error");
}

#[test]
fn every_command_applies_the_rules_of_the_site_and_of_the_task() {
    assert_every_command_gives("say<>*2#\0", "compile-error");
    assert_every_command_gives("say<>*2#~", "compile-error");
}

#[test]
fn shrink_keeps_no_rewrite_that_the_site_would_refuse() {
    let dir = course("say length(\"\\0\\0\")*<>");
    let rule =
        "[[shrink.perl]]\nfrom = '\"\\0\\0\"'\nto = \"\\\"\\u0000\\u0000\\\"\"\nodds = \"safe\"\n";
    dir.write("rules.toml", rule);
    for n in 2..6 {
        dir.case(
            &format!("tasks/double/cases/{n}"),
            format!("{n}\n"),
            format!("{}\n", 2 * n),
        );
    }
    let shrink = "shrink golfed/double/a.pl --rules rules.toml --budget 2 -o golfed/double/b.pl";
    dir.golf(&Vec::from_iter(shrink.split(' '))).exits(0);
    assert!(!dir.read("golfed/double/b.pl").contains('\0'));
    dir.verify(&["golfed/double/b.pl"]).exits(0);
}
