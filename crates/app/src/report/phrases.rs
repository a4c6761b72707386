//! Phrases and number formats that several reports use.

use std::collections::BTreeMap;

use golf_engine::record::Record;
pub(crate) use golf_import::plan::pluralize;
use golf_model::submission::Verdict;

const NAMES_LISTED: usize = 8;

pub(crate) fn not_counted(uncounted: &[String]) -> Option<String> {
    (!uncounted.is_empty()).then(|| format!("*not counted: {}", uncounted.join(", ")))
}

/// Joins the first few names with commas, and counts the rest.
pub fn abbreviated_list(names: &[String]) -> String {
    match names.split_at_checked(NAMES_LISTED) {
        Some((first, rest)) if !rest.is_empty() => {
            format!("{} and {} more", first.join(", "), rest.len())
        }
        _ => names.join(", "),
    }
}

/// Groups the files by verdict, or by the reason why they were skipped, and returns a line for each group.
pub(crate) fn left_out(records: &[Record], consequence: &str) -> Vec<String> {
    let mut files = BTreeMap::<String, Vec<String>>::new();
    for record in records {
        let why = match &record.judgement {
            Some(judgement) => match (judgement.verdict, &judgement.message) {
                (Verdict::Skipped, Some(why)) => format!("skipped: {why}"),
                (verdict, _) => verdict.to_string(),
            },
            None => "not judged".to_owned(),
        };
        files.entry(why).or_default().push(record.label());
    }
    let line = |(why, files): (String, Vec<String>)| {
        format!("{consequence}: {} ({why})", abbreviated_list(&files))
    };
    files.into_iter().map(line).collect()
}

/// Formats a time with three significant figures, in a suitable unit.
pub(crate) fn duration(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
    let fitting = units.into_iter().find(|(size, _)| seconds >= size * 0.9995);
    let (size, unit) = fitting.unwrap_or((1e-9, "ns"));
    format!("{} {unit}", three_figures(seconds / size))
}

pub(crate) fn three_figures(number: f64) -> String {
    let decimals = usize::from(number < 99.95) + usize::from(number < 9.995);
    format!("{number:.decimals$}")
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_duration_has_three_figures_even_where_it_rounds_up() {
        let shown = [12.0, 0.99999, 0.0123456, 0.00009996, 4.2e-7].map(super::duration);
        assert_eq!(shown, ["12.0 s", "1.00 s", "12.3 ms", "100 µs", "420 ns"]);
    }
}
