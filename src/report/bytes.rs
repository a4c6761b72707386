//! The byte table: the best score for each task and language, beside its par.

use std::collections::{BTreeMap, BTreeSet};

use super::table::Table;
use crate::course::node::natural_order;
use crate::course::submission::Verdict;
use crate::judge::record::Record;
use crate::score::Size;

/// `112 + 1` where flags count, and a star where some text is not counted.
pub fn score(size: &Size) -> String {
    let flags = if size.flag_bytes() > 0 {
        format!(" + {}", size.flag_bytes())
    } else {
        String::new()
    };
    format!(
        "{}{flags}{}",
        size.bytes,
        if size.uncounted.is_empty() { "" } else { "*" }
    )
}

/// `None` unless the records span several tasks. Rejected and deliberately wrong programs are left out.
pub fn table(records: &[Record]) -> Option<Table> {
    let mut best: BTreeMap<(&str, &str), &Record> = BTreeMap::new();
    for record in records {
        let stands = [record.verdict(), record.expect]
            .iter()
            .flatten()
            .all(|&verdict| verdict == Verdict::Accepted);
        if let (Some(task), Some(language), true) = (&record.task, &record.language, stands) {
            let known = best.entry((task, language)).or_insert(record);
            if record.size.score < known.size.score {
                *known = record;
            }
        }
    }
    let languages: BTreeSet<&str> = best.keys().map(|&(_, language)| language).collect();
    let mut tasks: Vec<&str> = best.keys().map(|&(task, _)| task).collect();
    tasks.dedup();
    tasks.sort_by(|a, b| natural_order(a, b));
    let mut table =
        Table::new(std::iter::once("best score (par)").chain(languages.iter().copied()));
    for &task in &tasks {
        let cell = |&language: &&str| match best.get(&(task, language)) {
            Some(Record {
                size,
                par: Some(par),
                ..
            }) => format!("{} ({par})", score(size)),
            Some(record) => score(&record.size),
            None => String::new(),
        };
        table.push(std::iter::once(task.to_owned()).chain(languages.iter().map(cell)));
    }
    (tasks.len() > 1).then_some(table)
}
