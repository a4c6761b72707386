//! Looks for an input on which two submissions differ.

use std::time::{Duration, Instant};

use anyhow::Result;
use serde::Serialize;

use golf_engine::case::{Case, Origin};
use golf_engine::entry::Entry;
use golf_engine::inference::agreement;
use golf_engine::minimize::smallest_case;
use golf_engine::parallel_search::ParallelSearch;
use golf_engine::policy::RunMode;
use golf_engine::record::{Judgement, Record};
use golf_engine::reference::Role;
use golf_engine::single_run::users_case;
use golf_engine::tester::Tester;
use golf_engine::{Judge, Trial, compare};
use golf_model::submission::Verdict;
use golf_model::task::{Comparison, InputKind};
use golf_sandbox::Ending;

/// Only two programs that are both wrong, and slow, can use this up.
const MAX_TIME: Duration = Duration::from_secs(30);

/// The result of running two submissions on the same inputs.
#[derive(Default, Serialize)]
pub struct BehaviorComparison {
    /// How many inputs both were run on.
    pub(crate) cases: u64,
    /// How many of those inputs were inferred. It is absent if the task's own cases were enough.
    pub(crate) inferred: Option<u64>,
    /// The first input on which they differ.
    pub difference: Option<Difference>,
}

/// An input on which two submissions differ, with their answers.
#[derive(Serialize)]
pub struct Difference {
    pub(crate) case: String,
    pub(crate) input: String,
    /// Absent if nothing can say what the right output is.
    pub(crate) expected: Option<String>,
    /// `a`, `b` or `neither`.
    pub(crate) right: Option<&'static str>,
    pub(crate) a: Answer,
    pub(crate) b: Answer,
}

#[derive(Serialize)]
pub(crate) struct Answer {
    /// Absent if it kept to the limits, and there is nothing to check its output against.
    pub(crate) verdict: Option<Verdict>,
    pub(crate) message: Option<String>,
    pub(crate) got: String,
    pub(crate) stderr: String,
}

/// `inputs` are the user's own, and are tried first. `records` hold the verdicts, if there is a task.
pub(crate) fn find_difference(
    judge: &Judge,
    entries: &[Entry; 2],
    records: &[Record; 2],
    inputs: Vec<Vec<u8>>,
) -> Result<Result<BehaviorComparison, String>> {
    let tester = |entry| judge.tester(&judge.with_convention(entry)?);
    let mut pair = match [tester(&entries[0])?, tester(&entries[1])?] {
        [Ok(a), Ok(b)] => Pair([a, b]),
        [a, _] => {
            return Ok(Err(format!(
                "{} does not compile",
                records[usize::from(a.is_ok())].file
            )));
        }
    };
    let judgements = records.each_ref().map(|record| record.judgement.as_ref());
    if judgements.iter().all(Option::is_none) && inputs.is_empty() {
        return pair.try_without_input();
    }
    let (task, mut behavior) = (&entries[0].task, BehaviorComparison::default());
    let reference = judge.reference(task)?;
    for input in inputs {
        if behavior.add(pair.try_case(users_case(judge, task, input)?)?) {
            return Ok(Ok(behavior));
        }
    }
    let [Some(first), Some(second)] = judgements else {
        return Ok(Ok(behavior));
    };
    if [first.verdict, second.verdict] == [Verdict::Accepted; 2] {
        behavior.cases += first.cases.min(second.cases);
        let suite = judge.planned_suite(task, None)?;
        if suite.generated == 0 && task.spec.input != InputKind::None {
            behavior.add_inferred(judge, entries)?;
        }
        return Ok(Ok(behavior));
    }
    let languages = entries.iter().map(|entry| &*entry.language);
    let suite = judge.suite(
        task,
        languages.max_by_key(|&language| judge.generated_cases(task, Some(language))),
    )?;
    // An input that failed one of them is the likeliest, and may be from another seed than the suite's.
    let failures = [first, second]
        .into_iter()
        .filter_map(|it| it.failure.as_ref());
    for failure in failures.filter(|_| reference.has_role(Role::Solve)) {
        let Some(input) = failure.raw_input.clone() else {
            continue;
        };
        let found = pair.try_case(suite.case_for(input, Origin::Remembered)?)?;
        if behavior.add(found.map(|found| Difference {
            case: failure.case.clone(),
            ..found
        })) {
            return Ok(Ok(behavior));
        }
    }
    let started = Instant::now();
    let sweep = ParallelSearch {
        is_cancelled: &|_| started.elapsed() > MAX_TIME,
        ..ParallelSearch::over(0..suite.len())
    };
    let swept = sweep.run(&judge.host.pool, &pair, |pair, index| {
        pair.try_case(suite.case(index)?)
    })?;
    behavior.cases += swept.passed + u64::from(swept.found.is_some());
    Ok(Ok(BehaviorComparison {
        difference: swept.found,
        ..behavior
    }))
}

impl BehaviorComparison {
    /// Takes each program in turn as the trusted one, as an input on which that one fails is discarded.
    fn add_inferred(&mut self, judge: &Judge, entries: &[Entry; 2]) -> Result<()> {
        let mut most = 0;
        for (trusted, other) in [(0, 1), (1, 0)] {
            let agreement = agreement::with_program(judge, &entries[other], &entries[trusted])?;
            most = most.max(agreement.inputs);
            if let Some(Judgement {
                failure: Some(failure),
                verdict,
                message,
                ..
            }) = agreement.difference
            {
                let answer = |got, stderr| Answer {
                    verdict: None,
                    message: None,
                    got,
                    stderr,
                };
                let mut answers = [
                    answer(failure.expected, String::new()),
                    answer(failure.got, failure.stderr),
                ];
                // A difference in output does not make either one wrong.
                if verdict != Verdict::WrongAnswer {
                    (answers[1].verdict, answers[1].message) = (Some(verdict), message);
                }
                answers.rotate_left(trusted);
                let [a, b] = answers;
                self.difference = Some(Difference {
                    case: failure.case,
                    input: failure.input,
                    expected: None,
                    right: None,
                    a,
                    b,
                });
                break;
            }
        }
        (self.cases, self.inferred) = (self.cases + most, Some(most));
        Ok(())
    }
    /// Counts one more input, and says whether they differ on it.
    fn add(&mut self, difference: Option<Difference>) -> bool {
        (self.cases, self.difference) = (self.cases + 1, difference);
        self.difference.is_some()
    }
}

#[derive(Clone)]
struct Pair([Tester; 2]);

impl Pair {
    /// A program that crashes on no input shows only that it needs some.
    fn try_without_input(mut self) -> Result<Result<BehaviorComparison, String>> {
        let case = Case::new(Vec::new(), None, Origin::User);
        let ends_well = |trial: &Trial| trial.outcome.ending == Ending::Exited(0);
        if !self
            .test(&case, RunMode::Cold)
            .is_ok_and(|trials| trials.iter().all(ends_well))
        {
            return Ok(Err(
                "they have no task; pass --task NAME, --tests DIR or --input FILE".into(),
            ));
        }
        let difference = (self.try_case(case)?).map(|found| Difference {
            case: "an empty input".into(),
            ..found
        });
        Ok(Ok(BehaviorComparison {
            cases: 1,
            inferred: None,
            difference,
        }))
    }

    fn test(&mut self, case: &Case, care: RunMode) -> Result<[Trial; 2]> {
        Ok([self.0[0].test(case, care)?, self.0[1].test(case, care)?])
    }

    /// The trials, if they differ.
    fn differing(&mut self, case: &Case, care: RunMode) -> Result<Option<[Trial; 2]>> {
        let trials = self.test(case, care)?;
        Ok(self
            .differ(&trials, case.expected.is_some())
            .then_some(trials))
    }

    fn try_case(&mut self, case: Case) -> Result<Option<Difference>> {
        if case.expected.is_some() && self.differing(&case, RunMode::WarmOnly)?.is_none() {
            return Ok(None);
        }
        let Some(trials) = self.differing(&case, RunMode::Cold)? else {
            return Ok(None);
        };
        let verdicts = |trials: &[Trial; 2]| trials.each_ref().map(|trial| trial.verdict);
        // The user's own input is shown as it was given, and each try at a limit would cost the whole limit.
        let smaller = match matches!(case.origin, Origin::User)
            || trials.iter().any(|it| it.exceeded_limit() || it.is_hidden)
        {
            true => None,
            false => smallest_case(
                &*self.0[0].assessor.reference.clone(),
                &case,
                |case, care| {
                    Ok(self
                        .differing(case, care)?
                        .filter(|found| verdicts(found) == verdicts(&trials)))
                },
            )?,
        };
        let (case, trials) = smaller.unwrap_or((case, trials));
        Ok(Some(Difference::new(&case, &trials)))
    }

    /// Two right answers never differ, however they are written. Two wrong ones are compared as the task would.
    fn differ(&self, trials: &[Trial; 2], checked: bool) -> bool {
        let [a, b] = trials;
        if trials.iter().any(Trial::exceeded_limit)
            || (checked && trials.iter().any(Trial::is_accepted))
        {
            return a.verdict != b.verdict;
        }
        let spec = &self.0[0].assessor.task.spec;
        let bases = self
            .0
            .each_ref()
            .map(|tester| tester.assessor.convention.base);
        let outputs = [&a.outcome.stdout, &b.outcome.stdout];
        let matches = |model: usize, other: usize| {
            let objection =
                || compare::compare_output(spec, outputs[model], outputs[other], bases[other]);
            bases[model] == 0 && matches!(objection(), Ok(None))
        };
        // Points counted from 1 cannot be the model, but the same fault is described in the same words.
        let same_points =
            checked && spec.comparison() == Comparison::Points && a.message == b.message;
        !((outputs[0] == outputs[1] && bases[0] == bases[1])
            || same_points
            || matches(0, 1)
            || matches(1, 0))
    }
}

impl Difference {
    fn new(case: &Case, trials: &[Trial; 2]) -> Difference {
        let checked = case.expected.is_some();
        let answer = |trial: &Trial| {
            let shown = trial.to_failure(case);
            Answer {
                verdict: (checked || !trial.is_accepted()).then_some(trial.verdict),
                message: trial.message.clone(),
                got: shown.got,
                stderr: shown.stderr,
            }
        };
        let shown = trials[0].to_failure(case);
        Difference {
            right: checked.then_some(match trials.each_ref().map(Trial::is_accepted) {
                [true, _] => "a",
                [_, true] => "b",
                _ => "neither",
            }),
            case: shown.case,
            input: shown.input,
            expected: checked.then_some(shown.expected),
            a: answer(&trials[0]),
            b: answer(&trials[1]),
        }
    }
}
