//! Makes a verdict: looks in the cache, builds the program, runs the suite and reduces a failing input.

use anyhow::Result;

use super::assess::MAX_RECORDED_TEXT;
use super::case::Origin;
use super::entry::Entry;
use super::error::JudgeError;
use super::io_detection::ConventionDetector;
use super::judge::Judge;
use super::minimize::smallest_case;
use super::record::Judgement;
use super::suite::Suite;
use super::suite_runner::{self, CaseFailure, SuiteResult};
use super::tester::Tester;
use super::{hints, site};
use crate::policy::RunMode;
use crate::reference::Role;
use golf_model::submission::{Settings, Verdict};
use golf_runner::CompileError;
use golf_runner::cache::CacheKey;
use golf_runner::event::Step;
use golf_runner::version;

/// How many of a file's failing inputs are tried first on its next run.
const REMEMBERED_INPUTS: usize = 4;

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

    /// The entry with the settings that fix the convention under which it is judged, if its task leaves that free.
    pub fn with_convention(&self, entry: &Entry) -> Result<Entry> {
        match entry.task.spec.free {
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
    let cache = &judge.host.cache;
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
    let judge_uncached = |remembered: &mut Vec<String>| {
        let result = judge_with_detection(judge, entry, &suite, remembered);
        // A killed run may have been mistaken for a failure, so nothing that followed it can be trusted.
        anyhow::ensure!(!judge.host.cancel.is_cancelled(), JudgeError::Cancelled);
        result
    };
    if !cache.is_enabled() {
        return Ok(judge_uncached(&mut Vec::new())?.0);
    }
    let key = |kind| anyhow::Ok(CacheKey::new(kind).with(&*suite.digest()?));
    let file = std::path::absolute(submission.file.path())?;
    let inputs_key = key("failing inputs")?.with(file.as_os_str().as_encoded_bytes());
    let known: Vec<String> = cache
        .get_json(&inputs_key)
        .filter(|_| suite.uses_reference)
        .unwrap_or_default();
    let settings = Settings {
        expect: None,
        task: None,
        lang: None,
        ..submission.settings.clone()
    };
    let verdict = key("verdict")?
        .with(&toolchain.identity)
        .with(&submission.source)
        .with_fields((
            settings,
            &judge.options,
            judge.host.is_confined,
            &judge.course.config.limits,
        ));
    if let Some((mut judgement, input)) =
        cache.get_json::<(Judgement, Option<Vec<u8>>)>(&verdict.clone().with_fields(&known))
    {
        judgement
            .failure
            .iter_mut()
            .for_each(|failure| failure.raw_input.clone_from(&input));
        judge.host.report(&submission.file, Step::Cached);
        return Ok(Judgement {
            cached: true,
            ..judgement
        });
    }
    let mut remembered = known.clone();
    let (judgement, is_cacheable) = judge_uncached(&mut remembered)?;
    if remembered != known {
        cache.put_json(&inputs_key, &remembered);
    }
    if is_cacheable {
        // The key includes the inputs that the next run will remember, so that the next run finds this entry.
        let input = judgement
            .failure
            .as_ref()
            .and_then(|failure| failure.raw_input.as_ref());
        cache.put_json(&verdict.with_fields(&remembered), &(&judgement, input));
    }
    Ok(judgement)
}

/// Judges the entry, after detecting its convention if the task leaves that free. Detection uses only a few cases, so a
/// case that fails later is added to them and detection runs again.
fn judge_with_detection(
    judge: &Judge,
    entry: &Entry,
    suite: &Suite,
    remembered: &mut Vec<String>,
) -> Result<(Judgement, bool)> {
    if !entry.task.spec.free {
        return judge_uncached(judge, entry, suite, remembered);
    }
    suite.prepare(&judge.host)?;
    let mut finder = ConventionDetector::new(judge, entry, suite)?;
    let mut found = finder.best()?;
    loop {
        let (mut judgement, is_cacheable) = judge_uncached(judge, &found.entry, suite, remembered)?;
        if let Some(other) = finder.retry_after_failure(&found, &judgement)? {
            found = other;
            continue;
        }
        let is_accepted = judgement.verdict == Verdict::Accepted;
        judgement.convention = Some(finder.describe(&found, is_accepted)?);
        return Ok((
            judgement,
            is_cacheable && (is_accepted || !finder.ran_out_of_time()),
        ));
    }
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

/// Also returns whether the judgement may be cached. A timeout may not, because a faster machine might finish.
fn judge_uncached(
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
            let is_cacheable = !error.timed_out;
            let judgement = Judgement::from(error);
            return Ok((
                with_points(judgement, suite, &SuiteResult::default()),
                is_cacheable,
            ));
        }
    };
    report(Step::Running(suite.len()));
    let known = first_remembered_failure(tester.clone(), suite, remembered)?;
    let findings = suite_runner::run_suite(
        &judge.host.pool,
        &tester,
        suite,
        known,
        judge.options.cold,
        &|index| report(Step::Case(index)),
    )?;
    findings
        .why_cold
        .iter()
        .for_each(|why| report(Step::Cold(why.clone())));
    let judgement = match findings.failures.iter().min_by_key(|failure| failure.cases) {
        None => Judgement::new(
            Verdict::Accepted,
            suite.len(),
            hints::remarks(judge, entry, suite, findings.warm_differed),
        ),
        Some(failure)
            if failure.fails_alone
                && suite.uses_reference
                && suite.reference.has_role(Role::Solve) =>
        {
            report(Step::Reducing);
            let smaller = reduce_failure(tester, failure)?;
            let failure = smaller.as_ref().unwrap_or(failure);
            remember(&failure.case.input, remembered);
            rejection(entry, failure)
        }
        Some(failure) => rejection(entry, failure),
    };
    let is_cacheable = findings
        .failures
        .iter()
        .all(|failure| failure.trial.verdict != Verdict::TimeLimit);
    Ok((with_points(judgement, suite, &findings), is_cacheable))
}

fn first_remembered_failure(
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
                fails_alone: true,
                case,
                trial,
            }));
        }
    }
    Ok(None)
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

fn reduce_failure(mut tester: Tester, failure: &CaseFailure) -> Result<Option<CaseFailure>> {
    // Every attempt to reduce such an input would run up to the limit again.
    if failure.trial.exceeded_limit() {
        return Ok(None);
    }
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

fn rejection(
    entry: &Entry,
    CaseFailure {
        cases, case, trial, ..
    }: &CaseFailure,
) -> Judgement {
    let judgement = trial.judgement(case, *cases);
    let excuse = hints::usual_exemption(entry, case, trial.verdict, cases.saturating_sub(1));
    Judgement {
        message: judgement
            .message
            .map(|why| why + &hints::likely_cause(entry, case) + excuse),
        ..judgement
    }
}

fn with_points(judgement: Judgement, suite: &Suite, findings: &SuiteResult) -> Judgement {
    let spec = &suite.task.spec;
    Judgement {
        points: spec.points(&|group| findings.groups_passed.contains(&group)),
        max_points: spec.points(&|_| true),
        ..judgement
    }
}
