//! Repositories that are not courses: cases beside the source, and a file of cases for each task.

use serde_json::{Value, json};

use crate::board_since::commit;
use crate::support::{TestDir, assert_verdict, require};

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

fn puzzles() -> TestDir {
    let dir = TestDir::new();
    dir.write("day1/part1/solver.pl", DOUBLE)
        .write("day1/part1/first.pl", "print 2 * <>;\n")
        .case("day1/part1/test0", "3\n", "6\n")
        .case("day1/part1/test1", "5\r\n", "10\r\n")
        .write("day1/part1/mine.in", "7\n")
        .write("day1/part1/a.out", "\x7fELF")
        .write("day1/solver.pl", SQUARE)
        .case("day1/test/sample-1", "3\n", "9\n")
        .write("tools/fetch.pl", "die");
    dir
}

fn grids(answers: [Value; 2]) -> String {
    let [train, generated] = answers;
    let pair = |input, output| json!([{"input": input, "output": output}]);
    let (first, last) = (json!([[0, 1]]), json!([[1, 1, 0], [0, 0, 1]]));
    json!({"train": pair(first, train), "test": [], "arc-gen": pair(last, generated)}).to_string()
}

fn contest() -> TestDir {
    let dir = TestDir::new();
    let mirrored = grids([json!([[1, 0]]), json!([[0, 1, 1], [1, 0, 0]])]);
    let flipped = grids([json!([[0, 1]]), json!([[0, 0, 1], [1, 1, 0]])]);
    dir.write("inputs/task001.json", mirrored)
        .write("inputs/task002.json", &flipped)
        .write("inputs/task003.json", &flipped)
        .write("submission/task001.py", MIRROR)
        .write("submission/task002.py", "p=lambda g:g")
        .write("submission/zip_all.py", "1/0");
    dir
}

#[test]
fn each_program_of_a_tree_is_judged_on_the_cases_beside_it() {
    let dir = puzzles();
    for paths in [&["."][..], &[]] {
        let run = dir.verify(paths).exits(0);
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
    let wrong = dir.judge("day1/part1/wrong.pl", "print 6", &[]);
    assert_eq!(wrong["failure"]["case"], "published case test1");
    dir.verify(&["tools/fetch.pl"])
        .is_refused(&["no cases are beside it"]);
}

#[test]
fn cases_are_found_under_the_names_that_other_tools_give() {
    let dir = TestDir::new();
    for (folder, input, answer) in [
        ("a", "in1.txt", "ans1.txt"),
        ("b", "input/input00.txt", "output/output00.txt"),
        ("c", "samples/1.in", "samples/1.ans"),
        ("d", "test/big.in", "test/big.expected"),
        ("e", "input.txt", "expected_output.txt"),
        ("scratch", "input.txt", "output.txt"),
        ("unanswered", "1.in", "notes.txt"),
    ] {
        dir.write(&format!("{folder}/x.pl"), DOUBLE)
            .write(&format!("{folder}/{input}"), "4\n")
            .write(&format!("{folder}/{answer}"), "8\n");
    }
    dir.write("a/out1.txt", "what it printed last")
        .write("a/node_modules/y.pl", "die")
        .write("LICENSE", "words");
    for flags in [&[][..], &["--lang", "perl"]] {
        let run = dir.verify(flags).exits(0);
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
        &dir.verify(&["a/x.pl", "--tests", "b"]).result(),
        "accepted",
    );
}

#[test]
fn every_skipped_program_gets_a_warning() {
    let dir = TestDir::new();
    for number in 1..=12 {
        dir.write(&format!("mine/{number}.pl"), DOUBLE);
    }
    let said = dir.golf(&["count"]).exits(0).stderr;
    assert!(said.contains("this is the built-in course"), "{said}");
    dir.write("a.pl", DOUBLE).case("1", "1", "2");
    let said = |flags: &[&str]| dir.verify(flags).exits(0).stderr;
    assert!(said(&[]).contains("4 more (-v names them)") && said(&["-v"]).contains("mine/12.pl"));
}

#[test]
fn programs_in_one_folder_keep_to_the_cases_named_for_them() {
    let dir = TestDir::new();
    dir.write("round/p1.pl", DOUBLE)
        .write("round/p12.pl", SQUARE);
    dir.case("round/p1", "3", "6")
        .case("round/p1-big", "50", "100");
    dir.case("round/p12", "3", "9");
    let results = dir.verify(&["round"]).exits(0).results();
    assert_eq!([&results[0]["cases"], &results[1]["cases"]], [2, 1]);
    assert_eq!(results[1]["task"], "round/p12");
}

#[test]
fn every_command_works_on_cases_beside_the_source() {
    let dir = puzzles();
    let (long, short) = ("day1/part1/first.pl", "day1/part1/solver.pl");
    commit(&dir, "Start");
    dir.write(short, "print<>*2;;");
    let board = dir.golf(&["board", "--check", "--format", "json"]).exits(1);
    assert_eq!(board.results().len(), 3);
    assert!(board.stderr.contains("day1/part1"), "{board:?}");
    dir.golf(&["compare", long, short]).exits(0);
    let timed = dir.golf(&["bench", "day1/part1", "--rounds", "3", "--format", "json"]);
    assert_eq!(timed.exits(0).results().len(), 2);
    let shrunk = dir.golf(&["shrink", long, "--budget", "600"]).exits(0);
    assert!(shrunk.stdout.len() <= "print 2*<>".len(), "{shrunk:?}");
}

#[test]
fn each_submission_is_judged_on_its_own_file_of_cases() {
    if !require("python") {
        return;
    }
    let dir = contest();
    dir.write("submission/old/002.min.py", "p=lambda g:g[::-1]")
        .write("submission/old/1_fetch.py", "1/0");
    let run = dir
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
    let board = dir.golf(&[
        "board",
        "submission",
        "--tests",
        "inputs",
        "--format",
        "json",
    ]);
    assert_eq!(board.exits(0).results().len(), 2);

    std::fs::rename(dir.path("inputs"), dir.path("tasks")).unwrap();
    let unnamed = rows(dir.verify(&[]).exits(1).results());
    assert_eq!(unnamed, [1, 2].map(|at| format!("./{}", expected[at])));
    dir.write("tasks/task003.py", "p=lambda g:g[::-1]");
    let last = rows(dir.verify(&[]).exits(1).results()).pop();
    assert_eq!(last.unwrap(), "./tasks/task003.py task003 accepted");
    dir.write(
        "tasks/task001.json",
        "{\"train\": [\n{\"input\": [[1]], \"output\": [[1]}]}",
    );
    dir.verify(&["submission/task001.py"])
        .is_refused(&["task001.json", "line 2"]);
}

#[test]
fn a_result_is_compared_as_the_contests_checker_does() {
    if !require("python") {
        return;
    }
    let dir = contest();
    let mut packed = b"#coding:L1\nimport zlib\nexec(zlib.decompress(bytes('".to_vec();
    for byte in miniz_oxide::deflate::compress_to_vec(MIRROR.as_bytes(), 9) {
        match byte {
            0 | b'\n' | b'\r' | b'\'' | b'\\' => packed.extend(format!("\\x{byte:02x}").bytes()),
            _ => packed.push(byte),
        }
    }
    packed.extend(b"','L1'),-9))");
    assert!(str::from_utf8(&packed).is_err());
    let judge = |source: &[u8]| dir.judge("a.py", source, &["--tests", "inputs/task001.json"]);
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
    let dir = TestDir::new();
    let source = std::fs::read_dir(crate::support::repository().join("golfed/obstacles-row"));
    let mut files = source.unwrap().map(|entry| entry.unwrap().path());
    let is_plain = |it: &std::path::PathBuf| !it.with_extension("pl.toml").exists();
    let perl = files.find(|it| it.extension() == Some("pl".as_ref()) && is_plain(it));
    dir.write(
        "golfed/obstacles-row/mine.pl",
        std::fs::read(perl.unwrap()).unwrap(),
    );
    let board = dir
        .golf(&["board", "--cases", "5", "--format", "json"])
        .exits(0);
    assert_eq!(board.result()["file"], "golfed/obstacles-row/mine.pl");
}

#[test]
fn a_pattern_finds_cases_that_lie_apart_from_the_programs() {
    let dir = TestDir::new();
    dir.write("golf.toml", "[cases]\nprograms = '*/{day}/code-{part}.*'\ninput = 'inputs/{day}.in'\noutput = 'solutions/{day}/{part}.solution'")
        .write("inputs/3.in", "5")
        .write("inputs/13.in", "7")
        .write("solutions/3/1.solution", "10")
        .write("solutions/3/2.solution", "25")
        .write("solutions/13/1.solution", "14")
        .write("Perl/03/code-a.pl", "print<>*2")
        .write("Perl/03/code-b.pl", "print<>**2")
        .write("Perl/13/code-a.pl", "print<>**2");
    if require("perl") {
        let results = dir.verify(&[]).exits(1).results();
        let shown = Vec::from_iter(
            results
                .iter()
                .map(|it| format!("{} {}", it["task"], it["verdict"]).replace('"', "")),
        );
        assert_eq!(
            shown,
            [
                "day-3-part-1 accepted",
                "day-3-part-2 accepted",
                "day-13-part-1 wrong-answer"
            ]
        );
    }
}
