//! Finds a language's real programs on this machine, and the files that they must be able to read.

use std::ffi::OsString;
use std::fs;
use std::io::Read;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::Language;
use crate::cache::{Cache, Key};

const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";
/// Version managers whose `NAME which PROGRAM` gives the program behind a shim.
const MANAGERS: [&str; 8] = [
    "pyenv", "rbenv", "nodenv", "plenv", "jenv", "luaenv", "asdf", "mise",
];
/// The parts of an installation, next to its `bin`, that its programs need.
const INSTALLATION: [&str; 8] = [
    "bin",
    "lib",
    "lib64",
    "libexec",
    "include",
    "share",
    "conf",
    "pyvenv.cfg",
];

#[derive(Debug)]
pub struct Toolchain {
    /// The first word of each command; `None` where that is a placeholder or there is no such command.
    pub builder: Option<PathBuf>,
    pub runner: Option<PathBuf>,
    pub server: Option<PathBuf>,
    pub read: Vec<PathBuf>,
    pub env: Vec<(OsString, OsString)>,
    /// Changes when the definition or any of the programs does.
    pub identity: String,
}

impl Toolchain {
    pub fn locate(language: &Language, cache: &Cache) -> Result<Toolchain, String> {
        let (spec, title) = (&language.spec, language.title());
        if spec.run.is_none() {
            return Err(format!(
                "{title} can only be counted until golf.toml gives it a `run` command"
            ));
        }
        let mut found: Vec<(&str, PathBuf)> = Vec::new();
        let mut programs = Vec::new();
        for command in [&spec.build, &spec.run, &spec.warm] {
            let word = command.as_ref().map(|command| command[0].as_str());
            let word = word.filter(|word| !word.starts_with("{exe}") && !word.starts_with("{dir}"));
            if let Some(word) = word.filter(|word| found.iter().all(|(known, _)| known != word)) {
                let program = word
                    .split('|')
                    .find_map(|name| find(name, &language.folder, cache))
                    .ok_or_else(|| {
                        let how = spec
                            .install
                            .as_ref()
                            .map(|how| format!(" ({how})"))
                            .unwrap_or_default();
                        format!(
                            "{title} is not installed: `{}` was not found{how}",
                            word.replace('|', "` or `")
                        )
                    })?;
                found.push((word, program));
            }
            programs.push(
                found
                    .iter()
                    .find(|(known, _)| Some(*known) == word)
                    .map(|(_, path)| path.clone()),
            );
        }

        let mut files: Vec<PathBuf> = found
            .iter()
            .flat_map(|(_, program)| chain(program, cache))
            .collect();
        let mut read: Vec<PathBuf> = files.iter().flat_map(|file| installation(file)).collect();
        // A script that a command names, such as an interpreter written in Python.
        let words = [&spec.build, &spec.run]
            .into_iter()
            .flatten()
            .flat_map(|command| &command[1..]);
        for word in words.filter(|word| word.starts_with('/') || word.starts_with("{course}")) {
            let file = resolve(word, &language.folder);
            let is_script = file.extension().is_some() && !word[1..].contains([' ', '{']);
            if is_script && !file.exists() {
                return Err(format!(
                    "{title} is not installed: {} was not found",
                    file.display()
                ));
            }
            files.push(file);
        }
        files.retain(|file| file.is_file());
        read.extend(files.iter().cloned());
        let granted: Vec<PathBuf> = spec
            .read
            .iter()
            .flatten()
            .flat_map(|path| expand(path, &language.folder))
            .collect();
        let stamps: Vec<String> = files
            .iter()
            .chain(&granted)
            .map(|file| stamp(file))
            .collect();
        read.extend(granted);

        let mut path = OsString::new();
        for folder in found.iter().filter_map(|(_, program)| program.parent()) {
            path.extend([folder.as_os_str(), ":".as_ref()]);
        }
        path.push(SYSTEM_PATH);
        let mut env = vec![("PATH".into(), path), ("LANG".into(), "C.UTF-8".into())];
        for (name, value) in spec.env.iter().flatten() {
            let is_path = value.starts_with("~/") || value.starts_with("{course}");
            env.retain(|(known, _)| known != name.as_str());
            env.push((
                name.into(),
                if is_path {
                    resolve(value, &language.folder).into()
                } else {
                    value.into()
                },
            ));
        }
        let mut programs = programs.into_iter();
        Ok(Toolchain {
            builder: programs.next().flatten(),
            runner: programs.next().flatten(),
            server: programs.next().flatten(),
            identity: Key::new("toolchain").with_fields((spec, stamps)).hex(),
            read,
            env,
        })
    }
}

fn stamp(file: &Path) -> String {
    let facts = file
        .metadata()
        .map(|facts| (facts.len(), facts.mtime(), facts.mtime_nsec(), facts.ino()));
    format!("{} {:?}", file.display(), facts.ok())
}

fn resolve(path: &str, course: &Path) -> PathBuf {
    match (path.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => course.join(
            path.strip_prefix("{course}")
                .map_or(path, |rest| rest.trim_start_matches('/')),
        ),
    }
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

fn is_executable(path: &Path) -> bool {
    path.metadata()
        .is_ok_and(|facts| facts.is_file() && facts.permissions().mode() & 0o111 != 0)
}

fn on_path(name: &str) -> Vec<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_else(|| SYSTEM_PATH.into());
    let candidates = std::env::split_paths(&path).map(|folder| folder.join(name));
    candidates
        .filter(|file| file.is_absolute() && is_executable(file))
        .collect()
}

fn find(name: &str, course: &Path, cache: &Cache) -> Option<PathBuf> {
    if name.contains('/') {
        return Some(resolve(name, course)).filter(|file| is_executable(file));
    }
    on_path(name)
        .into_iter()
        .find_map(|file| match manager_of(&file) {
            Some((manager, home)) => ask_manager(&manager, &home, name, cache),
            None => Some(file),
        })
}

/// The version manager that `file` is a shim of, and the folder of its settings.
fn manager_of(file: &Path) -> Option<(PathBuf, PathBuf)> {
    let folder = file.parent()?;
    let rustup = folder.join("rustup");
    let same = |a: fs::Metadata, b: fs::Metadata| (a.dev(), a.ino()) == (b.dev(), b.ino());
    if rustup
        .metadata()
        .ok()
        .zip(file.metadata().ok())
        .is_some_and(|(a, b)| same(a, b))
    {
        let home = std::env::var_os("RUSTUP_HOME")
            .map_or_else(|| resolve("~/.rustup", folder), PathBuf::from);
        return Some((rustup, home));
    }
    let home = folder.parent().filter(|_| folder.ends_with("shims"))?;
    let name = home.file_name()?.to_str()?.trim_start_matches('.');
    let own_copy = home.join("bin").join(name);
    let manager = on_path(name)
        .into_iter()
        .chain([own_copy])
        .find(|manager| is_executable(manager))?;
    MANAGERS.contains(&name).then(|| (manager, home.to_owned()))
}

/// Asking can take a tenth of a second, so the answer is kept until the manager's settings change.
fn ask_manager(manager: &Path, home: &Path, name: &str, cache: &Cache) -> Option<PathBuf> {
    let chooses_version = |variable: &str| {
        ["_VERSION", "_TOOLCHAIN"]
            .iter()
            .any(|end| variable.ends_with(end))
    };
    let chosen: Vec<_> = std::env::vars_os()
        .filter(|(variable, _)| {
            variable == "PATH" || variable.to_str().is_some_and(chooses_version)
        })
        .collect();
    let settings = [
        "version",
        "settings.toml",
        "~/.tool-versions",
        "~/.config/mise/config.toml",
    ];
    let stamps = settings.map(|file| stamp(&resolve(file, home)));
    let key = Key::new("shim").with_fields((manager, name, chosen, stamps));
    if let Some(program) = cache
        .get_json::<PathBuf>(&key)
        .filter(|program| is_executable(program))
    {
        return Some(program);
    }
    // Asked from the root, as a file in a course could otherwise choose what runs outside the sandbox.
    let asked = Command::new(manager)
        .args(["which", name])
        .current_dir("/")
        .stdin(Stdio::null())
        .output()
        .ok()?;
    let program = PathBuf::from(String::from_utf8_lossy(&asked.stdout).trim());
    is_executable(&program)
        .then(|| cache.put_json(&key, &program))
        .map(|()| program)
}

/// The program, each link on the way to it, and the same for the interpreter on its `#!` line.
fn chain(program: &Path, cache: &Cache) -> Vec<PathBuf> {
    let links = |start: &Path| -> Vec<PathBuf> {
        let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
        std::iter::successors(Some(start.to_owned()), follow)
            .take(16)
            .collect()
    };
    let mut start = Vec::new();
    let _ = fs::File::open(program).and_then(|file| file.take(256).read_to_end(&mut start));
    let start = String::from_utf8_lossy(&start);
    let line = start
        .strip_prefix("#!")
        .and_then(|rest| rest.lines().next())
        .unwrap_or_default();
    let interpreter = line
        .split_whitespace()
        .find(|word| !word.ends_with("/env") && !word.starts_with('-'));
    let interpreter = interpreter.and_then(|name| find(name, Path::new("/"), cache));
    links(program)
        .into_iter()
        .chain(interpreter.iter().flat_map(|file| links(file)))
        .collect()
}

/// What belongs to the installation whose `bin` holds `file`: never the home folder or the user's data.
fn installation(file: &Path) -> Vec<PathBuf> {
    let bin = file
        .parent()
        .and_then(|folder| folder.canonicalize().ok())
        .filter(|folder| folder.ends_with("bin"));
    let home = std::env::home_dir().and_then(|home| home.canonicalize().ok());
    let Some(prefix) = bin
        .as_deref()
        .and_then(Path::parent)
        .filter(|&prefix| Some(prefix) != home.as_deref())
    else {
        return Vec::new();
    };
    let parts = INSTALLATION
        .iter()
        .filter(|&&part| part != "share" || !prefix.ends_with(".local"));
    parts.map(|part| prefix.join(part)).collect()
}
