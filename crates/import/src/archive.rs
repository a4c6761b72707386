//! Checks someone else's zip, and unpacks it into a scratch folder.

use std::fs;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;
use zip::ZipArchive;

use super::file_names;
use super::tree::MOST_ENTRIES;
use golf_model::node::{CASE_LIMIT, SizeLimit};

const UNPACKED_LIMIT: SizeLimit = SizeLimit {
    what: "an unpacked archive",
    mebibytes: 4096,
};

/// An entry whose path stays inside its archive.
pub struct Member {
    /// With `/` between its parts, and at neither end.
    pub path: String,
    pub(crate) size: u64,
    pub is_folder: bool,
    pub is_link: bool,
}

/// The archive and its entries in order, unless they are too many or too large, or one would lie outside it.
pub fn open<R: Read + Seek>(reader: R) -> Result<(ZipArchive<R>, Vec<Member>)> {
    let mut archive = ZipArchive::new(reader).context("not a zip archive")?;
    ensure!(
        archive.len() <= MOST_ENTRIES,
        "more than the limit of {MOST_ENTRIES} files and folders"
    );
    let count = archive.len();
    let raw_name = |index| anyhow::Ok(archive.by_index_raw(index)?.name_raw().to_vec());
    let raw_names = (0..count).map(raw_name);
    let names = file_names::decode_all(&raw_names.collect::<Result<Vec<_>>>()?);
    let (mut members, mut total) = (Vec::new(), 0);
    for (index, name) in names.iter().enumerate() {
        let entry = archive.by_index_raw(index)?;
        total = entry.size().saturating_add(total);
        UNPACKED_LIMIT.check(&"its contents", total)?;
        members.push(Member {
            path: inside(name).with_context(|| format!("{name} would lie outside the archive"))?,
            size: entry.size(),
            is_folder: entry.is_dir(),
            is_link: entry.is_symlink(),
        });
    }
    Ok((archive, members))
}

/// Some Windows programs write `\` between a path's parts.
fn inside(name: &str) -> Option<String> {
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

/// The scratch folder, and the folder in it that holds the contents.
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
    // Every folder exists by now, so no link can take a folder's place and nothing is written through one.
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
