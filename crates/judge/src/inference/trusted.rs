//! Gets the right output for an inferred input from a program that is trusted.

use std::time::Duration;

use anyhow::{Result, anyhow};

use crate::case::Case;
use crate::entry::Entry;
use crate::policy::{self, RunMode};
use crate::reference::TaskReference;
use crate::tester::Tester;
use crate::{Judge, JudgeError};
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

    /// The expected output for a case that has none, or `None` if the program fails on it.
    pub(super) fn answer(
        &mut self,
        reference: &dyn TaskReference,
        case: &Case,
    ) -> Result<Option<Vec<u8>>> {
        let answer = match self {
            Trusted::Submission(tester, profile) => submissions_answer(tester, profile, case),
            Trusted::Solver(executor) => {
                let call = reference.solve_call(&case.input);
                let outcome = policy::attempt(
                    &mut **executor,
                    &call,
                    MAX_OUTPUT,
                    RunMode::WarmOnly,
                    |it| Ok((true, it)),
                )?
                .result;
                (outcome.ending == Ending::Exited(0))
                    .then(|| text::clean(outcome.stdout))
                    .transpose()
            }
        };
        Ok(unless_unusable(answer)?.flatten())
    }

    /// Whether the program gives the case's expected output under the hash seed with this index.
    pub(super) fn repeats(&mut self, case: &Case, seed_index: u64) -> Result<bool> {
        let Trusted::Submission(tester, _) = self else {
            return Ok(true);
        };
        tester.use_hash_seed(seed_index);
        Ok(unless_unusable(tester.test(case, RunMode::WarmOnly))?
            .is_some_and(|trial| trial.is_accepted()))
    }
}

/// Turns the program's output from its own convention into the task's form.
fn submissions_answer(
    tester: &mut Tester,
    profile: &Profile,
    case: &Case,
) -> Result<Option<Vec<u8>>> {
    let trial = tester.test(case, RunMode::WarmOnly)?;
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
