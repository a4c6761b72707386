//! A folder or a zip as a list of files. Nothing is unpacked and no link is followed.

use std::fs::File;
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use walkdir::WalkDir;
use zip::ZipArchive;

use crate::gather::kinds::TOOL_FOLDERS;
use golf_import::{archive, file_names};
use golf_model::node::SizeLimit;

const TOOL_FILES: [&str; 2] = ["Thumbs.db", "desktop.ini"];

/// Whether a file or folder of this name is a tool's and not a person's.
pub(crate) fn is_litter(name: &str) -> bool {
    name.starts_with('.') || TOOL_FOLDERS.contains(&name) || TOOL_FILES.contains(&name)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    File,
    Folder,
    /// What it is instead.
    Unread(&'static str),
}

const LINK: Kind = Kind::Unread("a link, which is not followed");

#[derive(Clone, Debug)]
pub(crate) struct Item {
    /// With `/` between its parts.
    pub path: String,
    pub kind: Kind,
    /// Its place on its shelf.
    pub index: usize,
}

pub(crate) trait Seekable: Read + Seek {}
impl<T: Read + Seek> Seekable for T {}

pub(crate) enum Shelf {
    Folder(Vec<PathBuf>),
    Zip(ZipArchive<Box<dyn Seekable>>),
}

impl Shelf {
    pub(crate) fn open(path: &Path) -> Result<(Shelf, Vec<Item>)> {
        match path.metadata()? {
            found if found.is_dir() => Shelf::folder(path),
            found if found.is_file() => Shelf::zip(Box::new(File::open(path)?)),
            _ => bail!("it is neither a folder nor a zip archive"),
        }
    }

    pub(crate) fn zip(reader: Box<dyn Seekable>) -> Result<(Shelf, Vec<Item>)> {
        let (archive, members) = archive::open(reader)?;
        let item = |(index, member): (usize, archive::Member)| Item {
            kind: match member {
                _ if member.is_link => LINK,
                _ if member.is_folder => Kind::Folder,
                _ => Kind::File,
            },
            path: member.path,
            index,
        };
        let items = members.into_iter().enumerate().map(item);
        let items = items.filter(|item| !item.path.is_empty());
        Ok((Shelf::Zip(archive), items.collect()))
    }

    fn folder(root: &Path) -> Result<(Shelf, Vec<Item>)> {
        root.read_dir()?;
        let mut walk = WalkDir::new(root).min_depth(1).into_iter();
        let (mut paths, mut kinds, mut names) = (Vec::new(), Vec::new(), Vec::new());
        while let Some(entry) = walk.next() {
            let (path, kind) = match &entry {
                Ok(entry) if entry.file_type().is_dir() => (entry.path(), Kind::Folder),
                Ok(entry) if entry.file_type().is_file() => (entry.path(), Kind::File),
                Ok(entry) if entry.file_type().is_symlink() => (entry.path(), LINK),
                Ok(entry) => (entry.path(), Kind::Unread("not a regular file")),
                Err(error) => (
                    error.path().with_context(|| error.to_string())?,
                    Kind::Unread("a folder that cannot be listed"),
                ),
            };
            if kind == Kind::Folder && TOOL_FOLDERS.iter().any(|name| path.ends_with(name)) {
                walk.skip_current_dir();
            }
            names.push(
                path.strip_prefix(root)?
                    .as_os_str()
                    .as_encoded_bytes()
                    .to_vec(),
            );
            paths.push(path.to_owned());
            kinds.push(kind);
        }
        let named = file_names::decode_all(&names).into_iter().zip(kinds);
        let item = |(index, (path, kind))| Item { path, kind, index };
        Ok((Shelf::Folder(paths), named.enumerate().map(item).collect()))
    }

    /// An error names it as `name`.
    pub(crate) fn read(&mut self, item: &Item, name: &str, limit: SizeLimit) -> Result<Vec<u8>> {
        let unreadable = || format!("cannot read {name}");
        match self {
            Shelf::Folder(paths) => {
                let file = File::open(&paths[item.index]).with_context(unreadable)?;
                limit.read(&name, &file, file.metadata()?.len())
            }
            Shelf::Zip(archive) => {
                let entry = archive.by_index(item.index).with_context(unreadable)?;
                let size = entry.size();
                limit.read(&name, entry, size)
            }
        }
    }

    /// `None` in a zip.
    pub(crate) fn path_of(&self, item: &Item) -> Option<&Path> {
        match self {
            Shelf::Folder(paths) => Some(&paths[item.index]),
            Shelf::Zip(_) => None,
        }
    }
}
