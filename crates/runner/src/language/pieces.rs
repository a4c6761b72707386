//! Takes a posted function apart, for languages in which its imports, its helpers and the function itself
//! cannot stand in one place.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::HashMap;

use regex::bytes::Regex;

use golf_model::config::{LanguageSpec, Sign};

/// One of a language's regular expressions. Each convention that is tried needs them all, so they are kept.
pub fn compiled(text: &str) -> Result<Regex, regex::Error> {
    thread_local!(static KEPT: RefCell<HashMap<String, Result<Regex, regex::Error>>> = RefCell::default());
    KEPT.with_borrow_mut(|kept| {
        let known = kept.entry(text.to_owned());
        known.or_insert_with(|| Regex::new(text)).clone()
    })
}

pub(crate) fn pattern(spec: &LanguageSpec, sign: Sign) -> Option<Regex> {
    compiled(spec.signs.as_ref()?.get(&sign)?).ok()
}

/// The source with what the language's `implied` spells out. A rule mends one place at a time.
pub(crate) fn spelled_out(source: &[u8], spec: &LanguageSpec) -> Result<Vec<u8>, regex::Error> {
    const MOST_PLACES: usize = 20;
    let mut source = source.to_vec();
    for rule in spec.implied.iter().flatten() {
        let pattern = compiled(&rule.pattern)?;
        for _ in 0..MOST_PLACES {
            match pattern.replace(&source, rule.becomes.as_bytes()) {
                Cow::Owned(changed) => source = changed,
                Cow::Borrowed(_) => break,
            }
        }
    }
    Ok(source)
}

pub(crate) struct Pieces {
    /// One a line.
    pub imports: Vec<u8>,
    pub definitions: Vec<u8>,
    pub expression: Vec<u8>,
}

impl Pieces {
    /// A function with a name is among the definitions, and then there is no expression.
    pub(crate) fn of(source: &[u8], spec: &LanguageSpec, is_named: bool) -> Pieces {
        let (mut imports, mut definitions) = (Vec::new(), source.to_vec());
        if let Some(pattern) = pattern(spec, Sign::Imports) {
            for import in pattern.find_iter(source) {
                imports.extend([import.as_bytes(), b"\n"].concat());
            }
            definitions = pattern.replace_all(source, b"").into();
        }
        let found = pattern(spec, Sign::Expression).and_then(|pattern| {
            let groups = pattern.captures_iter(&definitions);
            Some(groups.filter_map(|groups| groups.get(1)).last()?.range())
        });
        let range = match is_named {
            true => 0..0,
            false => found.unwrap_or(0..definitions.len()),
        };
        Pieces {
            imports,
            expression: definitions.drain(range).collect(),
            definitions,
        }
    }
}
