//! Writes to standard output and standard error, and reads standard input.

use std::io::{self, Write};

use anstyle::AnsiColor;
use anyhow::{Context, Result};

use golf_app::report::progress::say;

/// Writes text to standard output. Colours are kept only on a terminal that supports them.
pub(crate) fn emit(text: &str) -> Result<()> {
    ignoring_closed_pipe(anstream::stdout().lock().write_all(text.as_bytes()))
}

/// Writes exact bytes to standard output.
pub(crate) fn emit_bytes(bytes: &[u8]) -> Result<()> {
    let mut stdout = io::stdout().lock();
    ignoring_closed_pipe(stdout.write_all(bytes).and_then(|()| stdout.flush()))
}

fn ignoring_closed_pipe(written: io::Result<()>) -> Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

pub(crate) fn error(message: &str) {
    say("error", AnsiColor::Red, message);
}

pub(crate) fn warning(message: &str) {
    say("warning", AnsiColor::Yellow, message);
}

/// Reads all of standard input, and normalises its encoding and line ends as for a case.
pub(crate) fn read_stdin() -> Result<Vec<u8>> {
    if io::IsTerminal::is_terminal(&io::stdin()) {
        let _ = writeln!(
            io::stderr(),
            "Type the input, then Ctrl-D on a line of its own."
        );
    }
    let bytes = golf_model::node::CASE_LIMIT.read(&"standard input", io::stdin().lock(), 0)?;
    golf_model::text::clean(bytes).context("standard input")
}

/// Writes a line for the user to standard error.
pub(crate) fn note(message: &str) {
    let _ = writeln!(io::stderr(), "{message}");
}
