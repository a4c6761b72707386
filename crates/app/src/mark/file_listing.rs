//! Presents a folder or a zip as a flat list of files. It unpacks nothing to disk and follows no links.

use std::fs::File;
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use walkdir::WalkDir;
use zip::ZipArchive;

use crate::discovery::file_types::TOOL_FOLDERS;
use golf_import::archive;
use golf_model::node::SizeLimit;
use golf_model::text::escape_invalid;

const TOOL_FILES: [&str; 2] = ["Thumbs.db", "desktop.ini"];

/// Whether a file or folder with this name is hidden or was created by a tool.
pub(crate) fn is_tool_file(name: &str) -> bool {
    name.starts_with('.') || TOOL_FOLDERS.contains(&name) || TOOL_FILES.contains(&name)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ItemKind {
    File,
    Folder,
    /// Something that is never read, with a description of it.
    Unreadable(&'static str),
}

const LINK: ItemKind = ItemKind::Unreadable("a link, which is not followed");

#[derive(Clone, Debug)]
pub(crate) struct Item {
    /// The relative path, with `/` as the separator.
    pub path: String,
    pub kind: ItemKind,
    /// The item's position in its listing.
    pub index: usize,
}

pub(crate) trait Seekable: Read + Seek {}
impl<T: Read + Seek> Seekable for T {}

/// The source from which the listed items are read.
pub(crate) enum FileListing {
    Folder(Vec<PathBuf>),
    Zip(ZipArchive<Box<dyn Seekable>>),
}

impl FileListing {
    pub(crate) fn open(path: &Path) -> Result<(FileListing, Vec<Item>)> {
        match path.metadata()? {
            found if found.is_dir() => FileListing::folder(path),
            found if found.is_file() => FileListing::zip(Box::new(File::open(path)?)),
            _ => bail!("it is neither a folder nor a zip archive"),
        }
    }

    pub(crate) fn zip(reader: Box<dyn Seekable>) -> Result<(FileListing, Vec<Item>)> {
        let (archive, members) = archive::open(reader)?;
        let item = |(index, member): (usize, archive::ZipEntry)| Item {
            kind: match member {
                _ if member.is_link => LINK,
                _ if member.is_folder => ItemKind::Folder,
                _ => ItemKind::File,
            },
            path: member.path,
            index,
        };
        let items = members.into_iter().enumerate().map(item);
        let items = items.filter(|item| !item.path.is_empty());
        Ok((FileListing::Zip(archive), items.collect()))
    }

    fn folder(root: &Path) -> Result<(FileListing, Vec<Item>)> {
        root.read_dir()?;
        let mut walk = WalkDir::new(root).min_depth(1).into_iter();
        let (mut paths, mut kinds, mut names) = (Vec::new(), Vec::new(), Vec::new());
        while let Some(entry) = walk.next() {
            let (path, kind) = match &entry {
                Ok(entry) if entry.file_type().is_dir() => (entry.path(), ItemKind::Folder),
                Ok(entry) if entry.file_type().is_file() => (entry.path(), ItemKind::File),
                Ok(entry) if entry.file_type().is_symlink() => (entry.path(), LINK),
                Ok(entry) => (entry.path(), ItemKind::Unreadable("not a regular file")),
                Err(error) => (
                    error.path().with_context(|| error.to_string())?,
                    ItemKind::Unreadable("a folder that cannot be listed"),
                ),
            };
            if kind == ItemKind::Folder && TOOL_FOLDERS.iter().any(|name| path.ends_with(name)) {
                walk.skip_current_dir();
            }
            let name = path.strip_prefix(root)?.as_os_str();
            names.push(escape_invalid(name.as_encoded_bytes()));
            paths.push(path.to_owned());
            kinds.push(kind);
        }
        let named = names.into_iter().zip(kinds);
        let item = |(index, (path, kind))| Item { path, kind, index };
        Ok((
            FileListing::Folder(paths),
            named.enumerate().map(item).collect(),
        ))
    }

    /// Reads an item's contents. Errors refer to the item as `name`.
    pub(crate) fn read(&mut self, item: &Item, name: &str, limit: SizeLimit) -> Result<Vec<u8>> {
        let unreadable = || format!("cannot read {name}");
        match self {
            FileListing::Folder(paths) => {
                let file = File::open(&paths[item.index]).with_context(unreadable)?;
                limit.read(&name, &file, file.metadata()?.len())
            }
            FileListing::Zip(archive) => {
                let entry = archive.by_index(item.index).with_context(unreadable)?;
                let size = entry.size();
                limit.read(&name, entry, size)
            }
        }
    }

    /// Returns the item's path on disk, or `None` if it is in a zip.
    pub(crate) fn path_of(&self, item: &Item) -> Option<&Path> {
        match self {
            FileListing::Folder(paths) => Some(&paths[item.index]),
            FileListing::Zip(_) => None,
        }
    }
}
