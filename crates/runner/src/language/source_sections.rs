//! Splits a posted function into imports, definitions and expression, for languages that need them in separate places.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::HashMap;

use regex::bytes::Regex;

use golf_model::config::{LanguageSpec, SourceHint};

/// Compiles a language's regular expression. I/O detection tries many conventions for one source, so the result is
/// cached.
pub fn cached_regex(text: &str) -> Result<Regex, regex::Error> {
    thread_local!(static CACHE: RefCell<HashMap<String, Result<Regex, regex::Error>>> = RefCell::default());
    CACHE.with_borrow_mut(|cache| {
        let known = cache.entry(text.to_owned());
        known.or_insert_with(|| Regex::new(text)).clone()
    })
}

pub(crate) fn pattern(spec: &LanguageSpec, sign: SourceHint) -> Option<Regex> {
    cached_regex(spec.signs.as_ref()?.get(&sign)?).ok()
}

/// Applies each of the language's `implied` rewrites repeatedly, because one match can enable the next.
pub(crate) fn apply_implied(source: &[u8], spec: &LanguageSpec) -> Result<Vec<u8>, regex::Error> {
    const MAX_REPLACEMENTS: usize = 20;
    let mut source = source.to_vec();
    for rule in spec.implied.iter().flatten() {
        let pattern = cached_regex(&rule.pattern)?;
        for _ in 0..MAX_REPLACEMENTS {
            match pattern.replace(&source, rule.becomes.as_bytes()) {
                Cow::Owned(changed) => source = changed,
                Cow::Borrowed(_) => break,
            }
        }
    }
    Ok(source)
}

pub(crate) struct SourceSections {
    /// One import on each line.
    pub imports: Vec<u8>,
    pub definitions: Vec<u8>,
    pub expression: Vec<u8>,
}

impl SourceSections {
    /// Splits the source. A named function stays among the definitions, and the expression is then empty.
    pub(crate) fn of(source: &[u8], spec: &LanguageSpec, is_named: bool) -> SourceSections {
        let mut imports = Vec::new();
        let mut definitions = source.to_vec();
        if let Some(pattern) = pattern(spec, SourceHint::Imports) {
            for import in pattern.find_iter(source) {
                imports.extend([import.as_bytes(), b"\n"].concat());
            }
            definitions = pattern.replace_all(source, b"").into();
        }
        let found = pattern(spec, SourceHint::Expression).and_then(|pattern| {
            let groups = pattern.captures_iter(&definitions);
            Some(groups.filter_map(|groups| groups.get(1)).last()?.range())
        });
        let range = match is_named {
            true => 0..0,
            false => found.unwrap_or(0..definitions.len()),
        };
        SourceSections {
            imports,
            expression: definitions.drain(range).collect(),
            definitions,
        }
    }
}
