//! Computes the paths that a confined program may read.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// The system's programs and libraries, and the few configuration files that they need to start.
pub const SYSTEM_PATHS: &[&str] = &[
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

/// The canonical paths that cover everything in `wanted` except the `hidden` paths.
///
/// Landlock has no deny rules, so a folder that contains a hidden path is replaced by its other entries.
pub(crate) fn readable_paths(wanted: &[impl AsRef<Path>], hidden: &[PathBuf]) -> Vec<PathBuf> {
    let canonical = wanted
        .iter()
        .filter_map(|path| path.as_ref().canonicalize().ok());
    without_hidden(&Vec::from_iter(canonical), hidden)
}

/// Like [`readable_paths`], for paths that are canonical already.
pub(crate) fn without_hidden(wanted: &[PathBuf], hidden: &[PathBuf]) -> Vec<PathBuf> {
    let hidden = &hidden.iter().map(PathBuf::as_path).collect();
    let mut granted = Vec::new();
    for path in wanted {
        add(path, hidden, &mut granted);
    }
    granted.sort();
    granted.dedup();
    granted
}

fn add(path: &Path, hidden: &BTreeSet<&Path>, granted: &mut Vec<PathBuf>) {
    // In sorted order, a path comes directly before the paths inside it.
    match hidden.range(path..).next() {
        Some(&secret) if secret == path => return,
        Some(secret) if secret.starts_with(path) => {}
        _ => return granted.push(path.to_owned()),
    }
    for entry in path.read_dir().into_iter().flatten().flatten() {
        if entry.file_type().is_ok_and(|kind| !kind.is_symlink()) {
            add(&entry.path(), hidden, granted);
        }
    }
}
