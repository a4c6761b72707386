//! Tracks every folder and process group that the judge makes, so that none outlives it.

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
use rustix::process::{Pid, Resource, Rlimit, WaitOptions, getrlimit, setrlimit};

use super::janitor::{Janitor, ROOT_PREFIX, kill_group};
use super::{SandboxError, kernel, scratch};

/// Exists while any [`Folder`] does.
static WORKSPACE: Mutex<Option<Workspace>> = Mutex::new(None);

struct Workspace {
    root: PathBuf,
    folders_made: u64,
    folders_alive: u64,
    groups: HashSet<Pid>,
    janitor: Janitor,
}

fn lock() -> MutexGuard<'static, Option<Workspace>> {
    WORKSPACE.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Workspace {
    fn create() -> io::Result<Workspace> {
        kernel::adopt_orphans()?;
        // Each job holds a few dozen descriptors, and the usual limit is 1,024.
        let open_files = getrlimit(Resource::Nofile);
        let _ = setrlimit(
            Resource::Nofile,
            Rlimit {
                current: open_files.maximum,
                ..open_files
            },
        );
        let private = std::os::unix::fs::PermissionsExt::from_mode(0o700);
        let folder = tempfile::Builder::new()
            .prefix(ROOT_PREFIX)
            .permissions(private)
            .tempdir()?;
        let root = folder.path().canonicalize()?;
        let janitor = Janitor::start(&root)?;
        let _ = folder.keep();
        Ok(Workspace {
            root,
            folders_made: 0,
            folders_alive: 0,
            groups: HashSet::new(),
            janitor,
        })
    }
}

impl Drop for Workspace {
    fn drop(&mut self) {
        self.groups.iter().copied().for_each(end_group);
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
        // A launcher being spawned now would hold this file open for writing, and running it would fail.
        let _no_spawning = lock();
        let mut options = fs::File::options();
        options.write(true).create(true).truncate(true).mode(0o700);
        options.open(path)?.write_all(contents)
    };
    Ok(files
        .iter()
        .try_for_each(write)
        .with_context(cannot_write)?)
}

fn cannot_write() -> String {
    format!(
        "cannot write in {}; set TMPDIR",
        std::env::temp_dir().display()
    )
}

/// A temporary folder that is removed when dropped, and however the judge ends.
#[derive(Debug)]
pub struct Folder(PathBuf);

impl Folder {
    pub fn new() -> Result<Folder, SandboxError> {
        let mut guard = lock();
        let workspace = match &mut *guard {
            Some(workspace) => workspace,
            empty => empty.insert(Workspace::create().with_context(cannot_write)?),
        };
        workspace.folders_made += 1;
        let path = workspace.root.join(workspace.folders_made.to_string());
        fs::create_dir(&path).with_context(cannot_write)?;
        workspace.folders_alive += 1;
        Ok(Folder(path))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        let _ = scratch::remove(&self.0);
        let mut guard = lock();
        guard.take_if(|workspace| {
            workspace.folders_alive -= 1;
            workspace.folders_alive == 0
        });
    }
}

/// A process group that is killed and reaped when dropped.
pub(crate) struct Group(pub Pid);

impl Group {
    pub(crate) fn spawn(command: &mut Command) -> io::Result<Group> {
        let mut guard = lock();
        let workspace = guard.as_mut().ok_or(io::ErrorKind::NotFound)?;
        let leader = Pid::from_child(&command.spawn()?);
        workspace.groups.insert(leader);
        workspace.janitor.note(leader, true);
        Ok(Group(leader))
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        end_group(self.0);
        if let Some(workspace) = &mut *lock() {
            workspace.groups.remove(&self.0);
            workspace.janitor.note(self.0, false);
        }
    }
}

fn end_group(leader: Pid) {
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
