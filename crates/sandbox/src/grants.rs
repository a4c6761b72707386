//! Which paths a confined program may read.

use std::path::{Path, PathBuf};

/// Programs and libraries, and the few settings that they cannot start without.
const SYSTEM: &[&str] = &[
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/usr/bin",
    "/usr/sbin",
    "/usr/lib",
    "/usr/lib32",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/include",
    "/usr/share",
    "/usr/local/bin",
    "/usr/local/lib",
    "/usr/local/lib64",
    "/usr/local/libexec",
    "/usr/local/include",
    "/usr/local/share",
    "/nix/store",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/etc/ssl/openssl.cnf",
    "/etc/crypto-policies",
    "/dev/zero",
    "/dev/random",
    "/dev/urandom",
];

pub(crate) fn system_paths() -> Vec<PathBuf> {
    SYSTEM.iter().map(PathBuf::from).collect()
}

/// The real paths that cover `wanted`, without the `hidden` paths inside them.
///
/// Landlock cannot take anything back, so a folder with a hidden path inside is replaced by its other entries.
pub(crate) fn carve(wanted: &[PathBuf], hidden: &[PathBuf]) -> Vec<PathBuf> {
    let mut granted = Vec::new();
    for path in wanted.iter().filter_map(|path| path.canonicalize().ok()) {
        add(&path, hidden, &mut granted);
    }
    granted.sort();
    granted.dedup();
    granted
}

fn add(path: &Path, hidden: &[PathBuf], granted: &mut Vec<PathBuf>) {
    if !hidden.iter().any(|secret| secret.starts_with(path)) {
        return granted.push(path.to_owned());
    }
    if hidden.iter().any(|secret| secret == path) {
        return;
    }
    for entry in path.read_dir().into_iter().flatten().flatten() {
        if entry.file_type().is_ok_and(|kind| !kind.is_symlink()) {
            add(&entry.path(), hidden, granted);
        }
    }
}
