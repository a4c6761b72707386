//! `--format` and `-o`: the one way in which a command's result leaves it.

use std::marker::PhantomData;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use super::context::Context;
use super::output;
use super::status::Status;
use golf_app::report::format::Format;
use golf_app::report::guard::{Content, Guard};
use golf_app::report::records::Report;
use golf_model::save;

/// A command with a choice of formats.
pub(crate) trait Offers {
    const FORMATS: &[Format];
}

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct Reporting<Command: Offers> {
    /// [default: by the extension of -o, else text]
    #[arg(long, value_parser = one_of(Command::FORMATS))]
    format: Option<Format>,
    /// Write the report to a file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[arg(skip)]
    command: PhantomData<Command>,
}

impl<Command: Offers> Reporting<Command> {
    pub(crate) fn open(&self, context: &Context) -> Result<Destination> {
        let (file, formats) = (self.output.as_deref(), Command::FORMATS);
        Destination::open(context, file, Content::Report, formats, self.format)
    }
}

pub(crate) fn one_of(formats: &'static [Format]) -> impl TypedValueParser<Value = Format> {
    let value = |names: &'static [&str]| PossibleValue::new(names[0]).aliases(&names[1..]);
    PossibleValuesParser::new(formats.iter().map(|format| value(format.names())))
        .map(|name| Format::named(&name).unwrap_or_default())
}

/// Standard output, or a file that may be replaced. Open it before the work, so that a refusal wastes none.
pub(crate) struct Destination {
    pub file: Option<PathBuf>,
    pub format: Format,
    content: Content,
}

impl Destination {
    /// Unless a format is `chosen`, the file's extension picks one of those `offered`.
    pub(crate) fn open(
        context: &Context,
        file: Option<&Path>,
        content: Content,
        offered: &[Format],
        chosen: Option<Format>,
    ) -> Result<Destination> {
        let format = chosen.or(file.and_then(Format::of));
        let destination = Destination {
            file: file.map(Path::to_owned),
            format: format.unwrap_or_default(),
            content,
        };
        if let Some(guard) = destination.guard() {
            guard.check(&context.course, &context.languages)?;
            if let Some(format) = format.filter(|it| chosen.is_none() && !offered.contains(it)) {
                let (file, format) = (guard.target.display(), format.names()[0]);
                let names: Vec<_> = offered.iter().map(|it| it.names()[0]).collect();
                let hint = match names.len() {
                    0 | 1 => String::new(),
                    _ => format!(", or --format {}", names.join("|")),
                };
                bail!("-o {file}: this command cannot write {format}; choose another name{hint}");
            }
        }
        Ok(destination)
    }

    fn guard(&self) -> Option<Guard<'_>> {
        let (target, content) = (self.file.as_deref()?, &self.content);
        Some(Guard { target, content })
    }

    /// Refuses to go on if it is one of these files, or a case in one of these folders.
    pub(crate) fn spare<'a>(&self, inputs: impl IntoIterator<Item = &'a Path>) -> Result<()> {
        self.guard().map_or(Ok(()), |guard| guard.spare(inputs))
    }

    /// Whether a person reads it at once, and so sees the notes that it ends with.
    pub(crate) fn is_read_at_once(&self) -> bool {
        self.file.is_none() && matches!(self.format, Format::Text | Format::Markdown)
    }

    /// Text that may hold colours, which a file never gets.
    pub(crate) fn write(&self, text: &str) -> Result<()> {
        match self.file {
            Some(_) => self.write_bytes(anstream::adapter::strip_str(text).to_string().as_bytes()),
            None => output::emit(text),
        }
    }

    pub(crate) fn write_bytes(&self, bytes: &[u8]) -> Result<()> {
        match &self.file {
            Some(file) => save::replace(file, bytes),
            None => output::emit_bytes(bytes),
        }
    }

    pub(crate) fn deliver(&self, report: &Report) -> Result<Status> {
        if !report.records.is_empty() || report.shard.is_some() {
            self.write(&report.render(self.format)?)?;
        }
        Ok(Status::conclude(&report.faults, report.is_unexpected()))
    }
}
