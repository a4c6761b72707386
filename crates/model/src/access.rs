//! Keeps a stranger's folder from reaching outside itself through links, and records the files that were read, so
//! that no output replaces one.
//!
//! A link must stay inside its *project*. That is the nearest folder above the link that is a git work tree or a
//! course. If there is none, it is the widest folder that the user named and that holds the link.

use std::collections::BTreeSet;
use std::os::unix::fs::MetadataExt;
use std::path::{Component, Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Result, bail};

use crate::shared::lock;

const PROJECT_MARKERS: [&str; 3] = [".git", "golf.toml", "tasks"];

static NAMED_FOLDERS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
static INPUTS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// Declares that the user named this folder, or the folder of this file.
pub fn add_named_path(path: &Path) {
    let Ok(path) = std::path::absolute(path) else {
        return;
    };
    let folder = path.ancestors().find(|it| it.is_dir());
    // The links in these folders, such as `/dev/stdout`, belong to the system.
    let is_system =
        |it: &PathBuf| it.parent().is_none() || it.starts_with("/dev") || it.starts_with("/proc");
    let real = folder.and_then(|it| it.canonicalize().ok());
    lock(&NAMED_FOLDERS).extend(real.filter(|it| !is_system(it)));
}

/// Fails if any part of `path` is a link that leaves its project.
pub fn check_links(path: &Path) -> Result<()> {
    let mut real = match path.is_absolute() {
        true => PathBuf::new(),
        false => std::env::current_dir()?,
    };
    let mut written = PathBuf::new();
    for part in path.components() {
        written.push(part);
        let next = real.join(part);
        real = match (part, next.read_link()) {
            (Component::CurDir, _) => real,
            (Component::ParentDir, _) => real.parent().unwrap_or(&real).to_owned(),
            (_, Err(_)) => next,
            (_, Ok(target)) => {
                let target = resolve(&real.join(target));
                if let Some(project) = project_of(&real).filter(|it| !target.starts_with(it)) {
                    let (link, project) = (written.display(), project.display());
                    bail!("{link} is a link that leads outside {project}; replace it with a copy");
                }
                target
            }
        };
    }
    Ok(())
}

/// Like `canonicalize`, but the end of the path need not exist.
pub fn resolve(path: &Path) -> PathBuf {
    path.canonicalize()
        .unwrap_or_else(|_| match (path.parent(), path.file_name()) {
            (Some(parent), Some(name)) => resolve(parent).join(name),
            _ => PathBuf::new(),
        })
}

fn project_of(folder: &Path) -> Option<PathBuf> {
    // The home folder may be under git, but it is not a project.
    let home = std::env::home_dir().unwrap_or_default();
    let mut candidates = folder.ancestors().take_while(|it| !home.starts_with(it));
    let marked = candidates.find(|it| {
        PROJECT_MARKERS
            .iter()
            .any(|name| it.join(name).symlink_metadata().is_ok())
    });
    let named = || {
        lock(&NAMED_FOLDERS)
            .iter()
            .find(|it| folder.starts_with(it))
            .cloned()
    };
    marked.map(Path::to_owned).or_else(named)
}

/// Records a file that this process has read, or has listed in order to read it.
pub(crate) fn add_input(file: &Path) {
    lock(&INPUTS).insert(file.to_owned());
}

/// The name under which `file` is an input of this process, if it is one.
pub fn as_input(file: &Path) -> Option<PathBuf> {
    let identity = |path: &Path| path.metadata().ok().map(|it| (it.dev(), it.ino()));
    let wanted = identity(file)?;
    lock(&INPUTS)
        .iter()
        .find(|it| identity(it) == Some(wanted))
        .cloned()
}

/// Whether `file` belongs to the current user, or to the owner of `folder`. Anyone else could have put it in a shared
/// folder above that one.
pub fn has_expected_owner(file: &Path, folder: &Path) -> bool {
    let owner = |path: &Path| path.symlink_metadata().ok().map(|it| it.uid());
    [Some(rustix::process::geteuid().as_raw()), owner(folder)].contains(&owner(file))
}
