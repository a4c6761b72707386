//! `golf new`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

use super::{Status, output};
use crate::course::task::InputKind;
use crate::course::{Course, relative_to_working_folder};
use crate::report::escape;

/// The files of a small working task of each kind, with `TASK` for its name.
const TEMPLATES: &str = include_str!("new.toml");

#[derive(clap::Args)]
pub struct Args {
    /// The new task's name
    task: String,
    /// What its cases hold
    #[arg(long, value_enum, default_value_t)]
    input: InputKind,
}

pub fn run(course: Option<PathBuf>, args: &Args) -> Result<Status> {
    let name = &args.task;
    let is_plain = name
        .chars()
        .all(|c| c.is_alphanumeric() || "-_".contains(c))
        && name.starts_with(char::is_alphanumeric);
    ensure!(
        is_plain,
        "`{name}` cannot be a task's name: use letters, digits, `-` and `_`"
    );
    let root = match course {
        Some(folder) => folder,
        None => Course::open(None)?
            .root
            .as_deref()
            .map(relative_to_working_folder)
            .unwrap_or_default(),
    };
    let kind = args
        .input
        .to_possible_value()
        .context("no such kind of input")?;
    let mut templates: std::collections::BTreeMap<String, toml::Table> = toml::from_str(TEMPLATES)?;
    let template = templates
        .remove(kind.get_name())
        .context("no template for this kind of input")?;
    let place = |path: &str| {
        root.strip_prefix(".")
            .unwrap_or(&root)
            .join(path.replace("TASK", name))
    };
    let files: Vec<(PathBuf, String)> = template
        .iter()
        .map(|(path, text)| {
            (
                place(path),
                text.as_str().unwrap_or_default().replace("TASK", name),
            )
        })
        .collect();
    for path in [place("tasks/TASK")]
        .iter()
        .chain(files.iter().map(|(path, _)| path))
    {
        ensure!(
            path.symlink_metadata().is_err(),
            "{} exists already; nothing was written",
            path.display()
        );
    }
    let mut listing = String::new();
    for (path, text) in &files {
        let folder = path.parent().unwrap_or(Path::new("."));
        std::fs::create_dir_all(folder)
            .with_context(|| format!("cannot make {}", folder.display()))?;
        output::write_file(path, text.as_bytes())?;
        listing += &format!("wrote {}\n", path.display());
    }
    listing +=
        "\nThis is a working example. Judge it with `golf verify`, then make it your own task.\n";
    output::emit(&escape::visible_lines(&listing), None)?;
    Ok(Status::AsExpected)
}
