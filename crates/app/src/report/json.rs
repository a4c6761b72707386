//! Writes and reads the envelope that all JSON reports share.

use std::str::FromStr;

use anyhow::{Result, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::escape;
use crate::fault::Faults;

const VERSION: u32 = 1;

/// One of several equal parts of a run, as in `--shard 2/4`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    /// Which part this is, counting from 1.
    pub index: usize,
    /// The number of parts.
    pub of: usize,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Shard, Self::Err> {
        let numbers = text
            .split_once('/')
            .and_then(|(index, of)| index.trim().parse().ok().zip(of.trim().parse().ok()));
        let shard = numbers.map(|(index, of)| Shard { index, of });
        shard
            .filter(|shard| (1..=shard.of).contains(&shard.index))
            .ok_or("expected K/N with K from 1 to N, such as 2/4")
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Envelope<Results, More> {
    version: u32,
    pub results: Results,
    /// The command's own fields.
    #[serde(flatten)]
    pub more: More,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub errors: Vec<String>,
}

/// Returns a document that has only results.
pub fn results(results: &[impl Serialize]) -> Result<String> {
    document(results, (), &Faults::default())
}

/// Returns indented JSON. Invisible characters are escaped, so it is safe to show on a terminal.
pub(crate) fn document(
    results: &[impl Serialize],
    more: impl Serialize,
    faults: &Faults,
) -> Result<String> {
    let envelope = Envelope {
        version: VERSION,
        results,
        more,
        errors: faults.causes(),
    };
    let mut text = String::new();
    for character in serde_json::to_string_pretty(&envelope)?.chars() {
        match character != '\n' && escape::is_invisible(character) {
            true => text.push_str(&format!("\\u{:04x}", u32::from(character))),
            false => text.push(character),
        }
    }
    Ok(text + "\n")
}

pub(crate) fn parse<R: DeserializeOwned, M: DeserializeOwned>(
    text: &str,
) -> Result<Envelope<R, M>> {
    let envelope: Envelope<R, M> = serde_json::from_str(text)?;
    let version = envelope.version;
    ensure!(
        version == VERSION,
        "report version {version} is unknown to this golf, which reads version {VERSION}"
    );
    Ok(envelope)
}
