//! Reads other people's formats into a course, and writes answers and permalinks for posting.
//!
//! An import has two steps. [`Importer::plan`] reads a local source, never the network, and returns a
//! [`plan::ImportPlan`]: the files to create, with notes on what was left out. [`plan::ImportPlan::write`] then
//! creates all of those files or none, and never overwrites one.
//!
//! `importer` detects the format of the source and calls one of these readers:
//!
//! | Source | Module | Becomes |
//! |---|---|---|
//! | A Kattis problem package | `kattis` | A task, its checker and its submissions |
//! | A folder of `NAME.in` and `NAME.out` | `case_folder` | A task |
//! | A challenge post, or a list of cases | `challenge` | A task |
//! | The source of code.golf, or a player's export | `code_golf` | Tasks, or submissions |
//! | Stack Exchange answers | [`answer`], then [`programs`] | Submissions |
//! | A TIO or ATO link | [`permalink`], then [`programs`] | A submission |
//!
//! Answers and challenges are parsed by one Markdown and HTML front end, [`markup`]. Folders and zip files are
//! untrusted, so they are read through `source_dir` and [`archive`], which refuse paths that lead outside.
//!
//! `golf post` goes the other way: [`answer::post`] writes an answer, and [`demonstration`] builds its permalink.

/// Compiles a regular expression on first use, and returns a `&'static` reference to it.
macro_rules! regex {
    ($text:expr) => {{
        static COMPILED: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($text).unwrap());
        &*COMPILED
    }};
}

pub mod answer;
pub mod archive;
mod case_folder;
mod challenge;
mod code_golf;
pub mod demonstration;
pub mod draft;
mod importer;
mod kattis;
pub mod markup;
pub mod permalink;
pub mod plan;
pub mod programs;
pub mod recognise;
mod request;
mod source_dir;

use golf_model::node::SizeLimit;

pub use importer::Importer;
pub use programs::shell_words;
pub use request::ImportArgs;

/// The size limit of a post. It is enough for a page of answers, or for the hex dump of the largest source.
pub const POST_LIMIT: SizeLimit = SizeLimit {
    what: "a post or a list of cases",
    mebibytes: 16,
};
