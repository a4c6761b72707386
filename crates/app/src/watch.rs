//! Lists the files that a verdict depends on, and waits until one of them changes.

use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result};
use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use golf_model::Course;
use golf_model::cases;
use golf_model::node::FileNode;
use golf_model::submission::settings_file;
use golf_runner::language::Languages;

/// An editor often saves in several steps. A save counts as finished once no event has arrived for this long.
const DEBOUNCE: Duration = Duration::from_millis(60);
/// The longest wait for a stream of events to end.
const MAX_DEBOUNCE: Duration = Duration::from_millis(600);

/// The inode, length and change time (seconds and nanoseconds) of each watched file, by absolute path.
pub type Snapshot = BTreeMap<PathBuf, (u64, u64, i64, i64)>;

/// A file or folder to watch.
pub struct WatchTarget {
    path: PathBuf,
    /// In a folder, only files with these extensions are watched. `None` means all files.
    extensions: Option<BTreeSet<String>>,
    /// Whether subfolders are watched too.
    is_recursive: bool,
}

/// Lists what the verdicts of the submissions at `paths` depend on. With `any_extension`, every file in a folder of
/// `paths` may be a submission.
pub fn targets(
    course: &Course,
    languages: &Languages,
    paths: &[PathBuf],
    tests: Option<&Path>,
    any_extension: bool,
) -> Result<Vec<WatchTarget>> {
    let known = languages.all().iter().flat_map(|it| it.extensions());
    let case_files: BTreeSet<_> = cases::extensions().map(str::to_owned).collect();
    let task_files = &case_files | &["toml", "json"].map(str::to_owned).into();
    let programs = known.chain(&task_files).cloned().collect();
    let mut targets = Vec::new();
    let mut add = |path: &Path, extensions: Option<&BTreeSet<String>>, is_recursive| {
        targets.push(WatchTarget {
            path: std::path::absolute(path)?,
            extensions: extensions.cloned(),
            is_recursive,
        });
        anyhow::Ok(())
    };

    for path in paths {
        // In a course, only what is under golfed/ is a submission.
        let inside =
            Some(path.join("golfed")).filter(|it| it.is_dir() && path.join("tasks").is_dir());
        let path = inside.as_ref().unwrap_or(path);
        add(path, Some(&programs).filter(|_| !any_extension), true)?;
        add(
            settings_file(&FileNode::Disk(path.clone())).path(),
            None,
            true,
        )?;
    }
    add(&course.config.file(), None, true)?;
    if let Some(root) = &course.root {
        add(&root.join("golf.toml"), None, true)?;
        add(&root.join("tasks"), Some(&task_files), true)?;
        add(&root.join("reference"), None, true)?;
    }
    if let Some(tests) = tests {
        add(tests, Some(&task_files), true)?;
    }
    // Without `--tests`, the cases may be next to the source file.
    for file in paths.iter().filter(|it| tests.is_none() && it.is_file()) {
        for name in cases::folders_beside() {
            add(&file.with_file_name(name), Some(&case_files), true)?;
        }
        let file = std::path::absolute(file)?;
        add(file.parent().unwrap_or(&file), Some(&case_files), false)?;
        add(&file.with_extension("json"), None, false)?;
    }
    Ok(targets)
}

/// Records the current state of the watched files. It leaves out an editor's swap files and backups, and the files that
/// golf itself writes to: `report` and standard output.
pub fn snapshot(targets: &[WatchTarget], report: Option<&Path>) -> Snapshot {
    let files = targets.iter().flat_map(|target| {
        let node = FileNode::Disk(target.path.clone());
        let is_watched = |file: &FileNode| {
            let is_known = target.extensions.as_ref().is_none_or(|known| {
                known.contains(file.extension().trim())
                    || target.is_recursive && settings_file(file).exists()
            });
            is_known && !file.name().ends_with(['~', '#'])
        };
        let files = match node.is_dir() {
            true if target.is_recursive => node.files(),
            true => node.children(),
            false => return vec![node],
        };
        files.into_iter().flatten().filter(is_watched).collect()
    });
    let identity = |file: std::fs::Metadata| (file.dev(), file.ino());
    let stdout =
        rustix::fs::fstat(std::io::stdout()).map(|file| (file.st_dev as _, file.st_ino as _));
    let written = [
        stdout.ok(),
        report.and_then(|path| path.metadata().ok()).map(identity),
    ];
    let file_state = |node: FileNode| {
        let file = node.path().metadata().ok()?;
        let file_state = (file.ino(), file.len(), file.ctime(), file.ctime_nsec());
        (!written.contains(&Some(identity(file)))).then(|| (node.path().to_owned(), file_state))
    };
    files.filter_map(file_state).collect()
}

/// Reports when anything is written in the folders around the targets.
pub struct FileWatcher {
    events: Receiver<()>,
    _watcher: RecommendedWatcher,
}

impl FileWatcher {
    /// Starts watching. It watches folders rather than files, because an editor that saves by renaming replaces the
    /// file.
    pub fn new(targets: &[WatchTarget], files: &Snapshot) -> Result<FileWatcher> {
        let (sender, events) = channel();
        let mut watcher =
            notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
                // Read events are ignored, because judging reads these files.
                if !event.is_ok_and(|event| event.kind.is_access()) {
                    let _ = sender.send(());
                }
            })
            .context("cannot watch files")?;
        let links = files.keys().filter(|file| file.is_symlink());
        // A folder that is not recursive is already watched as the parent of another target.
        let recursive = targets.iter().filter(|target| target.is_recursive);
        let places = (recursive.map(|target| target.path.clone()))
            .chain(links.filter_map(|link| link.canonicalize().ok()));
        let (mut parents, mut trees) = (BTreeSet::new(), BTreeSet::new());
        for place in places {
            let parent = place.ancestors().skip(1).find(|it| it.is_dir());
            parents.extend(parent.map(Path::to_owned));
            trees.extend(place.is_dir().then_some(place));
        }
        // The recursive watches come last, because a later watch of a folder replaces an earlier one.
        let parents = parents.iter().map(|it| (it, RecursiveMode::NonRecursive));
        let trees = trees.iter().map(|it| (it, RecursiveMode::Recursive));
        for (folder, mode) in parents.chain(trees) {
            match watcher.watch(folder, mode) {
                Err(_) if !folder.exists() => {}
                watched => watched.with_context(|| format!("cannot watch {}", folder.display()))?,
            }
        }
        Ok(FileWatcher {
            events,
            _watcher: watcher,
        })
    }

    /// Returns whether anything changed within `timeout`. After a change, it waits for the save to finish.
    pub fn wait(&self, timeout: Duration) -> bool {
        let changed = self.events.recv_timeout(timeout).is_ok();
        let started = Instant::now();
        while changed
            && started.elapsed() < MAX_DEBOUNCE
            && self.events.recv_timeout(DEBOUNCE).is_ok()
        {}
        changed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn editor_backups_and_the_report_are_not_watched() -> Result<()> {
        let folder = tempfile::tempdir()?;
        let course = Course::built_in(golf_model::node::EmbeddedCourse::EMPTY)?;
        let path = |name: &str| folder.path().join(name);
        for name in ["a.pl", ".a.pl.swp", "a.pl~", "#a.pl#", "marks.csv"] {
            std::fs::write(path(name), "")?;
        }
        let (languages, paths) = (Languages::load(&course.config)?, [path("")]);
        for (any_extension, report) in [(false, None), (true, Some(path("marks.csv")))] {
            let targets = targets(&course, &languages, &paths, None, any_extension)?;
            let watched: Vec<_> = snapshot(&targets, report.as_deref()).into_keys().collect();
            assert_eq!(watched, [path("a.pl")]);
        }
        Ok(())
    }
}
