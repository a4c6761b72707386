//! Detects runs that failed because the machine lacked disk space, memory or a high enough `ulimit`.

use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Result, bail, ensure};
use rustix::process::{Resource, getrlimit};

use crate::protocol::LauncherConfig;
use crate::types::{Ending, Limit, OPEN_FILES, Outcome};
use crate::{SandboxError, TempFolder, kernel};

/// A disk with less free space than this counts as full.
const MIN_FREE_BYTES: u64 = 64 << 10;
/// A linker that runs out of space may crash with no message, and its files are removed before the check.
const MIN_FREE_BYTES_TO_LINK: u64 = 16 << 20;
/// With this much free space, a program's message about a full disk is ignored.
const AMPLE_FREE_BYTES: u64 = 1 << 30;

static OOM_KILLS_AT_START: LazyLock<u64> = LazyLock::new(kernel::oom_kills);

pub(crate) fn record_oom_kills() {
    LazyLock::force(&OOM_KILLS_AT_START);
}

/// The stack size in bytes for a memory limit. It is at most 1 GiB, because the JVM accepts no more.
pub fn stack_size(memory: u64) -> u64 {
    const DEFAULT: u64 = 8 << 20;
    // Every thread reserves a whole stack, so a limited address space would stop threaded runtimes from starting.
    static IS_ADDRESS_SPACE_LIMITED: LazyLock<bool> = LazyLock::new(|| {
        getrlimit(Resource::As).current.is_some()
            || getrlimit(Resource::Data).maximum.is_some()
            || std::fs::read("/proc/sys/vm/overcommit_memory").is_ok_and(|mode| mode == b"2\n")
    });
    let limit = if *IS_ADDRESS_SPACE_LIMITED { 0 } else { memory };
    limit.clamp(DEFAULT, 1 << 30)
}

/// Fails if the outcome may be due to a shortage on this machine rather than to the program.
pub(crate) fn check(outcome: &Outcome, config: &LauncherConfig, scratch: &Path) -> Result<()> {
    let stderr = String::from_utf8_lossy(&outcome.stderr);
    let crashed = matches!(outcome.ending, Ending::Exited(1..) | Ending::Signalled(_));
    let needed = match outcome.ending {
        Ending::Exceeded(Limit::Memory | Limit::Output | Limit::Disk) => 0,
        _ if stderr.contains("No space left on device") => AMPLE_FREE_BYTES,
        _ if crashed && stderr.contains("Disk quota exceeded") && is_at_quota() => u64::MAX,
        _ if crashed && config.compiler => MIN_FREE_BYTES_TO_LINK,
        _ => MIN_FREE_BYTES,
    };
    if free_bytes(scratch) < needed {
        bail!(SandboxError::DiskFull(std::env::temp_dir()));
    }
    // A shell or a compiler reports on standard error that its child was killed.
    let reports_kill = stderr.contains("Killed") || stderr.contains("SIGKILL");
    let killed = outcome.ending == Ending::Signalled(libc::SIGKILL) || crashed && reports_kill;
    if killed && kernel::oom_kills() != *OOM_KILLS_AT_START {
        bail!(SandboxError::OutOfMemory);
    }
    let exceeded_disk = outcome.ending == Ending::Exceeded(Limit::Disk);
    let lacked_descriptors = crashed && stderr.contains("Too many open files");
    for (may_be_cause, resource, promised, flag) in [
        (crashed || exceeded_disk, Resource::Fsize, config.disk, 'f'),
        (crashed, Resource::As, config.memory, 'v'),
        (crashed, Resource::Data, config.memory, 'd'),
        (lacked_descriptors, Resource::Nofile, OPEN_FILES, 'n'),
    ] {
        let allowed = getrlimit(resource).maximum.unwrap_or(u64::MAX);
        ensure!(
            !may_be_cause || allowed >= promised,
            "a program failed, and `ulimit -{flag}` allows it less than its limits promise"
        );
    }
    Ok(())
}

/// A quota does not show in the free space, and any program can print that it met one, so this tries a write.
fn is_at_quota() -> bool {
    let zeros = vec![0; MIN_FREE_BYTES_TO_LINK as usize];
    let write = || {
        anyhow::Ok(std::fs::write(
            TempFolder::new()?.path().join("probe"),
            zeros,
        )?)
    };
    write().is_err()
}

/// The bytes that can still be written in `folder`. Some file systems report no totals of blocks or inodes.
fn free_bytes(folder: &Path) -> u64 {
    match rustix::fs::statvfs(folder) {
        Ok(disk) if disk.f_files > 0 && disk.f_favail == 0 => 0,
        Ok(disk) if disk.f_blocks > 0 => disk.f_bavail.saturating_mul(disk.f_frsize),
        _ => AMPLE_FREE_BYTES,
    }
}
