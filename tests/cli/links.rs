//! Decodes the links of `golf post`, and runs them as their sites do, with no help from golf.

use std::process::Command;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD_NO_PAD, URL_SAFE_NO_PAD};

use crate::support::{TestDir, assert_verdict, require};

/// The inputs and results of the task `minus`, whose last case is secret.
const CASES: [(i32, i32, i32); 3] = [(58, 31, 27), (11, 44, -33), (900, 2, 898)];

/// Each site's command line, for the source `code`, the options `$OPTIONS` and the arguments `$@`.
const COMMANDS: [(&str, &str); 36] = [
    ("awk", "gawk $OPTIONS -f code \"$@\""),
    ("bash", "bash $OPTIONS code \"$@\""),
    ("brainfuck", "beef code"),
    // These errors are the defaults from GCC 14 on.
    (
        "c_gcc",
        "cp code code.c; gcc -Werror=implicit-int -Werror=implicit-function-declaration $OPTIONS code.c -o exe; ./exe \"$@\"",
    ),
    ("c-tcc", "cp code code.c; tcc $OPTIONS -run code.c \"$@\""),
    ("clojure", "clojure code \"$@\""),
    (
        "cplusplus_gcc",
        "cp code code.cc; g++ $OPTIONS code.cc -o exe; ./exe \"$@\"",
    ),
    (
        "cs-mono",
        "cp code Program.cs; mcs Program.cs >&2; mono Program.exe \"$@\"",
    ),
    ("dc", "dc $OPTIONS code \"$@\""),
    ("elixir", "elixir $OPTIONS code \"$@\""),
    ("forth-gforth", "gforth code -e bye \"$@\""),
    ("go", "cp code code.go; go run $OPTIONS code.go \"$@\""),
    (
        "haskell",
        "cp code code.hs; ghc $OPTIONS code.hs -o exe >&2; ./exe \"$@\"",
    ),
    ("java", "cp code code.java; java $OPTIONS code.java \"$@\""),
    ("jq", "jq $OPTIONS -f code \"$@\""),
    ("julia", "julia $OPTIONS code \"$@\""),
    ("lua", "lua $OPTIONS -- code \"$@\""),
    ("node", "node $OPTIONS code \"$@\""),
    ("octave", "octave-cli -W -q code \"$@\""),
    ("perl", "perl $OPTIONS code \"$@\""),
    ("php", "php $OPTIONS code \"$@\""),
    ("powershell", "pwsh $OPTIONS code \"$@\""),
    ("prolog_swi", "swipl -q -f $OPTIONS \"$@\" code"),
    ("python", "python3 $OPTIONS code \"$@\""),
    ("python2", "python $OPTIONS code \"$@\""),
    ("r", "Rscript $OPTIONS code \"$@\""),
    ("racket", "racket code \"$@\""),
    ("raku", "raku $OPTIONS code \"$@\""),
    ("ruby", "ruby $OPTIONS code \"$@\""),
    ("rust", "rustc $OPTIONS code -o exe; ./exe \"$@\""),
    ("sbcl", "sbcl $OPTIONS --script code \"$@\""),
    ("sed", "sed $OPTIONS -f code \"$@\""),
    ("tcl", "tclsh $OPTIONS code \"$@\""),
    ("thunno2", "thunno2 code $OPTIONS \"$@\""),
    ("vyxal", "vyxal code $OPTIONS \"$@\""),
    ("zsh", "zsh $OPTIONS code \"$@\""),
];

#[derive(Default)]
struct Link {
    language: String,
    options: Vec<String>,
    header: String,
    code: String,
    footer: String,
    arguments: Vec<String>,
    input: String,
}

impl Link {
    fn decode(url: &str) -> Link {
        let inflate = |packed: Vec<u8>| miniz_oxide::inflate::decompress_to_vec(&packed).unwrap();
        if let Some((_, data)) = url.split_once("?1=") {
            let state = inflate(URL_SAFE_NO_PAD.decode(data).unwrap());
            let fields = rmpv::decode::read_value(&mut &state[..]).unwrap();
            let text = |at: usize| fields[at].as_str().unwrap().to_owned();
            let list = |at: usize| serde_json::from_str(&text(at)).unwrap_or_default();
            return Link {
                language: text(0),
                options: list(1),
                header: text(2),
                code: text(4),
                footer: text(6),
                arguments: list(8),
                input: text(9),
            };
        }
        let data = url.split_once("##").unwrap().1.replace('@', "+");
        let state = inflate(STANDARD_NO_PAD.decode(data).unwrap());
        let split = |part: &[u8]| {
            Vec::from_iter(
                part.split(|&it| it == 0xff)
                    .map(|it| String::from_utf8(it.into()).unwrap()),
            )
        };
        let mut parts = state.split(|&it| it == 0xfe).map(split);
        let mut fields = parts.next().unwrap().into_iter();
        let [language, header, code, footer, input] = [(); 5].map(|()| fields.next().unwrap());
        let options = parts.flat_map(|named| named.into_iter().skip(1)).collect();
        Link {
            language,
            options,
            header,
            code,
            footer,
            arguments: fields.collect(),
            input,
        }
    }

    fn run(&self, language: &str) -> String {
        let site = TestDir::new();
        let parts = [&self.header, &self.code, &self.footer].map(String::as_str);
        let source = Vec::from_iter(parts.into_iter().filter(|it| !it.is_empty())).join("\n");
        site.write("code", source).write("input", &self.input);
        let command = COMMANDS
            .iter()
            .find(|(id, _)| *id == self.language)
            .unwrap()
            .1;
        let options = shlex::try_join(self.options.iter().map(String::as_str)).unwrap();
        let script = format!("exec <input; {}", command.replace("$OPTIONS", &options));
        let mut shell = Command::new("sh");
        shell
            .args(["-c", &script, "sh"])
            .args(&self.arguments)
            .current_dir(site.path(""));
        // `golf install` keeps what the system lacks in a folder of its own.
        if let Some(data) = std::env::var_os("GOLF_DATA_DIR") {
            let installed = walkdir::WalkDir::new(data)
                .max_depth(4)
                .into_iter()
                .flatten();
            let installed = installed.map(|it| it.into_path()).filter(|it| {
                it.ends_with("bin")
                    && it
                        .iter()
                        .any(|name| name.to_string_lossy().split('@').next() == Some(language))
            });
            let system = std::env::var_os("PATH").unwrap();
            shell.env(
                "PATH",
                std::env::join_paths(installed.chain(std::env::split_paths(&system))).unwrap(),
            );
        }
        let output = shell
            .env("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1")
            .output()
            .unwrap();
        eprintln!("{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }
}

fn course() -> TestDir {
    let dir = TestDir::new();
    let [public @ .., (a, b, secret)] = CASES;
    let lines = public.map(|(a, b, result)| format!("{a}, {b} -> {result}\n"));
    dir.write("tasks/minus/task.toml", "input = 'json'\nfree = true")
        .write("tasks/minus/cases.txt", lines.concat())
        .case(
            "tasks/minus/cases/secret/1",
            format!("[{a}, {b}]"),
            secret.to_string(),
        );
    dir
}

fn links_in(post: &str) -> Vec<Link> {
    let urls = post
        .split("](")
        .skip(1)
        .map(|rest| rest.split(')').next().unwrap())
        .filter(|it| it.starts_with("https"));
    urls.map(Link::decode).collect()
}

/// Posts each program, and checks that its links hold exactly the program and show each public case.
fn check(programs: &[(&str, &str, &str, &[&str])]) {
    let dir = course();
    for &(language, name, source, flags) in programs.iter().filter(|it| require(it.0)) {
        let command = [&["post", name, "--lang", language], flags].concat();
        let run = dir.write(name, source).golf(&command).exits(0);
        let links = links_in(&run.stdout);
        assert!(!links.is_empty(), "{source}: {}", run.stderr);
        let mut shown = String::new();
        for link in &links {
            assert_eq!(link.code, source);
            assert!(
                link.header.lines().count() + link.footer.lines().count() < 12,
                "{source}"
            );
            if links.len() > 1 {
                shown += &format!("{}{}\n", link.input, link.arguments.join(" "));
            }
            shown += &(link.run(language) + "\n");
        }
        let numbers = Vec::from_iter(
            shown
                .split(|c: char| !c.is_ascii_digit() && c != '-')
                .filter_map(|it| it.parse::<i32>().ok()),
        );
        let expected = CASES[..2].iter().flat_map(|&(a, b, result)| [a, b, result]);
        assert_eq!(numbers, Vec::from_iter(expected), "{source}: {shown}");
    }
}

const FUNCTION: &[&str] = &[
    "--form=function",
    "--passed=together",
    "--takes=arg1,arg2",
    "--result=returned",
    "--result-as=value",
];
const STDIN: &[&str] = &[
    "--form=stdin",
    "--passed=lines",
    "--takes=arg1,arg2",
    "--result=printed",
    "--result-as=value",
];
const ARGS: &[&str] = &[
    "--form=args",
    "--passed=lines",
    "--takes=arg1,arg2",
    "--result=printed",
    "--result-as=value",
];

#[test]
fn a_script_runs_on_every_public_case() {
    check(&[
        ("python", "a.py", "print(int(input())-int(input()))", STDIN),
        ("python2", "a.py", "print input()-input()", STDIN),
        ("javascript", "a.js", "print(readline()-readline())", STDIN),
        ("perl", "a.pl", "#!perl -p\n$_-=<>", STDIN),
        ("ruby", "a.rb", "p$*[0].to_i-$*[1].to_i", ARGS),
        ("lua", "a.lua", "print(arg[1]-arg[2])", ARGS),
        ("php", "a.php", "echo$argv[1]-$argv[2];", ARGS),
        ("r", "a.r", "cat(-diff(scan()))", STDIN),
        ("bash", "a.sh", "echo $[$1-$2]", ARGS),
        ("zsh", "a.zsh", "<<<$[$1-$2]", ARGS),
        ("raku", "a.raku", "say get()-get", STDIN),
        ("julia", "a.jl", "print(-(parse.(Int,ARGS)...))", ARGS),
        ("vyxal", "a.vy", "??-", ARGS),
    ]);
}

#[test]
fn a_compiled_program_gets_the_flags_that_it_needs() {
    check(&[
        (
            "c",
            "a.c",
            "a,b;main(){scanf(\"%d%d\",&a,&b);printf(\"%.f\",cbrt(pow(a-b,3)));}",
            STDIN,
        ),
        (
            "cpp",
            "a.cpp",
            "#import<cstdio>\nint f(auto a){return a;}main(){int a,b;scanf(\"%d%d\",&a,&b);printf(\"%d\",f(a-b));}",
            STDIN,
        ),
        (
            "rust",
            "a.rs",
            "fn main(){let a:Vec<u32>=std::env::args().flat_map(|x|x.parse()).collect();print!(\"{}\",(a[0]-a[1])as i32)}",
            ARGS,
        ),
    ]);
}

#[test]
fn a_program_that_cannot_restart_itself_gets_a_link_for_each_case() {
    check(&[
        ("awk", "a.awk", "NR>1{print a-$0}{a=$0}", STDIN),
        ("clojure", "a.clj", "(pr(-(read)(read)))", STDIN),
        ("common-lisp", "a.lisp", "(princ(-(read)(read)))", STDIN),
        (
            "csharp",
            "a.cs",
            "Write(int.Parse(Args[0])-int.Parse(Args[1]));",
            ARGS,
        ),
        ("dc", "a.dc", "??-p", STDIN),
        (
            "elixir",
            "a.exs",
            "[a,b]=Enum.map System.argv,&String.to_integer/1;IO.puts a-b",
            ARGS,
        ),
        (
            "forth",
            "a.fth",
            ": r pad dup 9 stdin read-line 2drop evaluate ; r r - .",
            STDIN,
        ),
        (
            "go",
            "a.go",
            "package main;import.\"fmt\";func main(){a,b:=0,0;Scan(&a,&b);Print(a-b)}",
            STDIN,
        ),
        ("jq", "a.jq", ".-input", STDIN),
        ("octave", "a.m", "disp(-diff(scanf('%d')))", STDIN),
        ("powershell", "a.ps1", "$args[0]-$args[1]", ARGS),
        (
            "prolog",
            "a.pro",
            ":-prompt(_,''),readln([A]),readln([B]),C is A-B,print(C).",
            STDIN,
        ),
        ("racket", "a.rkt", "(-(read)(read))", STDIN),
        (
            "sed",
            "a.sed",
            "N;s/58.31/27/;s/11.44/-33/;s/900.2/898/",
            STDIN,
        ),
        (
            "tcc",
            "a.c",
            "a,b;main(){scanf(\"%d%d\",&a,&b);printf(\"%d\",a-b);}",
            STDIN,
        ),
        (
            "tcl",
            "a.tcl",
            "puts [expr [gets stdin]-[gets stdin]]",
            STDIN,
        ),
        ("thunno2", "a.th2", "$$-", STDIN),
    ]);
}

#[test]
fn a_function_is_called_from_a_short_footer() {
    check(&[
        ("python", "a.py", "import math;lambda a,b:a-b", FUNCTION),
        ("javascript", "a.js", "a=>b=>a-b", &[]),
        ("perl", "a.pl", "sub{$_[0]-$_[1]}", FUNCTION),
        ("ruby", "a.rb", "->a,b{a-b}", FUNCTION),
        ("lua", "a.lua", "function f(a,b)return a-b end", &[]),
        ("php", "a.php", "fn($a,$b)=>$a-$b", FUNCTION),
        ("r", "a.r", "\\(a,b)a-b", FUNCTION),
        ("bash", "a.sh", "f()(echo $[$1-$2])", &[]),
        ("c", "a.c", "f(a,b){a-=b;return a;}", &[]),
    ]);
}

#[test]
fn a_typed_function_is_called_from_a_short_footer() {
    check(&[
        ("cpp", "a.cpp", "[](auto a,auto b){return a-b;}", FUNCTION),
        ("haskell", "a.hs", "(-)", FUNCTION),
        ("java", "a.java", "(a,b)->a-b", FUNCTION),
        ("rust", "a.rs", "|a,b|a-b", FUNCTION),
    ]);
}

#[test]
fn a_link_that_would_fail_on_its_site_is_left_out() {
    if require("java") {
        let source = "class A{}class B{public static void main(String[]a){System.out.print(new Long(a[0])-new Long(a[1]));}}";
        let run = course()
            .write("a.java", source)
            .golf(&[&["post", "a.java"], ARGS].concat())
            .exits(0);
        assert!(
            run.stderr
                .contains("gets no link: with the site's command line, it fails"),
            "{}",
            run.stderr
        );
        assert!(!run.stdout.contains("https:"));
    }
}

#[test]
fn a_post_with_a_link_reads_back() {
    let dir = course();
    for (language, name, source) in [
        ("python", "a.py", "print(-int(input())+int(input()))"),
        ("c", "a.c", "f(a,b){a-=b;return a;}"),
    ] {
        if require(language) {
            let post = dir
                .write(name, source)
                .golf(&["post", name])
                .exits(0)
                .stdout;
            let record = dir.judge("answer.md", &post, &[]);
            assert_verdict(&record, "accepted");
            assert_eq!(
                (&record["claim_holds"], &record["score"]),
                (&true.into(), &source.len().into())
            );
        }
    }
}

#[test]
fn brainfuck_gets_its_input_on_the_site() {
    let dir = TestDir::new();
    dir.write("tasks/echo/cases.txt", "tee -> tee")
        .write("a.bf", ",[.,]");
    if require("brainfuck") {
        let links = links_in(&dir.golf(&["post", "a.bf"]).exits(0).stdout);
        assert_eq!(links[0].run("brainfuck"), "tee\n");
    }
}
