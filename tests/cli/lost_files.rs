//! `-o` never replaces a file that the command read, someone's document, or a better program.

use crate::support::TestDir;

#[track_caller]
fn assert_kept(dir: &TestDir, command: &str, file: &str, cause: &str) {
    let before = dir.read(file);
    let args = Vec::from_iter(command.split(' ').chain(["-o", file]));
    dir.golf(&args).is_refused(&[file, cause]);
    assert_eq!(dir.read(file), before);
}

#[test]
fn a_report_never_replaces_a_case() {
    let grids = r#"{"train": [{"input": [[1]], "output": [[1]]}]}"#;
    let dir = TestDir::new();
    dir.write("task001.py", "p=lambda g:g")
        .write("task001.json", grids)
        .write("task002.json", grids);
    assert_kept(&dir, "verify task001.py", "task001.json", "overwrite");
    assert_kept(&dir, "verify task001.py", "task002.json", "overwrite");
    for (input, answer) in [
        ("in1.txt", "ans1.txt"),
        ("a.in", "a.expected"),
        ("big_input.txt", "big_output.txt"),
    ] {
        let dir = TestDir::new();
        // The program fails the first case, so it never reaches the last.
        dir.write("0_in.txt", "0").write("0_ans.txt", "0");
        dir.write(input, "1")
            .write(answer, "1")
            .write("a.pl", "print 1");
        for command in ["verify a.pl --no-cache", "shrink a.pl", "board ."] {
            let before = dir.read(answer);
            let run = dir.golf(&Vec::from_iter(command.split(' ').chain(["-o", answer])));
            assert!(
                run.code > 0 && dir.read(answer) == before,
                "{command}: {run:?}"
            );
        }
    }
}

#[test]
fn a_report_replaces_an_earlier_one() {
    let dir = TestDir::new();
    dir.case("1", "1\n", "1").write("a.pl", "print<>");
    for file in [
        "report.txt",
        "report.json",
        "report.md",
        "report.csv",
        "run1.log",
    ] {
        for _ in 0..2 {
            dir.golf(&["verify", "a.pl", "-o", file]).exits(0);
        }
    }
}

#[test]
fn a_program_never_replaces_a_shorter_one_and_a_post_never_replaces_a_document() {
    let dir = TestDir::new();
    dir.case("1", "1\n", "1")
        .write("a.pl", "print 0+<>")
        .write("best.pl", "print<>");
    assert_kept(&dir, "pack a.pl --budget 0.2", "best.pl", "shorter program");
    dir.write("challenge.md", "# Echo\n\nPrint the input.\n\n    1 -> 1\n");
    assert_kept(&dir, "post a.pl", "challenge.md", "a document");
    for file in ["a.pl", "best.pl", "best.pl"] {
        dir.golf(&["post", file, "-o", "answer.md"]).exits(0);
    }
    assert_kept(&dir, "post a.pl", "answer.md", "shorter program");
}

#[test]
fn text_is_not_written_under_the_name_of_another_format() {
    let dir = TestDir::new();
    dir.case("tasks/t/cases/1", "1\n", "1")
        .write("class/a.pl", "print<>");
    for file in ["marks.xlsx", "marks.pdf", "marks.tsv", "marks.yaml"] {
        dir.golf(&["mark", "class", "-o", file])
            .is_refused(&[file, ".csv"]);
        assert!(!dir.path(file).exists());
    }
    dir.golf(&["mark", "class", "--format", "csv", "-o", "marks.xlsx"])
        .exits(2);
}

#[test]
fn a_cell_with_a_semicolon_is_quoted() {
    let dir = TestDir::new();
    let run = dir
        .write("a;=1+2.py", "1")
        .golf(&["count", "a;=1+2.py", "--format", "csv"]);
    assert!(run.exits(0).stdout.contains("\"a;=1+2.py\","));
}
