//! Gets the right output for an inferred input from a program that is trusted.

use std::borrow::Borrow;
use std::time::Duration;

use anyhow::{Result, anyhow};

use crate::case::Case;
use crate::entry::Entry;
use crate::policy::{self, RunMode};
use crate::reference::TaskReference;
use crate::tester::Tester;
use crate::{Judge, JudgeError, Trial};
use golf_model::convention_parts::{ResultChannel, SequenceTerms};
use golf_model::text;
use golf_model::value::{LiteralSyntax, Value};
use golf_runner::Executor;
use golf_sandbox::Ending;

/// An input is discarded if the trusted program takes this many times as long as on its slowest example, plus `GRACE`.
const SLOWDOWN: u32 = 4;
const GRACE: Duration = Duration::from_millis(60);
/// How many examples a program is timed on.
const PROFILED: usize = 12;
const MAX_OUTPUT: usize = 1 << 20;

/// How a program behaves on the examples.
#[derive(Clone, Default)]
pub(super) struct Profile {
    pub slowest: Duration,
    pub mean: Duration,
    /// A golfed program may end with an error after its output. That is then no failure on an inferred input either.
    endings: Vec<Ending>,
    /// The results of the examples, which say how to read an output that is ambiguous.
    results: Vec<Value>,
}

impl Profile {
    pub(super) fn of(tester: &Tester, examples: &[Case]) -> Result<Profile> {
        let (mut tester, mut profile) = (tester.clone(), Profile::default());
        let sample = Vec::from_iter(
            examples
                .iter()
                .step_by(examples.len().div_ceil(PROFILED).max(1)),
        );
        for &case in &sample {
            let trial = tester.test(case, RunMode::WarmFirst)?;
            profile.slowest = profile.slowest.max(trial.outcome.load_adjusted_time);
            profile.mean += trial.outcome.load_adjusted_time / sample.len() as u32;
            profile.endings.push(trial.outcome.ending);
            profile
                .results
                .extend(trial.adapted_case.as_ref().unwrap_or(case).result());
        }
        Ok(profile)
    }
}

/// What gives the right outputs. Each thread works with a clone.
pub(super) enum Trusted {
    Submission(Tester, Profile),
    /// The task's `solve`.
    Solver(Box<dyn Executor>),
}

impl Clone for Trusted {
    fn clone(&self) -> Trusted {
        match self {
            Trusted::Submission(tester, profile) => {
                Trusted::Submission(tester.clone(), profile.clone())
            }
            Trusted::Solver(executor) => {
                Trusted::Solver(executor.with_time_limit(executor.limits().time))
            }
        }
    }
}

/// An inferred input may be one that the convention cannot pass, or that breaks the checker. That only rules it out.
pub(super) fn unless_unusable<T>(result: Result<T>) -> Result<Option<T>> {
    match result.map_err(JudgeError::from) {
        Ok(value) => Ok(Some(value)),
        Err(JudgeError::InvalidSubmission(_) | JudgeError::InvalidTask(_)) => Ok(None),
        Err(other) => Err(other.into()),
    }
}

impl Trusted {
    /// The entry must be accepted, and its settings must fix its convention.
    pub(super) fn submission(judge: &Judge, entry: &Entry, examples: &[Case]) -> Result<Trusted> {
        let tester = judge
            .tester(entry)?
            .map_err(|error| anyhow!(error.message))?;
        let profile = Profile::of(&tester, examples)?;
        Ok(Trusted::Submission(
            tester.with_time_limit(GRACE + profile.slowest * SLOWDOWN),
            profile,
        ))
    }

    pub(super) fn solver(reference: &dyn TaskReference, examples: &[Case]) -> Result<Trusted> {
        let (mut executor, mut slowest) = (reference.solve_executor()?, Duration::ZERO);
        for case in examples.iter().take(PROFILED) {
            let run = policy::attempt(
                &mut *executor,
                &reference.solve_call(&case.input),
                MAX_OUTPUT,
                RunMode::WarmOnly,
                |it| Ok((true, it)),
            );
            slowest = slowest.max(run?.result.load_adjusted_time);
        }
        Ok(Trusted::Solver(
            executor.with_time_limit(GRACE + slowest * SLOWDOWN),
        ))
    }

    /// The most cases that one call of [`Trusted::answer_prefix`] can answer.
    pub(super) fn max_prefix(&self) -> usize {
        match self {
            Trusted::Submission(tester, _) => tester.max_prefix(),
            Trusted::Solver(_) => 1,
        }
    }

    /// The expected outputs of the first cases, which are at least one. `None` means that the program fails on the case.
    pub(super) fn answer_prefix(
        &mut self,
        reference: &dyn TaskReference,
        cases: &[impl Borrow<Case>],
    ) -> Result<Vec<Option<Vec<u8>>>> {
        let usable = |answer| Ok(unless_unusable(answer)?.flatten());
        match self {
            Trusted::Submission(tester, profile) => {
                let Some(trials) = unless_unusable(tester.test_stateless_prefix(cases))? else {
                    return Ok(vec![None]);
                };
                let answer =
                    |(case, trial)| usable(submissions_answer(tester, profile, case, trial));
                cases
                    .iter()
                    .map(Borrow::borrow)
                    .zip(trials)
                    .map(answer)
                    .collect()
            }
            Trusted::Solver(executor) => {
                let call = reference.solve_call(&cases[0].borrow().input);
                let outcome = policy::attempt(
                    &mut **executor,
                    &call,
                    MAX_OUTPUT,
                    RunMode::WarmOnly,
                    |it| Ok((true, it)),
                )?
                .result;
                let answer =
                    (outcome.ending == Ending::Exited(0)).then(|| text::clean(outcome.stdout));
                Ok(vec![usable(answer.transpose())?])
            }
        }
    }

    /// The cases on which the program does not give the expected output under the hash seed with this index.
    pub(super) fn varying_cases<'a>(
        &mut self,
        mut cases: &'a [Case],
        seed_index: u64,
    ) -> Result<Vec<&'a Case>> {
        let mut varying = Vec::new();
        let Trusted::Submission(tester, _) = self else {
            return Ok(varying);
        };
        tester.use_hash_seed(seed_index);
        while !cases.is_empty() {
            let trials = unless_unusable(tester.test_stateless_prefix(cases))?.unwrap_or_default();
            let (run, rest) = cases.split_at(trials.len().max(1));
            // A case that is near the time limit may exceed it by chance.
            if !trials
                .last()
                .is_some_and(|it| it.is_accepted() || it.exceeded_limit())
            {
                varying.extend(run.last());
            }
            cases = rest;
        }
        Ok(varying)
    }
}

/// Turns the program's output from its own convention into the task's form.
fn submissions_answer(
    tester: &Tester,
    profile: &Profile,
    case: &Case,
    trial: Trial,
) -> Result<Option<Vec<u8>>> {
    let (assessor, ending) = (&tester.assessor, trial.outcome.ending);
    let convention = &assessor.convention;
    let answer = trial.unchecked_answer.as_deref().unwrap_or_default();
    let has_ended_well = match ending {
        Ending::Exited(0) => true,
        Ending::Exited(_) if convention.channel() == ResultChannel::ExitCode => true,
        _ => profile.endings.contains(&ending) && !answer.is_empty(),
    };
    if !has_ended_well || !trial.is_accepted() || convention.prints_endlessly() {
        return Ok(None);
    }
    let expected = match &convention.result_reader {
        None => answer.to_vec(),
        Some(reader) => match profile
            .results
            .iter()
            .find_map(|model| reader.result(answer, model).ok())
        {
            // A sequence's case holds the terms up to the nth, of which only the last is compared.
            Some(term) if convention.terms == Some(SequenceTerms::Nth) => {
                Value::List(vec![term]).literal(LiteralSyntax::Json).into()
            }
            Some(result) => result.literal(LiteralSyntax::Json).into(),
            None => return Ok(None),
        },
    };
    // The output must pass as its own answer, which it does not if it is malformed or a checker rejects it.
    let answered = Case {
        expected: Some(expected),
        ..case.clone()
    };
    let adapted = assessor.adapt_case(&answered)?;
    let objection = assessor.check_answer(adapted.as_ref().unwrap_or(&answered), answer)?;
    Ok(answered.expected.filter(|_| objection.is_none()))
}
