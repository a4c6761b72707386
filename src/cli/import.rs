//! `golf import`

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};

use super::{Context, Status, output};
use crate::course::{Course, relative_to_working_folder};
use crate::import::{Importer, Request};
use crate::language::Languages;
use crate::report::escape;

pub fn run(course_flag: Option<PathBuf>, request: &Request) -> Result<Status> {
    // `--course` may name a folder that is yet to become one.
    let is_course =
        |folder: &Path| folder.join("tasks").is_dir() || folder.join("golf.toml").is_file();
    let Context {
        course, languages, ..
    } = match course_flag.as_deref().is_none_or(is_course) {
        true => Context::open(course_flag.clone())?,
        false => {
            let course = Course::built_in()?;
            Context {
                languages: Languages::load(&course.config)?,
                course,
                course_flag: None,
            }
        }
    };
    let plan = Importer {
        request,
        course: &course,
        languages: &languages,
    }
    .plan()?;
    // A folder that so far has only golf.toml is the course too.
    let configured = Some(course.config.folder.as_path()).filter(|folder| folder.is_absolute());
    let found = course
        .root
        .as_deref()
        .or(configured)
        .map(relative_to_working_folder);
    let root = course_flag.or(found).unwrap_or_else(|| ".".into());
    let make = |folder: &Path| {
        std::fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))
    };
    make(&root)?;
    plan.write(&root)?;
    make(&root.join("tasks"))?;

    let place = if root == Path::new(".") {
        String::new()
    } else {
        root.join("").display().to_string()
    };
    let written = plan
        .summary
        .iter()
        .map(|line| format!("wrote {place}{line}"));
    let lines = written.chain(plan.notes.iter().map(|note| format!("note: {note}")));
    output::emit(
        &lines
            .map(|line| escape::visible(&line) + "\n")
            .collect::<String>(),
        None,
    )?;
    Ok(Status::AsExpected)
}
