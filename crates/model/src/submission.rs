//! A submission: one source file, exact to the byte, with its settings.

use std::fmt;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::convention_parts::{
    ArgumentStyle, ResultChannel, ResultFormat, SequenceTerms, serialized_name,
};
use super::node::{FileNode, SOURCE_LIMIT};
use super::{text, toml_file};

/// How a program gets its input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Form {
    /// Reads standard input
    #[default]
    Stdin,
    /// Takes command-line arguments
    Args,
    /// Is a function that is called with the values
    Function,
    /// Opens with assignments that the judge replaces
    Variables,
}

/// The outcome of judging a submission.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// Every case passed
    Accepted,
    /// An output was wrong
    WrongAnswer,
    /// The program crashed
    RuntimeError,
    /// The program did not compile
    CompileError,
    /// A case took too long
    TimeLimit,
    /// A case used too much memory
    MemoryLimit,
    /// A case printed too much
    OutputLimit,
    /// The program could not be judged here
    #[value(skip)]
    Skipped,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&serialized_name(self))
    }
}

/// The keys of `NAME.EXT.toml`. Each is also a flag, whose help is the comment on its field.
#[derive(Clone, Debug, Default, Deserialize, Serialize, clap::Args)]
#[serde(default, deny_unknown_fields)]
#[command(about = None, next_help_heading = "Submission settings (also read from FILE.toml)")]
pub struct Settings {
    /// The task [default: from the file's folder or name]
    #[arg(long, value_name = "NAME")]
    pub task: Option<String>,
    /// The language [default: by extension]
    #[arg(long, value_name = "NAME")]
    pub lang: Option<String>,
    /// How the program gets its input [default: the task's, usually stdin]
    #[arg(long)]
    pub form: Option<Form>,
    /// Which of the task's values it gets, in order; NAME:codes and the like change one [default: all]
    #[arg(long, value_delimiter = ',', value_name = "NAMES")]
    #[serde(deserialize_with = "comma_separated")]
    pub takes: Option<Vec<String>>,
    /// Whether coordinates, or the terms of a sequence, count from 0 or 1
    #[arg(long, value_name = "0|1")]
    pub base: Option<u8>,
    /// Give a list of strings as one string with this separator (\n is a newline)
    #[arg(long, value_name = "SEPARATOR", allow_hyphen_values = true)]
    pub join: Option<String>,
    /// How the values are put together [default: together for a function, else lines]
    #[arg(long, value_name = "HOW")]
    pub passed: Option<ArgumentStyle>,
    /// Whether a newline follows the values on standard input [default: true]
    #[arg(long, value_name = "BOOL")]
    pub final_newline: Option<bool>,
    /// Which terms of a sequence it gives [default: nth]
    #[arg(long, value_name = "WHICH")]
    pub terms: Option<SequenceTerms>,
    /// Where its result is
    #[arg(long, value_name = "WHERE")]
    pub result: Option<ResultChannel>,
    /// How its result is written
    #[arg(long, value_name = "HOW")]
    pub result_as: Option<ResultFormat>,
    /// The fixed value that it gives for yes, in a decision
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    pub yes: Option<String>,
    /// The fixed value that it gives for no
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true)]
    pub no: Option<String>,
    /// Flags for the interpreter or compiler, as in --flags=-p
    #[arg(long, allow_hyphen_values = true)]
    #[serde(deserialize_with = "space_separated")]
    pub flags: Option<String>,
    /// The function that the source defines
    #[arg(long, value_name = "NAME")]
    pub entry: Option<String>,
    /// Uncounted text that runs before the source
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub header: Option<String>,
    /// Uncounted text that runs after the source
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub footer: Option<String>,
    /// The verdict that a deliberately wrong program should get
    #[arg(long, value_name = "VERDICT")]
    pub expect: Option<Verdict>,
    /// Other verdicts that it may get instead
    #[arg(long, value_delimiter = ',', value_name = "VERDICTS")]
    pub also_expect: Vec<Verdict>,
    /// Leave a BOM, the CR of CRLF and a final newline out of both the count and the run
    #[arg(long)]
    pub trim: bool,
}

/// The keys of [`Settings`] that describe how a program takes input and gives output.
pub const CONVENTION_KEYS: [&str; 12] = [
    "form",
    "entry",
    "takes",
    "join",
    "passed",
    "final_newline",
    "terms",
    "base",
    "result",
    "result_as",
    "yes",
    "no",
];

impl Settings {
    /// Reads the `.toml` file beside `file`, or returns the defaults if there is none.
    pub fn saved_for(file: &FileNode) -> Result<Settings> {
        Ok(toml_file::read_if_exists(&settings_file(file))?.unwrap_or_default())
    }

    /// Returns these settings with the missing ones taken from `base`.
    pub fn merged_over(self, base: Settings) -> Settings {
        Settings {
            task: self.task.or(base.task),
            lang: self.lang.or(base.lang),
            form: self.form.or(base.form),
            takes: self.takes.or(base.takes),
            base: self.base.or(base.base),
            join: self.join.or(base.join),
            passed: self.passed.or(base.passed),
            final_newline: self.final_newline.or(base.final_newline),
            terms: self.terms.or(base.terms),
            result: self.result.or(base.result),
            result_as: self.result_as.or(base.result_as),
            yes: self.yes.or(base.yes),
            no: self.no.or(base.no),
            flags: self.flags.or(base.flags),
            entry: self.entry.or(base.entry),
            header: self.header.or(base.header),
            footer: self.footer.or(base.footer),
            also_expect: match (self.expect, self.also_expect.is_empty()) {
                (None, true) => base.also_expect,
                _ => self.also_expect,
            },
            expect: self.expect.or(base.expect),
            trim: self.trim || base.trim,
        }
    }

    /// Returns the values of those `keys` that are set, in the same order.
    pub fn selected(&self, keys: &[&str]) -> serde_json::Map<String, serde_json::Value> {
        let all = serde_json::to_value(self).unwrap_or_default();
        let set = keys.iter().filter(|&&key| !all[key].is_null());
        set.map(|&key| (key.to_owned(), all[key].clone())).collect()
    }

    /// The flags for the interpreter or compiler, or an empty string.
    pub fn flags(&self) -> &str {
        self.flags.as_deref().unwrap_or_default().trim()
    }
}

fn comma_separated<'de, D: serde::Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<Vec<String>>, D::Error> {
    toml_file::string_or_list(deserializer, |names| {
        names.split(',').map(str::to_owned).collect()
    })
}

fn space_separated<'de, D: serde::Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<String>, D::Error> {
    Ok(toml_file::string_or_list(deserializer, |flags| vec![flags])?.map(|flags| flags.join(" ")))
}

/// A program to be judged.
#[derive(Clone, Debug)]
pub struct Submission {
    /// The path that names the program in reports. It need not exist.
    pub file: FileNode,
    /// The exact bytes that are counted and run.
    pub source: Vec<u8>,
    /// How the program is run.
    pub settings: Settings,
    /// Uncounted files that the program may import, by name. Only `golf mark` adds any.
    pub helpers: Vec<(String, Vec<u8>)>,
}

impl Submission {
    /// Reads `file` and its `.toml`; `overrides` come from the command line.
    pub fn load(file: &FileNode, overrides: &Settings) -> Result<Submission> {
        let source = file.read(SOURCE_LIMIT)?;
        let settings = overrides.clone().merged_over(Settings::saved_for(file)?);
        Ok(Submission::new(file.clone(), source, settings))
    }

    /// A submission that is not on disk. The extension of `name` selects its language, unless the settings name one.
    pub fn from_bytes(name: &str, source: impl Into<Vec<u8>>, settings: Settings) -> Submission {
        Submission::new(FileNode::Disk(name.into()), source.into(), settings)
    }

    /// Makes a submission from bytes that were already read, and applies the `trim` setting.
    pub fn new(file: FileNode, source: Vec<u8>, settings: Settings) -> Submission {
        let source = if settings.trim {
            trimmed(&source)
        } else {
            source
        };
        Submission {
            file,
            source,
            settings,
            helpers: Vec::new(),
        }
    }
}

/// The path of the settings for a source file: `a.py.toml` for `a.py`.
pub fn settings_file(file: &FileNode) -> FileNode {
    let mut path = file.path().as_os_str().to_owned();
    path.push(".toml");
    file.with_path(path.into())
}

fn trimmed(source: &[u8]) -> Vec<u8> {
    let source = source.strip_prefix(text::BOM).unwrap_or(source);
    let kept = (0..source.len()).filter(|&at| !source[at..].starts_with(b"\r\n"));
    let mut source: Vec<u8> = kept.map(|at| source[at]).collect();
    while source.last() == Some(&b'\n') {
        source.pop();
    }
    source
}
