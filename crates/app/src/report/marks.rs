//! The report of `golf mark`: a row for each student.

use anyhow::Result;

use super::format::Format;
use super::phrases::{abbreviated_list, pluralize};
use super::table::{Table, or_blank};
use super::{json, scores};
use crate::fault::Faults;
use crate::mark::StudentResult;
use golf_model::points::Points;
use golf_model::task::Task;

/// Renders the students' results as one table, or as JSON.
pub fn render(
    task: &Task,
    rows: &[StudentResult],
    faults: &Faults,
    format: Format,
) -> Result<String> {
    Ok(match format {
        Format::Json => json::document(rows, serde_json::json!({"task": task.name}), faults)?,
        // Without the byte order mark, Excel reads the file in a legacy code page.
        Format::Csv => format!("\u{feff}{}", table(task, rows, true).csv()?),
        Format::Markdown => table(task, rows, false).markdown() + &summary(rows),
        _ => table(task, rows, false).text() + &summary(rows),
    })
}

/// Builds the table. The full one, for spreadsheets, has more columns than the one for reading.
fn table(task: &Task, rows: &[StudentResult], is_full: bool) -> Table {
    let parts = &task.spec.hand_in.parts;
    let heading = ["student", "id", "late", "points", "max_points"].into_iter();
    let heading = heading.chain(parts.iter().map(|part| &*part.name));
    let rest = [
        "verdict",
        "cases",
        "bytes",
        "language",
        "file",
        "message",
        "other_files",
    ];
    let mut table = Table::new(heading.chain(rest));
    for row in rows {
        let detail = |text: String| if is_full { text } else { String::new() };
        let opening = [
            row.student.name.clone(),
            detail(or_blank(row.student.id.as_ref())),
            or_blank(row.student.late.then_some("late")),
            or_blank(row.points),
            detail(row.max_points.to_string()),
        ];
        let points = (0..parts.len()).map(|at| or_blank(row.parts.get(at).map(|it| it.points)));
        let other_files = (!is_full && !row.other_files.is_empty())
            .then(|| format!(" (+{})", row.other_files.len()));
        let rest = [
            or_blank(row.verdict),
            or_blank(row.cases),
            or_blank(row.size.as_ref().map(|size| match is_full {
                true => size.score.to_string(),
                false => scores::score(size),
            })),
            detail(or_blank(row.language.as_ref())),
            or_blank(row.file.as_ref()) + &or_blank(other_files),
            or_blank(row.message.as_ref()),
            detail(abbreviated_list(&row.other_files)),
        ];
        table.push(opening.into_iter().chain(points).chain(rest));
    }
    table
}

fn summary(rows: &[StudentResult]) -> String {
    let most = rows.first().map_or(Points::ZERO, |row| row.max_points);
    let mut points: Vec<_> = rows.iter().map(|row| row.points).collect();
    points.sort_by(|a, b| b.cmp(a));
    let share = |same: &[Option<Points>]| match same[0] {
        Some(points) => format!("{} with {points} of {most}", same.len()),
        None => format!("{} not marked", same.len()),
    };
    let shares: Vec<_> = points.chunk_by(PartialEq::eq).map(share).collect();
    let mut text = format!(
        "\n{}: {}\n",
        pluralize(rows.len(), "student"),
        shares.join(", ")
    );
    if rows.iter().any(|row| !row.other_files.is_empty()) {
        text += "(+N): other files; the best program counts, and CSV, JSON and --feedback say what became of the rest\n";
    }
    text
}
