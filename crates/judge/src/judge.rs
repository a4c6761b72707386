//! An engine at work on one job: it derives each task's limits, reference and suite, and builds testers.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};

use super::assess::Assessor;
use super::endless::RunOnce;
use super::engine::{Disclosure, Options};
use super::entry::Entry;
use super::error::InSubmission;
use super::inference::InferredReference;
use super::suite::Suite;
use super::tester::Tester;

use golf_model::Course;
use golf_model::hand_in::OutputScope;
use golf_model::submission::Form;
use golf_model::task::Task;

use crate::reference::{self, TaskReference};
use golf_model::shared::SharedMap;
use golf_model::toml_file::LimitValue;
use golf_runner::language::convention::{self, Convention, Examples};
use golf_runner::language::{Language, Languages, quine};
use golf_runner::{CompileError, Executor, ExecutorPool, Program, RunContext, SandboxExecutor};
use golf_sandbox::Limits;

const DEFAULT_CASES: u64 = 1000;
const DEFAULT_SECONDS: f64 = 5.0;
const DEFAULT_MEMORY_MIB: f64 = 512.0;
const DISK: u64 = 64 << 20;

/// An engine at work on one job. It keeps each task's reference and cases for as long as it lives.
#[derive(Clone)]
pub struct Judge {
    /// The course whose limits and built-in references apply.
    pub(crate) course: Arc<Course>,
    /// The languages that submissions and references can be in.
    pub languages: Arc<Languages>,
    /// The job's options.
    pub options: Options,
    /// What the job's programs run with.
    pub host: Arc<RunContext>,
    /// Takes the place of its task's reference.
    pub(crate) inferred: Option<Arc<InferredReference>>,
    idle: Arc<ExecutorPool>,
    references: Arc<SharedMap<PathBuf, Arc<dyn TaskReference>>>,
    suites: Arc<SharedMap<(PathBuf, OutputScope, u64), Suite>>,
}

impl Judge {
    pub(crate) fn new(
        course: Arc<Course>,
        languages: Arc<Languages>,
        options: Options,
        host: RunContext,
    ) -> Judge {
        Judge {
            host: Arc::new(host),
            inferred: None,
            idle: Arc::default(),
            references: Arc::default(),
            suites: Arc::default(),
            course,
            languages,
            options,
        }
    }

    /// A judge for the trial versions of a search, with these options. It stores nothing in the cache, where
    /// thousands of candidates would push out everything useful, and it sends no events.
    pub fn for_search(&self, mut options: Options) -> Judge {
        // A search learns from the cases that fail, and reports none of them.
        options.disclosure = Disclosure::Everything;
        let mut host = RunContext::clone(&self.host);
        host.cache = host.cache.read_only();
        host.events = Arc::new(drop);
        host.is_cold = options.cold;
        Judge {
            inferred: self.inferred.clone(),
            ..Judge::new(self.course.clone(), self.languages.clone(), options, host)
        }
    }

    /// This judge with another time limit for submissions. It shares the references and cases that are already loaded.
    pub fn with_time_limit(&self, limit: Duration) -> Judge {
        let mut judge = self.clone();
        judge.options.time_limit = Some(LimitValue(limit.as_secs_f64()));
        judge
    }

    fn inferred_for(&self, task: &Task) -> Option<&Arc<InferredReference>> {
        self.inferred
            .as_ref()
            .filter(|it| it.task.folder.path() == task.folder.path())
    }

    /// The limits for one case. The job's options come first, then the task's, then the course's.
    pub fn limits(&self, task: &Task) -> Limits {
        let (options, course) = (&self.options, &self.course.config.limits);
        let seconds = options
            .time_limit
            .or(task.spec.time_limit)
            .or(course.time_limit);
        let memory = options
            .memory_limit
            .or(task.spec.memory_limit)
            .or(course.memory_limit);
        Limits {
            time: Duration::from_secs_f64(seconds.map_or(DEFAULT_SECONDS, |seconds| seconds.0)),
            memory: mebibytes(memory.map_or(DEFAULT_MEMORY_MIB, |memory| memory.0)),
            disk: DISK,
        }
    }

    /// How many cases to generate for a program in `language`, if the task can generate any.
    pub fn generated_cases(&self, task: &Task, language: Option<&Language>) -> u64 {
        if let Some(inferred) = self.inferred_for(task) {
            return (inferred.inputs.len() as u64).min(self.options.cases.unwrap_or(u64::MAX));
        }
        let usual = task
            .spec
            .cases
            .or(self.course.config.limits.cases)
            .unwrap_or(DEFAULT_CASES);
        let language_cap = language.and_then(|Language { spec, .. }| {
            let is_cold = self.options.cold || !spec.has_warm_server();
            spec.cases.or(spec.cases_if_cold.filter(|_| is_cold))
        });
        self.options
            .cases
            .unwrap_or(language_cap.map_or(usual, |fewer| fewer.min(usual)))
    }

    /// The task's reference, which generates, solves and checks its inputs.
    pub fn reference(&self, task: &Arc<Task>) -> Result<Arc<dyn TaskReference>> {
        if let Some(inferred) = self.inferred_for(task) {
            return Ok(inferred.clone());
        }
        let make = || {
            reference::load(
                task,
                &self.course,
                &self.languages,
                &self.host,
                &self.idle,
                self.limits(task),
            )
        };
        Ok(Arc::clone(
            &*self.references.get(task.folder.path().to_owned(), make)?,
        ))
    }

    /// The suite for a program in `language`. Its cases are not generated yet.
    pub fn planned_suite(
        &self,
        task: &Arc<Task>,
        language: Option<&Language>,
    ) -> Result<Arc<Suite>> {
        let generated = self.generated_cases(task, language);
        let Options {
            seed, exhaustive, ..
        } = &self.options;
        let plan = || Suite::new(task, self.reference(task)?, *seed, generated, *exhaustive);
        if task.has_cases_in_memory() {
            return plan().map(Arc::new);
        }
        let (folder, scope) = (task.folder.path().to_owned(), task.spec.hand_in.scope);
        self.suites.get((folder, scope, generated), plan)
    }

    /// The suite for a program in `language`, with its cases generated.
    pub fn suite(&self, task: &Arc<Task>, language: Option<&Language>) -> Result<Arc<Suite>> {
        let suite = self.planned_suite(task, language)?;
        suite.prepare(&self.host)?;
        Ok(suite)
    }

    /// How the entry takes its input and gives its output, according to its settings.
    pub fn convention(&self, entry: &Entry) -> Result<Convention> {
        let Entry {
            submission,
            task,
            language,
        } = entry;
        // Errors in the task are reported without the submission's file name.
        let arity = match convention::form_of(submission, Some(task)) {
            Form::Function => self.reference(task)?.arity()?,
            _ => 0,
        };
        let cases = || self.planned_suite(task, Some(language))?.examples();
        let examples = Examples {
            arity,
            cases: &cases,
        };
        Convention::new(submission, task, language, &examples)
            .with_context(|| InSubmission(submission.file.to_string()))
    }

    /// What turns the entry's runs into verdicts.
    pub fn assessor(&self, entry: &Entry) -> Result<Assessor> {
        let task = &entry.task;
        let output_limit = task
            .spec
            .output_limit
            .or(self.course.config.limits.output_limit);
        Ok(Assessor {
            file: entry.submission.file.to_string(),
            task: task.clone(),
            reference: self.reference(task)?,
            convention: self.convention(entry)?,
            output_limit: output_limit.map(|limit| mebibytes(limit.0) as usize),
            seed: self.options.seed,
            disclosure: self.options.disclosure,
        })
    }

    /// Builds the entry with this convention. A source that breaks a rule of the task counts as a compile error.
    pub(crate) fn executor(
        &self,
        entry: &Entry,
        convention: &Convention,
    ) -> Result<Result<Box<dyn Executor>, CompileError>> {
        if let Some(message) = entry.broken_rule()? {
            let timed_out = false;
            return Ok(Err(CompileError { message, timed_out }));
        }
        let language = match convention.quine {
            Some(_) => Arc::new(quine::language_for(&entry.language)),
            None => entry.language.clone(),
        };
        let host = Arc::new(self.host.hiding(entry.task.case_paths()));
        let built = Program::build(&host, &language, &convention.files, &convention.flags);
        let built = built.with_context(|| InSubmission(entry.submission.file.to_string()))?;
        Ok(built.map(|program| {
            let executor = Box::new(SandboxExecutor::new(
                Arc::new(program),
                self.limits(&entry.task),
            ));
            match convention.prints_endlessly() {
                true => Box::new(RunOnce::new(executor)),
                false => executor as Box<dyn Executor>,
            }
        }))
    }

    /// Builds the entry. On a free task, its settings must fix its convention: see [`Judge::with_convention`].
    pub fn tester(&self, entry: &Entry) -> Result<Result<Tester, CompileError>> {
        let assessor = self.assessor(entry)?;
        let built = self.executor(entry, &assessor.convention)?;
        Ok(built.map(|executor| Tester::new(assessor, executor)))
    }
}

fn mebibytes(amount: f64) -> u64 {
    (amount * f64::from(1 << 20)) as u64
}
