//! `golf compare`

use serde_json::{Value, json};

use crate::board::{LONG, MISSING_LANGUAGE, SHORT, WRONG, course, fields};
use crate::support::{TestDir, repository, require, snapshot};

#[track_caller]
fn compare(dir: &TestDir, sources: [&str; 2], args: &[&str], code: i32) -> Value {
    dir.write("a.pl", sources[0]).write("b.pl", sources[1]);
    let args = [&["compare", "a.pl", "b.pl", "--format", "json"], args].concat();
    dir.golf(&args).exits(code).json()
}

#[test]
fn two_right_programs_agree() {
    if !require("perl") {
        return;
    }
    let report = compare(&course(), [LONG, SHORT], &["--cases=20"], 0);
    let inferred = report["inferred"].as_u64().unwrap();
    assert!(inferred > 10);
    let results = report["results"].as_array().unwrap();
    assert_eq!(
        fields(results, &["score", "verdict"]),
        json!([[16, "accepted"], [9, "accepted"]])
    );
    assert_eq!(
        fields(&[report], &["saved", "agree", "cases"]),
        json!([[7, true, 3 + inferred]])
    );
}

#[test]
fn a_difference_is_shown_with_who_is_right() {
    if !require("perl") {
        return;
    }
    let dir = course();
    let difference = compare(&dir, ["print<>+1", SHORT], &[], 1)["difference"].take();
    assert_eq!(
        [&difference["a"]["got"], &difference["b"]["got"]],
        ["3", "4"]
    );
    assert_eq!(
        fields(&[difference], &["input", "expected", "right"]),
        json!([["2\n", "4\n", "b"]])
    );
    snapshot!(
        "compare_text",
        dir.golf(&["compare", "a.pl", "b.pl"]).exits(1).stdout
    );
    assert_eq!(
        compare(&dir, ["print<>+1", WRONG], &[], 1)["difference"]["right"],
        "neither"
    );
    let alike = compare(&dir, [WRONG, "print\"2 \\n\""], &[], 1);
    assert_eq!(fields(&[alike], &["agree", "cases"]), json!([[true, 3]]));
}

#[test]
fn the_input_is_made_small() {
    if !require("perl") {
        return;
    }
    let right =
        std::fs::read_to_string(repository().join("golfed/obstacles-row/regex.pl")).unwrap();
    let blind = right.replace("<>", "<>=~s/#{7}/......./r");
    let args = ["--task", "obstacles-row", "--cases", "200"];
    let difference = compare(&TestDir::new(), [&right, &blind], &args, 1)["difference"].take();
    assert_eq!(
        fields(&[difference], &["input", "right"]),
        json!([["#######\n", "a"]])
    );
}

#[test]
fn a_free_format_is_no_difference_even_between_wrong_answers() {
    if !require("perl") {
        return;
    }
    let (dir, args) = (TestDir::new(), ["--task", "cannon", "--cases", "0"]);
    assert_eq!(
        compare(&dir, ["print'[(1, 2), (3, 4)]'", "print'34 12'"], &args, 1)["agree"],
        true
    );
    assert_eq!(
        compare(&dir, ["print'[(1, 2), (3, 4)]'", "print'34 21'"], &args, 1)["agree"],
        false
    );
    dir.write("b.pl.toml", "base = 1");
    assert_eq!(
        compare(&dir, ["print'1 2'", "print'2 3'"], &args, 1)["agree"],
        true
    );
    assert_eq!(
        compare(&dir, ["print'1 2'", "print'1 2'"], &args, 1)["agree"],
        false
    );
}

#[test]
fn without_a_task_they_run_on_what_there_is() {
    if !require("perl") {
        return;
    }
    let dir = TestDir::new();
    dir.write("in", "5\r\n");
    let difference = compare(&dir, [SHORT, "print<>*3"], &["-i", "in"], 1)["difference"].take();
    assert_eq!(
        fields(&[difference], &["input", "right"]),
        json!([["5\n", null]])
    );
    assert_eq!(
        compare(&dir, [SHORT, LONG], &["-i", "in"], 0)["agree"],
        true
    );
    assert_eq!(
        compare(&dir, ["print'hi'", "print'ho'"], &[], 1)["agree"],
        false
    );
    let report = compare(&dir, ["print 1/<>", SHORT], &[], 0);
    assert_eq!(report["agree"], Value::Null);
    assert!(report["not_run"].as_str().unwrap().contains("--task"));
}

#[test]
fn the_edit_is_to_the_character_in_any_bytes() {
    let dir = TestDir::new();
    dir.write("a.bin", b"caf\xc3\xa9 \xff keeps\x1b[2J\n")
        .write("b.bin", b"caf\xc3\xa8 \xfe keeps\x1b[2J");
    let report = dir
        .golf(&["compare", "a.bin", "b.bin", "--format", "json"])
        .exits(0)
        .json();
    let edits = fields(
        report["edits"].as_array().unwrap(),
        &["removed", "inserted"],
    );
    assert_eq!(edits, json!([["é", "è"], ["\\xff", "\\xfe"], ["\n", ""]]));
    assert_eq!(report["edits"][0]["a"], json!({"start": 3, "end": 5}));
    snapshot!(
        "compare_bytes",
        dir.golf(&["compare", "a.bin", "b.bin"]).exits(0).stdout
    );
}

#[test]
fn two_large_unrelated_sources_still_get_an_answer() {
    let dir = TestDir::new();
    for (name, step) in [("a.bin", 48_271), ("b.bin", 16_807)] {
        let states = std::iter::successors(Some(1u64), |state| Some(state * step % 0x7fff_ffff));
        dir.write(
            name,
            states
                .take(100_000)
                .map(|state| state as u8)
                .collect::<Vec<_>>(),
        );
    }
    let text = dir.golf(&["compare", "a.bin", "b.bin"]).exits(0).stdout;
    assert!(
        text.contains("more rows") && text.lines().count() < 200,
        "{text}"
    );
}

#[test]
fn what_cannot_be_run_is_said() {
    if !require("perl") {
        return;
    }
    let dir = course();
    dir.write("golf.toml", MISSING_LANGUAGE)
        .write("a.pl", SHORT)
        .write("b.abs", "x");
    dir.golf(&["compare", "a.pl", "b.abs"])
        .is_refused(&["no-such-interpreter"]);
    dir.golf(&["compare", "a.pl", "gone.pl"])
        .is_refused(&["gone.pl"]);
    let text = dir
        .write("cannon.pl", SHORT)
        .golf(&["compare", "a.pl", "cannon.pl"])
        .exits(0)
        .stdout;
    assert!(
        text.contains("one is for double and the other for cannon"),
        "{text}"
    );
}
