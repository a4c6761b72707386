//! Program and cases in, verdict out. The judge prints nothing: it yields records.

pub mod bench;
pub mod board;
pub mod compare;
pub mod duel;
pub mod entry;
pub mod generated;
pub mod jury;
pub mod pool;
pub mod posted;
pub mod program;
pub mod record;
mod reduce;
pub mod runner;
pub mod suite;
mod sweep;
pub mod tester;
mod verify;

use std::collections::HashMap;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use anyhow::{Result, anyhow};

use crate::cache::Cache;
use crate::course::Course;
use crate::course::task::Task;
use crate::course::toml_file::Amount;
use crate::language::{Language, Languages, support};
use crate::sandbox::{self, Folder, Limits, Sandbox};
use jury::Jury;
use suite::Suite;

pub const DEFAULT_CASES: u64 = 1000;
const DEFAULT_SECONDS: f64 = 5.0;
const DEFAULT_MEMORY_MIB: f64 = 512.0;
/// Allowed beyond twice the expected output.
const OUTPUT_SLACK: usize = 3 << 19;
const DISK: u64 = 64 << 20;

#[derive(Clone, Debug)]
pub struct Options {
    /// How many cases to generate, if not the task's and language's default.
    pub cases: Option<u64>,
    pub seed: u64,
    pub exhaustive: bool,
    pub time_limit: Option<Amount>,
    pub memory_limit: Option<Amount>,
    pub cold: bool,
    pub sandbox: bool,
}

pub struct Judge<'a> {
    pub course: &'a Course,
    pub languages: &'a Languages,
    pub options: Options,
    pub jobs: usize,
    pub cache: Cache,
    pub sandbox: Sandbox,
    support: Shared<Folder>,
    juries: SharedMap<PathBuf, Jury>,
    suites: SharedMap<(PathBuf, u64), Suite>,
}

impl<'a> Judge<'a> {
    /// `answers` is a folder of cases outside the course, which submissions must not read either.
    pub fn new(
        course: &'a Course,
        languages: &'a Languages,
        options: Options,
        jobs: usize,
        cache: Cache,
        answers: Option<&Path>,
    ) -> Result<Judge<'a>> {
        let course_parts = course
            .root
            .iter()
            .flat_map(|root| ["tasks", "reference", "golfed"].map(|part| root.join(part)));
        let hidden = course_parts
            .chain(Cache::folder())
            .chain(answers.map(Path::to_owned))
            .collect();
        Ok(Judge {
            sandbox: Sandbox::new(options.sandbox, hidden)?,
            support: Shared::default(),
            juries: SharedMap::default(),
            suites: SharedMap::default(),
            course,
            languages,
            options,
            jobs,
            cache,
        })
    }

    pub fn limits(&self, task: &Task) -> Limits {
        let defaults = &self.course.config.limits;
        let seconds = self
            .options
            .time_limit
            .or(task.spec.time_limit)
            .or(defaults.time_limit);
        let memory = self
            .options
            .memory_limit
            .or(task.spec.memory_limit)
            .or(defaults.memory_limit);
        Limits {
            time: Duration::from_secs_f64(seconds.map_or(DEFAULT_SECONDS, |seconds| seconds.0)),
            memory: mebibytes(memory.map_or(DEFAULT_MEMORY_MIB, |memory| memory.0)),
            disk: DISK,
        }
    }

    pub fn output_limit(&self, task: &Task, expected_length: usize) -> usize {
        match task
            .spec
            .output_limit
            .or(self.course.config.limits.output_limit)
        {
            Some(limit) => mebibytes(limit.0) as usize,
            None => 2 * expected_length + OUTPUT_SLACK,
        }
    }

    /// How many cases to generate for a program in `language`, if the task can generate any.
    pub fn generated_cases(&self, task: &Task, language: Option<&Language>) -> u64 {
        let usual = task
            .spec
            .cases
            .or(self.course.config.limits.cases)
            .unwrap_or(DEFAULT_CASES);
        let slow_starter = language.and_then(|language| language.spec.cases);
        self.options
            .cases
            .unwrap_or(slow_starter.map_or(usual, |fewer| fewer.min(usual)))
    }

    pub fn jury(&self, task: &Arc<Task>) -> Result<Arc<Jury>> {
        self.juries
            .get(task.folder.path().to_owned(), || Jury::new(self, task))
    }

    /// The published cases, `generated` more, and every small input under `--exhaustive`.
    pub fn suite(&self, task: &Arc<Task>, generated: u64) -> Result<Arc<Suite>> {
        let make = || {
            Suite::new(
                self,
                task,
                self.options.seed,
                generated,
                self.options.exhaustive,
            )
        };
        self.suites
            .get((task.folder.path().to_owned(), generated), make)
    }

    fn support_folder(&self) -> Result<Arc<Folder>> {
        self.support.get(|| {
            let folder = Folder::new()?;
            sandbox::write_files(folder.path(), &support::files())?;
            Ok(folder)
        })
    }
}

fn mebibytes(amount: f64) -> u64 {
    (amount * f64::from(1 << 20)) as u64
}

/// A panic in another thread ends the run anyway, so a poisoned lock needs no handling of its own.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A value that the first thread to ask makes for all. Its error is shared too.
struct Shared<T>(OnceLock<Result<Arc<T>, String>>);

impl<T> Default for Shared<T> {
    fn default() -> Self {
        Shared(OnceLock::new())
    }
}

impl<T> Shared<T> {
    fn get(&self, make: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        let made = self
            .0
            .get_or_init(|| make().map(Arc::new).map_err(|error| format!("{error:#}")));
        made.clone().map_err(|error| anyhow!(error))
    }
}

struct SharedMap<K, T>(Mutex<HashMap<K, Arc<Shared<T>>>>);

impl<K, T> Default for SharedMap<K, T> {
    fn default() -> Self {
        SharedMap(Mutex::default())
    }
}

impl<K: Eq + Hash, T> SharedMap<K, T> {
    fn get(&self, key: K, make: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        let slot = lock(&self.0).entry(key).or_default().clone();
        slot.get(make)
    }
}
