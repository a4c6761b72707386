//! Reads TOML with errors that name the file, the line and a likely fix.

use anyhow::{Result, anyhow, ensure};
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};

use super::node::{DOCUMENT_LIMIT, Node};
use super::{suggest, text};

/// The newest format of `task.toml` and `golf.toml` that this release reads.
pub const FORMAT_VERSION: i64 = 1;

pub fn read<T: DeserializeOwned>(file: &Node) -> Result<T> {
    parse(&file.to_string(), &text::read(file, DOCUMENT_LIMIT)?)
}

pub fn parse<T: DeserializeOwned>(name: &str, text: &str) -> Result<T> {
    toml::from_str(text).or_else(|error| {
        // A newer format explains an unknown key better than a spelling hint would.
        let version = text
            .parse::<toml::Table>()
            .ok()
            .and_then(|table| table.get("version")?.as_integer());
        if let Some(version) = version {
            ensure!(
                version <= FORMAT_VERSION,
                "{name}: {}",
                unknown_version(version)
            );
        }
        let line = text::line_of(text.as_bytes(), error.span().map_or(0, |span| span.start));
        Err(anyhow!(
            "{name}: line {line}: {}",
            with_suggestion(error.message())
        ))
    })
}

fn unknown_version(version: i64) -> String {
    format!(
        "format version {version} is unknown to this golf, which reads version {FORMAT_VERSION}; upgrade golf"
    )
}

/// Rewrites serde's "unknown field `a`, expected one of `b`, `c`".
fn with_suggestion(message: &str) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    let (true, Some(typed)) = (message.starts_with("unknown "), quoted.next()) else {
        return message.to_owned();
    };
    let kind = if message.starts_with("unknown field") {
        "key"
    } else {
        "value"
    };
    let known: Vec<&str> = quoted.collect();
    match suggest::did_you_mean(typed, known.iter().copied()) {
        hint if hint.is_empty() => {
            format!("unknown {kind} `{typed}`; known are {}", known.join(", "))
        }
        hint => format!("unknown {kind} `{typed}`{hint}"),
    }
}

/// A `version` key, accepted only if this release reads it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Version;

impl<'de> Deserialize<'de> for Version {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match i64::deserialize(deserializer)? {
            1..=FORMAT_VERSION => Ok(Version),
            version => Err(D::Error::custom(unknown_version(version))),
        }
    }
}

/// A limit in seconds or mebibytes: positive, and small enough for any arithmetic.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "f64")]
pub struct Amount(pub f64);

impl TryFrom<f64> for Amount {
    type Error = &'static str;

    fn try_from(amount: f64) -> Result<Self, Self::Error> {
        match amount > 0.0 && amount <= 1e6 {
            true => Ok(Amount(amount)),
            false => Err("a limit must be above 0 and at most 1000000"),
        }
    }
}

impl std::str::FromStr for Amount {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse::<f64>().map_err(|_| "not a number")?.try_into()
    }
}

/// Lets a list be written as one string, which `split` takes apart.
pub fn string_or_list<'de, D: Deserializer<'de>>(
    deserializer: D,
    split: impl FnOnce(String) -> Vec<String>,
) -> Result<Option<Vec<String>>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a string or a list of strings")]
    enum Written {
        One(String),
        Many(Vec<String>),
    }
    Ok(Some(match Written::deserialize(deserializer)? {
        Written::One(text) => split(text),
        Written::Many(list) => list,
    }))
}
