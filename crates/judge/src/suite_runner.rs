//! Runs a submission on a suite, and finds its first failure in each scoring group.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use anyhow::Result;

use super::assess::Trial;
use super::batches::{self, Batches};
use super::case::Case;
use super::parallel_search::ParallelSearch;
use super::schedule::{HASH_SEEDS, Schedule};
use super::suite::Suite;
use super::tester::Tester;
use crate::policy::RunMode;
use golf_model::shared::lock;
use golf_runner::WorkerPool;

/// With no more cases than this, starting a warm server costs more than it saves.
const FEW_CASES: u64 = 5;
/// The CPU time above which a case is too slow to run in every round.
const SLOW_CASE: Duration = Duration::from_millis(100);

/// A case that failed, and the run that failed it.
pub(crate) struct CaseFailure {
    /// The number of cases up to and including this one.
    pub cases: u64,
    /// The case that failed.
    pub case: Case,
    pub trial: Trial,
    /// Which of the hash seeds the run had.
    pub seed_index: u64,
    /// Whether the case fails by itself, and not only after others.
    pub fails_alone: bool,
}

/// What a run of the suite found.
#[derive(Default)]
pub(crate) struct SuiteResult {
    /// At most one failure for each group, and one for the cases that are in no group.
    pub failures: Vec<CaseFailure>,
    /// The groups that have cases, all of which passed.
    pub groups_passed: BTreeSet<usize>,
    /// A case failed warm but passed cold, so the whole suite ran again cold.
    pub warm_differed: bool,
    pub why_cold: Option<String>,
}

/// How a suite is run.
#[derive(Clone, Copy, Default)]
pub(crate) struct SuiteOptions {
    /// Whether every case gets a fresh process.
    pub is_cold: bool,
    /// Whether each published case gets a fresh process.
    pub cold_published: bool,
    /// Whether two runs on one input may differ.
    pub may_vary: bool,
    /// Whether the language has a hash seed.
    pub has_hash_seed: bool,
}

/// Runs the suite. `known` is a failure that was found before. `on_case` receives the index of each case as it starts.
pub(crate) fn run_suite(
    pool: &WorkerPool,
    tester: &Tester,
    suite: &Suite,
    known: Option<CaseFailure>,
    options: SuiteOptions,
    on_case: &(dyn Fn(u64) + Sync),
) -> Result<SuiteResult> {
    let groups = suite.task.spec.groups.len();
    let schedule = Schedule::new(suite.len(), options.may_vary);
    let is_small = suite.len() <= FEW_CASES;
    let is_all_published = options.cold_published && suite.published() == schedule.runs;
    let batches = match known.is_some() && groups == 0 {
        true => Batches::default(),
        false => Batches::run(
            pool,
            tester,
            suite,
            schedule,
            options.is_cold || is_small || is_all_published,
        )?,
    };
    let mut runner = Runner {
        suite,
        schedule,
        options,
        batches,
        failures: Vec::from_iter(known),
        is_cold: is_small,
        groups_tried: Mutex::default(),
        slow_cases: Mutex::default(),
        why_cold: OnceLock::new(),
        first_finding: AtomicU64::new(u64::MAX),
    };
    let (mut warm_differed, mut start) = (false, 0);
    while runner.failures.is_empty() || (0..groups).any(|group| !runner.has_failed(Some(group))) {
        *runner.first_finding.get_mut() = u64::MAX;
        let searched =
            ParallelSearch::over(start..schedule.runs).run(pool, tester, |tester, run| {
                on_case(run.min(suite.len() - 1));
                runner.run(tester, run)
            })?;
        match searched.found {
            None => break,
            Some(failure) if failure.trial.warm_differed() => {
                (warm_differed, runner.is_cold, start) = (true, true, 0)
            }
            Some(failure) => {
                start += searched.passed + 1;
                runner.failures.push(failure);
            }
        }
    }
    let mut groups_passed = std::mem::take(&mut *lock(&runner.groups_tried));
    groups_passed.retain(|&group| !runner.has_failed(Some(group)));
    let by_suite = match (warm_differed, is_small) {
        (true, _) => Some("a case failed warm but passed cold"),
        (_, true) => Some("its cases are too few for a warm server to pay"),
        _ => None,
    };
    Ok(SuiteResult {
        failures: runner.failures,
        groups_passed,
        warm_differed,
        why_cold: runner.why_cold.into_inner().or(by_suite.map(str::to_owned)),
    })
}

/// The state that the threads share while they run one suite.
struct Runner<'a> {
    suite: &'a Suite,
    schedule: Schedule,
    options: SuiteOptions,
    batches: Batches,
    failures: Vec<CaseFailure>,
    /// Whether the warm server is no longer used.
    is_cold: bool,
    groups_tried: Mutex<BTreeSet<usize>>,
    slow_cases: Mutex<BTreeSet<u64>>,
    why_cold: OnceLock<String>,
    /// The earliest run with a finding in the current search, which discards the results of all later runs.
    first_finding: AtomicU64,
}

impl Runner<'_> {
    fn has_failed(&self, group: Option<usize>) -> bool {
        self.failures.iter().any(|it| it.case.group == group)
    }

    /// A slow case is not run in every round. It gets one more run if that brings another hash seed.
    fn is_skipped(&self, run: u64) -> bool {
        let (index, round) = (self.schedule.case(run), self.schedule.round(run));
        let is_its_round = self.options.has_hash_seed && round == 1 + index % (HASH_SEEDS - 1);
        round > 0 && !is_its_round && lock(&self.slow_cases).contains(&index)
    }

    /// Does one run of the schedule. Returns it if it failed, or if a warm run of it differed from a cold one.
    fn run(&self, tester: &mut Tester, run: u64) -> Result<Option<CaseFailure>> {
        let (suite, index) = (self.suite, self.schedule.case(run));
        let needs_process = self.options.cold_published && run < suite.published();
        let suspect = self.batches.suspect.clone().filter(|it| it.end == run + 1);
        let has_passed = self.batches.has_passed(run) && !needs_process && suspect.is_none();
        if has_passed && suite.task.spec.groups.is_empty() || self.is_skipped(run) {
            return Ok(None);
        }
        let case = suite.case(index)?;
        lock(&self.groups_tried).extend(case.group);
        if has_passed || self.has_failed(case.group) {
            return Ok(None);
        }
        let mode = match self.schedule.is_in_cold_sample(run) {
            _ if self.is_cold || needs_process || suspect.is_some() => RunMode::Cold,
            true => RunMode::Both,
            false => RunMode::WarmFirst,
        };
        let seed_index = self.schedule.seed_index(run);
        tester.use_hash_seed(seed_index);
        let alone =
            tester.test_unless_obsolete(&case, mode, &|| self.first_finding.load(Relaxed) < run)?;
        if alone.outcome.cpu_time > SLOW_CASE && self.schedule.runs > suite.len() {
            lock(&self.slow_cases).insert(index);
        }
        let leak = match suspect.filter(|_| alone.is_accepted()) {
            Some(cases) => batches::find_state_leak(tester, suite, cases)?,
            None => None,
        };
        if let Some(why) = tester.why_cold() {
            self.why_cold.get_or_init(|| why.to_owned());
        }
        let (fails_alone, trial) = (leak.is_none(), leak.unwrap_or(alone));
        let is_finding = !trial.is_accepted() || trial.warm_differed();
        if is_finding {
            self.first_finding.fetch_min(run, Relaxed);
        }
        Ok(is_finding.then_some(CaseFailure {
            cases: index + 1,
            seed_index,
            fails_alone,
            case,
            trial,
        }))
    }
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
            seed: 0,
            disclosure: Default::default(),
        };
        let found = run_suite(
            &WorkerPool::new(2),
            &Tester::new(assessor, Box::new(fake.clone())),
            &suite,
            None,
            SuiteOptions::default(),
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
        let eight = findings(6, &[], &[]).1;
        assert_eq!(
            (eight.matches('w').count(), eight.matches('c').count()),
            (8, 1)
        );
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
