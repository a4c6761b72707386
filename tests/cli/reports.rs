//! The formats of a report, and shards.

use crate::support::{TestDir, snapshot};

fn class() -> TestDir {
    let dir = TestDir::new();
    dir.case("cases/1", "2\n", "4\n")
        .case("cases/2", "3\n", "6\n");
    dir.write("=1+1.pl", "print<>*2\n")
        .write("a<b>&|\u{1b}[2J.pl", "print<>+2")
        .write("c.pl", "exit 1");
    dir.write("c.pl.toml", "expect = 'runtime-error'")
        .write("d.pl", "$_*=2")
        .write("d.pl.toml", "flags = '-p'");
    dir
}

#[test]
fn users_text_stays_text_in_every_format() {
    let dir = class();
    for format in ["text", "json", "csv", "junit", "markdown"] {
        let files = ["=1+1.pl", "a<b>&|\u{1b}[2J.pl", "c.pl", "d.pl"];
        let run = dir
            .golf(
                &[
                    &[
                        "verify",
                        "--tests",
                        "cases",
                        "--no-cache",
                        "--format",
                        format,
                    ],
                    &files[..],
                ]
                .concat(),
            )
            .exits(1);
        assert!(!run.stdout.contains('\u{1b}'));
        // The version is this machine's.
        let lines = run.stdout.split_inclusive('\n');
        let report: String = lines
            .filter(|it| !it.contains("language_version"))
            .collect();
        snapshot!(format!("report_{format}"), report);
    }
}

#[test]
fn a_report_file_takes_its_format_from_its_name_and_never_overwrites_a_submission() {
    let dir = class();
    dir.golf(&["verify", "=1+1.pl", "--tests", "cases", "-o", "marks.csv"])
        .exits(0);
    assert!(dir.read("marks.csv").contains("\n'=1+1.pl,"));
    dir.golf(&["count", "c.pl", "-o", "./c.pl"])
        .is_refused(&["overwrite"]);
    dir.golf(&["count", "c.pl", "-o", "cases/1.out"])
        .is_refused(&["overwrite"]);
    assert_eq!(dir.read("c.pl"), "exit 1");
}

#[test]
fn one_unusable_file_does_not_cost_the_others_their_verdicts() {
    let dir = class();
    dir.write("d.pl.toml", "from = 'args'");
    let run = dir.verify(&[".", "--tests", "cases"]);
    assert_eq!(run.results().len(), 3);
    assert!(
        dir.golf(&["verify", ".", "--tests", "cases", "--format", "csv"])
            .stdout
            .contains("\n\"./d.pl\",")
    );
    run.is_refused(&["d.pl.toml", "line 1", "did you mean `form`"]);
}

#[test]
fn shards_merge_into_the_report_of_one_run() {
    let dir = class();
    let args = [".", "--tests", "cases", "--no-cache"];
    let whole = dir.verify(&args).exits(1).stdout;
    let names: Vec<String> = (1..=5).map(|index| format!("../{index}.json")).collect();
    for (index, name) in names.iter().enumerate() {
        assert!(
            dir.verify(
                &[
                    &args[..],
                    &["--shard", &format!("{}/5", index + 1), "-o", name]
                ]
                .concat()
            )
            .code
                < 2
        );
    }
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    assert_eq!(
        dir.golf(&[&["merge", "--format", "json"], &names[..]].concat())
            .exits(1)
            .stdout,
        whole
    );
    dir.golf(&[&["merge"], &names[1..]].concat())
        .is_refused(&["shard 1/5 is missing"]);
    dir.golf(&["merge", names[0], names[0]])
        .is_refused(&["twice"]);
    dir.golf(&["verify", "--shard", "0/2"]).is_refused(&["K/N"]);
}

#[test]
fn count_takes_any_file() {
    let dir = TestDir::new();
    dir.write("plain", "é")
        .write("packed.py", b"\xff\xe9a")
        .write("windows.py", "\u{feff}a\r\nb\r\n")
        .write("empty.c", "");
    snapshot!(
        "count",
        dir.golf(&["count", "plain", "packed.py", "windows.py", "empty.c"])
            .exits(0)
            .stdout
    );
    let record = dir.golf(&["count", "plain", "--format", "json"]).result();
    assert_eq!(
        [&record["bytes"], &record["chars"], &record["score"]],
        [2, 1, 2]
    );
    assert!(record.get("verdict").is_none());
    dir.golf(&["count", "absent"]).is_refused(&["absent"]);
}

#[test]
fn a_file_that_has_no_result_keeps_its_name_in_a_table() {
    let dir = class();
    dir.write("tasks/t/task.toml", "[")
        .write("t/x.pl", "")
        .write("t/y: z.pl", "");
    let report = |command: &[&str], format| {
        let run = dir.golf(&[command, &["--format", format]].concat());
        run.exits(2).stdout
    };
    let files_in = |csv: String| -> Vec<String> {
        let rows = csv::Reader::from_reader(csv.as_bytes()).into_records();
        rows.map(|row| row.unwrap()[0].to_owned()).collect()
    };
    let verify = ["verify", "c.pl", "missing.pl", "--tests", "cases"];
    assert_eq!(files_in(report(&verify, "csv")), ["c.pl", "missing.pl"]);
    assert!(report(&verify, "junit").contains("<testcase name=\"missing.pl\">"));
    dir.write("saved.json", report(&verify, "json"));
    let merged = report(&["merge", "saved.json"], "csv");
    assert_eq!(files_in(merged), ["c.pl", "missing.pl"]);

    // A broken task leaves each of its submissions without a result, and is reported once.
    let count = ["count", "d.pl", "t"];
    dir.write("d.pl.toml", "task = 'cannon'");
    assert_eq!(
        files_in(report(&count, "csv")),
        ["d.pl", "t/x.pl", "t/y: z.pl"]
    );
    let json: serde_json::Value = serde_json::from_str(&report(&count, "json")).unwrap();
    assert_eq!(json["errors"].as_array().unwrap().len(), 1);
    assert!(json["errors"][0].as_str().unwrap().contains("task.toml"));
}

#[test]
fn junit_shows_a_tab() {
    let dir = class();
    dir.write("tab.pl", r#"print"4\t5""#);
    let run = dir.golf(&["verify", "tab.pl", "--tests", "cases", "--format", "junit"]);
    assert!(run.exits(1).stdout.contains(r"+ 4\t5"));
}
