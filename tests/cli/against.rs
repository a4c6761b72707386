//! Checks on inferred inputs: `verify --against`, a task's `solve`, the answers of a post, `compare`, `shrink` and `pack`.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Run, TestDir, assert_verdict, repository, require, snapshot};

const LEAP: &str = "y=int(input())\nprint(int(y%4==0 and(y%100!=0 or y%400==0)))";
const SLIDE: &str =
    "lambda n,s:(n[0]*s+n[-s*(s<0):]+n[-1]*-s)[:len(n)]if s>0else(n+n[-1]*-s)[-len(n):]";

fn task(settings: &str, cases: &[(&str, &str)]) -> TestDir {
    let dir = TestDir::new();
    dir.write("tasks/t/task.toml", settings);
    for (number, (input, output)) in (1..).zip(cases) {
        dir.case(
            &format!("tasks/t/cases/{number}"),
            format!("{input}\n"),
            format!("{output}\n"),
        );
    }
    dir
}

/// The largest of some numbers, of which the cases have none that are all negative.
fn largest() -> TestDir {
    let dir = task(
        "",
        &[("3\n5 -1 4", "5"), ("1\n7", "7"), ("4\n-2 2 9 1", "9")],
    );
    dir.write("right.pl", "<>;($m)=sort{$b-$a}split' ',<>;print$m")
        .write("wrong.pl", "<>;$m=$_>$m?$_:$m for split' ',<>;print$m+0");
    dir
}

fn slide() -> TestDir {
    let cases = [
        (r#"["48327", 2]"#, r#""44483""#),
        (r#"["905", -1]"#, r#""055""#),
        (r#"["1", 0]"#, r#""1""#),
        (r#"["61842", 7]"#, r#""66666""#),
    ];
    let dir = task("input = 'json'\nfree = true", &cases);
    dir.write("a.py", SLIDE);
    dir
}

#[test]
fn the_smallest_input_on_which_they_differ_is_shown_and_repeats() {
    let dir = largest();
    let run = || {
        dir.golf(&[
            "verify",
            "wrong.pl",
            "--against",
            "right.pl",
            "--cases=100",
            "--no-cache",
        ])
        .exits(1)
        .stdout
    };
    snapshot!("verify_against", run());
    let record = dir
        .verify(&["wrong.pl", "--against=right.pl", "--seed=5", "--cases=100"])
        .exits(1)
        .result();
    assert_verdict(&record, "accepted");
    assert_eq!(
        record["against"]["difference"]["failure"]["input"],
        "1\n-1\n"
    );
}

#[test]
fn programs_that_differ_only_on_invalid_inputs_agree() {
    if !require("python") {
        return;
    }
    let dir = largest();
    // This one goes by the count, and the other by the line.
    dir.write(
        "a.py",
        "n=int(input());print(max(map(int,input().split()[:n])))",
    );
    let agreement = |file| {
        dir.verify(&[file, "--against=a.py", "--cases=100"])
            .exits(0)
            .result()["against"]
            .clone()
    };
    assert!(agreement("right.pl")["inputs"].as_u64().unwrap() > 80);
    dir.write(
        "reference/t/validate.pl",
        "<>;exit(<>=~/^(-\\S+\\s)+$/?1:0)",
    );
    assert_eq!(agreement("wrong.pl")["difference"], Value::Null);

    dir.write("a.py", "print(5)");
    dir.golf(&["verify", "right.pl", "--against=a.py"])
        .is_refused(&["a.py cannot be trusted", "wrong-answer"]);
}

#[test]
fn two_languages_are_compared_through_their_own_conventions() {
    if !require("python") || !require("javascript") {
        return;
    }
    let dir = task(
        "input = 'json'\nfree = true\nkind = 'decision'",
        &[
            ("[4, 8]", "true"),
            ("[3, 7]", "false"),
            ("[9, 3]", "false"),
            ("[5, 25]", "true"),
            ("[2, 9]", "false"),
        ],
    );
    dir.write("a.py", "a=int(input());print(int(input())%a==0)");
    let difference = |source| {
        dir.judge("b.js", source, &["--against=a.py", "--cases=100"])["against"]["difference"]
            .clone()
    };
    assert_eq!(difference("b=>a=>b%a"), Value::Null);
    assert_eq!(
        difference("b=>a=>b%a||a==b")["failure"]["input"],
        "[1, 1]\n"
    );
}

#[test]
fn a_task_with_solve_and_no_generator_gives_a_warning_that_shows_no_secret() {
    let dir = largest();
    dir.write("reference/t/solve.pl", dir.read("right.pl"));
    let run = dir.golf(&["verify", "wrong.pl", "--cases=50"]).exits(0);
    assert!(
        run.stdout.contains("warning: it differs from")
            && run.stdout.contains("may be outside the challenge"),
        "{run:?}"
    );
    assert_eq!(
        dir.verify(&["wrong.pl", "--cases=0"]).result()["against"],
        Value::Null
    );

    let dir = task("", &[("ab", "ab"), ("b", "b")]);
    dir.case("tasks/t/cases/secret/1", "XYZ\n", "XYZ\n")
        .write("reference/t/solve.pl", "print<>");
    dir.write("a.pl", "$_=<>;print/[XYZ]/&&!/^XYZ$/?0:$_");
    dir.golf(&["verify", "a.pl", "--cases=50", "-o", "report.json"])
        .exits(0);
    assert!(dir.read("report.json").contains("\"difference\": null"));
    assert!(
        dir.golf(&["verify", "a.pl", "--cases=50"])
            .stdout
            .contains("it differs")
    );
}

#[test]
fn an_answer_that_disagrees_with_most_others_is_named() {
    let dir = largest();
    let sources = [
        dir.read("right.pl"),
        dir.read("wrong.pl"),
        "<>;print+(sort{$a-$b}split' ',<>)[-1]".into(),
        "use List::Util max;<>;print max split' ',<>".into(),
    ];
    let post = sources
        .map(|it| format!("# Perl, {} bytes\n\n    {it}\n\n", it.len()))
        .concat();
    let results = dir
        .write("answers.md", post)
        .verify(&["answers.md", "--cases=60"])
        .exits(0)
        .results();
    let against = Vec::from_iter(results.iter().map(|it| it["against"]["with"].clone()));
    assert_eq!(
        json!(against),
        json!([null, "3 of the 3 other answers", null, null])
    );
    assert_eq!(
        results[1]["against"]["difference"]["failure"]["input"],
        "1\n-1\n"
    );
}

#[test]
fn compare_finds_a_difference_that_four_cases_miss() {
    if !require("python") {
        return;
    }
    let dir = slide();
    dir.write("b.py", "lambda n,s:(n[0]*s+n[s<0:]+n[-1])[:len(n)]");
    for pair in [["a.py", "b.py"], ["b.py", "a.py"]] {
        let run = dir
            .golf(&["compare", pair[0], pair[1], "--cases=100"])
            .exits(1);
        assert!(
            run.stdout.contains("They differ on an inferred input") && run.stdout.contains(", -2]"),
            "{run:?}"
        );
    }
    let same = dir
        .golf(&["compare", "a.py", "a.py", "--cases=20"])
        .exits(0)
        .stdout;
    assert!(
        same.contains("were inferred") && !same.contains("both are right"),
        "{same}"
    );
}

#[test]
fn an_input_on_which_the_trusted_function_fails_or_keeps_state_spoils_no_other() {
    if !require("python") {
        return;
    }
    let dir = task(
        "input = 'json'\nentry = 'f'",
        &[("[10]", "20"), ("[31]", "62"), ("[700]", "1400")],
    );
    let trusted = "seen=[]\ndef f(n):\n while n==3:pass\n 1/(n-5)\n m=len(seen)\n if n==7:seen.append(n)\n return 2*n+m";
    // Every source has the constants 3 and 5, so that the same inputs are inferred with and without the failures.
    dir.write(
        "trusted.py",
        trusted.replace("while n==3:pass\n 1/(n-5)", "3,5"),
    );
    let against = |source, code| {
        let args = ["a.py", "--against=trusted.py", "--cases=200"];
        dir.write("a.py", source).verify(&args).exits(code).result()["against"].clone()
    };
    let inputs = |source: &str| against(source.to_owned(), 0)["inputs"].as_u64().unwrap();
    let all = inputs("f=lambda n:2*n+3*0*5");
    dir.write("trusted.py", trusted);
    assert_eq!(inputs("f=lambda n:2*n*(3!=n!=5)+0"), all - 2);
    for wrong in ["4", "6", "8"] {
        let agreement = against(format!("f=lambda n:2*n*(n!={wrong})"), 1);
        assert_eq!(
            agreement["difference"]["failure"]["input"],
            format!("[{wrong}]\n")
        );
    }
}

/// What Python prints for this code.
fn python(code: &str) -> String {
    Run::of(Command::new("python3").args(["-c", code]))
        .exits(0)
        .stdout
}

#[test]
fn shrink_keeps_the_400_year_rule_unless_the_cases_are_all_that_matters() {
    if !require("python") {
        return;
    }
    let years = (0..150)
        .map(|it| 1601 + it * 37 % 1400)
        .filter(|year| year % 400 != 0);
    let cases = Vec::from_iter(years.map(|year| {
        (
            year.to_string(),
            u8::from(year % 4 == 0 && year % 100 != 0).to_string(),
        )
    }));
    let dir = task(
        "",
        &Vec::from_iter(cases.iter().map(|(year, is_leap)| (&**year, &**is_leap))),
    );
    let wrong_years = |flag| {
        let source = dir
            .write("a.py", LEAP)
            .golf(&["shrink", "a.py", "--budget=4", flag])
            .exits(0)
            .stdout;
        assert!(source.len() < LEAP.len());
        python(&format!(
            "import calendar\nprint(sum(exec({source:?},{{'input':lambda:str(y),'print':(o:=[]).append}})or str(o[0])!=str(+calendar.isleap(y))for y in range(1,4000)))"
        ))
    };
    assert_eq!(wrong_years("--no-pack"), "0\n");
    assert_ne!(wrong_years("--cases-only"), "0\n");
}

#[test]
fn shrink_keeps_what_happens_beyond_the_range_of_the_cases() {
    if !require("python") {
        return;
    }
    let record = slide()
        .golf(&["shrink", "a.py", "--budget=5", "--format=json"])
        .exits(0)
        .result();
    assert_eq!(record["cases"], 4);
    let source = record["source"].as_str().unwrap();
    let check = format!(
        "f={SLIDE}\ng={source}\nprint(all(f(n,s)==g(n,s)for n in['29608','7','31']for s in range(-9,9)))"
    );
    assert_eq!(python(&check), "True\n", "{source}");
}

#[test]
fn shrink_keeps_a_sort_that_only_the_first_hash_seed_makes_needless() {
    if !require("python") {
        return;
    }
    // The published case shows no order, and under the first seed this set happens to be sorted.
    let dir = task("input = 'json'\nentry = 'f'", &[("[0]", "[]")]);
    let rule = "[[shrink.python]]\nfrom = 'sorted({LIST})'\nto = '[*{LIST}]'\nodds = 'safe'";
    dir.write("a.py", r#"f=lambda n:sorted({"cow","bee"})*n"#)
        .write("rules.toml", rule);
    let args = [
        "shrink",
        "a.py",
        "--budget=3",
        "--cases=40",
        "--rules=rules.toml",
    ];
    let source = dir.golf(&args).exits(0).stdout;
    assert!(source.contains("sorted"), "{source}");
}

#[test]
fn a_program_for_node_still_runs_in_node() {
    if !require("javascript") {
        return;
    }
    let dir = task("", &[("2", "4"), ("21", "42")]);
    let in_node = |file: &std::path::Path, input: &std::path::Path| {
        Run::of(
            Command::new("node")
                .arg(file)
                .stdin(std::fs::File::open(input).unwrap()),
        )
        .exits(0)
        .stdout
    };
    dir.write("a.js", "console.log(require(\"fs\").readFileSync(0) * 2)");
    dir.golf(&["shrink", "a.js", "--budget=2", "-o", "b.js"])
        .exits(0);
    assert!(dir.read("b.js").len() < dir.read("a.js").len());
    assert_eq!(
        in_node(&dir.path("b.js"), &dir.path("tasks/t/cases/2.in")),
        "42\n"
    );

    // The course has one program for Node. The others are for V8's shell, so they may use nothing of Node's.
    let cannon = std::fs::read(repository().join("golfed/cannon/loops.js")).unwrap();
    let moves = in_node(
        &dir.write("cannon.js", cannon).path("cannon.js"),
        &repository().join("tasks/cannon/cases/1.in"),
    );
    assert_eq!(moves.lines().count(), 17);
    let files = walkdir::WalkDir::new(repository().join("golfed"))
        .into_iter()
        .flatten()
        .map(|it| it.into_path());
    for file in files.filter(|it| {
        it.extension().is_some_and(|it| it == "js") && !it.ends_with("cannon/loops.js")
    }) {
        let source = std::fs::read_to_string(&file).unwrap();
        assert!(
            !["require", "process", "Buffer", "alert", "prompt"]
                .iter()
                .any(|it| source.contains(it)),
            "{file:?}"
        );
    }
}

#[test]
fn shrink_runs_the_exhaustive_set_of_a_task_that_has_no_generator() {
    let dir = task("", &[("2", "4"), ("21", "42")]);
    dir.write("reference/t/solve.pl", "print<>*2")
        .write(
            "reference/t/print-exhaustive.pl",
            r#"print"$_\n\0"for 1..30"#,
        )
        .write("a.pl", "print( <> * 2 )");
    let run = dir.golf(&[
        "shrink",
        "a.pl",
        "--budget=1",
        "--exhaustive",
        "--format=json",
    ]);
    assert_eq!(run.exits(0).result()["evidence"]["exhaustive"], 30);
}

#[test]
fn a_comparison_that_could_not_be_made_is_no_success() {
    let dir = task("", &[("2", "4"), ("21", "42")]);
    dir.write("reference/t/validate.pl", "exit(<> !~ /^21?$/)")
        .write("a.pl", "print<>*2")
        .write("b.pl", "print 2*<>");
    let run = dir.golf(&["verify", "a.pl", "--against", "b.pl"]).exits(2);
    assert!(run.stderr.contains("not compared with b.pl"), "{run:?}");
}
