//! The replacement for `kernel` on other Unix systems, where programs have limits but cannot be confined.

use std::fs::File;
use std::io;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::time::Duration;

use rustix::process::Pid;

use crate::protocol::LauncherConfig;

const MISSING: &str = "Landlock and seccomp exist only on Linux (x86-64 and AArch64)";

pub(crate) fn landlock_abi() -> Result<u32, String> {
    Err(MISSING.into())
}

pub(crate) fn restrict_to_own_process(_abi: u32, _config: &LauncherConfig) -> anyhow::Result<()> {
    anyhow::bail!(MISSING)
}

pub(crate) fn confine(
    _abi: u32,
    _config: &LauncherConfig,
    _control: &UnixStream,
) -> anyhow::Result<()> {
    anyhow::bail!(MISSING)
}

/// Threads cannot be pinned to a core on this system.
pub enum CpuPin {}

impl CpuPin {
    /// Always returns `None`.
    pub fn acquire(_jobs: usize) -> Option<CpuPin> {
        None
    }
}

pub(crate) fn unpin(_running: &[Pid]) {}

pub(crate) fn own_executable() -> io::Result<PathBuf> {
    std::env::current_exe()
}

/// # Safety
/// No descriptor from `first` on may have an owner.
pub(crate) unsafe fn close_from(first: i32) {
    for descriptor in first..1024 {
        // SAFETY: the caller guarantees that the descriptor has no owner.
        unsafe { libc::close(descriptor) };
    }
}

pub(crate) fn input_file() -> io::Result<(File, File)> {
    let file = tempfile::NamedTempFile::new()?;
    let reader = File::open(file.path())?;
    Ok((file.into_file(), reader))
}

// Without /proc, the judge relies on the clock, the process group and the peak memory that `wait4` reports.

pub(crate) fn become_subreaper() -> io::Result<()> {
    Ok(())
}

pub(crate) fn descendants(_ancestor: Pid) -> Vec<Pid> {
    Vec::new()
}

pub(crate) fn memory_in_use(_processes: &[Pid], _limit: u64) -> u64 {
    0
}

pub(crate) fn deleted_file_bytes(_processes: &[Pid]) -> u64 {
    0
}

pub(crate) fn cpu_times(_process: Pid) -> Option<[Duration; 2]> {
    None
}

pub(crate) fn thread_states(_process: Pid) -> Vec<u8> {
    Vec::new()
}

pub(crate) fn oom_kills() -> u64 {
    0
}
