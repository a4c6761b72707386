//! The leaderboard in each format.

mod charts;
mod page;
mod tables;
pub mod wording;

use anyhow::Result;
use serde::Serialize;

use super::format::Format;
use super::{html, json};
use crate::board::{Board, Standing};
use crate::fault::Faults;
pub use page::body;

/// Renders the board in one of the formats that `golf board` offers.
pub fn render(board: &Board, faults: &Faults, format: Format) -> Result<String> {
    match format {
        Format::Markdown => Ok(tables::sections(board).markdown()),
        Format::Json => to_json(board, faults),
        Format::Csv => tables::spreadsheet(board).csv(),
        Format::Html => Ok(html::page("Leaderboard", body(board, faults))),
        _ => Ok(tables::sections(board).text()),
    }
}

fn to_json(board: &Board, faults: &Faults) -> Result<String> {
    #[derive(Serialize)]
    struct Row<'a> {
        #[serde(flatten)]
        standing: &'a Standing,
        #[serde(skip_serializing_if = "Option::is_none")]
        was: Option<usize>,
        #[serde(skip_serializing_if = "Option::is_none")]
        saved: Option<i64>,
    }
    let row = |standing| {
        let (was, saved) = wording::was_and_saved(board, standing).unzip();
        Row {
            standing,
            was,
            saved,
        }
    };
    let mut more = serde_json::json!({
        "by": board.by,
        "totals": board.totals(),
        "left_out": board.left_out,
        "unanswered": board.unanswered,
    });
    if let Some(since) = &board.since {
        more["since"] = serde_json::to_value(since)?;
    }
    let rows: Vec<Row> = board.standings.iter().map(row).collect();
    json::document(&rows, more, faults)
}
