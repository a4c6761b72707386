//! Turns a failed case into a judgement: checks that the failure repeats, reduces its input and adds hints.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::assess::MAX_RECORDED_TEXT;
use super::case::Origin;
use super::entry::Entry;
use super::hints;
use super::judge::Judge;
use super::minimize::smallest_case;
use super::record::{Judgement, PassRate};
use super::suite::Suite;
use super::suite_runner::CaseFailure;
use super::tester::Tester;
use crate::policy::RunMode;
use crate::reference::Role;
use golf_runner::event::Step;

/// How many of a file's failing inputs are tried first on its next run.
const REMEMBERED_INPUTS: usize = 4;
/// A failing case runs this often in all, if the program's runs may differ or one of them has passed.
const RUNS_FOR_PASS_RATE: u64 = 16;
/// No further run of a failing case starts after this time.
const MAX_REPEAT_TIME: Duration = Duration::from_secs(2);

/// Runs the inputs on which the same file failed before, and returns the first that still fails.
pub(crate) fn first_remembered_failure(
    mut tester: Tester,
    suite: &Suite,
    remembered: &[String],
) -> Result<Option<CaseFailure>> {
    for input in remembered {
        let case = suite.case_for(input.clone().into(), Origin::Remembered)?;
        let trial = tester.test(&case, RunMode::Cold)?;
        if !trial.is_accepted() {
            return Ok(Some(CaseFailure {
                cases: 1,
                seed_index: 0,
                fails_alone: true,
                case,
                trial,
            }));
        }
    }
    Ok(None)
}

/// The judgement of an entry whose first failure is `failure`. The failing input is added to `remembered`.
pub(crate) fn explain(
    judge: &Judge,
    entry: &Entry,
    suite: &Suite,
    mut tester: Tester,
    failure: &CaseFailure,
    remembered: &mut Vec<String>,
) -> Result<Judgement> {
    if judge.options.skip_analysis {
        return Ok(rejection(entry, failure));
    }
    // Every further run of such an input would go up to the limit again.
    let can_rerun = failure.fails_alone && !failure.trial.exceeded_limit();
    // A case that failed warm and then cold has shown that it repeats, unless the program's runs may differ.
    let has_repeated = failure.trial.failed_warm && !entry.may_vary();
    if can_rerun
        && !has_repeated
        && let Some(rate) = pass_rate(&mut tester, failure, entry.may_vary())?
    {
        let PassRate { passed, runs } = rate;
        let mut judgement = rejection(entry, failure);
        let note = format!("flaky: it passed {passed} of {runs} runs of this case; in this run,");
        judgement.message = judgement.message.map(|why| format!("{note} {why}"));
        judgement.flaky = Some(rate);
        return Ok(judgement);
    }
    let can_solve = suite.uses_reference && suite.reference.has_role(Role::Solve);
    if !failure.fails_alone || !can_solve || failure.trial.is_hidden {
        return Ok(rejection(entry, failure));
    }
    judge.host.report(&entry.submission.file, Step::Reducing);
    let smaller = can_rerun
        .then(|| reduce(tester, failure))
        .transpose()?
        .flatten();
    let smallest = smaller.as_ref().unwrap_or(failure);
    // Another command might show a remembered input, and a reduced input reveals part of its original.
    if !failure.case.is_secret {
        remember(&smallest.case.input, remembered);
    }
    Ok(rejection(entry, smallest))
}

/// Runs the failing case again, with other hash seeds. It is `None` if every run fails.
fn pass_rate(
    tester: &mut Tester,
    failure: &CaseFailure,
    may_vary: bool,
) -> Result<Option<PassRate>> {
    let (started, mut passed, mut runs) = (Instant::now(), 0, 1);
    while runs == 1
        || (may_vary || passed > 0)
            && runs < RUNS_FOR_PASS_RATE
            && started.elapsed() < MAX_REPEAT_TIME
    {
        tester.use_hash_seed(failure.seed_index + runs);
        passed += u64::from(tester.test(&failure.case, RunMode::Cold)?.is_accepted());
        runs += 1;
    }
    Ok((passed > 0).then_some(PassRate { passed, runs }))
}

fn remember(input: &[u8], remembered: &mut Vec<String>) {
    if let Some(input) = str::from_utf8(input)
        .ok()
        .filter(|input| input.len() <= MAX_RECORDED_TEXT)
    {
        remembered.retain(|known| known != input);
        remembered.insert(0, input.to_owned());
        remembered.truncate(REMEMBERED_INPUTS);
    }
}

fn reduce(mut tester: Tester, failure: &CaseFailure) -> Result<Option<CaseFailure>> {
    tester.use_hash_seed(failure.seed_index);
    let reference = tester.assessor.reference.clone();
    let smallest = smallest_case(&*reference, &failure.case, |case, mode| {
        Ok(Some(tester.test(case, mode)?).filter(|trial| trial.verdict == failure.trial.verdict))
    })?;
    Ok(smallest.map(|(case, trial)| CaseFailure {
        case,
        trial,
        ..*failure
    }))
}

fn rejection(entry: &Entry, failure: &CaseFailure) -> Judgement {
    let CaseFailure {
        cases, case, trial, ..
    } = failure;
    let mut judgement = trial.judgement(case, *cases);
    if let Some(why) = judgement.message.as_mut().filter(|_| !trial.is_hidden) {
        *why += &hints::likely_cause(entry, case, &trial.outcome.stdout);
        *why += hints::missing_setting(entry, case, trial);
        *why += hints::usual_exemption(entry, case, trial.verdict, cases.saturating_sub(1));
    }
    judgement
}
