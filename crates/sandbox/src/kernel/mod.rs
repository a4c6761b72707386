//! Confinement on Linux: drops capabilities, restricts files with Landlock and restricts system calls with seccomp.

mod affinity;
mod filter;
mod processes;

mod supervisor;
mod syscalls;
mod tracee;

use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;

use crate::OWN_PROCESS;
use anyhow::{Context, Result, ensure};
use landlock::{ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, RulesetStatus, Scope};
use landlock::{Ruleset, RulesetAttr, RulesetCreatedAttr, path_beneath_rules};
use rustix::fs::{MemfdFlags, Mode, OFlags, memfd_create};
use rustix::thread::{CapabilitySet, CapabilitySets};

use crate::protocol::LauncherConfig;

pub use affinity::CpuPin;
pub(crate) use affinity::unpin;
pub(crate) use processes::{
    cpu_times, deleted_file_bytes, descendants, memory_in_use, oom_kills, thread_states,
};

/// Later ABIs add nothing that seccomp does not already refuse.
const NEWEST_ABI_USED: u32 = 6;

pub(crate) fn landlock_abi() -> Result<u32, String> {
    const QUERY_VERSION: u32 = 1;
    let syscall = libc::SYS_landlock_create_ruleset;
    // SAFETY: with this flag the call reads no memory and only returns a number.
    let abi = unsafe { libc::syscall(syscall, 0usize, 0usize, QUERY_VERSION) };
    if abi < 1 {
        let cause = io::Error::last_os_error();
        return Err(format!(
            "Landlock is missing ({cause}); it needs Linux 5.13 with `landlock` in `lsm=`"
        ));
    }
    Ok(abi as u32)
}

/// Forks, and returns in the confined child. The parent becomes the supervisor and never returns.
pub(crate) fn confine(abi: u32, config: &LauncherConfig, control: &UnixStream) -> Result<()> {
    rustix::thread::set_no_new_privs(true)?;
    let none = CapabilitySet::empty();
    let capabilities = CapabilitySets {
        effective: none,
        permitted: none,
        inheritable: none,
    };
    rustix::thread::set_capabilities(None, capabilities)?;
    supervisor::fork_and_supervise(config.stack, control)?;
    become_subreaper()?;
    // A program's folder in `/proc` does not exist yet, so `restrict_to_own_process` narrows this later.
    let processes = config.reads_own_process.then_some("/proc");
    restrict_files(abi, config, processes).context("Landlock")?;
    filter::install(&syscalls::rules(abi, config.compiler)).context("seccomp")
}

/// Takes away the right to read about any other process. A program's process calls it just before `exec`.
pub(crate) fn restrict_to_own_process(abi: u32, config: &LauncherConfig) -> Result<()> {
    // The rule names an inode, which Linux would replace if nothing kept the folder open.
    std::mem::forget(rustix::fs::open(OWN_PROCESS, OFlags::PATH, Mode::empty())?);
    restrict_files(abi, config, Some(OWN_PROCESS))
}

fn restrict_files(abi: u32, config: &LauncherConfig, processes: Option<&str>) -> Result<()> {
    let version = ABI::from(abi.min(NEWEST_ABI_USED) as i32);
    let everything = AccessFs::from_all(version);
    let mut ruleset = Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(everything)?;
    if abi >= 4 {
        ruleset = ruleset.handle_access(AccessNet::from_all(version))?;
    }
    if abi >= 6 {
        ruleset = ruleset.scope(Scope::from_all(version))?;
    }
    let no_devices = everything & !(AccessFs::MakeChar | AccessFs::MakeBlock);
    let status = ruleset
        .create()?
        // `confine` has already set it, and the seccomp filter refuses to set it again.
        .no_new_privs(false)
        .add_rules(path_beneath_rules(
            &config.read,
            AccessFs::from_read(version),
        ))?
        .add_rules(path_beneath_rules(processes, AccessFs::from_read(version)))?
        .add_rules(path_beneath_rules(["/dev/null"], everything))?
        .add_rules(path_beneath_rules(["."], no_devices))?
        .restrict_self()?;
    let is_enforced = status.ruleset == RulesetStatus::FullyEnforced;
    ensure!(is_enforced, "the rules were not fully enforced");
    Ok(())
}

/// A path to the running executable, which stays valid even if the file is replaced on disk.
pub(crate) fn own_executable() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}

/// Makes this process the parent of its orphaned descendants, so that it can still find and reap them.
pub(crate) fn become_subreaper() -> io::Result<()> {
    let this_process = rustix::process::getpid();
    Ok(rustix::process::set_child_subreaper(Some(this_process))?)
}

/// # Safety
/// No descriptor from `first` on may have an owner.
pub(crate) unsafe fn close_from(first: i32) {
    // SAFETY: the caller guarantees that the descriptors have no owner.
    unsafe { libc::syscall(libc::SYS_close_range, first, u32::MAX, 0) };
}

/// Creates an in-memory file, and returns a writable and a read-only handle to it.
pub(crate) fn input_file() -> io::Result<(File, File)> {
    let writer = File::from(memfd_create("input", MemfdFlags::CLOEXEC)?);
    rustix::fs::fchmod(&writer, Mode::RUSR)?;
    let reader = File::open(format!("/proc/self/fd/{}", writer.as_raw_fd()))?;
    Ok((writer, reader))
}
