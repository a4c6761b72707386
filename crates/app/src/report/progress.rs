//! Prints a labelled line on standard error.

use std::io::Write;

use anstyle::AnsiColor;

use super::escape;

/// Prints `label: message`, with control characters escaped.
pub fn say(label: &str, colour: AnsiColor, message: &str) {
    let style = colour.on_default().bold();
    let (label, message) = (escape::visible(label), escape::visible_lines(message));
    let _ = writeln!(anstream::stderr(), "{style}{label}:{style:#} {message}");
}
