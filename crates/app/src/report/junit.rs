//! Renders JUnit XML, with a test suite for each task and a test case for each submission.

use std::collections::BTreeMap;

use anyhow::Result;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::escape::{visible, visible_lines};
use super::table::or_blank;
use super::{failure, scores};
use crate::fault::{Fault, Faults};
use golf_engine::record::Record;
use golf_model::submission::Verdict;

pub(crate) fn render(records: &[Record], faults: &Faults) -> Result<String> {
    let mut suites = BTreeMap::new();
    for record in records {
        let task = visible(record.task.as_deref().unwrap_or("golf"));
        let suite = suites.entry(task.clone());
        (suite.or_insert_with(|| TestSuite::new(&task))).add_test_case(judged(&task, record));
    }
    let mut unjudged = TestSuite::new("not judged");
    unjudged.add_test_cases(faults.0.iter().map(not_judged));
    let mut report = Report::new("golf");
    report.add_test_suites(suites.into_values());
    report.add_test_suites((!faults.is_empty()).then_some(unjudged));
    Ok(report.to_string()?)
}

fn not_judged(Fault { file, cause }: &Fault) -> TestCase {
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
    status.set_message(visible(cause));
    TestCase::new(visible(file.as_ref().unwrap_or(cause)), status)
}

fn judged(task: &str, record: &Record) -> TestCase {
    let mut summary = format!("score {}", scores::score(&record.size));
    if !record.size.uncounted.is_empty() {
        summary += &format!(" (not counted: {})", record.size.uncounted.join(", "));
    }
    let mut case = TestCase::new(visible(&record.label()), status(record));
    case.set_classname(task).set_system_out(visible(&summary));
    case
}

fn status(record: &Record) -> TestCaseStatus {
    let mut status = TestCaseStatus::success();
    if record.is_unexpected() {
        let verdict = or_blank(record.verdict());
        let false_claim = record.claimed.filter(|_| !record.claim_holds());
        let problem = match (false_claim, record.expect) {
            (Some(claimed), _) => format!("claims {claimed} but scores {}", record.size.score),
            (None, Some(expect)) => format!("{verdict} where {expect} is expected"),
            (None, None) => verdict.clone(),
        };
        let details = failure::render(record).unwrap_or_default();
        let details = visible_lines(&anstream::adapter::strip_str(&details).to_string());
        // The XML writer would drop tabs.
        let details = details.replace('\t', "\\t");
        status = TestCaseStatus::non_success(NonSuccessKind::Failure);
        (status.set_type(verdict).set_message(problem)).set_description(details);
    } else if record.verdict() == Some(Verdict::Skipped) {
        let why = record.judgement.as_ref().and_then(|it| it.message.as_ref());
        status = TestCaseStatus::skipped();
        status.set_message(visible(&or_blank(why)));
    }
    status
}
