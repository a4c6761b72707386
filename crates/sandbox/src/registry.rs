//! Tracks every temporary folder and process group that the judge creates, so that none outlives the judge.

use std::collections::HashSet;
use std::ffi::OsString;
use std::io::Write;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, io};

use anyhow::{Context, Result};
use rustix::io::Errno;
use rustix::process::{Pid, Resource, WaitOptions, getrlimit, setrlimit};

use crate::cleanup::{CleanupProcess, ROOT_PREFIX, kill_group};
use crate::{SandboxError, kernel, scratch};

/// The registry exists for as long as any [`TempFolder`] does.
static REGISTRY: Mutex<Option<Registry>> = Mutex::new(None);

struct Registry {
    root: PathBuf,
    folders_made: u64,
    folders_alive: u64,
    groups: HashSet<Pid>,
    cleanup: CleanupProcess,
}

fn lock() -> MutexGuard<'static, Option<Registry>> {
    REGISTRY.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Registry {
    fn create() -> io::Result<Registry> {
        kernel::become_subreaper()?;
        // Each job holds a few dozen descriptors, and the usual limit is 1,024.
        let mut open_files = getrlimit(Resource::Nofile);
        open_files.current = open_files.maximum;
        let _ = setrlimit(Resource::Nofile, open_files);
        let private = std::os::unix::fs::PermissionsExt::from_mode(0o700);
        let folder = tempfile::Builder::new()
            .prefix(ROOT_PREFIX)
            .permissions(private)
            .tempdir()?;
        let root = folder.path().canonicalize()?;
        let cleanup = CleanupProcess::start(&root)?;
        let _ = folder.keep();
        Ok(Registry {
            root,
            folders_made: 0,
            folders_alive: 0,
            groups: HashSet::new(),
            cleanup,
        })
    }
}

impl Drop for Registry {
    fn drop(&mut self) {
        self.groups.iter().copied().for_each(kill_and_reap);
        let _ = scratch::remove(&self.root);
    }
}

/// Writes files below `folder`, all executable. A name that ends in `/` is a folder.
pub fn write_files(folder: &Path, files: &[(OsString, Vec<u8>)]) -> Result<(), SandboxError> {
    let write = |(name, contents): &(OsString, Vec<u8>)| {
        let path = folder.join(name);
        if name.as_encoded_bytes().ends_with(b"/") {
            return fs::create_dir_all(path);
        }
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        // A child spawned now would inherit the open file, and executing the file would then fail with ETXTBSY.
        let _no_spawning = lock();
        let mut options = fs::File::options();
        options.write(true).create(true).truncate(true).mode(0o700);
        options.open(path)?.write_all(contents)
    };
    let written = files.iter().try_for_each(write);
    Ok(written.with_context(cannot_write)?)
}

fn forbids_execution(folder: &Path) -> bool {
    #[cfg(target_os = "linux")]
    return rustix::fs::statvfs(folder)
        .is_ok_and(|it| it.f_flag.contains(rustix::fs::StatVfsMountFlags::NOEXEC));
    #[cfg(not(target_os = "linux"))]
    false
}

fn cannot_write() -> String {
    let folder = std::env::temp_dir();
    format!("cannot write in {}; set TMPDIR", folder.display())
}

/// A temporary folder. It is removed when it is dropped, or when the judge exits or is killed.
#[derive(Debug)]
pub struct TempFolder(PathBuf);

impl TempFolder {
    /// Creates an empty folder below `TMPDIR` that only this user can reach.
    pub fn new() -> Result<TempFolder, SandboxError> {
        let mut guard = lock();
        let registry = match &mut *guard {
            Some(registry) => registry,
            empty => empty.insert(Registry::create().with_context(cannot_write)?),
        };
        registry.folders_made += 1;
        let path = registry.root.join(registry.folders_made.to_string());
        fs::create_dir(&path).with_context(cannot_write)?;
        registry.folders_alive += 1;
        Ok(TempFolder(path))
    }

    /// Fails if a program that is written to this folder could not be started.
    pub fn check_executable(&self) -> Result<(), SandboxError> {
        match forbids_execution(&self.0) {
            true => Err(SandboxError::Failed(format!(
                "compiled programs cannot run in {}, which is mounted with `noexec`; set TMPDIR to another folder",
                std::env::temp_dir().display()
            ))),
            false => Ok(()),
        }
    }

    /// The canonical path of the folder.
    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for TempFolder {
    fn drop(&mut self) {
        let _ = scratch::remove(&self.0);
        let mut guard = lock();
        guard.take_if(|registry| {
            registry.folders_alive -= 1;
            registry.folders_alive == 0
        });
    }
}

/// A process group that is killed and reaped when dropped.
pub(crate) struct ProcessGroup(pub Pid);

impl ProcessGroup {
    pub(crate) fn spawn(command: &mut Command) -> io::Result<ProcessGroup> {
        let mut guard = lock();
        let registry = guard.as_mut().ok_or(io::ErrorKind::NotFound)?;
        let leader = Pid::from_child(&command.spawn()?);
        registry.groups.insert(leader);
        registry.cleanup.notify(leader, true);
        Ok(ProcessGroup(leader))
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        kill_and_reap(self.0);
        if let Some(registry) = &mut *lock() {
            registry.groups.remove(&self.0);
            registry.cleanup.notify(self.0, false);
        }
    }
}

fn kill_and_reap(leader: Pid) {
    kill_group(leader);
    while let Ok(_) | Err(Errno::INTR) = rustix::process::waitpgid(leader, WaitOptions::empty()) {}
}

/// Kills every sandboxed process and removes every temporary folder. Call it only to end the process, as on a
/// signal: any thread that uses the sandbox afterwards blocks for ever, so that nothing new can start.
pub fn shut_down() {
    let mut guard = lock();
    drop(guard.take());
    std::mem::forget(guard);
}
