//! Names the imported files, and skips those that an earlier import has already written.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::plan::ImportPlan;
use golf_model::Course;

/// Converts the title of a hole or a language to the id in the site's URLs.
pub(crate) fn url_id(title: &str) -> Result<String> {
    let spelled = [("><>", "fish"), (" -", "-"), ("#", "-sharp"), ("+", "p")];
    let id = (spelled.iter()).fold(title.to_lowercase(), |id, (from, to)| id.replace(from, to));
    let id = id
        .replace(['!', '(', ')', ',', '’', '?'], "")
        .replace([' ', ';', '–'], "-");
    let is_plain = !id.starts_with('.') && !id.contains(|c: char| c == '/' || c.is_control());
    ensure!(
        is_plain && (1..=200).contains(&id.len()),
        "{title:?} cannot be a file's name"
    );
    Ok(id)
}

/// Adds a file unless the course has an identical one, and returns whether it was added.
pub(crate) fn add_if_new(
    plan: &mut ImportPlan,
    course: &Course,
    path: PathBuf,
    bytes: impl Into<Vec<u8>>,
) -> Result<bool> {
    let bytes = bytes.into();
    let known = course
        .root
        .as_ref()
        .map(|root| root.join(&path))
        .filter(|it| it.is_file());
    let is_new = known.is_none_or(|file| std::fs::read(file).ok().as_ref() != Some(&bytes));
    if is_new {
        plan.add_bytes(path, bytes)?;
    }
    Ok(is_new)
}
