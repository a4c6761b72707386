//! Renders the judge's records.

pub mod bench;
pub mod board;
pub mod bytes;
pub mod changes;
pub mod duel;
mod edit;
pub mod escape;
pub mod failure;
pub mod hex;
pub mod json;
mod junit;
mod sections;
pub mod table;
mod text;
mod words;

use anyhow::Result;

use crate::judge::entry::Entry;
use crate::judge::record::Record;

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Csv,
    Junit,
    Markdown,
}

/// The records of one command, and the faults that kept others from being made.
#[derive(Default)]
pub struct Report {
    pub records: Vec<Record>,
    pub errors: Vec<String>,
    /// Shown above the table in the text format.
    pub preface: String,
    pub shard: Option<json::Shard>,
}

impl Report {
    /// Notes an error, once, so that one bad file does not cost the others their results.
    pub fn keep<T>(&mut self, result: Result<T>) -> Option<T> {
        let message = match result {
            Ok(value) => return Some(value),
            Err(error) => format!("{error:#}"),
        };
        if !self.errors.contains(&message) {
            self.errors.push(message);
        }
        None
    }

    /// As [`Report::keep`], and notes a claim that cannot be checked.
    pub fn keep_entry(&mut self, entry: Result<Entry>) -> Option<Entry> {
        let entry = self.keep(entry)?;
        let posted = entry.posted.as_ref();
        let unchecked =
            posted.and_then(|posted| Some((&posted.source.place, posted.uncheckable()?)));
        self.errors.extend(
            unchecked.map(|(place, why)| format!("{}: {place}: {why}", entry.submission.file)),
        );
        Some(entry)
    }

    /// Text holds colours, which the writer strips where they are not wanted.
    pub fn render(&self, format: Format) -> Result<String> {
        match format {
            Format::Text => Ok(self.preface.clone() + &text::render(&self.records)),
            Format::Markdown => Ok(text::markdown(&self.records)),
            Format::Json => json::render(self),
            Format::Csv => csv_table(self).csv(),
            Format::Junit => Ok(junit::render(self)),
        }
    }
}

fn csv_table(
    Report {
        records, errors, ..
    }: &Report,
) -> table::Table {
    let mut table = table::Table::new([
        "file",
        "task",
        "language",
        "bytes",
        "chars",
        "score",
        "verdict",
        "cases",
        "points",
        "claimed",
        "uncounted",
        "message",
    ]);
    for record in records {
        let judgement = record.judgement.as_ref();
        table.push([
            record.label(),
            table::or_blank(record.task.as_ref()),
            table::or_blank(record.language.as_ref()),
            record.size.bytes.to_string(),
            record.size.chars.to_string(),
            record.size.score.to_string(),
            table::or_blank(record.verdict()),
            table::or_blank(judgement.map(|judgement| judgement.cases)),
            table::or_blank(judgement.and_then(|judgement| judgement.points)),
            table::or_blank(record.claimed),
            record.size.uncounted.join(", "),
            table::or_blank(
                judgement.and_then(|judgement| judgement.message.as_deref()?.lines().next()),
            ),
        ]);
    }
    // So that a file which could not be judged does not just vanish from a class's marks.
    for error in errors {
        let mut row = vec![""; 12];
        row[0] = error.split_once(": ").map_or("", |(file, _)| file);
        row[11] = error;
        table.push(row);
    }
    table
}
