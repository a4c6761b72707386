//! Runs a submission, a reference solver or an empty program on one case, and measures the run.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};

use super::results::ProgramKind;
use super::samples::Measurement;
use golf_engine::case::Case;
use golf_engine::entry::Entry;
use golf_engine::policy::{self, RunMode};
use golf_engine::record::Judgement;
use golf_engine::reference::{Solver, TaskReference};
use golf_engine::tester::Tester;
use golf_engine::{Judge, check_output};
use golf_model::node::CASE_LIMIT;
use golf_model::submission::Form;
use golf_model::task::Task;
use golf_model::text;
use golf_runner::language::convention::{RunInput, default_form};
use golf_runner::language::{Language, returned};
use golf_runner::{CompileError, Executor, Program, SandboxExecutor, describe_ending};
use golf_sandbox::{Ending, Outcome};

/// The output limit for a run that has no expected output to derive a limit from.
const OUTPUT_LIMIT: usize = (CASE_LIMIT.mebibytes << 20) as usize;

enum Subject {
    Submission(Tester),
    /// The executor is `None` for a built-in solver, which is called in this process.
    Solver(TaskSolver, Option<Box<dyn Executor>>),
    /// A program that does nothing, and so measures the start-up of its language.
    Empty(Box<dyn Executor>),
}

struct TaskSolver {
    task: Arc<Task>,
    reference: Arc<dyn TaskReference>,
    solver: Solver,
}

/// Why a submission is no longer run.
pub(crate) enum RunFailure {
    /// The judge rejected a run.
    Rejected(Box<Judgement>),
    /// Describes a crash without output, on an input that has no expected output. The judge has no verdict for
    /// such a run, but its time would mean nothing.
    Crashed(String),
}

/// Anything that can be timed on one case.
pub(crate) struct TimedProgram {
    subject: Subject,
    /// `None` for a built-in solver and for an empty program, which have no start-up to subtract.
    pub language: Option<Arc<Language>>,
    /// Set by the first run that fails. Later runs are skipped.
    pub failure: Option<RunFailure>,
    /// Whether a run failed in a warm server and passed in a new process. Later runs are then cold.
    warm_differed: bool,
}

impl TimedProgram {
    fn new(subject: Subject, language: Option<Arc<Language>>) -> Self {
        TimedProgram {
            subject,
            language,
            failure: None,
            warm_differed: false,
        }
    }

    /// Builds a submission. `is_checked` says whether every case will have an expected output.
    pub(crate) fn submission(
        judge: &Judge,
        entry: &Entry,
        is_checked: bool,
    ) -> Result<Result<Self, CompileError>> {
        let built = judge.tester(&judge.with_convention(entry)?)?;
        Ok(built.map(|mut tester| {
            if !is_checked && let Some(assessor) = Arc::get_mut(&mut tester.assessor) {
                assessor.output_limit.get_or_insert(OUTPUT_LIMIT);
            }
            Self::new(Subject::Submission(tester), Some(entry.language.clone()))
        }))
    }

    pub(crate) fn solver(
        task: &Arc<Task>,
        reference: &Arc<dyn TaskReference>,
        solver: Solver,
    ) -> Result<Self> {
        let language = solver.language.clone();
        let executor = language.is_some().then(|| reference.solve_executor());
        let solver = TaskSolver {
            task: task.clone(),
            reference: reference.clone(),
            solver,
        };
        let subject = Subject::Solver(solver, executor.transpose()?);
        Ok(Self::new(subject, language))
    }

    /// Builds the language's empty program. Returns `None` if that does not compile.
    pub(crate) fn empty(
        judge: &Judge,
        language: &Arc<Language>,
        task: &Task,
    ) -> Result<Option<Self>> {
        let source = language.spec.empty.clone().unwrap_or_default();
        let files = vec![(language.file_name("main").into(), source.into_bytes())];
        let executor =
            |program| Box::new(SandboxExecutor::new(Arc::new(program), judge.limits(task)));
        let program = Program::build(&judge.host, language, &files, "")?.ok();
        Ok(program.map(|program| Self::new(Subject::Empty(executor(program)), None)))
    }

    pub(crate) fn kind(&self) -> ProgramKind {
        match &self.subject {
            Subject::Submission(_) => ProgramKind::Submission,
            Subject::Solver(_, None) => ProgramKind::BuiltInReference,
            _ => ProgramKind::Reference,
        }
    }

    pub(crate) fn form(&self) -> Option<Form> {
        match &self.subject {
            Subject::Submission(tester) => Some(tester.assessor.convention.form),
            Subject::Solver(solver, _) => Some(default_form(Some(&solver.task))),
            Subject::Empty(_) => None,
        }
    }

    /// How many times one run solves its case.
    pub(crate) fn calls(&self) -> usize {
        match (&self.subject, self.form()) {
            (Subject::Submission(_), Some(Form::Function)) => returned::CALLS,
            _ => 1,
        }
    }

    /// Ends the program's processes, and lowers a submission's time limit to at most `time_limit`.
    pub(crate) fn restart(&mut self, time_limit: Duration) {
        match &mut self.subject {
            Subject::Submission(tester) => *tester = tester.with_time_limit(time_limit),
            Subject::Solver(_, Some(executor)) | Subject::Empty(executor) => {
                *executor = executor.with_time_limit(executor.limits().time);
            }
            Subject::Solver(_, None) => {}
        }
    }

    /// The peak memory in bytes of a new process, or `None` if there is no process or the run fails.
    pub(crate) fn peak_memory(&mut self, case: &Case) -> Result<Option<u64>> {
        // The peak of a sandbox session covers all of its runs, so this run needs a new session.
        self.restart(Duration::MAX);
        let peak = self.run(case, false)?.map(|it| it.peak_memory);
        Ok(peak.filter(|&bytes| bytes > 0))
    }

    /// Measures one run. Returns `None` if this run or an earlier one failed.
    pub(crate) fn run(&mut self, case: &Case, may_be_warm: bool) -> Result<Option<Measurement>> {
        if self.failure.is_some() {
            return Ok(None);
        }
        let mode = match may_be_warm && !self.warm_differed {
            true => RunMode::WarmFirst,
            false => RunMode::Cold,
        };
        let (outcome, warm_differed, is_cold) = match &mut self.subject {
            Subject::Submission(tester) => {
                let trial = tester.test(case, mode)?;
                let crashed =
                    trial.outcome.ending != Ending::Exited(0) && trial.outcome.stdout.is_empty();
                if !trial.is_accepted() {
                    self.failure = Some(RunFailure::Rejected(trial.judgement(case, 1).into()));
                } else if crashed && case.expected.is_none() {
                    let ending = describe_ending(&trial.outcome, tester.limits());
                    let reason = format!("it {ending} and printed nothing");
                    self.failure = Some(RunFailure::Crashed(reason));
                }
                let is_cold = tester.why_cold().is_some();
                let warm_differed = trial.warm_differed();
                (trial.outcome, warm_differed, is_cold)
            }
            Subject::Solver(solver, None) => return solver.run_in_process(case).map(Some),
            Subject::Solver(solver, Some(executor)) => {
                let call = solver.reference.solve_call(&case.input);
                let (outcome, differed) = run_unchecked(&mut **executor, &call, mode)?;
                solver.check(case, &text::clean(outcome.stdout.clone())?)?;
                (outcome, differed, executor.why_cold().is_some())
            }
            Subject::Empty(executor) => {
                let (outcome, differed) =
                    run_unchecked(&mut **executor, &RunInput::default(), mode)?;
                if outcome.ending != Ending::Exited(0) {
                    return Ok(None);
                }
                (outcome, differed, executor.why_cold().is_some())
            }
        };
        self.warm_differed |= warm_differed;
        let output_hash = || blake3::hash(outcome.stdout.trim_ascii_end());
        Ok(self.failure.is_none().then(|| Measurement {
            wall_time: outcome.wall_time.as_secs_f64(),
            cost: outcome.load_adjusted_time.as_secs_f64(),
            baseline: None,
            is_warm: mode != RunMode::Cold && !warm_differed && !is_cold,
            peak_memory: outcome.peak_memory,
            output_hash: case.expected.is_none().then(output_hash),
        }))
    }
}

/// Runs a program that only has to exit with 0. Also returns whether it failed warm and passed cold.
fn run_unchecked(
    executor: &mut dyn Executor,
    call: &RunInput,
    mode: RunMode,
) -> Result<(Outcome, bool)> {
    let assess = |outcome: Outcome| Ok((outcome.ending == Ending::Exited(0), outcome));
    let attempt = policy::attempt(executor, call, OUTPUT_LIMIT, mode, assess)?;
    let warm_differed = attempt.failed_warm && attempt.result.ending == Ending::Exited(0);
    Ok((attempt.result, warm_differed))
}

impl TaskSolver {
    fn run_in_process(&self, case: &Case) -> Result<Measurement> {
        let solved = self.reference.time_solver(&self.solver, &case.input)?;
        self.check(case, &solved.output)?;
        Ok(Measurement {
            wall_time: solved.time.as_secs_f64(),
            cost: solved.solving.as_secs_f64(),
            baseline: Some([0.0; 2]),
            ..Measurement::default()
        })
    }

    /// A wrong output from a reference is an error in the task, so it gets no verdict.
    fn check(&self, case: &Case, output: &[u8]) -> Result<()> {
        match check_output(&self.task, &*self.reference, case, output, 0)? {
            Some(why) => bail!("{} is broken: on {}, {why}", self.solver.name, case.origin),
            None => Ok(()),
        }
    }
}
