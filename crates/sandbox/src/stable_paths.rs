//! Gives temporary folders the same paths in every run, without a mount namespace. A program inherits a descriptor
//! for each folder, and reaches the folder through `/proc/self/fd`.
//!
//! The descriptors are above the limit on open files, so a program that closes all its descriptors misses them.

use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::path::{Path, PathBuf};

use crate::types::OPEN_FILES;

/// The path at which a confined program finds the folder at this index of [`Policy::own_folders`](crate::Policy).
pub fn stable_path(index: usize) -> PathBuf {
    format!("/proc/self/fd/{}", OPEN_FILES as usize + index).into()
}

/// Opens the folders at their stable paths. The calling process must have no other descriptor that high.
pub(crate) fn open_descriptors<'a>(folders: impl Iterator<Item = &'a Path>) -> io::Result<()> {
    for (folder, descriptor) in folders.zip(OPEN_FILES as i32..) {
        let folder = File::open(folder)?;
        // SAFETY: the call only creates a descriptor, the lowest free one from this number on.
        if unsafe { libc::fcntl(folder.as_raw_fd(), libc::F_DUPFD, descriptor) } != descriptor {
            return Err(io::Error::last_os_error());
        }
    }
    Ok(())
}
