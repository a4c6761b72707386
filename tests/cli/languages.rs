//! Judges a right and a wrong program in each language, and checks languages that `golf.toml` defines.

use serde_json::Value;

use crate::support::{Run, TestDir, assert_verdict, require, skip, users};

/// Checks that `source` doubles a number, and that it triples the number once `from` is replaced by `to`.
fn check_doubling(language: &str, extension: &str, source: &str, [from, to]: [&str; 2]) {
    let files = ["right", "wrong"].map(|stem| format!("{stem}.{extension}"));
    // The extension `.c` means GCC, so tcc must be named.
    let choice = if language == "tcc" {
        &["--lang", "tcc"][..]
    } else {
        &[]
    };
    let options = ["--tests", "cases", "--time-limit", "30", "--format", "json"];
    for user in users() {
        let dir = TestDir::new();
        dir.case("cases/1", "11\n", "22\n")
            .write(&files[0], source)
            .write(&files[1], source.replace(from, to));
        let args = [&["verify", &files[0], &files[1]], &options[..], choice].concat();
        let results = Run::of(&mut dir.command_as(user, &args)).results();
        let [right, wrong] = &results[..] else {
            panic!("{results:#?}");
        };
        if right["verdict"] == "skipped" {
            return skip(&format!(
                "{language}{}",
                user.map_or("", |_| " for an ordinary user")
            ));
        }
        assert_verdict(right, "accepted");
        assert_eq!(right["language"], language);
        assert_eq!(
            right["language_version"].is_string(),
            language != "brainfuck"
        );
        assert_verdict(wrong, "wrong-answer");
        let got = wrong["failure"]["got"].as_str().map(str::trim);
        assert_eq!(got, Some("33"), "{wrong:#}");
    }
}

macro_rules! languages {
    ($($test:ident: $language:literal $extension:literal $source:literal $($change:expr)?,)*) => {
        $(#[test] fn $test() { check_doubling($language, $extension, $source, [$($change,)? ["2", "3"]][0]) })*
    };
}

languages! {
    rust: "rust" "rs" "fn main(){for l in std::io::stdin().lines(){print!(\"{}\",l.unwrap().parse::<u8>().unwrap()*2)}}",
    c: "c" "c" "main(n){scanf(\"%d\",&n);printf(\"%.f\",cbrt(n*n*n)*2);}",
    cpp: "cpp" "cpp" "#import<iostream>\nmain(){int n;std::cin>>n;std::cout<<n*2;}",
    java: "java" "java" "interface A{static void main(String[]a){System.out.print(new java.util.Scanner(System.in).nextInt()*2);}}",
    java_with_a_public_class: "java" "java" "package p;class A{}public class Answer{public static void main(String[]a){System.out.print(\"\"+new java.util.Scanner(System.in).nextInt()*2);}}",
    python: "python" "PY" "print(int(input())*2)",
    node: "javascript" "js" "console.log(require('fs').readFileSync(0)*2)",
    v8_shell: "javascript" "js" "write(readline()*2);print()",
    browser: "javascript" "js" "alert(prompt()*2)",
    perl: "perl" "pl" "print<>*2",
    ruby: "ruby" "rb" "p gets.to_i*2",
    lua: "lua" "lua" "print(io.read'n'*2)",
    bash: "bash" "sh" "expr `cat /dev/stdin` \\* 2",
    awk: "awk" "awk" "$0*=2",
    sed: "sed" "sed" "y/1/2/",
    python2: "python2" "py2" "print`input()*2`",
    php: "php" "php" "echo fgets(STDIN)*2",
    php_with_its_own_tag: "php" "php" "<?=$nothing.fgets(STDIN)*2;",
    haskell: "haskell" "hs" "main=interact$show.(*2).read",
    raku: "raku" "raku" "say 2*get",
    r: "r" "R" "cat(scan('stdin')*2)",
    go: "go" "go" "package main;import.\"fmt\";func main(){n:=0;Scan(&n);Print(n*2)}",
    julia: "julia" "jl" "print(2parse(Int,readline()))",
    csharp: "csharp" "cs" "using C=System.Console;class P{static void Main(){C.Write(int.Parse(C.ReadLine())*2);}}",
    powershell: "powershell" "ps1" "$input|sort|%{2*$_}",
    zsh: "zsh" "zsh" "read n;<<<$[n*2]",
    tcl: "tcl" "tcl" "puts [expr [gets stdin]*2]",
    octave: "octave" "m" "disp(input('')*2)",
    common_lisp: "common-lisp" "lisp" "(princ(*(read)2))",
    clojure: "clojure" "clj" "(pr(*(read)2))",
    racket: "racket" "rkt" "(*(read)2)",
    prolog: "prolog" "pro" ":-read_line_to_codes(user_input,L),name(N,L),M is N*2,write(M).",
    elixir: "elixir" "exs" "IO.puts elem(Integer.parse(IO.gets\"\"),0)*2",
    forth: "forth" "fth" "pad dup 9 stdin read-line drop drop evaluate 2 * .",
    jq: "jq" "jq" ".*2",
    dc: "dc" "dc" "?2*p",
    brainfuck: "brainfuck" "bf" "twice! <,+.,+." ["+", "++"],
    uiua: "uiua" "ua" "&p×2⋕&sc",
    tcc: "tcc" "c" "main(n){scanf(\"%d\",&n);printf(\"%d\n\",n*2);}",
    thunno2: "thunno2" "th2" "2×",
    vyxal: "vyxal" "vy" "2*",
}

/// Judges a program that gets `a b` and `-c` as arguments, and is to print each on a line.
fn judge_echo(file: &str, source: &str, options: &[&str]) -> Value {
    let dir = TestDir::new();
    dir.write("tasks/echo/task.toml", "input = \"arguments\"")
        .write("tasks/echo/statement.md", "Print each argument.")
        .case("tasks/echo/cases/1", "a b\n-c\n", "a b\n-c\n");
    dir.judge(file, source, &[&["--task", "echo"], options].concat())
}

#[test]
fn arguments_come_as_each_language_s_golfers_expect() {
    for (language, file, source) in [
        ("awk", "a.awk", "1"),
        ("awk", "a.awk", "BEGIN{for(;++i<ARGC;)print ARGV[i]}"),
        ("sed", "a.sed", "s/(x)+//"),
        ("brainfuck", "a.bf", ",[[.,]++++++++++.,]"),
        ("forth", "a.fth", "next-arg type cr next-arg type"),
        ("powershell", "a.ps1", "param($a,$b)$a;$b"),
        ("jq", "a.jq", "$ARGS.positional[]"),
        ("php", "a.php", "while($a=$argv[++$i])echo\"$a\n\""),
    ] {
        if require(language) {
            assert_verdict(&judge_echo(file, source, &[]), "accepted");
        }
    }
}

#[test]
fn javascript_is_a_script_as_in_v8_s_shell_unless_it_is_written_for_node() {
    if !require("javascript") {
        return;
    }
    for source in [
        "for(a of arguments)print(a)",
        "var x=arguments;function f(){}this.f&&this.x.map(a=>print(a));quit()+y",
        "eval('for(a of argu'+'ments)print(a)')",
        "this===module.exports&&process.argv.slice(2).map(a=>print(a))",
        "print(process.argv.slice(2).join`\n`);return this",
    ] {
        for options in [&[][..], &["--cold"]] {
            let record = judge_echo("a.js", source, options);
            assert_verdict(&record, "accepted");
            assert_eq!(record["message"], Value::Null, "{source}");
        }
    }
}

#[test]
fn brainfuck_prints_bytes_and_names_an_open_bracket() {
    if !require("brainfuck") {
        return;
    }
    let dir = TestDir::new();
    dir.case("cases/1", "é", "é");
    let judge = |source| dir.judge("a.bf", source, &["--tests", "cases"]);
    assert_verdict(&judge("-+[-],[.,]"), "accepted");
    for source in ["[", "][", "[]]"] {
        assert_eq!(judge(source)["message"], "its brackets do not match");
    }
}

#[test]
fn a_checkout_needs_only_its_folder() {
    if !require("python") {
        return;
    }
    let dir = TestDir::new();
    dir.case("cases/1", "", "233\n").write("a.pyth", "é");
    let verify = || dir.verify(&["a.pyth", "--tests", "cases"]);
    verify().is_refused(&["golf install pyth --from DIR", "clone"]);
    dir.write("golf.toml", "[languages.pyth]\nfolder = 'my tools'");
    verify().is_refused(&["my tools/pyth.py was not found"]);
    // This fake interpreter prints the first byte of its source.
    dir.write(
        "my tools/pyth.py",
        "import sys,part\nprint(part.first(sys.argv[-1]))",
    )
    .write(
        "my tools/part.py",
        "first=lambda name:open(name,'rb').read()[0]",
    );
    assert_verdict(&verify().result(), "accepted");
}

#[test]
fn a_whole_definition_is_not_mixed_with_a_built_in_one_of_its_name() {
    let dir = TestDir::new();
    dir.case("cases/1", "", "a");
    for name in ["go", "php", "pip", "powershell"] {
        let definition = format!("[languages.{name}]\nextension = 'x'\nrun = ['cat', '{{file}}']");
        let record = (dir.write("golf.toml", definition)).judge("a.x", "a", &["--tests", "cases"]);
        assert_verdict(&record, "accepted");
        assert_eq!(record["language_version"], Value::Null);
    }
}

#[test]
fn a_probe_that_fails_skips_the_program_instead_of_rejecting_it() {
    let dir = TestDir::new();
    let definition = "[languages.perl]\nprobe = ['perl', '-e', 'die qq(no module\\n)']";
    dir.case("cases/1", "", "1").write("golf.toml", definition);
    assert_verdict(
        &dir.judge("a.pl", "print 1", &["--tests", "cases"]),
        "skipped",
    );
    (dir.golf(&["run", "a.pl"])).is_refused(&["Perl is not installed: no module"]);
}

#[test]
fn rust_editions_and_overflow_follow_the_chosen_site() {
    if !require("rust") {
        return;
    }
    let dir = TestDir::new();
    dir.case("cases/1", "", "1\n");
    let old = "fn main(){print!(\"{}\",match\"a\"{_=>1})}";
    let wraps = "fn main(){print!(\"{}\",\"255\".parse::<u8>().unwrap()+2)}";
    for (source, language, verdict) in [
        (old, "rust", "compile-error"),
        (old, "rust-2015", "accepted"),
        (wraps, "rust", "accepted"),
        (wraps, "rust-2015", "runtime-error"),
    ] {
        assert_verdict(
            &dir.judge("a.rs", source, &["--tests", "cases", "--lang", language]),
            verdict,
        );
    }
}

#[test]
fn a_source_need_not_be_utf8() {
    if !require("python") {
        return;
    }
    let dir = TestDir::new();
    dir.case("cases/1", "", "233\n");
    let record = dir.judge(
        "a.py",
        b"#coding:L1\nprint(ord('\xe9'))",
        &["--tests", "cases"],
    );
    assert_verdict(&record, "accepted");
    assert_eq!(
        (&record["bytes"], &record["chars"]),
        (&26.into(), &26.into())
    );
}

#[test]
fn golf_toml_adds_and_overrides_languages() {
    let dir = TestDir::new();
    dir.case("cases/1", "a\n", "A\n")
        .write("tools/shout.pl", "open F,shift;print uc<F>");
    dir.write(
        "golf.toml",
        "[languages.shout]\nextension = 'sht'\nrun = ['perl', '{course}/tools/shout.pl', '{file}']\n\
         [languages.copied]\nextension = 'cp'\nbuild = ['cp', '{file}', '{exe}']\nrun = ['cat', '{exe}']\n\
         [languages.perl]\nrun = ['perl', '-p', '{file}']\n",
    );
    for (file, source) in [("a.sht", "a"), ("a.cp", "A"), ("a.pl", "$_=uc")] {
        assert_verdict(&dir.judge(file, source, &["--tests", "cases"]), "accepted");
    }
    std::fs::rename(dir.path("tools"), dir.path("moved")).unwrap();
    dir.verify(&["a.sht", "--tests", "cases"])
        .is_refused(&["shout.pl was not found"]);
    std::fs::rename(dir.path("moved"), dir.path("tools")).unwrap();
    dir.verify(&["a.sht", "--tests", "cases", "--flags=-x"])
        .is_refused(&["{flags}"]);
}

#[test]
fn a_faulty_golf_toml_is_named_with_its_cause() {
    for (text, parts) in [
        (
            "[languages.x]\nextention = 'x'",
            &["golf.toml", "line 2", "did you mean `extension`"][..],
        ),
        (
            "[languages.x]\nrun = []",
            &["golf.toml", "languages.x", "names no program"],
        ),
        (
            "[languages.x]\nrun = ['x', '{flie}']",
            &["{flie}", "did you mean `file`"],
        ),
        (
            "[languages.x]\ncode_page = 'none'",
            &["no code page `none`"],
        ),
        (
            "[limits]\ncases\u{a0}= 1",
            &["line 2", "no-break space (U+00A0)"],
        ),
        (
            "[languages.x]\nsyntax = 'pyton'",
            &["line 2", "did you mean `python`"],
        ),
        (
            "[languages.python]\nversion = 3.10",
            &["line 2", "in quotes"],
        ),
        ("[languages.x]\nversion = '1'", &["no `version_command`"]),
        ("[languages.x]\npreamble = { unless = '(' }", &["`unless`"]),
        ("[limits]\ntime_limit = -1", &["line 2", "above 0"]),
        ("new_key = 1\nversion = 2", &["version 2", "upgrade"]),
    ] {
        TestDir::new()
            .write("golf.toml", text)
            .golf(&["doctor"])
            .is_refused(parts);
    }
}
