//! The helper process that confines itself and then starts the programs of one session.

use std::ffi::OsString;
use std::io::{self, Write};
use std::os::fd::FromRawFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::Command;

use anyhow::{Context, Result};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::protocol::{self, CONTROL_FD, LauncherConfig};
use crate::types::OPEN_FILES;
use crate::{SandboxError, kernel, stable_paths};

/// An allowance for address space that runtimes reserve and never use.
const RESERVED_MEMORY: u64 = 4 << 30;
/// This exceeds the thread limit, because a finished thread keeps its stack until it is joined.
const MAX_STACKS: u64 = 1024;

pub(crate) fn main() -> i32 {
    // SAFETY: this process has one thread and has opened nothing yet, so no descriptor has an owner.
    let control = unsafe {
        kernel::close_from(CONTROL_FD);
        if libc::dup2(0, CONTROL_FD) < 0 {
            return 2;
        }
        UnixStream::from_raw_fd(CONTROL_FD)
    };
    let config = confine(&control).map_err(SandboxError::from);
    let reply = config.as_ref().map(|_| std::process::id());
    match (protocol::send_json(&control, &reply), config) {
        (Ok(()), Ok(config)) if serve(&control, &config).is_ok() => 0,
        _ => 2,
    }
}

fn confine(control: &UnixStream) -> Result<LauncherConfig> {
    rustix::stdio::dup2_stdin(protocol::receive_descriptor(control)?)?;
    let mut config: LauncherConfig = protocol::receive_json(control)?;
    let mut scratch = std::env::current_dir()?;
    if config.abi.is_some() {
        stable_paths::open_descriptors(
            config
                .own_folders
                .iter()
                .map(AsRef::as_ref)
                .chain([&*scratch]),
        )
        .context("cannot open a program's folders; see `ulimit -n`")?;
        scratch = stable_paths::stable_path(config.own_folders.len());
    }
    config
        .env
        .extend(["HOME", "TMPDIR"].map(|name| (name.into(), scratch.clone().into())));
    set_resource_limits(&config);
    match config.abi {
        Some(abi) => kernel::confine(abi, &config, control)?,
        None => kernel::become_subreaper()?,
    }

    Ok(config)
}

/// The judge's samples decide the verdict. These limits stop a program that grows too fast between two samples.
fn set_resource_limits(config: &LauncherConfig) {
    let data = RESERVED_MEMORY.saturating_add(config.memory.saturating_mul(2));
    // A thread's stack counts as data. If there is a supervisor, it raises the limit for each new thread.
    let with_threads = data.saturating_add(config.stack * MAX_STACKS);
    let initial = config.abi.map_or(with_threads, |_| data);
    for (resource, current, maximum) in [
        (Resource::Data, initial, with_threads),
        (Resource::Stack, config.stack, u64::MAX),
        (Resource::Fsize, config.disk, config.disk),
        (Resource::Nofile, OPEN_FILES, OPEN_FILES),
        (Resource::Core, 0, 0),
    ] {
        let allowed = getrlimit(resource).maximum.unwrap_or(u64::MAX);
        let [current, maximum] =
            [current, maximum].map(|wanted| Some(wanted.min(allowed)).filter(|&it| it < u64::MAX));
        let _ = setrlimit(resource, Rlimit { current, maximum });
    }
}

/// Becomes the warm server, or else runs each command that the judge sends.
fn serve(mut control: &UnixStream, config: &LauncherConfig) -> io::Result<()> {
    let command = |words: &[OsString]| {
        let mut command = Command::new(words.first().cloned().unwrap_or_default());
        command.args(words.iter().skip(1)).env_clear();
        command.envs(config.env.iter().cloned());
        if let Some(abi) = config.abi.filter(|_| config.reads_own_process) {
            let config = config.clone();
            let restrict =
                move || kernel::restrict_to_own_process(abi, &config).map_err(io::Error::other);
            // SAFETY: the launcher has one thread, so its child may allocate.
            unsafe { command.pre_exec(restrict) };
        }
        command
    };
    if let Some(server) = &config.server {
        return Err(command(server).exec());
    }
    rustix::io::fcntl_setfd(control, rustix::io::FdFlags::CLOEXEC)?;
    control.write_all(format!("ready {}\n", u64::MAX).as_bytes())?;
    let mut is_first = true;
    loop {
        let mut command = command(&protocol::receive_words(control)?);
        // With `posix_spawn`, Linux counts the launcher's memory in the program's peak. A hook forces a slower
        // `fork` instead, so that the first run, from which benchmarks take the peak, is measured exactly.
        if std::mem::take(&mut is_first) {
            // SAFETY: the hook does nothing.
            unsafe { command.pre_exec(|| Ok(())) };
        }
        let reply = run(&mut command).unwrap_or_else(|error| {
            let program = command.get_program().display();
            format!("error cannot start {program}: {error}\n")
        });
        control.write_all(reply.as_bytes())?;
    }
}

/// Runs a command to its end, and returns the `done` line of the warm protocol.
fn run(command: &mut Command) -> io::Result<String> {
    let child = command.spawn()?.id() as libc::pid_t;
    let mut status = 0;
    // SAFETY: `rusage` is plain numbers, and both calls only write to the places given.
    let (usage, leftovers) = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        // Orphans also become children of the launcher, so they are reaped here.
        loop {
            match libc::wait4(-1, &mut status, 0, &mut usage) {
                -1 => return Err(io::Error::last_os_error()),
                reaped if reaped == child => break,
                _ => {}
            }
        }
        let status = libc::waitpid(-1, std::ptr::null_mut(), libc::WNOHANG);
        (usage, u8::from(status >= 0))
    };
    // Apple reports bytes, and other systems report KiB.
    let is_apple = cfg!(target_vendor = "apple");
    let peak_kib = usage.ru_maxrss / if is_apple { 1024 } else { 1 };
    let micros = |time: libc::timeval| time.tv_sec as u64 * 1_000_000 + time.tv_usec as u64;
    let cpu = micros(usage.ru_utime) + micros(usage.ru_stime);
    Ok(format!("done {status} {peak_kib} {leftovers} {cpu}\n"))
}
