//! Checks that a warm run gives the verdict of a cold run, and that each program takes the expected path.

use serde_json::Value;

use crate::support::{Run, TestDir, assert_verdict, repository, require};

const CASES: usize = 12;

/// Each case is a number that the program must print.
fn echo_desk(cases: usize) -> TestDir {
    let dir = TestDir::new();
    for number in 0..cases {
        dir.case(
            &format!("cases/{number}"),
            format!("{number}\n"),
            format!("{number}\n"),
        );
    }
    dir
}

fn verdicts(results: &[Value]) -> Vec<String> {
    results
        .iter()
        .map(|record| {
            format!(
                "{} {} {}",
                record["file"], record["verdict"], record["cases"]
            )
        })
        .collect()
}

/// Wraps a Python program as a function that takes the text of its input.
fn as_function(program: &str) -> String {
    let given = "{'input':iter(s.split('\\n')).__next__,'open':lambda f,*a:open(f,*a)if f else io.StringIO(s+'\\n')}";
    format!("import io\nlambda s:exec({},{given})", Value::from(program))
}

fn check_as_functions(dir: &TestDir, functions: &str, cases: &str) -> Vec<String> {
    let args = [
        functions,
        "--tests",
        cases,
        "--form",
        "function",
        "--no-cache",
    ];
    let [usual, cold] =
        [&[][..], &["--cold"]].map(|mode| verdicts(&dir.verify(&[&args, mode].concat()).results()));
    assert_eq!(usual, cold);
    usual
}

/// Programs that should print their input, by their verdict and by how they run by default. In a source, `LATE` is
/// true only in cases that the judge does not also sample cold.
struct Corners<'a> {
    right_warm: &'a [&'a str],
    right_cold: &'a [&'a str],
    wrong_warm: &'a [&'a str],
    wrong_cold: &'a [&'a str],
}

/// Checks each program's verdict, by default and under `--cold`, and checks with `--verbose` which path it took.
fn check_corners(language: &str, extension: &str, corners: Corners) {
    if !require(language) {
        return;
    }
    let dir = echo_desk(CASES);
    let mut programs = Vec::new();
    for (sources, is_right, is_cold) in [
        (corners.right_warm, true, false),
        (corners.right_cold, true, true),
        (corners.wrong_warm, false, false),
        (corners.wrong_cold, false, true),
    ] {
        for source in sources {
            let name = format!("{}.{extension}", programs.len());
            let source = source.replace("LATE", "n%11>7");
            let latin1: Vec<u8> = source.chars().map(|c| c as u8).collect();
            dir.write(&format!("corners/{name}"), latin1);
            // Only the wrong programs also run as functions, because a right one takes eight rounds of cold runs.
            if language == "python" && !is_right {
                dir.write(&format!("functions/{name}"), as_function(&source));
            }
            programs.push((format!("corners/{name}"), source, is_right, is_cold));
        }
    }
    if language == "python" {
        check_as_functions(&dir, "functions", "cases");
    }
    let args = [
        "corners",
        "--tests",
        "cases",
        "--no-cache",
        "--time-limit",
        "30",
        "--verbose",
    ];
    let usual = dir.verify(&args);
    let cold = dir.verify(&[&args[..], &["--cold"]].concat());
    assert_eq!(verdicts(&usual.results()), verdicts(&cold.results()));
    assert_eq!(usual.results().len(), programs.len());
    for (record, (file, source, is_right, is_cold)) in usual.results().iter().zip(programs) {
        let why_cold = |run: &Run| {
            let mut lines = run.stderr.lines();
            lines
                .find(|line| line.contains(&file) && line.contains("ran cold"))
                .map(str::to_owned)
        };
        assert_eq!(
            record["verdict"] == "accepted",
            is_right,
            "{source}\n{record:#}"
        );
        // A message would say that the program passed only after its warm run had failed.
        assert!(
            !is_right || record["message"].is_null(),
            "{source}\n{record:#}"
        );
        assert!(why_cold(&cold).is_some(), "{source}\n{cold:?}");
        let reason = why_cold(&usual);
        assert_eq!(reason.is_some(), is_cold, "{source}\n{reason:?}");
    }
}

#[test]
fn python_corners() {
    let depth = "def f(d):\n try:return f(d+1)\n except RecursionError:return d\n";
    let corners = Corners {
        right_warm: &[
            "print(*open(0))",
            "try:a\nexcept NameError:a=input();print(a)",
            "f=open(0);a=[f];a+=a,;print(f.read())",
            "exec('print(input())');exit()",
            "import os;os.write(1,os.read(0,99))",
            "open('/dev/stdout','w').write(open('/dev/stdin').read())",
            "f=open(1,'w');f.write(input())",
            "print(input());exit(3);print(0)",
            "import os;print(input(),flush=True);print(0);os._exit(0)",
            "print(input());1/0",
            "print(input());raise ValueError('MemoryError')",
            "import re;n=input();print(re.sub('x{%s}y'%n,'',n))",
            "import atexit;atexit.register(print,input())",
            "import threading,time;n=input();threading.Thread(target=lambda:time.sleep(.01)or print(n)).start()",
            "import sys;assert(__name__,sys.argv,__spec__,__doc__)==('__main__',[__file__],None,None);print(input())",
            "assert open(__file__).read(6)=='assert';print(input())",
            "import sys,os;assert sys.path[0]==os.path.realpath(__file__+'/..');print(input())",
            "#coding:L1\nprint(int(input())+ord('é')-233)",
            "assert[k for k in globals()if k[0]!='_']==[];print(input())",
            "import builtins,re;assert not hasattr(builtins,'x')and not hasattr(re,'x');builtins.x=re.x=1;print(input())",
            "import os;assert not os.listdir();open('f','w');print(input())",
            "import os;assert os.get_blocking(1);print(input(),flush=True);os.set_blocking(1,False)",
            "import os\ntry:os.fstat(3)\nexcept OSError:print(input())",
            "import os\nif os.fork():os.wait()\nelse:print(input())",
        ],
        right_cold: &[
            &format!("{depth}print(int(input())+f(2)-1000)"),
            &format!(
                "import sys;assert sys.getrecursionlimit()==1000;sys.setrecursionlimit(50)\n{depth}print(int(input())+f(2)-50)"
            ),
            "class A:\n def __del__(s,n=input()):print(n)\na=A()",
            "import sys;sys._getframe().f_back or print(input())",
        ],
        wrong_warm: &[
            "n=int(input());print(n if not LATE else os.sep and n)",
            "import os;n=int(input());print(n,flush=not LATE);os._exit(0)",
            "import atexit;n=int(input());print(n);LATE and atexit.register(print,0)",
            "n=int(input());print(n);f=open(1,'w',closefd=False);LATE and f.write('0')",
            "import sys;n=int(input());print(n);sys.stderr=sys.stdout;assert not LATE",
            "import os;n=int(input());print(n if not LATE else len(open('f').read())*0+n);open('f','w')",
            "import os;n=int(input());print(n,flush=True);os.close(2);os.open('/dev/stdout',1);assert not LATE",
            "n=int(input());print(n);LATE and bytearray(1<<40)",
            "import re;n=int(input());exec('re.x=%s'%(LATE and're.x'));print(n)",
            "n=int(input());f=lambda d:d and f(d-1);f(999*(LATE));print(n)",
        ],
        wrong_cold: &[
            "n=int(input());print(n)\ndef g():\n try:yield\n finally:LATE and print(0)\na=g();next(a)",
            "import sys;n=int(input());print(n if not LATE else sys.modules['opcode']and n)",
            "n=int(input());print(n)\nclass A:\n def __del__(s):LATE and print(0)\na=A()",
        ],
    };
    check_corners("python", "py", corners);
}

#[test]
fn javascript_corners() {
    let read = "n=+require('fs').readFileSync(0);";
    let corners = Corners {
        right_warm: &[
            "console.log(require('fs').readFileSync('/dev/stdin','utf8'))",
            "process.stdin.on('data',d=>process.stdout.write(d+''))",
            "s='';process.stdin.setEncoding('utf8').on('data',d=>s+=d).on('end',_=>print(s))",
            "require('readline').createInterface({input:process.stdin}).on('line',l=>console.log('%d',l))",
            &format!("{read}print(n);null.x"),
        ],
        right_cold: &[
            &format!(
                "{read}require('fs').writeSync(1,n+'');try{{process.exit(3)}}finally{{print(0)}}"
            ),
            &format!(
                "{read}if(globalThis.x||[].x||console.log.x)throw 0;x=Array.prototype.x=console.log.x=1;print(n)"
            ),
            &format!(
                "{read}if(require.main===module&&process.argv[1]==__filename&&this===exports)print(n);return"
            ),
            &format!("{read}setTimeout(print,1,n)"),
            &format!("{read}Promise.resolve(n).then(print)"),
            &format!("{read}print(Buffer.from(n+''))"),
            &format!("{read}print(require('path').basename('/'+n))"),
        ],
        wrong_warm: &[
            &format!("{read}print(LATE?vm&&n:n)"),
            "n=+(b=require('fs').readFileSync(0));for(i in b)if(LATE&&i=='readUInt8')n=0;print(n)",
            &format!("{read}print(n);if(LATE)new ArrayBuffer(2**45)"),
        ],
        wrong_cold: &[
            &format!("{read}print(n);if(LATE)setTimeout(print,1,0)"),
            &format!("{read}print(n);if(LATE)try{{process.on('exit',print)}}catch{{}}"),
            &format!("{read}print(n);if(LATE)(async _=>print(await 0))()"),
            &format!(
                "{read}/(a)/.test('a');console.error({{b:'c'}});print(LATE&&RegExp.$1!='a'?0:n)"
            ),
            "n=+(b=require('fs').readFileSync(0));print(LATE&&b.buffer.byteLength>9?0:n)",
        ],
    };
    check_corners("javascript", "js", corners);
}

#[test]
fn perl_corners() {
    let corners = Corners {
        right_warm: &[
            "print<>",
            "sysread STDIN,$_,99;syswrite STDOUT,$_;die",
            "END{print$n}$n=<>;exit 3",
            "print<>if<DATA>eq'x'\n__END__\nx",
            "open 0;print<STDIN>if<0>=~/^open/&&__FILE__ eq$0&&!@ARGV&&!$?&&!$x++",
            "print<STDIN>if<{a,b}>",
            "print<>if!$.&&!$&&&!$_&&!$x++;die",
            "BEGIN{$n=<>}print$n",
            "print<>if!$h{a}++&&!@a&&$,.$;.$/eq\"\\034\\n\";@a=1..1e5;$,=$;=$/=$0=0;$x=0 x4e7",
            "$n=<>;$n%2&&eval'req'.'uire List:'.':Util';print$n if(<a*>,1)",
            "$n=<>;fork&&wait&&exit;print$n",
            "$n=<>;exec'echo',$n+0",
        ],
        right_cold: &["#!perl -p"],
        wrong_warm: &[
            "print$n=<>;END{print 0if$LATE}",
            "$n=<>;File::Glob::bsd_glob(1)if$LATE;print$n",
            "$n=<>;warnings->can(enabled)||die if$LATE;print$n#glob",
            "$n=<>;print$n if$x++||!($LATE)",
            "$n=<>;$|=print$n;fork||fork&&exit||exit;$LATE&&sleep(1)&&print 0;exit",
            "$n=<>;-e _||die if$LATE;print$n",
            "print$n=<>;$o=bless[]if$LATE;sub DESTROY{print 0}",
            "print$n=<>;eval'E'.'ND{print 0}'if$LATE",
        ],
        wrong_cold: &[],
    };
    check_corners("perl", "pl", corners);
}

#[test]
fn ruby_corners() {
    let corners = Corners {
        right_warm: &[
            "$><<$<.read",
            "at_exit{p$n};$n=gets.to_i;raise",
            "puts gets if DATA.read=='x'&&__FILE__==$0&&$*==[]&&local_variables==[]\n__END__\nx",
            "BEGIN{$n=gets};puts$n",
        ],
        right_cold: &[],
        wrong_warm: &["p n=gets.to_i;at_exit{p 0 if LATE}"],
        wrong_cold: &[],
    };
    check_corners("ruby", "rb", corners);
}

/// An earlier release linked a server into Rust programs, and a course could name it in this way.
#[test]
fn a_warm_command_that_is_no_server_leaves_the_program_to_run_cold() {
    if !require("rust") {
        return;
    }
    let dir = echo_desk(CASES);
    let definition =
        "[languages.rust]\nwarm = ['{exe}']\nfast_flags = ['-Clink-arg={support}/warm.o']";
    dir.write("golf.toml", definition);
    let source = "fn main(){print!(\"{}\",std::env::args().nth(1).unwrap())}";
    let args = ["a.rs", "--tests", "cases", "--form", "args", "--verbose"];
    let run = dir.write("a.rs", source).verify(&args).exits(0);
    assert!(run.stderr.contains("ran cold"), "{run:?}");
}

/// The submodules that a fresh Python has loaded depend on its installation, so only the agreement can be checked.
#[test]
fn a_preloaded_module_exposes_no_extra_submodule() {
    if !require("python") {
        return;
    }
    let dir = echo_desk(CASES);
    for part in ["collections.abc", "importlib.machinery"] {
        let source = format!(
            "import collections,importlib;n=int(input());n>5 and {part};dataclasses=n;print(n)"
        );
        let verdict =
            |flag| dir.judge("a.py", &source, &["--tests", "cases", flag])["verdict"].clone();
        assert_eq!(verdict("--no-cache"), verdict("--cold"), "{part}");
    }
}

/// Each program is wrong in at least a fifth of its runs, so only a seed that its cases share could let it pass.
#[test]
fn cases_do_not_share_a_random_seed_or_a_hash_seed() {
    let dir = echo_desk(600);
    for (language, source) in [
        (
            "python",
            "import random;n=int(input());print(n+(LATE and random.random()<.2))",
        ),
        (
            "python",
            "n=int(input());print(n+(LATE and[*{*'abc'}][0]=='a'))",
        ),
        (
            "javascript",
            "n=+readline();print(n+(LATE&&Math.random()<.2))",
        ),
        ("perl", "$n=<>;print$n+($LATE&&rand()<.2)"),
        (
            "perl",
            "$n=<>;@h{a,b,c}=();print$n+($LATE&&(keys%h)[0]eq a)",
        ),
        (
            "perl",
            "$n=<>;@h{a,b,c}=();print$n+($LATE&&(eval chr(37).h)[0]ne a)",
        ),
        (
            "rust",
            "fn main(){let n:i32=std::io::stdin().lines().next().unwrap().unwrap().parse().unwrap();\
             print!(\"{}\",n+std::collections::HashSet::from([0,(LATE)as i32]).iter().next().unwrap())}",
        ),
        ("ruby", "n=gets.to_i;p LATE&&rand<0.2?-1:n"),
    ] {
        if require(language) {
            let record = dir.judge(
                "a",
                source.replace("LATE", "n%10==5"),
                &["--tests", "cases", "--lang", language],
            );
            assert_verdict(&record, "wrong-answer");
        }
    }
}

#[test]
fn a_disagreement_makes_the_whole_program_run_cold() {
    let dir = echo_desk(CASES);
    let server = "open C,'+<&=3';syswrite C,qq(ready 99\\n);syswrite C,qq(done 0 0 0\\n)while sysread C,$_,8";
    dir.write(
        "golf.toml",
        format!(
            "[languages.perl]\nwarm = ['perl', '-e', \"{}\"]\n",
            server.replace('\\', "\\\\")
        ),
    );
    let record = dir.judge("a.pl", "print<>", &["--tests", "cases"]);
    assert_verdict(&record, "accepted");
    assert_eq!(record["message"], "judged cold, as a warm run differed");
}

#[test]
fn a_server_that_keeps_its_source_is_not_given_the_variables_form() {
    let dir = echo_desk(CASES);
    dir.write(
        "golf.toml",
        "[languages.ruby]\nwarm = ['ruby', '-e', 'exit']\n",
    )
    .write("a.rb", "input = '0'\nputs input");
    if require("ruby") {
        let run = dir
            .golf(&[
                "verify",
                "a.rb",
                "--tests",
                "cases",
                "--form",
                "variables",
                "--verbose",
            ])
            .exits(0);
        assert!(run.stderr.contains("keeps to one source"), "{run:?}");
    }
}

#[test]
fn golfed_and_wrong_programs_get_equal_verdicts_warm_and_cold() {
    if !require("python") {
        return;
    }
    // Without these the rest is still compared, and `require` says what was left out.
    for language in ["c", "javascript", "ruby"] {
        require(language);
    }
    let dir = TestDir::new();
    let folders = ["golfed", "tests/fixtures/wrong"]
        .map(|folder| repository().join(folder).display().to_string());
    let args = [
        &folders[0],
        &folders[1],
        // A third of the programs keeps the test quick.
        "--shard=1/3",
        "--cases",
        "6",
        "--time-limit",
        "30",
        "--no-cache",
    ];
    let warm = verdicts(&dir.verify(&args).exits(1).results());
    assert!(warm.len() > 40);
    assert_eq!(
        warm,
        verdicts(&dir.verify(&[&args[..], &["--cold"]].concat()).results())
    );
}

#[test]
fn golfed_and_wrong_programs_get_equal_verdicts_as_functions() {
    if !require("python") {
        return;
    }
    let (dir, mut all) = (TestDir::new(), Vec::new());
    for task in repository().join("tasks").read_dir().unwrap() {
        let task = task.unwrap().file_name().into_string().unwrap();
        let folders =
            ["golfed", "tests/fixtures/wrong"].map(|folder| repository().join(folder).join(&task));
        let mut files: Vec<_> = folders
            .iter()
            .flat_map(|folder| folder.read_dir().unwrap())
            .map(|file| file.unwrap().path())
            .filter(|file| file.extension().unwrap() == "py")
            .collect();
        files.sort();
        // A quarter of the programs keeps the test quick.
        for (index, file) in files.iter().step_by(4).enumerate() {
            let program = String::from_utf8_lossy(&std::fs::read(file).unwrap()).into_owned();
            dir.write(&format!("{task}/{index}.py"), as_function(&program));
        }
        let cases = format!("{task}-cases");
        dir.golf(&["cases", &task, "--cases", "5", "-o", &cases])
            .exits(0);
        all.extend(check_as_functions(&dir, &task, &cases));
    }
    let with = |verdict| all.iter().filter(|line| line.contains(verdict)).count();
    assert!(with("accepted") > 4 && with("wrong-answer") > 4, "{all:#?}");
}

#[test]
fn an_interpreter_written_in_python_is_loaded_once() {
    if !require("python") {
        return;
    }
    let dir = echo_desk(CASES);
    // Its programs are Python expressions, which can see whether the interpreter's module was loaded by this process.
    dir.write("lang/core.py", "import os\nloader=os.getpid()\nseen=[]")
        .write(
            "lang/run.py",
            "import sys,os,core\ncore.seen.append(0)\nprint(eval(open(sys.argv[1]).read()))",
        );
    let definition = "[languages.x]\nextension='x'\nrun=['python3','{course}/lang/run.py','{file}']\nread=['lang']\n";
    dir.write("golf.toml", format!("{definition}preload=true"));
    let judge = |source: &str| dir.judge("a.x", source, &["--tests", "cases"]);
    let right = judge("int(input())*len(core.seen)");
    assert_verdict(&right, "accepted");
    assert!(right["message"].is_null(), "{right:#}");
    let cold_only = judge("int(input())+(core.loader!=os.getpid())");
    assert_eq!(cold_only["message"], "judged cold, as a warm run differed");
    assert_verdict(&judge("(n:=int(input()))//(n!=9)"), "runtime-error");
    if require("thunno2") {
        let run = dir
            .write("a.th2", "1×")
            .verify(&["a.th2", "--tests", "cases", "--verbose"]);
        assert!(!run.exits(0).stderr.contains("cold"));
    }
}
