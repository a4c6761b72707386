//! A table of users' text, for a terminal, a Markdown page or a spreadsheet.

use anstyle::Style;
use anyhow::Result;
use maud::{Markup, html};
use unicode_width::UnicodeWidthStr;

use super::escape;

#[derive(Clone, Default)]
pub(crate) struct Cell {
    pub text: String,
    pub style: Style,
}

impl<T: Into<String>> From<T> for Cell {
    fn from(text: T) -> Cell {
        Cell {
            text: text.into(),
            style: Style::new(),
        }
    }
}

pub(crate) fn or_blank(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// The first row is the heading.
pub(crate) struct Table(Vec<Vec<Cell>>);

impl Table {
    pub(crate) fn new(heading: impl IntoIterator<Item = impl Into<String>>) -> Table {
        Table(vec![
            heading
                .into_iter()
                .map(|title| Cell {
                    text: title.into(),
                    style: Style::new().bold(),
                })
                .collect(),
        ])
    }

    pub(crate) fn push(&mut self, row: impl IntoIterator<Item = impl Into<Cell>>) {
        let mut row: Vec<Cell> = row.into_iter().map(Into::into).collect();
        row.resize(self.0[0].len(), Cell::default());
        self.0.push(row);
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.len() == 1
    }

    /// The columns that hold anything, and whether each holds numbers.
    fn columns(&self) -> Vec<(usize, bool)> {
        let describe = |column: usize| {
            let mut filled = self.0[1..]
                .iter()
                .map(|row| &row[column].text)
                .filter(|text| !text.is_empty())
                .peekable();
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
            let texts: Vec<String> = self
                .0
                .iter()
                .map(|row| escape::visible(&row[column].text))
                .collect();
            let width = texts.iter().map(|text| text.width()).max().unwrap_or(0);
            for ((line, text), row) in lines.iter_mut().zip(&texts).zip(&self.0) {
                let (padding, style) = (" ".repeat(width - text.width()), row[column].style);
                let style = if text.is_empty() { Style::new() } else { style };
                let [before, after] = if numeric {
                    [&padding[..], ""]
                } else {
                    ["", &padding[..]]
                };
                line.push_str(&format!("{before}{style}{text}{style:#}{after}  "));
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
            format!(
                "| {} |\n",
                columns.iter().map(cell).collect::<Vec<_>>().join(" | ")
            )
        };
        let mut lines: Vec<String> = self
            .0
            .iter()
            .map(|row| line(&|&(column, _)| escape::markdown(&row[column].text)))
            .collect();
        lines.insert(
            1,
            line(&|&(_, numeric)| if numeric { "--:" } else { "---" }.to_owned()),
        );
        lines.concat()
    }

    pub(crate) fn markup(&self) -> Markup {
        let columns = self.columns();
        let text = |row: &[Cell], column: usize| escape::visible(&row[column].text);
        html! {
            div.scroll { table {
                thead { tr { @for &(column, numeric) in &columns { th.number[numeric] { (text(&self.0[0], column)) } } } }
                tbody { @for row in &self.0[1..] {
                    tr { @for &(column, numeric) in &columns { td.number[numeric] { (text(row, column)) } } }
                } }
            } }
        }
    }

    /// Every column, empty or not, so that scripts can rely on them.
    pub(crate) fn csv(&self) -> Result<String> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        for row in &self.0 {
            writer.write_record(row.iter().map(|cell| escape::spreadsheet(&cell.text)))?;
        }
        Ok(String::from_utf8(writer.into_inner()?)?)
    }
}
