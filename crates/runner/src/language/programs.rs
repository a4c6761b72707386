//! Finds a program on this machine, follows its shims and links, and finds the installation that it belongs to.

use std::fs;
use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::command::resolve;
use crate::cache::{Cache, CacheKey};
use golf_model::toolchain_version::VersionRequirement;

pub(crate) const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";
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

/// Where to look for the first word of a command.
pub(crate) struct ProgramSearch<'a> {
    /// An installation that is searched before `PATH`.
    pub prefix: Option<&'a Path>,
    /// The folder of programs inside that installation.
    pub bin: &'a str,
    pub wanted: Option<&'a VersionRequirement>,
    pub course: &'a Path,
    pub cache: &'a Cache,
}

impl ProgramSearch<'_> {
    /// Finds the program for `word`, which is one name or alternatives written as `a|b`.
    pub(crate) fn program(&self, word: &str) -> Option<PathBuf> {
        let names = || word.split('|').filter(|name| !name.contains('/'));
        let find = |name: &str| find(name, self.course, self.cache);
        let installed = (self.prefix.into_iter())
            .flat_map(|prefix| names().map(move |name| prefix.join(self.bin).join(name)))
            .find(|file| is_executable(file));
        let versioned = || {
            let wanted = self.wanted.filter(|_| self.prefix.is_none())?;
            // Systems name parallel versions like `python3.14` and `gcc-12`.
            let stems = names().map(|name| name.trim_end_matches(|c| matches!(c, '0'..='9' | '.')));
            stems
                .flat_map(|stem| [format!("{stem}{wanted}"), format!("{stem}-{wanted}")])
                .find_map(|name| find(&name))
        };
        (installed.or_else(versioned)).or_else(|| word.split('|').find_map(find))
    }
}

/// A fingerprint that changes when the file does. It uses ctime because tools can restore mtime.
pub(crate) fn stamp(file: &Path) -> String {
    let metadata = file.metadata().map(|metadata| {
        (
            metadata.len(),
            metadata.ctime(),
            metadata.ctime_nsec(),
            metadata.ino(),
        )
    });
    format!("{} {:?}", file.display(), metadata.ok())
}

fn is_executable(path: &Path) -> bool {
    which::which(path).is_ok()
}

/// Every program with this name on `PATH`. Relative folders are skipped, because a course could put a program there.
pub fn on_path(name: &str) -> Vec<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_else(|| SYSTEM_PATH.into());
    let found = which::which_in_global(name, Some(path))
        .into_iter()
        .flatten();
    found.filter(|file| file.is_absolute()).collect()
}

/// Finds a program by name or by path. A version manager's shim is replaced by the real program.
pub fn find(name: &str, course: &Path, cache: &Cache) -> Option<PathBuf> {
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
    let inode = |path: &Path| path.metadata().ok().map(|it| (it.dev(), it.ino()));
    if inode(&rustup).is_some_and(|it| Some(it) == inode(file)) {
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

/// Asks a version manager for the real program. This can take 0.1 s, so the answer is cached until its settings change.
fn ask_manager(manager: &Path, home: &Path, name: &str, cache: &Cache) -> Option<PathBuf> {
    let chooses_version = |name: &str| name.ends_with("_VERSION") || name.ends_with("_TOOLCHAIN");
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
    let key = CacheKey::new("shim").with_fields((manager, name, chosen, stamps));
    if let Some(program) = cache
        .get_json::<PathBuf>(&key)
        .filter(|program| is_executable(program))
    {
        return Some(program);
    }
    // Run in `/`, because a file in the course could otherwise choose what runs outside the sandbox.
    let output = Command::new(manager)
        .args(["which", name])
        .current_dir("/")
        .stdin(Stdio::null())
        .output()
        .ok()?;
    let program = PathBuf::from(String::from_utf8_lossy(&output.stdout).trim());
    is_executable(&program)
        .then(|| cache.put_json(&key, &program))
        .map(|()| program)
}

/// The program and every link that it resolves through, followed by the same for the interpreter on its `#!` line.
pub(crate) fn chain(program: &Path, cache: &Cache) -> Vec<PathBuf> {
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

/// The folders of the installation whose `bin` holds `file`. The home folder and the user's data are never included.
pub(crate) fn installation(file: &Path, more: &[String]) -> Vec<PathBuf> {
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
        .into_iter()
        .chain(more.iter().map(String::as_str))
        .filter(|&part| part != "share" || !prefix.ends_with(".local"));
    parts.map(|part| prefix.join(part)).collect()
}
