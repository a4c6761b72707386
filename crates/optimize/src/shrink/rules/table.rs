//! Reads rules from TOML tables and checks them.

use std::rc::Rc;

use serde::Deserialize;
use toml::de::{DeTable, DeValue};

use super::pattern::{Capture, Pattern, Placeholder};
use crate::shrink::dialect::Dialect;
use crate::shrink::edit::odds;

/// Longer patterns are refused, which bounds the matcher's recursion.
const MAX_TOKENS: usize = 500;

#[derive(Debug)]
pub(crate) struct Rule {
    /// `from` and `to` as they were written.
    pub(super) name: Rc<str>,
    pub(super) from: Pattern,
    pub(super) to: Pattern,
    /// Further replacements, made everywhere else in the same edit.
    pub(super) also: Vec<(Pattern, Pattern)>,
    /// Whether `also` is limited to the loop, comprehension or block that `from` begins.
    pub(super) local: bool,
    pub(super) odds: f64,
    pub(super) late: bool,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum RuleError {
    #[error("`shrink.{0}` must be a list of rules, each under [[shrink.{0}]]")]
    NotAList(String),
    #[error("rule {number} of [[shrink.{language}]]: {cause}")]
    BadRule {
        language: String,
        number: usize,
        cause: String,
    },
}

impl RuleError {
    /// The line on which the bad rule starts in `text`, which is the TOML file that it was read from.
    pub(crate) fn line_in(&self, text: &str) -> Option<usize> {
        let Self::BadRule {
            language, number, ..
        } = self
        else {
            return None;
        };
        let file = DeValue::Table(DeTable::parse(text).ok()?.into_inner());
        let rules = file.get("shrink")?.get_ref().get(language.as_str())?;
        let rule = rules.get_ref().get(number - 1)?;
        Some(golf_model::text::line_of(
            text.as_bytes(),
            rule.span().start,
        ))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RuleSource {
    from: String,
    to: Replacements,
    #[serde(default)]
    also: Vec<(String, String)>,
    #[serde(default)]
    local: bool,
    #[serde(default)]
    odds: Odds,
    #[serde(default)]
    late: bool,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a string or a list of strings")]
enum Replacements {
    One(String),
    Several(Vec<String>),
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Odds {
    Safe,
    Likely,
    #[default]
    Maybe,
    Unlikely,
}

/// The rules that come with `golf`.
pub(crate) fn built_in(dialect: Dialect) -> Vec<Rule> {
    let arithmetic = ("common", include_str!("common.toml"));
    let c_family = ("c-family", include_str!("c-family.toml"));
    let own = |text| (dialect.name(), text);
    let tables = match dialect {
        Dialect::Python => vec![own(include_str!("python.toml")), arithmetic],
        Dialect::Rust => vec![own(include_str!("rust.toml")), arithmetic],
        Dialect::C => vec![own(include_str!("c.toml")), c_family, arithmetic],
        Dialect::JavaScript => vec![own(include_str!("javascript.toml")), c_family, arithmetic],
        Dialect::Perl => vec![own(include_str!("perl.toml")), arithmetic],
        Dialect::Ruby => vec![own(include_str!("ruby.toml")), arithmetic],
        Dialect::Plain => Vec::new(),
    };
    let rules = |(name, text): (&str, &str)| {
        let file: toml::Table = text.parse().expect("a built-in table is TOML");
        let shrink = file["shrink"].as_table().expect("it has [shrink]");
        read(shrink, name, dialect).expect("its rules are valid")
    };
    tables.into_iter().flat_map(rules).collect()
}

/// The rules for `language` in a `[shrink]` table.
pub(crate) fn read(
    shrink: &toml::Table,
    language: &str,
    dialect: Dialect,
) -> Result<Vec<Rule>, RuleError> {
    let Some(entries) = shrink.get(language) else {
        return Ok(Vec::new());
    };
    let entries = entries
        .as_array()
        .ok_or_else(|| RuleError::NotAList(language.to_owned()))?;
    let mut rules = Vec::new();
    for (entry, number) in entries.iter().zip(1..) {
        let source = entry
            .clone()
            .try_into()
            .map_err(|error: toml::de::Error| error.to_string().trim().replace('\n', " "));
        let compiled = source.and_then(|source| compile(&source, dialect));
        rules.extend(compiled.map_err(|cause| RuleError::BadRule {
            language: language.to_owned(),
            number,
            cause,
        })?);
    }
    Ok(rules)
}

fn compile(source: &RuleSource, dialect: Dialect) -> Result<Vec<Rule>, String> {
    let replacements = match &source.to {
        Replacements::One(to) => std::slice::from_ref(to),
        Replacements::Several(all) => all,
    };
    let rule = |to_text: &String| {
        let (from, to) = parse_pair(dialect, &source.from, to_text, None)?;
        let also = source
            .also
            .iter()
            .map(|(old, new)| parse_pair(dialect, old, new, Some(&from)));
        Ok(Rule {
            name: format!("{} -> {to_text}", source.from).into(),
            also: also.collect::<Result<_, String>>()?,
            from,
            to,
            odds: match source.odds {
                Odds::Safe => odds::SAFE,
                Odds::Likely => odds::LIKELY,
                Odds::Maybe => odds::MAYBE,
                Odds::Unlikely => odds::UNLIKELY,
            },
            local: source.local,
            late: source.late,
        })
    };
    replacements.iter().map(rule).collect()
}

/// Parses a pattern and its replacement. Each placeholder in the replacement must occur in the pattern or in the rule's
/// `main` pattern.
fn parse_pair(
    dialect: Dialect,
    from: &str,
    to: &str,
    main: Option<&Pattern>,
) -> Result<(Pattern, Pattern), String> {
    let pattern = |text: &str| match Pattern::new(dialect, text) {
        Some(pattern) if pattern.tokens.len() <= MAX_TOKENS => Ok(pattern),
        Some(_) => Err(format!("a pattern may have at most {MAX_TOKENS} tokens")),
        None => Err(format!("{text:?} leaves a string or a comment open")),
    };
    let (from, to) = (pattern(from)?, pattern(to)?);
    if from.tokens.is_empty() {
        return Err("`from` is empty".to_owned());
    }
    let is_new = |placeholder: &Placeholder| placeholder.capture == Capture::New;
    if from.placeholders.iter().flatten().any(is_new) {
        return Err("NEW makes a name, so it can stand only in `to`".to_owned());
    }
    for (token, placeholder) in to.tokens.iter().zip(&to.placeholders) {
        let is_filled = from.placeholders.contains(placeholder)
            || main.is_some_and(|main| main.placeholders.contains(placeholder));
        if placeholder.is_some_and(|placeholder| placeholder.capture != Capture::New) && !is_filled
        {
            return Err(format!("{} is in `to` but not in `from`", token.text));
        }
    }
    Ok((from, to))
}
