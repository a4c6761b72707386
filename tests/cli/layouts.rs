//! Repositories that are no course: cases beside the source, and a file of cases for each task.

use serde_json::{Value, json};

use crate::board_since::commit;
use crate::support::{Desk, assert_verdict, require};

const DOUBLE: &str = "print<>*2";
const SQUARE: &str = "print<>**2";
const MIRROR: &str = "p=lambda g:[r[::-1]for r in g]";

/// The file, task and verdict of each result.
pub(crate) fn rows(results: Vec<Value>) -> Vec<String> {
    let row = |it: &Value| {
        ["file", "task", "verdict"].map(|key| it[key].as_str().unwrap_or("-").to_owned())
    };
    results.iter().map(|it| row(it).join(" ")).collect()
}

fn puzzles() -> Desk {
    let desk = Desk::new();
    desk.write("day1/part1/solver.pl", DOUBLE)
        .write("day1/part1/first.pl", "print 2 * <>;\n")
        .case("day1/part1/test0", "3\n", "6\n")
        .case("day1/part1/test1", "5\r\n", "10\r\n")
        .write("day1/part1/mine.in", "7\n")
        .write("day1/part1/a.out", "\x7fELF")
        .write("day1/solver.pl", SQUARE)
        .case("day1/test/sample-1", "3\n", "9\n")
        .write("tools/fetch.pl", "die");
    desk
}

fn grids(answers: [Value; 2]) -> String {
    let [train, generated] = answers;
    let pair = |input, output| json!([{"input": input, "output": output}]);
    let (first, last) = (json!([[0, 1]]), json!([[1, 1, 0], [0, 0, 1]]));
    json!({"train": pair(first, train), "test": [], "arc-gen": pair(last, generated)}).to_string()
}

fn contest() -> Desk {
    let desk = Desk::new();
    let mirrored = grids([json!([[1, 0]]), json!([[0, 1, 1], [1, 0, 0]])]);
    let flipped = grids([json!([[0, 1]]), json!([[0, 0, 1], [1, 1, 0]])]);
    desk.write("inputs/task001.json", mirrored)
        .write("inputs/task002.json", &flipped)
        .write("inputs/task003.json", &flipped)
        .write("submission/task001.py", MIRROR)
        .write("submission/task002.py", "p=lambda g:g")
        .write("submission/zip_all.py", "1/0");
    desk
}

#[test]
fn each_program_of_a_tree_meets_the_cases_beside_it() {
    let desk = puzzles();
    for paths in [&["."][..], &[]] {
        let run = desk.verify(paths).exits(0);
        let expected = [
            "./day1/part1/first.pl day1/part1 accepted",
            "./day1/part1/solver.pl day1/part1 accepted",
            "./day1/solver.pl day1 accepted",
        ];
        assert_eq!(rows(run.results()), expected);
        assert!(
            run.stderr.contains("passing over ./tools/fetch.pl"),
            "{run:?}"
        );
        assert!(
            run.stderr.contains("day1/part1/mine.in has no answer"),
            "{run:?}"
        );
    }
    let wrong = desk.judge("day1/part1/wrong.pl", "print 6", &[]);
    assert_eq!(wrong["failure"]["case"], "published case test1");
    desk.verify(&["tools/fetch.pl"])
        .is_refused(&["no cases are beside it"]);
}

#[test]
fn cases_are_found_under_the_names_that_other_tools_give() {
    let desk = Desk::new();
    for (folder, input, answer) in [
        ("a", "in1.txt", "ans1.txt"),
        ("b", "input/input00.txt", "output/output00.txt"),
        ("c", "samples/1.in", "samples/1.ans"),
        ("d", "test/big.in", "test/big.expected"),
        ("e", "input.txt", "expected_output.txt"),
        ("scratch", "input.txt", "output.txt"),
        ("unanswered", "1.in", "notes.txt"),
    ] {
        desk.write(&format!("{folder}/x.pl"), DOUBLE)
            .write(&format!("{folder}/{input}"), "4\n")
            .write(&format!("{folder}/{answer}"), "8\n");
    }
    desk.write("a/out1.txt", "what it printed last")
        .write("a/node_modules/y.pl", "die")
        .write("LICENSE", "words");
    for flags in [&[][..], &["--lang", "perl"]] {
        let run = desk.verify(flags).exits(0);
        let expected = ["a", "b", "c", "d", "e"].map(|it| format!("./{it}/x.pl {it} accepted"));
        assert_eq!(rows(run.results()), expected);
        let warnings: Vec<_> = run.stderr.lines().collect();
        assert!(
            warnings.len() == 2 && warnings[0].contains("1.in has no answer"),
            "{run:?}"
        );
        assert!(warnings[1].contains("scratch/x.pl"), "{run:?}");
    }
    assert_verdict(
        &desk.verify(&["a/x.pl", "--tests", "b"]).result(),
        "accepted",
    );
}

#[test]
fn no_program_is_left_out_in_silence() {
    let desk = Desk::new();
    for number in 1..=12 {
        desk.write(&format!("mine/{number}.pl"), DOUBLE);
    }
    let said = desk.golf(&["count"]).exits(0).stderr;
    assert!(said.contains("this is the built-in course"), "{said}");
    desk.write("a.pl", DOUBLE).case("1", "1", "2");
    let said = |flags: &[&str]| desk.verify(flags).exits(0).stderr;
    assert!(said(&[]).contains("4 more (-v names them)") && said(&["-v"]).contains("mine/12.pl"));
}

#[test]
fn programs_in_one_folder_keep_to_the_cases_named_for_them() {
    let desk = Desk::new();
    desk.write("round/p1.pl", DOUBLE)
        .write("round/p12.pl", SQUARE);
    desk.case("round/p1", "3", "6")
        .case("round/p1-big", "50", "100");
    desk.case("round/p12", "3", "9");
    let results = desk.verify(&["round"]).exits(0).results();
    assert_eq!([&results[0]["cases"], &results[1]["cases"]], [2, 1]);
    assert_eq!(results[1]["task"], "round/p12");
}

#[test]
fn every_command_works_on_cases_beside_the_source() {
    let desk = puzzles();
    let (long, short) = ("day1/part1/first.pl", "day1/part1/solver.pl");
    commit(&desk, "Start");
    desk.write(short, "print<>*2;;");
    let board = desk
        .golf(&["board", "--check", "--format", "json"])
        .exits(1);
    assert_eq!(board.results().len(), 3);
    assert!(board.stderr.contains("day1/part1"), "{board:?}");
    desk.golf(&["compare", long, short]).exits(0);
    let timed = desk.golf(&["bench", "day1/part1", "--rounds", "3", "--format", "json"]);
    assert_eq!(timed.exits(0).results().len(), 2);
    let shrunk = desk.golf(&["shrink", long, "--budget", "600"]).exits(0);
    assert!(shrunk.stdout.len() <= "print 2*<>".len(), "{shrunk:?}");
}

#[test]
fn each_submission_meets_its_own_file_of_cases() {
    if !require("python") {
        return;
    }
    let desk = contest();
    desk.write("submission/old/002.min.py", "p=lambda g:g[::-1]")
        .write("submission/old/1_fetch.py", "1/0");
    let run = desk
        .verify(&["submission", "--tests", "inputs", "--entry", "p"])
        .exits(1);
    let expected = [
        "submission/old/002.min.py task002 accepted",
        "submission/task001.py task001 accepted",
        "submission/task002.py task002 wrong-answer",
    ];
    assert_eq!(rows(run.results()), expected);
    assert_eq!(
        run.results()[2]["failure"]["case"],
        "published case arc-gen[0]"
    );
    for part in [
        "no submission for task003",
        "1_fetch.py, submission/zip_all.py: no file in --tests",
    ] {
        assert!(run.stderr.contains(part), "{run:?}");
    }
    let board = desk.golf(&[
        "board",
        "submission",
        "--tests",
        "inputs",
        "--format",
        "json",
    ]);
    assert_eq!(board.exits(0).results().len(), 2);

    std::fs::rename(desk.path("inputs"), desk.path("tasks")).unwrap();
    let unnamed = rows(desk.verify(&[]).exits(1).results());
    assert_eq!(unnamed, [1, 2].map(|at| format!("./{}", expected[at])));
    desk.write("tasks/task003.py", "p=lambda g:g[::-1]");
    let last = rows(desk.verify(&[]).exits(1).results()).pop();
    assert_eq!(last.unwrap(), "./tasks/task003.py task003 accepted");
    desk.write(
        "tasks/task001.json",
        "{\"train\": [\n{\"input\": [[1]], \"output\": [[1]}]}",
    );
    desk.verify(&["submission/task001.py"])
        .is_refused(&["task001.json", "line 2"]);
}

#[test]
fn a_result_is_compared_as_the_contests_checker_does() {
    if !require("python") {
        return;
    }
    let desk = contest();
    let mut packed = b"#coding:L1\nimport zlib\nexec(zlib.decompress(bytes('".to_vec();
    for byte in miniz_oxide::deflate::compress_to_vec(MIRROR.as_bytes(), 9) {
        match byte {
            0 | b'\n' | b'\r' | b'\'' | b'\\' => packed.extend(format!("\\x{byte:02x}").bytes()),
            _ => packed.push(byte),
        }
    }
    packed.extend(b"','L1'),-9))");
    assert!(str::from_utf8(&packed).is_err());
    let judge = |source: &[u8]| desk.judge("a.py", source, &["--tests", "inputs/task001.json"]);
    let record = judge(&packed);
    assert_verdict(&record, "accepted");
    assert_eq!(record["score"], packed.len());
    for (row, is_right) in [
        ("tuple(r[::-1])", true),
        ("[c>0for c in r][::-1]", true),
        ("print(r)or[c/1for c in r][::-1]", true),
        ("[-c/-1for c in r][::-1]", false),
        ("[str(c)for c in r][::-1]", false),
        ("reversed(r)", false),
        ("bytes(r[::-1])", false),
    ] {
        let record = judge(format!("p=lambda g:[{row}for r in g]").as_bytes());
        assert_eq!(
            record["verdict"] == "accepted",
            is_right,
            "{row}: {record:#}"
        );
    }
}

#[test]
fn a_golfed_folder_with_no_tasks_is_the_users_own() {
    let desk = Desk::new();
    let source = std::fs::read_dir(crate::support::repository().join("golfed/obstacles-row"));
    let mut files = source.unwrap().map(|entry| entry.unwrap().path());
    let is_plain = |it: &std::path::PathBuf| !it.with_extension("pl.toml").exists();
    let perl = files.find(|it| it.extension() == Some("pl".as_ref()) && is_plain(it));
    desk.write(
        "golfed/obstacles-row/mine.pl",
        std::fs::read(perl.unwrap()).unwrap(),
    );
    let board = desk
        .golf(&["board", "--cases", "5", "--format", "json"])
        .exits(0);
    assert_eq!(board.result()["file"], "golfed/obstacles-row/mine.pl");
}
