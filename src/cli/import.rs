//! `golf import`: plans an import, writes it into the course, and prints what was written.

use std::fs::File;
use std::io::{self, BufRead, BufReader, IsTerminal};
use std::path::Path;

use anyhow::Result;

use super::context::{Context, Globals};
use super::output;
use super::status::Status;
use golf_app::report::{case_table, escape};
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
    // Ctrl-C must still end the process while it waits for standard input.
    let is_typed = request.source == Path::new("-");
    let stop = if is_typed {
        golf_sandbox::CancelToken::new()
    } else {
        super::signals::stop_on_interrupt()
    };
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
    let lines = |prefix: &str, texts: &[String]| {
        String::from_iter(
            texts
                .iter()
                .map(|text| escape::visible(&format!("{prefix}{text}")) + "\n"),
        )
    };
    if let Some((kind, cases)) = &plan.preview {
        output::emit(&(case_table::imported(cases, *kind) + "\n"))?;
    }
    let notes = lines("note: ", &plan.notes);
    let is_unsure = !plan.doubts.is_empty();
    if is_unsure {
        output::emit(&(notes.clone() + &lines("unsure: ", &plan.doubts)))?;
        if !request.yes && !is_confirmed(request)? {
            output::error(
                "nothing was imported; if the table is right, run it again with --yes. If not, correct the source, or import with --yes and edit cases.txt",
            );
            return Ok(Status::Unexpected);
        }
    }
    let stop = super::signals::stop_on_interrupt();
    save::make_folder(&root)?;
    plan.write(&root, &stop)?;
    save::make_folder(&root.join("tasks"))?;

    let place = if root == Path::new(".") {
        String::new()
    } else {
        root.join("").display().to_string()
    };
    output::emit(&lines(&format!("wrote {place}"), &plan.summary))?;
    output::emit(if is_unsure { "" } else { &notes })?;
    Ok(Status::AsExpected)
}

/// Asks whether to go on. Without a terminal the answer is no.
fn is_confirmed(request: &ImportArgs) -> Result<bool> {
    // If the challenge came through a pipe, the answer has to come from the terminal itself.
    let terminal = match request.source == Path::new("-") && io::stderr().is_terminal() {
        _ if io::stdin().is_terminal() => File::open("/dev/stdin"),
        true => File::open("/dev/tty"),
        false => return Ok(false),
    };
    let Ok(terminal) = terminal else {
        return Ok(false);
    };
    super::signals::exit_on_interrupt();
    eprint!("Import these cases? [y/N] ");
    let mut answer = String::new();
    BufReader::new(terminal).read_line(&mut answer)?;
    Ok(["y", "yes"].contains(&answer.trim().to_lowercase().as_str()))
}
