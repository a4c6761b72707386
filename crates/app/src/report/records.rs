//! The report of `verify`, `count` and `merge`: a record for each submission.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::format::Format;
use super::json::{self, Envelope, Shard};
use super::table::{Table, or_blank};
use super::{junit, text};
use crate::fault::{Fault, Faults};
use golf_model::node::{FileNode, SizeLimit, natural_order};

use golf_engine::record::Record;

const REPORT_LIMIT: SizeLimit = SizeLimit {
    what: "a report",
    mebibytes: 256,
};

/// The results of one command, and the faults that left other files without a result.
#[derive(Default)]
pub struct Report {
    /// One record for each submission.
    pub records: Vec<Record>,
    /// The errors that left files without a record.
    pub faults: Faults,
    /// Text that is shown above the table in the text format.
    pub preface: String,
    /// The part of the run that this report covers, if the run was split.
    pub shard: Option<Shard>,
}

/// The fields that this report adds to the JSON envelope.
#[derive(Serialize, Deserialize)]
struct ShardField {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    shard: Option<Shard>,
}

impl Report {
    /// Whether any submission has an unexpected verdict or a false claim.
    pub fn is_unexpected(&self) -> bool {
        self.records.iter().any(Record::is_unexpected)
    }

    /// Renders the report. The text format contains ANSI colours.
    pub fn render(&self, format: Format) -> Result<String> {
        match format {
            Format::Markdown => Ok(text::markdown(&self.records)),
            Format::Json => json::document(
                &self.records,
                ShardField { shard: self.shard },
                &self.faults,
            ),
            Format::Csv => self.csv_table().csv(),
            Format::Junit => junit::render(&self.records, &self.faults),
            _ => Ok(self.preface.clone() + &text::render(&self.records)),
        }
    }

    /// Joins JSON reports. If they are shards, they must make up exactly one run.
    pub fn merge(files: impl IntoIterator<Item = FileNode>) -> Result<Report> {
        let (mut merged, mut shards) = (Report::default(), Vec::<Shard>::new());
        for file in files {
            let text = golf_model::text::read(&file, REPORT_LIMIT)?;
            let report: Envelope<Vec<Record>, ShardField> =
                json::parse(&text).with_context(|| file.to_string())?;
            if let Some(shard @ Shard { index, of }) = report.more.shard {
                ensure!(
                    !shards.contains(&shard),
                    "{file}: shard {index}/{of} is given twice"
                );
                ensure!(
                    shards.iter().all(|other| other.of == of),
                    "{file}: shard {index}/{of} is of another split"
                );
                shards.push(shard);
            }
            merged.records.extend(report.results);
            let faults = report.errors.into_iter().map(stored_fault);
            merged.faults.0.extend(faults);
        }
        let of = shards.first().map_or(0, |shard| shard.of);
        if let Some(missing) = (1..=of).find(|&index| shards.iter().all(|it| it.index != index)) {
            bail!("shard {missing}/{of} is missing, so the report would be incomplete");
        }
        ensure!(
            !merged.records.is_empty() || !merged.faults.is_empty(),
            "the reports hold no results"
        );
        merged
            .records
            .sort_by(|a, b| natural_order(&a.file, &b.file));
        Ok(merged)
    }

    fn csv_table(&self) -> Table {
        let heading =
            "file,task,language,bytes,chars,score,verdict,cases,points,claimed,uncounted,message";
        let mut table = Table::new(heading.split(','));
        for record in &self.records {
            let judgement = record.judgement.as_ref();
            table.push([
                record.label(),
                or_blank(record.task.as_ref()),
                or_blank(record.language.as_ref()),
                record.size.bytes.to_string(),
                record.size.chars.to_string(),
                record.size.score.to_string(),
                or_blank(record.verdict()),
                or_blank(judgement.map(|judgement| judgement.cases)),
                or_blank(judgement.and_then(|judgement| judgement.points)),
                or_blank(record.claimed),
                record.size.uncounted.join(", "),
                or_blank(judgement.and_then(|it| it.message.as_deref()?.lines().next())),
            ]);
        }
        // A file that could not be judged gets a row too, so that it is not overlooked.
        for Fault { file, cause } in &self.faults.0 {
            table.push(heading.split(',').map(|column| match column {
                "file" => file.as_deref().unwrap_or_default(),
                "message" => cause,
                _ => "",
            }));
        }
        table
    }
}

/// Rebuilds a fault from its message, which is all that JSON stores. The file is known only if the message starts with
/// it.
fn stored_fault(cause: String) -> Fault {
    let opening = cause.trim_start_matches("cannot read ").split_once(": ");
    let file = opening.map(|(file, _)| file.to_owned());
    let file = file.filter(|file| Path::new(file).extension().is_some());
    Fault { file, cause }
}
