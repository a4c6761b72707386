//! Faults that other judges have shipped, and a program for every verdict.

use crate::support::{TestDir, assert_verdict, require, snapshot};

const BARE: [&str; 2] = ["--tests", "cases"];

fn desk_expecting(answer: &str) -> TestDir {
    let dir = TestDir::new();
    dir.case("cases/1", "input\n", answer);
    dir
}

#[test]
fn hidden_bytes_are_wrong_and_made_visible() {
    let dir = desk_expecting("ok\n");
    for (output, shown) in [
        (r"ok\0\n", r"+ ok\x00"),
        (r"no\rok\n", r"+ no\rok"),
        (r"ok\r", r"+ ok\r"),
        (r"\e[2Jok\n", r"+ \x1b[2Jok"),
        (r"ok\xc2\x9b\n", r"+ ok\u{9b}"),
        (r"ok\xff\n", r"+ ok\xff"),
        (r"\xef\xbb\xbfok\n", r"+ \u{feff}ok"),
    ] {
        dir.write("a.pl", format!("print\"{output}\";warn\"{output}\""));
        for compare in ["lines", "tokens", "unordered", "exact"] {
            let run = dir
                .golf(&["verify", "a.pl", "--tests", "cases", "--compare", compare])
                .exits(1);
            assert!(
                run.stdout.contains("wrong-answer") && run.stdout.contains(shown),
                "{}",
                run.stdout
            );
            assert!(
                !run.stdout.contains(|c: char| c.is_control() && c != '\n'),
                "{:?}",
                run.stdout
            );
        }
    }
}

#[test]
fn cases_saved_in_any_way_give_the_same_verdict() {
    let utf16 = |text: &str| {
        text.encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<u8>>()
    };
    for (name, saved) in [
        ("1.out", b"\xef\xbb\xbfa\nb\n".to_vec()),
        ("1.out", b"a\r\nb\r\n".to_vec()),
        ("1.ans", utf16("\u{feff}a\r\nb\r\n")),
        ("1.OUT", utf16("\u{feff}a\nb\n")),
    ] {
        let dir = TestDir::new();
        dir.write(&format!("cases/{name}"), &saved)
            .write("cases/1.IN", &saved);
        let exact = ["--tests", "cases", "--compare", "exact"];
        assert_verdict(
            &dir.judge(
                "right.pl",
                "print$_ eq\"a\\n\"?\"a\\nb\\n\":''for<>",
                &exact,
            ),
            "accepted",
        );
        assert_verdict(
            &dir.judge("wrong.pl", "print\"a\\n\"", &exact),
            "wrong-answer",
        );
    }
}

#[test]
fn every_verdict_has_a_program_that_earns_it() {
    if !require("c") {
        return;
    }
    let dir = desk_expecting("ok\n");
    for (name, source, verdict) in [
        ("a.pl", "print\"ok  \\r\\n\\n\"", "accepted"),
        ("a.pl", "print'ok';warn'x'x9e6;die", "accepted"),
        ("a.c", "main(){puts(\"ok\");fflush(0);abort();}", "accepted"),
        ("a.pl", "print' ok'", "wrong-answer"),
        ("a.pl", "", "wrong-answer"),
        ("a.pl", "print'no';die", "runtime-error"),
        ("a.c", "main(){*(int*)0=0;}", "runtime-error"),
        ("a.c", "main(){", "compile-error"),
        (
            "a.c",
            "main(){puts(\"ok\");memset(malloc(1<<28),1,1<<28);}",
            "memory-limit",
        ),
        ("a.pl", "print'y'x999 for 1..1e7", "output-limit"),
        ("a.pl", "print'ok',' 'x2e6", "output-limit"),
    ] {
        assert_verdict(
            &dir.judge(name, source, &["--tests", "cases", "--memory-limit", "100"]),
            verdict,
        );
    }
    let sleeper = dir.judge(
        "a.pl",
        "$|=1;print'ok';sleep 30",
        &["--tests", "cases", "--time-limit", "0.3"],
    );
    assert_verdict(&sleeper, "time-limit");
    assert_verdict(
        &dir.judge("a.pl", "print'ok';die", &["--tests", "cases", "--contest"]),
        "runtime-error",
    );
}

#[test]
fn a_missing_language_is_reported_and_never_passes() {
    let dir = desk_expecting("ok\n");
    dir.write(
        "golf.toml",
        "[languages.absent]\nextension = 'abs'\nrun = ['no-such-interpreter', '{file}']\n",
    );
    dir.write("class/a.abs", "").write("class/b.sh", "echo ok");
    let results = dir
        .verify(&["class", "--tests", "cases"])
        .exits(0)
        .results();
    assert_verdict(&results[0], "skipped");
    dir.verify(&["class/a.abs", "--tests", "cases"])
        .is_refused(&["a.abs", "no-such-interpreter"]);
    std::fs::remove_file(dir.path("class/b.sh")).unwrap();
    dir.verify(&["class", "--tests", "cases"])
        .is_refused(&["nothing was judged"]);
}

#[test]
fn large_input_and_output_do_not_deadlock() {
    let dir = TestDir::new();
    let mebibyte = "x".repeat(1 << 20) + "\n";
    dir.case("cases/1", &mebibyte, &mebibyte);
    assert_verdict(
        &dir.judge("never_reads.pl", "print'x'x 2**20", &BARE),
        "accepted",
    );
    assert_verdict(
        &dir.judge("writes_first.pl", "$|=1;print'x'x 2**20;<>", &BARE),
        "accepted",
    );
}

#[test]
fn a_leading_dash_is_not_an_option() {
    let dir = desk_expecting("ok\n");
    dir.write("-v.pl", "-1;print'ok'")
        .write("-h.sh", "--help\necho no");
    dir.golf(&["verify", "--tests", "cases", "--", "-v.pl"])
        .exits(0);
    let record = dir
        .verify(&["--tests", "cases", "--", "-h.sh"])
        .exits(1)
        .result();
    assert_eq!(
        record["failure"]["repeat"],
        "golf verify ./-h.sh --tests cases"
    );
}

#[test]
fn a_character_outside_the_code_page_is_named_and_costs_utf8() {
    let dir = TestDir::new();
    dir.write("in.jelly", "Ḥ€").write("out.jelly", "Ḥ☃");
    let results = dir
        .golf(&["count", "in.jelly", "out.jelly", "--format", "json"])
        .exits(0)
        .results();
    assert_eq!(
        (&results[0]["score"], &results[1]["score"]),
        (&2.into(), &6.into())
    );
    assert!(results[1]["notes"][0].as_str().unwrap().contains("U+2603"));
}

#[test]
fn each_comparison_accepts_and_rejects() {
    for (flags, answer, right, wrong) in [
        (
            "--tolerance=1e-3",
            "1.0 x\n",
            &["1.0005\nx", "1e0 x"][..],
            &["nan x", "inf x", "1.01 x", "1 X", "1", "1 x 0"][..],
        ),
        ("--compare=tokens", "1 2\n", &[" 1\n\n2"], &["12", "1.0 2"]),
        ("--compare=exact", "a\n", &["a\n"], &["a", "a \n", "a\r\n"]),
        (
            "--compare=unordered",
            "a\nb\nb\n",
            &["b\na \nb"],
            &["a\nb", "a\na\nb", "a b b", "a\n\nb\nb"],
        ),
        (
            "--compare=lines",
            "a\n\nb\n",
            &["a \n\t\nb\n\n"],
            &["a\nb", "\na\n\nb"],
        ),
        (
            "--compare=json",
            "{\"a\": [1, 2.0]}",
            &["{'a':(1,2)}"],
            &["{\"a\":[true,2]}", "{\"a\":[1]}", "{"],
        ),
    ] {
        let dir = desk_expecting(answer);
        for (outputs, verdict) in [(right, "accepted"), (wrong, "wrong-answer")] {
            for output in outputs {
                assert_verdict(
                    &dir.judge(
                        "a.pl",
                        format!("print q~{}~=~s/R/\\r/r", output.replace('\r', "R")),
                        &["--tests", "cases", flags],
                    ),
                    verdict,
                );
            }
        }
    }
}

#[test]
fn a_failure_shows_its_input_a_diff_and_a_command_that_repeats_it() {
    let dir = TestDir::new();
    let source = "$_=<>;push@a,'('.($-[0]+1).\", $+[0])\"while/#{1,9}/g;$\"=', ';print\"[@a]\"";
    dir.write("my row.pl", source);
    let run = dir
        .golf(&[
            "verify",
            "my row.pl",
            "--task",
            "obstacles-row",
            "--seed",
            "7",
            "--no-cache",
        ])
        .exits(1);
    snapshot!("failure", run.stdout);
    let command = run
        .stdout
        .lines()
        .find_map(|line| line.trim().strip_prefix("repeat: golf "))
        .unwrap();
    let words = shlex::split(command).unwrap();
    assert_eq!(
        dir.golf(&words.iter().map(String::as_str).collect::<Vec<_>>())
            .exits(1)
            .stdout,
        run.stdout
    );
    let again = dir.judge(
        "my row.pl",
        format!("{source};"),
        &["--task", "obstacles-row"],
    );
    assert_eq!(
        (&again["cases"], &again["failure"]["input"]),
        (&1.into(), &"##########\n".into())
    );
}

#[test]
fn the_repeat_command_has_the_flags_that_affect_the_verdict() {
    let dir = desk_expecting("1\n");
    dir.write("a.pl", "print 2");
    let line = "verify a.pl --tests cases -j 1 --seed random --cold --flags=-l --format json";
    let run = dir.golf(&Vec::from_iter(line.split(' '))).exits(1);
    let results = run.results();
    let repeat = results[0]["failure"]["repeat"].as_str().unwrap();
    let (flags, seed) = repeat.split_once(" --seed ").unwrap();
    assert_eq!(flags, "golf verify a.pl --tests cases --cold --flags=-l");
    assert!(seed.parse::<u64>().is_ok(), "{repeat}");
}

#[test]
fn oversized_files_are_refused_by_name() {
    let dir = desk_expecting("ok\n");
    dir.write("big.pl", "#".repeat((1 << 20) + 1))
        .write("fits.pl", format!("print'ok'{}", "#".repeat((1 << 20) - 9)));
    dir.verify(&["big.pl", "--tests", "cases"])
        .is_refused(&["big.pl", "1 MiB"]);
    dir.verify(&["fits.pl", "--tests", "cases"]).exits(0);
    std::fs::File::create(dir.path("cases/1.in"))
        .unwrap()
        .set_len((256 << 20) + 1)
        .unwrap();
    dir.verify(&["fits.pl", "--tests", "cases"])
        .is_refused(&["1.in", "256 MiB"]);
}

#[test]
fn a_tolerance_that_lost_its_minus_sign_applies_with_a_warning() {
    let dir = desk_expecting("1\n");
    dir.write("a.pl", "print 500")
        .case("tasks/t/cases/1", "", "1\n");
    let given = dir.verify(&["a.pl", "--tests", "cases", "--tolerance", "1e6"]);
    assert!(given.exits(0).stderr.contains("did you mean 1e-6?"));
    assert_eq!(
        dir.verify(&["a.pl", "--tolerance", "1e-6"]).exits(1).stderr,
        ""
    );
    dir.write("tasks/t/task.toml", "absolute_tolerance = 1e9");
    let warning = dir.verify(&["a.pl"]).exits(0).stderr;
    assert!(warning.contains("task.toml: a tolerance of 1e9") && warning.contains("1e-9?"));
}
