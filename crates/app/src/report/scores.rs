//! Formats scores, and the table of the best score for each task and language next to its par.

use std::collections::{BTreeSet, HashMap};

use super::table::{Table, or_blank};
use golf_engine::record::Record;
use golf_model::node::natural_order;
use golf_model::score::Size;
use golf_model::submission::Verdict;

/// Formats a score. It reads `112 + 1` if flags are counted, and ends in a star if some text is not counted.
pub(crate) fn score(size: &Size) -> String {
    let star = if size.uncounted.is_empty() { "" } else { "*" };
    match size.flag_bytes() {
        0 => format!("{}{star}", size.bytes),
        flags => format!("{} + {flags}{star}", size.bytes),
    }
}

/// Returns `None` unless the records cover several tasks. Rejected and deliberately wrong programs are left out.
pub(crate) fn table(records: &[Record]) -> Option<Table> {
    // Par does not apply to variants, so they share the last column, whose key is `None`.
    let mut best: HashMap<(&str, Option<&str>), &Record> = HashMap::new();
    for record in records {
        let is_accepted =
            |verdict: Option<Verdict>| verdict.is_none_or(|it| it == Verdict::Accepted);
        let counts = is_accepted(record.verdict()) && is_accepted(record.expect);
        if let (Some(task), Some(language), true) = (&record.task, &record.language, counts) {
            let column = record.variant.is_none().then_some(language.as_str());
            let known = best.entry((task, column)).or_insert(record);
            if record.size.score < known.size.score {
                *known = record;
            }
        }
    }
    let languages: BTreeSet<&str> = best.keys().filter_map(|&(_, language)| language).collect();
    let columns: Vec<Option<&str>> = languages.into_iter().map(Some).chain([None]).collect();
    let mut tasks: Vec<&str> = best.keys().map(|&(task, _)| task).collect();
    tasks.sort_by(|a, b| natural_order(a, b));
    tasks.dedup();
    let titles = columns
        .iter()
        .map(|column| column.unwrap_or("in another form"));
    let mut table = Table::new(std::iter::once("best score (par)").chain(titles));
    for &task in &tasks {
        let cells = columns
            .iter()
            .map(|&column| or_blank(best.get(&(task, column)).map(|record| cell(record))));
        table.push(std::iter::once(task.to_owned()).chain(cells));
    }
    (tasks.len() > 1).then_some(table)
}

fn cell(record: &Record) -> String {
    let score = score(&record.size);
    match (record.par, &record.variant) {
        (Some(par), _) => format!("{score} ({par})"),
        (None, Some(variant)) => {
            format!("{score} {}, {variant}", or_blank(record.language.as_ref()))
        }
        (None, None) => score,
    }
}
