//! A short Markdown page for each student.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::escape::{markdown, visible_lines};
use super::words::some_of;
use crate::mark::{Row, Slip};
use golf_model::save;
use golf_model::task::Task;

const MOST_LINES: usize = 30;
const MOST_WIDTH: usize = 300;
/// In characters, so that even the widest fit the 255 bytes of a file's name.
const LONGEST_NAME: usize = 60;

/// Gives back the files that were left as they are, because someone has written in them.
pub fn write(folder: &Path, task: &Task, rows: &[Row]) -> Result<Vec<PathBuf>> {
    let (mut taken, mut spared) = (HashSet::new(), Vec::new());
    for row in rows {
        let file = folder.join(file_name(&row.student.name, &mut taken));
        match file.symlink_metadata().is_err() || is_untouched(&file) {
            true => save::replace(&file, sealed(&page(task, row)).as_bytes())?,
            false => spared.push(file),
        }
    }
    Ok(spared)
}

fn file_name(student: &str, taken: &mut HashSet<String>) -> String {
    let safe = |it: char| {
        if it.is_alphanumeric() || " -.()".contains(it) {
            it
        } else {
            '_'
        }
    };
    let stem: String = student.chars().take(LONGEST_NAME).map(safe).collect();
    let stem = match stem.starts_with(char::is_alphanumeric) {
        true => stem,
        false => format!("_{stem}"),
    };
    let copies = (2..).map(|copy| format!("{stem} {copy}.md"));
    let mut names = [format!("{stem}.md")].into_iter().chain(copies);
    names
        .find(|name| taken.insert(name.to_lowercase()))
        .unwrap_or_default()
}

/// The last line lets a later run tell its own page from one that the teacher has added to.
fn sealed(page: &str) -> String {
    format!(
        "{page}\n<!-- golf mark {:.12} -->\n",
        blake3::hash(page.as_bytes()).to_hex()
    )
}

fn is_untouched(file: &Path) -> bool {
    let text = file.is_file().then(|| std::fs::read_to_string(file).ok());
    let text = text.flatten().unwrap_or_default();
    (text.rsplit_once("\n<!--")).is_some_and(|(page, _)| sealed(page) == text)
}

fn page(task: &Task, row: &Row) -> String {
    let mut page = format!(
        "# {}: {}\n\n",
        markdown(&row.student.name),
        markdown(&task.name)
    );
    if let Some(points) = row.points {
        page += &format!("**{points} of {} points**\n\n", row.max_points);
    }
    let parts = row
        .parts
        .iter()
        .map(|it| format!("{}: {} of {}", it.name, it.points, it.max_points));
    let facts = [
        row.file.as_ref().map(|file| format!("marked: {file}")),
        (row.cases.filter(|_| row.slips.is_empty()))
            .map(|cases| format!("right on all {cases} cases")),
        row.points.map_or(Some("not marked yet".into()), |_| {
            row.message.clone().filter(|_| row.slips.is_empty())
        }),
        (!row.others.is_empty()).then(|| format!("other files: {}", some_of(&row.others))),
    ];
    let facts = parts.chain(facts.into_iter().flatten());
    page.extend(facts.map(|fact| format!("- {}\n", markdown(&fact))));
    page.extend(row.slips.iter().map(section));
    page
}

fn section(slip: &Slip) -> String {
    let part = slip
        .part
        .as_ref()
        .map(|part| format!("{}: ", markdown(part)));
    let mut text = format!("\n## {}{}\n", part.unwrap_or_default(), slip.verdict);
    text.extend(slip.hints.iter().map(|hint| format!("\nHint: {hint}\n")));
    text += &block("What went wrong", &slip.message);
    if let Some(failure) = &slip.failure {
        text += &block("The smallest failing input that was found", &failure.input);
        text += &block(
            "The program was given it as",
            slip.values.as_deref().unwrap_or_default(),
        );
        text += &block("Expected", &failure.expected);
        text += &block(
            "Just as right",
            slip.also_right.as_deref().unwrap_or_default(),
        );
        text += &block("The program printed", &failure.got);
        text += &block("Its error output", &failure.stderr);
    }
    text
}

/// Indented, as no text can break out of that. Nothing, if there is no text.
fn block(title: &str, text: &str) -> String {
    let clipped = |line: &str| match line.char_indices().nth(MOST_WIDTH) {
        Some((end, _)) => format!("    {}...\n", visible_lines(&line[..end])),
        None => format!("    {}\n", visible_lines(line)),
    };
    let mut lines: Vec<String> = text.split_terminator('\n').map(clipped).collect();
    if lines.len() > MOST_LINES {
        let left_out = MOST_LINES / 2..lines.len() - MOST_LINES / 2;
        lines.splice(
            left_out.clone(),
            [format!("    [{} more lines]\n", left_out.len())],
        );
    }
    match text.trim().is_empty() {
        true => String::new(),
        false => format!("\n{title}:\n\n{}", lines.concat()),
    }
}
