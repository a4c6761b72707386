//! A program as a request sends it, and what the editor needs to know about it and its language.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use golf_engine::Judge;
use golf_engine::discovered::Discovered;
use golf_runner::language::Language;

/// A source as text, or in Base64 if it may not be UTF-8.
#[derive(Clone, Default, Deserialize, Serialize)]
pub(crate) struct Source {
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<String>,
    source_base64: Option<String>,
}

impl Source {
    pub(crate) fn of(bytes: &[u8]) -> Source {
        Source {
            source: None,
            source_base64: Some(BASE64_STANDARD.encode(bytes)),
        }
    }

    pub(crate) fn bytes(&self) -> Result<Vec<u8>> {
        match (&self.source, &self.source_base64) {
            (Some(text), None) => Ok(text.clone().into()),
            (None, Some(encoded)) => BASE64_STANDARD.decode(encoded).context("`source_base64`"),
            _ => bail!("the request needs either `source` or `source_base64`"),
        }
    }
}

/// The program's record without a verdict, and those of its words that the editor highlights as keywords.
pub(crate) fn count(found: &Discovered) -> Result<Value> {
    let syntax = found.language()?.syntax();
    let text = String::from_utf8_lossy(&found.submission.source);
    let words = text.split(|it: char| !it.is_ascii_alphabetic());
    let keywords = BTreeSet::from_iter(words.filter(|word| syntax.is_reserved(word)));
    Ok(json!({ "record": found.counted()?, "keywords": keywords }))
}

/// Describes a language to the editor.
pub(crate) fn describe_language(judge: &Judge, language: &Language) -> Value {
    let page = language.code_page();
    let symbols = page.iter().flat_map(|it| it.characters());
    let symbols = symbols.filter(|it| !it.is_ascii() && !it.is_control() && !it.is_whitespace());
    json!({
        "name": language.name,
        "title": language.title(),
        "extension": language.extensions().first(),
        "syntax": language.syntax().name(),
        "symbols": String::from_iter(symbols),
        "installed": language.toolchain(&judge.host.cache).is_ok(),
    })
}
