//! The long-lived part of the judge, and the jobs that it runs.

use std::path::PathBuf;
use std::sync::Arc;

use golf_model::Course;
use golf_model::node::EmbeddedCourse;
use golf_model::submission::Submission;
use golf_model::task::Task;
use golf_model::toml_file::LimitValue;
use golf_runner::RunContext;
use golf_runner::cache::Cache;
use golf_runner::event::EventSink;
use golf_runner::language::Languages;
use golf_sandbox::CancelToken;

use crate::entry::Entry;
use crate::error::JudgeError;
use crate::judge::Judge;
use crate::record::Judgement;

/// More would only use up file descriptors.
const MAX_JOBS: usize = 256;

/// Judges submissions. One engine can run many jobs at once, from any number of threads.
pub struct Engine {
    course: Arc<Course>,
    languages: Arc<Languages>,
    host: RunContext,
}

/// The settings of an [`Engine`].
#[derive(Default)]
pub struct EngineBuilder {
    jobs: Option<usize>,
    cache: Option<PathBuf>,
    course: Option<(Arc<Course>, Arc<Languages>)>,
    hidden: Vec<PathBuf>,
    is_unconfined: bool,
}

/// The choices that can change a judgement.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// How many cases to generate, in place of the default of the task and the language.
    pub cases: Option<u64>,
    /// Selects the generated cases.
    pub seed: u64,
    /// Whether to also run the task's set of all small inputs.
    pub exhaustive: bool,
    /// Seconds for each case, in place of the task's limit.
    pub time_limit: Option<LimitValue>,
    /// Mebibytes for each case, in place of the task's limit.
    pub memory_limit: Option<LimitValue>,
    /// Whether every case gets a fresh process.
    pub cold: bool,
    /// Whether each published case gets a fresh process, as it must for a verdict that is published or graded.
    pub cold_published: bool,
    /// Whether a failure is reported as it was found, without running it again or reducing its input.
    pub skip_analysis: bool,
    /// Which cases a judgement may show.
    pub disclosure: Disclosure,
}

/// The cases whose input and output, and the program's output on them, may be shown.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Disclosure {
    /// Only the published cases that are not secret, as in a contest.
    Samples,
    /// Every case but those under `cases/secret/`.
    #[default]
    NotSecret,
    /// Every case. This is for the person who has the task's files.
    Everything,
}

/// One request to an engine.
#[derive(Clone)]
pub struct Job {
    /// How to judge.
    pub options: Options,
    /// Cancelling it kills the running case, and the job ends with [`JudgeError::Cancelled`].
    pub cancel: CancelToken,
    /// Receives the job's progress and warnings.
    pub events: EventSink,
}

impl Default for Job {
    fn default() -> Job {
        Job {
            options: Options::default(),
            cancel: CancelToken::new(),
            events: Arc::new(drop),
        }
    }
}

impl Engine {
    /// Starts from an engine with the sandbox, the built-in languages, a job for each core and no cache.
    pub fn builder() -> EngineBuilder {
        EngineBuilder::default()
    }

    /// Judges one submission. The calling thread does the work, with help from any of the engine's idle capacity.
    pub fn judge(
        &self,
        task: &Arc<Task>,
        submission: &Submission,
        job: &Job,
    ) -> Result<Judgement, JudgeError> {
        self.start(job)
            .verify(&Entry::new(task, submission, &self.languages)?)
    }

    /// Starts a job that may cover many submissions, which then share each task's reference and generated cases.
    pub fn start(&self, job: &Job) -> Judge {
        let mut host = self.host.clone();
        host.events = job.events.clone();
        host.cancel = job.cancel.clone();
        host.is_cold = job.options.cold;
        Judge::new(
            self.course.clone(),
            self.languages.clone(),
            job.options.clone(),
            host,
        )
    }
}

impl EngineBuilder {
    /// How many cases to run at once. More run only if more threads than this call the engine at the same time.
    pub fn jobs(mut self, jobs: usize) -> EngineBuilder {
        self.jobs = Some(jobs);
        self
    }

    /// Keeps builds, generated cases and verdicts in this folder.
    pub fn cache(mut self, folder: impl Into<PathBuf>) -> EngineBuilder {
        self.cache = Some(folder.into());
        self
    }

    /// Uses this course's limits and built-in references, with the languages that its `golf.toml` defines.
    pub fn course(mut self, course: Arc<Course>, languages: Arc<Languages>) -> EngineBuilder {
        self.course = Some((course, languages));
        self
    }

    /// Keeps programs from reading these paths. The course and the cache are always hidden.
    pub fn hide(mut self, paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> EngineBuilder {
        self.hidden.extend(paths.into_iter().map(Into::into));
        self
    }

    /// Whether programs run in the sandbox. Without it they have all the rights of this process.
    pub fn sandbox(mut self, is_enabled: bool) -> EngineBuilder {
        self.is_unconfined = !is_enabled;
        self
    }

    /// Creates the engine. No process starts until a job needs one.
    pub fn build(self) -> Result<Engine, JudgeError> {
        let (course, languages) = match self.course {
            Some(given) => given,
            None => {
                let course = Course::built_in(EmbeddedCourse::EMPTY)?;
                let languages = Languages::load(&course.config)?;
                (course.into(), languages.into())
            }
        };
        let mut hidden = self.hidden;
        if let Some(root) = &course.root {
            hidden.extend(["tasks", "reference", "golfed", ".git"].map(|folder| root.join(folder)));
        }
        hidden.push(course.config.folder.join(".git"));
        hidden.extend(Cache::folder().into_iter().chain(self.cache.clone()));
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let jobs = self.jobs.unwrap_or_else(cores).clamp(1, MAX_JOBS);
        let cache = self.cache.as_deref().map(Cache::open).unwrap_or_default();
        let host = RunContext::new(cache, jobs, !self.is_unconfined, hidden);
        Ok(Engine {
            course,
            languages,
            host,
        })
    }
}
