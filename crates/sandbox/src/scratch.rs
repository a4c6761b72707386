//! Measures and empties folders that an untrusted program has written to.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

/// Each file or folder counts as at least this many bytes, so the disk limit also bounds their number.
const MIN_ENTRY_BYTES: u64 = 4096;

/// The bytes in `folder`. Counting stops at `limit`, and a folder that cannot be listed counts as `limit`.
pub(crate) fn usage(folder: &Path, limit: u64) -> u64 {
    let (mut used, mut pending) = (0, vec![folder.to_owned()]);
    while let Some(folder) = pending.pop() {
        let entries = match folder.read_dir() {
            Ok(entries) => entries,
            Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
            Err(error) if error.kind() == io::ErrorKind::NotADirectory => continue,
            Err(_) => return limit,
        };
        for entry in entries.flatten() {
            let Ok(metadata) = entry.metadata() else {
                continue;
            };
            used += metadata.len().max(MIN_ENTRY_BYTES);
            if used >= limit {
                return used;
            }
            if metadata.is_dir() {
                pending.push(entry.path());
            }
        }
    }
    used
}

/// Empties `folder`, whatever its permissions and depth. Nested folders are moved up, so no path gets too long.
pub(crate) fn clear(folder: &Path) -> io::Result<()> {
    let unlock = |path: &Path| fs::set_permissions(path, Permissions::from_mode(0o700));
    let mut pending = Vec::new();
    for entry in folder.read_dir()? {
        let entry = entry?;
        match entry.file_type()?.is_dir() {
            true => pending.push(entry.path()),
            false => fs::remove_file(entry.path())?,
        }
    }
    let mut free_names = (0u64..).map(|number| folder.join(format!(".{number}")));
    while let Some(inner) = pending.pop() {
        unlock(&inner)?;
        for entry in inner.read_dir()? {
            let entry = entry?;
            if !entry.file_type()?.is_dir() {
                fs::remove_file(entry.path())?;
            } else if let Some(moved) = free_names.find(|name| !name.exists()) {
                unlock(&entry.path())?;
                fs::rename(entry.path(), &moved)?;
                pending.push(moved);
            }
        }
        fs::remove_dir(&inner)?;
    }
    Ok(())
}

pub(crate) fn remove(folder: &Path) -> io::Result<()> {
    match clear(folder).and_then(|()| fs::remove_dir(folder)) {
        Err(_) if !folder.exists() => Ok(()),
        result => result,
    }
}
