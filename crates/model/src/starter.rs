//! Writes the small working task that `golf new` creates.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::save;
use super::task::InputKind;

/// The files for each kind of input, with `TASK` for the task's name.
const TEMPLATES: &str = include_str!("starter.toml");

/// Writes the task into the course at `root` and returns the new paths. Writes nothing if any of them exists.
pub fn write(root: &Path, name: &str, input: InputKind) -> Result<Vec<PathBuf>> {
    let is_plain = |c: char| c.is_alphanumeric() || "-_".contains(c);
    ensure!(
        name.chars().all(is_plain) && name.starts_with(char::is_alphanumeric),
        "`{name}` cannot be a task's name: use letters, digits, `-` and `_`"
    );
    let templates: BTreeMap<String, BTreeMap<String, String>> = toml::from_str(TEMPLATES)?;
    let template = templates.get(&input.name()).context("no such template")?;
    let root = root.strip_prefix(".").unwrap_or(root);
    let place = |path: &str| root.join(path.replace("TASK", name));
    let paths: Vec<PathBuf> = template.keys().map(|path| place(path)).collect();
    for path in [place("tasks/TASK")].iter().chain(&paths) {
        crate::access::check_links(path)?;
        ensure!(
            path.symlink_metadata().is_err(),
            "{} exists already; nothing was written",
            path.display()
        );
    }
    for (path, text) in paths.iter().zip(template.values()) {
        save::make_folder(path.parent().unwrap_or(root))?;
        save::replace(path, text.replace("TASK", name).as_bytes())?;
    }
    Ok(paths)
}
