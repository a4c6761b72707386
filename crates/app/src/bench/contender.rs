//! Anything that can be timed on one case.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};

use super::figures::{Estimate, mean};
use golf_engine::case::Case;
use golf_engine::policy::{self, Care};
use golf_engine::record::Judgement;
use golf_engine::reference::{Reference, Solver};
use golf_engine::tester::Tester;
use golf_engine::{Judge, objection};
use golf_model::node::CASE_LIMIT;
use golf_model::submission::{Form, Verdict};
use golf_model::task::Task;
use golf_model::text;
use golf_runner::language::convention::{Call, usual_form};
use golf_runner::language::{Language, returned};
use golf_runner::{Executor, Program, Sandboxed, ended};
use golf_sandbox::{Ending, Outcome};

/// Where no expected output says how much to allow.
const OUTPUT_LIMIT: usize = (CASE_LIMIT.mebibytes << 20) as usize;

/// One run, in seconds.
#[derive(Clone, Copy, Default)]
pub(crate) struct Reading {
    pub clock: f64,
    /// Without what a busy machine adds.
    pub cost: f64,
    /// The same two of an empty program beside it, if one runs.
    pub empty: Option<[f64; 2]>,
    pub is_warm: bool,

    /// It may include the sandbox's own.
    pub peak_memory: u64,
    /// Of an output that nothing could check.
    pub fingerprint: Option<blake3::Hash>,
}

impl Reading {
    pub(crate) fn work(&self) -> f64 {
        self.cost - self.empty.map_or(0.0, |[_, cost]| cost)
    }

    pub(crate) fn estimate(rounds: &[Reading]) -> Option<Estimate> {
        Estimate::of(&rounds.iter().map(Reading::work).collect::<Vec<_>>())
    }

    /// One that stands for all of `readings`.
    pub(crate) fn mean(readings: &[Reading]) -> Reading {
        let of = |part: &dyn Fn(&Reading) -> f64| mean(&Vec::from_iter(readings.iter().map(part)));
        let empty = |at: usize| of(&|it| it.empty.unwrap_or_default()[at]);
        Reading {
            clock: of(&|it| it.clock),
            cost: of(&|it| it.cost),
            empty: (readings.iter().all(|it| it.empty.is_some())).then(|| [0, 1].map(empty)),
            is_warm: readings.iter().all(|it| it.is_warm),
            ..Reading::default()
        }
    }
}

enum Subject {
    Submission(Tester),
    /// With an executor if it is a program.
    Solver(Answerer, Option<Box<dyn Executor>>),
    /// A program that does nothing, for the cost of starting its language.
    Empty(Box<dyn Executor>),
}

struct Answerer {
    task: Arc<Task>,
    reference: Arc<dyn Reference>,
    solver: Solver,
}

pub(crate) struct Contender {
    subject: Subject,
    /// `None` if it has no process to start.
    pub language: Option<Arc<Language>>,
    /// Set by the first run that goes wrong, after which it runs no more.
    pub rejection: Option<Judgement>,
    warm_differed: bool,
}

impl Contender {
    fn new(subject: Subject, language: Option<Arc<Language>>) -> Contender {
        Contender {
            subject,
            language,
            rejection: None,
            warm_differed: false,
        }
    }

    pub(crate) fn submission(
        mut tester: Tester,
        language: &Arc<Language>,
        is_checked: bool,
    ) -> Contender {
        if !is_checked && let Some(assessor) = Arc::get_mut(&mut tester.assessor) {
            assessor.output_limit.get_or_insert(OUTPUT_LIMIT);
        }
        Contender::new(Subject::Submission(tester), Some(language.clone()))
    }

    pub(crate) fn solver(
        task: &Arc<Task>,
        reference: &Arc<dyn Reference>,
        solver: Solver,
    ) -> Result<Self> {
        let language = solver.language.clone();
        let executor = language.is_some().then(|| reference.solve_executor());
        let answerer = Answerer {
            task: task.clone(),
            reference: reference.clone(),
            solver,
        };
        let subject = Subject::Solver(answerer, executor.transpose()?);
        Ok(Contender::new(subject, language))
    }

    /// `None` if the language has no empty program that builds.
    pub(crate) fn empty(
        judge: &Judge,
        language: &Arc<Language>,
        task: &Task,
    ) -> Result<Option<Self>> {
        let source = language.spec.empty.clone().unwrap_or_default();
        let files = vec![(language.file_name("main").into(), source.into_bytes())];
        let executor = |program| Box::new(Sandboxed::new(Arc::new(program), judge.limits(task)));
        let program = Program::build(&judge.host, language, &files, "")?.ok();
        Ok(program.map(|program| Contender::new(Subject::Empty(executor(program)), None)))
    }

    pub(crate) fn form(&self) -> Option<Form> {
        match &self.subject {
            Subject::Submission(tester) => Some(tester.assessor.convention.form),
            Subject::Solver(answerer, _) => Some(usual_form(Some(&answerer.task))),
            Subject::Empty(_) => None,
        }
    }

    pub(crate) fn calls(&self) -> usize {
        match (&self.subject, self.form()) {
            (Subject::Submission(_), Some(Form::Function)) => returned::CALLS,
            _ => 1,
        }
    }

    /// Ends its processes. From now on a submission has at most `time` for a case.
    pub(crate) fn restart(&mut self, time: Duration) {
        match &mut self.subject {
            Subject::Submission(tester) => *tester = tester.hurried(time),
            Subject::Solver(_, Some(executor)) | Subject::Empty(executor) => {
                *executor = executor.twin(executor.limits().time);
            }
            Subject::Solver(_, None) => {}
        }
    }

    /// In bytes, if it is a process and gets the case right. Only a cell's first run has a peak that is all its own.
    pub(crate) fn peak_memory(&mut self, case: &Case) -> Result<Option<u64>> {
        self.restart(Duration::MAX);
        let peak = self.run(case, false)?.map(|it| it.peak_memory);
        Ok(peak.filter(|&bytes| bytes > 0))
    }

    /// `None` if it goes wrong, or did before.
    pub(crate) fn run(&mut self, case: &Case, may_be_warm: bool) -> Result<Option<Reading>> {
        if self.rejection.is_some() {
            return Ok(None);
        }
        let care = match may_be_warm && !self.warm_differed {
            true => Care::Usual,
            false => Care::Cold,
        };
        let (outcome, warm_differed, is_cold) = match &mut self.subject {
            Subject::Submission(tester) => {
                let mut trial = tester.test(case, care)?;
                let Outcome { ending, stdout, .. } = &trial.outcome;
                let gave_up = *ending != Ending::Exited(0) && stdout.is_empty();
                if case.expected.is_none() && gave_up && trial.is_accepted() {
                    trial.message = Some(format!("it {}", ended(&trial.outcome, tester.limits())));
                    trial.verdict = Verdict::RuntimeError;
                }
                self.rejection = (!trial.is_accepted()).then(|| trial.judgement(case, 1));
                (
                    trial.outcome,
                    trial.warm_differed,
                    tester.why_cold().is_some(),
                )
            }
            Subject::Solver(answerer, None) => return answerer.in_process(case).map(Some),
            Subject::Solver(answerer, Some(executor)) => {
                let call = answerer.reference.solve_call(&case.input);
                let (outcome, differed) = plain_run(&mut **executor, &call, care)?;
                answerer.audit(case, &text::clean(outcome.stdout.clone())?)?;
                (outcome, differed, executor.why_cold().is_some())
            }
            Subject::Empty(executor) => {
                let (outcome, differed) = plain_run(&mut **executor, &Call::default(), care)?;
                if outcome.ending != Ending::Exited(0) {
                    return Ok(None);
                }
                (outcome, differed, executor.why_cold().is_some())
            }
        };
        self.warm_differed |= warm_differed;
        Ok(self.rejection.is_none().then(|| Reading {
            clock: outcome.time.as_secs_f64(),
            cost: outcome.undisturbed.as_secs_f64(),
            empty: None,
            is_warm: care != Care::Cold && !warm_differed && !is_cold,

            peak_memory: outcome.peak_memory,
            fingerprint: (case.expected.is_none())
                .then(|| blake3::hash(outcome.stdout.trim_ascii_end())),
        }))
    }
}

/// The outcome, and whether it failed warm only.
fn plain_run(executor: &mut dyn Executor, call: &Call, care: Care) -> Result<(Outcome, bool)> {
    let assess = |outcome: Outcome| Ok((outcome.ending == Ending::Exited(0), outcome));
    let attempt = policy::attempt(executor, call, OUTPUT_LIMIT, care, assess)?;
    Ok((attempt.result, attempt.warm_differed))
}

impl Answerer {
    fn in_process(&self, case: &Case) -> Result<Reading> {
        let solved = self.reference.time(&self.solver, &case.input)?;
        self.audit(case, &solved.output)?;
        Ok(Reading {
            clock: solved.time.as_secs_f64(),
            cost: solved.solving.as_secs_f64(),
            empty: Some([0.0; 2]),
            ..Reading::default()
        })
    }

    fn audit(&self, case: &Case, output: &[u8]) -> Result<()> {
        match objection(&self.task, &*self.reference, case, output, 0)? {
            Some(why) => bail!("{} is broken: on {}, {why}", self.solver.name, case.origin),
            None => Ok(()),
        }
    }
}
