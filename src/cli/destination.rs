//! Handles `--format` and `-o`, which decide how and where a command's result is written.

use std::marker::PhantomData;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use super::context::Context;
use super::output;
use super::status::Status;
use golf_app::report::format::Format;
use golf_app::report::guard::{OutputGuard, OutputKind};
use golf_app::report::records::Report;
use golf_model::save;

use anyhow::ensure;
use golf_model::node::FileNode;

/// No format of golf's belongs in a file of these types, whatever `--format` says.
const DOCUMENT_EXTENSIONS: [&str; 8] = ["xlsx", "xls", "ods", "pdf", "docx", "doc", "odt", "zip"];

/// Lists the formats that a command offers.
pub(crate) trait HasFormats {
    const FORMATS: &[Format];
}

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct OutputArgs<Command: HasFormats> {
    /// [default: by the extension of -o, else text]
    #[arg(long, value_parser = format_parser(Command::FORMATS))]
    format: Option<Format>,
    /// Write the report to a file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[arg(skip)]
    command: PhantomData<Command>,
}

impl<Command: HasFormats> OutputArgs<Command> {
    pub(crate) fn open(&self, context: &Context) -> Result<Destination> {
        let (file, formats) = (self.output.as_deref(), Command::FORMATS);
        Destination::open(context, file, OutputKind::Report, formats, self.format)
    }
}

/// Returns a parser for `--format` that accepts only these formats.
pub(crate) fn format_parser(formats: &'static [Format]) -> impl TypedValueParser<Value = Format> {
    let value = |names: &'static [&str]| PossibleValue::new(names[0]).aliases(&names[1..]);
    PossibleValuesParser::new(formats.iter().map(|format| value(format.names())))
        .map(|name| Format::named(&name).unwrap_or_default())
}

/// Standard output, or a file that is safe to overwrite. A command opens it first, so that a refusal wastes no work.
pub(crate) struct Destination {
    pub file: Option<PathBuf>,
    pub format: Format,
    content: OutputKind,
}

impl Destination {
    /// Unless a format is `chosen`, the file's extension picks one of those `offered`.
    pub(crate) fn open(
        context: &Context,
        file: Option<&Path>,
        content: OutputKind,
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
            golf_model::access::add_named_path(guard.target);
            guard.check(&context.course, &context.languages)?;
            let extension = FileNode::Disk(guard.target.into()).extension();
            let is_text = ["", "txt", "text", "log", "out", "1", "man"].contains(&extension.trim());
            let is_document = DOCUMENT_EXTENSIONS.contains(&extension.trim());
            ensure!(
                matches!(guard.content, OutputKind::Program(..))
                    || !is_document && (is_text || format.is_some()),
                "-o {}: golf cannot write .{extension} files; use .{}",
                guard.target.display(),
                Vec::from_iter(offered.iter().map(|it| it.extension())).join(", .")
            );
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

    fn guard(&self) -> Option<OutputGuard<'_>> {
        let (target, content) = (self.file.as_deref()?, &self.content);
        Some(OutputGuard { target, content })
    }

    /// Fails if the output file is one of these files, or a case in one of these folders.
    pub(crate) fn refuse_if_input<'a>(
        &self,
        inputs: impl IntoIterator<Item = &'a Path>,
    ) -> Result<()> {
        self.guard()
            .map_or(Ok(()), |guard| guard.refuse_if_input(inputs))
    }

    /// Whether the report is text on standard output, where the user sees its closing notes.
    pub(crate) fn shows_notes(&self) -> bool {
        self.file.is_none() && matches!(self.format, Format::Text | Format::Markdown)
    }

    /// Writes text that may contain colours. They are stripped for a file.
    pub(crate) fn write(&self, text: &str) -> Result<()> {
        match self.file {
            Some(_) => self.write_bytes(anstream::adapter::strip_str(text).to_string().as_bytes()),
            None => output::emit(text),
        }
    }

    pub(crate) fn write_bytes(&self, bytes: &[u8]) -> Result<()> {
        match self.guard() {
            Some(guard) => {
                guard.check_replacement(bytes)?;
                save::replace(guard.target, bytes)
            }
            None => output::emit_bytes(bytes),
        }
    }

    /// Writes a report of records, prints its faults, and returns the exit status.
    pub(crate) fn deliver(&self, report: &Report) -> Result<Status> {
        if !report.records.is_empty() || report.shard.is_some() {
            self.write(&report.render(self.format)?)?;
        }
        Ok(Status::conclude(&report.faults, report.is_unexpected()))
    }
}
