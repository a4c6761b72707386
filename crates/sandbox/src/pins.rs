//! Gives temporary folders paths that are the same in every run, with no namespace: a program inherits a
//! descriptor for each, and reaches the folder through `/proc/self/fd`.
//!
//! The descriptors lie above the limit of open files, so a program that tidies its own does not meet them.

use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::path::{Path, PathBuf};

use super::terms::OPEN_FILES;

/// Where a confined program finds the folder that was pinned at this index.
pub fn pinned_path(index: usize) -> PathBuf {
    format!("/proc/self/fd/{}", OPEN_FILES as usize + index).into()
}

/// For a launcher, which has no other descriptor this high.
pub(crate) fn hold<'a>(folders: impl Iterator<Item = &'a Path>) -> io::Result<()> {
    for (folder, descriptor) in folders.zip(OPEN_FILES as i32..) {
        let folder = File::open(folder)?;
        // SAFETY: it only makes a new descriptor, the lowest that is free from this number on.
        if unsafe { libc::fcntl(folder.as_raw_fd(), libc::F_DUPFD, descriptor) } != descriptor {
            return Err(io::Error::last_os_error());
        }
    }
    Ok(())
}
