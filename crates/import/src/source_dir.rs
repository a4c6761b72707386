//! Reads an untrusted folder. Special files, and symlinks that lead outside the folder, are refused.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::plan::Content;
use golf_model::node::{DOCUMENT_LIMIT, SizeLimit};
use golf_model::text;

const MAX_DEPTH: usize = 24;
pub(crate) const MAX_ENTRIES: usize = 200_000;

pub(crate) struct SourceDir {
    root: PathBuf,
}

/// A regular file inside the folder.
#[derive(Clone, Debug)]
pub(crate) struct SourceFile {
    /// The path from the root, with symlinks unresolved.
    pub path: String,
    real: PathBuf,
    size: u64,
}

impl SourceFile {
    pub(crate) fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or(&self.path)
    }

    pub(crate) fn read(&self, limit: SizeLimit) -> Result<Vec<u8>> {
        let file =
            fs::File::open(&self.real).with_context(|| format!("cannot read {}", self.path))?;
        limit.read(&self.path, file, self.size)
    }

    pub(crate) fn text(&self) -> Result<String> {
        text::decode(self.read(DOCUMENT_LIMIT)?).with_context(|| self.path.clone())
    }

    pub(crate) fn copy(&self, limit: SizeLimit) -> Result<Content> {
        limit.check(&self.path, self.size)?;
        Ok(Content::CopyOf(self.real.clone()))
    }
}

impl SourceDir {
    pub(crate) fn open(folder: &Path) -> Result<SourceDir> {
        Ok(SourceDir {
            root: folder.canonicalize()?,
        })
    }

    /// Whether the path exists. A final symlink is not followed.
    pub(crate) fn has(&self, name: &str) -> bool {
        self.root.join(name).symlink_metadata().is_ok()
    }

    fn resolve(&self, path: &str) -> Result<PathBuf> {
        let real = self.root.join(path).canonicalize();
        let real = real.with_context(|| format!("{path} is a link that leads nowhere"))?;
        ensure!(
            real.starts_with(&self.root),
            "{path} is a link that leads outside the folder being imported"
        );
        Ok(real)
    }

    /// Reads a text file by its path from the root, if it exists.
    pub(crate) fn text(&self, path: &str) -> Result<Option<String>> {
        self.has(path)
            .then(|| regular_file(path.to_owned(), self.resolve(path)?)?.text())
            .transpose()
    }

    /// Lists the files below `folder` by their path from it, except hidden ones. A missing folder has no files.
    pub(crate) fn files(&self, folder: &str) -> Result<BTreeMap<String, SourceFile>> {
        let mut files = Vec::new();
        if self.has(folder) {
            self.walk(folder, &mut Vec::new(), &mut 0, &mut files)?;
        }
        let key = |file: &SourceFile| file.path[folder.len()..].trim_start_matches('/').to_owned();
        Ok(files.into_iter().map(|file| (key(&file), file)).collect())
    }

    fn walk(
        &self,
        path: &str,
        ancestors: &mut Vec<PathBuf>,
        seen: &mut usize,
        files: &mut Vec<SourceFile>,
    ) -> Result<()> {
        *seen += 1;
        ensure!(
            *seen <= MAX_ENTRIES,
            "more than the limit of {MAX_ENTRIES} files and folders"
        );
        let real = self.resolve(path)?;
        if !real.is_dir() {
            files.push(regular_file(path.to_owned(), real)?);
            return Ok(());
        }
        ensure!(
            !ancestors.iter().any(|outer| outer.starts_with(&real)),
            "{path} is a link to a folder that holds it"
        );
        ensure!(
            ancestors.len() < MAX_DEPTH,
            "{path}: folders are nested more than {MAX_DEPTH} deep"
        );
        let entries = fs::read_dir(&real).with_context(|| format!("cannot list {path}"))?;
        ancestors.push(real);
        for entry in entries {
            let name = entry?.file_name();
            let Some(name) = name.to_str() else {
                bail!("the name {name:?} in {path} is not UTF-8");
            };
            if !name.starts_with('.') && name != "__pycache__" {
                let child = format!("{path}/{name}");
                self.walk(child.trim_start_matches('/'), ancestors, seen, files)?;
            }
        }
        ancestors.pop();
        Ok(())
    }
}

fn regular_file(path: String, real: PathBuf) -> Result<SourceFile> {
    let metadata = fs::metadata(&real).with_context(|| format!("cannot read {path}"))?;
    ensure!(metadata.is_file(), "{path} is not a regular file");
    Ok(SourceFile {
        path,
        real,
        size: metadata.len(),
    })
}
