//! What an import will write. Nothing reaches the course until all of it is known to be good.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::TempPath;

use golf_model::toml_file::FORMAT_VERSION;

#[derive(Clone)]
pub(crate) enum Content {
    Bytes(Vec<u8>),
    /// A regular file, by its real path.
    CopyOf(PathBuf),
}

#[derive(Default)]
pub struct Plan {
    /// By path in the course.
    files: BTreeMap<PathBuf, Content>,
    /// What must not exist yet, because it would mix with the import.
    fresh: Vec<PathBuf>,
    /// What is created, in a line each.
    pub summary: Vec<String>,
    /// What is left out, and every choice that was made.
    pub notes: Vec<String>,
    /// The task that the import creates or adds to.
    pub(crate) task: String,
    /// Whatever the files are copied from, if it must outlive the plan.
    pub(crate) unpacked: Option<tempfile::TempDir>,
}

fn is_plain(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '-' | '_' | '.')
}

/// Refuses a name that is not one plain part of a path. `flag` gives another.
pub(crate) fn check_name(name: &str, flag: &str) -> Result<()> {
    ensure!(
        name.starts_with(char::is_alphanumeric) && name.chars().all(is_plain) && name.len() <= 200,
        "{name:?} cannot be a name here; give {flag} one of letters, digits, `-` and `_`"
    );
    Ok(())
}

/// The plain words of a file's name.
pub(crate) fn name_from(text: &str) -> String {
    let words: Vec<&str> = text
        .split(|c| !is_plain(c))
        .filter(|word| !word.is_empty())
        .collect();
    words
        .join("-")
        .trim_start_matches(['-', '_', '.'])
        .to_owned()
}

impl Plan {
    pub(crate) fn for_task(task: &str) -> Result<Plan> {
        check_name(task, "--task")?;
        Ok(Plan {
            task: task.to_owned(),
            ..Plan::default()
        })
    }

    pub(crate) fn for_new_task(task: &str) -> Result<Plan> {
        let mut plan = Plan::for_task(task)?;
        plan.fresh = vec![plan.folder("tasks"), plan.folder("reference")];
        Ok(plan)
    }

    /// The task's folder in `tasks`, `reference` or `golfed`.
    pub(crate) fn folder(&self, part: &str) -> PathBuf {
        Path::new(part).join(&self.task)
    }

    pub(crate) fn add(&mut self, path: PathBuf, content: Content) -> Result<()> {
        ensure!(
            path.components()
                .all(|part| matches!(part, Component::Normal(_))),
            "{} would lie outside the course",
            path.display()
        );
        ensure!(
            !self.holds(&path),
            "two files would both become {}",
            path.display()
        );
        self.files.insert(path, content);
        Ok(())
    }

    pub(crate) fn add_bytes(&mut self, path: PathBuf, bytes: impl Into<Vec<u8>>) -> Result<()> {
        self.add(path, Content::Bytes(bytes.into()))
    }

    pub(crate) fn require_absent(&mut self, path: PathBuf) {
        self.fresh.push(path);
    }

    pub(crate) fn holds(&self, path: &Path) -> bool {
        self.files.contains_key(path)
    }

    pub(crate) fn note(&mut self, note: impl Into<String>) {
        self.notes.push(note.into());
    }

    /// Writes everything or nothing: all is made beside its place, then moved in.
    pub fn write(&self, course: &Path, stop: &golf_sandbox::CancelToken) -> Result<()> {
        let exists = |path: &Path| course.join(path).symlink_metadata().is_ok();
        if let Some(taken) = self
            .fresh
            .iter()
            .chain(self.files.keys())
            .find(|path| exists(path))
        {
            anyhow::bail!(
                "{} already exists, and import never overwrites; move it away, or choose another name",
                taken.display()
            );
        }
        let outermost_new = |path: &'_ PathBuf| {
            let new = path.ancestors().take_while(|path| !exists(path));
            new.last().map(Path::to_owned)
        };
        let pieces: BTreeSet<PathBuf> = self.files.keys().filter_map(outermost_new).collect();
        for parent in pieces.iter().filter_map(|piece| piece.parent()) {
            let real = course.join(parent).canonicalize()?;
            ensure!(
                real.starts_with(course.canonicalize()?),
                "{} is a link that leads out of the course",
                parent.display()
            );
        }

        let stage = tempfile::Builder::new()
            .prefix(".golf-import-")
            .tempdir_in(course);
        let stage = stage.with_context(|| format!("cannot write in {}", course.display()))?;
        for (path, content) in &self.files {
            ensure!(!stop.is_cancelled(), "interrupted; nothing was written");
            create(&stage.path().join(path), content)
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        // `tasks` sorts last, so a task never shows before its checker and submissions.
        for (done, piece) in pieces.iter().enumerate() {
            if let Err(error) = move_in(&stage.path().join(piece), &course.join(piece)) {
                for piece in pieces.iter().take(done) {
                    let _ = fs::rename(course.join(piece), stage.path().join(piece));
                }
                return Err(error).with_context(|| format!("cannot write {}", piece.display()));
            }
        }
        Ok(())
    }
}

fn create(path: &Path, content: &Content) -> std::io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let mut file = fs::File::create_new(path)?;
    // Not `fs::copy`, which would bring a stranger's permission bits along.
    match content {
        Content::Bytes(bytes) => std::io::copy(&mut bytes.as_slice(), &mut file)?,
        Content::CopyOf(source) => std::io::copy(&mut fs::File::open(source)?, &mut file)?,
    };
    Ok(())
}

/// Fails if something has taken the place in the meantime.
fn move_in(staged: &Path, place: &Path) -> std::io::Result<()> {
    if staged.is_dir() {
        return fs::rename(staged, place);
    }
    Ok(TempPath::try_from_path(staged)?.persist_noclobber(place)?)
}

pub(crate) fn task_file(keys: toml::Table) -> String {
    format!("version = {FORMAT_VERSION}\n{keys}")
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub(crate) fn with_suffix(file: &Path, extension: &str) -> PathBuf {
    let mut path = file.as_os_str().to_owned();
    path.push(format!(".{extension}"));
    path.into()
}
