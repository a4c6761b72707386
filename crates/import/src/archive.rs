//! Checks an untrusted zip file, and unpacks it into a temporary folder.

use std::fs;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;
use zip::ZipArchive;

use super::source_dir::MAX_ENTRIES;
use golf_model::node::{CASE_LIMIT, SizeLimit};

const UNPACKED_LIMIT: SizeLimit = SizeLimit {
    what: "an unpacked archive",
    mebibytes: 4096,
};

/// An entry of an archive. Its path has been checked to stay inside the archive.
pub struct ZipEntry {
    /// The relative path, with `/` as its separator and no `/` at either end.
    pub path: String,
    pub(crate) size: u64,
    /// Whether the entry is a folder, which has no contents of its own.
    pub is_folder: bool,
    /// Whether the entry is a symlink, whose contents are its target.
    pub is_link: bool,
}

/// Opens an archive and lists its entries in order. Fails if they are too many or too large, or if a path leads
/// outside the archive.
pub fn open<R: Read + Seek>(reader: R) -> Result<(ZipArchive<R>, Vec<ZipEntry>)> {
    let mut archive = ZipArchive::new(reader).context("not a zip archive")?;
    ensure!(
        archive.len() <= MAX_ENTRIES,
        "more than the limit of {MAX_ENTRIES} files and folders"
    );
    let (mut members, mut total) = (Vec::new(), 0);
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index)?;
        let name = &entry.name()?;
        total = entry.size().saturating_add(total);
        UNPACKED_LIMIT.check(&"its contents", total)?;
        members.push(ZipEntry {
            path: safe_path(name)
                .with_context(|| format!("{name} would lie outside the archive"))?,
            size: entry.size(),
            is_folder: entry.is_dir(),
            is_link: entry.is_symlink(),
        });
    }
    Ok((archive, members))
}

/// Normalises an entry's path, or returns `None` if it leads outside. Some Windows programs use `\` as the separator.
fn safe_path(name: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in name.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => parts.truncate(parts.len().checked_sub(1)?),
            _ => parts.push(part),
        }
    }
    (!name.starts_with(['/', '\\']) && !name.contains('\0')).then(|| parts.join("/"))
}

/// Unpacks an archive. Returns the temporary folder, and the folder inside it that holds the contents.
pub(crate) fn unpack(file: &Path, stop: &golf_sandbox::CancelToken) -> Result<(TempDir, PathBuf)> {
    let (mut archive, members) = open(fs::File::open(file)?)?;
    (members.iter()).try_for_each(|member| CASE_LIMIT.check(&member.path, member.size))?;

    let scratch = tempfile::Builder::new().prefix("golf-import-").tempdir()?;
    let root = scratch.path().join("contents");
    fs::create_dir(&root)?;
    let mut links = Vec::new();
    for (index, member) in members.into_iter().enumerate() {
        ensure!(!stop.is_cancelled(), "interrupted; nothing was written");
        let (path, name, size) = (root.join(&member.path), member.path, member.size);
        if member.is_folder || name.starts_with("__MACOSX/") {
            continue;
        }
        fs::create_dir_all(path.parent().unwrap_or(&root)).with_context(|| name.clone())?;
        let mut content = archive.by_index(index)?.take(size + 1);
        if member.is_link {
            let target = io::read_to_string(content.take(4096));
            links.push((target.with_context(|| name.clone())?, path, name));
        } else {
            let written =
                fs::File::create_new(path).and_then(|mut file| io::copy(&mut content, &mut file));
            ensure!(
                written.with_context(|| name.clone())? == size,
                "{name} is not of its stated size"
            );
        }
    }
    // Symlinks are created last, so that none can replace a folder and no file is written through one.
    for (target, path, name) in links {
        std::os::unix::fs::symlink(target, path).context(name)?;
    }
    let entries: Vec<_> = fs::read_dir(&root)?.collect::<Result<_, _>>()?;
    let contents = match &entries[..] {
        [only] if only.file_type()?.is_dir() && only.file_name() != "data" => only.path(),
        _ => root,
    };
    Ok((scratch, contents))
}
