//! `golf import`: plans an import, writes it into the course, and prints what was written.

use std::path::Path;

use anyhow::Result;

use super::context::{Context, Globals};
use super::output;
use super::status::Status;
use golf_app::report::escape;
use golf_import::{ImportArgs, Importer};
use golf_model::{Course, relative_to_working_folder, save};

pub(crate) fn run(globals: &Globals, request: &ImportArgs) -> Result<Status> {
    // `--course` may name a folder that is not a course yet.
    let is_course =
        |folder: &Path| folder.join("tasks").is_dir() || folder.join("golf.toml").is_file();
    let Context {
        course, languages, ..
    } = match globals.course.as_deref().is_none_or(is_course) {
        true => Context::open(globals, &[])?,
        false => Context::of(Course::built_in(&crate::embedded::COURSE)?, globals)?,
    };
    let stop = super::signals::stop_on_interrupt();
    let plan = Importer {
        stop: &stop,
        request,
        course: &course,
        languages: &languages,
    }
    .plan()?;
    // A folder that holds only a `golf.toml` also counts as the course.
    let configured = Some(course.config.folder.as_path()).filter(|folder| folder.is_absolute());
    let found = course
        .root
        .as_deref()
        .or(configured)
        .map(relative_to_working_folder);
    let root = globals
        .course
        .clone()
        .or(found)
        .unwrap_or_else(|| ".".into());
    save::make_folder(&root)?;
    plan.write(&root, &stop)?;
    save::make_folder(&root.join("tasks"))?;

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
    )?;
    Ok(Status::AsExpected)
}
