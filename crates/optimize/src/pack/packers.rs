//! Reads `packers.toml`: the wrappers of each language, and how the data in each one is encoded.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use anyhow::{Context, Result, bail};
use regex::bytes::{Regex, RegexBuilder};
use serde::Deserialize;

use super::wide::{Pairs, Remainders, encode_surrogates};
use golf_model::score::Measure;
use golf_model::text::line_of;
use golf_runner::language::Language;

pub(crate) const NEEDS_CASES: &str = "pass --task NAME or --tests DIR, so that it can be judged";

pub(crate) static ALL: LazyLock<BTreeMap<String, LanguagePackers>> =
    LazyLock::new(|| toml::from_str(include_str!("packers.toml")).expect("a test reads it"));

/// The packers of one language.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct LanguagePackers {
    pub packers: Vec<Packer>,
    /// Matches a source whose value is used. For such a source `{run}` is `eval`, and otherwise it is `exec`.
    expression_pattern: Option<String>,
    /// Matches code that may behave differently inside a wrapper. Such code is packed only if it can be judged.
    unsafe_pattern: String,
    /// A script that reads a source on its standard input. If the source is unsafe to wrap, it prints why.
    pub unsafe_script: Option<String>,
    /// Matches a source that looks packed, by golf or by any other tool.
    packed_pattern: String,
    /// A script that runs the source on its standard input until that source evaluates a string. The script then prints
    /// `{mark}` and the string.
    pub unpack_script: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Packer {
    pub name: String,
    pub method: Method,
    pub wrapper: String,
    /// Like the language's `unsafe_pattern`, for this wrapper only.
    unsafe_pattern: Option<String>,
    /// False if it needs what a golfing site lacks: Node, or a source that is not UTF-8.
    pub on_sites: Option<bool>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Method {
    Deflate,
    Substrings { ranges: bool },
    Pairs(Pairs),
    Surrogates,
    Remainders(Remainders),
}

/// Compiles a regex that matches bytes, whether or not they are UTF-8.
pub(crate) fn pattern(text: &str) -> Regex {
    let built = RegexBuilder::new(text).unicode(false).build();
    built.expect("the patterns are built in")
}

/// Splits off the `#!` line, which may hold flags and so must stay outside the wrapper.
pub(crate) fn split_shebang(source: &[u8]) -> (&[u8], &[u8]) {
    let end = memchr::memchr(b'\n', source).filter(|_| source.starts_with(b"#!"));
    source.split_at(end.map_or(0, |at| at + 1))
}

impl LanguagePackers {
    /// A language that a course defines gets the packers of the built-in language whose syntax it has.
    pub(crate) fn of(language: &Language) -> Result<&'static LanguagePackers> {
        let found = ALL.get(&language.name);
        found
            .or(ALL.get(language.syntax().name()))
            .with_context(|| {
                let known: Vec<&str> = ALL.keys().map(String::as_str).collect();
                let (title, known) = (language.title(), known.join(", "));
                format!("there is no packer for {title}; there are some for {known}")
            })
    }

    pub(crate) fn looks_packed(&self, source: &[u8]) -> bool {
        pattern(&self.packed_pattern).is_match(source)
    }

    /// Fails if this packer may change what `text` does.
    pub(crate) fn check_safe(&self, packer: &Packer, text: &[u8]) -> Result<()> {
        let mut regexes = [&self.unsafe_pattern]
            .into_iter()
            .chain(&packer.unsafe_pattern);
        let Some(found) = regexes.find_map(|regex| pattern(regex).find(text)) else {
            return Ok(());
        };
        let line = line_of(text, found.start());
        let words = String::from_utf8_lossy(found.as_bytes());
        let words: String = words.trim().chars().take(20).collect();
        bail!("{words:?} on line {line} may work differently once packed; {NEEDS_CASES}")
    }

    /// The value of `{run}`.
    pub(crate) fn run_function(&self, text: &[u8]) -> &'static str {
        match &self.expression_pattern {
            Some(expression_pattern) if pattern(expression_pattern).is_match(text) => "eval",
            _ => "exec",
        }
    }
}

impl Method {
    /// Encodes `text` as characters that each hold several bytes, or fails with the reason.
    pub(crate) fn encode(&self, text: &[u8]) -> Result<String> {
        match self {
            Method::Pairs(pairs) => pairs.encode(text),
            Method::Remainders(remainders) => remainders.encode(text),
            Method::Surrogates => encode_surrogates(text),
            Method::Deflate | Method::Substrings { .. } => bail!("it saves bytes, not characters"),
        }
    }
}

impl Packer {
    /// The score that this packer can reduce.
    pub(crate) fn measure(&self) -> Measure {
        match self.method {
            Method::Deflate | Method::Substrings { .. } => Measure::Bytes,
            _ => Measure::Chars,
        }
    }

    pub(crate) fn wrap(&self, data: &[u8], values: &[(&str, &str)]) -> Vec<u8> {
        let fill = |part: &str| {
            let put = |part: String, (key, value): &(&str, &str)| part.replace(key, value);
            values.iter().fold(part.to_owned(), put).into_bytes()
        };
        let (before, after) = self.wrapper.split_once("{data}").unwrap_or_default();
        [&fill(before), data, &fill(after)].concat()
    }

    /// The data and the keys in `source`, if it has exactly this wrapper.
    pub(crate) fn parts<'a>(&self, source: &'a [u8]) -> Option<[&'a str; 2]> {
        let regex = regex::escape(&self.wrapper)
            .replace(r"\{run\}", "(?:exec|eval)")
            .replace(r"\{data\}", "(?<data>.*)")
            .replace(r"\{keys\}", "(?<keys>.*)");
        let found = pattern(&format!(r"(?s)\A{regex}\s*\z")).captures(source)?;
        let part = |name| str::from_utf8(found.name(name).map_or(&[], |it| it.as_bytes())).ok();
        Some([part("data")?, part("keys")?])
    }
}
