//! Generates the harness: the program that calls a submission in the `function` form.

use anyhow::{Context, Result, ensure};

use super::source_sections::{self, SourceSections};
use super::template::Template;
use super::value_type::ValueType;
use super::{Language, returned, support};
use golf_model::config::SourceHint;
use golf_model::convention_parts::ResultChannel;

pub(crate) struct Harness<'a> {
    language: &'a Language,
    template: String,
}

/// How the function is to be called.
pub(crate) struct CallOptions<'a> {
    pub entry: &'a str,
    pub plain_results: bool,
    pub is_curried: bool,
    pub channel: ResultChannel,
    /// Whether to print the arguments after the call, even if the result is not expected there.
    pub report_arguments: bool,
    /// How many items to take from an endless result.
    pub endless: Option<usize>,
    pub arguments: Vec<ValueType>,
    pub result: ValueType,
}

impl<'a> Harness<'a> {
    pub(crate) fn of(language: &'a Language) -> Result<Harness<'a>> {
        let template = support::function_harness(language)?;
        Ok(Harness { language, template })
    }

    pub(crate) fn takes_batches(&self) -> bool {
        self.template.contains("{batch}")
    }

    /// Whether the harness must declare types. If the language has an `untyped` pattern, only a matching source needs
    /// them.
    pub(crate) fn needs_types(&self, source: &[u8]) -> bool {
        (self.template.contains("{type}") || self.template.contains("{result type}"))
            && self.matches_hint(SourceHint::Untyped, source) != Some(false)
    }

    fn matches_hint(&self, sign: SourceHint, source: &[u8]) -> Option<bool> {
        source_sections::pattern(&self.language.spec, sign).map(|pattern| pattern.is_match(source))
    }

    /// Whether the pattern captures a name that the source never assigns, and which is therefore a parameter.
    fn has_parameter(&self, sign: SourceHint, source: &[u8]) -> bool {
        let is_assigned = |name: &[u8]| {
            let name = regex::escape(&String::from_utf8_lossy(name));
            source_sections::cached_regex(&format!(r"\b{name} *=[^=>]"))
                .is_ok_and(|it| it.is_match(source))
        };
        source_sections::pattern(&self.language.spec, sign).is_some_and(|pattern| {
            let mut names = pattern.captures_iter(source).filter_map(|it| it.get(1));
            names.any(|name| !is_assigned(name.as_bytes()))
        })
    }

    pub(crate) fn render(&self, source: &[u8], options: &CallOptions) -> Result<Vec<u8>> {
        let CallOptions { entry, channel, .. } = *options;
        let title = self.language.title();
        ensure!(is_name(entry), "the entry `{entry}` is not a name");
        let is_in_argument = channel.argument().is_some();
        let is_several = channel == ResultChannel::Several;
        let is_lazy = options.endless.is_some() && channel != ResultChannel::Printed;
        for (condition, is_needed, what) in [
            ("curried", options.is_curried, "be curried"),
            ("left", is_in_argument, "leave its result in an argument"),
            ("endless", is_lazy, "return an endless result"),
            ("several", is_several, "return several values"),
        ] {
            ensure!(
                !is_needed || self.template.contains(&format!("{{if {condition}}}")),
                "a function in {title} cannot {what} here"
            );
        }
        let spec = &self.language.spec;
        let mut names = spec.types.clone().unwrap_or_default();
        for (sign, others) in [
            (SourceHint::Collection, &spec.collection_types),
            (SourceHint::Stream, &spec.stream_types),
        ] {
            if self.has_parameter(sign, source) {
                names.extend(others.clone().unwrap_or_default());
            }
        }
        let source = &source_sections::apply_implied(source, spec)
            .with_context(|| format!("`implied` of {title}"))?[..];
        let types: Vec<String> = options
            .arguments
            .iter()
            .map(|it| it.type_name(&names))
            .collect();
        let indexes: Vec<String> = (0..types.len()).map(|index| index.to_string()).collect();
        let indexes = indexes.join(", ");
        let count = options.endless.filter(|_| is_lazy).unwrap_or(0).to_string();
        let result = options.result.type_name(&names);
        let pieces = SourceSections::of(source, spec, !entry.is_empty());
        let template = Template {
            placeholders: &[
                ("source", source),
                ("the imports", &pieces.imports),
                ("the definitions", &pieces.definitions),
                ("the expression", &pieces.expression),
                ("entry", entry.as_bytes()),
                (
                    "plain_results",
                    if options.plain_results { b"yes" } else { b"" },
                ),
                ("indexes", indexes.as_bytes()),
                ("batch", returned::BATCH.as_bytes()),
                ("result type", result.as_bytes()),
                ("item count", count.as_bytes()),
            ],
            conditions: &[
                ("entry", !entry.is_empty()),
                (
                    "untyped",
                    self.matches_hint(SourceHint::Untyped, source) == Some(true),
                ),
                (
                    "recursive",
                    self.matches_hint(SourceHint::Recursive, source) == Some(true),
                ),
                ("curried", options.is_curried),
                ("left", is_in_argument || options.report_arguments),
                ("endless", is_lazy),
                ("several", is_several),
                (
                    "printed",
                    is_in_argument || channel == ResultChannel::Printed,
                ),
            ],
            types: &types,
        };
        (template.fill(&self.template)).with_context(|| format!("the harness of {title}"))
    }
}

/// Whether `entry` is an identifier, or an operator such as Haskell, Julia and R can define.
pub(crate) fn is_name(entry: &str) -> bool {
    let is_symbol = |c: char| !c.is_ascii() || r"!#$%&*+-./:<=>?@\^|~".contains(c);
    let is_letter = |c: char| c.is_alphanumeric() || "_$.".contains(c);
    entry.chars().all(is_letter) || entry.chars().all(is_symbol)
}
