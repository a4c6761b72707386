//! Someone else's folder, read so that no link or special file in it leads anywhere else.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::plan::Content;
use golf_model::node::{DOCUMENT_LIMIT, SizeLimit};
use golf_model::text;

const MOST_DEPTH: usize = 24;
pub(crate) const MOST_ENTRIES: usize = 200_000;

pub(crate) struct Tree {
    root: PathBuf,
}

/// A regular file inside the tree.
#[derive(Clone, Debug)]
pub(crate) struct File {
    /// From the root, as the tree spells it.
    pub path: String,
    real: PathBuf,
    size: u64,
}

impl File {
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

impl Tree {
    pub(crate) fn open(folder: &Path) -> Result<Tree> {
        Ok(Tree {
            root: folder.canonicalize()?,
        })
    }

    /// Whether the root has such an entry. It does not follow a link.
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

    /// A file in the root.
    pub(crate) fn file(&self, name: &str) -> Result<Option<File>> {
        self.has(name)
            .then(|| regular(name.to_owned(), self.resolve(name)?))
            .transpose()
    }

    /// The files below a folder, by their path from it, hidden ones aside. None if it is not there.
    pub(crate) fn files(&self, folder: &str) -> Result<BTreeMap<String, File>> {
        let mut files = Vec::new();
        if self.has(folder) {
            self.walk(folder, &mut Vec::new(), &mut 0, &mut files)?;
        }
        let below = |file: File| {
            (
                file.path[folder.len()..].trim_start_matches('/').to_owned(),
                file,
            )
        };
        Ok(files.into_iter().map(below).collect())
    }

    fn walk(
        &self,
        path: &str,
        above: &mut Vec<PathBuf>,
        seen: &mut usize,
        files: &mut Vec<File>,
    ) -> Result<()> {
        *seen += 1;
        ensure!(
            *seen <= MOST_ENTRIES,
            "more than the limit of {MOST_ENTRIES} files and folders"
        );
        let real = self.resolve(path)?;
        if !real.is_dir() {
            files.push(regular(path.to_owned(), real)?);
            return Ok(());
        }
        ensure!(
            !above.iter().any(|outer| outer.starts_with(&real)),
            "{path} is a link to a folder that holds it"
        );
        ensure!(
            above.len() < MOST_DEPTH,
            "{path}: folders are nested more than {MOST_DEPTH} deep"
        );
        let entries = fs::read_dir(&real).with_context(|| format!("cannot list {path}"))?;
        above.push(real);
        for entry in entries {
            let name = entry?.file_name();
            let Some(name) = name.to_str() else {
                bail!("the name {name:?} in {path} is not UTF-8");
            };
            if !name.starts_with('.') && name != "__pycache__" {
                self.walk(
                    format!("{path}/{name}").trim_start_matches('/'),
                    above,
                    seen,
                    files,
                )?;
            }
        }
        above.pop();
        Ok(())
    }
}

fn regular(path: String, real: PathBuf) -> Result<File> {
    let metadata = fs::metadata(&real).with_context(|| format!("cannot read {path}"))?;
    ensure!(metadata.is_file(), "{path} is not a regular file");
    Ok(File {
        path,
        real,
        size: metadata.len(),
    })
}
