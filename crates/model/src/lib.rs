//! Reads a course: its settings, tasks, cases and submissions.

pub mod case_file;
pub mod cases;
pub mod config;
mod counting;
pub mod hand_in;
pub mod list;
pub mod naming;
pub mod node;
pub mod parts;
mod points;
pub mod reference;
pub mod release;
pub mod save;
pub mod score;
mod sequence;
pub mod shared;
pub mod site;
mod source_rules;
pub mod starter;
pub mod submission;
pub mod suggest;
pub mod syntax;
pub mod task;
pub mod text;
pub mod toml_file;
pub mod value;

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use anyhow::{Context, Result, bail, ensure};

use config::Config;
use naming::Spellings;
use node::{EmbeddedCourse, Node};
use site::SiteFacts;
use task::Task;

/// The user's course, if there is one, in front of the built-in one.
pub struct Course {
    /// The folder that holds `tasks/`.
    pub root: Option<PathBuf>,
    pub config: Config,
    /// The built-in course.
    pub embedded: &'static EmbeddedCourse,
    /// Set if code.golf was imported into it.
    pub site: Option<SiteFacts>,
    /// A `golfed/` with no `tasks/` beside it, which answers the built-in tasks.
    lone_golfed: Option<PathBuf>,
    own_tasks: Vec<String>,
    /// Those of them that are one file of cases, and not a folder.
    case_files: HashMap<String, Node>,
    built_in_tasks: Vec<String>,
    /// Made when a name is first not found as it is spelled.
    spellings: OnceLock<Spellings>,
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
        let depth = candidates.iter().position(|dir| dir.join("tasks").is_dir());
        let config_file = candidates[..depth.map_or(candidates.len(), |depth| depth + 1)]
            .iter()
            .map(|dir| dir.join("golf.toml"))
            .find(|file| file.is_file());
        let mut golfed = candidates.iter().map(|dir| dir.join("golfed"));
        let lone_golfed = golfed.find(|it| depth.is_none() && it.is_dir());
        if let (Some(folder), None, None, None) = (folder, depth, &config_file, &lone_golfed) {
            bail!(
                "{} is not a course: it has neither tasks/ nor golf.toml",
                folder.display()
            );
        }
        let root = depth.map(|depth| candidates[depth].clone());
        let (own_tasks, case_files) = match &root {
            Some(root) => tasks_in(&Node::Disk(root.join("tasks")))?,
            None => Default::default(),
        };
        Ok(Course {
            config: config_file
                .as_deref()
                .map(Config::load)
                .transpose()?
                .unwrap_or_default(),
            site: match &root {
                Some(root) => SiteFacts::in_folder(&Node::Disk(root.join("tasks")))?,
                None => None,
            },
            lone_golfed,
            own_tasks,
            case_files,
            root,
            ..Course::built_in(embedded)?
        })
    }

    /// The built-in course alone.
    pub fn built_in(embedded: &'static EmbeddedCourse) -> Result<Course> {
        Ok(Course {
            embedded,
            root: None,
            config: Config::default(),
            site: None,
            lone_golfed: None,
            case_files: HashMap::new(),
            own_tasks: Vec::new(),
            built_in_tasks: tasks_in(&Node::BuiltIn(embedded, "tasks".into()))?.0,
            spellings: OnceLock::new(),
            loaded: Mutex::default(),
        })
    }

    /// The tasks that are not built in, in natural order.
    pub fn own_tasks(&self) -> &[String] {
        &self.own_tasks
    }

    /// Every task that can be named: the course's own, then the built-in ones that it does not replace.
    pub fn task_names(&self) -> impl Iterator<Item = &str> {
        let built_in = self.built_in_tasks.iter().filter(|name| !self.owns(name));
        self.own_tasks.iter().chain(built_in).map(String::as_str)
    }

    fn owns(&self, name: &str) -> bool {
        self.own_tasks
            .binary_search_by(|task| node::natural_order(task, name))
            .is_ok()
    }

    /// The task's name as the course spells it.
    fn find_name<'a>(&'a self, name: &'a str) -> Option<&'a str> {
        if self.owns(name) {
            return Some(name);
        }
        self.spellings().find(name)
    }

    fn spellings(&self) -> &Spellings {
        self.spellings.get_or_init(|| {
            let left_out = self.site.iter().flat_map(|site| &site.left_out);
            let mut spellings =
                Spellings::of(self.task_names().chain(left_out.map(String::as_str)));
            for (alias, name) in self.site.iter().flat_map(|site| &site.aliases) {
                spellings.add(alias, name);
            }
            spellings
        })
    }

    /// Whether it is a hole of code.golf that has no task.
    pub fn is_left_out(&self, name: &str) -> bool {
        let is_listed = |site: &SiteFacts| site.left_out.iter().any(|hole| hole == name);
        self.site.as_ref().is_some_and(is_listed) && !self.owns(name)
    }

    pub fn task(&self, name: &str) -> Result<Arc<Task>> {
        let Some(name) = self.find_name(name) else {
            let hint = suggest::did_you_mean(name, self.task_names());
            bail!("there is no task `{name}`{hint} (`golf show` lists the tasks)");
        };
        ensure!(
            !self.is_left_out(name),
            "there is no task for the hole `{name}`, as code.golf makes its cases with a program"
        );
        let mut loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(task) = loaded.get(name) {
            return Ok(task.clone());
        }
        let task = Arc::new(match self.root.as_ref().filter(|_| self.owns(name)) {
            Some(_) if self.case_files.contains_key(name) => {
                Task::of_case_file(self.case_files[name].clone())
            }
            Some(root) => Task::load(
                name,
                Node::Disk(root.join("tasks").join(name)),
                Some(root.join("reference").join(name)),
            )?,
            None => Task::load(
                name,
                Node::BuiltIn(self.embedded, Path::new("tasks").join(name)),
                None,
            )?,
        });
        loaded.insert(name.to_owned(), task.clone());
        Ok(task)
    }

    /// Likely slips in the tasks that have been read.
    pub fn doubts(&self) -> BTreeSet<String> {
        let loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        let doubts = loaded.values().flat_map(|task| {
            let file = task.folder.join("task.toml");
            (task.spec.doubts().into_iter()).map(move |doubt| format!("{file}: {doubt}"))
        });
        doubts.collect()
    }

    /// The task that a file's folder or name points to: `cannon/a.py`, `cannon.py`, `cannon_v2.py`.
    pub fn task_named_by(&self, file: &Path) -> Option<String> {
        let find = |name: &str| self.find_name(name).map(str::to_owned);
        let (Some(site), Some(root)) = (&self.site, &self.root) else {
            return naming::named_by(file, find);
        };
        // With holes named `pi`, `set` and `brainfuck`, neither the folders above the course count, nor a language's.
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
                names.find_map(|name| Some(self.spellings().guess(name)?.to_owned()))
            })
    }

    /// The folder of submissions that "the whole course" means.
    pub fn golfed(&self) -> Node {
        let own = self.root.as_ref().map(|root| root.join("golfed"));
        match own.as_ref().or(self.lone_golfed.as_ref()) {
            Some(golfed) => Node::Disk(relative_to_working_folder(golfed)),
            None => Node::BuiltIn(self.embedded, "golfed".into()),
        }
    }

    /// Whether its tasks are a contest's or a site's, whose players keep their programs where they like.
    pub fn has_free_layout(&self) -> bool {
        !self.case_files.is_empty() || self.site.is_some()
    }
}

/// The names of the tasks in natural order, and those that are a file of cases.
fn tasks_in(folder: &Node) -> Result<(Vec<String>, HashMap<String, Node>)> {
    let (folders, files): (Vec<_>, Vec<_>) = folder.children()?.into_iter().partition(Node::is_dir);
    let mut names: Vec<String> = folders.iter().map(Node::name).collect();
    let stem = |file: &Node| Some(file.path().file_stem()?.to_str()?.to_owned());
    let files = files.into_iter().filter(case_file::is_one);
    let mut files: HashMap<_, _> = files.filter_map(|it| Some((stem(&it)?, it))).collect();
    files.retain(|name, _| !names.contains(name));
    if !files.is_empty() {
        names.extend(files.keys().cloned());
        names.sort_by(|a, b| node::natural_order(a, b));
    }
    Ok((names, files))
}

/// The shortest way to write an absolute path, for paths that the user will read and paste.
pub fn relative_to_working_folder(path: &Path) -> PathBuf {
    let working = std::env::current_dir().unwrap_or_default();
    let nearby = working
        .ancestors()
        .take(4)
        .enumerate()
        .find_map(|(up, base)| {
            let rest = path
                .strip_prefix(base)
                .ok()
                .filter(|_| base.parent().is_some())?;
            Some(
                std::iter::repeat_n("..", up)
                    .collect::<PathBuf>()
                    .join(rest),
            )
        });
    match nearby {
        Some(path) if path.as_os_str().is_empty() => PathBuf::from("."),
        Some(path) => path,
        None => path.to_owned(),
    }
}
