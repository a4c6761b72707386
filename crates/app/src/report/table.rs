//! A table that escapes its cells for a terminal, Markdown, HTML or CSV.

use anstyle::Style;
use anyhow::Result;
use maud::{Markup, html};
use unicode_width::UnicodeWidthStr;

use super::escape;

/// A text with its style in a terminal.
#[derive(Clone, Default)]
pub struct Cell {
    pub(crate) text: String,
    pub(crate) style: Style,
}

impl<T: Into<String>> From<T> for Cell {
    fn from(text: T) -> Cell {
        Cell {
            text: text.into(),
            style: Style::new(),
        }
    }
}

/// The value as text, or an empty cell.
pub fn or_blank(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// The first row is the heading.
pub struct Table(Vec<Vec<Cell>>);

impl Table {
    /// A table that has only its heading.
    pub fn new(heading: impl IntoIterator<Item = impl Into<String>>) -> Table {
        let bold = |text: String| Cell {
            text,
            style: Style::new().bold(),
        };
        Table(vec![
            heading.into_iter().map(Into::into).map(bold).collect(),
        ])
    }

    /// Adds a row. Missing cells are empty.
    pub fn push(&mut self, row: impl IntoIterator<Item = impl Into<Cell>>) {
        let mut row: Vec<Cell> = row.into_iter().map(Into::into).collect();
        row.resize(self.0[0].len(), Cell::default());
        self.0.push(row);
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.len() == 1
    }

    /// Returns the index of each column that is not empty, and whether the column is numeric.
    fn columns(&self) -> Vec<(usize, bool)> {
        let describe = |column: usize| {
            let texts = self.0[1..].iter().map(|row| &row[column].text);
            let mut filled = texts.filter(|text| !text.is_empty()).peekable();
            filled.peek()?;
            let is_number = |text: &String| {
                text.trim_start_matches(['-', '+'])
                    .starts_with(|c: char| c.is_ascii_digit())
            };
            Some((column, column > 0 && filled.all(is_number)))
        };
        (0..self.0[0].len()).filter_map(describe).collect()
    }

    pub(crate) fn text(&self) -> String {
        let mut lines = vec![String::new(); self.0.len()];
        for (column, numeric) in self.columns() {
            let cells = self.0.iter().map(|row| &row[column]);
            let texts: Vec<_> = cells.map(|cell| escape::visible(&cell.text)).collect();
            let width = texts.iter().map(|text| text.width()).max().unwrap_or(0);
            for ((line, text), row) in lines.iter_mut().zip(&texts).zip(&self.0) {
                let (padding, style) = (" ".repeat(width - text.width()), row[column].style);
                let style = if text.is_empty() { Style::new() } else { style };
                *line += &match numeric {
                    true => format!("{padding}{style}{text}{style:#}  "),
                    false => format!("{style}{text}{style:#}{padding}  "),
                };
            }
        }
        lines
            .iter()
            .map(|line| format!("{}\n", line.trim_end()))
            .collect()
    }

    pub(crate) fn markdown(&self) -> String {
        let columns = self.columns();
        let line = |cell: &dyn Fn(&(usize, bool)) -> String| {
            let cells: Vec<_> = columns.iter().map(cell).collect();
            format!("| {} |\n", cells.join(" | "))
        };
        let row = |row: &Vec<Cell>| line(&|&(column, _)| escape::markdown(&row[column].text));
        let mut text = row(&self.0[0]);
        text += &line(&|&(_, numeric)| if numeric { "--:" } else { "---" }.to_owned());
        text.extend(self.0[1..].iter().map(row));
        text
    }

    pub(crate) fn markup(&self) -> Markup {
        let columns = self.columns();
        let text = |row: &[Cell], column: usize| escape::visible(&row[column].text);
        html! {
            div.scroll { table.stacking {
                thead { tr { @for &(column, numeric) in &columns { th.number[numeric] { (text(&self.0[0], column)) } } } }
                tbody { @for row in &self.0[1..] {
                    tr { @for &(column, numeric) in &columns { td.number[numeric] data-label=(text(&self.0[0], column)) { (text(row, column)) } } }
                } }
            } }
        }
    }

    /// Unlike the other formats, CSV includes empty columns, so that scripts can rely on them.
    pub fn csv(&self) -> Result<String> {
        let mut text = Vec::new();
        for row in &self.0 {
            // Some spreadsheets split at these too, and could find a formula in the rest of an unquoted cell.
            let style = match row.iter().any(|cell| cell.text.contains([';', '\t'])) {
                true => csv::QuoteStyle::NonNumeric,
                false => csv::QuoteStyle::Necessary,
            };
            let mut writer = csv::WriterBuilder::new()
                .quote_style(style)
                .from_writer(&mut text);
            writer.write_record(row.iter().map(|cell| escape::spreadsheet(&cell.text)))?;
            writer.flush()?;
        }
        Ok(String::from_utf8(text)?)
    }
}
