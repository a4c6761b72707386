//! Runs an entry on each case that may be shown, so that a report can list them all. It gives no verdict on the
//! suite: that comes from [`Judge::verify`], which stops at the first failure.

use std::sync::Mutex;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::discovered::Discovered;
use super::entry::Entry;
use super::judge::Judge;
use super::parallel_search::ParallelSearch;
use super::policy::RunMode;
use super::record::Failure;
use golf_model::shared::lock;
use golf_model::submission::Verdict;
use golf_model::task::Comparison;
use golf_model::value::{LiteralSyntax, Value};

/// One run on one published case.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseResult {
    /// The position of the case among the task's published cases, from 0.
    pub index: u64,
    /// The verdict on this case alone.
    pub verdict: Verdict,
    /// Why it is not accepted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// The input, the expected output and what the program printed.
    #[serde(flatten)]
    pub texts: Failure,
}

/// Calls `on_case` with the result of each published case that the job may show, in the order in which they end. The
/// entry's settings must fix its convention. If it does not compile, there are no results.
pub fn run_published(
    judge: &Judge,
    entry: &Entry,
    on_case: &(dyn Fn(CaseResult) + Sync),
) -> Result<()> {
    let suite = judge.planned_suite(&entry.task, Some(&entry.language))?;
    let Ok(tester) = judge.tester(entry)? else {
        return Ok(());
    };
    ParallelSearch::over(0..suite.published()).run(
        &judge.host.pool,
        &tester,
        |tester, index| {
            let case = suite.case(index)?;
            if !case.is_hidden(judge.options.disclosure) {
                let trial = tester.test(&case, RunMode::WarmFirst)?;
                let mut texts = trial.to_failure(&case);
                // A result is shown in one spelling, so the expected one must be too, or every space would be a difference.
                if entry.task.spec.comparison() == Comparison::Json
                    && let Ok(value) = Value::parse(&texts.expected)
                {
                    texts.expected = value.literal(LiteralSyntax::Json);
                }
                on_case(CaseResult {
                    index,
                    verdict: trial.verdict,
                    texts,
                    message: trial.message,
                });
            }
            Ok(None::<()>)
        },
    )?;
    Ok(())
}

/// Returns the result of each published case that the job may show, in order, under the convention of the verdict.
pub fn collect(judge: &Judge, found: &Discovered) -> Result<Vec<CaseResult>> {
    let results = Mutex::new(Vec::new());
    run_published(judge, &found.resolved(judge)?.0.entry()?, &|case| {
        lock(&results).push(case)
    })?;
    let mut results = std::mem::take(&mut *lock(&results));
    results.sort_by_key(|case| case.index);
    Ok(results)
}
