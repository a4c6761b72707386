//! Runs a submission on a suite, and finds its first failure in each scoring group.

use std::collections::BTreeSet;
use std::sync::{Mutex, OnceLock};

use anyhow::Result;

use super::assess::Trial;
use super::batches::{self, Batches};
use super::case::Case;
use super::parallel_search::ParallelSearch;
use super::suite::Suite;
use super::tester::Tester;
use crate::policy::RunMode;
use golf_model::shared::lock;
use golf_runner::WorkerPool;

/// This many cases, spread from the first to the last, run both in a fresh process and in a warm server.
const COLD_SAMPLE: u64 = 4;
/// With no more cases than this, starting a warm server costs more than it saves.
const FEW_CASES: u64 = 8;

/// A case that failed, and the run that failed it.
pub struct CaseFailure {
    /// The number of cases up to and including this one.
    pub(crate) cases: u64,
    /// The case that failed.
    pub case: Case,
    pub(crate) trial: Trial,
    /// Whether the case fails by itself, and not only after others.
    pub(crate) fails_alone: bool,
}

/// What a run of the suite found.
#[derive(Default)]
pub struct SuiteResult {
    /// At most one failure for each group, and one for the cases that are in no group.
    pub failures: Vec<CaseFailure>,
    /// The groups that have cases, all of which passed.
    pub(crate) groups_passed: BTreeSet<usize>,
    /// A case failed warm but passed cold, so the whole suite ran again cold.
    pub(crate) warm_differed: bool,
    pub(crate) why_cold: Option<String>,
}

/// Runs the suite. `known` is a failure that was found before. With `is_cold`, every case gets a fresh process.
/// `on_case` receives the index of each case as it starts.
pub fn run_suite(
    pool: &WorkerPool,
    tester: &Tester,
    suite: &Suite,
    known: Option<CaseFailure>,
    is_cold: bool,
    on_case: &(dyn Fn(u64) + Sync),
) -> Result<SuiteResult> {
    let is_small = suite.len() <= FEW_CASES;
    let is_sampled =
        |index| (0..COLD_SAMPLE).any(|part| part * (suite.len() - 1) / (COLD_SAMPLE - 1) == index);
    let is_decided = known.is_some() && suite.task.spec.groups.is_empty();
    let batches = if is_decided {
        Batches::default()
    } else {
        Batches::run(pool, tester, suite)?
    };
    let has_passed_in_batch = |index| !(is_small || is_cold) && batches.has_passed(index);
    let (tried, why_cold) = (Mutex::new(BTreeSet::new()), OnceLock::new());
    let (mut failures, mut warm_differed, mut start) = (Vec::from_iter(known), false, 0);
    let has_failed = |failures: &[CaseFailure], group| {
        failures.iter().any(|failure| failure.case.group == group)
    };
    while failures.is_empty()
        || (0..suite.task.spec.groups.len()).any(|group| !has_failed(&failures, Some(group)))
    {
        let searched =
            ParallelSearch::over(start..suite.len()).run(pool, tester, |tester, index| {
                on_case(index);
                if has_passed_in_batch(index) && suite.task.spec.groups.is_empty() {
                    return Ok(None);
                }
                let case = suite.case(index)?;
                lock(&tried).extend(case.group);
                if has_passed_in_batch(index) || has_failed(&failures, case.group) {
                    return Ok(None);
                }
                let suspect = batches
                    .suspect
                    .clone()
                    .filter(|cases| cases.end == index + 1);
                let mode = match is_sampled(index) {
                    _ if is_small || warm_differed || suspect.is_some() => RunMode::Cold,
                    true => RunMode::Both,
                    false => RunMode::WarmFirst,
                };
                let alone = tester.test(&case, mode)?;
                let leak = suspect
                    .filter(|_| alone.is_accepted())
                    .map(|cases| batches::find_state_leak(tester, suite, cases));
                let leak = leak.transpose()?.flatten();
                let (fails_alone, trial) = (leak.is_none(), leak.unwrap_or(alone));
                tester
                    .why_cold()
                    .map(|why| why_cold.get_or_init(|| why.to_owned()));
                Ok(
                    (!trial.is_accepted() || trial.warm_differed).then_some(CaseFailure {
                        cases: index + 1,
                        fails_alone,
                        case,
                        trial,
                    }),
                )
            })?;
        match searched.found {
            None => break,
            Some(failure) if failure.trial.warm_differed => (warm_differed, start) = (true, 0),
            Some(failure) => {
                start = failure.cases;
                failures.push(failure);
            }
        }
    }
    let mut groups_passed = std::mem::take(&mut *lock(&tried));
    groups_passed.retain(|&group| !has_failed(&failures, Some(group)));
    let by_suite = match (warm_differed, is_small) {
        (true, _) => Some("a case failed warm but passed cold"),
        (_, true) => Some("its cases are too few for a warm server to pay"),
        _ => None,
    };
    let why_cold = why_cold.into_inner().or(by_suite.map(str::to_owned));
    Ok(SuiteResult {
        failures,
        groups_passed,
        warm_differed,
        why_cold,
    })
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::assess::Assessor;
    use crate::fake::{Fake, printing};
    use golf_model::Course;
    use golf_model::node::FileNode;
    use golf_model::submission::{Settings, Submission};
    use golf_runner::language::Languages;
    use golf_runner::language::convention::{Convention, Examples};

    static COURSE: golf_model::node::EmbeddedCourse = golf_model::node::EmbeddedCourse {
        tasks: include_dir::include_dir!("$CARGO_MANIFEST_DIR/../../tasks"),
        golfed: include_dir::Dir::new("", &[]),
        references: golf_reference::ALL,
    };

    /// Judges a program for `figura` that is wrong on the cases with these indexes. Also gives its runs.
    fn findings(generated: u64, wrong_cold: &[u64], wrong_warm: &[u64]) -> (SuiteResult, String) {
        let course = Course::built_in(&COURSE).unwrap();
        let task = course.task("figura").unwrap();
        let reference = crate::reference::without_programs(&task, &course);
        let suite = Suite::new(&task, reference.clone(), 0, generated, false).unwrap();
        let solver = |wrong: &[u64]| {
            let wrong: Vec<_> = wrong
                .iter()
                .map(|&index| suite.case(index).unwrap().input)
                .collect();
            let reference = reference.clone();
            move |input: &str| match wrong.iter().any(|wrong| wrong == input.as_bytes()) {
                true => printing("wrong"),
                false => {
                    printing(str::from_utf8(&reference.solve(input.as_bytes()).unwrap()).unwrap())
                }
            }
        };
        let warm = solver(wrong_warm);
        let fake = Fake::new(solver(wrong_cold), move |input| Some(warm(input)));
        let submission = Submission::new(
            FileNode::Disk("a.py".into()),
            Vec::new(),
            Settings::default(),
        );
        let python = Languages::load(&Default::default())
            .unwrap()
            .named("python")
            .unwrap();
        let examples = Examples {
            arity: 0,
            cases: &|| suite.examples(),
        };
        let convention = Convention::new(&submission, &task, &python, &examples).unwrap();
        let assessor = Assessor {
            file: "a.py".into(),
            task: Arc::clone(&task),
            reference,
            convention,
            output_limit: None,
        };
        let found = run_suite(
            &WorkerPool::new(2),
            &Tester::new(assessor, Box::new(fake.clone())),
            &suite,
            None,
            false,
            &|_| {},
        );
        (found.unwrap(), fake.runs())
    }

    fn places(findings: &SuiteResult) -> Vec<u64> {
        findings
            .failures
            .iter()
            .map(|failure| failure.cases - 1)
            .collect()
    }

    #[test]
    fn a_right_program_runs_warm_except_on_a_few_cases() {
        let (found, runs) = findings(100, &[], &[]);
        assert_eq!(
            (places(&found), found.groups_passed.len(), found.why_cold),
            (vec![], 2, None)
        );
        assert_eq!(
            (runs.matches('w').count(), runs.matches('c').count()),
            (102, 4)
        );
        assert_eq!(findings(3, &[], &[]).1, "ccccc");
    }

    #[test]
    fn a_failure_loses_only_its_own_group() {
        let (found, _) = findings(100, &[40], &[40]);
        assert_eq!((places(&found), found.groups_passed.len()), (vec![40], 1));
        let all: Vec<u64> = (0..102).collect();
        let (found, _) = findings(100, &all, &all);
        assert_eq!(
            (
                places(&found)[0],
                found.failures.len(),
                found.groups_passed.len()
            ),
            (0, 2, 0)
        );
    }

    #[test]
    fn after_a_disagreement_no_warm_pass_is_trusted() {
        let (found, _) = findings(100, &[20], &[50]);
        assert!(found.warm_differed);
        assert_eq!(places(&found), [20]);
    }
}
