//! Writes a short Markdown page of feedback for each student.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::escape::{markdown, visible_lines};
use super::phrases::abbreviated_list;
use super::table::or_blank;
use crate::mark::platform_names::Platform;
use crate::mark::{Mistake, StudentResult};
use golf_model::save;
use golf_model::task::Task;

const MAX_LINES: usize = 30;
const MAX_WIDTH: usize = 300;
/// In characters. Even with four bytes for each, the name fits the limit of 255 bytes.
const MAX_NAME_LENGTH: usize = 48;

/// Writes the pages into `folder`. Returns the pages that were not replaced because someone has edited them.
pub fn write(folder: &Path, task: &Task, rows: &[StudentResult]) -> Result<Vec<PathBuf>> {
    let (mut taken, mut edited) = (HashSet::new(), Vec::new());
    for row in rows {
        let file = folder.join(file_name(row, &mut taken));
        match file.symlink_metadata().is_err() || is_unedited(&file) {
            true => save::replace(&file, with_checksum(&page(task, row)).as_bytes())?,
            false => edited.push(file),
        }
    }
    Ok(edited)
}

fn file_name(row: &StudentResult, taken: &mut HashSet<String>) -> String {
    let safe = |it: char| match it.is_alphanumeric() || " -.()".contains(it) {
        true => it,
        false => '_',
    };
    let stem: String = row
        .student
        .name
        .chars()
        .take(MAX_NAME_LENGTH)
        .map(safe)
        .collect();
    let stem = match stem.starts_with(char::is_alphanumeric) {
        true => stem,
        false => format!("_{stem}"),
    };
    // Moodle splits the name at its underscores, and gives the file to the participant with that id.
    let stem = match (&row.student.id, row.student.platform) {
        (Some(id), Platform::Moodle) => format!(
            "{}_{id:.20}_assignsubmission_file_feedback",
            stem.replace('_', " ").trim()
        ),
        _ => stem,
    };
    let copies = (2..).map(|copy| format!("{stem} {copy}.md"));
    let mut names = [format!("{stem}.md")].into_iter().chain(copies);
    names
        .find(|name| taken.insert(name.to_lowercase()))
        .unwrap_or_default()
}

/// Appends a checksum, by which a later run can tell whether the teacher has edited the page.
fn with_checksum(page: &str) -> String {
    let hash = blake3::hash(page.as_bytes()).to_hex();
    format!("{page}\n<!-- golf mark {hash:.12} -->\n")
}

fn is_unedited(file: &Path) -> bool {
    let text = file.is_file().then(|| std::fs::read_to_string(file).ok());
    let text = text.flatten().unwrap_or_default();
    (text.rsplit_once("\n<!--")).is_some_and(|(page, _)| with_checksum(page) == text)
}

fn page(task: &Task, row: &StudentResult) -> String {
    let (student, task) = (markdown(&row.student.name), markdown(&task.name));
    let mut page = format!("# {student}: {task}\n\n");
    if let Some(points) = row.points {
        page += &format!("**{points} of {} points**\n\n", row.max_points);
    }
    let parts = row
        .parts
        .iter()
        .map(|it| format!("{}: {} of {}", it.name, it.points, it.max_points));
    let facts = [
        row.file.as_ref().map(|file| format!("marked: {file}")),
        (row.cases.filter(|_| row.mistakes.is_empty()))
            .map(|cases| format!("right on all {cases} cases")),
        row.points.map_or(Some("not marked yet".into()), |_| {
            row.message.clone().filter(|_| row.mistakes.is_empty())
        }),
        (!row.other_files.is_empty())
            .then(|| format!("other files: {}", abbreviated_list(&row.other_files))),
    ];
    let facts = parts.chain(facts.into_iter().flatten());
    page.extend(facts.map(|fact| format!("- {}\n", markdown(&fact))));
    page.extend(row.mistakes.iter().map(section));
    page
}

fn section(mistake: &Mistake) -> String {
    let part = mistake.part.as_deref().map(|it| markdown(it) + ": ");
    let mut text = format!("\n## {}{}\n", part.unwrap_or_default(), mistake.verdict);
    text.extend(mistake.hints.iter().map(|hint| format!("\nHint: {hint}\n")));
    text += &block("What went wrong", &mistake.message);
    if let Some(failure) = &mistake.failure {
        text += &block("The smallest failing input that was found", &failure.input);
        text += &block(
            "The program was given it as",
            &or_blank(mistake.values.as_ref()),
        );
        text += &block("Expected", &failure.expected);
        text += &block("Just as right", &or_blank(mistake.also_right.as_ref()));
        text += &block(
            if mistake.is_function {
                "The function gave"
            } else {
                "The program printed"
            },
            &failure.got,
        );
        text += &block("Its error output", &failure.stderr);
    }
    text
}

/// Returns the text as an indented code block, which no content can end early. Returns nothing if the text is blank.
fn block(title: &str, text: &str) -> String {
    let clipped = |line: &str| match line.char_indices().nth(MAX_WIDTH) {
        Some((end, _)) => format!("    {}...\n", visible_lines(&line[..end])),
        None => format!("    {}\n", visible_lines(line)),
    };
    let mut lines: Vec<String> = text.split_terminator('\n').map(clipped).collect();
    if lines.len() > MAX_LINES {
        let left_out = MAX_LINES / 2..lines.len() - MAX_LINES / 2;
        let marker = format!("    [{} more lines]\n", left_out.len());
        lines.splice(left_out, [marker]);
    }
    match text.trim().is_empty() {
        true => String::new(),
        false => format!("\n{title}:\n\n{}", lines.concat()),
    }
}
