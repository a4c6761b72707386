//! What `packers.toml` says: the wrappers of each language, and how the data in each is encoded.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use anyhow::{Context, Result, bail};
use regex::bytes::{Regex, RegexBuilder};
use serde::Deserialize;

use super::wide::{Pairs, Remainders};
use golf_model::score::Measure;
use golf_model::text::line_of;
use golf_runner::language::Language;

pub(crate) const NEEDS_CASES: &str = "pass --task NAME or --tests DIR, so that it can be judged";

pub(crate) static ALL: LazyLock<BTreeMap<String, Packing>> =
    LazyLock::new(|| toml::from_str(include_str!("packers.toml")).expect("a test reads it"));

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Packing {
    pub packers: Vec<Packer>,
    /// Matches a source whose value is wanted. For it `{run}` is `eval`, and for any other `exec`.
    evaluated: Option<String>,
    /// Matches what may work differently inside a wrapper. Only a judge can allow it.
    doubtful: String,
    /// Matches a source that was written for the interpreter of a golfing site, whatever its task.
    pub shell: Option<String>,
    /// Matches a source that looks packed, by whatever means.
    sign: String,
    /// A program that runs the source on its standard input, up to the point where that would run a text. It prints
    /// `{mark}` and that text.
    pub reveal: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Packer {
    pub name: String,
    pub method: Method,
    wrapper: String,
    /// As that of the language.
    doubtful: Option<String>,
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

/// A pattern over bytes, whether or not they are UTF-8.
pub(crate) fn pattern(text: &str) -> Regex {
    let built = RegexBuilder::new(text).unicode(false).build();
    built.expect("the patterns are built in")
}

/// The `#!` line, which holds flags and so must stay outside, and the rest.
pub(crate) fn split_shebang(source: &[u8]) -> (&[u8], &[u8]) {
    let end = memchr::memchr(b'\n', source).filter(|_| source.starts_with(b"#!"));
    source.split_at(end.map_or(0, |at| at + 1))
}

impl Packing {
    /// A course's own language counts as the built-in one whose syntax it has.
    pub(crate) fn of(language: &Language) -> Result<&'static Packing> {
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
        pattern(&self.sign).is_match(source)
    }

    /// Fails if this packer may change what `text` does.
    pub(crate) fn vouch(&self, packer: &Packer, text: &[u8]) -> Result<()> {
        let mut shapes = [&self.doubtful].into_iter().chain(&packer.doubtful);
        let Some(found) = shapes.find_map(|shape| pattern(shape).find(text)) else {
            return Ok(());
        };
        let line = line_of(text, found.start());
        let words = String::from_utf8_lossy(found.as_bytes());
        let words: String = words.trim().chars().take(20).collect();
        bail!("{words:?} on line {line} may work differently once packed; {NEEDS_CASES}")
    }

    /// The value of `{run}`.
    pub(crate) fn runner(&self, text: &[u8]) -> &'static str {
        match &self.evaluated {
            Some(evaluated) if pattern(evaluated).is_match(text) => "eval",
            _ => "exec",
        }
    }
}

impl Packer {
    pub(crate) fn saves(&self) -> Measure {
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

    /// The data and the keys, if `source` is this very wrapper.
    pub(crate) fn parts<'a>(&self, source: &'a [u8]) -> Option<[&'a str; 2]> {
        let shape = regex::escape(&self.wrapper)
            .replace(r"\{run\}", "(?:exec|eval)")
            .replace(r"\{data\}", "(?<data>.*)")
            .replace(r"\{keys\}", "(?<keys>.*)");
        let found = pattern(&format!(r"(?s)\A{shape}\s*\z")).captures(source)?;
        let part = |name| str::from_utf8(found.name(name).map_or(&[], |it| it.as_bytes())).ok();
        Some([part("data")?, part("keys")?])
    }
}
