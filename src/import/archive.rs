//! Unpacks a zipped package into a scratch folder.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use crate::course::node::{CASE_LIMIT, SizeLimit};
use crate::sandbox;

const UNPACKED_LIMIT: SizeLimit = SizeLimit {
    what: "an unpacked archive",
    mebibytes: 4096,
};

/// The scratch folder, and the folder in it that holds the contents.
pub fn unpack(file: &Path) -> Result<(TempDir, PathBuf)> {
    let mut archive = zip::ZipArchive::new(fs::File::open(file)?).context("not a zip archive")?;
    let mut total = 0;
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index)?;
        CASE_LIMIT.check(&entry.name()?, entry.size())?;
        total += entry.size();
        UNPACKED_LIMIT.check(&"its contents", total)?;
    }
    sandbox::catch_interrupt();
    let scratch = tempfile::Builder::new().prefix("golf-import-").tempdir()?;
    let root = scratch.path().join("contents");
    fs::create_dir(&root)?;
    let mut links = Vec::new();
    for index in 0..archive.len() {
        ensure!(!sandbox::interrupted(), "interrupted; nothing was written");
        let entry = archive.by_index(index)?;
        let name = entry.name()?.to_string();
        let inside = entry.enclosed_name().filter(|_| !name.starts_with('/'));
        let path =
            root.join(inside.with_context(|| format!("{name} would lie outside the archive"))?);
        if entry.is_dir() || name.starts_with("__MACOSX/") {
            continue;
        }
        fs::create_dir_all(path.parent().unwrap_or(&root)).with_context(|| name.clone())?;
        let (is_link, size) = (entry.is_symlink(), entry.size());
        let mut content = entry.take(size + 1);
        if is_link {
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
