//! Finds the user's course, and looks up its tasks by name.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, bail, ensure};

use crate::access;
use crate::config::Config;
use crate::naming::{self, NameIndex};
use crate::node::{self, EmbeddedCourse, FileNode};
use crate::shared::lock;
use crate::site::{SITE_FILE, SiteMetadata};
use crate::task::Task;
use crate::{case_file, suggest, toml_file};

/// The user's tasks and settings, if there are any, followed by the built-in tasks.
pub struct Course {
    /// The folder that holds `tasks/`.
    pub root: Option<PathBuf>,
    /// The contents of `golf.toml`, or the defaults.
    pub config: Config,
    /// The built-in course.
    pub embedded: &'static EmbeddedCourse,
    /// Present if code.golf was imported into the course.
    pub site: Option<SiteMetadata>,
    /// Warnings about what was ignored in the search for the course.
    pub notes: Vec<String>,
    /// A `golfed/` folder that has no `tasks/` beside it. Its programs are for the built-in tasks.
    lone_golfed: Option<PathBuf>,
    own_tasks: Vec<String>,
    /// The folder or the JSON file of each of the course's own tasks.
    task_paths: HashMap<String, FileNode>,
    /// The built-in tasks that the course does not replace.
    built_in_tasks: Vec<String>,
    spellings: NameIndex,
    loaded: Mutex<HashMap<String, Arc<Task>>>,
}

impl Course {
    /// Opens the course at `folder`, or else the nearest one at or above the working folder.
    pub fn open(folder: Option<&Path>, embedded: &'static EmbeddedCourse) -> Result<Course> {
        let candidates: Vec<PathBuf> = match folder {
            Some(folder) => vec![
                folder
                    .canonicalize()
                    .with_context(|| format!("--course {}", folder.display()))?,
            ],
            None => std::env::current_dir()
                .context("cannot find the working folder")?
                .ancestors()
                .map(Path::to_path_buf)
                .collect(),
        };
        let mut notes = Vec::new();
        let mut is_usable = |path: &Path| {
            let is_usable = folder.is_some() || access::has_expected_owner(path, &candidates[0]);
            if !is_usable {
                notes.push(format!(
                    "{} is ignored, as it belongs to another user",
                    path.display()
                ));
            }
            is_usable
        };
        let mut tasks = candidates.iter().map(|dir| dir.join("tasks"));
        let depth = tasks.position(|it| it.is_dir() && is_usable(&it));
        let config_file = candidates[..depth.map_or(candidates.len(), |depth| depth + 1)]
            .iter()
            .map(|dir| dir.join("golf.toml"))
            .find(|file| file.is_file() && is_usable(file));
        let mut golfed = candidates.iter().map(|dir| dir.join("golfed"));
        let lone_golfed = golfed.find(|it| depth.is_none() && it.is_dir() && is_usable(it));
        if let (Some(folder), None, None, None) = (folder, depth, &config_file, &lone_golfed) {
            bail!(
                "{} is not a course: it has neither tasks/ nor golf.toml",
                folder.display()
            );
        }
        let root = depth.map(|depth| candidates[depth].clone());
        let config = config_file.as_deref().map(Config::load).transpose()?;
        Ok(Course {
            config: config.unwrap_or_default(),
            lone_golfed,
            notes,
            ..Course::at(root, embedded)?
        })
    }

    /// Opens only the built-in course.
    pub fn built_in(embedded: &'static EmbeddedCourse) -> Result<Course> {
        Course::at(None, embedded)
    }

    fn at(root: Option<PathBuf>, embedded: &'static EmbeddedCourse) -> Result<Course> {
        let folder = root.as_ref().map(|root| FileNode::Disk(root.join("tasks")));
        let (task_paths, site) = match &folder {
            Some(folder) => (
                tasks_in(folder)?,
                toml_file::read_if_exists::<SiteMetadata>(&folder.join(SITE_FILE))?,
            ),
            None => (HashMap::new(), None),
        };
        let mut own_tasks: Vec<String> = task_paths.keys().cloned().collect();
        own_tasks.sort_by(|a, b| node::natural_order(a, b));
        let built_in = FileNode::BuiltIn(embedded, "tasks".into()).children()?;
        let built_in = built_in.iter().filter(|it| it.is_dir()).map(FileNode::name);
        let built_in_tasks: Vec<String> = built_in
            .filter(|name| !task_paths.contains_key(name))
            .collect();

        let left_out = site.iter().flat_map(|site| &site.left_out);
        let names = own_tasks.iter().chain(&built_in_tasks).chain(left_out);
        let mut spellings = NameIndex::of(names.map(String::as_str));
        for (alias, name) in site.iter().flat_map(|site| &site.aliases) {
            spellings.add(alias, name);
        }
        Ok(Course {
            root,
            config: Config::default(),
            embedded,
            site,
            lone_golfed: None,
            notes: Vec::new(),
            own_tasks,
            task_paths,
            built_in_tasks,
            spellings,
            loaded: Mutex::default(),
        })
    }

    /// The tasks that are not built in, in natural order.
    pub fn own_tasks(&self) -> &[String] {
        &self.own_tasks
    }

    /// The names of the course's own tasks, followed by those of the built-in tasks.
    pub fn task_names(&self) -> impl Iterator<Item = &str> {
        let names = self.own_tasks.iter().chain(&self.built_in_tasks);
        names.map(String::as_str)
    }

    /// The task that a command's argument names, unless a file or folder has that name.
    pub fn task_for_argument(&self, argument: &Path) -> Option<&str> {
        let is_named = |task: &&str| argument.as_os_str().eq_ignore_ascii_case(task);
        self.task_names()
            .find(is_named)
            .filter(|_| !argument.exists())
    }

    /// Returns the task's name as the course spells it.
    fn find_name<'a>(&'a self, name: &'a str) -> Option<&'a str> {
        if self.task_paths.contains_key(name) {
            return Some(name);
        }
        self.spellings.find(name)
    }

    /// Whether `name` is a code.golf hole that the import could not turn into a task.
    pub fn is_left_out(&self, name: &str) -> bool {
        let is_listed = |site: &SiteMetadata| site.left_out.iter().any(|hole| hole == name);
        self.site.as_ref().is_some_and(is_listed) && !self.task_paths.contains_key(name)
    }

    /// Loads the task with this name, ignoring letter case and punctuation. Each task is loaded once.
    pub fn task(&self, name: &str) -> Result<Arc<Task>> {
        let Some(name) = self.find_name(name) else {
            let hint = suggest::did_you_mean(name, self.task_names());
            bail!("there is no task `{name}`{hint} (`golf show` lists the tasks)");
        };
        ensure!(
            !self.is_left_out(name),
            "there is no task for the hole `{name}`, as code.golf makes its cases with a program"
        );
        let mut loaded = lock(&self.loaded);
        if let Some(task) = loaded.get(name) {
            return Ok(task.clone());
        }
        let task = Arc::new(
            match self.task_paths.get(name).cloned().zip(self.root.as_ref()) {
                Some((file, _)) if !file.is_dir() => Task::of_case_file(file),
                Some((folder, root)) => {
                    Task::load(name, folder, Some(root.join("reference").join(name)))?
                }
                None => Task::load(
                    name,
                    FileNode::BuiltIn(self.embedded, Path::new("tasks").join(name)),
                    None,
                )?,
            },
        );
        loaded.insert(name.to_owned(), task.clone());
        Ok(task)
    }

    /// Warnings about likely mistakes in the tasks that have been loaded so far.
    pub fn warnings(&self) -> BTreeSet<String> {
        let loaded = lock(&self.loaded);
        let warnings = loaded.values().flat_map(|task| {
            let file = task.folder.join("task.toml");
            (task.spec.warnings().into_iter()).map(move |it| format!("{file}: {it}"))
        });
        warnings.collect()
    }

    /// The task that a file's folder or name points to: `cannon/a.py`, `cannon.py`, `cannon_v2.py`.
    pub fn task_named_by(&self, file: &Path) -> Option<String> {
        let find = |name: &str| self.find_name(name).map(str::to_owned);
        let (Some(site), Some(root)) = (&self.site, &self.root) else {
            return naming::named_by(file, find);
        };
        // Holes have names such as `pi`, `set` and `brainfuck`. To avoid false matches, ignore the folders above the
        // course, and prefer names that are not those of languages.
        let file = std::path::absolute(file).ok()?;
        let folder = file
            .parent()?
            .canonicalize()
            .unwrap_or(file.with_file_name(""));
        let inside = folder
            .strip_prefix(root)
            .unwrap_or(folder.file_name().unwrap_or_default().as_ref());
        let file = Path::new("/").join(inside).join(file.file_name()?);
        let is_language = |name: &str| site.languages.contains_key(&name.to_lowercase());
        naming::named_by(&file, |name| find(name).filter(|_| !is_language(name)))
            .or_else(|| find(inside.file_name()?.to_str()?))
            .or_else(|| naming::named_by(&file, find))
            .or_else(|| {
                let folders = inside.iter().rev().filter_map(|it| it.to_str());
                let folders = folders.filter(|name| !is_language(name));
                let mut names = folders.chain(file.file_stem()?.to_str());
                names.find_map(|name| Some(self.spellings.guess(name)?.to_owned()))
            })
    }

    /// The folder whose submissions are judged when the user names no file.
    pub fn golfed(&self) -> FileNode {
        let own = self.root.as_ref().map(|root| root.join("golfed"));
        match own.as_ref().or(self.lone_golfed.as_ref()) {
            Some(golfed) => FileNode::Disk(relative_to_working_folder(golfed)),
            None => FileNode::BuiltIn(self.embedded, "golfed".into()),
        }
    }

    /// Whether programs may be outside `golfed/`, as is usual for a contest's or a site's tasks.
    pub fn has_free_layout(&self) -> bool {
        self.site.is_some() || self.task_paths.values().any(|it| !it.is_dir())
    }
}

/// The tasks in `folder`, by name. A task's folder takes precedence over a JSON file with the same name.
fn tasks_in(folder: &FileNode) -> Result<HashMap<String, FileNode>> {
    let mut tasks = HashMap::new();
    for child in folder.children()? {
        if child.is_dir() {
            tasks.insert(child.name(), child);
        } else if case_file::is_json_case_file(&child)
            && let Some(stem) = child.path().file_stem().and_then(|it| it.to_str())
        {
            tasks.entry(stem.to_owned()).or_insert(child);
        }
    }
    Ok(tasks)
}

/// Makes an absolute path relative for display, if that takes at most three `..` components.
pub fn relative_to_working_folder(path: &Path) -> PathBuf {
    let working = std::env::current_dir().unwrap_or_default();
    let bases = working.ancestors().filter(|base| base.parent().is_some());
    for (levels, base) in bases.take(4).enumerate() {
        if let Ok(rest) = path.strip_prefix(base) {
            let relative = Path::new(&"../".repeat(levels)).join(rest);
            return if path == working {
                ".".into()
            } else {
                relative
            };
        }
    }
    path.to_owned()
}
