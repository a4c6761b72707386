//! Locates a language's programs on this machine, and the files that the sandbox must let them read.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::command::{has_placeholder, resolve, substitute};
use super::installed::{self, Installed};
use super::programs::{ProgramSearch, SYSTEM_PATH, chain, installation, stamp};
use crate::cache::{Cache, CacheKey};
use golf_model::config::LanguageSpec;

/// The located programs of a language. A program is `None` if its command is absent or starts with a placeholder.
#[derive(Debug)]
pub struct Toolchain {
    /// The program of the `build` command.
    pub builder: Option<PathBuf>,
    /// The program of the `run` command.
    pub runner: Option<PathBuf>,
    /// The program of the `warm` command or, with `preload`, the Python that the runner uses.
    pub(crate) server: Option<PathBuf>,
    pub(crate) versioner: Option<PathBuf>,
    /// The program of the `probe` command.
    pub prober: Option<PathBuf>,
    pub(crate) read: Vec<PathBuf>,
    pub(crate) env: Vec<(OsString, OsString)>,
    /// A hash that changes when the definition, a program, or a file that the definition names changes.
    pub identity: String,
}

impl Toolchain {
    /// The canonical path of each program on the language's `PATH` that is not its own.
    pub(crate) fn other_programs(&self) -> Vec<PathBuf> {
        let own = Vec::from_iter(self.read.iter().filter_map(|path| path.canonicalize().ok()));
        let path = self.env.iter().filter(|(name, _)| name == "PATH");
        let folders = path.flat_map(|(_, value)| std::env::split_paths(value));
        let folders = BTreeSet::from_iter(folders.filter_map(|it| it.canonicalize().ok()));
        let entries = folders
            .iter()
            .flat_map(|it| it.read_dir().into_iter().flatten().flatten());
        entries
            .map(|it| it.path())
            .filter(|it| !own.contains(it))
            .collect()
    }
}

/// A language whose toolchain is to be located.
pub struct Definition<'a> {
    pub(crate) name: &'a str,
    pub(crate) title: &'a str,
    pub(crate) spec: &'a LanguageSpec,
    pub(crate) course: &'a Path,
}

impl Definition<'_> {
    /// Prefers what `golf install` has installed to `PATH`. An installation of a named version is used only if that
    /// version is required, or if nothing else is found.
    pub(crate) fn locate(&self, cache: &Cache) -> Result<Toolchain, String> {
        self.check_runnable()?;
        let within = |installed: Option<Installed>| {
            self.locate_in(installed.as_ref().map(|it| &*it.prefix), cache)
        };
        match &self.spec.version {
            Some(wanted) => within(Installed::newest(self.name, Some(wanted))),
            None => within(Installed::unversioned(self.name)).or_else(|missing| {
                within(Some(Installed::newest(self.name, None).ok_or(missing)?))
            }),
        }
    }

    /// Looks in the installation at `prefix`, and then on `PATH`.
    pub fn locate_in(&self, prefix: Option<&Path>, cache: &Cache) -> Result<Toolchain, String> {
        let Definition { spec, course, .. } = *self;
        let search = ProgramSearch {
            wanted: spec.version.as_ref(),
            prefix,
            bin: spec
                .packages
                .as_ref()
                .and_then(|it| it.bin.as_deref())
                .unwrap_or("bin"),
            course,
            cache,
        };
        let programs = programs(spec, &search).map_err(|what| self.missing(&what))?;
        if let Some(script) = missing_script(spec, course) {
            return Err(self.missing(&format!("{} was not found", script.display())));
        }
        let mut found: Vec<&PathBuf> = programs.iter().flatten().collect();
        found.dedup();
        let chains: Vec<PathBuf> = found.iter().flat_map(|it| chain(it, cache)).collect();
        let (mut read, stamps) = named_files(spec, course, &chains);
        let more = spec.installation.as_deref().unwrap_or_default();
        read.extend(chains.iter().flat_map(|file| installation(file, more)));
        read.extend(prefix.map(Path::to_owned));
        let env = environment(spec, course, prefix, &found);
        let [builder, runner, server, versioner, prober] = programs;
        let preloader = || chains.iter().find(|it| is_python(it)).cloned();
        let server = server.or_else(|| preloader().filter(|_| spec.preload == Some(true)));
        Ok(Toolchain {
            identity: CacheKey::new("toolchain").with_fields((spec, stamps)).hex(),
            builder,
            runner,
            server,
            versioner,
            prober,
            read,
            env,
        })
    }

    /// Fails if the definition lacks a `run` command or the checkout of its interpreter.
    pub fn check_runnable(&self) -> Result<(), String> {
        let Definition { spec, name, .. } = *self;
        let counted = format!("{} can only be counted until golf.toml gives", self.title);
        let Some(run) = &spec.run else {
            return Err(format!("{counted} it a `run` command"));
        };
        if has_placeholder(run, "{folder}") {
            return Err(format!(
                "{} can only be counted until `golf install {name} --from DIR` names a checkout of its interpreter{}",
                self.title,
                in_parentheses(spec.install.clone())
            ));
        }
        let held = spec.folder_holds.as_deref().unwrap_or_default();
        match spec.folder.as_ref().map(|it| Path::new(it).join(held)) {
            Some(path) if !path.exists() => Err(format!(
                "{} is not installed: {} was not found{}",
                self.title,
                path.display(),
                in_parentheses(spec.install.clone())
            )),
            _ => Ok(()),
        }
    }

    pub(crate) fn missing(&self, why: &str) -> String {
        let version = self.spec.version.as_ref().map(|it| format!(" {it}"));
        let version = version.unwrap_or_default();
        let remedy = in_parentheses(self.remedy());
        format!("{}{version} is not installed: {why}{remedy}", self.title)
    }

    /// Advice on how to install the language.
    pub(crate) fn remedy(&self) -> Option<String> {
        let label = installed::label(self.name, self.spec.version.as_ref());
        match self.spec.packages {
            Some(_) => Some(format!("golf install {label}")),
            None => self.spec.install.clone(),
        }
    }
}

fn is_python(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with("python") || name.starts_with("pypy")
}

fn in_parentheses(text: Option<String>) -> String {
    text.map(|text| format!(" ({text})")).unwrap_or_default()
}

/// Locates the program of each command, or names one that is missing. Only `version_command` is optional.
fn programs(spec: &LanguageSpec, search: &ProgramSearch) -> Result<[Option<PathBuf>; 5], String> {
    let mut programs: [Option<PathBuf>; 5] = Default::default();

    for (program, (key, command)) in programs.iter_mut().zip(spec.commands()) {
        let word = command.as_ref().map(|command| command[0].as_str());
        let Some(word) = word.filter(|it| !it.starts_with("{exe}") && !it.starts_with("{dir}"))
        else {
            continue;
        };
        *program = search.program(word);
        if program.is_none() && key != "version_command" {
            return Err(format!("`{}` was not found", word.replace('|', "` or `")));
        }
    }
    Ok(programs)
}

/// Returns the paths that the sandbox must allow, and fingerprints of the files that can affect a run.
fn named_files(
    spec: &LanguageSpec,
    course: &Path,
    programs: &[PathBuf],
) -> (Vec<PathBuf>, Vec<String>) {
    let (files, folders): (Vec<_>, Vec<_>) = named_paths(spec, course)
        .into_iter()
        .partition(|path| path.is_file());
    let read = [programs, &files, &granted_paths(spec, course)].concat();
    // Only subfolders of the course are fingerprinted, because another named folder may be as large as `/usr`.
    let helpers = folders
        .iter()
        .filter(|folder| course.is_absolute() && folder.starts_with(course) && *folder != course);
    let stamps = (read.iter().chain(helpers))
        .filter(|path| !path.starts_with("/proc") && !path.starts_with("/sys"))
        .flat_map(|path| stamps_within(path))
        .collect();
    (read, stamps)
}

/// The paths that `read` and `folder` grant.
pub(super) fn granted_paths(spec: &LanguageSpec, course: &Path) -> Vec<PathBuf> {
    let granted = spec.read.iter().flatten().chain(&spec.folder);
    granted.flat_map(|path| expand(path, course)).collect()
}

fn arguments(command: &Option<Vec<String>>) -> impl Iterator<Item = &String> {
    command.iter().flatten().skip(1)
}

/// Finds a script that a command names but that does not exist, such as an interpreter written in Python.
fn missing_script(spec: &LanguageSpec, course: &Path) -> Option<PathBuf> {
    arguments(&spec.build)
        .chain(arguments(&spec.run))
        .filter(|word| word.starts_with('/') || word.starts_with("{course}"))
        .filter(|word| !word[1..].contains([' ', '{']))
        .map(|word| resolve(word, course))
        .find(|file| file.extension().is_some() && !file.exists())
}

/// Every path in the commands, the environment and `function`, even inside a word such as `-I{course}/lib`.
pub(super) fn named_paths(spec: &LanguageSpec, course: &Path) -> Vec<PathBuf> {
    let commands = [&spec.build, &spec.run, &spec.warm]
        .into_iter()
        .flat_map(arguments);
    let values = spec.env.iter().flatten().map(|(_, value)| value);
    let paths = commands.chain(values).flat_map(|word| {
        let parts = word
            .split([' ', ':', ';', ',', '=', '"', '\''])
            .chain([word.as_str()]);
        parts.filter_map(|part| match part.find("{course}") {
            Some(start) => Some(&part[start..]),
            None => (part.starts_with('/') || part.starts_with("~/")).then_some(part),
        })
    });
    paths
        .chain(spec.function.as_deref())
        .map(|path| resolve(path, course))
        .collect()
}

fn environment(
    spec: &LanguageSpec,
    course: &Path,
    prefix: Option<&Path>,
    programs: &[&PathBuf],
) -> Vec<(OsString, OsString)> {
    let mut path = OsString::new();
    let bin = prefix.map(|prefix| prefix.join("bin"));
    let folders = programs.iter().filter_map(|program| program.parent());
    for folder in bin.as_deref().into_iter().chain(folders) {
        path.extend([folder.as_os_str(), ":".as_ref()]);
    }
    path.push(SYSTEM_PATH);
    let mut env = vec![("PATH".into(), path), ("LANG".into(), "C.UTF-8".into())];
    // Some of conda-forge's launchers find their files through this variable.
    env.extend(prefix.map(|prefix| ("CONDA_PREFIX".into(), prefix.into())));
    for (name, value) in spec.env.iter().flatten() {
        let value = match value.starts_with("~/") {
            true => resolve(value, course).into(),
            false => substitute(value, |name| (name == "course").then_some(course)),
        };
        env.retain(|(known, _)| known != name.as_str());
        env.push((name.into(), value));
    }
    env
}

/// Fingerprints a file, or every file in a folder except those in `.git` and `__pycache__`.
fn stamps_within(path: &Path) -> impl Iterator<Item = String> {
    WalkDir::new(path)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| entry.file_name() != ".git" && entry.file_name() != "__pycache__")
        .flatten()
        .filter(|entry| !entry.file_type().is_dir())
        .map(|entry| stamp(entry.path()))
}

/// Resolves a path. A final `*` matches the rest of a file name.
fn expand(pattern: &str, course: &Path) -> Vec<PathBuf> {
    let path = resolve(pattern.trim_end_matches('*'), course);
    let Some(folder) = path.parent().filter(|_| pattern.ends_with('*')) else {
        return vec![path];
    };
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let start = path.as_os_str().as_encoded_bytes();
    let mut matches: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
    matches.retain(|entry| entry.as_os_str().as_encoded_bytes().starts_with(start));
    matches.sort();
    matches
}
