//! The command-line arguments of `golf import`. The doc comments on fields and variants are its `--help` text.

use std::path::PathBuf;

use golf_model::task::InputKind;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(crate) enum SourceKind {
    /// A Kattis problem package: a folder, .zip or .kpp
    Kattis,
    /// A folder of NAME.in and NAME.out, or the folder that holds it as test/
    Oj,
    /// Lines of `input -> output`, alone or in a challenge post
    List,
    /// A challenge as text, Markdown, HTML or API JSON, whose cases are values
    Challenge,
    /// Stack Exchange answers as Markdown, HTML or API JSON
    Answer,
    /// The source of code.golf, a player's export, or saved replies
    CodeGolf,
    /// A TIO or ATO permalink, or a file that holds one
    Permalink,
}

/// The arguments of `golf import`.
#[derive(Default, clap::Args)]
pub struct ImportArgs {
    /// A folder, a file, a permalink, or - for standard input; nothing is fetched
    #[arg(value_name = "PATH|PERMALINK")]
    pub source: PathBuf,
    /// The task to create, or the one that an answer solves [default: from the source's name]
    #[arg(long, value_name = "NAME")]
    pub(crate) task: Option<String>,
    /// What the source is [default: detected]
    #[arg(long)]
    pub(crate) kind: Option<SourceKind>,
    /// The file name, without extension, for an answer or a permalink
    #[arg(long, value_name = "NAME")]
    pub(crate) name: Option<String>,
    /// The code block that holds an answer's program, or a challenge's cases or fixed output [default: detected]
    #[arg(long, value_name = "N")]
    pub(crate) block: Option<usize>,
    /// What the inputs of a list are [default: detected]
    #[arg(long)]
    pub(crate) input: Option<InputKind>,
    /// Drop the quotes around a list's inputs and outputs
    #[arg(long)]
    pub(crate) unquote: bool,
    /// Accept a reading that golf is unsure of, without a question
    #[arg(short, long)]
    pub yes: bool,
}
