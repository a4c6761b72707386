//! Tests `golf mark` on folders and zips of hand-ins.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};

use serde_json::{Value, json};
use zip::write::SimpleFileOptions;

use crate::board::{SHORT, WRONG, course};
use crate::support::{Run, TestDir, require, snapshot};

const LIST: &str = "zemljevid = [
    '.##',
]
ovire = [(1, 2, 1)]
import re
print([(m.start() + 1, m.end(), y) for y, row in enumerate(zemljevid, 1) for m in re.finditer('#+', row)])
";
const DRAW: &str = "for y in range(1, max(o[2] for o in ovire) + 1):
    print(''.join('.#'[any(a <= x <= b and r == y for a, b, r in ovire)] for x in range(1, max(o[1] for o in ovire) + 1)))
";

type Files = Vec<(String, Vec<u8>)>;

fn zipped<Name: AsRef<str>, Bytes: AsRef<[u8]>>(files: &[(Name, Bytes)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, bytes) in files {
        archive.start_file(name.as_ref(), options).unwrap();
        archive.write_all(bytes.as_ref()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn replaced(mut bytes: Vec<u8>, old: &[u8], new: &[u8]) -> Vec<u8> {
    while let Some(at) = bytes.windows(old.len()).position(|found| found == old) {
        bytes[at..at + old.len()].copy_from_slice(new);
    }
    bytes
}

/// A zip whose two entries each claim a size of 3.75 GiB.
fn oversized() -> Vec<u8> {
    let sizes = |unpacked: u32| [7u32.to_le_bytes(), unpacked.to_le_bytes()].concat();
    replaced(
        zipped(&[("a.pl", "1234567"), ("b.pl", "1234567")]),
        &sizes(7),
        &sizes(0xf000_0000),
    )
}

fn mark(dir: &TestDir, args: &[&str]) -> Run {
    dir.golf(&[&["mark", "--format", "json"], args].concat())
}

fn by_student(run: &Run) -> BTreeMap<String, Value> {
    let named = |row: Value| (row["student"].as_str().unwrap().to_owned(), row);
    run.results().into_iter().map(named).collect()
}

/// Ways to hand in the task `double`: the files, and `None` for full points or else a part of the reason.
fn hand_ins() -> Vec<(Files, Option<&'static str>)> {
    let file = |name: &str, bytes: &[u8]| (name.to_owned(), bytes.to_vec());
    let (right, wrong) = (SHORT.as_bytes(), WRONG.as_bytes());
    let notebook = json!({"cells": [{"cell_type": "code", "source": [SHORT]}]});
    let page = format!("<p>{}</p>", SHORT.replace('<', "&lt;"));
    let fenced = format!("Mine:\n```perl\n{SHORT}\n```\nBye");
    let wide: Vec<u8> = format!("\u{feff}{SHORT}\r\n")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let inner = zipped(&[("__MACOSX/._a.pl", &b"\0"[..]), ("src\\a.pl", right)]);
    let deep = (0..5).fold(inner.clone(), |zip, _| zipped(&[("z.zip", zip)]));
    let tools = [
        ("env/pyvenv.cfg", right),
        ("env/bin/tool.pl", right),
        ("README.md", right),
    ];
    vec![
        (vec![file("a.pl", right)], None),
        (vec![file("naloga.txt", right)], None),
        (vec![file("a.PL.txt", &wide)], None),
        (vec![file("naloga", right)], None),
        (
            vec![file("a.txt", format!("\u{a0}{SHORT}").as_bytes())],
            None,
        ),
        (vec![file("a.ipynb", notebook.to_string().as_bytes())], None),
        (vec![file("onlinetext.html", page.as_bytes())], None),
        (vec![file("a.zip", &zipped(&[("b.zip", inner)]))], None),
        (vec![file("tests.pl", wrong), file("a.pl", right)], None),
        (
            vec![
                file("a.pl", wrong),
                file("a-1.pl", right),
                file("a.pdf", b"%PDF-"),
            ],
            None,
        ),
        (
            vec![file("a.pl", wrong), file("a.pl.toml", b"footer = 'x'")],
            Some("line 1"),
        ),
        (
            vec![file("a.zip", &zipped(&tools))],
            Some("a.zip holds no files"),
        ),
        (
            vec![file("a.zip", b"PK\x03\x04 and no more")],
            Some("not a zip"),
        ),
        (
            vec![file("a.zip", &oversized())],
            Some("larger than the limit"),
        ),
        (
            vec![file("a.zip", &zipped(&[("../a.pl", right)]))],
            Some("outside"),
        ),
        (vec![file("a.zip", &deep)], Some("nested")),
        (vec![file("a.pdf", b"%PDF-1.7")], Some("a.pdf is a PDF")),
        (vec![file("a.txt", br"{\rtf1 print}")], Some("a document")),
        (vec![file("a.json", b"{}")], Some("a.json is data")),
        (vec![file("a.md", b"See you")], Some("no block of code")),
        (vec![file("a.md", fenced.as_bytes())], None),
        (vec![file("naloga", &zipped(&[("a.pl", right)]))], None),
        (vec![file("a.ipynb", b"{")], Some("not a notebook")),
        (vec![file("a.pl", b"\n")], Some("holds no code")),
        (
            vec![file("README.md", right)],
            Some("README.md is hidden, or a file that any project has"),
        ),
        (
            vec![file(".git/HEAD", b"ref")],
            Some("nothing was handed in"),
        ),
    ]
}

#[test]
fn each_of_a_hundred_students_has_one_row_from_a_zip_and_from_its_folder() {
    let (dir, ways) = (course(), hand_ins());
    let (mut files, mut expected) = (Files::new(), BTreeMap::new());
    for number in 0..100 {
        let [before, after] = [
            ["", ""],
            ["=", "+1"],
            ["Z\u{30c} ", ""],
            ["_", " O'X, \"y\""],
            ["学生 ", "_2"],
            ["", "."],
            ["<b>", ""],
        ][number % 7];
        let name = format!("{before}Student {number}{after}");
        let (own, reason) = &ways[number % ways.len()];
        let opening = match number % 5 {
            0 => format!("{name}_{number}_assignsubmission_file/"),
            1 => format!("{name}_{number}_assignsubmission_file_"),
            2 => format!("{name}_LATE_{number}_77_").replace("_2_LATE", "_2_late"),
            3 => format!("{name}_{number}_assignsubmission_onlinetext_/deep/er/"),
            _ => format!("{name}/"),
        };
        files.extend(
            own.iter()
                .map(|(file, bytes)| (format!("Class/{opening}{file}"), bytes.clone())),
        );
        expected.insert(name.replace("Z\u{30c}", "Ž"), *reason);
    }
    for (name, bytes) in &files {
        dir.write(&format!("unpacked/{name}"), bytes);
    }
    for class in ["class.zip", "unpacked"] {
        let run = mark(
            dir.write("class.zip", zipped(&files)),
            &[class, "--feedback", "pages"],
        )
        .exits(1);
        let rows = by_student(&run);
        assert_eq!(run.results().len(), 100);
        assert_eq!(Vec::from_iter(rows.keys()), Vec::from_iter(expected.keys()));
        for (row, reason) in rows.values().zip(expected.values()) {
            let points = json!([u8::from(reason.is_none()), 1]);
            assert_eq!(json!([row["points"], row["max_points"]]), points, "{row:#}");
            let message = row["message"].as_str().unwrap_or_default();
            assert!(message.contains(reason.unwrap_or_default()), "{row:#}");
        }
        assert_eq!(rows.values().filter(|row| row["late"] == true).count(), 20);
        assert_eq!(dir.path("pages").read_dir().unwrap().count(), 100);
    }
}

#[test]
fn the_parts_of_the_homework_earn_points_separately_and_mistakes_get_hints() {
    if !require("python") {
        return;
    }
    let dir = TestDir::new();
    let students = [
        ("both", format!("{LIST}{DRAW}"), [1, 1], ""),
        ("list", LIST.into(), [1, 0], "left out: drawing"),
        (
            "done",
            format!("{LIST}print('done')"),
            [1, 0],
            "extra print",
        ),
        (
            "debug",
            format!("{LIST}{DRAW}print(1)"),
            [1, 0],
            "extra print",
        ),
        ("crash", format!("{LIST}1/0"), [1, 0], "ZeroDivisionError"),
        (
            "offset",
            LIST.replace("() + 1", "()") + DRAW,
            [0, 1],
            "off by one",
        ),
        (
            "echo",
            "zemljevid = ['#']\nprint(ovire, *zemljevid, sep='\\n')".into(),
            [0, 0],
            "Expected",
        ),
        (
            "renamed",
            LIST.replace("zemljevid", "mapa"),
            [0, 0],
            "must be named `zemljevid`",
        ),
        (
            "again",
            LIST.replace("import re", "import re\nzemljevid = ['#.#']"),
            [0, 0],
            "sets `zemljevid` more than once",
        ),
        (
            "curled",
            LIST.replace("'#+'", "‘#+’"),
            [0, 0],
            "changed quotation marks",
        ),
        (
            "label",
            LIST.replace("print(", "print('Ovire:', "),
            [0, 0],
            "extra print",
        ),
        (
            "reads",
            "zemljevid = []\ninput()".into(),
            [0, 0],
            "must not read input",
        ),
    ];
    for (name, source, ..) in &students {
        dir.write(&format!("class/{name}.py"), source);
    }
    let task = ["--task", "obstacles-both", "--cases", "0"];
    let rows = by_student(
        &mark(
            &dir,
            &[&["class", "--feedback", "pages"], &task[..]].concat(),
        )
        .exits(1),
    );
    for (name, _, parts, hint) in students {
        let (row, page) = (&rows[name], dir.read(&format!("pages/{name}.md")));
        let earned = json!([
            row["parts"][0]["points"],
            row["parts"][1]["points"],
            row["points"]
        ]);
        assert_eq!(
            earned,
            json!([parts[0], parts[1], parts[0] + parts[1]]),
            "{row:#}"
        );
        assert!(page.contains(hint), "{page}");
    }
    let strictly = [&["class/list.py", "--form", "variables"], &task[..]].concat();
    assert_eq!(
        dir.verify(&strictly).exits(1).result()["verdict"],
        "wrong-answer"
    );

    dir.write(
        "one/Student A/a.py",
        LIST.replace("'#+'", "'#{1,3}'") + DRAW,
    );
    let args = [
        "mark",
        "one",
        "--task",
        "obstacles-both",
        "--cases",
        "12",
        "--feedback",
        "pages",
    ];
    let table = dir.golf(&args).exits(1).stdout;
    snapshot!("mark", table + "\n" + &dir.read("pages/Student A.md"));
}

#[test]
fn a_student_who_may_be_a_whole_class_gets_a_warning() {
    let dir = course();
    let download = ["A_1", "B_2"].map(|it| (format!("{it}_assignsubmission_file/a.pl"), SHORT));
    dir.write("mail/download.zip", zipped(&download))
        .write("mail/c.pl", SHORT)
        .write("outer/week/a.pl", SHORT)
        .write("outer/week/b.pl", WRONG);
    for (class, student) in [("mail", "download"), ("outer", "week")] {
        let said = mark(&dir, &[class]).exits(0).stderr;
        assert!(
            said.contains(&format!("{student} is marked as one student")),
            "{said}"
        );
    }
    assert_eq!(mark(&dir, &["outer/week"]).exits(1).stderr, "");
}

#[test]
fn a_task_with_groups_is_marked_by_them() {
    let dir = TestDir::new();
    let groups = "groups = [{name = 'a', points = 3}, {name = 'b', points = 4}]";
    dir.write("tasks/t/task.toml", groups);
    dir.case("tasks/t/cases/a/1", "1", "1")
        .case("tasks/t/cases/b/1", "2", "2");
    dir.write("class/x.pl", "print 2")
        .write("class/y.pl", "print<>");
    std::fs::create_dir(dir.path("class/z")).unwrap();
    let rows = mark(&dir, &["class"]).exits(1).results();
    let points = rows
        .iter()
        .map(|row| json!([row["points"], row["max_points"]]));
    assert_eq!(points.collect::<Value>(), json!([[4, 7], [7, 7], [0, 7]]));
}

#[test]
fn the_csv_keeps_accents_tells_namesakes_apart_and_holds_no_formula() {
    let names = ["?aba_1", "?aba_2", "=1+1_3"]
        .map(|it| (format!("{it}_assignsubmission_file_a.pl"), SHORT));
    let dir = course();
    // A name that is not marked as UTF-8 is in code page 437, as the zip format says.
    dir.write("class.zip", replaced(zipped(&names), b"?aba", b"\x90aba"));
    dir.golf(&["mark", "class.zip", "-o", "marks.csv"]).exits(0);
    let csv = dir.read("marks.csv");
    let students: Vec<_> = csv
        .lines()
        .filter_map(|line| line.split(',').next())
        .collect();
    assert_eq!(
        students,
        ["\u{feff}student", "'=1+1", "Éaba (1)", "Éaba (2)"]
    );
}

#[test]
fn no_program_reads_another_hand_in_even_where_its_language_may_read() {
    let dir = course();
    let work = dir.path("").display().to_string();
    dir.write("golf.toml", format!("[languages.perl]\nread = ['{work}']"));
    dir.write("class/honest/a.pl", SHORT)
        .write("open.pl", SHORT);
    for (student, file) in [("copier", "class/honest/a.pl"), ("control", "open.pl")] {
        dir.write(
            &format!("class/{student}/a.pl"),
            format!("do '{work}{file}'"),
        );
    }
    std::fs::create_dir(dir.path("class/linker")).unwrap();
    std::os::unix::fs::symlink("../honest/a.pl", dir.path("class/linker/a.pl")).unwrap();
    let rows = by_student(&mark(&dir, &["class"]).exits(1));
    let points = ["honest", "control", "copier", "linker"].map(|name| rows[name]["points"].clone());
    assert_eq!(json!(points), json!([1, 1, 0, 0]));
}

#[test]
fn nothing_is_written_over_a_hand_in_or_a_page_that_the_teacher_has_added_to() {
    let dir = course();
    dir.write("class/a.pl", SHORT).write("class/b.txt", WRONG);
    dir.golf(&["mark", "class", "-o", "class/b.txt"])
        .is_refused(&["b.txt"]);
    dir.golf(&["mark", "class", "--feedback", "class"])
        .is_refused(&["folder of its own"]);
    let args = [
        "mark",
        "class",
        "--feedback",
        "class/pages",
        "-o",
        "class/marks.csv",
    ];
    dir.golf(&args).exits(1);
    let edited = dir.read("class/pages/a.md") + "Well done.";
    dir.write("class/pages/a.md", &edited)
        .write("class/b.txt", SHORT);
    let said = dir.golf(&args).exits(0).stderr;
    assert!(
        said.contains("a.md is not replaced") && said.contains("passing over marks.csv"),
        "{said}"
    );
    assert_eq!(dir.read("class/pages/a.md"), edited);
    assert!(dir.read("class/pages/b.md").contains("1 of 1"));
}

#[test]
fn a_bad_archive_is_refused_and_a_fault_of_the_judge_gives_no_points() {
    let dir = course();
    for (zip, cause) in [
        (zipped(&[("../a.pl", SHORT)]), "outside"),
        (oversized(), "limit"),
        (b"text".to_vec(), "not a zip"),
    ] {
        mark(dir.write("class.zip", zip), &["class.zip"]).is_refused(&["class.zip", cause]);
    }
    dir.write(
        "golf.toml",
        "[languages.gone]\nextension = 'gone'\nrun = ['no-such-program', '{file}']",
    );
    dir.write("class/a.gone", "1").write("class/b.pl", SHORT);
    let rows = by_student(&mark(&dir, &["class"]).exits(2));
    assert_eq!(
        json!([rows["a"]["points"], rows["b"]["points"]]),
        json!([null, 1])
    );
}

#[test]
fn verify_gives_a_text_file_a_row_and_says_when_it_cannot_generate_cases() {
    let dir = course();
    dir.write("class/a.pl", SHORT)
        .write("class/naloga.txt", SHORT)
        .write("class/README.txt", "words");
    let verdicts = |args: &[&str]| -> Value {
        let records = dir.verify(args).exits(0).results();
        records
            .iter()
            .map(|record| record["verdict"].clone())
            .collect()
    };
    assert_eq!(
        verdicts(&["class", "--lang", "perl"]),
        json!(["accepted", "accepted"])
    );
    assert_eq!(verdicts(&["class"]), json!(["accepted", "skipped"]));
    let said = dir.golf(&["verify", "class/a.pl", "--cases", "3"]).stdout;
    assert!(
        said.contains("published cases only, as there is no"),
        "{said}"
    );
}

/// A task to double a number, worth 2.5 points, with these keys under `[hand_in]`.
fn doubling(keys: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write("tasks/double/cases.txt", "4 -> 8\n21 -> 42")
        .write(
            "tasks/double/task.toml",
            format!("[hand_in]\n{keys}\n[[hand_in.parts]]\nname = 'all'\npoints = 2.5"),
        );
    dir
}

fn points(run: &Run) -> Value {
    Value::from_iter(
        by_student(run)
            .into_iter()
            .map(|(name, row)| (name, row["points"].clone())),
    )
}

#[test]
fn a_notebook_does_what_it_does_in_ipython() {
    let dir = doubling("");
    for (student, cells) in [
        (
            "strings",
            &["n = int(input())\nprint(\"\"\"\n%d\"\"\".strip() % (n * 2))"][..],
        ),
        (
            "continued",
            &["n = int(input())\nm = 999\nprint((n * 2\n%m))"],
        ),
        (
            "magics",
            &[
                "! true\nint?",
                "%matplotlib inline\n%time x = int(input())",
                "%%bash\necho 1",
                "display(x)\nprint(x * 2)",
            ],
        ),
        (
            "shown",
            &["%%capture\nx = int(input())\nx *= 2", "display(x)"],
        ),
        ("wrong", &["n = int(input()) * 2\nm = 5\nprint((n\n%m\n))"]),
    ] {
        let cells = Vec::from_iter(
            cells
                .iter()
                .map(|it| json!({"cell_type": "code", "source": it})),
        );
        dir.write(
            &format!("class/{student}.ipynb"),
            json!({"cells": cells, "metadata": {"kernelspec": {"language": "python"}}}).to_string(),
        );
    }
    if require("python") && require("ipython") {
        let expected =
            json!({"strings": 2.5, "continued": 2.5, "magics": 2.5, "shown": 2.5, "wrong": 0});
        assert_eq!(points(&mark(&dir, &["class"])), expected);
    }
}

#[test]
fn prompts_and_helpers_count_once_the_task_allows_them() {
    if !require("python") {
        return;
    }
    for (keys, earned) in [
        ("", json!(0)),
        ("allow_prompts = true\nallow_helpers = true", json!(2.5)),
    ] {
        let dir = doubling(keys);
        dir.write(
            "class/a/main.py",
            "from __future__ import annotations\nprint(int(input('Enter a number: ')) * 2)",
        )
        .write(
            "class/b/main.py",
            "import helper\nprint(helper.twice(int(input())))",
        )
        .write("class/b/helper.py", "def twice(n):\n    return n * 2")
        .write(
            "class/c/main.py",
            "import helper\nprint(helper.twice(int(input())))",
        )
        .write("class/c/helper.py", "def twice(n):\n    return n + 4");
        let run = mark(&dir, &["class"]);
        assert_eq!(points(&run), json!({"a": earned, "b": earned, "c": 0}));
        for key in ["allow_prompts", "allow_helpers"] {
            assert_eq!(run.stderr.contains(key), keys.is_empty(), "{}", run.stderr);
        }
    }
}

#[test]
fn a_function_that_only_prints_is_told_to_return() {
    let dir = TestDir::new();
    dir.write("tasks/double/task.toml", "input = 'json'")
        .write("tasks/double/cases.txt", "4 -> 8")
        .write("class/a.py", "def twice(n):\n    print(n * 2)\n")
        .write("class/b.py", "def twice(n):\n    return n / 0\n");
    if require("python") {
        mark(&dir, &["class", "--feedback", "pages"]).exits(1);
        assert!(
            !dir.read("pages/b.md").contains("main.py")
                && dir.read("pages/b.md").contains("ZeroDivisionError")
        );
        snapshot!(
            "feedback_for_a_function_that_prints",
            dir.read("pages/a.md")
        );
    }
}

#[test]
fn moodle_takes_back_the_sheet_and_the_feedback() {
    let dir = doubling("");
    let sheet = "Identifier,Full name,Grade,Maximum Grade,Last modified (grade)\nParticipant 7,A_a B,,10.00,-\nParticipant 8,C D,,10.00,-\nParticipant 9,E F,,10.00,-\n";
    dir.write("sheet.csv", sheet)
        .write("class/A_a B_7_assignsubmission_file/a.pl", "print<>*2")
        .write("class/C D_8_assignsubmission_file/a.pl", "print 8");
    if require("perl") {
        let run = dir
            .golf(&[
                "mark",
                "class",
                "--sheet",
                "sheet.csv",
                "-o",
                "filled.csv",
                "--feedback",
                "pages",
            ])
            .exits(1);
        assert!(
            run.stdout
                .contains("3 students: 1 with 2.5 of 2.5, 2 with 0 of 2.5"),
            "{}",
            run.stdout
        );
        let expected = sheet.replace("B,,", "B,10.00,").replace(",,", ",0.00,");
        assert_eq!(dir.read("filled.csv"), format!("\u{feff}{expected}"));
        assert!(
            dir.path("pages/A a B_7_assignsubmission_file_feedback.md")
                .exists()
        );
        dir.golf(&["mark", "class", "--sheet", "sheet.csv", "-o", "sheet.csv"])
            .is_refused(&["overwrite"]);
    }
}
