//! From an entry to its judgement: the cache, the build, remembered inputs, the sweep and the reduced failure.

use anyhow::Result;

use super::assess::TEXT_KEPT;
use super::case::Origin;
use super::entry::Entry;
use super::error::JudgeError;
use super::finder::Finder;
use super::judge::Judge;
use super::misses::{self, Findings, Miss};
use super::record::Judgement;
use super::reduce::smallest_case;
use super::suite::Suite;
use super::tester::Tester;
use super::{hints, site};
use crate::policy::Care;
use crate::reference::Role;
use golf_model::submission::{Settings, Verdict};
use golf_runner::CompileError;
use golf_runner::cache::Key;
use golf_runner::event::Step;
use golf_runner::version;

/// How many of a file's failing inputs are tried first on its next run.
const REMEMBERED_INPUTS: usize = 4;

impl Judge {
    /// Gives an entry its verdict. Every command and server gets its verdicts from this function.
    pub fn verify(&self, entry: &Entry) -> Result<Judgement, JudgeError> {
        let mut judgement = cached_or_afresh(self, entry)?;
        let (host, language) = (&self.host, &entry.language);
        if let Ok(toolchain) = version::usable(host, language)? {
            judgement.language_version = version::of(host, language, &toolchain)?;
        }
        Ok(site::add(self, entry, judgement))
    }

    /// The entry with the settings that fix the convention under which it is judged, if its task leaves that free.
    pub fn with_convention(&self, entry: &Entry) -> Result<Entry> {
        match entry.task.spec.free {
            true => entry.as_judged(&self.verify(entry)?),
            false => Ok(entry.clone()),
        }
    }
}

fn cached_or_afresh(judge: &Judge, entry: &Entry) -> Result<Judgement> {
    let (
        Entry {
            submission,
            task,
            language,
        },
        cache,
    ) = (entry, &judge.host.cache);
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
    let toolchain = match version::usable(&judge.host, language)? {
        Ok(toolchain) => toolchain,
        Err(missing) => return Ok(Judgement::new(Verdict::Skipped, 0, Some(missing))),
    };
    let suite = judge.planned_suite(task, Some(language))?;
    let judge_uncached = |remembered: &mut Vec<String>| {
        let result = freely(judge, entry, &suite, remembered);
        // A killed run may have been mistaken for a failure, so nothing that followed it can be trusted.
        anyhow::ensure!(!judge.host.cancel.is_cancelled(), JudgeError::Cancelled);
        result
    };
    if !cache.is_enabled() {
        return Ok(judge_uncached(&mut Vec::new())?.0);
    }
    let key = |kind| anyhow::Ok(Key::new(kind).with(&*suite.digest()?));
    let file = std::path::absolute(submission.file.path())?;
    let memory = key("failing inputs")?.with(file.as_os_str().as_encoded_bytes());
    let known: Vec<String> = cache
        .get_json(&memory)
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
    let (judgement, is_repeatable) = judge_uncached(&mut remembered)?;
    if remembered != known {
        cache.put_json(&memory, &remembered);
    }
    if is_repeatable {
        // Under the inputs that the next run will remember, so that it finds this.
        let input = judgement
            .failure
            .as_ref()
            .and_then(|failure| failure.raw_input.as_ref());
        cache.put_json(&verdict.with_fields(&remembered), &(&judgement, input));
    }
    Ok(judgement)
}

/// As [`afresh`], under the convention that is found. That rests on a few cases, so one that fails later is added to them.
fn freely(
    judge: &Judge,
    entry: &Entry,
    suite: &Suite,
    remembered: &mut Vec<String>,
) -> Result<(Judgement, bool)> {
    if !entry.task.spec.free {
        return afresh(judge, entry, suite, remembered);
    }
    suite.prepare(&judge.host)?;
    let mut finder = Finder::new(judge, entry, suite)?;
    let mut found = finder.best()?;
    loop {
        let (mut judgement, is_repeatable) = afresh(judge, &found.entry, suite, remembered)?;
        if let Some(other) = finder.instead_of(&found, &judgement)? {
            found = other;
            continue;
        }
        let is_accepted = judgement.verdict == Verdict::Accepted;
        judgement.convention = Some(finder.described(&found, is_accepted)?);
        return Ok((
            judgement,
            is_repeatable && (is_accepted || !finder.ran_out_of_time()),
        ));
    }
}

/// A compiler leaves a core idle, which meanwhile learns the version that the verdict will name.
fn built(judge: &Judge, entry: &Entry) -> Result<Result<Tester, CompileError>> {
    let (host, language) = (&judge.host, &entry.language);
    std::thread::scope(|scope| {
        if let (Some(_), Ok(toolchain)) = (&language.spec.build, language.toolchain(&host.cache)) {
            // Without the thread, it is asked later.
            let ask = move || drop(version::of(host, language, &toolchain));
            drop(std::thread::Builder::new().spawn_scoped(scope, ask));
        }
        judge.tester(entry)
    })
}

/// Also says whether the judgement may be cached: a faster machine might not run out of time.
fn afresh(
    judge: &Judge,
    entry: &Entry,
    suite: &Suite,
    remembered: &mut Vec<String>,
) -> Result<(Judgement, bool)> {
    let tell = |step: Step| judge.host.report(&entry.submission.file, step);
    suite.prepare(&judge.host)?;
    tell(Step::Building);
    let tester = match built(judge, entry)? {
        Ok(tester) => tester,
        Err(error) => {
            let judgement = Judgement::new(Verdict::CompileError, 0, Some(error.message));
            return Ok((
                with_points(judgement, suite, &Findings::default()),
                !error.timed_out,
            ));
        }
    };
    tell(Step::Running(suite.len()));
    let known = first_remembered_miss(tester.clone(), suite, remembered)?;
    let findings = misses::find(
        &judge.host.pool,
        &tester,
        suite,
        known,
        judge.options.cold,
        &|index| tell(Step::Case(index)),
    )?;
    findings
        .why_cold
        .iter()
        .for_each(|why| tell(Step::Cold(why.clone())));
    let judgement = match findings.misses.iter().min_by_key(|miss| miss.cases) {
        None => Judgement::new(
            Verdict::Accepted,
            suite.len(),
            hints::remarks(judge, entry, suite, findings.warm_differed),
        ),
        Some(miss) if miss.is_alone && suite.uses_reference && suite.reference.can(Role::Solve) => {
            tell(Step::Reducing);
            let smaller = reduced(tester, miss)?;
            let miss = smaller.as_ref().unwrap_or(miss);
            remember(&miss.case.input, remembered);
            rejection(entry, miss)
        }
        Some(miss) => rejection(entry, miss),
    };
    let is_repeatable = findings
        .misses
        .iter()
        .all(|miss| miss.trial.verdict != Verdict::TimeLimit);
    Ok((with_points(judgement, suite, &findings), is_repeatable))
}

fn first_remembered_miss(
    mut tester: Tester,
    suite: &Suite,
    remembered: &[String],
) -> Result<Option<Miss>> {
    for input in remembered {
        let case = suite.case_for(input.clone().into(), Origin::Remembered)?;
        let trial = tester.test(&case, Care::Cold)?;
        if !trial.is_accepted() {
            return Ok(Some(Miss {
                cases: 1,
                is_alone: true,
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
        .filter(|input| input.len() <= TEXT_KEPT)
    {
        remembered.retain(|known| known != input);
        remembered.insert(0, input.to_owned());
        remembered.truncate(REMEMBERED_INPUTS);
    }
}

fn reduced(mut tester: Tester, miss: &Miss) -> Result<Option<Miss>> {
    // Each try at a limit would cost the whole limit.
    if miss.trial.passed_a_limit() {
        return Ok(None);
    }
    let reference = tester.assessor.reference.clone();
    let smallest = smallest_case(&*reference, &miss.case, |case, care| {
        Ok(Some(tester.test(case, care)?).filter(|trial| trial.verdict == miss.trial.verdict))
    })?;
    Ok(smallest.map(|(case, trial)| Miss {
        case,
        trial,
        ..*miss
    }))
}

fn rejection(
    entry: &Entry,
    Miss {
        cases, case, trial, ..
    }: &Miss,
) -> Judgement {
    let judgement = trial.judgement(case, *cases);
    let excuse = hints::excuse(entry, case, trial.verdict, cases.saturating_sub(1));
    Judgement {
        message: judgement
            .message
            .map(|why| why + &hints::likely_cause(entry, case) + excuse),
        ..judgement
    }
}

fn with_points(judgement: Judgement, suite: &Suite, findings: &Findings) -> Judgement {
    let spec = &suite.task.spec;
    Judgement {
        points: spec.points(&|group| findings.groups_won.contains(&group)),
        max_points: spec.points(&|_| true),
        ..judgement
    }
}
