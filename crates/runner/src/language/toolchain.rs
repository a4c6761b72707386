//! A language's real programs on this machine, and the files that they must be able to read.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::command::{mentions, resolve, substitute};
use super::installed::{self, Installed};
use super::programs::{SYSTEM_PATH, Search, chain, installation, stamp};
use crate::cache::{Cache, Key};
use golf_model::config::LanguageSpec;

#[derive(Debug)]
pub struct Toolchain {
    /// The first word of each command; `None` where that is a placeholder or there is no such command.
    pub builder: Option<PathBuf>,
    pub runner: Option<PathBuf>,
    /// With `preload`, the Python that the runner is or starts.
    pub(crate) server: Option<PathBuf>,
    pub(crate) versioner: Option<PathBuf>,
    pub prober: Option<PathBuf>,
    pub(crate) read: Vec<PathBuf>,
    pub(crate) env: Vec<(OsString, OsString)>,
    /// Changes when the definition or any of the programs, or a file that it names does.
    pub identity: String,
}

/// A language whose programs are to be found.
pub struct Definition<'a> {
    pub(crate) name: &'a str,
    pub(crate) title: &'a str,
    pub(crate) spec: &'a LanguageSpec,
    pub(crate) course: &'a Path,
}

impl Definition<'_> {
    /// What `golf install` put here comes first, but a version installed beside the usual one only if it is wanted
    /// or there is no other.
    pub(crate) fn locate(&self, cache: &Cache) -> Result<Toolchain, String> {
        self.check_runnable()?;
        let within = |installed: Option<Installed>| {
            self.locate_in(installed.as_ref().map(|it| &*it.prefix), cache)
        };
        match &self.spec.version {
            Some(wanted) => within(Installed::newest(self.name, Some(wanted))),
            None => within(Installed::usual(self.name)).or_else(|missing| {
                within(Some(Installed::newest(self.name, None).ok_or(missing)?))
            }),
        }
    }

    /// Looks in the installation at `prefix`, and then on `PATH`.
    pub fn locate_in(&self, prefix: Option<&Path>, cache: &Cache) -> Result<Toolchain, String> {
        let Definition { spec, course, .. } = *self;
        let search = Search {
            wanted: spec.version.as_ref(),
            prefix,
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
            identity: Key::new("toolchain").with_fields((spec, stamps)).hex(),
            builder,
            runner,
            server,
            versioner,
            prober,
            read,
            env,
        })
    }

    /// Why it cannot run wherever its programs are, if it cannot.
    pub fn check_runnable(&self) -> Result<(), String> {
        let Definition { spec, name, .. } = *self;
        let counted = format!("{} can only be counted until golf.toml gives", self.title);
        let Some(run) = &spec.run else {
            return Err(format!("{counted} it a `run` command"));
        };
        if mentions(run, "{folder}") {
            return Err(format!(
                "{counted} [languages.{name}] the `folder` of its interpreter{}",
                in_brackets(spec.install.clone())
            ));
        }
        let held = spec.folder_holds.as_deref().unwrap_or_default();
        match spec.folder.as_ref().map(|it| Path::new(it).join(held)) {
            Some(path) if !path.exists() => Err(format!(
                "{} is not installed: {} was not found{}",
                self.title,
                path.display(),
                in_brackets(spec.install.clone())
            )),
            _ => Ok(()),
        }
    }

    pub(crate) fn missing(&self, why: &str) -> String {
        let version = self.spec.version.as_ref().map(|it| format!(" {it}"));
        let (version, remedy) = (version.unwrap_or_default(), in_brackets(self.remedy()));
        format!("{}{version} is not installed: {why}{remedy}", self.title)
    }

    /// How to get its programs.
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

fn in_brackets(text: Option<String>) -> String {
    text.map(|text| format!(" ({text})")).unwrap_or_default()
}

/// The program of each command, or which was not found. Only the version can be done without.
fn programs(spec: &LanguageSpec, search: &Search) -> Result<[Option<PathBuf>; 5], String> {
    let mut programs: [Option<PathBuf>; 5] = Default::default();
    let mut found: Vec<(&str, PathBuf)> = Vec::new();
    for (program, (key, command)) in programs.iter_mut().zip(spec.commands()) {
        let word = command.as_ref().map(|command| command[0].as_str());
        let Some(word) = word.filter(|it| !it.starts_with("{exe}") && !it.starts_with("{dir}"))
        else {
            continue;
        };
        let earlier = found.iter().find(|(known, _)| *known == word);
        *program = (earlier.map(|(_, file)| file.clone())).or_else(|| search.program(word));
        match program {
            Some(program) => found.push((word, program.clone())),
            None if key == "version_command" => {}
            None => return Err(format!("`{}` was not found", word.replace('|', "` or `"))),
        }
    }
    Ok(programs)
}

/// The programs and what the definition names or grants, and stamps that change when one of those does.
fn named_files(
    spec: &LanguageSpec,
    course: &Path,
    programs: &[PathBuf],
) -> (Vec<PathBuf>, Vec<String>) {
    let (files, folders): (Vec<_>, Vec<_>) = named_paths(spec, course)
        .into_iter()
        .partition(|path| path.is_file());
    let granted = spec.read.iter().flatten().chain(&spec.folder);
    let granted = granted.flat_map(|path| expand(path, course));
    let read: Vec<PathBuf> = programs
        .iter()
        .cloned()
        .chain(files)
        .chain(granted)
        .collect();
    // A folder that a command only names may be as large as `/usr`, or be the course itself.
    let helpers = folders
        .iter()
        .filter(|folder| course.is_absolute() && folder.starts_with(course) && *folder != course);
    let stamps = (read.iter().chain(helpers))
        .filter(|path| !path.starts_with("/proc") && !path.starts_with("/sys"))
        .flat_map(|path| stamps_within(path))
        .collect();
    (read, stamps)
}

fn arguments(command: &Option<Vec<String>>) -> impl Iterator<Item = &String> {
    command.iter().flatten().skip(1)
}

/// A script that a command names, such as an interpreter written in Python, and that is not there.
fn missing_script(spec: &LanguageSpec, course: &Path) -> Option<PathBuf> {
    arguments(&spec.build)
        .chain(arguments(&spec.run))
        .filter(|word| word.starts_with('/') || word.starts_with("{course}"))
        .filter(|word| !word[1..].contains([' ', '{']))
        .map(|word| resolve(word, course))
        .find(|file| file.extension().is_some() && !file.exists())
}

/// Each path in the commands, the variables and `function`, also as a part of a word: `-I{course}/lib`.
fn named_paths(spec: &LanguageSpec, course: &Path) -> Vec<PathBuf> {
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
    let (mut path, bin) = (OsString::new(), prefix.map(|prefix| prefix.join("bin")));
    let folders = programs.iter().filter_map(|program| program.parent());
    for folder in bin.as_deref().into_iter().chain(folders) {
        path.extend([folder.as_os_str(), ":".as_ref()]);
    }
    path.push(SYSTEM_PATH);
    let mut env = vec![("PATH".into(), path), ("LANG".into(), "C.UTF-8".into())];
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

/// Of a file, or of every file in a folder but for those that change by themselves.
fn stamps_within(path: &Path) -> impl Iterator<Item = String> {
    WalkDir::new(path)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| entry.file_name() != ".git" && entry.file_name() != "__pycache__")
        .flatten()
        .filter(|entry| !entry.file_type().is_dir())
        .map(|entry| stamp(entry.path()))
}

/// A final `*` stands for the rest of a name.
fn expand(pattern: &str, course: &Path) -> Vec<PathBuf> {
    let path = resolve(pattern.trim_end_matches('*'), course);
    let Some(folder) = path.parent().filter(|_| pattern.ends_with('*')) else {
        return vec![path];
    };
    let entries = folder
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    let start = path.as_os_str().as_encoded_bytes();
    let mut matches: Vec<PathBuf> = entries
        .filter(|entry| entry.as_os_str().as_encoded_bytes().starts_with(start))
        .collect();
    matches.sort();
    matches
}
