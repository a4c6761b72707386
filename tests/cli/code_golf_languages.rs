//! code.golf: holes that are made from saved replies, and each language's behaviour there.

use serde_json::json;

use crate::code_golf::imported;
use crate::support::{TestDir, assert_verdict, require};

fn reply(runs: &[&[&str]]) -> String {
    let run = |args: &&[&str]| json!({"args": args, "answer": args.join("\n"), "multiset_item_delimiter": "", "output_delimiter": "", "pass": false});
    json!({"runs": Vec::from_iter(runs.iter().map(run)), "logged_in": false}).to_string()
}

/// A course whose only hole prints each argument on a line.
fn echo() -> TestDir {
    let dir = TestDir::new();
    dir.write("echo.json", reply(&[&["a b", "-c", "é'\"\\"]]))
        .golf(&["import", "echo.json"])
        .exits(0);
    dir
}

#[test]
fn replies_add_to_their_hole_over_time() {
    let dir = imported();
    let import =
        |name: &str, runs: &[&[&str]]| dir.write(name, reply(runs)).golf(&["import", name]);
    assert!(
        import("Count Down Fast.json", &[&["a"], &["b\nc"]])
            .exits(0)
            .stdout
            .contains("tasks/count-down-fast: 2 new cases")
    );
    assert!(
        import("count-down-fast (1).json", &[&["a"], &["d"]])
            .exits(0)
            .stdout
            .contains(": 1 new case")
    );
    dir.write("saved/count-down-fast-3.json", reply(&[&["e"]]))
        .golf(&["import", "saved"])
        .exits(0);
    import("count-dwn-fast.json", &[&["a"]]).is_refused(&["did you mean `count-down-fast`"]);
    import("opposites.json", &[&["a"]]).is_refused(&["has cases from elsewhere"]);
    dir.golf(&["import", "../site"]).exits(0);
    if require("perl") {
        let record = dir.judge("count-down-fast.pl", "say for@ARGV", &[]);
        assert_verdict(&record, "accepted");
        assert_eq!(record["cases"], 4);
    }
}

#[test]
fn each_language_gets_its_arguments_as_on_the_site() {
    let programs = [
        (
            "algol-68",
            "a.a68",
            "FOR i FROM 2 TO a68g argc DO print((a68g argv(i),newline))OD",
        ),
        (
            "cobol",
            "a.cob",
            "program-id.p.data division.local-storage section.\n1 a pic X(9).\nprocedure division.\nperform 3 times accept a from argument-value display a end-perform.",
        ),
        ("crystal", "a.cr", "ARGV.each{|a|puts a}"),
        (
            "d",
            "a.d",
            "import std.stdio;void main(string[]a){foreach(x;a[1..$])x.writeln;}",
        ),
        (
            "dotnet",
            "a.cs",
            "args.ToList().ForEach(Console.WriteLine);",
        ),
        (
            "erlang",
            "a.erl",
            "main(A)->[io:format(\"~ts~n\",[X])||X<-A].",
        ),
        (
            "fortran",
            "a.f90",
            "character*9 a;do i=1,iargc();call getarg(i,a);print'(a)',a;enddo;end",
        ),
        (
            "fsharp",
            "a.fs",
            "[<EntryPoint>]\nlet m a=Seq.iter(printfn\"%s\")a;0",
        ),
        ("groovy", "a.groovy", "args.each{println it}"),
        (
            "haskell",
            "a.hs",
            "import System.Environment\nmain=getArgs>>=mapM putStrLn.tail",
        ),
        ("kotlin", "a.kt", "args.joinToString(\"\\n\")"),
        (
            "nim",
            "a.nim",
            "import os\nfor a in commandLineParams():echo a",
        ),
        (
            "ocaml",
            "a.ml",
            "Array.iteri(fun i a->if i>0 then print_endline a)Sys.argv",
        ),
        (
            "pascal",
            "a.pas",
            "var i:word;begin for i:=1to ParamCount do writeln(ParamStr(i))end.",
        ),
        (
            "scheme",
            "a.scm",
            "(printf\"~{~a\\n~}\"(command-line-arguments))",
        ),
        ("sql", "a.sql", "select null;select arg,';'from argv"),
        ("viml", "a.viml", "call setline(1,args)\nw"),
        (
            "zig",
            "a.zig",
            "const l=@import(\"std\").os.linux;pub fn main()void{for(@import(\"std\").os.argv[1..])|a|{_=l.write(1,a,@import(\"std\").mem.len(a));_=l.write(1,\"\\n\",1);}}",
        ),
    ];
    let dir = echo();
    let installed = Vec::from_iter(programs.iter().filter(|(language, ..)| require(language)));
    for (_, name, source) in &installed {
        dir.write(&format!("golfed/echo/{name}"), source);
    }
    dir.write("golfed/echo/wrong.sql", "select 1");
    let results = dir.verify(&["--time-limit=30"]).exits(1).results();
    for (language, ..) in installed {
        let record = results
            .iter()
            .find(|it| it["language"] == *language)
            .unwrap();
        assert_verdict(record, "accepted");
        assert!(record["language_version"].is_string(), "{record}");
    }
}

#[test]
fn a_program_cannot_use_tools_that_the_site_lacks() {
    let dir = echo();
    for (language, name, alone, with_tool) in [
        (
            "bash",
            "a.sh",
            "printf '%s\\n' \"$@\"",
            "/usr/bin/env printf '%s\\n' \"$@\"",
        ),
        (
            "perl",
            "a.pl",
            "say for@ARGV",
            "`true;echo 1`and say for@ARGV",
        ),
        ("ruby", "a.rb", "puts$*", "`echo 1;`;puts$*"),
        ("awk", "a.awk", "1", "\"echo 1\"|getline x;x{print}"),
    ] {
        if require(language) {
            assert_verdict(&dir.judge(name, alone, &[]), "accepted");
            assert_ne!(
                dir.judge(name, with_tool, &[])["verdict"],
                "accepted",
                "{with_tool}"
            );
        }
    }
}

#[test]
fn sources_are_counted_and_refused_as_on_the_site() {
    let dir = echo();
    for name in ["a.apl", "a.bqn", "a.05ab1e", "a.ua", "a.vy"] {
        let count = dir
            .write(name, "×÷")
            .golf(&["count", name, "--task=echo", "--format=json"]);
        assert_eq!(count.exits(0).result()["score"], 4, "{name}");
    }
    if require("perl") {
        let record = dir.judge("a.pl", b"say for@ARGV#\xff", &[]);
        assert_verdict(&record, "compile-error");
        assert_eq!(record["message"], "code.golf takes only UTF-8");
    }
}

#[test]
fn an_exports_ids_mean_the_sites_languages() {
    let solution = |lang| json!({"hole": "echo", "lang": lang, "scoring": "bytes", "code": "1"});
    let dir = echo();
    dir.write(
        "export.json",
        json!({"solutions": [solution("v"), solution("vyxal")]}).to_string(),
    );
    dir.golf(&["import", "export.json"]).exits(0);
    let counted = dir
        .golf(&["count", "golfed", "--format=json"])
        .exits(0)
        .results();
    assert_eq!(
        [&counted[0]["language"], &counted[1]["language"]],
        ["vlang", "vyxal3"]
    );
}

#[test]
fn install_from_runs_an_interpreter_from_its_checkout() {
    let dir = TestDir::new();
    dir.write(
        "../checkout/golfscript.rb",
        "puts File.read(ARGV[0]).reverse",
    )
    .write("tasks/a/cases.txt", " -> ba")
    .write("a.gs", "ab");
    let golf = |args: &[&str]| {
        crate::support::Run::of(
            dir.command(args)
                .env("GOLF_DATA_DIR", dir.root().join("data")),
        )
    };
    golf(&["install", "golfscript", "--from", "tasks"])
        .is_refused(&["is not a checkout of GolfScript"]);
    golf(&["install", "golfscript", "--from", "../checkout"]).exits(0);
    if require("ruby") {
        assert_verdict(
            &golf(&["verify", "a.gs", "--format=json"]).result(),
            "accepted",
        );
    }
}
