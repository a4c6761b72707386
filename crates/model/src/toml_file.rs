//! Reads TOML with errors that name the file, the line and a likely fix.

use anyhow::{Result, anyhow, ensure};
use regex::Regex;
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
        let table = text.parse::<toml::Table>();
        // A newer format explains an unknown key better than a spelling hint would.
        let version = table
            .as_ref()
            .ok()
            .and_then(|table| table.get("version")?.as_integer());
        if let Some(version) = version {
            ensure!(
                version <= FORMAT_VERSION,
                "{name}: {}",
                unknown_version(version)
            );
        }
        let span = error.span().unwrap_or_default();
        let line = text::line_of(text.as_bytes(), span.start);
        let suspect = match table {
            Err(_) => outside_quotes(text.lines().nth(line - 1).unwrap_or_default()),
            Ok(_) if error.message().starts_with("unknown ") => {
                text.get(span).unwrap_or_default().into()
            }
            Ok(_) => String::new(),
        };
        let cause = look_alike(&suspect).unwrap_or_else(|| with_suggestion(error.message()));
        Err(anyhow!("{name}: line {line}: {cause}"))
    })
}

/// A line without its strings and its comment.
fn outside_quotes(line: &str) -> String {
    let quoted = Regex::new(r#""(\\.|[^"\\])*"|'[^']*'|#.*"#).unwrap();
    quoted.replace_all(line, "").into_owned()
}

/// Names a character that came with text from a web page or a word processor.
fn look_alike(text: &str) -> Option<String> {
    text.chars().find_map(|character| {
        let (name, advice) = match character {
            '\u{a0}' | '\u{202f}' => ("a no-break space", "type a plain space"),
            '\u{ad}'
            | '\u{200b}'..='\u{200f}'
            | '\u{202a}'..='\u{202e}'
            | '\u{2060}'..='\u{2069}'
            | '\u{feff}' => ("a zero-width character", "delete it"),
            '‘'..='‟' | '«' | '»' | '′' | '″' => ("a curly quote", "type \" or '"),
            '‐'..='―' | '−' => ("a typographic dash", "type -"),
            '！'..='～' => ("a full-width character", "type the ASCII one"),
            _ if character.is_whitespace() && !character.is_ascii() => {
                ("an unusual space", "type a plain space")
            }
            _ => return None,
        };
        Some(format!(
            "there is {name} (U+{:04X}); {advice}",
            u32::from(character)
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
pub(crate) struct Version;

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
pub(crate) fn string_or_list<'de, D: Deserializer<'de>>(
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

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Sample {
        #[serde(rename = "key")]
        _key: Vec<i64>,
    }

    fn message(line: &str) -> String {
        parse::<Sample>("a.toml", &format!("# “fine”\n{line}\n"))
            .unwrap_err()
            .to_string()
    }

    #[test]
    fn a_pasted_character_is_named_wherever_it_stands() {
        let parts = [
            "key", " ", "=", " ", "[", "1", ",", " ", "2", "]", " ", "# note",
        ];
        for character in ['\u{a0}', '\u{200b}', '\u{feff}', '\u{3000}', '“', '−'] {
            for at in 0..parts.len() {
                let line = format!(
                    "{}{character}{}",
                    parts[..at].concat(),
                    parts[at..].concat()
                );
                let (message, code) = (message(&line), format!("U+{:04X}", u32::from(character)));
                assert!(
                    message.contains("line 2") && message.contains(&code),
                    "{line:?}: {message}"
                );
            }
        }
        assert!(message("key\u{a0}=\u{a0}[1]").contains("no-break space"));
        assert!(message("key = “two words”").contains("curly quote"));
    }

    #[test]
    fn one_in_a_comment_or_a_string_is_not_blamed() {
        assert!(message("kye = [1] # “a”").contains("unknown key `kye`"));
        assert!(!message("key = 'a – b' 1 # “a”").contains("U+"));
        assert!(message("key = 'a – b'").contains("expected a sequence"));
    }
}
