//! Tables with a row for every case: those that `golf import` has read, and those that `verify --all` has run.

use unicode_width::UnicodeWidthStr;

use super::escape::visible;
use golf_engine::record::Record;
use golf_model::case_list::{ListedCase, on_one_line};
use golf_model::task::InputKind;
use golf_model::value::Value;

/// A longer cell is shown in full, but does not widen the other rows.
const MAX_COLUMN_WIDTH: usize = 48;

/// The line, the input and the output of each imported case.
pub fn imported(cases: &[ListedCase], kind: InputKind) -> String {
    let cell = |values: &[Value]| match values {
        [Value::Text(text)] if text.contains('\n') => text.clone(),
        _ => on_one_line(values, kind),
    };
    let row = |case: &ListedCase| {
        vec![
            case.line.to_string(),
            cell(&case.input),
            cell(std::slice::from_ref(&case.output)),
        ]
    };
    table(&["line", "input", "output"], cases.iter().map(row))
}

/// The input, the expected output, the result and the verdict of each case, if the record has them.
pub(crate) fn judged(record: &Record) -> Option<String> {
    let rows = record.all_cases.iter().map(|case| {
        let texts = [&case.texts.input, &case.texts.expected, &case.texts.got];
        let texts = texts.map(|text| text.strip_suffix('\n').unwrap_or(text).to_owned());
        [&[case.verdict.to_string()][..], &texts].concat()
    });
    let table = table(&["verdict", "input", "expected", "got"], rows);
    (!record.all_cases.is_empty()).then(|| format!("{}\n{table}", visible(&record.label())))
}

/// A cell of several lines takes several rows, with a bar to show where its lines start.
fn table(heading: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let lines_of = |cell: &String| match cell.contains('\n') {
        true => Vec::from_iter(cell.split('\n').map(|line| format!("| {}", visible(line)))),
        false => vec![visible(cell)],
    };
    let mut lines = vec![Vec::from_iter(heading.iter().map(|it| it.to_string()))];
    for row in rows {
        let cells = Vec::from_iter(row.iter().map(lines_of));
        for at in 0..cells.iter().map(Vec::len).max().unwrap_or(0) {
            lines.push(
                cells
                    .iter()
                    .map(|it| it.get(at).cloned().unwrap_or_default())
                    .collect(),
            );
        }
    }
    let width = |at: usize| {
        lines
            .iter()
            .map(|line| line[at].width())
            .filter(|&it| it <= MAX_COLUMN_WIDTH)
            .max()
    };
    let widths = Vec::from_iter((0..heading.len()).filter_map(width));
    let render = |line: &Vec<String>| {
        let padded = |(cell, width): (&String, &usize)| {
            cell.clone() + &" ".repeat(width.saturating_sub(cell.width()) + 2)
        };
        String::from_iter(line.iter().zip(&widths).map(padded))
            .trim_end()
            .to_owned()
            + "\n"
    };
    lines.iter().map(render).collect()
}
