//! JUnit XML: a test suite for each task, and a test case for each submission.

use std::collections::BTreeMap;

use maud::{Markup, html};

use super::escape::{visible, visible_lines};
use super::{Report, bytes, failure};
use crate::course::submission::Verdict;
use crate::judge::record::Record;

pub fn render(report: &Report) -> String {
    let mut suites = BTreeMap::<&str, Vec<&Record>>::new();
    for record in &report.records {
        suites
            .entry(record.task.as_deref().unwrap_or("golf"))
            .or_default()
            .push(record);
    }
    let failures = |records: &[&Record]| {
        records
            .iter()
            .filter(|record| record.is_unexpected())
            .count()
    };
    let errors = report.errors.len();
    let total_failures: usize = suites.values().map(|records| failures(records)).sum();
    let document = html! {
        testsuites name="golf" tests=(report.records.len() + errors) failures=(total_failures) errors=(errors) {
            @for (task, records) in &suites {
                @let skipped = records.iter().filter(|record| is_skipped(record)).count();
                "\n" testsuite name=(visible(task)) tests=(records.len()) failures=(failures(records)) errors="0" skipped=(skipped) {
                    @for record in records { "\n" (test_case(task, record)) }
                }
            }
            @if errors > 0 {
                "\n" testsuite name="not judged" tests=(errors) failures="0" errors=(errors) {
                    @for message in &report.errors {
                        testcase name=(visible(message)) { error message=(visible(message)) {} }
                    }
                }
            }
        }
    };
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}\n",
        document.into_string()
    )
}

fn is_skipped(record: &Record) -> bool {
    record.verdict() == Some(Verdict::Skipped) && !record.is_unexpected()
}

fn test_case(task: &str, record: &Record) -> Markup {
    let message = record
        .judgement
        .as_ref()
        .and_then(|judgement| judgement.message.as_deref())
        .unwrap_or_default();
    let verdict = super::table::or_blank(record.verdict());
    let problem = match (
        record.claimed.filter(|_| !record.claim_holds()),
        record.expect,
    ) {
        (Some(claimed), _) => format!("claims {claimed} but scores {}", record.size.score),
        (None, Some(expect)) => format!("{verdict} where {expect} is expected"),
        (None, None) => verdict.clone(),
    };
    let details =
        anstream::adapter::strip_str(&failure::render(record).unwrap_or_default()).to_string();
    let uncounted = (!record.size.uncounted.is_empty())
        .then(|| format!(" (not counted: {})", record.size.uncounted.join(", ")));
    html! {
        testcase classname=(visible(task)) name=(visible(&record.label())) {
            @if record.is_unexpected() {
                failure type=(verdict) message=(problem) { (visible_lines(&details)) }
            } @else if is_skipped(record) {
                skipped message=(visible(message)) {}
            }
            system-out { "score " (bytes::score(&record.size)) (visible(&uncounted.unwrap_or_default())) }
        }
    }
}
