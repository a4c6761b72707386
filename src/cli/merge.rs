//! `golf merge`

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

use super::Status;
use super::output::Reporting;
use crate::course::node::{Node, SizeLimit, natural_order};
use crate::course::text;
use crate::report::{Report, json};

const REPORT_LIMIT: SizeLimit = SizeLimit {
    what: "a report",
    mebibytes: 256,
};

#[derive(clap::Args)]
pub struct Args {
    /// Reports written with --format json
    #[arg(required = true)]
    reports: Vec<PathBuf>,
    #[command(flatten)]
    reporting: Reporting,
}

pub fn run(args: &Args) -> Result<Status> {
    let (mut merged, mut shards) = (Report::default(), Vec::<json::Shard>::new());
    for file in args.reports.iter().cloned().map(Node::Disk) {
        let report =
            json::parse(&text::read(&file, REPORT_LIMIT)?).with_context(|| file.to_string())?;
        if let Some(shard @ json::Shard { index, of }) = report.shard {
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
        merged.records.extend(report.records);
        merged.errors.extend(report.errors);
    }
    let of = shards.first().map_or(0, |shard| shard.of);
    if let Some(missing) = (1..=of).find(|&index| shards.iter().all(|shard| shard.index != index)) {
        bail!("shard {missing}/{of} is missing, so the report would be incomplete");
    }
    ensure!(
        !merged.records.is_empty() || !merged.errors.is_empty(),
        "the reports hold no results"
    );
    merged
        .records
        .sort_by(|a, b| natural_order(&a.file, &b.file));
    args.reporting.deliver(&merged)
}
