//! Builds and runs the submission for the search, and remembers each result so that nothing is run twice.

use std::collections::HashMap;
use std::ffi::OsString;
use std::time::Duration;

use anyhow::Result;

use crate::Judge;
use crate::assess::Assessor;
use crate::case::Case;
use crate::entry::Entry;
use crate::policy::{self, RunMode};
use golf_model::convention_parts::SequenceTerms;
use golf_model::submission::Form;
use golf_runner::language::convention::Convention;
use golf_runner::language::returned;
use golf_runner::{Executor, Files};
use golf_sandbox::{Ending, Limit, Limits, Outcome};

const MAX_BUILDS: usize = 6;

/// The output allowed beyond a multiple of the case's size. Under a wrong convention, a program may print for ever.
const OUTPUT_SLACK: usize = 16 << 10;
/// The longest argument that Linux takes.
const MAX_ARGUMENT_BYTES: usize = (128 << 10) - 1;

/// A run's arguments, standard input and source, and its output limit.
type RunKey = ((Vec<OsString>, Vec<u8>, Option<Vec<u8>>), usize);

struct Build {
    files: Files,
    flags: String,
    is_function: bool,
    /// `None` if the source did not compile or defines no function.
    executor: Option<Box<dyn Executor>>,
    outcomes: HashMap<RunKey, Outcome>,
}

pub(super) struct ProbeRunner<'a> {
    judge: &'a Judge,
    entry: &'a Entry,
    /// The limits of the task.
    pub limits: Limits,
    timeout: Duration,
    builds: Vec<Build>,
    pub run_count: usize,
    pub timeout_count: usize,
    /// Whether a convention was skipped because `MAX_BUILDS` was reached.
    pub hit_build_limit: bool,
}

impl<'a> ProbeRunner<'a> {
    /// Each run gets `timeout`, or the task's time limit if that is lower.
    pub(super) fn new(judge: &'a Judge, entry: &'a Entry, timeout: Duration) -> ProbeRunner<'a> {
        let limits = judge.limits(&entry.task);
        ProbeRunner {
            judge,
            entry,
            limits,
            timeout: timeout.min(limits.time),
            builds: Vec::new(),
            run_count: 0,
            timeout_count: 0,
            hit_build_limit: false,
        }
    }

    /// Raises the timeout and forgets the runs that timed out. Returns false if it is already at the task's limit.
    pub(super) fn raise_timeout(&mut self, timeout: Duration) -> bool {
        let timeout = timeout.min(self.limits.time);
        if timeout <= self.timeout {
            return false;
        }
        self.timeout = timeout;
        for build in &mut self.builds {
            build.executor = build
                .executor
                .as_ref()
                .map(|executor| executor.with_time_limit(timeout));
            build.outcomes.retain(|_, outcome| !is_timeout(outcome));
        }
        true
    }

    fn build_index(&mut self, convention: &Convention) -> Result<Option<usize>> {
        let is_same =
            |build: &Build| build.files == convention.files && build.flags == convention.flags;
        if let Some(build_index) = self.builds.iter().position(is_same) {
            return Ok(Some(build_index));
        }
        // One build is reserved for running the source as a whole program.
        let harnesses = self.builds.iter().filter(|build| build.is_function).count();
        let is_compiled = self.entry.language.spec.build.is_some();
        let is_function = convention.form == Form::Function || convention.is_stdin_function;
        if is_compiled && is_function && harnesses + 1 >= MAX_BUILDS {
            self.hit_build_limit = true;
            return Ok(None);
        }
        let executor = self.judge.executor(self.entry, convention)?.ok();
        self.builds.push(Build {
            files: convention.files.clone(),
            flags: convention.flags.clone(),
            is_function,
            executor: executor.map(|executor| executor.with_time_limit(self.timeout)),
            outcomes: HashMap::new(),
        });
        Ok(Some(self.builds.len() - 1))
    }

    /// `None` if the submission cannot be run under this convention.
    pub(super) fn outcome(&mut self, assessor: &Assessor, case: &Case) -> Result<Option<Outcome>> {
        let convention = &assessor.convention;
        let call = assessor.call(convention, case)?;
        let is_invalid = |word: &OsString| {
            word.len() > MAX_ARGUMENT_BYTES || word.as_encoded_bytes().contains(&0)
        };
        let index = self.build_index(convention)?;
        let Some(index) = index.filter(|_| !call.args.iter().any(is_invalid)) else {
            return Ok(None);
        };
        let build = &mut self.builds[index];
        let Some(executor) = &mut build.executor else {
            return Ok(None);
        };
        let sizes = case.input.len() + case.expected().len();
        let limit = match convention.terms {
            Some(SequenceTerms::Endless) => assessor.output_limit(case),
            _ => assessor.output_limit(case).min(20 * sizes + OUTPUT_SLACK),
        };
        let input = (call.args.clone(), call.stdin.clone(), call.source.clone());
        let key = (input, limit);
        if let Some(outcome) = build.outcomes.get(&key) {
            return Ok(Some(outcome.clone()));
        }
        // A warm server is only worth starting for a build that runs more than once.
        let is_first = build.outcomes.is_empty();
        let mode = if is_first {
            RunMode::Cold
        } else {
            RunMode::WarmOnly
        };
        let outcome =
            policy::attempt(&mut **executor, &call, limit, mode, |it| Ok((false, it)))?.result;
        self.run_count += 1;
        self.timeout_count += usize::from(is_timeout(&outcome));
        let was_called =
            convention.form != Form::Function || !returned::parse_calls(&outcome.stdout).is_empty();
        if !was_called && !is_timeout(&outcome) && is_first {
            build.executor = None;
            return Ok(None);
        }
        build.outcomes.insert(key, outcome.clone());
        Ok(Some(outcome))
    }
}

pub(super) fn is_timeout(outcome: &Outcome) -> bool {
    outcome.ending == Ending::Exceeded(Limit::Time)
}
