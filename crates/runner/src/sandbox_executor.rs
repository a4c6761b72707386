//! The executor that runs real processes in the sandbox.

use std::num::NonZeroU32;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};

use super::executor::Executor;
use super::program::{Files, Program};
use crate::language::convention::RunInput;
use golf_sandbox::{Ending, Limit, Limits, Outcome, Request, SandboxSession, TempFolder};

/// A file with this name beside the source tells a warm server to read the source again for each case.
const SOURCE_CHANGES: &str = "changes";

/// Under a lower memory limit every run is cold. Some servers cannot report their peak memory, and a short peak could
/// fall between two samples.
const MIN_WARM_MEMORY: u64 = 128 << 20;

/// Runs one program for one thread. Its cold and its warm sandbox session each start on first use.
pub struct SandboxExecutor {
    cold: Option<SandboxSession>,
    warm: Option<SandboxSession>,
    why_cold: Option<String>,
    program: Arc<Program>,
    limits: Limits,
    hash_seed: NonZeroU32,
    /// Holds the source when each call brings its own, as in the `variables` form.
    source_folder: Option<TempFolder>,
}

impl SandboxExecutor {
    /// An executor that applies `limits` to each run of `program`.
    pub fn new(program: Arc<Program>, limits: Limits) -> SandboxExecutor {
        let is_low = limits.memory < MIN_WARM_MEMORY;
        let reason = || format!("its memory limit is under {} MiB", MIN_WARM_MEMORY >> 20);
        let why_cold = program.why_cold.clone().or_else(|| is_low.then(reason));
        SandboxExecutor {
            cold: None,
            warm: None,
            why_cold,
            program,
            limits,
            hash_seed: NonZeroU32::MIN,
            source_folder: None,
        }
    }

    pub(crate) fn runs(&self, program: &Arc<Program>) -> bool {
        Arc::ptr_eq(&self.program, program)
    }

    /// The files that the last cold run left in its scratch folder.
    pub fn files_left(&self) -> Files {
        let files = self
            .cold
            .as_ref()
            .and_then(|session| session.files_left().ok());
        files.unwrap_or_default()
    }

    /// Returns the folder that holds the program, after writing the call's own source there if it has one.
    fn prepare_folder(&mut self, call: &RunInput) -> Result<PathBuf> {
        let Some(source) = &call.source else {
            return Ok(self.program.folder.path().to_owned());
        };
        let folder = match &mut self.source_folder {
            Some(folder) => folder,
            empty => {
                let folder = empty.insert(TempFolder::new()?);
                golf_sandbox::write_files(folder.path(), &[(SOURCE_CHANGES.into(), Vec::new())])?;
                folder
            }
        };
        // The file is overwritten in place, because a warm server may hold it open. It is not truncated first,
        // because that makes ext4 flush it to disk.
        let path = folder.path().join(self.program.language.file_name("main"));
        let mut file = std::fs::File::options()
            .write(true)
            .create(true)
            .truncate(false)
            .open(path)?;
        std::io::Write::write_all(&mut file, source)?;
        file.set_len(source.len() as u64)?;
        Ok(folder.path().to_owned())
    }

    /// Turns a crash into an exceeded memory limit if the runtime reported a failed allocation.
    fn detect_out_of_memory(&self, mut outcome: Outcome) -> Outcome {
        let crashed = matches!(outcome.ending, Ending::Exited(1..) | Ending::Signalled(_));
        let is_on_stderr =
            |message: &String| String::from_utf8_lossy(&outcome.stderr).contains(message);
        if crashed && self.program.out_of_memory_messages.iter().any(is_on_stderr) {
            outcome.ending = Ending::Exceeded(Limit::Memory);
        }
        outcome
    }
}

impl Executor for SandboxExecutor {
    fn run_cold(&mut self, call: &RunInput, output_limit: usize) -> Result<Outcome> {
        let dir = self.prepare_folder(call)?;
        let (program, limits) = (&self.program, self.limits);
        let session = match &mut self.cold {
            Some(session) => session,
            empty => {
                let policy = program.policy(&dir, limits, self.hash_seed);
                empty.insert(program.host.sandbox()?.cold(&policy)?)
            }
        };
        let outcome = session.run(Request {
            words: &program.run_command(&dir, limits, &call.args),
            stdin: &call.stdin,
            files: &call.files,
            output_limit,
        })?;
        Ok(self.detect_out_of_memory(outcome.context("a cold run was declined")?))
    }

    fn run_warm(&mut self, call: &RunInput, output_limit: usize) -> Result<Option<Outcome>> {
        if call.source.is_some() && !self.program.language.swaps_source() {
            self.why_cold
                .get_or_insert_with(|| "its language's warm server keeps to one source".into());
        }
        if self.why_cold.is_some() {
            return Ok(None);
        }
        let dir = self.prepare_folder(call)?;
        let (program, limits) = (&self.program, self.limits);
        let session = match &mut self.warm {
            Some(session) => session,
            empty => {
                let server = program.warm_command(&dir, limits);
                let policy = program.policy(&dir, limits, self.hash_seed);
                empty.insert(program.host.sandbox()?.warm(&policy, server)?)
            }
        };
        let outcome = session.run(Request {
            words: &call.args,
            stdin: &call.stdin,
            files: &call.files,
            output_limit,
        })?;
        if outcome.is_none() {
            self.why_cold = Some("its language's warm server cannot run it faithfully".into());
        }
        Ok(outcome.map(|outcome| self.detect_out_of_memory(outcome)))
    }

    fn why_cold(&self) -> Option<&str> {
        self.why_cold.as_deref()
    }

    fn set_hash_seed(&mut self, seed: NonZeroU32) {
        if seed != self.hash_seed && self.program.language.spec.hash_seed.is_some() {
            (self.cold, self.warm, self.hash_seed) = (None, None, seed);
        }
    }

    fn limits(&self) -> Limits {
        self.limits
    }

    fn with_time_limit(&self, time: Duration) -> Box<dyn Executor> {
        let limits = Limits {
            time,
            ..self.limits
        };
        Box::new(SandboxExecutor {
            hash_seed: self.hash_seed,
            ..SandboxExecutor::new(self.program.clone(), limits)
        })
    }
}
