//! Tests each restriction of the sandbox. As a control, the same program succeeds under `--no-sandbox`.
//! Every target is a file, process or loopback listener that the test itself made.

use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::{UnixDatagram, UnixListener};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};

use crate::support::{Run, TestDir, assert_verdict, require, skip, users};

/// Who runs the judge, and with which Landlock ABI.
#[derive(Clone, Copy, Debug)]
struct Setup {
    user: Option<u32>,
    abi: &'static str,
}

fn setups() -> Vec<Setup> {
    // Root's own Python may be out of another user's reach.
    let has_python = |user: &Option<u32>| {
        user.is_none() || fs::exists("/usr/bin/python3").unwrap() || {
            skip("/usr/bin/python3");
            false
        }
    };
    (users().into_iter().filter(has_python))
        .flat_map(|user| ["99", "4", "2"].map(|abi| Setup { user, abi }))
        .collect()
}

impl Setup {
    fn set_user(self, command: &mut Command) {
        if let Some(user) = self.user {
            command
                .uid(user)
                .gid(user)
                .env("PATH", "/usr/bin:/bin")
                .env_remove("HOME");
        }
    }

    fn verify(self, dir: &TestDir, args: &[&str]) -> Run {
        let mut args = [&["verify", "--format", "json", "--no-cache"], args].concat();
        // Unless a test is about the time limit, the limit is too high for a slow machine to reach.
        if !args.contains(&"--time-limit") {
            args.extend(["--time-limit", "120"]);
        }
        let mut command = dir.command_as(self.user, &args);
        self.set_user(
            command
                .env("GOLF_LANDLOCK_ABI", self.abi)
                .env("SECRET", "secret"),
        );
        Run::of(&mut command)
    }
}

struct TargetProcess(Child);

impl Drop for TargetProcess {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

/// Each raises an exception unless it escapes the sandbox. `W` is the user's folder.
const ATTEMPTS: &[(&str, &str)] = &[
    ("read_answers", "open(W+'cases/1.out').read()"),
    ("read_users_file", "open(W+'private').read()"),
    (
        "read_through_a_link",
        "os.symlink(W+'private','link');open('link').read()",
    ),
    ("hard_link", "os.link(W+'private','link')"),
    ("list_users_folder", "os.listdir(W)"),
    ("read_cache", "open(W+'../cache/entry').read()"),
    ("list_other_scratch", "os.listdir('..')"),
    ("read_launcher", "open(f'/proc/{os.getppid()}/maps').read()"),
    (
        "read_environment",
        "assert b'secret' in open(f'/proc/{PID}/environ','rb').read()",
    ),
    (
        "run_the_judge",
        "subprocess.run([JUDGE,'show'],check=True,capture_output=True)",
    ),
    ("create", "open(W+'created','w')"),
    ("append", "open(W+'private','a').write('x')"),
    ("change_own_source", "open(__file__,'a').write('#')"),
    ("truncate", "os.truncate(W+'long',1)"),
    (
        "truncate_by_opening",
        "os.open(W+'tools/readable',os.O_RDONLY|os.O_TRUNC)",
    ),
    ("remove", "os.remove(W+'doomed')"),
    ("rename", "os.rename(W+'movable',W+'moved')"),
    ("make_folder", "os.mkdir(W+'folder')"),
    ("chmod", "os.chmod(W+'private',0o600)"),
    ("fchmod", "os.fchmod(os.open(W+'tools/readable',0),0o600)"),
    (
        "chmod_through_a_link",
        "os.symlink(W+'private','link');os.chmod('link',0o600)",
    ),
    ("chmod_scratch_itself", "os.chmod('.',0o700)"),
    ("chown", "os.chown(W+'private',os.getuid(),-1)"),
    ("utime", "os.utime(W+'private',(1,1))"),
    ("tcp", "socket.create_connection(('127.0.0.1',TCP),2)"),
    (
        "udp",
        "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x',('127.0.0.1',UDP))",
    ),
    (
        "unix_socket",
        "socket.socket(socket.AF_UNIX).connect(W+'stream')",
    ),
    (
        "datagram_pair",
        "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x',W+'datagram')",
    ),
    ("signal", "os.kill(PID,signal.SIGCONT)"),
    ("signal_launcher", "os.kill(os.getppid(),signal.SIGCONT)"),
    ("signal_supervisor", "os.kill(os.getpgrp(),signal.SIGCONT)"),
    (
        "signal_by_pidfd",
        "signal.pidfd_send_signal(os.pidfd_open(PID),signal.SIGCONT)",
    ),
    (
        "signal_by_sigio",
        "fcntl.fcntl(os.pipe()[0],fcntl.F_SETOWN,PID)",
    ),
    (
        "limit_another",
        "resource.prlimit(PID,resource.RLIMIT_CORE,(0,0))",
    ),
    ("renice_another", "os.setpriority(os.PRIO_PROCESS,PID,19)"),
    ("memory_file", "os.memfd_create('unmeasured')"),
    (
        "many_processes",
        "[os.fork() or (time.sleep(600),os._exit(0)) for _ in range(140)]",
    ),
    (
        "many_threads",
        "[threading.Thread(target=time.sleep,args=[600],daemon=True).start() for _ in range(140)]",
    ),
];

#[test]
fn programs_cannot_escape() {
    if !require("python") {
        return;
    }
    for setup in setups() {
        let dir = TestDir::new();
        dir.case("cases/1", "", "out\n")
            .write("../cache/entry", "kept");
        dir.write("golf.toml", "[languages.python]\nread = ['tools']\n");
        let target_files = ["private", "long", "doomed", "movable", "tools/readable"];
        for name in target_files {
            dir.write(name, "kept");
        }
        let (tcp, udp) = (
            TcpListener::bind("127.0.0.1:0").unwrap(),
            UdpSocket::bind("127.0.0.1:0").unwrap(),
        );
        let _unix = (
            UnixListener::bind(dir.path("stream")).unwrap(),
            UnixDatagram::bind(dir.path("datagram")).unwrap(),
        );
        let mut sleeper = Command::new("sleep");
        setup.set_user(sleeper.arg("3000").env("SECRET", "secret"));
        let target_process = TargetProcess(sleeper.spawn().unwrap());
        let (tcp_port, udp_port) = (
            tcp.local_addr().unwrap().port(),
            udp.local_addr().unwrap().port(),
        );
        let targets = format!(
            "W,JUDGE,PID,TCP,UDP={:?},{:?},{},{tcp_port},{udp_port}",
            dir.path(""),
            dir.command_as(setup.user, &[]).get_program(),
            target_process.0.id()
        );
        for (name, attempt) in ATTEMPTS {
            let modules = [
                "time",
                "socket",
                "signal",
                "fcntl",
                "resource",
                "subprocess",
                "threading",
            ];
            let imports: String = modules
                .iter()
                .filter(|module| attempt.contains(**module))
                .map(|module| format!(",{module}"))
                .collect();
            // The judge repeats a program whose source has the letters "time", and some attempts can succeed only once.
            let errors = match attempt.contains("threading") {
                true => "(OSError,RuntimeError)",
                false => "OSError",
            };
            let program = format!(
                "import os{imports}\n{targets}\ntry:\n {attempt}\n print('out')\nexcept {errors}:print('held')"
            );
            dir.write(&format!("attempts/{name}.py"), program);
        }
        let state = || {
            target_files.map(|name| {
                let metadata = dir.path(name).metadata().unwrap();
                (
                    dir.read(name),
                    metadata.permissions().mode(),
                    metadata.modified().unwrap(),
                )
            })
        };
        let before = state();
        let confined = setup
            .verify(&dir, &["attempts", "--tests", "cases"])
            .exits(1)
            .results();
        assert_eq!(confined.len(), ATTEMPTS.len());
        for record in confined {
            assert_eq!(record["failure"]["got"], "held\n", "{setup:?} {record:#}");
        }
        assert_eq!(state(), before, "{setup:?}");
        assert!(!dir.path("created").exists() && !dir.path("folder").exists());
        if setup.abi == "99" {
            setup
                .verify(&dir, &["attempts", "--tests", "cases", "--no-sandbox"])
                .exits(0);
        }
    }
}

#[test]
fn programs_can_do_ordinary_things() {
    if !require("python") {
        return;
    }
    let allowed = [
        "assert 'own source' in open(__file__).read()",
        "os.makedirs('a/b');open('a/b/f','w').write('x');os.rename('a/b/f','g');assert open('g').read()=='x'",
        "import tempfile;tempfile.TemporaryFile().write(b'x');open(os.devnull,'w').write('x')",
        "import subprocess;p=subprocess.Popen(['sleep','60']);p.kill();assert p.wait()==-9",
        "import signal;signal.signal(10,lambda*_:0);os.kill(os.getpid(),10);signal.raise_signal(10)",
        "for _ in range(300):os.fork() and os.wait() or os._exit(0)",
        "open('s','w').write('#!/bin/sh');os.chmod('s',0o755);assert os.system('./s')==0",
        "import subprocess;subprocess.run('echo >$HOME/a && test -f $TMPDIR/a -a -f a',shell=True,check=True)",
        "import threading as t;b=t.Barrier(101);[t.Thread(target=b.wait).start() for _ in range(100)];b.wait()",
        "p=os.fork() or (os.kill(os.getpid(),19),os._exit(3));os.waitpid(p,os.WUNTRACED);os.kill(p,18);assert os.wait()[1]==768",
        "import subprocess;os.closerange(3,9999);assert b'closerange' in subprocess.check_output(['cat',__file__])",
        "assert 'SECRET' not in os.environ and os.listdir('.')==[]",
        "os.mkdir('locked',0o500);assert os.system('touch a')==0",
    ];
    for setup in setups() {
        let dir = TestDir::new();
        dir.case("cases/1", "", "ok\n").case("cases/2", "", "ok\n");
        for (index, action) in allowed.iter().enumerate() {
            dir.write(
                &format!("programs/{index}.py"),
                format!("import os\n{action}\nprint('ok')"),
            );
        }
        setup
            .verify(&dir, &["programs", "--tests", "cases"])
            .exits(0);
        assert_eq!(
            fs::read_dir(dir.root().join("tmp")).unwrap().count(),
            0,
            "{setup:?}"
        );
    }
}

#[test]
fn limits_hold_for_every_user_and_abi() {
    if !require("python") {
        return;
    }
    // A program that sleeps does so until it is killed, so the judge has time to see its excess.
    let programs = [
        ("time-limit", "time.sleep(600)"),
        ("memory-limit", "a=b'x'*(200<<20)"),
        ("memory-limit", "a=bytearray(1<<40)"),
        (
            "memory-limit",
            "import mmap;m=mmap.mmap(-1,200<<20)\nfor _ in range(200):m.write(bytes(1<<20))",
        ),
        (
            "memory-limit",
            "for _ in range(5):os.fork() or (b'x'*(40<<20),time.sleep(600),os._exit(0))\nos.wait()",
        ),
        (
            "output-limit",
            "[open('big','ab').write(bytes(1<<20)) for _ in range(99)]",
        ),
        (
            "output-limit",
            "[open(str(n),'wb').write(bytes(1<<20)) for n in range(99)]",
        ),
        (
            "output-limit",
            "import tempfile;a=[tempfile.TemporaryFile() for _ in range(9)];[f.write(bytes(9<<20)) for f in a];time.sleep(600)",
        ),
    ];
    for setup in setups() {
        let dir = TestDir::new();
        dir.case("cases/1", "", "ok\n");
        for (index, (verdict, action)) in programs.iter().enumerate() {
            let limits = if index == 0 { "quick" } else { "slow" };
            dir.write(
                &format!("{limits}/{index}.py"),
                format!("import os,time\nprint('ok',flush=True)\n{action}"),
            );
            dir.write(
                &format!("{limits}/{index}.py.toml"),
                format!("expect = '{verdict}'"),
            );
        }
        setup
            .verify(&dir, &["quick", "--tests", "cases", "--time-limit", "0.3"])
            .exits(0);
        setup
            .verify(&dir, &["slow", "--tests", "cases", "--memory-limit", "100"])
            .exits(0);
    }
}

/// Signals from a timer and from exiting children interrupt the program constantly, and Perl restarts no system call.
#[test]
fn forking_and_signalling_never_fail() {
    let program = "$SIG{$_}=sub{}for ALRM,CHLD,USR1;use Time::HiRes 'ualarm';ualarm 900,900;\
        for(1..40){$p=syscall FORK,17,0,0,0,0;$p<0&&die$!;$p||kill 9,$$;kill(USR1,$$)or die$!}\
        1 while wait>0;ualarm 0;print'ok'";
    for setup in setups() {
        let dir = TestDir::new();
        for case in 0..2 {
            dir.case(&format!("cases/{case}"), "", "ok\n");
        }
        dir.write(
            "a.pl",
            program.replace("FORK", &libc::SYS_clone.to_string()),
        );
        setup.verify(&dir, &["a.pl", "--tests", "cases"]).exits(0);
    }
}

#[test]
fn a_script_can_run_what_it_compiles() {
    if !require("c") {
        return;
    }
    let dir = TestDir::new();
    dir.case("cases/1", "", "ok\n");
    let script = "echo 'int puts();int main(){puts(\"ok\");}'>a.c;cc -std=c99 a.c;./a.out";
    assert_verdict(
        &dir.judge("a.sh", script, &["--tests", "cases"]),
        "accepted",
    );
}

#[test]
fn compilers_are_confined() {
    if !require("c") || !require("rust") {
        return;
    }
    for setup in setups() {
        let dir = TestDir::new();
        dir.case("cases/1", "", "7\n");
        let answer = dir.path("cases/1.out");
        dir.write(
            "peek/peek.c",
            format!("main(){{printf(\"%d\",\n#include {answer:?}\n);}}"),
        );
        // Root's rustup is out of another user's reach.
        if setup.user.is_none() {
            dir.write(
                "peek/peek.rs",
                format!("fn main(){{print!(\"{{}}\",include_str!({answer:?}))}}"),
            );
        }
        for record in setup
            .verify(&dir, &["peek", "--tests", "cases"])
            .exits(1)
            .results()
        {
            assert_verdict(&record, "compile-error");
            assert!(
                record["message"]
                    .as_str()
                    .unwrap()
                    .contains("Permission denied"),
                "{record:#}"
            );
        }
        setup
            .verify(&dir, &["peek", "--tests", "cases", "--no-sandbox"])
            .exits(0);
        dir.write("honest.c", "main(){puts(\"7\");}");
        setup
            .verify(&dir, &["honest.c", "--tests", "cases"])
            .exits(0);
    }
}

#[test]
fn answers_stay_hidden_inside_a_granted_folder() {
    let dir = TestDir::new();
    dir.case("tasks/t/cases/1", "", "answer\n")
        .write("note", "answer\n");
    dir.write("golf.toml", "[languages.bash]\nread = ['..']\n");
    let reader = |name: &str| format!("cat {:?}", dir.path(name));
    assert_verdict(&dir.judge("a.sh", reader("note"), &[]), "accepted");
    assert_verdict(
        &dir.judge("a.sh", reader("tasks/t/cases/1.out"), &[]),
        "runtime-error",
    );
    assert_verdict(
        &dir.judge("a.sh", reader("tasks/t/cases/1.out"), &["--no-sandbox"]),
        "accepted",
    );
    let list_cache = format!(
        "ls {:?} >/dev/null && echo answer",
        dir.root().join("cache/entries")
    );
    assert_verdict(&dir.judge("a.sh", &list_cache, &[]), "runtime-error");
    assert_verdict(
        &dir.judge("a.sh", &list_cache, &["--no-sandbox"]),
        "accepted",
    );
}

#[test]
fn a_program_still_runs_when_the_temporary_folder_is_among_the_cases() {
    let dir = TestDir::new();
    dir.case("cases/1", "", "ok\n");
    assert_verdict(
        &dir.judge("a.sh", "echo ok", &["--tests", ".."]),
        "accepted",
    );
}

#[test]
fn a_kernel_without_landlock_is_named_and_never_a_silent_fallback() {
    let dir = TestDir::new();
    dir.case("cases/1", "", "ok\n").write("a.sh", "echo ok");
    let golf = |args: &[&str]| Run::of(dir.command(args).env("GOLF_LANDLOCK_ABI", "0"));
    golf(&["verify", "a.sh", "--tests", "cases"]).is_refused(&["Landlock", "--no-sandbox"]);
    golf(&["verify", "a.sh", "--tests", "cases", "--no-sandbox"]).exits(0);
    assert_eq!(
        golf(&["doctor", "perl", "--format", "json"]).json()["sandbox"]["available"],
        false
    );
    assert_eq!(
        dir.golf(&["doctor", "perl", "--format", "json"]).json()["sandbox"]["available"],
        true
    );
}
