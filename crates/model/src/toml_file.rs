//! Reads TOML with errors that name the file, the line and a likely fix.

use anyhow::{Result, anyhow, bail};
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};

use super::node::{DOCUMENT_LIMIT, FileNode};
use super::{suggest, text};

/// The newest format of `task.toml`, `golf.toml` and `contest.toml` that this release reads.
pub const FORMAT_VERSION: i64 = 1;

/// Reads and parses a file.
pub fn read<T: DeserializeOwned>(file: &FileNode) -> Result<T> {
    parse(&file.to_string(), &text::read(file, DOCUMENT_LIMIT)?)
}

/// Reads and parses a file that is optional.
pub fn read_if_exists<T: DeserializeOwned>(file: &FileNode) -> Result<Option<T>> {
    file.exists().then(|| read(file)).transpose()
}

/// Parses `text`. Errors call the file `name`.
pub fn parse<T: DeserializeOwned>(name: &str, text: &str) -> Result<T> {
    toml::from_str(text).or_else(|error| {
        let table = text.parse::<toml::Table>();
        // If the file has a newer format, report that instead of its unknown keys.
        if let Ok(table) = &table
            && let Some(version) = table.get("version").and_then(toml::Value::as_integer)
            && version > FORMAT_VERSION
        {
            bail!("{name}: {}", unknown_version(version));
        }
        let span = error.span().unwrap_or_default();
        let line = text::line_of(text.as_bytes(), span.start);
        // An empty span points at the character that the parser did not expect.
        let rest = text.get(span.start..).unwrap_or_default();
        let rejected = rest.char_indices().take_while(|&(at, _)| at <= span.len());
        // The parser takes a stray character for a value, and then rejects what follows it.
        let before = text.get(..span.start).unwrap_or_default();
        let previous = before.trim_end_matches(' ').chars().next_back();
        // A value of the wrong type may be a string with any characters in it.
        let is_misspelled = table.is_err() || error.message().starts_with("unknown ");
        let cause = rejected
            .map(|(_, character)| character)
            .chain(previous)
            .filter(|_| is_misspelled)
            .find_map(describe_confusable)
            .unwrap_or_else(|| with_suggestion(error.message()));
        Err(anyhow!("{name}: line {line}: {cause}"))
    })
}

/// Describes a character that looks like ASCII or is invisible, as in text pasted from a web page.
fn describe_confusable(character: char) -> Option<String> {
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
    let code = u32::from(character);
    Some(format!("there is {name} (U+{code:04X}); {advice}"))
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
pub struct LimitValue(pub f64);

impl TryFrom<f64> for LimitValue {
    type Error = &'static str;

    fn try_from(amount: f64) -> Result<Self, Self::Error> {
        match amount > 0.0 && amount <= 1e6 {
            true => Ok(LimitValue(amount)),
            false => Err("a limit must be above 0 and at most 1000000"),
        }
    }
}

impl std::str::FromStr for LimitValue {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse::<f64>().map_err(|_| "not a number")?.try_into()
    }
}

/// Deserialises a list, or one string that `split` turns into a list.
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
    fn a_pasted_character_in_a_comment_or_a_string_is_not_reported() {
        assert!(message("kye = [1] # “a”").contains("unknown key `kye`"));
        assert!(!message("key = 'a – b' 1 # “a”").contains("U+"));
        assert!(message("key = 'a – b'").contains("expected a sequence"));
    }
}
