//! Other Unix systems: programs run under time, output and resource limits, and cannot be confined.

use std::fs::File;
use std::io;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::time::Duration;

use rustix::process::Pid;

use super::c_strings::CStrings;
use super::wire::Plan;

const MISSING: &str = "Landlock and seccomp exist only on Linux (x86-64 and AArch64)";

pub(crate) fn landlock_abi() -> Result<u32, String> {
    Err(MISSING.into())
}

pub(crate) fn confine(_abi: u32, _plan: &Plan, _control: &UnixStream) -> anyhow::Result<()> {
    anyhow::bail!(MISSING)
}

/// Threads cannot be bound to a core here.
pub(crate) enum Seat {}

impl Seat {
    pub(crate) fn take(_jobs: usize) -> Option<Seat> {
        None
    }
}

pub(crate) fn unseat(_running: &[Pid]) {}

pub(crate) fn own_executable() -> io::Result<PathBuf> {
    std::env::current_exe()
}

/// # Safety
/// No descriptor from `first` on may have an owner.
pub(crate) unsafe fn close_from(first: i32) {
    for descriptor in first..1024 {
        // SAFETY: the caller's promise.
        unsafe { libc::close(descriptor) };
    }
}

pub(crate) fn spawn(argv: &CStrings, env: &CStrings) -> io::Result<libc::pid_t> {
    let (mut child, no_actions, no_attributes) = (0, std::ptr::null(), std::ptr::null());
    let (words, env) = (argv.as_ptr().cast(), env.as_ptr().cast());
    // SAFETY: both arrays are null-terminated and outlive the call.
    match unsafe {
        libc::posix_spawn(
            &mut child,
            *argv.as_ptr(),
            no_actions,
            no_attributes,
            words,
            env,
        )
    } {
        0 => Ok(child),
        error => Err(io::Error::from_raw_os_error(error)),
    }
}

pub(crate) fn input_file() -> io::Result<(File, File)> {
    let file = tempfile::NamedTempFile::new()?;
    let reader = File::open(file.path())?;
    Ok((file.into_file(), reader))
}

// Without /proc, the clock, the process group and the peak memory that `wait4` reports are all there is to go by.

pub(crate) fn adopt_orphans() -> io::Result<()> {
    Ok(())
}

pub(crate) fn descendants(_ancestor: Pid) -> Vec<Pid> {
    Vec::new()
}

pub(crate) fn memory_in_use(_processes: &[Pid], _limit: u64) -> u64 {
    0
}

pub(crate) fn deleted_files_held(_processes: &[Pid]) -> u64 {
    0
}

pub(crate) fn cpu_times(_process: Pid) -> Option<[Duration; 2]> {
    None
}

pub(crate) fn thread_states(_process: Pid) -> Vec<u8> {
    Vec::new()
}

pub(crate) fn memory_kills() -> u64 {
    0
}
