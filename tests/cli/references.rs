//! Tests of the programs in a course's own reference, and of the judge's `--verbose` messages.

use crate::support::{TestDir, assert_verdict, require};

/// A course whose task is to print the difference of two numbers.
fn course() -> TestDir {
    let dir = TestDir::new();
    let groups = "[[groups]]\nname = 'up'\npoints = 30\n[[groups]]\nname = 'down'\npoints = 70\n";
    dir.write(
        "tasks/t/task.toml",
        format!("values = ['a', 'b']\ncases = 20\n{groups}"),
    )
    .case("tasks/t/cases/1", "5 3\n", "2\n")
    .write("reference/t/solve.pl", "<>=~/ /;print $`-$',$/")
    .write("reference/t/validate.pl", "exit(<>!~/^\\d+ \\d+$/)")
    .write("reference/t/generate.pl", "$_=pop;print 100+$_,' ',110,$/")
    .write(
        "reference/t/print-values.pl",
        "<>=~/ /;print qq({\"b\":$',\"a\":$`})",
    )
    .write(
        "reference/t/print-group.pl",
        "<>=~/ /;print $`<$'?'up':'down'",
    )
    .write(
        "reference/t/print-exhaustive.pl",
        "for$a(0..2){print qq($a $_\\n\\0)for 0..2}",
    );
    dir
}

#[test]
fn a_reference_names_the_values_of_a_text() {
    let dir = course();
    // Only `print-values` has the role, so a file named `values` is an ordinary helper.
    dir.write("reference/t/values.pl", "die");
    let record = dir.judge("a.pl", "sub{$_[0]-$_[1]}", &["--form", "function"]);
    assert_verdict(&record, "accepted");
    assert_eq!(record["cases"], 21);
    let swapped = ["--form", "args", "--takes", "b,a"];
    assert_verdict(&dir.judge("a.pl", "print pop()-pop", &swapped), "accepted");
    dir.write("reference/t/print-values.pl", "print 'no'");
    dir.verify(&["a.pl", "--form", "args"])
        .is_refused(&["print-values.pl is broken"]);
}

#[test]
fn generated_cases_earn_points_by_their_group() {
    let dir = course();
    let record = dir.judge("a.pl", "<>=~/ /;print abs$`-$'", &[]);
    assert_eq!(
        (&record["points"], &record["max_points"]),
        (&70.into(), &100.into())
    );
    dir.write("reference/t/print-group.pl", "print 'sideways'");
    dir.verify(&["a.pl"])
        .is_refused(&["print-group.pl is broken", "sideways"]);
}

#[test]
fn exhaustive_and_simpler_inputs_come_from_the_reference() {
    let (dir, source) = (course(), "<>=~/ /;print $`==2?9:$`-$'");
    assert_eq!(
        dir.judge("a.pl", "<>=~/ /;print $`-$'", &["--exhaustive"])["cases"],
        30
    );
    assert_verdict(&dir.judge("a.pl", source, &[]), "accepted");
    let record = dir.judge("a.pl", source, &["--exhaustive"]);
    assert_eq!(record["failure"]["input"], "2 0\n");
    dir.write("reference/t/print-simpler.pl", "print qq(77 7\\n\\0)");
    assert_eq!(
        dir.judge("b.pl", "print 2", &[])["failure"]["input"],
        "77 7\n"
    );
    dir.write("reference/t/print-exhaustive.pl", "print qq(1 1\\n)");
    dir.verify(&["a.pl", "--exhaustive"])
        .is_refused(&["print-exhaustive.pl", "NUL"]);
}

#[test]
fn an_object_is_passed_by_name_and_a_malformed_case_is_blamed_itself() {
    let dir = TestDir::new();
    dir.case("tasks/t/cases/1", r#"{"a":5,"b":3}"#, "2").case(
        "tasks/t/cases/2",
        r#"{"b":3,"a":9}"#,
        "6",
    );
    for names in ["values = ['a', 'b']", ""] {
        dir.write("tasks/t/task.toml", format!("input = 'json'\n{names}"));
        assert_verdict(&dir.judge("a.pl", "sub{$_[0]-$_[1]}", &[]), "accepted");
    }
    for (case, place) in [("2", "published case 2"), ("1", "1.in")] {
        let run = dir
            .write(&format!("tasks/t/cases/{case}.in"), "[5,")
            .verify(&["a.pl"]);
        run.is_refused(&[place, "not JSON"]);
        assert!(!run.stderr.contains("a.pl"), "{}", run.stderr);
    }
}

#[test]
fn verbose_says_why_a_program_ran_cold() {
    if !require("python") {
        return;
    }
    let dir = course();
    let said = |source: &str, flags: &[&str]| {
        let args = [&["a.py", "--verbose"], flags].concat();
        dir.write("a.py", source).verify(&args).exits(0).stderr
    };
    let right = "print(eval(input().replace(' ','-')))";
    let first = said(right, &[]);
    assert!(
        first.contains("a.py: running it on 21 cases") && !first.contains("cold"),
        "{first}"
    );
    assert!(said(right, &[]).contains("in the cache"));
    assert!(said(right, &["--cases", "2"]).contains("ran cold, as its cases are too few"));
    assert!(said(&format!("{right}#inspect"), &["--cases", "9"]).contains("`inspect`"));
    assert_eq!(dir.verify(&["a.py"]).stderr, "");
}
