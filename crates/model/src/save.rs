//! Writes a user's file.

use std::fs;
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use tempfile::NamedTempFile;

/// Replaces the file in one step, so that it is never half written. A device or a pipe is just written to.
pub fn replace(path: &Path, contents: &[u8]) -> Result<()> {
    let write = || {
        let existing = path.metadata().ok();
        if existing.as_ref().is_some_and(|it| !it.is_file()) {
            return fs::write(path, contents);
        }
        let target = path.canonicalize().unwrap_or(path.to_owned());
        let mut draft = draft_beside(&target)?;
        if let Some(existing) = existing {
            draft.as_file().set_permissions(existing.permissions())?;
        }
        draft.write_all(contents)?;
        draft.persist(target)?;
        Ok(())
    };
    write().map_err(|error| cannot_write(path, error))
}

/// Finds out before the work whether [`replace`] has a folder to write in.
pub fn rehearse(path: &Path) -> Result<()> {
    let draft = draft_beside(&path.canonicalize().unwrap_or(path.to_owned()));
    draft.map(drop).map_err(|error| cannot_write(path, error))
}

pub fn make_folder(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))
}

fn draft_beside(file: &Path) -> io::Result<NamedTempFile> {
    let file = std::path::absolute(file)?;
    tempfile::Builder::new()
        .permissions(fs::Permissions::from_mode(0o666))
        .tempfile_in(file.parent().unwrap_or(&file))
}

fn cannot_write(path: &Path, error: io::Error) -> anyhow::Error {
    anyhow!("cannot write {}: {}", path.display(), error.kind())
}
