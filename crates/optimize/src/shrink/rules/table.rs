//! Reads tables of rules.

use std::rc::Rc;

use serde::Deserialize;

use super::pattern::{Pattern, Sort};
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
    /// The line of the rule's header in the file's `text`, if it has one.
    pub(crate) fn line_in(&self, text: &str) -> Option<usize> {
        let Self::BadRule {
            language, number, ..
        } = self
        else {
            return None;
        };
        let header = format!("[[shrink.{language}]]");
        let is_header =
            |(line, _): &(&str, usize)| line.replace([' ', '"'], "").starts_with(&header);
        Some(text.lines().zip(1..).filter(is_header).nth(number - 1)?.1)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    from: String,
    to: Replacements,
    #[serde(default)]
    also: Vec<(String, String)>,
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
        read(shrink, name, dialect).expect("its rules are sound")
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
        let written = entry
            .clone()
            .try_into()
            .map_err(|error: toml::de::Error| error.to_string().trim().replace('\n', " "));
        let compiled = written.and_then(|written| compile(&written, dialect));
        rules.extend(compiled.map_err(|cause| RuleError::BadRule {
            language: language.to_owned(),
            number,
            cause,
        })?);
    }
    Ok(rules)
}

fn compile(written: &Written, dialect: Dialect) -> Result<Vec<Rule>, String> {
    let replacements = match &written.to {
        Replacements::One(to) => std::slice::from_ref(to),
        Replacements::Several(all) => all,
    };
    let rule = |to_text: &String| {
        let (from, to) = pair(dialect, &written.from, to_text, None)?;
        let also = written
            .also
            .iter()
            .map(|(old, new)| pair(dialect, old, new, Some(&from)));
        Ok(Rule {
            name: format!("{} -> {to_text}", written.from).into(),
            also: also.collect::<Result<_, String>>()?,
            from,
            to,
            odds: match written.odds {
                Odds::Safe => odds::SAFE,
                Odds::Likely => odds::LIKELY,
                Odds::Maybe => odds::MAYBE,
                Odds::Unlikely => odds::UNLIKELY,
            },
            late: written.late,
        })
    };
    replacements.iter().map(rule).collect()
}

/// A pattern and its replacement, whose holes must be filled by it or by the rule's `main` pattern.
fn pair(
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
    if from
        .holes
        .iter()
        .flatten()
        .any(|hole| hole.sort == Sort::New)
    {
        return Err("NEW makes a name, so it can stand only in `to`".to_owned());
    }
    for (token, hole) in to.tokens.iter().zip(&to.holes) {
        let is_filled =
            from.holes.contains(hole) || main.is_some_and(|main| main.holes.contains(hole));
        if hole.is_some_and(|hole| hole.sort != Sort::New) && !is_filled {
            return Err(format!("{} is in `to` but not in `from`", token.text));
        }
    }
    Ok((from, to))
}
