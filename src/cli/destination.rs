//! `--format` and `-o`, for commands that have formats of their own.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::ValueEnum;

use super::output::{self, Reporting};
use crate::judge::entry::Entry;

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct Destination<F: ValueEnum + Send + Sync + 'static> {
    /// [default: by the extension of -o, else text]
    #[arg(long, value_enum)]
    format: Option<F>,
    /// Write the report to a file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl<F: ValueEnum + Default + Send + Sync> Destination<F> {
    pub fn format(&self) -> F {
        let extension = self.output.as_deref().and_then(Path::extension);
        let by_extension = || F::from_str(extension?.to_str()?, true).ok();
        self.format
            .clone()
            .or_else(by_extension)
            .unwrap_or_default()
    }

    /// Whether the report is not there to be read at once, so that what it leaves out must be said apart.
    pub fn is_file(&self) -> bool {
        self.output.is_some()
    }

    pub fn check_spares(&self, entries: &[Entry]) -> Result<()> {
        let reporting = Reporting {
            format: None,
            output: self.output.clone(),
        };
        reporting.check_spares(entries.iter().map(|entry| entry.submission.file.path()))
    }

    pub fn emit(&self, report: &str) -> Result<()> {
        output::emit(report, self.output.as_deref())
    }
}
