//! Secret cases, and a program's output on them, are shown only by `verify` and `run`.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};

use crate::support::{TestDir, assert_verdict, require};

const MARK: &str = "7654321";

/// A task with one sample and one secret case. `wrong.pl` fails only the secret one, and repeats its input.
fn course() -> TestDir {
    let dir = TestDir::new();
    dir.case("tasks/t/cases/sample/1", "1\n", "2\n")
        .case(
            "tasks/t/cases/secret/1",
            format!("{MARK}0\n"),
            format!("{MARK}1\n"),
        )
        .write("reference/t/solve.pl", "print<>+1")
        .write("reference/t/validate.pl", "exit(<>!~/^\\d+$/)")
        .write("golfed/t/right.pl", "print<>+1")
        .write("golfed/t/wrong.pl", "$_=<>;warn;warn$_;print$_>1?$_:2");
    dir
}

#[test]
fn only_verify_on_standard_output_reports_a_secret_case() {
    let dir = course();
    assert!(
        dir.golf(&["verify", "--cases", "0"])
            .exits(1)
            .stdout
            .contains(MARK)
    );
    // This reduces the secret input, which must not be remembered for the other commands.
    dir.golf(&["verify"]).exits(1);
    for command in [
        "show t",
        "show t --format json",
        "board --format json",
        "board --format html",
        "board --format csv",
        "mark golfed/t --format json --feedback pages",
        "mark golfed/t --format csv",
        "post golfed/t/wrong.pl",
        "shrink golfed/t/wrong.pl --format json",
        "compare golfed/t/right.pl golfed/t/wrong.pl --format json",
        "bench t --rounds 3 --format json",
    ] {
        let run = dir.golf(&Vec::from_iter(command.split(' ')));
        assert!(
            run.code < 2 && !format!("{run:?}").contains(MARK),
            "{command}: {run:?}"
        );
    }
    for file in ["marks.csv", "marks.json"] {
        dir.golf(&["verify", "-o", file]).exits(1);
        let marks = dir.read(file);
        assert!(
            marks.contains("wrong-answer") && !marks.contains(MARK),
            "{marks}"
        );
    }
    let page = dir.read("pages/wrong.md");
    assert!(
        page.contains("a secret case") && !page.contains(MARK),
        "{page}"
    );

    dir.golf(&["post", "golfed/t/right.pl", "-o", "answer.md"])
        .exits(0);
    let answer = dir.read("answer.md");
    let data = answer
        .split_once("?1=")
        .unwrap()
        .1
        .split([')', '='])
        .next()
        .unwrap();
    let link =
        miniz_oxide::inflate::decompress_to_vec(&BASE64_URL_SAFE_NO_PAD.decode(data).unwrap());
    let link = String::from_utf8_lossy(&link.unwrap()).into_owned();
    assert!(link.contains("print<>+1") && !link.contains(MARK), "{link}");
}

#[test]
fn a_function_cannot_carry_a_secret_case_into_a_later_one() {
    if !require("python") {
        return;
    }
    let dir = TestDir::new();
    dir.write("tasks/t/task.toml", "input = 'json'\ncases = 20")
        .case("tasks/t/cases/secret/1", format!("[{MARK}]"), MARK)
        .write("reference/t/generate.pl", "print'['.pop.']'")
        .write("reference/t/solve.pl", "print<>=~/\\d+/g")
        .write("class/a.py", "def f(n,s=[]):s+=n,;return s[0]");
    let run = dir.golf(&["mark", "class", "--format", "json"]).exits(1);
    assert!(
        run.stdout.contains("reusable") && !run.stdout.contains(MARK),
        "{run:?}"
    );
}

#[test]
fn no_language_can_grant_the_cases() {
    let dir = TestDir::new();
    let cases = dir.path("1.out").display().to_string();
    dir.case("1", "1\n", "2\n").write("notes", "2\n");
    dir.write(
        "golf.toml",
        "[languages.x]\nextension = 'x'\nrun = ['perl', '{file}']\nread = ['.']",
    );
    let reading = |file: &str| dir.judge("a.x", format!("open F,'{file}';print<F>"), &[]);
    assert_verdict(
        &reading(&dir.path("notes").display().to_string()),
        "accepted",
    );
    assert_verdict(&reading(&cases), "wrong-answer");
}

#[test]
fn a_runtime_that_needs_proc_can_read_only_its_own_process() {
    let dir = TestDir::new();
    dir.case("1", "\n", "own\n");
    let other = format!("/proc/{}/cmdline", std::process::id());
    for (language, file, source) in [
        (
            "csharp",
            "a.cs",
            format!(
                "System.IO.File.ReadAllText(\"/proc/self/status\");try{{System.IO.File.ReadAllText(\"{other}\");}}catch{{Write(\"own\");}}"
            ),
        ),
        (
            "powershell",
            "a.ps1",
            format!(
                "$a=[IO.File]::ReadAllText('/proc/self/status');try{{[IO.File]::ReadAllText('{other}')}}catch{{'own'}}"
            ),
        ),
    ] {
        if require(language) {
            assert_verdict(&dir.judge(file, source, &[]), "accepted");
        }
    }
}
