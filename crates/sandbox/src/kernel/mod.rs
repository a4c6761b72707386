//! Confinement on Linux: no capabilities, Landlock for files, seccomp for the rest.

mod cores;
mod filter;
mod processes;
mod spawn;
mod supervisor;
mod syscalls;
mod tracee;

use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use landlock::{ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, RulesetStatus, Scope};
use landlock::{Ruleset, RulesetAttr, RulesetCreatedAttr, path_beneath_rules};
use rustix::thread::{CapabilitySet, CapabilitySets};

use crate::wire::Plan;

pub use cores::Seat;
pub(crate) use cores::unseat;
pub(crate) use processes::{
    cpu_times, deleted_files_held, descendants, memory_in_use, memory_kills, thread_states,
};
pub(crate) use spawn::spawn;

/// Later ABIs add nothing that seccomp does not already refuse.
const NEWEST_ABI_USED: u32 = 6;

pub(crate) fn landlock_abi() -> Result<u32, String> {
    const QUERY_VERSION: u32 = 1;
    // SAFETY: with this flag the call reads no memory and only returns a number.
    let abi = unsafe {
        libc::syscall(
            libc::SYS_landlock_create_ruleset,
            0usize,
            0usize,
            QUERY_VERSION,
        )
    };
    if abi < 1 {
        let cause = io::Error::last_os_error();
        return Err(format!(
            "Landlock is missing ({cause}); it needs Linux 5.13 with `landlock` in `lsm=`"
        ));
    }
    Ok(abi as u32)
}

/// Returns in a confined child of this process, which stays behind as its supervisor.
pub(crate) fn confine(abi: u32, plan: &Plan, control: &UnixStream) -> Result<()> {
    rustix::thread::set_no_new_privs(true)?;
    let none = CapabilitySet::empty();
    rustix::thread::set_capabilities(
        None,
        CapabilitySets {
            effective: none,
            permitted: none,
            inheritable: none,
        },
    )?;
    supervisor::split_off(plan.stack, control)?;
    adopt_orphans()?;
    restrict_files(abi, plan).context("Landlock")?;
    filter::install(&syscalls::rules(abi, plan.compiler)).context("seccomp")
}

fn restrict_files(abi: u32, plan: &Plan) -> Result<()> {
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
    let status = ruleset
        .create()?
        .add_rules(path_beneath_rules(&plan.read, AccessFs::from_read(version)))?
        .add_rules(path_beneath_rules(["/dev/null"], everything))?
        .add_rules(path_beneath_rules(
            ["."],
            everything & !(AccessFs::MakeChar | AccessFs::MakeBlock),
        ))?
        .restrict_self()?;
    ensure!(
        status.ruleset == RulesetStatus::FullyEnforced,
        "the rules were not fully enforced"
    );
    Ok(())
}

/// Still this binary, even if it has been replaced on disk.
pub(crate) fn own_executable() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}

/// Makes this process the parent of its orphaned descendants, so that none can slip away.
pub(crate) fn adopt_orphans() -> io::Result<()> {
    Ok(rustix::process::set_child_subreaper(Some(
        rustix::process::getpid(),
    ))?)
}

/// # Safety
/// No descriptor from `first` on may have an owner.
pub(crate) unsafe fn close_from(first: i32) {
    // SAFETY: the caller's promise.
    unsafe { libc::syscall(libc::SYS_close_range, first, u32::MAX, 0) };
}

/// A file in memory, opened once for writing and once for reading only.
pub(crate) fn input_file() -> io::Result<(File, File)> {
    let writer = File::from(rustix::fs::memfd_create(
        "input",
        rustix::fs::MemfdFlags::CLOEXEC,
    )?);
    rustix::fs::fchmod(&writer, rustix::fs::Mode::RUSR)?;
    let reader = File::open(format!("/proc/self/fd/{}", writer.as_raw_fd()))?;
    Ok((writer, reader))
}
