//! code.golf: its source as tasks, a player's repository and export, and quines.

use serde_json::json;

use crate::layouts::rows;
use crate::support::{TestDir, assert_verdict, require, snapshot};

const HOLES: &str = r#"
['Count Down']
synopsis = 'Count down.'
preamble = '<p>Print <b>3</b> to 1,  as in <pre>3&lt;</pre>'
variants = [{ name = 'Count Down (Long)' }]

['Compass Points']
case-fold = true
multiset-item-delimiter = ','

['√4']
aliases = ['sqrt-4']

[Opposites]
variants = [{ name = 'Opposites (Inverse)', output-delimiter = "\n" }]

[Boxes]
['Count Down Fast']
[Quine]
"#;

const PLAY: &str = r#"
	case "opposites":
		answers = outputMultirunTests(fixedTests(hole.ID))
	case "boxes":
		answers = outputTestsWithSep("\n\n", shuffle(fixedTests(hole.ID)))
"#;

const OPPOSITES: &str = "%o=qw(up down top down in out wet dry hot cold far near)";

fn site() -> TestDir {
    let dir = TestDir::new();
    let opposites = "up down,top down,in out,wet dry,hot cold,far near".split(',');
    let opposites = opposites.map(|pair| format!("< {}\n", pair.replace(' ', "\n> ")));
    for (name, text) in [
        ("config/data/holes.toml", HOLES),
        (
            "config/data/langs.toml",
            "Perl.version = '99.1.0'\nBash.version = '1.0'\nPicat = {}",
        ),
        ("config/hole-answers/count-down.txt", "3\n2\n1\n"),
        ("config/hole-answers/count-down-long.txt", "4\n3\n2\n1\n"),
        ("config/hole-answers/compass-points.txt", "N,E,S,W\n"),
        ("config/hole-answers/root-4.txt", "2\n"),
        ("hole/play.go", PLAY),
        (
            "hole/opposites-inverse.go",
            "oneOfPerOutputJudge outputMultirunTests",
        ),
        (
            "hole/fixed-tests/opposites.txt",
            &Vec::from_iter(opposites).join("\n"),
        ),
        (
            "hole/fixed-tests/boxes.txt",
            "< a\n<  b\n> a\n>  b\n\n< c\n> c\n",
        ),
    ] {
        dir.write(&format!("../site/{name}"), text);
    }
    dir
}

pub(crate) fn imported() -> TestDir {
    let dir = site();
    dir.golf(&["import", "../site"]).exits(0);
    dir
}

#[test]
fn each_hole_becomes_a_task_or_is_named() {
    let dir = site();
    let first = dir.golf(&["import", "../site"]).exits(0).stdout;
    let again = dir.golf(&["import", "../site"]).exits(0).stdout;
    let statement = dir.read("tasks/count-down-long/statement.md");
    snapshot!("code_golf_import", [first, again, statement].join("\n"));
    dir.write("../site/config/data/holes.toml", "['../Out']");
    dir.golf(&["import", "../site"])
        .is_refused(&["../Out", "cannot be a file's name"]);
}

#[test]
fn a_players_files_are_found_by_title_or_id() {
    let dir = imported();
    for (file, source) in [
        ("Count Down (Long)/perl.pl", "say 4-$_ for 0..3"),
        ("Count Down/picat.pl", "main=>print(3)."),
        ("CountDown.sh", "printf '3 \\r\\n2\\f\\n1\\n\\n';exit 3"),
        ("count-down-fast.pl", "say 3"),
        ("perl/sqrt-4.pl", "say 2"),
        ("src/hole 2 - Compass Point/picat.sh", "echo N,E,S,W"),
        ("tools/update.pl", "die"),
        ("count-down/test_it.pl", "die"),
    ] {
        dir.write(file, source);
    }
    let run = dir.verify(&[]).exits(0);
    let expected = [
        "./Count Down (Long)/perl.pl count-down-long accepted",
        "./CountDown.sh count-down accepted",
        "./perl/sqrt-4.pl √4 accepted",
        "./src/hole 2 - Compass Point/picat.sh compass-points accepted",
    ];
    let mut found = rows(run.results());
    found.sort();
    assert_eq!(found, expected);
    assert!(run.results().iter().all(|it| it["variant"].is_null()));
    for part in [
        "fast.pl: code.golf makes",
        "update.pl: its path names no hole",
        "picat.pl: golf lacks",
        "test_it.pl: its name is that of a test",
    ] {
        assert!(run.stderr.contains(part), "{run:?}");
    }
    dir.verify(&["count-down-fast.pl"])
        .is_refused(&["makes its cases with a program"]);
    dir.verify(&["tools"])
        .is_refused(&["nothing is left to judge"]);
    let board = dir.golf(&["board", "--format", "json"]).exits(0);
    assert_eq!(board.results().len(), 4);
    let one_hole = dir.golf(&["board", "√4", "--format", "json"]).exits(0);
    assert_eq!((one_hole.results().len(), &*one_hole.stderr), (1, ""));
    dir.write("draft.pl", "say for 4,3,2,1");
    dir.golf(&["compare", "Count Down (Long)/perl.pl", "draft.pl"])
        .exits(0);
}

#[test]
fn holes_are_judged_as_the_site_does() {
    let dir = imported();
    let inverse =
        |order| format!("{OPPOSITES};%r=map{{$o{{$_}},$_}}{order} sort keys%o;say$r{{$_}}for@ARGV");
    for (task, source, is_right) in [
        ("compass-points", "say'w,S,e,N'", true),
        ("compass-points", "say'w,S,e,N,N'", false),
        ("count-down", "say for 1,2,3", false),
        (
            "opposites",
            &format!("{OPPOSITES};say$o{{$_}}for@ARGV"),
            true,
        ),
        (
            "opposites",
            "say for qw(down down out dry cold near)",
            false,
        ),
        (
            "opposites",
            &format!("{OPPOSITES};say$o{{$_}}//0for@ARGV[0..5]"),
            false,
        ),
        ("opposites-inverse", &inverse(""), true),
        ("opposites-inverse", &inverse("reverse"), true),
        ("opposites-inverse", "say'up'for@ARGV", false),
        ("boxes", "say\"$_\n\"for@ARGV", true),
        ("boxes", "say for@ARGV", false),
    ] {
        let record = dir.judge("a.pl", source, &["--task", task]);
        assert_eq!(
            record["verdict"] == "accepted",
            is_right,
            "{source}: {record:#}"
        );
    }
}

#[test]
fn a_failure_says_when_the_sites_version_is_newer() {
    let dir = imported();
    let message = |file, source| dir.judge(file, source, &[])["message"].to_string();
    assert!(message("count-down/a.pl", "say 1").contains("newer Perl: 99.1.0"));
    assert!(!message("count-down/a.sh", "echo 1").contains("newer"));
}

#[test]
fn a_source_in_utf_16_or_known_only_by_its_name_is_judged() {
    let dir = imported();
    let wide = "\u{feff}say\r\n2".encode_utf16().flat_map(u16::to_le_bytes);
    dir.write("√4/a.pl", Vec::from_iter(wide))
        .write("√4/bash.txt", "echo 2")
        .write("√4/perl.perl", "say 2")
        .write("√4/perl.png", "");
    let run = dir.verify(&[]).exits(0);
    let scores = run.results().into_iter().map(|it| it["score"].clone());
    assert_eq!(Vec::from_iter(scores), [5, 6, 5]);
    for part in ["a.pl is in UTF-16", "perl.png: no language"] {
        assert!(run.stderr.contains(part), "{run:?}");
    }
}

#[test]
fn a_holes_program_runs_on_any_arguments() {
    let dir = imported();
    for (hole, argument, verdict) in [
        ("boxes", "c", json!("accepted")),
        ("boxes", "1.50", json!(null)),
        ("opposites", "left", json!(null)),
        ("count-down-fast", "7", json!(null)),
    ] {
        let file = format!("{hole}.pl");
        dir.write(&file, "say@ARGV");
        let run = dir.golf(&["run", &file, "--format", "json", "--", argument]);
        let run = run.exits(0).result();
        assert_eq!(run["got"], format!("{argument}\n"));
        assert_eq!(run["verdict"], verdict, "{run:#}");
    }
}

#[test]
fn a_program_for_the_long_hole_is_said_to_be_one() {
    let dir = imported();
    let misfiled = dir.judge("count-down/a.pl", "say for 4,3,2,1", &[]);
    assert_verdict(&misfiled, "wrong-answer");
    let message = misfiled["message"].to_string();
    assert!(message.contains("right for count-down-long") && !message.contains("newer"));
    for (source, task) in [
        ("say for 4,3,2,1", "count-down-long"),
        ("say for 3,2,1", "count-down"),
    ] {
        let record = dir.judge("count-down/a_long.pl", source, &[]);
        assert_eq!([&record["task"], &record["verdict"]], [task, "accepted"]);
    }
}

#[test]
fn each_language_runs_as_on_the_site() {
    let dir = imported();
    for (language, file, source) in [
        (
            "tcc",
            "count-down/c.c",
            "main(){puts(\"3\n2\n1\");*(int*)0=0;}",
        ),
        ("sed", "count-down/sed.sed", "s/^(x*)$/3\\n2\\n1/"),
        (
            "python",
            "boxes/python.py",
            "import sys\nfor a in sys.argv:a!='-'and print(a+'\\n')",
        ),
        ("sed", "boxes/sed.sed", "s/$/\\n/"),
        ("awk", "boxes/awk.awk", "{print$0\"\\n\"}"),
        (
            "javascript",
            "boxes/javascript.js",
            "for(a of arguments)print(a+`\n`)",
        ),
        ("prolog", "√4/perl.pl", "a(2).\n:-a(X),write(X)."),
        (
            "common-lisp",
            "boxes/a.lisp",
            "(format t\"~{~a~%~%~}\"*args*)",
        ),
        ("perl", "√4/a.pl", "say 1?2\n:-1"),
        ("php", "count-down/php.php", "echo\"3\n2\n1\""),
    ] {
        if require(language) {
            let record = dir.judge(file, source, &[]);
            assert_verdict(&record, "accepted");
            assert_eq!(
                [&record["language"], &record["score"]],
                [&json!(language), &json!(source.len())]
            );
        }
    }
}

#[test]
fn an_export_brings_in_solutions_for_bytes_and_for_characters() {
    let dir = imported();
    let solution = |hole, lang, scoring, code: &str| json!({"hole": hole, "lang": lang, "scoring": scoring, "failing": code == "?", "code": code});
    let solutions = [
        solution("count-down", "perl", "chars", "say for 3,2,1#é"),
        solution("count-down", "perl", "bytes", "say for 3,2,1"),
        solution("√4", "bash", "bytes", "echo 2"),
        solution("√4", "bash", "chars", "echo 2"),
        solution("count-down-fast", "hush", "bytes", "?"),
    ];
    dir.write(
        "export.json",
        json!({"name": "x", "solutions": solutions}).to_string(),
    );
    snapshot!(
        "code_golf_export",
        dir.golf(&["import", "export.json"]).exits(0).stdout
    );
    let expected = [
        "./golfed/count-down/perl-chars.pl count-down accepted",
        "./golfed/count-down/perl.pl count-down accepted",
        "./golfed/√4/bash.sh √4 accepted",
    ];
    assert_eq!(rows(dir.verify(&[]).exits(0).results()), expected);
    dir.write("golfed/√4/bash.sh", "mine");
    dir.golf(&["import", "export.json"])
        .is_refused(&["bash.sh already exists"]);
    let hostile = json!({"solutions": [solution("..", "perl", "bytes", "")]});
    dir.write("export.json", hostile.to_string());
    dir.golf(&["import", "export.json"])
        .is_refused(&["cannot be a file's name"]);
}

#[test]
fn a_quine_prints_itself_without_reading_itself() {
    let dir = TestDir::new();
    let languages: [(_, _, _, &[&str]); 6] = [
        (
            "perl",
            "pl",
            "$_=q(print\"\\$_=q($_);eval\\n\");eval\n",
            &[
                "open 0;print<0>",
                "seek STDIN,0,0;print<STDIN>",
                "seek DATA,0,0;print<DATA>\n__DATA__\n",
                "",
            ],
        ),
        (
            "bash",
            "sh",
            "q='q=%s;printf \"$q\" \"${q@Q}\"';printf \"$q\" \"${q@Q}\"",
            &["cat $0"],
        ),
        (
            "python",
            "py",
            "t='t=%r;print(t%%t)';print(t%t)\n",
            &[
                "t='t=%r;print(t%%t)';print(t%t)",
                "print(end=open(__file__).read())",
                "f=open(0);f.seek(0);print(end=f.read())",
            ],
        ),
        (
            "javascript",
            "js",
            "(q=_=>print(`(q=${q})()`))()\n",
            &["write(fs.readFileSync(__filename))", "write(process._eval)"],
        ),
        (
            "ruby",
            "rb",
            "t='t=%c%s%c;$><<t%%[39,t,39]';$><<t%[39,t,39]",
            &["$><<IO.read($0)"],
        ),
        (
            "c",
            "c",
            "main(){char*t=\"main(){char*t=%c%s%c;printf(t,34,t,34);}\";printf(t,34,t,34);}",
            &[
                "asm(\"t:.incbin \\\"\"__FILE__\"\\\";.byte 0\");extern char t[];main(){printf(\"%s\",t);}",
            ],
        ),
    ];
    for (language, extension, quine, others) in languages {
        if !require(language) {
            continue;
        }
        let judge = |source| dir.judge(&format!("q.{extension}"), source, &["--compare", "quine"]);
        let record = judge(quine);
        assert_verdict(&record, "accepted");
        assert!(record["message"].is_null(), "{record:#}");
        for &source in others {
            assert_ne!(judge(source)["verdict"], "accepted", "{source}");
        }
    }
}

#[test]
fn a_quine_task_needs_no_cases_and_says_what_it_cannot_enforce() {
    let dir = TestDir::new();
    dir.write("tasks/self/task.toml", "compare = 'quine'");
    let wrong = dir.judge("a.pl", "print 1", &[]);
    assert_eq!(
        [&wrong["failure"]["expected"], &wrong["failure"]["got"]],
        ["print 1", "1"]
    );
    let saved = dir.judge("a.pl", "$_=q(print\"\\$_=q($_);eval\");eval\n", &[]);
    let message = saved["message"].to_string();
    assert!(
        message.contains("prints 0, and its source has 1 (--trim"),
        "{message}"
    );
    dir.write(
        "golf.toml",
        "[languages.text]\nextension = 'text'\nrun = ['cat', '{file}']",
    );
    let unenforced = dir.judge("a.text", "hello", &[]);
    assert_verdict(&unenforced, "accepted");
    assert!(unenforced["message"].to_string().contains("cannot keep"));
}
