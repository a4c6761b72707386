//! The formats of output, and which commands have them.

use std::path::Path;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Format {
    #[default]
    Text,
    Json,
    Csv,
    Junit,
    Markdown,
    Html,
}

use Format::{Csv, Html, Json, Junit, Markdown, Text};

impl Format {
    pub const PLAIN: &[Format] = &[Text, Json];
    pub const RECORDS: &[Format] = &[Text, Json, Csv, Junit, Markdown];
    pub const TIMINGS: &[Format] = &[Text, Markdown, Json, Csv, Html];
    pub const BOARD: &[Format] = &[Text, Markdown, Json, Csv, Html];

    /// Its name, then its other extensions.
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

    /// `None` for plain text, which a file of any name may hold.
    pub fn named(name: &str) -> Option<Format> {
        let formats = [Json, Csv, Junit, Markdown, Html];
        formats.into_iter().find(|it| it.names().contains(&name))
    }

    /// The format that a file's extension promises.
    pub fn of(file: &Path) -> Option<Format> {
        Format::named(file.extension()?.to_str()?.to_lowercase().trim())
    }
}
