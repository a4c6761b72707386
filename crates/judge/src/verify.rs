//! Makes a verdict: looks in the cache, builds the program, runs the suite and reduces a failing input.

use anyhow::Result;

use super::engine::Disclosure;
use super::entry::Entry;
use super::error::JudgeError;
use super::io_detection::{self, ConventionDetector};
use super::judge::Judge;
use super::record::{DetectedConvention, Judgement};
use super::suite::Suite;
use super::suite_runner::{self, SuiteOptions, SuiteResult};
use super::tester::Tester;
use super::verdict_cache::VerdictCache;
use super::{failure_analysis, hints, site};
use golf_model::points::Points;
use golf_model::submission::{Settings, Verdict};
use golf_runner::CompileError;
use golf_runner::event::Step;
use golf_runner::version;

/// A cached acceptance of a program whose runs may differ is checked again on this many cases.
const RECHECKED_CASES: u64 = 8;

impl Judge {
    /// Gives an entry its verdict. Every command and server gets its verdicts from this function.
    pub fn verify(&self, entry: &Entry) -> Result<Judgement, JudgeError> {
        let mut judgement = judge_with_cache(self, entry)?;
        let (host, language) = (&self.host, &entry.language);
        if let Ok(toolchain) = version::usable_toolchain(host, language)? {
            judgement.language_version = version::detect(host, language, &toolchain)?;
        }
        Ok(site::add_remarks(self, entry, judgement))
    }

    /// The entry with the settings that fix the convention under which it is judged, if the judge has a choice.
    pub fn with_convention(&self, entry: &Entry) -> Result<Entry> {
        let suite = || self.planned_suite(&entry.task, Some(&entry.language));
        match entry.task.spec.free || suite().is_ok_and(|it| it.has_input_without_newline()) {
            true => entry.as_judged(&self.verify(entry)?),
            false => Ok(entry.clone()),
        }
    }
}

fn judge_with_cache(judge: &Judge, entry: &Entry) -> Result<Judgement> {
    let Entry {
        submission,
        task,
        language,
    } = entry;
    judge.host.report(
        &submission.file,
        Step::Judging {
            task: task.name.clone(),
            language: language.name.clone(),
        },
    );
    if let Some(rule) = entry.broken_rule()? {
        return Ok(Judgement::new(Verdict::CompileError, 0, Some(rule)));
    }
    let toolchain = match version::usable_toolchain(&judge.host, language)? {
        Ok(toolchain) => toolchain,
        Err(missing) => return Ok(Judgement::new(Verdict::Skipped, 0, Some(missing))),
    };
    let suite = judge.planned_suite(task, Some(language))?;
    let judge_on = |entry: &Entry, suite: &Suite, remembered: &mut Vec<String>| {
        let result = match task.spec.free {
            true => judge_with_detection(judge, entry, suite, remembered),
            false => judge_with_either_newline(judge, entry, suite, remembered),
        };
        // A killed run may have been mistaken for a failure, so nothing that followed it can be trusted.
        anyhow::ensure!(!judge.host.cancel.is_cancelled(), JudgeError::Cancelled);
        result
    };
    if !judge.host.cache.is_enabled() {
        return judge_on(entry, &suite, &mut Vec::new());
    }
    let cache = VerdictCache::open(judge, entry, &suite, &toolchain.identity)?;
    let mut failed_recheck = None;
    if let Some(accepted) = cache.acceptance() {
        failed_recheck = recheck(judge, &entry.as_judged(&accepted)?, &suite)?;
        if failed_recheck.is_none() {
            judge.host.report(&submission.file, Step::Cached);
            return Ok(Judgement {
                cached: true,
                ..accepted
            });
        }
    }
    let mut remembered = cache.failing_inputs.clone();
    let judgement = judge_on(entry, &suite, &mut remembered)?;
    // One failure is enough, even if the program is lucky afterwards.
    let judgement =
        (failed_recheck.filter(|_| judgement.verdict == Verdict::Accepted)).unwrap_or(judgement);
    cache.store(&judgement, &remembered);
    Ok(judgement)
}

/// Runs a few cases of an entry that was accepted before, if that may have been luck or may depend on a library.
/// Returns the rejection, if there is one.
fn recheck(judge: &Judge, entry: &Entry, suite: &Suite) -> Result<Option<Judgement>> {
    let sample = match (entry.may_vary(), entry.may_load_library()) {
        (true, _) => suite.first(RECHECKED_CASES),
        (_, true) => suite.first(1),
        _ => return Ok(None),
    };
    let (judgement, _) = run_cases(judge, entry, &sample, &mut Vec::new())?;
    Ok(Some(judgement).filter(|it| it.verdict != Verdict::Accepted))
}

/// Judges the entry after detecting its convention. Detection uses only a few cases, so a case that fails later is
/// added to them and detection runs again.
fn judge_with_detection(
    judge: &Judge,
    entry: &Entry,
    suite: &Suite,
    remembered: &mut Vec<String>,
) -> Result<Judgement> {
    suite.prepare(&judge.host)?;
    let mut detector = ConventionDetector::new(judge, entry, suite)?;
    let mut found = detector.best()?;
    loop {
        let (mut judgement, _) = run_cases(judge, &found.entry, suite, remembered)?;
        if let Some(other) = detector.retry_after_failure(&found, &judgement)? {
            found = other;
            continue;
        }
        if judgement.verdict == Verdict::Accepted
            && io_detection::solves_task(&judge.assessor(&found.entry)?, detector.cases())?
        {
            let why = "in this format the input itself passes, so the format does the work; give the result in another";
            let rejected = Judgement::new(Verdict::WrongAnswer, judgement.cases, Some(why.into()));
            judgement = with_points(rejected, suite, &SuiteResult::default());
        }
        let is_accepted = judgement.verdict == Verdict::Accepted;
        // A fixed value is learned from the program's output, which may be that on a hidden case.
        let Settings { yes, no, .. } = &found.entry.submission.settings;
        let may_leak = yes.is_some() || no.is_some();
        let has_hidden = judge.options.disclosure != Disclosure::Everything
            && detector
                .cases()
                .iter()
                .any(|it| it.is_hidden(judge.options.disclosure));
        if is_accepted || !(may_leak && has_hidden) {
            judgement.convention = Some(detector.describe(&found, is_accepted)?);
        }
        return Ok(judgement);
    }
}

/// Judges the entry on the inputs as their files have them. If it fails one that lacks a final newline, it is judged
/// again with that newline on every input, and the better result counts.
fn judge_with_either_newline(
    judge: &Judge,
    entry: &Entry,
    suite: &Suite,
    remembered: &mut Vec<String>,
) -> Result<Judgement> {
    let (exact, lacked_newline) = run_cases(judge, entry, suite, remembered)?;
    if !lacked_newline {
        return Ok(exact);
    }
    let settings = Settings {
        final_newline: Some(true),
        ..Settings::default()
    };
    let (mut added, _) = run_cases(
        judge,
        &entry.with_settings(settings.clone()),
        suite,
        remembered,
    )?;
    added.convention = Some(DetectedConvention {
        words: "a program that gets a final newline added to each input that lacks one".into(),
        settings: settings.selected(&["final_newline"]),
        warning: None,
    });
    let progress = |it: &Judgement| (it.verdict == Verdict::Accepted, it.points, it.cases);
    let is_better = progress(&added) > progress(&exact) && exact.flaky.is_none();
    Ok(if is_better { added } else { exact })
}

/// Builds the entry. A compiler uses one core, so another thread meanwhile asks for the toolchain's version.
fn build(judge: &Judge, entry: &Entry) -> Result<Result<Tester, CompileError>> {
    let (host, language) = (&judge.host, &entry.language);
    std::thread::scope(|scope| {
        if let (Some(_), Ok(toolchain)) = (&language.spec.build, language.toolchain(&host.cache)) {
            // If the thread cannot start, the version is asked for later.
            let ask = move || drop(version::detect(host, language, &toolchain));
            drop(std::thread::Builder::new().spawn_scoped(scope, ask));
        }
        judge.tester(entry)
    })
}

/// Builds the entry and runs the suite. Also returns whether it failed an input that it got without a final newline.
fn run_cases(
    judge: &Judge,
    entry: &Entry,
    suite: &Suite,
    remembered: &mut Vec<String>,
) -> Result<(Judgement, bool)> {
    let report = |step: Step| judge.host.report(&entry.submission.file, step);
    suite.prepare(&judge.host)?;
    report(Step::Building);
    let tester = match build(judge, entry)? {
        Ok(tester) => tester,
        Err(error) => {
            return Ok((
                with_points(error.into(), suite, &SuiteResult::default()),
                false,
            ));
        }
    };
    report(Step::Running(suite.len()));
    let known = failure_analysis::first_remembered_failure(tester.clone(), suite, remembered)?;
    let options = SuiteOptions {
        is_cold: judge.options.cold,
        cold_published: judge.options.cold_published,
        may_vary: entry.may_vary(),
        has_hash_seed: entry.language.spec.hash_seed.is_some(),
    };
    let on_case = &|index| report(Step::Case(index));
    let result =
        suite_runner::run_suite(&judge.host.pool, &tester, suite, known, options, on_case)?;
    if let Some(why) = &result.why_cold {
        report(Step::Cold(why.clone()));
    }
    let lacked_newline = tester.assessor.convention.takes_exact_input()
        && result.failures.iter().any(|it| it.case.has_added_newline);
    // A failure that can be shown is more useful than an earlier one that cannot.
    let first = result
        .failures
        .iter()
        .min_by_key(|it| (it.trial.is_hidden, it.cases));
    let judgement = match first {
        Some(failure) => {
            failure_analysis::explain(judge, entry, suite, tester, failure, remembered)?
        }
        None => {
            let remarks = hints::remarks(judge, entry, suite, result.warm_differed);
            Judgement::new(Verdict::Accepted, suite.len(), remarks)
        }
    };
    Ok((with_points(judgement, suite, &result), lacked_newline))
}

fn with_points(judgement: Judgement, suite: &Suite, result: &SuiteResult) -> Judgement {
    let spec = &suite.task.spec;
    let has_passed = |group| result.groups_passed.contains(&group);
    let (mut points, max_points) = (spec.points(&has_passed), spec.points(&|_| true));
    // The failure may be in no group, or in one that decides nothing. It then costs the fewest points that it can.
    if judgement.verdict != Verdict::Accepted && points == max_points {
        let without = |lost| spec.points(&|group| group != lost && has_passed(group));
        let lower = (0..spec.groups.len())
            .map(without)
            .filter(|it| *it < max_points);
        points = lower.max().unwrap_or(max_points.and(Some(Points::ZERO)));
    }
    Judgement {
        points,
        max_points,
        ..judgement
    }
}
