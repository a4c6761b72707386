//! The process inside the sandbox that starts programs.

use std::ffi::{CString, OsString};
use std::io::{self, Write};
use std::os::fd::{AsFd, FromRawFd};
use std::os::unix::ffi::OsStringExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::kernel;
use super::wire::{self, CONTROL_FD, Plan};

pub const ARGUMENT: &str = "--internal-launcher";

/// Address space that runtimes set aside and never touch, such as thread stacks.
const RESERVED_MEMORY: u64 = 4 << 30;
const OPEN_FILES: u64 = 256;
const STACK: u64 = 8 << 20;

pub fn main() -> ExitCode {
    // SAFETY: this process has one thread and has opened nothing yet, so no descriptor has an owner.
    let control = unsafe {
        kernel::close_from(CONTROL_FD);
        if libc::dup2(0, CONTROL_FD) < 0 {
            return ExitCode::from(2);
        }
        UnixStream::from_raw_fd(CONTROL_FD)
    };
    let served = match confine(&control) {
        Ok(plan) => serve(&control, plan),
        Err(error) => wire::send(&control, format!("{error:#}").as_bytes(), None),
    };
    ExitCode::from(if served.is_ok() { 0 } else { 2 })
}

fn confine(control: &UnixStream) -> Result<Plan> {
    let (plan, stdin) = wire::receive(control)?;
    let mut plan: Plan = serde_json::from_slice(&plan)?;
    rustix::stdio::dup2_stdin(stdin.context("no standard input was attached")?)?;
    let scratch = std::env::current_dir()?.into_os_string();
    plan.env
        .extend(["HOME", "TMPDIR"].map(|name| (name.into(), scratch.clone())));
    // The judge's own measure decides the verdict. This is the stop for what outruns it.
    limit(Resource::Data, plan.memory * 2 + RESERVED_MEMORY)?;
    limit(Resource::Fsize, plan.disk)?;
    limit(Resource::Nofile, OPEN_FILES)?;
    limit(Resource::Stack, STACK)?;
    limit(Resource::Core, 0)?;
    kernel::adopt_orphans()?;
    let listener = plan
        .abi
        .map(|abi| kernel::confine(abi, &plan))
        .transpose()?;
    wire::send(control, wire::CONFINED, listener.as_ref().map(AsFd::as_fd))?;
    Ok(plan)
}

fn limit(resource: Resource, wanted: u64) -> io::Result<()> {
    let allowed = getrlimit(resource).maximum;
    let value = Some(allowed.map_or(wanted, |allowed| allowed.min(wanted)));
    // Deep recursion is fair play, so a program may raise its own stack limit.
    let maximum = if resource == Resource::Stack {
        allowed
    } else {
        value
    };
    Ok(setrlimit(
        resource,
        Rlimit {
            current: value,
            maximum,
        },
    )?)
}

fn serve(mut control: &UnixStream, plan: Plan) -> io::Result<()> {
    if let Some([program, args @ ..]) = plan.server.as_deref() {
        let error = Command::new(program)
            .args(args)
            .env_clear()
            .envs(plan.env)
            .exec();
        return writeln!(control, "error {}: {error}", program.display());
    }
    rustix::io::fcntl_setfd(control, rustix::io::FdFlags::CLOEXEC)?;
    // SAFETY: resets the one disposition that Rust changes at start, which programs would inherit.
    unsafe { libc::signal(libc::SIGPIPE, libc::SIG_DFL) };
    let env = plan
        .env
        .into_iter()
        .map(|(name, value)| [name, value].join("=".as_ref()));
    let env = CStrings::new(env)?;
    control.write_all(format!("ready {}\n", u64::MAX).as_bytes())?;
    loop {
        let words = wire::receive_words(control)?;
        let program = words.first().cloned().unwrap_or_default();
        let reply = CStrings::new(words.into_iter())
            .and_then(|argv| run(&argv, &env))
            .unwrap_or_else(|error| format!("error {}: {error}\n", program.display()));
        control.write_all(reply.as_bytes())?;
    }
}

fn run(argv: &CStrings, env: &CStrings) -> io::Result<String> {
    let child = kernel::spawn(&argv.pointers, &env.pointers)?;
    let mut status = 0;
    // SAFETY: `rusage` is plain numbers, and both calls only write to the places given.
    let (usage, leftovers) = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        // Orphans become our children too, and are reaped on the way.
        loop {
            match libc::wait4(-1, &mut status, 0, &mut usage) {
                -1 => return Err(io::Error::last_os_error()),
                reaped if reaped == child => break,
                _ => {}
            }
        }
        (
            usage,
            libc::waitpid(-1, std::ptr::null_mut(), libc::WNOHANG) >= 0,
        )
    };
    let peak_kib = if cfg!(target_vendor = "apple") {
        usage.ru_maxrss / 1024
    } else {
        usage.ru_maxrss
    };
    Ok(format!(
        "done {status} {peak_kib} {}\n",
        u8::from(leftovers)
    ))
}

/// A null-terminated array of C strings.
struct CStrings {
    pointers: Vec<*const libc::c_char>,
    _strings: Vec<CString>,
}

impl CStrings {
    fn new(words: impl Iterator<Item = OsString>) -> io::Result<CStrings> {
        let strings = words
            .map(|word| CString::new(word.into_vec()))
            .collect::<Result<Vec<_>, _>>()?;
        let pointers = strings
            .iter()
            .map(|string| string.as_ptr())
            .chain([std::ptr::null()])
            .collect();
        Ok(CStrings {
            pointers,
            _strings: strings,
        })
    }
}
