//! Checks that each language's harness calls a function as it would be posted, and rejects a nearly right one.

use crate::support::{TestDir, assert_verdict, require};

/// A task to return the first n characters of a string.
fn prefix_desk() -> TestDir {
    let dir = TestDir::new();
    dir.write(
        "tasks/t/task.toml",
        "input = 'json'\nfree = true\ntime_limit = 60",
    );
    dir.case("tasks/t/cases/1", r#"["a \"\\b c", 5]"#, r#""a \"\\b""#);
    dir.case("tasks/t/cases/2", r#"["golf", 2]"#, r#""go""#);
    dir
}

/// Checks that the source is accepted, and that it is wrong under the same convention once `from` is replaced by `to`.
fn check(language: &str, source: &str, [from, to]: [&str; 2]) {
    if !require(language) {
        return;
    }
    let (dir, args) = (prefix_desk(), ["--lang", language, "--task", "t"]);
    let right = dir.judge("right.txt", source, &args);
    assert_verdict(&right, "accepted");
    let settings = right["convention"]["settings"].as_object().unwrap();
    assert_eq!(settings["form"], "function");
    let lines: Vec<String> = settings
        .iter()
        .map(|(key, value)| format!("{key} = {value}"))
        .collect();
    dir.write("near.txt.toml", lines.join("\n"));
    assert_verdict(
        &dir.judge("near.txt", source.replacen(from, to, 1), &args),
        "wrong-answer",
    );
}

macro_rules! functions {
    ($($language:ident: $source:expr, $change:expr;)*) => {$(
        #[test]
        fn $language() {
            check(&stringify!($language).replace("_", "-"), $source, $change);
        }
    )*};
}

functions! {
    c: "f(s,n)char*s;{s[n]=0;}", ["[n]", "[n%4]"];
    cpp: "#include<string>\nusing namespace std;[](string s,int n){return s.substr(0,n);}", ["0,n", "0,n%4"];
    java: "import java.util.*;s->n->Objects.toString(s).substring(0,n)", ["0,n", "0,n%4"];
    csharp: "using System.Linq;(s,n)=>string.Concat(s.Take(n))", ["(n)", "(n%4)"];
    haskell: "import Data.List\ns#n=genericTake n s", [" n ", "(mod n 4)"];
    php: "fn($s,$n)=>substr($s,0,$n)", ["0,$n", "0,$n%4"];
    r: r"\(s,n)substr(s,1,n)", ["1,n", "1,n%%4"];
    raku: "{substr $^a,0,$^b}", ["$^b", "$^b%4"];
    julia: r"s\n=s[1:n]", [":n", ":n%4"];
    go: "func(s string,n int)string{return s[:n]}", [":n", ":n%4"];
    bash: r#"f(){ echo "${1::$2}";}"#, ["$2", "$2%4"];
    python2: "lambda s,n:s[:n]", ["[:n", "[:n%4"];
    clojure: "#(subs %1 0 %2)", ["0 %2", "0(mod %2 4)"];
    common_lisp: "(lambda(s n)(subseq s 0 n))", ["0 n", "0(mod n 4)"];
    racket: "(define(f s n)(substring s 0 n))", ["0 n", "0(modulo n 4)"];
    elixir: "&String.slice(&1,0,&2)", ["&2", "rem(&2,4)"];
    tcl: "proc f {s n} {string ra $s 0 $n-1}", ["$n-1", "[expr $n%4]-1"];
    octave: "@(s,n)s(1:n)", [":n", ":mod(n,4)"];
    powershell: "param($s,$n)$s.Substring(0,$n)", ["0,$n", "0,$n%4"];
    forth: ": f nip ;", ["nip", "nip 4 mod"];
    rust: "|s,n|&s[..n as usize]", ["usize", "usize%4"];
}

#[test]
fn a_table_with_both_its_sizes_is_detected_within_the_limit_on_builds() {
    if !require("c") {
        return;
    }
    let dir = TestDir::new();
    dir.write("tasks/t/task.toml", "input = 'json'\nfree = true");
    dir.case("tasks/t/cases/1", "[[[1, 2, 3], [4, 5, 6]]]", "6");
    dir.case("tasks/t/cases/2", "[[[7], [8], [9]]]", "9");
    let judged = |source: &str| dir.judge("a.c", source, &["--task", "t"]);
    assert_verdict(
        &judged("f(a,h,w)int**a;{h=a[h-1][w-1];return h;}"),
        "accepted",
    );
    assert_verdict(&judged("f(w,h,a)int*a;{return a[h*w-1];}"), "accepted");
    let wrong = judged("f(a,h,w)int**a;{return 0;}");
    let warning = wrong["convention"]["warning"].as_str().unwrap();
    assert!(warning.contains("not all were built"));
}

#[test]
fn the_function_may_be_defined_before_its_helpers() {
    let source = "def f(s,n):return a(s,n)\ndef a(s,n):return b(s)[:c(n)]\n\
        def b(s):return s\ndef c(n):return d(n)\ndef d(n):return n";
    if require("python") {
        assert_verdict(
            &prefix_desk().judge("a.py", source, &["--task", "t"]),
            "accepted",
        );
    }
}

#[test]
fn two_lists_share_a_length_or_take_a_line_each() {
    let dir = TestDir::new();
    dir.write("tasks/t/task.toml", "input = 'json'\nfree = true");
    dir.case("tasks/t/cases/1", "[[1, 2, 3], [4, 5, 6]]", "32");
    dir.case("tasks/t/cases/2", "[[7, 1], [2, 3]]", "17");
    let in_c = "f(a,b,n)int*a,*b;{return n--?a[n]*b[n]+f(a,b,n):0;}";
    for (language, name, source) in [("c", "a.c", in_c), ("r", "a.r", "sum(scan()*scan())")] {
        if require(language) {
            assert_verdict(&dir.judge(name, source, &["--task", "t"]), "accepted");
        }
    }
}
