//! The contents of `golf.toml`: languages, code pages and default limits.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize, de::Error};

use super::link_spec::{CallSpec, LinkSpec};
use super::node::{DOCUMENT_LIMIT, FileNode};
use super::score::rules::CountingMethod;
use super::text;
use super::toml_file::{self, LimitValue, Version};
use super::toolchain_version::VersionRequirement;
use super::value::LiteralSyntax;
use crate::syntax::Syntax;

/// The keys of `golf.toml`.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    #[serde(rename = "version")]
    _version: Version,
    /// The limits for tasks that set none.
    pub limits: DefaultLimits,
    /// New languages, and changes to the built-in ones, by name.
    pub languages: BTreeMap<String, LanguageSpec>,
    /// Custom code pages, by name.
    pub code_pages: BTreeMap<String, CodePageSpec>,
    /// Where the cases of each program are, if they are not beside it.
    pub cases: Option<CasePattern>,
    /// Extra rewrites for `golf shrink`, by language.
    pub shrink: toml::Table,
    /// The folder of `golf.toml`, against which relative paths are resolved.
    #[serde(skip)]
    pub folder: PathBuf,
    /// The text that was read, to which the user's trust is tied.
    #[serde(skip)]
    pub text: String,
}

impl Config {
    /// Reads a `golf.toml`.
    pub fn load(file: &Path) -> Result<Config> {
        let text = text::read(&FileNode::Disk(file.to_owned()), DOCUMENT_LIMIT)?;
        let config = toml_file::parse(&file.display().to_string(), &text)?;
        Ok(Config {
            folder: file.parent().unwrap_or(file).to_owned(),
            text,
            ..config
        })
    }

    /// Finds the nearest `golf.toml` above all of the paths that exist. A link to a file is not followed.
    pub fn find_above(paths: &[PathBuf]) -> Option<PathBuf> {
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

    /// The path of `golf.toml`, for use in messages.
    pub fn file(&self) -> PathBuf {
        self.folder.join("golf.toml")
    }
}

/// Paths below the folder of `golf.toml`. A `{name}` has the same value in all three, and `*` is any part of a name.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CasePattern {
    /// The path of a program.
    pub programs: String,
    /// The path of a case's input.
    pub input: String,
    /// The path of a case's expected output.
    pub output: String,
}

/// The limits for a task that does not set its own.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DefaultLimits {
    /// Seconds for each case.
    pub time_limit: Option<LimitValue>,
    /// Memory in MiB.
    pub memory_limit: Option<LimitValue>,
    /// Output in MiB.
    pub output_limit: Option<LimitValue>,
    /// The number of cases to generate.
    pub cases: Option<u64>,
}

/// A code page that the user defines.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CodePageSpec {
    /// Up to 256 distinct characters, in byte order.
    pub characters: String,
}

/// How a language is counted, built and run. `docs/reference/golf-toml.md` explains each key.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct LanguageSpec {
    /// The name that is shown to the user.
    pub title: Option<String>,
    /// File extensions, in lower case and without the dot.
    #[serde(default, deserialize_with = "extensions")]
    pub extension: Option<Vec<String>>,
    /// Other names by which `--lang` and posted answers can select the language.
    pub aliases: Option<Vec<String>>,
    /// The language in which a permalink for this language is judged.
    pub linked_as: Option<String>,
    /// Another language that a post may mean by this name, if it gives no version and no permalink.
    pub may_mean: Option<String>,
    /// Rewrites for the flags that a posted answer names.
    pub posted_flags: Option<Vec<PostedFlags>>,
    /// Words that identify the language anywhere in a post's header.
    pub mentions: Option<Vec<String>>,
    /// The language's ids on Try It Online. The first is used in new permalinks.
    pub tio: Option<Vec<String>>,
    /// The language's ids on Attempt This Online. The first is used in new permalinks.
    pub ato: Option<Vec<String>>,
    /// The name of the code page in which programs are counted.
    pub code_page: Option<String>,
    /// Other accepted ways to count a posted answer.
    pub also_counted: Option<Vec<CountingMethod>>,
    /// The number of distinct symbols, if a symbol is stored in less than a byte.
    pub alphabet: Option<u32>,
    /// Installation advice, for use in messages.
    pub install: Option<String>,
    /// The packages that `golf install` can use.
    pub packages: Option<Packages>,
    /// The version that the course requires.
    pub version: Option<VersionRequirement>,
    /// The oldest version that the definition's commands work with.
    pub oldest_version: Option<VersionRequirement>,
    /// A command that prints the installed version.
    pub version_command: Option<Vec<String>>,
    /// A command that fails if something that the interpreter needs is missing.
    pub probe: Option<Vec<String>>,
    /// The path of a checkout of the interpreter.
    pub folder: Option<String>,
    /// A file that must exist in `folder`.
    pub folder_holds: Option<String>,
    /// Uncounted text that is put around a program.
    pub preamble: Option<Preamble>,
    /// Special handling of the `args` form.
    pub with_args: Option<WithArgs>,
    /// The command that compiles a program.
    pub build: Option<Vec<String>>,
    /// Build flags that are dropped if linking fails with them.
    pub fast_flags: Option<Vec<String>>,
    /// The command that runs a program in a fresh process.
    pub run: Option<Vec<String>>,
    /// The command that starts a warm server, which runs many cases after one start-up.
    pub warm: Option<Vec<String>>,
    /// Whether the warm server can run another source than the one that it started with.
    pub swaps_source: Option<bool>,
    /// Whether `run` starts an interpreter written in Python, which the shared warm server can load.
    pub preload: Option<bool>,
    /// Words that prevent a source from running in the warm server.
    pub cold_words: Option<Vec<String>>,
    /// The names that only one of the language's real runtimes defines, by runtime.
    pub runtimes: Option<BTreeMap<String, Vec<String>>>,
    /// Additional paths that the sandbox lets the language read.
    pub read: Option<Vec<String>>,
    /// Additional folders beside the installation's `bin` that the language must read.
    pub installation: Option<Vec<String>>,
    /// Additional environment variables.
    pub env: Option<BTreeMap<String, String>>,
    /// The environment variable that seeds the language's hashes, if it seeds them at random by default.
    pub hash_seed: Option<String>,
    /// A lower default number of cases, for a language that starts slowly.
    pub cases: Option<u64>,
    /// Like `cases`, but used only without a warm server or with `--cold`.
    pub cases_if_cold: Option<u64>,
    /// Text on standard error which shows that a crash was caused by the memory limit.
    pub out_of_memory: Option<Vec<String>>,
    /// The syntax in which values are passed to a program.
    pub literals: Option<LiteralSyntax>,
    /// The path of the harness template for the `function` form.
    pub function: Option<String>,
    /// How the footer of a permalink finds and calls a function.
    pub calls: Option<Vec<CallSpec>>,
    /// How the site of a permalink runs the language.
    pub link: Option<LinkSpec>,
    /// The header of a permalink that starts `sh` with the program's path in `$SELF`, unless that variable is set.
    pub each_case: Option<String>,
    /// The values that count as false in a decision task.
    pub falsy: Option<Vec<String>>,
    /// The language's name for each type, for a harness that must declare types.
    pub types: Option<BTreeMap<String, String>>,
    /// Overrides `types` for a function that uses a parameter as a collection.
    pub collection_types: Option<BTreeMap<String, String>>,
    /// Text that turns a function which reads standard input into a program, by calling `{entry}`.
    pub caller: Option<String>,
    /// Overrides `types` for a function that uses a parameter as a stream.
    pub stream_types: Option<BTreeMap<String, String>>,
    /// Rewrites that add to a function what another compiler of the language lets it omit.
    pub implied: Option<Vec<Rewrite>>,
    /// How to turn off output buffering.
    pub unbuffered: Option<Unbuffered>,
    /// Regular expressions that detect how a source takes input and gives output.
    pub signs: Option<BTreeMap<SourceHint, String>>,
    /// The words that replace `{file}` for a quine, which must not be able to read its own source.
    pub quine: Option<Vec<String>>,
    /// The text that starts a comment. The `variables` form needs it.
    pub comment: Option<String>,
    /// The syntax by which `golf shrink` parses programs.
    pub syntax: Option<Syntax>,
    /// A program that does nothing, where an empty file is not one; `golf bench` times it as start-up.
    pub empty: Option<String>,
}

/// For each package manager, the language's package followed by any further arguments of the command.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Packages {
    /// For conda-forge.
    pub conda: Option<String>,
    /// For PyPI.
    pub pip: Option<String>,
    /// For crates.io.
    pub cargo: Option<String>,
    /// For Debian and Ubuntu.
    pub apt: Option<String>,
    /// For Fedora.
    pub dnf: Option<String>,
    /// For Arch Linux.
    pub pacman: Option<String>,
    /// For Homebrew.
    pub brew: Option<String>,
    /// The folder in which `golf install` finds the programs of a package, if it is not `bin`.
    pub bin: Option<String>,
}

/// Text that a language's golfers get for free, such as PHP's opening tag.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Preamble {
    /// Text to put before the source.
    pub before: String,
    /// Text to put after the source.
    pub after: String,
    /// A regular expression that matches a source which has its own preamble.
    pub unless: Option<String>,
}

/// How to run a submission in the `args` form, if passing the arguments is not enough.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct WithArgs {
    /// Flags to add to the command.
    pub flags: String,
    /// If set, the arguments are sent on standard input, each followed by this character.
    pub ended_by: Option<char>,
    /// Whether `ended_by` also terminates the lines of the output.
    pub ends_output: bool,
    /// A regular expression that matches a source which reads real arguments and needs none of this.
    pub unless: Option<String>,
}

/// Rewrites the flags that a post names into flags that run its code from a file.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct PostedFlags {
    /// A regular expression that must be found in the source.
    pub when: String,
    /// A regular expression to find in the flags.
    pub pattern: String,
    /// The replacement for `pattern`.
    pub becomes: String,
}

/// A search and replace in a source.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Rewrite {
    /// The regular expression to find.
    pub pattern: String,
    /// The replacement, which may refer to groups.
    pub becomes: String,
}

/// How to turn off a program's output buffering, so that endless output can be read.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Unbuffered {
    /// Flags to add to the command.
    pub flags: String,
    /// A line to put before the source.
    pub header: String,
}

/// What it means if a pattern of `signs` matches a source. `docs/reference/golf-toml.md` has the details.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum SourceHint {
    /// The source is a function.
    Function,
    /// The function takes one argument at a time.
    Curried,
    /// The source reads standard input.
    Stdin,
    /// The source reads command-line arguments.
    Args,
    /// The source evaluates its input as literals.
    Literals,
    /// The source prints its result.
    Prints,
    /// The first group is the function's name.
    Entry,
    /// The first group is the function's parameter list.
    Parameters,
    /// Each match is an import.
    Imports,
    /// The first group of the last match is the anonymous function.
    Expression,
    /// The function leaves out the types of its parameters.
    Untyped,
    /// The function calls itself.
    Recursive,
    /// The first group is a name that is used as a collection.
    Collection,
    /// The first group is a name that is used as a stream.
    Stream,
    /// The function takes pointers, so it may need lengths or an output buffer.
    Pointers,
    /// The source works on a line of input that a flag such as `-p` would read for it.
    Loop,
    /// Two runs on one input may differ, because of hash order, addresses, random numbers or the clock.
    Varies,
}

/// Pairs of a key and the command that it depends on. Overriding the command drops the inherited key, which would
/// bypass or break the new command.
const DEPENDENT_KEYS: [(&str, &str); 9] = [
    ("hash_seed", "run"),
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
    /// Whether the language can run many cases after one start-up.
    pub fn has_warm_server(&self) -> bool {
        self.warm.is_some() || self.preload == Some(true)
    }

    /// Returns this definition with its missing keys taken from `base`.
    pub fn merged_over(&self, base: &LanguageSpec) -> Result<LanguageSpec> {
        let (own, mut keys) = (toml::Table::try_from(self)?, toml::Table::try_from(base)?);
        for (dependent, command) in DEPENDENT_KEYS {
            if own.contains_key(command) {
                keys.remove(dependent);
            }
        }
        if self.program().is_some_and(|it| Some(it) != base.program()) {
            keys.remove("version_command");
            keys.remove("oldest_version");
            keys.remove("packages");
        }
        // The user's installation advice takes precedence over inherited packages.
        if self.install.is_some() {
            keys.remove("packages");
        }
        // A complete definition whose `run` uses no build output does not need the inherited build.
        let uses_build = |word: &String| word.contains("{exe}") || word.contains("{dir}");
        let ignores_build = |run: &Vec<String>| !run.iter().any(uses_build);
        if self.extension.is_some() && self.run.as_ref().is_some_and(ignores_build) {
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

    /// Each command, with the name of its key.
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
    let is_invalid = |extension: &String| extension.is_empty() || extension.contains(['/', '\0']);
    if extensions.iter().any(is_invalid) {
        return Err(D::Error::custom("an extension is a word such as \"py\""));
    }
    Ok(Some(extensions))
}
