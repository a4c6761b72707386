//! Runs one program again and again, warm or cold, on one thread.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::Judge;
use super::program::{Files, Program};
use crate::language::forms::Call;
use crate::sandbox::{self, Cell, Folder, Limits, Outcome, Request};

/// Its presence tells a warm server to read the source anew for each case.
const SOURCE_CHANGES: &str = "changes";

/// Not every server knows its peak memory, and under a lower limit a peak could fall between two measures.
const LEAST_WARM_MEMORY: u64 = 128 << 20;

pub struct Runner<'a> {
    judge: &'a Judge<'a>,
    pub program: Arc<Program>,
    pub limits: Limits,
    cold: Option<Cell>,
    warm: Option<Cell>,
    warm_works: bool,
    /// Holds the source when each call brings its own.
    own_folder: Option<Folder>,
}

impl<'a> Runner<'a> {
    pub fn new(judge: &'a Judge, program: Arc<Program>, limits: Limits) -> Runner<'a> {
        let warm_works =
            program.can_be_warm && !judge.options.cold && limits.memory >= LEAST_WARM_MEMORY;
        Runner {
            judge,
            program,
            limits,
            cold: None,
            warm: None,
            warm_works,
            own_folder: None,
        }
    }

    pub fn can_be_warm(&self) -> bool {
        self.warm_works
    }

    pub fn cold(&mut self, call: &Call, output_limit: usize) -> Result<Outcome> {
        self.place_source(call)?;
        let dir = self
            .own_folder
            .as_ref()
            .unwrap_or(&self.program.folder)
            .path();
        let words = self.program.run_command(dir, self.limits, &call.args);
        let cell = match &mut self.cold {
            Some(cell) => cell,
            empty => empty.insert(
                self.judge
                    .sandbox
                    .cold(&self.program.policy(dir, self.limits))?,
            ),
        };
        let request = Request {
            words: &words,
            stdin: &call.stdin,
            files: &call.files,
            output_limit,
        };
        cell.run(request)?.context("a cold run was declined")
    }

    /// `None` if the program cannot run warm, now or later.
    pub fn warm(&mut self, call: &Call, output_limit: usize) -> Result<Option<Outcome>> {
        if !self.warm_works {
            return Ok(None);
        }
        self.place_source(call)?;
        let dir: &Path = self
            .own_folder
            .as_ref()
            .unwrap_or(&self.program.folder)
            .path();
        let cell = match &mut self.warm {
            Some(cell) => cell,
            empty => {
                let server = self.program.warm_command(dir, self.limits);
                empty.insert(
                    self.judge
                        .sandbox
                        .warm(&self.program.policy(dir, self.limits), server)?,
                )
            }
        };
        let outcome = cell.run(Request {
            words: &call.args,
            stdin: &call.stdin,
            files: &call.files,
            output_limit,
        })?;
        self.warm_works = outcome.is_some();
        Ok(outcome)
    }

    /// What the last cold run left in its scratch folder.
    pub fn files_left(&self) -> Files {
        self.cold
            .as_ref()
            .and_then(|cell| cell.files_left().ok())
            .unwrap_or_default()
    }

    fn place_source(&mut self, call: &Call) -> Result<()> {
        let Some(source) = &call.source else {
            return Ok(());
        };
        let folder = match &mut self.own_folder {
            Some(folder) => folder,
            empty => {
                let folder = empty.insert(Folder::new()?);
                sandbox::write_files(folder.path(), &[(SOURCE_CHANGES.into(), Vec::new())])?;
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
        Ok(file.set_len(source.len() as u64)?)
    }
}
