//! What `-o` may replace, and in which format it writes.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::board::{LONG, SHORT, add_task, course};
use crate::support::{Run, TestDir, require};

const POST: &str = "# Perl, 9 bytes\n\n    print<>*2\n";
/// Every command that writes a report to `-o`.
const REPORTS: [&str; 10] = [
    "verify a.pl",
    "verify a.pl --watch",
    "count a.pl",
    "post a.pl",
    "board",
    "compare a.pl a.pl",
    "bench a.pl",
    "merge shard.json",
    "man",
    "show",
];

fn golf(dir: &TestDir, line: &str) -> Run {
    dir.golf(&line.split(' ').collect::<Vec<_>>())
}

fn dir() -> TestDir {
    let dir = course();
    dir.write("a.pl", SHORT).write("golfed/double/b.pl", LONG);
    dir.write("shard.json", golf(&dir, "count a.pl --format json").stdout);
    dir
}

#[track_caller]
fn assert_not_overwritten(dir: &TestDir, command: &str, target: &str, why: &str) {
    let before = dir.read(target);
    golf(dir, &format!("{command} -o {target}")).is_refused(&[target, "would overwrite", why]);
    assert_eq!(dir.read(target), before);
}

#[test]
fn no_command_replaces_somebodys_work() {
    let dir = dir();
    add_task(&dir, "other/tasks/double");
    let files = [
        ("golfed/double/c.py", "a program"),
        ("LOUD.PY", "a program"),
        ("plain.txt", "a program"),
        ("plain.txt.toml", "a settings file"),
        ("bare/1.OUT", "a case"),
        ("tasks/double/statement.md", "a part of a task"),
        ("reference/double/notes.txt", "a part of a task"),
        ("other/tasks/double/statement.md", "a part of a task"),
        ("locked.txt", "a read-only file"),
    ];
    for (file, _) in files {
        dir.write(file, "# mine");
    }
    fs::set_permissions(dir.path("locked.txt"), fs::Permissions::from_mode(0o444)).unwrap();
    symlink("a.pl", dir.path("link.txt")).unwrap();
    symlink("tasks/double", dir.path("short")).unwrap();
    dir.write("story.txt", "# mine");
    symlink("../../story.txt", dir.path("tasks/double/story")).unwrap();
    let links = [
        ("link.txt", "a program"),
        ("short/statement.md", "a part of a task"),
        ("story.txt", "a part of a task"),
    ];
    for command in REPORTS {
        for (target, why) in files.iter().chain(&links) {
            // `post` looks at the contents of a text file before its permissions and the links to it.
            let why = match (command, *target) {
                ("post a.pl", "locked.txt" | "story.txt") => "a document that is not one answer",
                _ => why,
            };
            assert_not_overwritten(&dir, command, target, why);
        }
    }
}

#[test]
fn a_forgotten_output_name_overwrites_no_file() {
    let dir = dir();
    dir.write("a.odd", "1").write("b.odd", "2");
    dir.write("a.md", POST).write("b.md", POST);
    golf(&dir, "count b.odd -o a.odd").is_refused(&["cannot write .odd files"]);
    assert_eq!(dir.read("a.odd"), "1");
    assert_not_overwritten(&dir, "count b.odd --format text", "a.odd", "like b.odd");
    assert_not_overwritten(&dir, "verify b.md", "a.md", "a posted answer");
    let reply = serde_json::json!({"items": [{"answer_id": 1, "body_markdown": POST}]});
    dir.write("api.json", reply.to_string());
    assert_not_overwritten(&dir, "count b.md", "api.json", "a posted answer");
    assert_not_overwritten(&dir, "verify", "golfed/double/b.pl", "a program");
}

#[test]
fn no_command_replaces_its_own_input() {
    let dir = dir();
    dir.write("input.txt", "1\n").write("rules.txt", "[shrink]");
    dir.write("post.md", POST).write("answer.txt", "2\n");
    dir.write("bare/1.in", "1\n");
    symlink("../answer.txt", dir.path("bare/1.out")).unwrap();
    fs::hard_link(dir.path("a.pl"), dir.path("twin")).unwrap();
    for (command, target) in [
        ("compare a.pl a.pl --input input.txt", "input.txt"),
        ("shrink a.pl --rules rules.txt", "rules.txt"),
        ("merge shard.json", "shard.json"),
        ("post post.md", "post.md"),
        ("count input.txt", "input.txt"),
        ("count a.pl", "twin"),
        ("verify a.pl --tests bare", "answer.txt"),
        ("bench a.pl --tests bare", "answer.txt"),
        ("compare a.pl a.pl --tests bare", "answer.txt"),
        ("shrink a.pl --tests bare", "answer.txt"),
    ] {
        assert_not_overwritten(&dir, command, target, "an input");
    }
}

#[test]
fn shrink_replaces_only_a_program_in_its_own_language() {
    if !require("perl") {
        return;
    }
    let dir = dir();
    dir.case("cases/a", "1\n", "2\n").write("other.py", "1");
    dir.write("locked.pl", LONG)
        .write("reference/double/solve.pl", LONG);
    fs::set_permissions(dir.path("locked.pl"), fs::Permissions::from_mode(0o444)).unwrap();
    let shrink = "shrink a.pl --tests cases --budget 0.2";
    assert_not_overwritten(&dir, shrink, "cases/a.out", "a case");
    assert_not_overwritten(&dir, shrink, "locked.pl", "read-only");
    assert_not_overwritten(&dir, shrink, "other.py", "a program");
    assert_not_overwritten(&dir, shrink, "reference/double/solve.pl", "a task");
    for _ in 0..2 {
        golf(&dir, &format!("{shrink} -o short.pl")).exits(0);
    }
    golf(&dir, "verify short.pl --tests cases").exits(0);
}

#[test]
fn a_report_can_be_written_again() {
    let dir = dir();
    // A folder that is merely named `tasks` holds nobody's tasks.
    dir.write("todo/tasks/week/list", "").write("post.md", POST);
    for (command, target, opening) in [
        ("count a.pl", "r.txt", "file"),
        ("count a.pl", "todo/tasks/week/r.md", "| file"),
        ("count a.pl", "tasks/../r.CSV", "file,task"),
        ("count a.pl --format csv", "r.html", "file,task"),
        ("merge shard.json", "r.xml", "<?xml"),
        ("post a.pl", "answer.md", "#"),
        ("show", "r.json", "{"),
        ("count post.md", "claims.json", "{"),
        ("count post.md", "claims.md", "| file"),
        ("man", "golf.1", ".ie"),
    ] {
        for _ in 0..2 {
            golf(&dir, &format!("{command} -o {target}")).exits(0);
            assert!(dir.read(target).starts_with(opening), "{command}");
        }
    }
    golf(&dir, "count a.pl -o /dev/null").exits(0);
}

#[test]
fn what_cannot_be_written_is_refused_before_the_work() {
    let dir = dir();
    for (command, target, why) in [
        ("verify gone.pl", "r.html", "cannot write html"),
        ("count gone.pl", "r.HTM", "cannot write html"),
        ("merge gone.json", "r.html", "cannot write html"),
        ("board", "r.xml", "cannot write junit"),
        ("bench gone.pl", "r.xml", "--format text|markdown|json|csv"),
        ("compare gone.pl a.pl", "r.csv", "cannot write csv"),
        ("show", "r.md", "cannot write markdown"),
        ("post gone.pl", "r.json", "cannot write json"),
        ("man", "r.html", "cannot write html"),
        ("shrink a.pl", "r.json", "cannot write json"),
        ("verify gone.pl", "absent/r.json", "cannot write absent"),
        ("verify gone.pl", "new.py", "taken for a program"),
        ("verify gone.pl", "tasks/double/cases/9.out", "a task"),
        ("cases cannon", "a.pl/made", "not a folder"),
    ] {
        golf(&dir, &format!("{command} -o {target}")).is_refused(&[target, why]);
        assert!(!dir.path(target).exists());
    }
    golf(&dir, "verify gone.pl -o golfed").is_refused(&["is a folder"]);
    golf(&dir, "verify a.pl --format html").is_refused(&["invalid value"]);
}
