//! Writes the new program for `shrink` and `pack`, and refuses an original that is not accepted.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use serde::Serialize;

use super::context::Context;
use super::destination::Destination;
use super::output;
use super::status::Status;
use golf_app::report::format::Format;
use golf_app::report::guard::OutputKind;
use golf_app::report::{escape, json};
use golf_engine::record::Record;
use golf_model::score::Measure;
use golf_model::submission::Verdict;
use golf_model::text;
use golf_runner::language::Language;

pub(crate) struct ProgramOutput {
    /// Where the program goes. `format` applies only to standard output.
    destination: Destination,
    format: Format,
}

impl ProgramOutput {
    /// Fails if `file` is one of the input files in `read`.
    pub(crate) fn open<'a>(
        context: &Context,
        file: Option<&Path>,
        format: Format,
        language: &Language,
        by: Measure,
        read: impl Iterator<Item = &'a PathBuf>,
    ) -> Result<ProgramOutput> {
        let content = OutputKind::Program(language.extensions().to_vec(), by);
        let destination = Destination::open(context, file, content, &[], None)?;
        destination.refuse_if_input(read.map(PathBuf::as_path))?;
        Ok(ProgramOutput {
            destination,
            format,
        })
    }

    pub(crate) fn write(&self, program: &[u8], record: &impl Serialize) -> Result<Status> {
        match (&self.destination.file, self.format) {
            (None, Format::Json) => {}
            (None, _) if io::stdout().is_terminal() => {
                output::emit(&(escape::visible_lines(&text::escape_invalid(program)) + "\n"))?;
                if str::from_utf8(program).is_err() {
                    output::warning("a terminal cannot show these bytes; save them with -o FILE");
                }
            }
            _ => self.destination.write_bytes(program)?,
        }
        emit_json(record, self.format).map(|()| Status::AsExpected)
    }
}

fn emit_json(result: &impl Serialize, format: Format) -> Result<()> {
    match format {
        Format::Json => output::emit(&json::results(&[result])?),
        _ => Ok(()),
    }
}

/// Reports that the original was not accepted. `action` is a past participle, such as "shrunk".
pub(crate) fn refuse(record: &Record, format: Format, action: &str) -> Result<Status> {
    let judgement = record.judgement.as_ref().context("it was not judged")?;
    let file = &record.file;
    let why = judgement.message.as_deref().unwrap_or_default();
    ensure!(judgement.verdict != Verdict::Skipped, "{file}: {why}");
    output::error(&format!(
        "{file}: {}: {why}\nonly an accepted program can be {action}; `golf verify` shows the failure",
        judgement.verdict
    ));
    emit_json(record, format)?;
    Ok(Status::Unexpected)
}
