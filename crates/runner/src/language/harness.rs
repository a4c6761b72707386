//! Makes the program that calls a submission in the `function` form.

use anyhow::{Context, Result, ensure};

use super::pieces::{self, Pieces};
use super::shape::Shape;
use super::template::Template;
use super::{Language, returned, support};
use golf_model::config::Sign;
use golf_model::parts::Channel;

pub(crate) struct Harness<'a> {
    language: &'a Language,
    template: String,
}

/// How the function is to be called.
pub(crate) struct Calling<'a> {
    pub entry: &'a str,
    pub plain_results: bool,
    pub is_curried: bool,
    pub channel: Channel,
    /// Whether the arguments are wanted afterwards, even if the result is not in one.
    pub may_leave: bool,
    /// How many items to take from an endless result.
    pub endless: Option<usize>,
    pub arguments: Vec<Shape>,
    pub result: Shape,
}

impl<'a> Harness<'a> {
    pub(crate) fn of(language: &'a Language) -> Result<Harness<'a>> {
        let template = support::function_harness(language)?;
        Ok(Harness { language, template })
    }

    pub(crate) fn takes_batches(&self) -> bool {
        self.template.contains("{batch}")
    }

    /// Where a language has the sign `untyped`, only a source that shows it needs them.
    pub(crate) fn needs_types(&self, source: &[u8]) -> bool {
        (self.template.contains("{type}") || self.template.contains("{result type}"))
            && self.shows(Sign::Untyped, source) != Some(false)
    }

    fn shows(&self, sign: Sign, source: &[u8]) -> Option<bool> {
        pieces::pattern(&self.language.spec, sign).map(|pattern| pattern.is_match(source))
    }

    /// A name that the sign finds, and that is never assigned, is a parameter.
    fn has_parameter(&self, sign: Sign, source: &[u8]) -> bool {
        let is_assigned = |name: &[u8]| {
            let name = regex::escape(&String::from_utf8_lossy(name));
            pieces::compiled(&format!(r"\b{name} *=[^=>]")).is_ok_and(|it| it.is_match(source))
        };
        pieces::pattern(&self.language.spec, sign).is_some_and(|pattern| {
            let mut names = pattern.captures_iter(source).filter_map(|it| it.get(1));
            names.any(|name| !is_assigned(name.as_bytes()))
        })
    }

    pub(crate) fn filled(&self, source: &[u8], calling: &Calling) -> Result<Vec<u8>> {
        let (entry, channel, title) = (calling.entry, calling.channel, self.language.title());
        ensure!(is_name(entry), "the entry `{entry}` is not a name");
        let is_left = channel.argument().is_some();
        let is_lazy = calling.endless.is_some() && channel != Channel::Printed;
        for (condition, is_needed, what) in [
            ("curried", calling.is_curried, "be curried"),
            ("left", is_left, "leave its result in an argument"),
            ("endless", is_lazy, "return an endless result"),
            (
                "several",
                channel == Channel::Several,
                "return several values",
            ),
        ] {
            ensure!(
                !is_needed || self.template.contains(&format!("{{if {condition}}}")),
                "a function in {title} cannot {what} here"
            );
        }
        let spec = &self.language.spec;
        let mut names = spec.types.clone().unwrap_or_default();
        for (sign, others) in [
            (Sign::Collection, &spec.collection_types),
            (Sign::Stream, &spec.stream_types),
        ] {
            if self.has_parameter(sign, source) {
                names.extend(others.clone().unwrap_or_default());
            }
        }
        let source = &pieces::spelled_out(source, spec)
            .with_context(|| format!("`implied` of {title}"))?[..];
        let types: Vec<String> = calling
            .arguments
            .iter()
            .map(|it| it.spelled(&names))
            .collect();
        let indexes: Vec<String> = (0..types.len()).map(|index| index.to_string()).collect();
        let count = calling.endless.filter(|_| is_lazy).unwrap_or(0);
        let (indexes, count) = (indexes.join(", "), count.to_string());
        let result = calling.result.spelled(&names);
        let pieces = Pieces::of(source, &self.language.spec, !entry.is_empty());
        let template = Template {
            words: &[
                ("source", source),
                ("the imports", &pieces.imports),
                ("the definitions", &pieces.definitions),
                ("the expression", &pieces.expression),
                ("entry", entry.as_bytes()),
                (
                    "plain_results",
                    if calling.plain_results { b"yes" } else { b"" },
                ),
                ("indexes", indexes.as_bytes()),
                ("batch", returned::BATCH.as_bytes()),
                ("result type", result.as_bytes()),
                ("item count", count.as_bytes()),
            ],
            conditions: &[
                ("entry", !entry.is_empty()),
                ("untyped", self.shows(Sign::Untyped, source) == Some(true)),
                (
                    "recursive",
                    self.shows(Sign::Recursive, source) == Some(true),
                ),
                ("curried", calling.is_curried),
                ("left", is_left || calling.may_leave),
                ("endless", is_lazy),
                ("several", channel == Channel::Several),
                ("printed", is_left || channel == Channel::Printed),
            ],
            types: &types,
        };
        (template.fill(&self.template)).with_context(|| format!("the harness of {title}"))
    }
}

/// A word, or an operator as Haskell, Julia and R define them.
pub(crate) fn is_name(entry: &str) -> bool {
    let is_symbol = |c: char| !c.is_ascii() || r"!#$%&*+-./:<=>?@\^|~".contains(c);
    let is_letter = |c: char| c.is_alphanumeric() || "_$.".contains(c);
    entry.chars().all(is_letter) || entry.chars().all(is_symbol)
}
