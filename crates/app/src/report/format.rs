//! The output formats, and the sets of them that commands offer.

use std::path::Path;

/// A value of `--format`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Format {
    /// Tables and notes for a terminal.
    #[default]
    Text,
    /// One document, in the envelope that all commands share.
    Json,
    /// One table with a fixed set of columns.
    Csv,
    /// JUnit XML, for continuous integration.
    Junit,
    /// The tables and notes of the text format, for a web page.
    Markdown,
    /// A self-contained page with charts.
    Html,
}

use Format::{Csv, Html, Json, Junit, Markdown, Text};

impl Format {
    /// The formats of most commands.
    pub const PLAIN: &[Format] = &[Text, Json];
    /// The formats of `verify`, `count` and `merge`.
    pub const RECORDS: &[Format] = &[Text, Json, Csv, Junit, Markdown];
    /// The formats of `bench`.
    pub const TIMINGS: &[Format] = &[Text, Markdown, Json, Csv, Html];
    /// The formats of `board`.
    pub const BOARD: &[Format] = &[Text, Markdown, Json, Csv, Html];

    /// Returns the format's name, followed by its other file extensions.
    pub fn names(self) -> &'static [&'static str] {
        match self {
            Text => &["text"],
            Json => &["json"],
            Csv => &["csv"],
            Junit => &["junit", "xml"],
            Markdown => &["markdown", "md"],
            Html => &["html", "htm"],
        }
    }

    /// The usual extension of a file in this format.
    pub fn extension(self) -> &'static str {
        match self {
            Text => "txt",
            Junit | Markdown => self.names()[1],
            _ => self.names()[0],
        }
    }

    /// Looks up a name or an extension. It never returns `Text`, because a file of any name may hold text.
    pub fn named(name: &str) -> Option<Format> {
        let formats = [Json, Csv, Junit, Markdown, Html];
        formats.into_iter().find(|it| it.names().contains(&name))
    }

    /// Returns the format that a file's extension implies.
    pub fn of(file: &Path) -> Option<Format> {
        Format::named(file.extension()?.to_str()?.to_lowercase().trim())
    }
}
