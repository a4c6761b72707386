//! The process inside the sandbox that starts programs.

use std::io::{self, Write};
use std::os::fd::FromRawFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::Command;

use anyhow::{Context, Result};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::c_strings::CStrings;
use super::terms::OPEN_FILES;
use super::wire::{self, CONTROL_FD, Plan};
use super::{kernel, pins};

/// Address space that runtimes set aside and never touch.
const RESERVED_MEMORY: u64 = 4 << 30;
/// More than can be alive, as a thread that has ended keeps its stack until it is joined.
const STACKS: u64 = 1024;

pub(crate) fn main() -> i32 {
    // SAFETY: this process has one thread and has opened nothing yet, so no descriptor has an owner.
    let control = unsafe {
        kernel::close_from(CONTROL_FD);
        if libc::dup2(0, CONTROL_FD) < 0 {
            return 2;
        }
        UnixStream::from_raw_fd(CONTROL_FD)
    };
    let served = match confine(&control) {
        Ok(plan) => serve(&control, plan),
        Err(error) => wire::send(&control, format!("{error:#}").as_bytes(), None),
    };
    if served.is_ok() { 0 } else { 2 }
}

fn confine(control: &UnixStream) -> Result<Plan> {
    let (plan, stdin) = wire::receive(control)?;
    let mut plan: Plan = serde_json::from_slice(&plan)?;
    rustix::stdio::dup2_stdin(stdin.context("no standard input was attached")?)?;
    let mut scratch = std::env::current_dir()?;
    if plan.abi.is_some() {
        pins::hold(plan.pinned.iter().map(AsRef::as_ref).chain([&*scratch]))
            .context("cannot open a program's folders; see `ulimit -n`")?;
        scratch = pins::pinned_path(plan.pinned.len());
    }
    plan.env
        .extend(["HOME", "TMPDIR"].map(|name| (name.into(), scratch.clone().into())));
    set_backstops(&plan);
    match plan.abi {
        Some(abi) => kernel::confine(abi, &plan, control)?,
        None => kernel::adopt_orphans()?,
    }
    let answer = format!("{}{}", wire::CONFINED, std::process::id());
    wire::send(control, answer.as_bytes(), None)?;
    Ok(plan)
}

/// The judge's own measures decide the verdict. These stop what outruns them, where the system allows.
fn set_backstops(plan: &Plan) {
    let data = plan
        .memory
        .saturating_mul(2)
        .saturating_add(RESERVED_MEMORY);
    // A thread's stack counts as data. The supervisor, if there is one, makes room for each in turn.
    let with_threads = data.saturating_add(plan.stack * STACKS);
    let at_first = if plan.abi.is_some() {
        data
    } else {
        with_threads
    };
    for (resource, current, maximum) in [
        (Resource::Data, at_first, with_threads),
        (Resource::Stack, plan.stack, u64::MAX),
        (Resource::Fsize, plan.disk, plan.disk),
        (Resource::Nofile, OPEN_FILES, OPEN_FILES),
        (Resource::Core, 0, 0),
    ] {
        let allowed = getrlimit(resource).maximum.unwrap_or(u64::MAX);
        let [current, maximum] =
            [current, maximum].map(|wanted| Some(wanted.min(allowed)).filter(|&it| it < u64::MAX));
        let _ = setrlimit(resource, Rlimit { current, maximum });
    }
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
            .unwrap_or_else(|error| format!("error cannot start {}: {error}\n", program.display()));
        control.write_all(reply.as_bytes())?;
    }
}

fn run(argv: &CStrings, env: &CStrings) -> io::Result<String> {
    let child = kernel::spawn(argv, env)?;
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
    let micros = |time: libc::timeval| time.tv_sec as u64 * 1_000_000 + time.tv_usec as u64;
    let cpu = micros(usage.ru_utime) + micros(usage.ru_stime);
    Ok(format!(
        "done {status} {peak_kib} {} {cpu}\n",
        u8::from(leftovers)
    ))
}
