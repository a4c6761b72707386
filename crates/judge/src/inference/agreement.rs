//! Compares an accepted program with a trusted one on inferred inputs.

use std::time::Duration;

use anyhow::{Result, anyhow};

use super::answers::MIN_INPUTS;
use super::trusted::Profile;
use super::{Effort, InferredCases, Scope};
use crate::entry::Entry;
use crate::record::Agreement;
use crate::reference::Role;
use crate::{Judge, Options};
use golf_model::submission::Verdict;
use golf_model::toml_file::LimitValue;
use golf_runner::cache::CacheKey;

/// The time for each of the two programs to go through the inputs.
const TIME: Duration = Duration::from_millis(1500);
/// The check against `solve` is made without being asked for, so it is kept short.
const SOLVER_INPUTS: u64 = 300;
/// On an inferred input, the program has this many times as long as on its slowest example, plus a second.
const SLOWDOWN: f64 = 10.0;

/// Compares `entry` with `trusted`. Both must be accepted for the same task.
pub fn with_program(judge: &Judge, entry: &Entry, trusted: &Entry) -> Result<Agreement> {
    let (fixed, trusted) = (
        judge.with_convention(entry)?,
        judge.with_convention(trusted)?,
    );
    let name = trusted.submission.file.to_string();
    // The output of one program cannot stand for that of another which gives other terms of a sequence.
    let is_comparable = judge.convention(&fixed)?.terms == judge.convention(&trusted)?.terms;
    let most = judge.generated_cases(&entry.task, None) * u64::from(is_comparable);
    compare(
        judge,
        entry,
        &fixed,
        InferredCases::trusting(judge, &trusted)?,
        name,
        most,
    )
}

/// Compares an accepted entry with its task's `solve`. Returns `None` if there is none, or if the task has a generator.
pub fn with_solver(judge: &Judge, entry: &Entry) -> Result<Option<Agreement>> {
    let (suite, cache) = (
        judge.planned_suite(&entry.task, Some(&entry.language))?,
        &judge.host.cache,
    );
    let reference = &suite.reference;
    let is_program = reference.solvers().iter().any(|it| it.language.is_some());
    if !suite.uses_reference || !is_program || reference.has_role(Role::Generate) {
        return Ok(None);
    }
    let toolchain = entry
        .language
        .toolchain(cache)
        .map_err(|missing| anyhow!(missing))?;
    let key = CacheKey::new("agreement")
        .with(&*suite.digest()?)
        .with(&toolchain.identity)
        .with(&entry.submission.source);
    let key = key.with_fields((&entry.submission.settings, &judge.options));
    if let Some(known) = cache.get_json(&key) {
        return Ok(Some(known));
    }
    let (cases, name) = (
        InferredCases::trusting_solver(judge, &entry.task)?,
        reference.name_of(Role::Solve),
    );
    let most = judge.options.cases.unwrap_or(SOLVER_INPUTS);
    let agreement = compare(
        judge,
        entry,
        &judge.with_convention(entry)?,
        cases,
        name,
        most,
    )?;
    if agreement.difference.is_none() {
        cache.put_json(&key, &agreement);
    }
    Ok(Some(agreement))
}

/// `fixed` is the entry with the convention that its published cases suggest. The inferred cases may show that
/// it has another.
fn compare(
    judge: &Judge,
    entry: &Entry,
    fixed: &Entry,
    mut cases: InferredCases,
    with: String,
    most: u64,
) -> Result<Agreement> {
    let tester = judge
        .tester(fixed)?
        .map_err(|error| anyhow!(error.message))?;
    let profile = Profile::of(&tester, cases.examples())?;
    // A number of cases that the user asked for is tried however long that takes.
    let time = if judge.options.cases.is_some() {
        Duration::from_secs(u32::MAX.into())
    } else {
        TIME
    };
    let affordable = time.div_duration_f64(profile.mean) * judge.host.pool.capacity() as f64;
    let effort = Effort {
        inputs: most.min((affordable as u64).max(MIN_INPUTS)),
        seed: judge.options.seed,
        time,
    };
    cases.extend(judge, Scope::Likely, &entry.submission.source, effort)?;
    cases.retain(|case| {
        tester
            .assessor
            .call(&tester.assessor.convention, case)
            .is_ok()
    });

    let seconds =
        (1.0 + SLOWDOWN * profile.slowest.as_secs_f64()).min(tester.limits().time.as_secs_f64());
    let options = Options {
        time_limit: Some(LimitValue(seconds)),
        cold_published: false,
        ..judge.options.clone()
    };
    let judge = cases.into_judge(judge, options);
    let (mut judgement, suite) = (
        judge.verify(fixed)?,
        judge.planned_suite(&entry.task, None)?,
    );
    if judgement.verdict == Verdict::WrongAnswer && entry.task.spec.free {
        judgement = Some(judge.verify(entry)?)
            .filter(|it| it.verdict == Verdict::Accepted)
            .unwrap_or(judgement);
    }
    let input = judgement
        .failure
        .as_ref()
        .and_then(|it| it.raw_input.as_deref());
    let is_oversized = input
        .zip(judge.inferred.as_ref())
        .is_some_and(|(input, cases)| cases.is_oversized(input));
    // A golfed program may be far too slow for an input that is larger than any example, and still be right.
    let is_only_slow =
        matches!(judgement.verdict, Verdict::TimeLimit | Verdict::MemoryLimit) && is_oversized;
    Ok(Agreement {
        inputs: judgement
            .cases
            .saturating_sub(suite.published() + u64::from(is_only_slow)),
        difference: (judgement.verdict != Verdict::Accepted && !is_only_slow).then_some(judgement),
        is_required: false,
        with,
    })
}
