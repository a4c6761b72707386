//! Reads files and folders, either from disk or from the course that is embedded in the binary.

use std::cmp::Ordering;
use std::collections::HashSet;
use std::fmt;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use include_dir::{Dir, DirEntry};

use crate::access;
use crate::reference::Reference;

const MAX_DEPTH: usize = 32;

/// The maximum size of one kind of file.
#[derive(Clone, Copy)]
pub struct SizeLimit {
    /// The kind of file, as the error message names it.
    pub what: &'static str,
    /// The maximum size.
    pub mebibytes: u64,
}

/// The limit for a program.
pub const SOURCE_LIMIT: SizeLimit = SizeLimit {
    what: "a source",
    mebibytes: 1,
};
/// The limit for an input, an answer or a JSON file of cases.
pub const CASE_LIMIT: SizeLimit = SizeLimit {
    what: "a case file",
    mebibytes: 256,
};
/// The limit for a TOML file or a statement.
pub const DOCUMENT_LIMIT: SizeLimit = SizeLimit {
    what: "a settings file or statement",
    mebibytes: 4,
};

impl SizeLimit {
    /// The maximum size in bytes.
    pub fn bytes(self) -> usize {
        (self.mebibytes << 20) as usize
    }

    /// Fails with a message about `name` if `size` bytes exceed the limit.
    pub fn check(self, name: &dyn fmt::Display, size: u64) -> Result<()> {
        let SizeLimit { what, mebibytes } = self;
        ensure!(
            size <= mebibytes << 20,
            "{name}: larger than the limit of {mebibytes} MiB for {what}"
        );
        Ok(())
    }

    /// Reads to the end, or refuses as soon as the limit is passed.
    pub fn read(
        self,
        name: &dyn fmt::Display,
        reader: impl Read,
        size_hint: u64,
    ) -> Result<Vec<u8>> {
        self.check(name, size_hint)?;
        let mut bytes = Vec::with_capacity(size_hint as usize + 1);
        reader
            .take((self.mebibytes << 20) + 1)
            .read_to_end(&mut bytes)
            .with_context(|| format!("cannot read {name}"))?;
        self.check(name, bytes.len() as u64)?;
        Ok(bytes)
    }
}

/// A course that is compiled into a program.
pub struct EmbeddedCourse {
    /// Its `tasks/` folder.
    pub tasks: Dir<'static>,
    /// Its `golfed/` folder.
    pub golfed: Dir<'static>,
    /// The references that a task can select with `reference = "built-in"`.
    pub references: &'static [&'static dyn Reference],
}

impl EmbeddedCourse {
    /// For a program that has no built-in tasks.
    pub const EMPTY: &EmbeddedCourse = &EmbeddedCourse {
        tasks: Dir::new("", &[]),
        golfed: Dir::new("", &[]),
        references: &[],
    };

    fn entry(&self, path: &Path) -> Option<DirEntry<'static>> {
        let (root, rest) = match path.strip_prefix("tasks") {
            Ok(rest) => (&self.tasks, rest),
            Err(_) => (&self.golfed, path.strip_prefix("golfed").ok()?),
        };
        if rest.as_os_str().is_empty() {
            return Some(DirEntry::Dir(root.clone()));
        }
        root.get_entry(rest).cloned()
    }
}

impl fmt::Debug for EmbeddedCourse {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("EmbeddedCourse")
    }
}

/// The path of a file or a folder, which need not exist.
#[derive(Clone, Debug)]
pub enum FileNode {
    /// A path on disk.
    Disk(PathBuf),
    /// A path in the embedded course. It starts with `tasks` or `golfed`.
    BuiltIn(&'static EmbeddedCourse, PathBuf),
}

impl FileNode {
    /// The path, which is valid on disk only for `Disk`.
    pub fn path(&self) -> &Path {
        let (FileNode::Disk(path) | FileNode::BuiltIn(_, path)) = self;
        path
    }

    /// The path relative to `folder`, or the whole path if it is outside that folder.
    pub fn relative_to(&self, folder: &FileNode) -> &Path {
        (self.path().strip_prefix(folder.path())).unwrap_or(self.path())
    }

    /// Another path in the same place: on disk or in the embedded course.
    pub fn with_path(&self, path: PathBuf) -> FileNode {
        match self {
            FileNode::Disk(_) => FileNode::Disk(path),
            FileNode::BuiltIn(course, _) => FileNode::BuiltIn(course, path),
        }
    }

    /// The entry `name` in this folder.
    pub fn join(&self, name: impl AsRef<Path>) -> FileNode {
        self.with_path(self.path().join(name))
    }

    /// The last component of the path.
    pub fn name(&self) -> String {
        self.path()
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    }

    /// The extension in lower case, or an empty string.
    pub fn extension(&self) -> String {
        self.path()
            .extension()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase()
    }

    /// Whether this is a folder, or a link to one.
    pub fn is_dir(&self) -> bool {
        match self {
            FileNode::Disk(path) => path.is_dir(),
            FileNode::BuiltIn(course, path) => matches!(course.entry(path), Some(DirEntry::Dir(_))),
        }
    }

    /// Whether anything has this path, even a broken link.
    pub fn exists(&self) -> bool {
        match self {
            FileNode::Disk(path) => path.symlink_metadata().is_ok(),
            FileNode::BuiltIn(course, path) => course.entry(path).is_some(),
        }
    }

    /// Fails if the path goes through a link that leaves its project.
    pub fn check_links(&self) -> Result<()> {
        match self {
            FileNode::Disk(path) => access::check_links(path),
            FileNode::BuiltIn(..) => Ok(()),
        }
    }

    /// The size of a regular file. Anything else is refused, as reading a pipe or device could block.
    pub fn size(&self) -> Result<u64> {
        match self {
            FileNode::Disk(path) => {
                let metadata = fs::metadata(path).with_context(|| format!("cannot read {self}"))?;
                ensure!(metadata.is_file(), "{self} is not a regular file");
                Ok(metadata.len())
            }
            FileNode::BuiltIn(..) => Ok(self.read(CASE_LIMIT)?.len() as u64),
        }
    }

    /// Reads the exact bytes of a regular file.
    pub fn read(&self, limit: SizeLimit) -> Result<Vec<u8>> {
        match self {
            FileNode::Disk(path) => {
                access::check_links(path)?;
                access::add_input(path);
                let size = self.size()?;
                let file = fs::File::open(path).with_context(|| format!("cannot read {self}"))?;
                limit.read(self, file, size)
            }
            FileNode::BuiltIn(course, path) => match course.entry(path) {
                Some(DirEntry::File(file)) => Ok(file.contents().to_vec()),
                _ => bail!("{self} is not in the built-in course"),
            },
        }
    }

    /// The entries of a folder, in natural order and without hidden ones.
    pub fn children(&self) -> Result<Vec<FileNode>> {
        self.check_links()?;
        let mut names: Vec<_> = match self {
            FileNode::Disk(path) => fs::read_dir(path)
                .and_then(|entries| entries.map(|entry| Ok(entry?.file_name())).collect())
                .with_context(|| format!("cannot list {self}"))?,
            FileNode::BuiltIn(course, path) => course
                .entry(path)
                .iter()
                .filter_map(DirEntry::as_dir)
                .flat_map(|dir| dir.entries())
                .filter_map(|entry| Some(entry.path().file_name()?.to_owned()))
                .collect(),
        };
        names.retain(|name| !name.as_encoded_bytes().starts_with(b".") && name != "__pycache__");
        names.sort_by(|a, b| natural_order(&a.to_string_lossy(), &b.to_string_lossy()));
        Ok(names.iter().map(|name| self.join(name)).collect())
    }

    /// Every file below this folder. A folder that is reached through several links is listed once, and a link
    /// that leaves the project is listed as a file.
    pub fn files(&self) -> Result<Vec<FileNode>> {
        let mut files = Vec::new();
        self.collect_files(0, &mut HashSet::new(), &mut files)?;
        Ok(files)
    }

    fn collect_files(
        &self,
        depth: usize,
        seen: &mut HashSet<PathBuf>,
        files: &mut Vec<FileNode>,
    ) -> Result<()> {
        ensure!(
            depth <= MAX_DEPTH,
            "{self}: folders are nested more than {MAX_DEPTH} deep"
        );
        if let FileNode::Disk(path) = self
            && let Ok(real) = path.canonicalize()
            && !seen.insert(real)
        {
            return Ok(());
        }
        for child in self.children()? {
            if child.is_dir() && child.check_links().is_ok() {
                child.collect_files(depth + 1, seen, files)?;
            } else {
                files.push(child);
            }
        }
        Ok(())
    }
}

impl fmt::Display for FileNode {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.path().display().fmt(f)
    }
}

/// Orders names as people do: `2` before `10`.
pub fn natural_order(a: &str, b: &str) -> Ordering {
    fn keys(name: &str) -> impl Iterator<Item = (usize, &[u8])> {
        let chunks = name
            .as_bytes()
            .chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
        chunks.map(|chunk| match chunk[0].is_ascii_digit() {
            true => {
                let digits = &chunk[chunk.iter().take_while(|&&digit| digit == b'0').count()..];
                (digits.len(), digits)
            }
            false => (usize::MAX, chunk),
        })
    }
    keys(a).cmp(keys(b)).then_with(|| a.cmp(b))
}
