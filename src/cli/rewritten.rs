//! What `shrink` and `pack` share: where the new program goes, and how a wrong original is refused.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use serde::Serialize;

use super::context::Context;
use super::destination::Destination;
use super::output;
use super::status::Status;
use golf_app::report::format::Format;
use golf_app::report::guard::Content;
use golf_app::report::{escape, json};
use golf_engine::record::Record;
use golf_model::submission::Verdict;
use golf_model::text;
use golf_runner::language::Language;

pub(crate) struct Delivery {
    /// Of the program, whatever `format` says of standard output.
    destination: Destination,
    format: Format,
}

impl Delivery {
    /// Refuses a `file` that is one of those `read`.
    pub(crate) fn open<'a>(
        context: &Context,
        file: Option<&Path>,
        format: Format,
        language: &Language,
        read: impl Iterator<Item = &'a PathBuf>,
    ) -> Result<Delivery> {
        let content = Content::Program(language.extensions().to_vec());
        let destination = Destination::open(context, file, content, &[], None)?;
        destination.spare(read.map(PathBuf::as_path))?;
        Ok(Delivery {
            destination,
            format,
        })
    }

    pub(crate) fn hand_over(&self, program: &[u8], record: &impl Serialize) -> Result<Status> {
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

/// Says why the original cannot be `treated`.
pub(crate) fn refuse(record: &Record, format: Format, treated: &str) -> Result<Status> {
    let judgement = record.judgement.as_ref().context("it was not judged")?;
    let (file, why) = (
        &record.file,
        judgement.message.as_deref().unwrap_or_default(),
    );
    ensure!(judgement.verdict != Verdict::Skipped, "{file}: {why}");
    output::error(&format!(
        "{file}: {}: {why}\nonly an accepted program can be {treated}; `golf verify` shows the failure",
        judgement.verdict
    ));
    emit_json(record, format)?;
    Ok(Status::Unexpected)
}
