//! Gives one run of a submission on one case its verdict.

use std::sync::Arc;

use anyhow::{Context, Result};

use super::Judge;
use super::entry::Entry;
use super::jury::{Juror, Jury};
use super::program::{CompileError, Program};
use super::runner::Runner;
use super::suite::Case;
use crate::course::submission::{Form, Verdict};
use crate::language::forms::Delivery;
use crate::language::returned;
use crate::sandbox::{Ending, Limit, Limits, Outcome};

/// A submission that has been built. Each thread makes its own [`Tester`] of it.
pub struct Prepared {
    pub program: Arc<Program>,
    pub jury: Arc<Jury>,
    delivery: Delivery,
}

impl Prepared {
    pub fn new(judge: &Judge, entry: &Entry) -> Result<Result<Prepared, CompileError>> {
        let (task, language, submission) = (entry.task()?, entry.language()?, &entry.submission);
        let name = || submission.file.to_string();
        let delivery = Delivery::new(submission, task, language).with_context(name)?;
        let built = Program::build(
            judge,
            language,
            &delivery.files,
            submission.settings.flags(),
        )
        .with_context(name)?;
        let jury = judge.jury(task)?;
        Ok(built.map(|program| Prepared {
            program: Arc::new(program),
            jury,
            delivery,
        }))
    }
}

#[derive(Clone, Debug)]
pub struct Trial {
    pub verdict: Verdict,
    /// Why it is not accepted.
    pub message: Option<String>,
    /// Its `stdout` is the answer that was compared: for a function, what it returned.
    pub outcome: Outcome,
}

impl Trial {
    pub fn is_accepted(&self) -> bool {
        self.verdict == Verdict::Accepted
    }
}

pub struct Tester<'a> {
    judge: &'a Judge<'a>,
    delivery: &'a Delivery,
    pub runner: Runner<'a>,
    pub juror: Juror<'a>,
}

impl<'a> Tester<'a> {
    pub fn new(judge: &'a Judge, prepared: &'a Prepared) -> Tester<'a> {
        Tester {
            runner: Runner::new(
                judge,
                prepared.program.clone(),
                judge.limits(&prepared.jury.task),
            ),
            juror: Juror::new(judge, prepared.jury.clone()),
            delivery: &prepared.delivery,
            judge,
        }
    }

    /// In a new process. Only this can reject a submission.
    pub fn cold(&mut self, case: &Case) -> Result<Trial> {
        let call = self
            .delivery
            .call(&case.input)
            .with_context(|| case.origin.to_string())?;
        let outcome = self.runner.cold(&call, self.output_limit(case))?;
        self.assess(case, outcome, true)
    }

    /// As [`Tester::cold`] where the right output is unknown: anything within the limits is accepted.
    pub fn unchecked(&mut self, case: &Case) -> Result<Trial> {
        let outcome = self
            .runner
            .cold(&self.delivery.call(&case.input)?, self.output_limit(case))?;
        self.assess(case, outcome, false)
    }

    /// `None` if it cannot run warm, or came so near a limit that a cold start could pass it.
    pub fn warm(&mut self, case: &Case) -> Result<Option<Trial>> {
        if !self.runner.can_be_warm() {
            return Ok(None);
        }
        let call = self
            .delivery
            .call(&case.input)
            .with_context(|| case.origin.to_string())?;
        let Some(outcome) = self.runner.warm(&call, self.output_limit(case))? else {
            return Ok(None);
        };
        let limits = self.runner.limits;
        let near_a_limit =
            outcome.time > limits.time / 2 || outcome.peak_memory > limits.memory / 2;
        Ok(Some(self.assess(case, outcome, true)?)
            .filter(|trial| !(trial.is_accepted() && near_a_limit)))
    }

    /// Runs another source of the same language and form in this one's warm server, to save starting
    /// one. The server was not prepared for it, so the result is only a hint.
    pub fn warm_instead(&mut self, other: &Delivery, case: &Case) -> Result<Option<Trial>> {
        let mut call = other.call(&case.input)?;
        call.source.get_or_insert_with(|| other.files[0].1.clone());
        let outcome = self.runner.warm(&call, self.output_limit(case))?;
        outcome
            .map(|outcome| self.assess(case, outcome, true))
            .transpose()
    }

    /// Warm if it can be, for searches whose result is confirmed afterwards.
    pub fn quick(&mut self, case: &Case) -> Result<Trial> {
        self.warm(case)?.map_or_else(|| self.cold(case), Ok)
    }

    fn output_limit(&self, case: &Case) -> usize {
        let calls = if self.delivery.form == Form::Function {
            returned::CALLS
        } else {
            1
        };
        self.judge
            .output_limit(&self.juror.jury.task, case.expected.len())
            * calls
    }

    fn assess(&mut self, case: &Case, mut outcome: Outcome, check: bool) -> Result<Trial> {
        let task = self.juror.jury.task.clone();
        let limits = self.runner.limits;
        let crashed = outcome.ending != Ending::Exited(0);
        let signs = &self.runner.program.memory_signs;
        let refused_memory = crashed
            && signs
                .iter()
                .any(|sign| String::from_utf8_lossy(&outcome.stderr).contains(sign));
        let (answers, calls) = match self.delivery.form {
            Form::Function => (
                returned::answers(&std::mem::take(&mut outcome.stdout), &task.spec),
                returned::CALLS,
            ),
            _ => (vec![std::mem::take(&mut outcome.stdout)], 1),
        };
        let mut answers = answers.into_iter();
        outcome.stdout = answers.next().unwrap_or_default();
        let limit = match outcome.ending {
            Ending::Exceeded(limit) => Some(limit),
            _ => refused_memory.then_some(Limit::Memory),
        };
        if let Some(limit) = limit {
            let verdict = match limit {
                Limit::Time => Verdict::TimeLimit,
                Limit::Memory => Verdict::MemoryLimit,
                Limit::Output | Limit::Disk => Verdict::OutputLimit,
            };
            return Ok(Trial {
                verdict,
                message: Some(format!("it {}", passed(limit, limits))),
                outcome,
            });
        }
        if !check {
            return Ok(Trial {
                verdict: Verdict::Accepted,
                message: None,
                outcome,
            });
        }
        let base = self.delivery.base;
        let mut objection_to = |answer: &[u8]| {
            let objection = self.juror.objection(case, answer, base);
            objection.with_context(|| format!("task {}, {}", task.name, case.origin))
        };
        let mut objection = match crashed && task.spec.contest {
            true => Some("any crash fails on this task".to_owned()),
            false => objection_to(&outcome.stdout)?,
        };
        if objection.is_none() && calls > 1 {
            let again = answers.next();
            if again.as_ref() != Some(&outcome.stdout) {
                let why = again
                    .as_deref()
                    .map_or(Ok(Some("the program had ended".into())), &mut objection_to)?;
                objection = why
                    .map(|why| format!("a function must be reusable, but on a second call {why}"));
                outcome.stdout = again.unwrap_or_default();
            }
        }
        let (verdict, message) = match objection {
            None => (Verdict::Accepted, None),
            Some(why) if crashed => (
                Verdict::RuntimeError,
                Some(format!("it {}; {why}", ended(outcome.ending, limits))),
            ),
            Some(why) => (Verdict::WrongAnswer, Some(why)),
        };
        Ok(Trial {
            verdict,
            message,
            outcome,
        })
    }
}

pub fn ended(ending: Ending, limits: Limits) -> String {
    match ending {
        Ending::Exited(status) => format!("exited with status {status}"),
        Ending::Signalled(signal) => match signal_hook::low_level::signal_name(signal) {
            Some(name) => format!("was killed by {name}"),
            None => format!("was killed by signal {signal}"),
        },
        Ending::Exceeded(limit) => passed(limit, limits),
    }
}

pub fn passed(limit: Limit, limits: Limits) -> String {
    match limit {
        Limit::Time => format!("ran past the time limit of {} s", limits.time.as_secs_f64()),
        Limit::Memory => format!(
            "needed more than the memory limit of {} MiB",
            limits.memory >> 20
        ),
        Limit::Output => "printed more than the output limit".to_owned(),
        Limit::Disk => format!("filled the disk limit of {} MiB", limits.disk >> 20),
    }
}
