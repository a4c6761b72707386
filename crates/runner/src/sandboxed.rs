//! The real executor: one thread's cells for one program.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};

use super::executor::Executor;
use super::program::{Files, Program};
use crate::language::convention::Call;
use golf_sandbox::{Cell, Ending, Folder, Limit, Limits, Outcome, Request};

/// Its presence tells a warm server to read the source anew for each case.
const SOURCE_CHANGES: &str = "changes";

/// Not every server knows its peak memory, and under a lower limit a peak could fall between two measures.
const LEAST_WARM_MEMORY: u64 = 128 << 20;

pub struct Sandboxed {
    cold: Option<Cell>,
    warm: Option<Cell>,
    why_cold: Option<String>,
    program: Arc<Program>,
    limits: Limits,
    /// Holds the source when each call brings its own.
    own_folder: Option<Folder>,
}

impl Sandboxed {
    pub fn new(program: Arc<Program>, limits: Limits) -> Sandboxed {
        let is_tight = limits.memory < LEAST_WARM_MEMORY;
        let tight = || format!("its memory limit is under {} MiB", LEAST_WARM_MEMORY >> 20);
        let why_cold = program.why_cold.clone().or_else(|| is_tight.then(tight));
        Sandboxed {
            cold: None,
            warm: None,
            why_cold,
            program,
            limits,
            own_folder: None,
        }
    }

    pub(crate) fn runs(&self, program: &Arc<Program>) -> bool {
        Arc::ptr_eq(&self.program, program)
    }

    /// What the last cold run left in its scratch folder.
    pub fn files_left(&self) -> Files {
        let files = self.cold.as_ref().and_then(|cell| cell.files_left().ok());
        files.unwrap_or_default()
    }

    /// The folder that holds the program for this call.
    fn place(&mut self, call: &Call) -> Result<PathBuf> {
        let Some(source) = &call.source else {
            return Ok(self.program.folder.path().to_owned());
        };
        let folder = match &mut self.own_folder {
            Some(folder) => folder,
            empty => {
                let folder = empty.insert(Folder::new()?);
                golf_sandbox::write_files(folder.path(), &[(SOURCE_CHANGES.into(), Vec::new())])?;
                folder
            }
        };
        // In place, as a warm server may hold the file open; and not truncated first, which makes ext4 flush it.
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

    /// A runtime that is refused memory crashes, and says so.
    fn with_memory_limit_noticed(&self, mut outcome: Outcome) -> Outcome {
        let crashed = matches!(outcome.ending, Ending::Exited(1..) | Ending::Signalled(_));
        let is_said = |sign: &String| String::from_utf8_lossy(&outcome.stderr).contains(sign);
        if crashed && self.program.memory_signs.iter().any(is_said) {
            outcome.ending = Ending::Exceeded(Limit::Memory);
        }
        outcome
    }
}

impl Executor for Sandboxed {
    fn cold(&mut self, call: &Call, output_limit: usize) -> Result<Outcome> {
        let dir = self.place(call)?;
        let (program, limits) = (&self.program, self.limits);
        let cell = match &mut self.cold {
            Some(cell) => cell,
            empty => empty.insert(
                program
                    .host
                    .sandbox()?
                    .cold(&program.policy(&dir, limits))?,
            ),
        };
        let outcome = cell.run(Request {
            words: &program.run_command(&dir, limits, &call.args),
            stdin: &call.stdin,
            files: &call.files,
            output_limit,
        })?;
        Ok(self.with_memory_limit_noticed(outcome.context("a cold run was declined")?))
    }

    fn warm(&mut self, call: &Call, output_limit: usize) -> Result<Option<Outcome>> {
        if call.source.is_some() && !self.program.language.swaps_source() {
            self.why_cold
                .get_or_insert_with(|| "its language's warm server keeps to one source".into());
        }
        if self.why_cold.is_some() {
            return Ok(None);
        }
        let dir = self.place(call)?;
        let (program, limits) = (&self.program, self.limits);
        let cell = match &mut self.warm {
            Some(cell) => cell,
            empty => {
                let server = program.warm_command(&dir, limits);
                empty.insert(
                    program
                        .host
                        .sandbox()?
                        .warm(&program.policy(&dir, limits), server)?,
                )
            }
        };
        let outcome = cell.run(Request {
            words: &call.args,
            stdin: &call.stdin,
            files: &call.files,
            output_limit,
        })?;
        if outcome.is_none() {
            self.why_cold = Some("its language's warm server cannot run it faithfully".into());
        }
        Ok(outcome.map(|outcome| self.with_memory_limit_noticed(outcome)))
    }

    fn why_cold(&self) -> Option<&str> {
        self.why_cold.as_deref()
    }

    fn limits(&self) -> Limits {
        self.limits
    }

    fn twin(&self, time: Duration) -> Box<dyn Executor> {
        Box::new(Sandboxed::new(
            self.program.clone(),
            Limits {
                time,
                ..self.limits
            },
        ))
    }
}
