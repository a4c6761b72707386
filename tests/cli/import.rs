//! `golf import` of folders, lists, answers and permalinks.

use std::path::{Path, PathBuf};

use base64::Engine;

use crate::challenges::cases;
use crate::support::{TestDir, assert_verdict, require};

/// Every path below a folder, with the contents of each file.
pub(crate) fn listing(folder: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let entries = walkdir::WalkDir::new(folder)
        .min_depth(1)
        .sort_by_file_name();
    let paths = entries.into_iter().map(|entry| entry.unwrap().into_path());
    paths
        .map(|path| (path.clone(), std::fs::read(path).unwrap_or_default()))
        .collect()
}

fn tio_link(fields: &[&[u8]]) -> String {
    let packed = miniz_oxide::deflate::compress_to_vec(&fields.join(&0xff), 1);
    let data = base64::engine::general_purpose::STANDARD_NO_PAD.encode(packed);
    format!("https://tio.run/##{}", data.replace('+', "@"))
}

#[test]
fn an_oj_folder_becomes_a_task_and_names_its_odd_files() {
    let dir = TestDir::new();
    dir.case("abc 1/test/sample-1", "4\n", "8\n")
        .write("abc 1/test/lone.in", "1");
    dir.write("abc 1/test/Big.IN", "50\r\n")
        .write("abc 1/test/big.ANS", "100\r\n");
    let said = dir.golf(&["import", "abc 1/test"]).exits(0).stdout;
    assert!(
        said.contains("tasks/abc-1: 2 cases") && said.contains("lone.in is left out"),
        "{said}"
    );
    dir.golf(&["import", "abc 1", "--task", "again", "--course", "new"])
        .exits(0);
    assert_eq!(dir.read("new/tasks/again/cases/sample-1.out"), "8\n");
    if require("python") {
        let record = dir.judge("a.py", "print(int(input())*2)", &[]);
        assert_verdict(&record, "accepted");
        assert_eq!(record["cases"], 2);
    }
}

#[test]
fn a_challenge_post_gives_its_cases_and_statement() {
    let post = "# Reverse\n\nText -> reversed text, as in `a=>b`.\n\n```\n\"ab\"  -> \"ba\"\nsee below\n\n\"a\\nb\" -> \"b\\na\"\n```\n";
    let dir = TestDir::new();
    let said = dir
        .write("reverse.md", post)
        .golf(&["import", "reverse.md"])
        .exits(0)
        .stdout;
    assert!(said.contains("2 cases"), "{said}");
    assert!(cases(&dir, "reverse").starts_with("\"ab\" -> \"ba\"\n"));
    assert_eq!(dir.read("tasks/reverse/statement.md"), post);
    dir.golf(&[
        "import",
        "reverse.md",
        "--unquote",
        "--task",
        "plain",
        "--yes",
    ])
    .exits(0);
    assert_eq!(cases(&dir, "plain"), "ab -> ba\n< a\n< b\n> b\n> a");
}

#[test]
fn a_list_can_hold_a_functions_or_a_commands_arguments() {
    let dir = TestDir::new();
    dir.write("f.txt", "[1, 2], 3 => [4, 5]\n")
        .golf(&["import", "f.txt", "--input", "json"])
        .exits(0);
    assert_eq!(cases(&dir, "f"), "[1, 2], 3 -> [4, 5]");
    dir.write("g.txt", "a 'b c' → 2\n")
        .golf(&["import", "g.txt", "--input", "arguments"])
        .exits(0);
    assert_eq!(cases(&dir, "g"), "< a\n< b c\n-> 2");
}

#[test]
fn answers_become_exact_files_with_their_settings() {
    let dir = TestDir::new();
    dir.case("tasks/double/cases/1", "4\n", "8\n")
        .write("page.html", include_str!("../fixtures/answers/page.html"));
    let said = dir.golf(&["import", "page.html"]).exits(0).stdout;
    assert!(said.contains("does not know Abacus"), "{said}");
    assert_eq!(dir.read("golfed/double/page-1.pl"), "$_*=2");
    assert_eq!(dir.read("golfed/double/page-1.pl.toml"), "flags = \"-p\"\n");
    assert_eq!(
        dir.read("golfed/double/page-2.py"),
        "print(int(input())<<1)"
    );
    assert_eq!(dir.read("golfed/double/page-3.abacus"), "2×ω");
    if require("python") && require("perl") {
        assert_eq!(dir.verify(&[]).exits(0).results().len(), 2);
    }
}

#[test]
fn a_permalink_brings_its_header_footer_and_input() {
    let dir = TestDir::new();
    dir.case("tasks/double/cases/1", "4\n", "8\n");
    let link = tio_link(&[
        b"python3",
        b"f=\\",
        b"lambda n:n*2",
        b"print(f(int(input())))",
        b"21",
    ]);
    dir.golf(&["import", &link, "--name", "f"]).exits(0);
    assert_eq!(dir.read("golfed/double/f.py"), "lambda n:n*2");
    assert_eq!(dir.read("golfed/double/f.py.in"), "21");
    if require("python") {
        assert_verdict(&dir.verify(&[]).exits(0).result(), "accepted");
        let answer =
            format!("# Python 3, 12 bytes\n\n    lambda n:n*2\n\n[Try it online!]({link})");
        let record = dir.judge("a.md", answer, &[]);
        assert_verdict(&record, "accepted");
        assert_eq!(record["uncounted"], serde_json::json!(["header", "footer"]));
        let called_by_the_judge = dir.verify(&["a.md", "--form", "function"]).result();
        assert!(called_by_the_judge["uncounted"].is_null());
    }
}

#[test]
fn either_sites_link_is_read_from_the_command_line_or_a_file() {
    let dir = TestDir::new();
    dir.write("link.txt", "https://ato.pxeger.com/run?1=m724ILNgwYKlpSVpuhaL072yISyowOZoJY_UnJx8JR0FpfD8opwURaVYqBQA\r\n");
    for (source, name) in [
        ("link.txt", "ato"),
        ("##K8gs@P8/3Sv7////Hqk5Ofn/w/OLclIUAQ", "tio"),
    ] {
        dir.golf(&["import", source, "--task", "cannon", "--name", name])
            .exits(0);
        assert_eq!(dir.read(&format!("golfed/cannon/{name}.pip")), "gJk");
        assert_eq!(
            dir.read(&format!("golfed/cannon/{name}.pip.args.txt")),
            "Hello\nWorld!\n"
        );
    }
}

#[test]
fn a_refused_import_leaves_everything_as_it_was() {
    let dir = TestDir::new();
    dir.write("list.txt", "1 -> 2")
        .golf(&["import", "list.txt"])
        .exits(0);
    dir.write("two.md", "# C, 1 byte\n\n    a\n\n# C, 1 byte\n\n    b")
        .write("golfed/list/two-2.c", "mine");
    dir.write("large.txt", tio_link(&[b"c", b"", &vec![b'x'; 2 << 20]]));
    dir.write("../elsewhere/keep", "");
    std::os::unix::fs::symlink("../../elsewhere", dir.path("golfed/out")).unwrap();
    let before = listing(dir.root());
    for (args, cause) in [
        (&["list.txt", "--task", "LIST"][..], "never overwrites"),
        (&["two.md"], "two-2.c already exists"),
        (&["list.txt", "--task", "../up"], "--task"),
        (&["two.md", "--name", "../up"], "--name"),
        (&["two.md", "--task", "out"], "leads out of the course"),
        (&["two.md", "--kind", "list"], "input -> output"),
        (&["large.txt"], "1 MiB"),
        (&["##K8gs@P8/3Sv7"], "damaged"),
        (&["https://example.invalid/questions/1"], "fetches nothing"),
        (&["missing.md"], "no such file"),
    ] {
        dir.golf(&[&["import"], args].concat()).is_refused(&[cause]);
        assert_eq!(listing(dir.root()), before, "{args:?}");
    }
}
