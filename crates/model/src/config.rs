//! `golf.toml`: languages, code pages and default limits.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::counting::Way;
use super::node::Node;
use super::release::Wanted;
use super::toml_file::{self, Amount, Version};
use super::value::Dialect;
use crate::syntax::Syntax;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    #[serde(rename = "version")]
    _version: Version,
    pub limits: DefaultLimits,
    pub languages: BTreeMap<String, LanguageSpec>,
    pub code_pages: BTreeMap<String, CodePageSpec>,
    /// Extra rewrites for `golf shrink`, by language.
    pub shrink: toml::Table,
    /// Where relative paths start.
    #[serde(skip)]
    pub folder: PathBuf,
}

impl Config {
    pub fn load(file: &Path) -> Result<Config> {
        let config = toml_file::read(&Node::Disk(file.to_owned()))?;
        Ok(Config {
            folder: file.parent().unwrap_or(file).to_owned(),
            ..config
        })
    }

    /// The nearest `golf.toml` that is above all of the paths which exist. A link belongs where it is.
    pub fn above(paths: &[PathBuf]) -> Option<PathBuf> {
        let folder_of = |path: &PathBuf| {
            let path = std::path::absolute(path).ok().filter(|it| it.exists())?;
            path.ancestors().find(|it| it.is_dir())?.canonicalize().ok()
        };
        let folders: Vec<PathBuf> = paths.iter().filter_map(folder_of).collect();
        let holds_all = |dir: &&Path| folders.iter().all(|folder| folder.starts_with(dir));
        let shared = folders.first()?.ancestors().filter(holds_all);
        shared
            .map(|dir| dir.join("golf.toml"))
            .find(|file| file.is_file())
    }

    pub fn file(&self) -> PathBuf {
        self.folder.join("golf.toml")
    }
}

/// What holds for a task that sets no limit of its own.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DefaultLimits {
    pub time_limit: Option<Amount>,
    pub memory_limit: Option<Amount>,
    pub output_limit: Option<Amount>,
    pub cases: Option<u64>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CodePageSpec {
    pub characters: String,
}

/// How a language is counted, built and run. `docs/languages.md` explains each key.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct LanguageSpec {
    pub title: Option<String>,
    #[serde(default, deserialize_with = "extensions")]
    pub extension: Option<Vec<String>>,
    pub aliases: Option<Vec<String>>,
    /// The language that a permalink in this one is judged in.
    pub linked_as: Option<String>,
    /// The language that a post may mean by this one's name, if it gives no version and no permalink.
    pub may_mean: Option<String>,
    pub posted_flags: Option<Vec<PostedFlags>>,
    pub mentions: Option<Vec<String>>,
    /// The ids that each site's permalinks give it. The first is the one to write.
    pub tio: Option<Vec<String>>,
    pub ato: Option<Vec<String>>,
    pub code_page: Option<String>,
    pub also_counted: Option<Vec<Way>>,
    pub alphabet: Option<u32>,
    pub install: Option<String>,
    pub packages: Option<Packages>,
    pub version: Option<Wanted>,
    pub version_command: Option<Vec<String>>,
    /// A command that fails if something that the interpreter needs is missing.
    pub probe: Option<Vec<String>>,
    /// A checkout of the interpreter, and a file by which to know it.
    pub folder: Option<String>,
    pub folder_holds: Option<String>,
    pub preamble: Option<Preamble>,
    pub with_args: Option<WithArgs>,
    pub build: Option<Vec<String>>,
    pub fast_flags: Option<Vec<String>>,
    pub run: Option<Vec<String>>,
    pub warm: Option<Vec<String>>,
    /// Whether the warm server can run another source than the one that it started with.
    pub swaps_source: Option<bool>,
    /// Whether `run` starts an interpreter written in Python, which the shared warm server can load.
    pub preload: Option<bool>,
    pub cold_words: Option<Vec<String>>,
    pub read: Option<Vec<String>>,
    /// Further parts of its installation, beside `bin`.
    pub installation: Option<Vec<String>>,
    pub env: Option<BTreeMap<String, String>>,
    pub cases: Option<u64>,
    /// As `cases`, for when it has no warm server or `--cold` is given.
    pub cases_if_cold: Option<u64>,
    pub out_of_memory: Option<Vec<String>>,
    pub literals: Option<Dialect>,
    pub function: Option<String>,
    pub calls: Option<Vec<CallSpec>>,
    pub each_case: Option<String>,
    pub falsy: Option<Vec<String>>,
    pub types: Option<BTreeMap<String, String>>,
    pub collection_types: Option<BTreeMap<String, String>>,
    /// Makes a program of a function that reads standard input, by calling `{entry}`.
    pub caller: Option<String>,
    pub stream_types: Option<BTreeMap<String, String>>,
    /// Spell out, in a function, what another compiler of the language takes for granted.
    pub implied: Option<Vec<Rewrite>>,
    pub unbuffered: Option<Unbuffered>,
    pub signs: Option<BTreeMap<Sign, String>>,
    /// What takes the place of `{file}` for a quine, which must have no file to read.
    pub quine: Option<Vec<String>>,
    pub comment: Option<String>,
    pub syntax: Option<Syntax>,
    /// A program that does nothing, where an empty file is not one; `golf bench` times it as start-up.
    pub empty: Option<String>,
}

/// For each package manager, the language's package and then any further words of the command.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Packages {
    pub conda: Option<String>,
    pub pip: Option<String>,
    pub cargo: Option<String>,
    pub apt: Option<String>,
    pub dnf: Option<String>,
    pub pacman: Option<String>,
    pub brew: Option<String>,
}

/// Text that a language's golfers get for free, such as PHP's opening tag.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Preamble {
    pub before: String,
    pub after: String,
    /// A regular expression that finds a source's own.
    pub unless: Option<String>,
}

/// How a submission in the `args` form is run, where that takes more than passing them.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct WithArgs {
    pub flags: String,
    /// They come on standard input instead, each ended by this.
    pub ended_by: Option<char>,
    /// That character also ends the lines of the output.
    pub ends_output: bool,
    /// A regular expression that finds a source which reads real arguments.
    pub unless: Option<String>,
}

/// A change from the flags that a post names to those that run its code as a file.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct PostedFlags {
    /// A regular expression that must be found in the source.
    pub when: String,
    pub pattern: String,
    pub becomes: String,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Rewrite {
    pub pattern: String,
    pub becomes: String,
}

/// What makes a program write at once.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Unbuffered {
    pub flags: String,
    pub header: String,
}

/// What a pattern in a source points to. `docs/harnesses.md` explains each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Sign {
    Function,
    Curried,
    Stdin,
    Args,
    Literals,
    Prints,
    Entry,
    Parameters,
    Imports,
    Expression,
    Untyped,
    Recursive,
    Collection,
    Stream,
    Pointers,
}

/// How the footer of a link calls one kind of function.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct CallSpec {
    /// Its first group is the function's name; or with `bind`, the function itself.
    pub pattern: String,
    /// What gives a name to a function that has none.
    pub bind: Option<String>,
    pub call: String,
    pub show: String,
    /// Ends the line after a call that prints.
    pub after_printing: String,
}

/// Short cuts, each with the command that it was made for. It would bypass or break a new one.
const MADE_FOR: [(&str, &str); 8] = [
    ("probe", "run"),
    ("folder_holds", "run"),
    ("preamble", "run"),
    ("with_args", "run"),
    ("preload", "run"),
    ("warm", "run"),
    ("swaps_source", "warm"),
    ("fast_flags", "build"),
];

impl LanguageSpec {
    pub fn has_warm_server(&self) -> bool {
        self.warm.is_some() || self.preload == Some(true)
    }

    /// These keys, with the rest taken from `base`.
    pub fn over(&self, base: &LanguageSpec) -> Result<LanguageSpec> {
        let (own, mut keys) = (toml::Table::try_from(self)?, toml::Table::try_from(base)?);
        for (short_cut, command) in MADE_FOR {
            if own.contains_key(command) {
                keys.remove(short_cut);
            }
        }
        if self.program().is_some_and(|it| Some(it) != base.program()) {
            keys.remove("version_command");
            keys.remove("packages");
        }
        // Advice of its own comes first.
        if self.install.is_some() {
            keys.remove("packages");
        }
        // A whole definition may be older than the built-in one, and then knows nothing of its build.
        let uses_build = |word: &String| word.contains("{exe}") || word.contains("{dir}");
        let stands_alone = |run: &Vec<String>| !run.iter().any(uses_build);
        if self.extension.is_some() && self.run.as_ref().is_some_and(stands_alone) {
            keys.remove("build");
        }
        keys.extend(own);
        Ok(keys.try_into()?)
    }

    /// The compiler or the interpreter.
    fn program(&self) -> Option<&String> {
        let commands = self.build.iter().chain(&self.run);
        let mut programs = commands.filter_map(|command| command.first());
        programs.find(|program| !program.starts_with("{exe}"))
    }

    /// Every command, by its key.
    pub fn commands(&self) -> [(&'static str, &Option<Vec<String>>); 5] {
        [
            ("build", &self.build),
            ("run", &self.run),
            ("warm", &self.warm),
            ("version_command", &self.version_command),
            ("probe", &self.probe),
        ]
    }
}

fn extensions<'de, D: serde::Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<Vec<String>>, D::Error> {
    let written = toml_file::string_or_list(deserializer, |one| vec![one])?;
    let tidy = |extension: &String| extension.trim().trim_start_matches('.').to_lowercase();
    let extensions: Vec<String> = written.iter().flatten().map(tidy).collect();
    match extensions
        .iter()
        .any(|extension| extension.is_empty() || extension.contains(['/', '\0']))
    {
        true => Err(serde::de::Error::custom(
            "an extension is a word such as \"py\"",
        )),
        false => Ok(Some(extensions)),
    }
}
