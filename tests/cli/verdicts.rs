//! Under default settings, a verdict is what a plain run gives, and never depends on luck or on the cache.

use serde_json::{Value, json};

use crate::support::{TestDir, assert_verdict, require};

/// A course whose only task has these settings and these cases.
fn task<I: ToString, O: ToString>(
    settings: &str,
    cases: impl IntoIterator<Item = (I, O)>,
) -> TestDir {
    let dir = TestDir::new();
    dir.write("tasks/t/task.toml", settings);
    for (number, (input, output)) in (1..).zip(cases) {
        dir.case(
            &format!("tasks/t/cases/{number}"),
            input.to_string(),
            output.to_string(),
        );
    }
    dir
}

const JSON: &str = "input = 'json'";

#[track_caller]
fn assert_mentions(record: &Value, words: &str) {
    assert!(
        record["message"]
            .as_str()
            .unwrap_or_default()
            .contains(words),
        "{record:#}"
    );
}

#[test]
fn work_that_an_earlier_case_did_saves_no_stack() {
    if require("python") {
        let dir = task(
            "",
            (1..=20).map(|at| (format!("{}\n", if at == 4 { 992 } else { at }), "ok")),
        );
        let source = "import re\nf=lambda n:f(n-1)if n else re.sub('(a|b)+','ok','ab')\nprint(f(int(input())))";
        assert_verdict(&dir.judge("a.py", source, &[]), "runtime-error");
        let dir = task(
            JSON,
            (1..=20)
                .map(|at| ([if at == 4 { 992 } else { at }], "\"ok\""))
                .map(|(n, ok)| (json!(n), ok)),
        );
        let function = "import re\nf=lambda n:f(n-1)if n else re.sub('(a|b)+','ok','ab')";
        assert_verdict(&dir.judge("a.py", function, &[]), "runtime-error");
    }
    if require("javascript") {
        let sums = |deep: u64| {
            let inputs = (1..=200).map(move |at| if at == 151 { deep } else { at + 300 });
            task(JSON, inputs.map(|n| (json!([n]), n * (n + 1) / 2)))
        };
        assert_verdict(
            &sums(14_000).judge("a.js", "f=n=>n&&n+f(n-1)", &[]),
            "runtime-error",
        );
        assert_verdict(
            &sums(3000).judge("a.js", "f=n=>n&&n+f(n-1)", &[]),
            "accepted",
        );
    }
}

#[test]
fn a_function_recurses_as_deep_as_in_plain_python() {
    for (language, file) in [("python", "a.py"), ("python2", "a.py2")] {
        for (n, verdict) in [(998, "accepted"), (999, "runtime-error")] {
            if require(language) {
                let dir = task(JSON, [(json!([3]), 6), (json!([n]), n * (n + 1) / 2)]);
                assert_verdict(&dir.judge(file, "f=lambda n:n and n+f(n-1)", &[]), verdict);
            }
        }
    }
}

#[test]
fn a_program_that_depends_on_hash_order_fails_under_every_seed() {
    if !require("python") {
        return;
    }
    let words = |at: usize| {
        if at.is_multiple_of(5) {
            json!(["a", "b"])
        } else {
            json!(["a"])
        }
    };
    let function = task(JSON, (0..100).map(|at| (json!([words(at)]), words(at))));
    let program = task("", [("a b\n", "a b")]);
    for seed in ["0", "1", "2", "3"] {
        assert_verdict(
            &function.judge("a.py", "lambda a:[*{*a}]", &["--seed", seed]),
            "wrong-answer",
        );
        let judge = || program.judge("a.py", "print(*{*input().split()})", &["--seed", seed]);
        let record = judge();
        assert_verdict(&record, "wrong-answer");
        assert_mentions(&record, "flaky: it passed");
        assert_eq!(judge()["failure"], record["failure"]);
    }
    assert_verdict(
        &function.judge("a.py", "lambda a:sorted({*a})", &[]),
        "accepted",
    );
}

#[test]
fn a_lucky_acceptance_is_not_served_from_the_cache() {
    if !require("c") {
        return;
    }
    let dir = task("", [("", "1")]);
    let by_address = "main(){int a;printf(\"%ld\",(long)&a>>12&1);}";
    let records = Vec::from_iter((0..6).map(|_| dir.judge("a.c", by_address, &[])));
    let flaky = records
        .iter()
        .filter(|it| it["flaky"]["passed"].as_u64() > Some(0));
    assert!(flaky.count() >= 4, "{records:#?}");
    assert!(records.iter().all(|it| it["cached"] == false));
}

#[test]
fn the_cache_follows_a_library_that_is_installed_or_removed() {
    if !require("python") {
        return;
    }
    let dir = task("", [("1\n", "1")]);
    // The toolchain's fingerprint does not cover the contents of its installation.
    let made = std::process::Command::new("python3")
        .args(["-m", "venv", "--without-pip", "venv"])
        .current_dir(dir.path(""))
        .status();
    assert!(made.unwrap().success());
    dir.write(
        "golf.toml",
        "[languages.python]\nrun = ['venv/bin/python3', '{file}']",
    );
    let version = dir
        .path("venv/lib")
        .read_dir()
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    let library = version.join("site-packages/m.py");
    let judge = || dir.judge("a.py", "import m\nprint(input())", &[]);
    assert_verdict(&judge(), "runtime-error");
    std::fs::write(&library, "").unwrap();
    assert_verdict(&judge(), "accepted");
    assert_eq!(judge()["cached"], true);
    std::fs::remove_file(&library).unwrap();
    assert_verdict(&judge(), "runtime-error");
}

#[test]
fn no_rejection_is_cached() {
    let dir = task("", [("1\n", "1")]);
    for source in ["print 2", "die", "1 1"] {
        let cached = || dir.judge("a.pl", source, &[])["cached"].clone();
        assert_eq!([cached(), cached()], [false, false]);
    }
}

#[test]
fn an_input_is_given_as_its_file_has_it_and_else_with_a_final_newline() {
    let dir = task("", [("1\n2", "3"), ("4\n5", "9")]);
    let exact = dir.judge("a.pl", "print eval join('',<>)=~y/\\n/+/r", &[]);
    assert_verdict(&exact, "accepted");
    assert!(exact["convention"].is_null());
    let added = dir.judge("b.pl", "print eval join('',<>)=~y/\\n/+/r.0", &[]);
    assert_verdict(&added, "accepted");
    assert_eq!(
        added["convention"]["settings"],
        json!({"final_newline": true})
    );
    assert!(
        dir.golf(&["verify", "b.pl"])
            .stdout
            .contains("final newline")
    );
    for file in ["a.pl", "b.pl"] {
        dir.golf(&["run", file, "-i", "tasks/t/cases/1.in"])
            .exits(0);
    }
    // It needs the newline on one case, and its absence on the other.
    let mixed = "$_=join'',<>;print/^1/?/\\n$/?3:0:/5\\z/?9:0";
    assert_verdict(&dir.judge("c.pl", mixed, &[]), "wrong-answer");
}

#[test]
fn a_case_in_another_encoding_is_named_as_the_cause() {
    for (expected, cause) in [
        (&b"a\0b\0c\0"[..], "UTF-16"),
        (b"CAF\xc9", "Windows-1252"),
        ("CAFE\u{301}".as_bytes(), "decomposed"),
    ] {
        let dir = TestDir::new();
        dir.case("tasks/t/cases/1", "\n", expected);
        let source = if cause == "UTF-16" {
            "print'abc'"
        } else {
            "print'CAFÉ'"
        };
        let record = dir.judge("a.pl", source, &[]);
        assert_verdict(&record, "wrong-answer");
        assert_mentions(&record, cause);
    }
}

#[test]
fn cases_that_are_named_in_another_way_are_judged_or_named() {
    for folder in ["tasks/t/cases", "."] {
        for (input, answer) in [
            ("2.in.txt", "2.out.txt"),
            ("in2.txt", "ans2.txt"),
            ("2.in", "2.expected"),
            ("2.inp", "2.sol"),
            ("in2.txt", "x"),
        ] {
            let dir = TestDir::new();
            dir.case(&format!("{folder}/1"), "1\n", "1")
                .write(&format!("{folder}/{input}"), "2\n")
                .write(&format!("{folder}/{answer}"), "2");
            let run = dir.write("a.pl", "print 1").verify(&["a.pl"]);
            match answer {
                "2.sol" | "x" => assert!(run.stderr.contains(input), "{run:?}"),
                _ => assert_verdict(&run.result(), "wrong-answer"),
            }
        }
    }
}

#[test]
fn a_key_of_the_task_below_the_pars_is_an_error() {
    for key in ["time_limit", "cases", "memory_limit"] {
        let dir = task(
            &format!("[par]\nperl = 9\nfuture = 3\n{key} = 1"),
            [("1", "1")],
        );
        dir.write("a.pl", "print 1").verify(&["a.pl"]).is_refused(&[
            "task.toml: line 4",
            key,
            "[par]",
        ]);
    }
}

#[test]
fn the_public_java_class_runs() {
    if require("java") {
        let class = |head: &str, text: &str| {
            format!("{head}{{public static void main(String[]a){{System.out.print({text});}}}}")
        };
        let dir = task("", [("\n", "1")]);
        for source in [
            class("class Doubler", "2") + &class("public class Solution", "1"),
            class("class Z", "1") + &class("class A", "2"),
        ] {
            assert_verdict(&dir.judge("a.java", source, &[]), "accepted");
        }
    }
}

#[test]
fn an_output_format_may_not_do_the_work() {
    if !["python", "javascript", "sed"].into_iter().all(require) {
        return;
    }
    let free = "input = 'json'\nfree = true";
    let flatten = task(
        free,
        [
            ("[[1,[2,3]]]", "[1,2,3]"),
            ("[[[4],[[5]],6]]", "[4,5,6]"),
            ("[[7,8]]", "[7,8]"),
            ("[[[9,[10]]]]", "[9,10]"),
        ],
    );
    let digits = task(
        free,
        [
            ("[123]", "[1,2,3]"),
            ("[40]", "[4,0]"),
            ("[7]", "[7]"),
            ("[9081]", "[9,0,8,1]"),
        ],
    );
    for (dir, file, source, verdict) in [
        (&flatten, "a.py", "str", "wrong-answer"),
        (&flatten, "a.py", "repr", "wrong-answer"),
        (&flatten, "a.js", "JSON.stringify", "wrong-answer"),
        (&flatten, "a.js", "a=>a.flat(1/0)", "accepted"),
        (&digits, "a.sed", "", "wrong-answer"),
        (&digits, "a.py", "str", "wrong-answer"),
        (&digits, "a.sed", "s/./& /g", "accepted"),
        (&digits, "a.py", "lambda n:[*map(int,str(n))]", "accepted"),
    ] {
        assert_verdict(&dir.judge(file, source, &[]), verdict);
    }
    let declared = ["--form", "function", "--result-as", "joined"];
    assert_verdict(&digits.judge("a.py", "str", &declared), "wrong-answer");
}

#[test]
fn every_kind_of_number_is_a_number() {
    let dir = task(JSON, [("[1]", "0.5"), ("[18]", "9")]);
    for (language, file, source) in [
        (
            "python",
            "a.py",
            "from fractions import*\nlambda n:Fraction(n,2)",
        ),
        (
            "python",
            "a.py",
            "from decimal import*\nlambda n:Decimal(n)/2",
        ),
        (
            "python2",
            "a.py2",
            "from fractions import*\nlambda n:Fraction(n,2)",
        ),
        ("ruby", "a.rb", "->n{n/2r}"),
    ] {
        if require(language) {
            assert_verdict(&dir.judge(file, source, &[]), "accepted");
        }
    }
}

#[test]
fn a_generator_must_follow_its_seed() {
    for (generator, cause) in [
        ("print int rand 1e6", "two different inputs"),
        ("print 5", "ignores its seed"),
    ] {
        let dir = task("cases = 20", [("1\n", "1")]);
        dir.write("reference/t/solve.pl", "print<>")
            .write("reference/t/generate.pl", generator);
        dir.write("a.pl", "print<>")
            .verify(&["a.pl"])
            .is_refused(&["generate.pl", cause]);
    }
}

#[test]
fn a_rejected_program_never_has_full_points() {
    let groups = "cases = 20\ngroups = [{name = '1', points = 3}, {name = '2', points = 7}]";
    let dir = task(groups, [("1\n", "1"), ("2\n", "2")]);
    dir.write("reference/t/solve.pl", "print<>")
        .write("reference/t/generate.pl", "print pop");
    let record = dir.judge("a.pl", "print<>%5", &[]);
    assert_verdict(&record, "wrong-answer");
    assert_eq!([&record["points"], &record["max_points"]], [7, 10]);
}

#[test]
fn a_task_can_forbid_uncounted_text_and_other_forms() {
    let dir = task(
        "forbid = ['other-forms', 'header', 'footer', 'flags']",
        [("1\n", "2")],
    );
    assert_verdict(&dir.judge("a.pl", "print<>*2", &[]), "accepted");
    for (source, setting, cause) in [
        ("f()", "--header=sub f{print<>*2}", "no header"),
        ("", "--footer=print<>*2", "no footer"),
        ("$_*=2", "--flags=-p", "no flags"),
        ("print 2*pop", "--form=args", "no other way"),
    ] {
        let record = dir.judge("a.pl", source, &[setting]);
        assert_verdict(&record, "compile-error");
        assert_mentions(&record, cause);
    }
}

#[test]
fn a_program_without_a_task_is_packed_only_if_it_will_behave_the_same() {
    let repeated = |line: &str| line.repeat(30);
    let javascript = repeated("console.log('one two three');");
    let perl = repeated("print'one two three';");
    for (language, file, by, safe, unsafe_parts) in [
        (
            "javascript",
            "a.js",
            "bytes",
            format!("{javascript}(()=>{{return 1}})()"),
            &[";if(1){return}", ";console.log(typeof Y)"][..],
        ),
        (
            "perl",
            "a.pl",
            "chars",
            perl,
            &["main() unless caller;sub main{print 1}"],
        ),
    ] {
        let dir = TestDir::new();
        let packer = |source: &str| {
            let args = [
                "pack", file, "--by", by, "--budget", "1", "--format", "json",
            ];
            dir.write(file, source).golf(&args).result()["packer"].clone()
        };
        if require(language) {
            assert!(packer(&safe).is_string());
            for part in unsafe_parts {
                assert!(packer(&format!("{safe}{part}")).is_null(), "{part}");
            }
        }
    }
}
