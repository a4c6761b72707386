//! What this machine can afford, and whether a run failed for want of it.

use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Result, ensure};
use rustix::process::{Resource, getrlimit};

use super::terms::{Ending, Limit, OPEN_FILES, Outcome};
use super::wire::Plan;
use super::{SandboxError, kernel};

/// With less room than this, a disk is full.
const NO_ROOM: u64 = 64 << 10;
/// A linker that runs out of room may only crash, and its files are removed before anyone looks.
const ROOM_TO_LINK: u64 = 16 << 20;
/// With more room than this, a program that complains of a full disk is not believed.
const AMPLE_ROOM: u64 = 1 << 30;

static EARLIER_MEMORY_KILLS: LazyLock<u64> = LazyLock::new(kernel::memory_kills);

pub(crate) fn note_start() {
    LazyLock::force(&EARLIER_MEMORY_KILLS);
}

/// How far a stack may grow under a memory limit. The JVM accepts no more than 1 GiB.
pub fn stack_size(memory: u64) -> u64 {
    const USUAL: u64 = 8 << 20;
    // Each thread reserves as much, so where reserving costs, a runtime with a dozen could not start.
    static RESERVING_COSTS: LazyLock<bool> = LazyLock::new(|| {
        getrlimit(Resource::As).current.is_some()
            || getrlimit(Resource::Data).maximum.is_some()
            || std::fs::read("/proc/sys/vm/overcommit_memory").is_ok_and(|mode| mode == b"2\n")
    });
    memory.clamp(USUAL, if *RESERVING_COSTS { USUAL } else { 1 << 30 })
}

/// An error if a shortage on this machine, and none of the program's own limits, may explain the outcome.
pub(crate) fn check(outcome: &Outcome, plan: &Plan, scratch: &Path) -> Result<()> {
    let stderr = String::from_utf8_lossy(&outcome.stderr);
    let crashed = matches!(outcome.ending, Ending::Exited(1..) | Ending::Signalled(_));
    let needed = match outcome.ending {
        Ending::Exceeded(Limit::Memory | Limit::Output | Limit::Disk) => 0,
        _ if stderr.contains("No space left on device") => AMPLE_ROOM,
        _ if crashed && stderr.contains("Disk quota exceeded") => u64::MAX,
        _ if crashed && plan.compiler => ROOM_TO_LINK,
        _ => NO_ROOM,
    };
    ensure!(
        room(scratch) >= needed,
        SandboxError::DiskFull(std::env::temp_dir())
    );
    // A shell or a compiler reports its child's death in words.
    let killed = outcome.ending == Ending::Signalled(libc::SIGKILL)
        || crashed
            && ["Killed", "SIGKILL"]
                .iter()
                .any(|word| stderr.contains(word));
    ensure!(
        !killed || kernel::memory_kills() == *EARLIER_MEMORY_KILLS,
        SandboxError::OutOfMemory
    );
    let filled = outcome.ending == Ending::Exceeded(Limit::Disk);
    let no_descriptor = crashed && stderr.contains("Too many open files");
    for (struck, resource, promised, flag) in [
        (crashed || filled, Resource::Fsize, plan.disk, 'f'),
        (crashed, Resource::As, plan.memory, 'v'),
        (crashed, Resource::Data, plan.memory, 'd'),
        (no_descriptor, Resource::Nofile, OPEN_FILES, 'n'),
    ] {
        ensure!(
            !struck
                || getrlimit(resource)
                    .maximum
                    .is_none_or(|allowed| allowed >= promised),
            "a program failed, and `ulimit -{flag}` allows it less than its limits promise"
        );
    }
    Ok(())
}

/// The bytes that can still be written in `folder`. A file system may keep no count of blocks or of files.
fn room(folder: &Path) -> u64 {
    match rustix::fs::statvfs(folder) {
        Ok(disk) if disk.f_files > 0 && disk.f_favail == 0 => 0,
        Ok(disk) if disk.f_blocks > 0 => disk.f_bavail.saturating_mul(disk.f_frsize),
        _ => AMPLE_ROOM,
    }
}
