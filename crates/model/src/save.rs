//! Writes users' files atomically.

use std::fs;
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use tempfile::NamedTempFile;

use crate::access;

/// Replaces the file in one step, so that it is never half written. A device or a pipe is just written to.
pub fn replace(path: &Path, contents: &[u8]) -> Result<()> {
    access::check_links(path)?;
    let write = || {
        let existing = path.metadata().ok();
        if existing.as_ref().is_some_and(|it| !it.is_file()) {
            return fs::write(path, contents);
        }
        let target = path.canonicalize().unwrap_or(path.to_owned());
        let mut temp = temp_file_beside(&target)?;
        if let Some(existing) = existing {
            temp.as_file().set_permissions(existing.permissions())?;
        }
        temp.write_all(contents)?;
        temp.persist(target)?;
        Ok(())
    };
    write().map_err(|error| cannot_write(path, error))
}

/// Checks that [`replace`] will be able to write beside `path`, so that long work can fail early.
pub fn check_writable(path: &Path) -> Result<()> {
    access::check_links(path)?;
    let temp = temp_file_beside(&path.canonicalize().unwrap_or(path.to_owned()));
    temp.map(drop).map_err(|error| cannot_write(path, error))
}

/// Creates a folder and its parents, with an error that names the folder.
pub fn make_folder(folder: &Path) -> Result<()> {
    access::check_links(folder)?;
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))
}

fn temp_file_beside(file: &Path) -> io::Result<NamedTempFile> {
    let file = std::path::absolute(file)?;
    tempfile::Builder::new()
        .permissions(fs::Permissions::from_mode(0o666))
        .tempfile_in(file.parent().unwrap_or(&file))
}

fn cannot_write(path: &Path, error: io::Error) -> anyhow::Error {
    anyhow!("cannot write {}: {}", path.display(), error.kind())
}
