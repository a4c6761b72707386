//! A submission: one source file, exact to the byte, with its settings.

use std::fmt;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::node::{Node, SOURCE_LIMIT};
use super::parts::{Channel, Passed, ResultAs, Terms};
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    RuntimeError,
    CompileError,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    #[value(skip)]
    Skipped,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let name = serde_json::to_value(self).unwrap_or_default();
        f.pad(name.as_str().unwrap_or_default())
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
    pub passed: Option<Passed>,
    /// Whether a newline follows the values on standard input [default: true]
    #[arg(long, value_name = "BOOL")]
    pub final_newline: Option<bool>,
    /// Which terms of a sequence it gives [default: nth]
    #[arg(long, value_name = "WHICH")]
    pub terms: Option<Terms>,
    /// Where its result is
    #[arg(long, value_name = "WHERE")]
    pub result: Option<Channel>,
    /// How its result is written
    #[arg(long, value_name = "HOW")]
    pub result_as: Option<ResultAs>,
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

/// The keys of [`Settings`] that make up a convention.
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
    /// What the `.toml` beside a file says, if there is one.
    pub fn saved_for(file: &Node) -> Result<Settings> {
        let saved = settings_file(file);
        match saved.exists() {
            true => toml_file::read(&saved),
            false => Ok(Settings::default()),
        }
    }

    /// These settings, with the rest taken from `base`.
    pub fn over(self, base: Settings) -> Settings {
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

    /// Those of these keys that are set, in their order.
    pub fn only(&self, keys: &[&str]) -> serde_json::Map<String, serde_json::Value> {
        let all = serde_json::to_value(self).unwrap_or_default();
        let set = keys.iter().filter(|&&key| !all[key].is_null());
        set.map(|&key| (key.to_owned(), all[key].clone())).collect()
    }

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

#[derive(Clone, Debug)]
pub struct Submission {
    pub file: Node,
    /// What is counted and run.
    pub source: Vec<u8>,
    pub settings: Settings,
}

impl Submission {
    /// Reads `file` and its `.toml`; `overrides` come from the command line.
    pub fn load(file: &Node, overrides: &Settings) -> Result<Submission> {
        let source = file.read(SOURCE_LIMIT)?;
        let saved = Settings::saved_for(file)?;
        Ok(Submission::new(
            file.clone(),
            source,
            overrides.clone().over(saved),
        ))
    }

    /// A submission that is not on disk. The extension of `name` selects its language, unless the settings name one.
    pub fn from_bytes(name: &str, source: impl Into<Vec<u8>>, settings: Settings) -> Submission {
        Submission::new(Node::Disk(name.into()), source.into(), settings)
    }

    pub fn new(file: Node, source: Vec<u8>, settings: Settings) -> Submission {
        let source = if settings.trim {
            trimmed(&source)
        } else {
            source
        };
        Submission {
            file,
            source,
            settings,
        }
    }
}

pub fn settings_file(file: &Node) -> Node {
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
