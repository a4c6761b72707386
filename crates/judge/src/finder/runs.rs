//! The finder's builds and runs. None is made twice, and their number is bounded by counts, never by the clock.

use std::collections::HashMap;
use std::ffi::OsString;
use std::time::Duration;

use anyhow::Result;

use crate::Judge;
use crate::assess::Assessor;
use crate::case::Case;
use crate::entry::Entry;
use crate::policy::{self, Care};
use golf_model::parts::Terms;
use golf_model::submission::Form;
use golf_runner::language::convention::Convention;
use golf_runner::language::returned;
use golf_runner::{Executor, Files};
use golf_sandbox::{Ending, Limit, Outcome};

const MOST_BUILDS: usize = 6;
/// A program that is run more often than this gets a warm server.
const COLD_RUNS: usize = 1;
/// Allowed beyond a multiple of the expected output: a wrong convention may print without end.
const OUTPUT_SLACK: usize = 16 << 10;
/// The longest argument that Linux takes.
const MOST_ARGUMENT_BYTES: usize = (128 << 10) - 1;

/// A run's arguments, standard input, source and output limit.
type Given = (Vec<OsString>, Vec<u8>, Option<Vec<u8>>, usize);

struct Built {
    files: Files,
    flags: String,
    is_function: bool,
    /// `None` if it did not compile, or if its source gives no function.
    executor: Option<Box<dyn Executor>>,
    outcomes: HashMap<Given, Outcome>,
}

pub(crate) struct Runs<'a> {
    judge: &'a Judge,
    entry: &'a Entry,
    time: Duration,
    built: Vec<Built>,
    pub made: usize,
    pub timed_out: usize,
    /// Whether a convention went untried for want of one.
    pub lacked_builds: bool,
}

impl<'a> Runs<'a> {
    /// Each run gets at most `time`.
    pub(crate) fn new(judge: &'a Judge, entry: &'a Entry, time: Duration) -> Runs<'a> {
        let time = time.min(judge.limits(&entry.task).time);
        Runs {
            judge,
            entry,
            time,
            built: Vec::new(),
            made: 0,
            timed_out: 0,
            lacked_builds: false,
        }
    }

    /// Gives each run more time, and forgets those that had too little. Says whether the task allows any more.
    pub(crate) fn allow(&mut self, time: Duration) -> bool {
        let time = time.min(self.judge.limits(&self.entry.task).time);
        if time <= self.time {
            return false;
        }
        self.time = time;
        for built in &mut self.built {
            built.executor = built.executor.as_ref().map(|executor| executor.twin(time));
            built.outcomes.retain(|_, outcome| !is_late(outcome));
        }
        true
    }

    fn place(&mut self, convention: &Convention) -> Result<Option<usize>> {
        let is_it =
            |built: &Built| built.files == convention.files && built.flags == convention.flags;
        if let Some(place) = self.built.iter().position(is_it) {
            return Ok(Some(place));
        }
        // One build is kept for the source as a program.
        let harnesses = self.built.iter().filter(|built| built.is_function).count();
        let is_compiled = self.entry.language.spec.build.is_some();
        let is_function = convention.form == Form::Function || convention.is_called;
        if is_compiled && is_function && harnesses + 1 >= MOST_BUILDS {
            self.lacked_builds = true;
            return Ok(None);
        }
        let executor = self.judge.executor(self.entry, convention)?.ok();
        self.built.push(Built {
            files: convention.files.clone(),
            flags: convention.flags.clone(),
            is_function,
            executor: executor.map(|executor| executor.twin(self.time)),
            outcomes: HashMap::new(),
        });
        Ok(Some(self.built.len() - 1))
    }

    /// `None` if the submission cannot be run under this convention.
    pub(crate) fn outcome(&mut self, assessor: &Assessor, case: &Case) -> Result<Option<Outcome>> {
        let convention = &assessor.convention;
        let call = assessor.call(convention, case)?;
        let is_unfit = |word: &OsString| {
            word.len() > MOST_ARGUMENT_BYTES || word.as_encoded_bytes().contains(&0)
        };
        let Some(place) = self
            .place(convention)?
            .filter(|_| !call.args.iter().any(is_unfit))
        else {
            return Ok(None);
        };
        let built = &mut self.built[place];
        let Some(executor) = &mut built.executor else {
            return Ok(None);
        };
        let sizes = case.input.len() + case.expected().len();
        let limit = match convention.terms {
            Some(Terms::Endless) => assessor.output_limit(case),
            _ => assessor.output_limit(case).min(20 * sizes + OUTPUT_SLACK),
        };
        let key = (
            call.args.clone(),
            call.stdin.clone(),
            call.source.clone(),
            limit,
        );
        if let Some(outcome) = built.outcomes.get(&key) {
            return Ok(Some(outcome.clone()));
        }
        let care = if built.outcomes.len() < COLD_RUNS {
            Care::Cold
        } else {
            Care::Hint
        };
        let outcome =
            policy::attempt(&mut **executor, &call, limit, care, |it| Ok((false, it)))?.result;
        self.made += 1;
        self.timed_out += usize::from(is_late(&outcome));
        let has_begun =
            convention.form != Form::Function || !returned::batch(&outcome.stdout).is_empty();
        if !has_begun && !is_late(&outcome) && built.outcomes.is_empty() {
            built.executor = None;
            return Ok(None);
        }
        built.outcomes.insert(key, outcome.clone());
        Ok(Some(outcome))
    }
}

pub(crate) fn is_late(outcome: &Outcome) -> bool {
    outcome.ending == Ending::Exceeded(Limit::Time)
}
