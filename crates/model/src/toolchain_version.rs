//! Toolchain versions: the version that a course requires, and the version that a program reports.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The first numbers of a version: `3.14` stands for 3.14.0, 3.14.1 and so on.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(try_from = "toml::Value")]
pub struct VersionRequirement(String);

impl VersionRequirement {
    /// Whether every version that meets this requirement comes before `other`.
    pub fn is_older_than(&self, other: &VersionRequirement) -> bool {
        let (own, mut other) = (sort_key(&self.0), sort_key(&other.0));
        other.truncate(own.len());
        own < other
    }

    /// Whether `version` starts with the required numbers.
    pub fn is_met_by(&self, version: &str) -> bool {
        (version.strip_prefix(&self.0))
            .is_some_and(|rest| !rest.starts_with(|next: char| next.is_ascii_digit()))
    }
}

impl fmt::Display for VersionRequirement {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl std::str::FromStr for VersionRequirement {
    type Err = String;

    fn from_str(text: &str) -> Result<VersionRequirement, String> {
        let text = text.trim();
        let is_number = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
        let is_part = |part: &str| (1..10).contains(&part.len()) && is_number(part);
        match text.split('.').all(is_part) {
            true => Ok(VersionRequirement(text.to_owned())),
            false => Err(format!("`{text}` is not a version, such as 3 or 3.14")),
        }
    }
}

impl TryFrom<toml::Value> for VersionRequirement {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<VersionRequirement, String> {
        match value {
            toml::Value::String(text) => text.parse(),
            toml::Value::Integer(number) => number.to_string().parse(),
            _ => Err("put the version in quotes, as in \"3.10\"; without them it is 3.1".into()),
        }
    }
}

/// Extracts the version from a program's output: the first number with a dot, or else its only word, such as a commit.
pub fn parse_reported(output: &str) -> Option<String> {
    let dotted = output
        .split(|c: char| !c.is_ascii_digit() && c != '.')
        .map(|number| number.trim_matches('.'))
        .find(|number| number.contains('.'));
    let word = Some(output.trim()).filter(|word| word.bytes().all(|it| it.is_ascii_alphanumeric()));
    let stated = dotted.or(word).filter(|it| (1..=40).contains(&it.len()));
    stated.map(str::to_owned)
}

/// The leading numbers of a version, by which versions are sorted.
pub fn sort_key(version: &str) -> Vec<u64> {
    version.split('.').map_while(|it| it.parse().ok()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_requirement_is_met_by_whole_numbers_only() {
        let is_met = |required: &str, version| {
            required
                .parse::<VersionRequirement>()
                .unwrap()
                .is_met_by(version)
        };
        assert!(is_met("3.1", "3.1.4") && is_met("3", "3.14.0") && is_met("2.7.18", "2.7.18"));
        assert!(!is_met("3.1", "3.14.0") && !is_met("3.14.1", "3.14") && !is_met("4", "3.4"));
        for odd in ["", "3.", "../x", "-y", "latest", "3 14"] {
            assert!(odd.parse::<VersionRequirement>().is_err(), "{odd}");
        }
    }

    #[test]
    fn the_version_is_found_among_other_words() {
        for (output, version) in [
            ("Python 3.11.7\n", Some("3.11.7")),
            (
                "This is perl 5, version 36 (v5.36.0) for x86_64",
                Some("5.36.0"),
            ),
            ("go version go1.19.8 linux/amd64", Some("1.19.8")),
            ("Welcome to Rakudo™ v2022.12.\n", Some("2022.12")),
            ("70c9fd9\n", Some("70c9fd9")),
            ("unknown option -- v.", None),
            ("", None),
        ] {
            assert_eq!(parse_reported(output).as_deref(), version, "{output}");
        }
    }
}
