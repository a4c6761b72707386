//! Where results and messages go.

use std::fs;
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anstyle::AnsiColor;
use anyhow::{Context, Result};

use super::Status;
use crate::course::node::Node;
use crate::report::{Format, Report, escape};

#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Output")]
pub struct Reporting {
    /// [default: by the extension of -o, else text]
    #[arg(long)]
    pub format: Option<Format>,
    /// Write the report to a file
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

/// For commands whose result is not a list of records.
#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum TextOrJson {
    #[default]
    Text,
    Json,
}

impl Reporting {
    pub fn format(&self) -> Format {
        let extension = self
            .output
            .as_deref()
            .and_then(Path::extension)
            .unwrap_or_default()
            .to_ascii_lowercase();
        self.format.unwrap_or(match extension.to_str() {
            Some("json") => Format::Json,
            Some("csv") => Format::Csv,
            Some("xml") => Format::Junit,
            Some("md") => Format::Markdown,
            _ => Format::Text,
        })
    }

    /// Writes the report, says its errors, and gives the exit status that it calls for.
    pub fn deliver(&self, report: &Report) -> Result<Status> {
        if !report.records.is_empty() || report.shard.is_some() {
            emit(&report.render(self.format())?, self.output.as_deref())?;
        }
        report.errors.iter().for_each(|message| error(message));
        Ok(
            match report.records.iter().any(|record| record.is_unexpected()) {
                _ if !report.errors.is_empty() => Status::Fault,
                true => Status::Unexpected,
                false => Status::AsExpected,
            },
        )
    }

    /// Refuses to write the report over one of the files that it is about.
    pub fn check_spares<'a>(&self, files: impl IntoIterator<Item = &'a Path>) -> Result<()> {
        let Some(target) = self
            .output
            .as_ref()
            .and_then(|path| path.canonicalize().ok())
        else {
            return Ok(());
        };
        let extension = Node::Disk(target.clone()).extension();
        let is_input = ["in", "out", "ans", "toml"].contains(&extension.as_str());
        anyhow::ensure!(
            !is_input,
            "-o {} would overwrite a case or settings file",
            target.display()
        );
        let clash = files
            .into_iter()
            .any(|file| file.canonicalize().is_ok_and(|file| file == target));
        anyhow::ensure!(
            !clash,
            "-o {} would overwrite a submission",
            target.display()
        );
        Ok(())
    }
}

/// Text that may hold colours, to a file or to stdout. They are kept only on a terminal that wants them.
pub fn emit(text: &str, file: Option<&Path>) -> Result<()> {
    match file {
        Some(file) => write_file(
            file,
            anstream::adapter::strip_str(text).to_string().as_bytes(),
        ),
        None => ignoring_closed_pipe(anstream::stdout().lock().write_all(text.as_bytes())),
    }
}

/// Exact bytes to stdout.
pub fn emit_bytes(bytes: &[u8]) -> Result<()> {
    let mut stdout = io::stdout().lock();
    ignoring_closed_pipe(stdout.write_all(bytes).and_then(|()| stdout.flush()))
}

fn ignoring_closed_pipe(written: io::Result<()>) -> Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

/// Replaces the file in one step, so that it is never half written.
pub fn write_file(path: &Path, contents: &[u8]) -> Result<()> {
    let replace = || -> io::Result<()> {
        let existing = fs::metadata(path).ok();
        if existing
            .as_ref()
            .is_some_and(|existing| !existing.is_file())
        {
            return fs::write(path, contents);
        }
        let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let permissions = existing.map_or(fs::Permissions::from_mode(0o666), |existing| {
            existing.permissions()
        });
        let mut file = tempfile::Builder::new()
            .permissions(permissions)
            .tempfile_in(target.parent().unwrap_or(&target))?;
        file.write_all(contents)?;
        file.persist(target)?;
        Ok(())
    };
    replace().map_err(|error| anyhow::anyhow!("cannot write {}: {}", path.display(), error.kind()))
}

pub fn error(message: &str) {
    say("error", AnsiColor::Red, message);
}

pub fn warning(message: &str) {
    say("warning", AnsiColor::Yellow, message);
}

fn say(label: &str, colour: AnsiColor, message: &str) {
    let style = colour.on_default().bold();
    let _ = writeln!(
        anstream::stderr(),
        "{style}{label}:{style:#} {}",
        escape::visible_lines(message)
    );
}

/// All of standard input, as if it had been saved cleanly.
pub fn read_stdin() -> Result<Vec<u8>> {
    if io::IsTerminal::is_terminal(&io::stdin()) {
        let _ = writeln!(
            io::stderr(),
            "Type the input, then Ctrl-D on a line of its own."
        );
    }
    let bytes = crate::course::node::CASE_LIMIT.read(&"standard input", io::stdin().lock(), 0)?;
    crate::course::text::clean(bytes).context("standard input")
}
