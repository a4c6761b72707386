//! The files that a verdict depends on, and a way to wait until one of them changes.

use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result};
use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use golf_model::Course;
use golf_model::cases;
use golf_model::node::Node;
use golf_model::submission::settings_file;
use golf_runner::language::Languages;

/// A save is often several steps; it is over once nothing has happened for this long.
const QUIET: Duration = Duration::from_millis(60);
const LONGEST_SAVE: Duration = Duration::from_millis(600);

/// Inode, length and time of last change, by absolute path.
pub type Stamps = BTreeMap<PathBuf, (u64, u64, i64, i64)>;

/// A file, or a folder in which only files with these extensions matter, if any are given.
pub struct Target {
    path: PathBuf,
    extensions: Option<BTreeSet<String>>,
    /// Whether the folders inside it matter too.
    is_deep: bool,
}

/// With `any_extension`, every file in a folder of `paths` may be a submission.
pub fn targets(
    course: &Course,
    languages: &Languages,
    paths: &[PathBuf],
    tests: Option<&Path>,
    any_extension: bool,
) -> Result<Vec<Target>> {
    let known = languages.all().iter().flat_map(|it| it.extensions());
    let cases = cases::extensions().chain(["toml", "json"]);
    let cases: BTreeSet<String> = cases.map(str::to_owned).collect();
    let programs: BTreeSet<String> = known.chain(&cases).cloned().collect();
    let mut targets = Vec::new();
    let mut add = |path: &Path, extensions: Option<&BTreeSet<String>>| {
        targets.push(Target {
            path: std::path::absolute(path)?,
            extensions: extensions.cloned(),
            is_deep: true,
        });
        anyhow::Ok(())
    };
    let root = course.root.as_deref();
    for path in paths {
        // In a course, only what is under golfed/ is a submission.
        let inside =
            Some(path.join("golfed")).filter(|it| it.is_dir() && path.join("tasks").is_dir());
        let path = inside.as_ref().unwrap_or(path);
        add(path, Some(&programs).filter(|_| !any_extension))?;
        add(settings_file(&Node::Disk(path.clone())).path(), None)?;
    }
    add(&course.config.file(), None)?;
    if let Some(root) = root {
        add(&root.join("golf.toml"), None)?;
        add(&root.join("tasks"), Some(&cases))?;
        add(&root.join("reference"), None)?;
    }
    if let Some(tests) = tests {
        add(tests, Some(&cases))?;
    }
    for file in paths
        .iter()
        .filter(|path| tests.is_none() && path.is_file())
    {
        targets.extend(beside(&std::path::absolute(file)?));
    }
    Ok(targets)
}

/// Where the cases beside a source may be.
fn beside(file: &Path) -> impl Iterator<Item = Target> {
    let folders = cases::folders_beside().map(|name| (file.with_file_name(name), true));
    let folder = file.parent().map(|folder| (folder.to_owned(), false));
    let places = folders.chain(folder);
    places
        .chain([(file.with_extension("json"), false)])
        .map(|(path, is_deep)| Target {
            path,
            extensions: Some(cases::extensions().map(str::to_owned).collect()),
            is_deep,
        })
}

/// An editor's swap files and backups, and `report`, are not among them.
pub fn stamps(targets: &[Target], report: Option<&Path>) -> Stamps {
    let files = targets.iter().flat_map(|target| {
        let node = Node::Disk(target.path.clone());
        let matters = |file: &Node| {
            let is_known = target.extensions.as_ref().is_none_or(|known| {
                known.contains(file.extension().trim())
                    || target.is_deep && settings_file(file).exists()
            });
            is_known && !file.name().ends_with(['~', '#'])
        };
        match node.is_dir() {
            true if !target.is_deep => node
                .children()
                .into_iter()
                .flatten()
                .filter(matters)
                .collect(),
            true => node.files().into_iter().flatten().filter(matters).collect(),
            false => vec![node],
        }
    });
    let identity = |file: std::fs::Metadata| (file.dev(), file.ino());
    let stdout =
        rustix::fs::fstat(std::io::stdout()).map(|file| (file.st_dev as _, file.st_ino as _));
    let written = [
        stdout.ok(),
        report.and_then(|path| path.metadata().ok()).map(identity),
    ];
    let stamp = |node: Node| {
        let file = node.path().metadata().ok()?;
        let stamp = (file.ino(), file.len(), file.ctime(), file.ctime_nsec());
        (!written.contains(&Some(identity(file)))).then(|| (node.path().to_owned(), stamp))
    };
    files.filter_map(stamp).collect()
}

/// Rings when anything is written near the targets.
pub struct Bell {
    rings: Receiver<()>,
    _watcher: RecommendedWatcher,
}

impl Bell {
    /// Watches folders, never files: an editor that saves by renaming replaces the file.
    pub fn new(targets: &[Target], files: &Stamps) -> Result<Bell> {
        let (ring, rings) = channel();
        let mut watcher =
            notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
                // Judging reads these very files.
                if !event.is_ok_and(|event| event.kind.is_access()) {
                    let _ = ring.send(());
                }
            })
            .context("cannot watch files")?;
        let links = files.keys().filter(|file| file.is_symlink());
        // A folder that is not deep is the parent of another target.
        let deep = targets.iter().filter(|target| target.is_deep);
        let places = (deep.map(|target| target.path.clone()))
            .chain(links.filter_map(|link| link.canonicalize().ok()));
        let (mut parents, mut trees) = (BTreeSet::new(), BTreeSet::new());
        for place in places {
            parents.extend(
                place
                    .ancestors()
                    .skip(1)
                    .find(|it| it.is_dir())
                    .map(Path::to_owned),
            );
            trees.extend(place.is_dir().then_some(place));
        }
        // In this order, as a later watch of the same folder replaces an earlier one.
        let parents = parents
            .iter()
            .map(|folder| (folder, RecursiveMode::NonRecursive));
        for (folder, mode) in
            parents.chain(trees.iter().map(|tree| (tree, RecursiveMode::Recursive)))
        {
            match watcher.watch(folder, mode) {
                Err(_) if !folder.exists() => {}
                watched => watched.with_context(|| format!("cannot watch {}", folder.display()))?,
            }
        }
        Ok(Bell {
            rings,
            _watcher: watcher,
        })
    }

    /// Whether it rang within `patience`. If so, it returns when the save is over.
    pub fn wait(&self, patience: Duration) -> bool {
        let rang = self.rings.recv_timeout(patience).is_ok();
        let started = Instant::now();
        while rang && started.elapsed() < LONGEST_SAVE && self.rings.recv_timeout(QUIET).is_ok() {}
        rang
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_editors_litter_and_the_report_are_not_watched() -> Result<()> {
        let (folder, course) = (
            tempfile::tempdir()?,
            Course::built_in(golf_model::node::EmbeddedCourse::EMPTY)?,
        );
        let path = |name: &str| folder.path().join(name);
        for name in ["a.pl", ".a.pl.swp", "a.pl~", "#a.pl#", "marks.csv"] {
            std::fs::write(path(name), "")?;
        }
        let (languages, paths) = (Languages::load(&course.config)?, [path("")]);
        for (any_extension, report) in [(false, None), (true, Some(path("marks.csv")))] {
            let targets = targets(&course, &languages, &paths, None, any_extension)?;
            let watched: Vec<_> = stamps(&targets, report.as_deref()).into_keys().collect();
            assert_eq!(watched, [path("a.pl")]);
        }
        Ok(())
    }
}
