//! The JSON report, written and read back.

use std::str::FromStr;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::{Report, escape};
use crate::judge::record::Record;

pub const VERSION: u32 = 1;

/// The `index`th of `of` equal parts of a run, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    pub index: usize,
    pub of: usize,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Shard, Self::Err> {
        let numbers = text
            .split_once('/')
            .and_then(|(index, of)| index.trim().parse().ok().zip(of.trim().parse().ok()));
        let shard = numbers.map(|(index, of)| Shard { index, of });
        shard
            .filter(|shard| (1..=shard.of).contains(&shard.index))
            .ok_or("expected K/N with K from 1 to N, such as 2/4")
    }
}

#[derive(Serialize, Deserialize)]
struct Document {
    version: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    shard: Option<Shard>,
    results: Vec<Record>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    errors: Vec<String>,
}

pub fn render(report: &Report) -> Result<String> {
    to_string(&Document {
        version: VERSION,
        shard: report.shard,
        results: report.records.clone(),
        errors: report.errors.clone(),
    })
}

/// Indented JSON that is also safe to show on a terminal.
pub fn to_string(document: &impl Serialize) -> Result<String> {
    let mut text = String::new();
    for character in serde_json::to_string_pretty(document)?.chars() {
        match character != '\n' && escape::is_invisible(character) {
            true => text.push_str(&format!("\\u{:04x}", u32::from(character))),
            false => text.push(character),
        }
    }
    Ok(text + "\n")
}

pub fn parse(text: &str) -> Result<Report> {
    let Document {
        version,
        shard,
        results,
        errors,
    } = serde_json::from_str(text)?;
    ensure!(
        version == VERSION,
        "report version {version} is unknown to this golf, which reads version {VERSION}"
    );
    Ok(Report {
        records: results,
        errors,
        shard,
        ..Report::default()
    })
}
