//! Looks for an input on which two submissions differ.

use std::time::{Duration, Instant};

use anyhow::Result;
use serde::Serialize;

use super::entry::Entry;
use super::jury::Role;
use super::record::{Failure, Record};
use super::reduce::smallest_case;
use super::suite::{Case, Origin};
use super::tester::{Prepared, Tester, Trial};
use super::{Judge, compare};
use crate::course::submission::Verdict;
use crate::course::task::{Comparison, TaskSpec};
use crate::sandbox::Ending;

/// Only two programs that are both wrong, and slow, can use this up.
const MAX_TIME: Duration = Duration::from_secs(30);

#[derive(Default, Serialize)]
pub struct Duel {
    /// How many inputs both were run on.
    pub cases: u64,
    pub difference: Option<Difference>,
}

#[derive(Serialize)]
pub struct Difference {
    pub case: String,
    pub input: String,
    /// Absent if nothing can say what the right output is.
    pub expected: Option<String>,
    /// `a`, `b` or `neither`.
    pub right: Option<&'static str>,
    pub a: Answer,
    pub b: Answer,
}

#[derive(Serialize)]
pub struct Answer {
    /// Absent if it kept to the limits, and there is nothing to check its output against.
    pub verdict: Option<Verdict>,
    pub message: Option<String>,
    pub got: String,
    pub stderr: String,
}

/// `inputs` are the user's own, and are tried first. `records` hold the verdicts, if there is a task.
pub fn fight(
    judge: &Judge,
    entries: &[Entry; 2],
    records: &[Record; 2],
    inputs: Vec<Vec<u8>>,
) -> Result<Result<Duel, String>> {
    let build = |at: usize| {
        let failed = |_| format!("{} does not compile", records[at].file);
        anyhow::Ok(Prepared::new(judge, &entries[at])?.map_err(failed))
    };
    let (a, b) = match (build(0)?, build(1)?) {
        (Ok(a), Ok(b)) => (a, b),
        (Err(why), _) | (_, Err(why)) => return Ok(Err(why)),
    };
    let mut pair = Pair {
        testers: [Tester::new(judge, &a), Tester::new(judge, &b)],
        bases: (entries.each_ref()).map(|entry| entry.submission.settings.base.unwrap_or(0)),
        duel: Duel::default(),
    };
    let judgements = records.each_ref().map(|record| record.judgement.as_ref());
    if judgements.iter().all(Option::is_none) && inputs.is_empty() {
        return pair.try_without_input();
    }
    for input in inputs {
        let input = (pair.testers[0].juror.validate(input)?).map_err(|why| {
            anyhow::anyhow!("the input is not valid for {}: {why}", a.jury.task.name)
        })?;
        if pair.try_input(input, Origin::User)? {
            return Ok(Ok(pair.duel));
        }
    }
    let [Some(first), Some(second)] = judgements else {
        return Ok(Ok(pair.duel));
    };
    if [first.verdict, second.verdict] == [Verdict::Accepted; 2] {
        pair.duel.cases += first.cases.min(second.cases);
        return Ok(Ok(pair.duel));
    }
    // An input that failed one of them is the likeliest, and may be from another seed than the suite's.
    for failure in [first, second].iter().filter_map(|it| it.failure.as_ref()) {
        let input = failure.input.clone().into_bytes();
        // A record's text is cut if it is long, and escaped if it is not UTF-8.
        let is_exact = !failure.input.ends_with(" more bytes]") && !failure.input.contains("\\x");
        if is_exact && a.jury.can(Role::Solve) && pair.try_input(input, Origin::Remembered)? {
            let found = pair.duel.difference.iter_mut();
            found.for_each(|difference| difference.case.clone_from(&failure.case));
            return Ok(Ok(pair.duel));
        }
    }
    let generated = |entry: &Entry| judge.generated_cases(&a.jury.task, entry.language.as_deref());
    let suite = judge.suite(
        &a.jury.task,
        generated(&entries[0]).max(generated(&entries[1])),
    )?;
    let started = Instant::now();
    for index in (0..suite.len()).take_while(|_| started.elapsed() < MAX_TIME) {
        if pair.try_case(suite.case(index)?, true)? {
            break;
        }
    }
    Ok(Ok(pair.duel))
}

struct Pair<'a> {
    testers: [Tester<'a>; 2],
    bases: [u8; 2],
    duel: Duel,
}

impl Pair<'_> {
    /// A program that crashes on no input shows only that it needs some.
    fn try_without_input(mut self) -> Result<Result<Duel, String>> {
        let task = self.testers[0].juror.jury.task.clone();
        let case = Case::new(&task, Vec::new(), Vec::new(), Origin::User);
        for tester in &mut self.testers {
            let trial = tester.unchecked(&case).ok();
            if trial.is_none_or(|trial| trial.outcome.ending != Ending::Exited(0)) {
                return Ok(Err(
                    "they have no task; pass --task NAME, --tests DIR or --input FILE".into(),
                ));
            }
        }
        self.try_case(case, false)?;
        let found = self.duel.difference.iter_mut();
        found.for_each(|difference| difference.case = "an empty input".into());
        Ok(Ok(self.duel))
    }

    fn try_input(&mut self, input: Vec<u8>, origin: Origin) -> Result<bool> {
        let juror = &mut self.testers[0].juror;
        let expected = (juror.jury.can(Role::Solve).then(|| juror.solve(&input))).transpose()?;
        let checked = expected.is_some();
        let case = Case::new(
            &juror.jury.task,
            input,
            expected.unwrap_or_default(),
            origin,
        );
        self.try_case(case, checked)
    }

    /// Whether they differ on it. `checked` says that the case has an expected output.
    fn try_case(&mut self, mut case: Case, checked: bool) -> Result<bool> {
        self.duel.cases += 1;
        let (bases, [a, b]) = (self.bases, &mut self.testers);
        let jury = a.juror.jury.clone();
        let differ = |trials: &[Trial; 2]| differ(&jury.task.spec, trials, bases, checked);
        if checked && !differ(&[a.quick(&case)?, b.quick(&case)?]) {
            return Ok(false);
        }
        let mut trials = match checked {
            true => [a.cold(&case)?, b.cold(&case)?],
            false => [a.unchecked(&case)?, b.unchecked(&case)?],
        };
        if !differ(&trials) {
            return Ok(false);
        }
        let verdicts = |trials: &[Trial; 2]| trials.each_ref().map(|trial| trial.verdict);
        let wanted = verdicts(&trials);
        let alike = |trials: &[Trial; 2]| verdicts(trials) == wanted && differ(trials);
        // The user's own input is shown as it was given, and each try at a limit would cost the whole limit.
        if !matches!(case.origin, Origin::User) && !trials.iter().any(passed_a_limit) {
            let still = |a: &mut Tester, case: &Case| Ok(alike(&[a.quick(case)?, b.quick(case)?]));
            if let Some(smaller) = smallest_case(a, &case, still)? {
                let confirmed = [a.cold(&smaller)?, b.cold(&smaller)?];
                if alike(&confirmed) {
                    (case, trials) = (smaller, confirmed);
                }
            }
        }
        self.duel.difference = Some(Difference::new(&case, &trials, checked));
        Ok(true)
    }
}

fn passed_a_limit(trial: &Trial) -> bool {
    use Verdict::{MemoryLimit, OutputLimit, TimeLimit};
    matches!(trial.verdict, TimeLimit | MemoryLimit | OutputLimit)
}

/// Two right answers never differ, however they are written. Two wrong ones are compared as the task would.
fn differ(spec: &TaskSpec, trials: &[Trial; 2], bases: [u8; 2], checked: bool) -> bool {
    let [a, b] = trials;
    if trials.iter().any(passed_a_limit) || (checked && trials.iter().any(Trial::is_accepted)) {
        return a.verdict != b.verdict;
    }
    let outputs = [&a.outcome.stdout, &b.outcome.stdout];
    let matches = |model: usize, other: usize| {
        let objection = || compare::objection(spec, outputs[model], outputs[other], bases[other]);
        bases[model] == 0 && matches!(objection(), Ok(None))
    };
    // Points counted from 1 cannot be the model, but the same fault is described in the same words.
    let same_points = checked && spec.comparison() == Comparison::Points && a.message == b.message;
    !((outputs[0] == outputs[1] && bases[0] == bases[1])
        || same_points
        || matches(0, 1)
        || matches(1, 0))
}

impl Difference {
    fn new(case: &Case, trials: &[Trial; 2], checked: bool) -> Difference {
        let answer = |trial: &Trial| {
            let failure = Failure::new(case, trial);
            Answer {
                verdict: (checked || !trial.is_accepted()).then_some(trial.verdict),
                message: trial.message.clone(),
                got: failure.got,
                stderr: failure.stderr,
            }
        };
        let shown = Failure::new(case, &trials[0]);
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
