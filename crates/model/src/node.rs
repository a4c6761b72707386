//! A file or folder, either on disk or in the course that the binary carries.

use std::cmp::Ordering;
use std::collections::HashSet;
use std::fmt;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use include_dir::{Dir, DirEntry};

use crate::reference::Reference;

const MAX_DEPTH: usize = 32;

/// The most that a kind of file may hold.
#[derive(Clone, Copy)]
pub struct SizeLimit {
    pub what: &'static str,
    pub mebibytes: u64,
}

pub const SOURCE_LIMIT: SizeLimit = SizeLimit {
    what: "a source",
    mebibytes: 1,
};
pub const CASE_LIMIT: SizeLimit = SizeLimit {
    what: "a case file",
    mebibytes: 256,
};
pub const DOCUMENT_LIMIT: SizeLimit = SizeLimit {
    what: "a settings file or statement",
    mebibytes: 4,
};

impl SizeLimit {
    pub fn bytes(self) -> usize {
        (self.mebibytes << 20) as usize
    }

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
        let mut reader = reader.take((self.mebibytes << 20) + 1);
        reader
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

#[derive(Clone, Debug)]
pub enum Node {
    Disk(PathBuf),
    /// A path that starts with `tasks` or `golfed`.
    BuiltIn(&'static EmbeddedCourse, PathBuf),
}

impl Node {
    pub fn path(&self) -> &Path {
        let (Node::Disk(path) | Node::BuiltIn(_, path)) = self;
        path
    }

    /// Its path from `folder` on.
    pub fn below(&self, folder: &Node) -> &Path {
        (self.path().strip_prefix(folder.path())).unwrap_or(self.path())
    }

    pub fn with_path(&self, path: PathBuf) -> Node {
        match self {
            Node::Disk(_) => Node::Disk(path),
            Node::BuiltIn(course, _) => Node::BuiltIn(course, path),
        }
    }

    pub fn join(&self, name: impl AsRef<Path>) -> Node {
        self.with_path(self.path().join(name))
    }

    pub fn name(&self) -> String {
        self.path()
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    }

    /// In lower case, and empty if there is none.
    pub fn extension(&self) -> String {
        self.path()
            .extension()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase()
    }

    pub fn is_dir(&self) -> bool {
        match self {
            Node::Disk(path) => path.is_dir(),
            Node::BuiltIn(course, path) => matches!(course.entry(path), Some(DirEntry::Dir(_))),
        }
    }

    pub fn exists(&self) -> bool {
        match self {
            Node::Disk(path) => path.symlink_metadata().is_ok(),
            Node::BuiltIn(course, path) => course.entry(path).is_some(),
        }
    }

    /// The size of a regular file. Anything else is refused, as reading a pipe or device could block.
    pub fn size(&self) -> Result<u64> {
        match self {
            Node::Disk(path) => {
                let metadata = fs::metadata(path).with_context(|| format!("cannot read {self}"))?;
                ensure!(metadata.is_file(), "{self} is not a regular file");
                Ok(metadata.len())
            }
            Node::BuiltIn(..) => Ok(self.read(CASE_LIMIT)?.len() as u64),
        }
    }

    pub fn read(&self, limit: SizeLimit) -> Result<Vec<u8>> {
        match self {
            Node::Disk(path) => {
                let size = self.size()?;
                let file = fs::File::open(path).with_context(|| format!("cannot read {self}"))?;
                limit.read(self, file, size)
            }
            Node::BuiltIn(course, path) => match course.entry(path) {
                Some(DirEntry::File(file)) => Ok(file.contents().to_vec()),
                _ => bail!("{self} is not in the built-in course"),
            },
        }
    }

    /// What a folder holds, in natural order and without hidden entries.
    pub fn children(&self) -> Result<Vec<Node>> {
        let mut names: Vec<_> = match self {
            Node::Disk(path) => fs::read_dir(path)
                .and_then(|entries| entries.map(|entry| Ok(entry?.file_name())).collect())
                .with_context(|| format!("cannot list {self}"))?,
            Node::BuiltIn(course, path) => course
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

    /// Every file below this folder. A folder that links lead to twice is listed once.
    pub fn files(&self) -> Result<Vec<Node>> {
        let mut files = Vec::new();
        self.collect_files(0, &mut HashSet::new(), &mut files)?;
        Ok(files)
    }

    fn collect_files(
        &self,
        depth: usize,
        seen: &mut HashSet<PathBuf>,
        files: &mut Vec<Node>,
    ) -> Result<()> {
        ensure!(
            depth <= MAX_DEPTH,
            "{self}: folders are nested more than {MAX_DEPTH} deep"
        );
        if let Node::Disk(path) = self
            && let Ok(real) = path.canonicalize()
            && !seen.insert(real)
        {
            return Ok(());
        }
        for child in self.children()? {
            if child.is_dir() {
                child.collect_files(depth + 1, seen, files)?;
            } else {
                files.push(child);
            }
        }
        Ok(())
    }
}

impl fmt::Display for Node {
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
