//! The machine's load, shortages and temporary paths never change a verdict.
//!
//! No test here depends on how long anything takes. The sandbox's `meter.rs` tests the time accounting on a fake
//! clock.

use std::os::unix::fs::MetadataExt;
use std::process::Command;

use crate::support::{Run, TestDir, assert_verdict, require, skip};

const CASES: [&str; 2] = ["--tests", "cases"];

fn desk_with(cases: usize, answer: &str) -> TestDir {
    let dir = TestDir::new();
    for case in 0..cases {
        dir.case(&format!("cases/{case}"), "", answer);
    }
    dir
}

/// A command in which `wrapper` starts `golf verify ARGS --tests cases`.
fn verify_under(dir: &TestDir, wrapper: &[&str], args: &[&str]) -> Command {
    let golf = dir.command(&[&["verify", "--format", "json"], &CASES[..], args].concat());
    let mut command = Command::new(wrapper[0]);
    command
        .args(&wrapper[1..])
        .arg(golf.get_program())
        .args(golf.get_args());
    command.envs(
        golf.get_envs()
            .filter_map(|(name, value)| Some((name, value?))),
    );
    command.current_dir(dir.path(""));
    command
}

#[test]
fn waiting_for_a_core_is_free() {
    let dir = desk_with(1, "ok\n");
    for copy in 0..8 {
        dir.write(
            &format!("class/{copy}.pl"),
            "1 while(times)[0]+(times)[1]<.1;print'ok'",
        );
    }
    let allowed = rustix::thread::sched_getaffinity(None).unwrap();
    let core = (0..)
        .find(|&core| allowed.is_set(core))
        .unwrap()
        .to_string();
    let args = ["class", "-j8", "--time-limit", "0.5"];
    Run::of(&mut verify_under(&dir, &["taskset", "-c", &core], &args)).exits(0);
}

#[test]
fn a_case_runs_again_if_the_judge_was_suspended() {
    for (second_run, verdict) in [("", "accepted"), ("sleep 600", "time-limit")] {
        let dir = desk_with(1, "ok\n");
        // In its first run the program suspends the judge for longer than the time limit, and fills its pipe
        // meanwhile. It runs unconfined so that it can do this itself, which fixes the order of events.
        let (marker, id_file) = (dir.path("suspended"), dir.path("judge-id"));
        let first_run = "kill STOP,$judge;fork or sleep(2),kill(CONT,$judge),exit;warn'x'x1e6;wait";
        let source = format!(
            "open F,{id_file:?};$judge=<F>or die;if(mkdir{marker:?}){{{first_run}}}else{{{second_run}}}print'ok'"
        );
        dir.write("a.pl", source);
        let wrapper = ["sh", "-c", "printf $$ >judge-id && exec \"$@\"", "sh"];
        let args = ["a.pl", "--time-limit", "1", "--no-sandbox"];
        let run = Run::of(&mut verify_under(&dir, &wrapper, &args));
        assert_verdict(&run.result(), verdict);
    }
}

#[test]
fn time_is_charged_however_it_is_spent() {
    let dir = desk_with(1, "ok\n");
    for action in [
        "select$a,$a,$a,.002 for 1..1e5",
        "system'true'for 1..2e5",
        "$SIG{CHLD}='IGNORE';for(1..2000){if(!fork){1 while(times)[0]<.05;exit}wait}",
        "kill STOP,$$",
    ] {
        let args = ["--tests", "cases", "--time-limit", "0.2"];
        let record = dir.judge("a.pl", format!("{action};print'ok'"), &args);
        assert_verdict(&record, "time-limit");
        let message = record["message"].as_str().unwrap();
        assert!(
            message.contains("s of CPU") && message.contains("s by the clock"),
            "{message}"
        );
    }
}

#[test]
fn a_program_has_the_same_paths_in_every_run() {
    let (own, home) = ("/proc/self/fd/256/main", "/proc/self/fd/258");
    for (language, extension, source) in [
        (
            "python",
            ".py",
            "import os,sys;assert sys.argv[0]==__file__;print(__file__,os.getenv('HOME'))",
        ),
        ("perl", ".pl", "print qq{$0 $ENV{TMPDIR}}"),
        ("ruby", ".rb", "puts [$0,ENV['HOME']]*' '"),
        ("bash", ".sh", "cd /;test -s $0&&echo $0 ~"),
        (
            "javascript",
            ".js",
            "if(process.argv[1]==__filename)console.log(__filename,HOME)",
        ),
        (
            "c",
            "",
            "char*getenv();main(n,v)char**v;{printf(\"%s %s\",*v,getenv(\"HOME\"));}",
        ),
    ] {
        if require(language) {
            // Enough cases for some to run warm.
            let dir = desk_with(10, &format!("{own}{extension} {home}\n"));
            let source = source.replace(",HOME", &format!(",'{home}'"));
            let record = dir.judge("a", source, &["--tests", "cases", "--lang", language]);
            assert_verdict(&record, "accepted");
            assert!(record["message"].is_null(), "{record:#}");
        }
    }
}

#[test]
fn the_stack_may_use_the_memory_limit() {
    let dir = desk_with(1, "ok\n");
    let c = "f(n){volatile char a[100];a[0]=n;n&&f(n-1);}main(){f(DEPTH);puts(\"ok\");}";
    let java = "class A{static int f(int n){return n==0?0:f(n-1)+1;}\
        public static void main(String[]a){f(DEPTH);System.out.println(\"ok\");}}";
    for (language, source, depth, verdict) in [
        ("c", c, "400000", "accepted"),
        ("c", c, "-1", "memory-limit"),
        ("java", java, "1000000", "accepted"),
    ] {
        if require(language) {
            let args = [
                "--tests",
                "cases",
                "--memory-limit",
                "256",
                "--time-limit",
                "30",
            ];
            let record = dir.judge(
                &format!("a.{language}"),
                source.replace("DEPTH", depth),
                &args,
            );
            assert_verdict(&record, verdict);
        }
    }
}

#[test]
fn a_full_disk_is_an_error_and_is_not_cached() {
    // A mount that only the command sees.
    let small_disk =
        |size: &str| format!("mount -t tmpfs -o size={size} none \"$TMPDIR\" && exec \"$@\"");
    let dir = desk_with(1, "ok\n");
    let on = |size: &str, file: &str| {
        let wrapper = ["unshare", "-rm", "sh", "-c", &small_disk(size), "sh"];
        Run::of(&mut verify_under(&dir, &wrapper, &[file]))
    };
    dir.write("wrong.sh", "echo no;exit 1");
    let control = on("2m", "wrong.sh");
    if control.stdout.is_empty() {
        return skip("user namespaces");
    }
    if !require("c") {
        return;
    }
    assert_verdict(&control.result(), "runtime-error");
    dir.write("a.c", "char a[1<<22]={1};main(){puts(\"ok\");}")
        .write("says.sh", "head -c 4000000 /dev/zero >a && echo ok;rm a")
        .write(
            "silent.pl",
            "open F,'>a';print F 'x'x4e6;close F and print'ok'",
        );
    for file in ["a.c", "says.sh", "silent.pl"] {
        on("2m", file).is_refused(&["no space", "TMPDIR"]);
        dir.verify(&[file, "--tests", "cases"]).exits(0);
    }
    let false_claim = dir.judge("a.sh", "echo No space left on device >&2;exit 1", &CASES);
    assert_verdict(&false_claim, "runtime-error");
}

#[test]
fn a_low_ulimit_is_an_error() {
    let dir = desk_with(1, "ok\n");
    dir.write("a.pl", "open F,'>a';print F 'x'x4e6;close F;print'ok'");
    for limit in ["-f 2000", "-n 100"] {
        let script = format!("ulimit {limit} && exec \"$@\"");
        let mut golf = verify_under(&dir, &["sh", "-c", &script, "sh"], &["a.pl"]);
        Run::of(&mut golf).is_refused(&[&format!("ulimit {}", &limit[..2])]);
    }
    dir.verify(&["a.pl", "--tests", "cases"]).exits(0);
}

#[test]
fn a_machine_out_of_processes_is_an_error() {
    let dir = desk_with(1, "ok\n");
    // Under this limit the kernel refuses to fork, as on a full machine. Root is exempt, so it switches to another
    // user.
    dir.write("a.sh", "ulimit -u 1;perl -e 'print ok'|cat");
    let mut golf = verify_under(&dir, &["env"], &["a.sh", "--no-cache"]);
    if dir.root().metadata().unwrap().uid() == 0 {
        let script = "cp \"$1\" ../golf && chown -R 65534 .. && shift && \
            exec setpriv --reuid 65534 --regid 65534 --clear-groups ../golf \"$@\"";
        golf = verify_under(&dir, &["sh", "-c", script, "sh"], &["a.sh", "--no-cache"]);
    }
    Run::of(&mut golf).is_refused(&["cannot start another process"]);
}

#[test]
fn a_parent_may_hold_a_seccomp_listener() {
    let dir = desk_with(1, "ok\n");
    dir.write("a.sh", "echo ok|cat");
    // No new privileges, then a filter that allows everything, with a listener that stays open.
    let (prctl, seccomp, fcntl) = (libc::SYS_prctl, libc::SYS_seccomp, libc::SYS_fcntl);
    let parent = format!(
        "syscall({prctl},38,1,0,0,0);$allow=pack'SCCL',6,0,0,0x7fff0000;$filter=pack'Sx6P',1,$allow;\
         ($listener=syscall({seccomp},1,8,$filter))>0 or die$!;syscall({fcntl},$listener,2,0);exec@ARGV"
    );
    Run::of(&mut verify_under(&dir, &["perl", "-e", &parent], &["a.sh"])).exits(0);
}
