//! Standard command-line behaviour: completions, the manual, `NO_COLOR`, closed pipes and suggestions.

use std::process::Command;

use crate::board::{SHORT, WRONG, course};
use crate::support::{Run, TestDir, require};

/// The commands that `--help` lists, so that a new command is tested without an edit here.
pub(crate) fn commands() -> Vec<String> {
    let help = TestDir::new().golf(&["--help"]).exits(0).stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = listed.map_while(|line| line.split_whitespace().next());
    let names: Vec<String> = names
        .filter(|&name| name != "help")
        .map(str::to_owned)
        .collect();
    assert!(names.contains(&"verify".to_owned()), "{help}");
    names
}

#[test]
fn every_shell_completes_every_command() {
    let (dir, commands) = (TestDir::new(), commands());
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        let script = dir.golf(&["completions", shell]).exits(0).stdout;
        for word in commands
            .iter()
            .map(String::as_str)
            .chain(["since", "watch"])
        {
            assert!(script.contains(word), "no {word} for {shell}");
        }
    }
    dir.golf(&["completions", "bsah"]).is_refused(&["bash"]);
}

#[test]
fn bash_can_use_its_completions() {
    if !require("bash") {
        return;
    }
    let dir = TestDir::new();
    dir.write("golf.bash", dir.golf(&["completions", "bash"]).stdout);
    let typing = "source golf.bash; COMP_WORDS=(golf board --si); COMP_CWORD=2; _golf golf --si board; echo $COMPREPLY";
    let run = Run::of(
        Command::new("bash")
            .args(["-c", typing])
            .current_dir(dir.path("")),
    );
    assert_eq!(run.exits(0).stdout, "--since\n");
}

#[test]
fn the_manual_has_every_flag_of_every_command() {
    let dir = TestDir::new();
    // The manual and the completions need no course, so they work in a broken one.
    dir.write("golf.toml", "[")
        .golf(&["man", "-o", "golf.1"])
        .exits(0);
    let manual = dir.golf(&["man"]).exits(0).stdout;
    assert_eq!(manual, dir.read("golf.1"));
    let (manual, flag) = (
        manual.replace("\\-", "-"),
        regex::Regex::new("--[a-z-]+").unwrap(),
    );
    assert_eq!(manual.matches("\n.TH ").count(), 1);
    for command in commands() {
        let heading = format!("\"GOLF {}\"", command.to_uppercase());
        let section = manual
            .split("\n.SH ")
            .find(|section| section.starts_with(&heading));
        for flag in flag.find_iter(&dir.golf(&[&command, "--help"]).stdout) {
            assert!(
                section.unwrap().contains(flag.as_str()),
                "no {command} {}",
                flag.as_str()
            );
        }
    }
}

#[test]
fn no_color_turns_every_colour_off() {
    if !require("perl") {
        return;
    }
    let dir = course();
    dir.write("golfed/double/a.pl", SHORT).write("b.pl", WRONG);
    let lines = [
        "verify b.pl",
        "count",
        "board",
        "bench --rounds 3",
        "compare golfed/double/a.pl b.pl",
        "show nothing",
        "--help",
        "--wrong",
    ];
    for line in lines {
        let is_coloured = |variables: &[(&str, &str)]| {
            let mut command = dir.command(&line.split(' ').collect::<Vec<_>>());
            let run = Run::of(
                command
                    .env_remove("NO_COLOR")
                    .envs(variables.iter().copied()),
            );
            (run.stdout + &run.stderr).contains('\x1b')
        };
        assert!(is_coloured(&[("CLICOLOR_FORCE", "1")]), "{line}");
        assert!(
            !is_coloured(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]),
            "{line}"
        );
        assert!(!is_coloured(&[]), "{line}, in a pipe");
    }
}

#[test]
fn every_command_is_quiet_on_a_closed_pipe() {
    if !require("perl") {
        return;
    }
    let dir = course();
    dir.write("golfed/double/a.pl", SHORT).write("a.pl", SHORT);
    dir.write("reference/double/solve.pl", SHORT)
        .write("list.txt", "1 -> 2\n2 -> 4\n");
    dir.write("shard.json", dir.verify(&["--shard", "1/1"]).stdout);
    dir.write("golf.toml", "");
    let close_and_run = |args: &[&str]| {
        let writer = std::io::pipe().unwrap().1;
        let run = Run::of(dir.command(args).stdout(writer)).exits(0);
        let complains = ["pipe", "panic", "error"]
            .iter()
            .any(|word| run.stderr.contains(word));
        assert!(!complains, "{args:?}: {}", run.stderr);
    };
    close_and_run(&["--help"]);
    close_and_run(&["--version"]);
    for command in commands() {
        let args = match &command[..] {
            "compare" => "a.pl a.pl --task double",
            "run" | "post" => "golfed/double/a.pl",
            "shrink" | "pack" => "golfed/double/a.pl --budget 1",
            "bench" => "double --rounds 3",
            "mark" => "golfed/double --task double",
            "solve" => "double",
            "cases" => "cannon --cases 1 -o made",
            "new" => "fresh",
            "import" => "list.txt --task listed",
            "merge" => "shard.json",
            "completions" => "bash",
            "expr" => "n=1,2 --goal=2,4 --budget 1",
            "install" => "uiua --dry-run",
            // A server runs until it is stopped.
            "serve" | "host" => "--help",
            _ => "",
        };
        close_and_run(
            &[&command[..]]
                .into_iter()
                .chain(args.split_whitespace())
                .collect::<Vec<_>>(),
        );
        close_and_run(&[&command, "--help"]);
    }
}

#[test]
fn a_mistyped_task_or_key_gets_a_suggestion() {
    let dir = course();
    dir.write("a.pl", SHORT);
    for line in [
        "show",
        "board",
        "bench",
        "solve",
        "verify a.pl --task",
        "compare a.pl a.pl --task",
    ] {
        let args: Vec<&str> = line.split(' ').chain(["duoble"]).collect();
        dir.golf(&args).is_refused(&["did you mean `double`?"]);
    }
    dir.golf(&["baord"]).is_refused(&["'board'"]);
    dir.golf(&["count", "a.pl", "--lang", "pyhton"])
        .is_refused(&["did you mean `python`?"]);
    let keys = [
        ("a.pl.toml", "falgs = '-p'", "`flags`"),
        ("tasks/double/task.toml", "time-limit = 1", "`time_limit`"),
        (
            "tasks/double/task.toml",
            "[published]\nscroe = 1",
            "`score`",
        ),
        (
            "golf.toml",
            "[languages.perl]\nextention = 'p'",
            "`extension`",
        ),
    ];
    for (file, text, meant) in keys {
        let hint = format!("did you mean {meant}?");
        dir.write(file, text)
            .golf(&["count", "a.pl"])
            .is_refused(&[file, "line ", &hint]);
        dir.write(file, "");
    }
}

#[test]
fn the_golf_toml_above_a_file_applies_unless_the_working_folder_has_one() {
    if !require("perl") {
        return;
    }
    let dir = TestDir::new();
    let language =
        |name| format!("[languages.{name}]\nextension = 'q'\nrun = ['perl', '{{file}}']");
    dir.write("lone/golf.toml", language("theirs"))
        .write("lone/sub/a.q", SHORT)
        .write("b.pl", SHORT)
        .case("cases/1", "1\n", "2\n");
    let language_in = |line: &str| {
        let args: Vec<&str> = line.split(' ').chain(["--format", "json"]).collect();
        dir.golf(&args).exits(0).results()[0]["language"].clone()
    };
    for line in [
        "verify lone/sub/a.q --tests cases",
        "count lone/sub",
        "run lone/sub/a.q --input cases/1.in",
        "compare lone/sub/a.q lone/sub/a.q --tests cases",
    ] {
        assert_eq!(language_in(line), "theirs", "{line}");
    }
    let mixed = dir.golf(&["count", "lone/sub/a.q", "b.pl"]).exits(0);
    assert!(
        mixed.stderr.contains("lone/golf.toml is ignored"),
        "{mixed:?}"
    );
    dir.write("golf.toml", language("ours"));
    assert_eq!(language_in("count lone/sub/a.q"), "ours");
}
