//! Reads `contest.toml`.

use std::path::Path;

use anyhow::{Result, ensure};
use jiff::Timestamp;
use serde::{Deserialize, Deserializer, de};

use golf_model::node::FileNode;
use golf_model::submission::Form;
use golf_model::toml_file::{self, Version};

/// The keys of `contest.toml`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ContestConfig {
    #[serde(default, rename = "version")]
    _version: Version,
    #[serde(default = "default_title")]
    pub title: String,
    pub tasks: Vec<String>,
    /// Empty for every language that is installed, until the checks at the start have listed those.
    #[serde(default)]
    pub languages: Vec<String>,
    /// The form of every submission, in place of each task's own.
    pub form: Option<Form>,
    #[serde(default)]
    pub scoring: Scoring,
    pub join_code: Option<String>,
    #[serde(default, deserialize_with = "timestamp")]
    pub start: Option<Timestamp>,
    #[serde(default, deserialize_with = "timestamp")]
    pub end: Option<Timestamp>,
}

/// Which score earns the full points on a task.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Scoring {
    /// The shortest in any language.
    #[default]
    Overall,
    /// The shortest in the submission's own language.
    PerLanguage,
}

fn default_title() -> String {
    "Code golf contest".to_owned()
}

/// A time without an offset is refused, as the server's time zone need not be the host's.
fn timestamp<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Timestamp>, D::Error> {
    let written = match toml::Value::deserialize(deserializer)? {
        toml::Value::String(text) => text,
        other => other.to_string(),
    };
    let advice = "expected a date and a time with its offset from UTC, such as 2027-01-11T09:00:00Z or 2027-01-11T09:00:00+01:00";
    written
        .trim()
        .parse()
        .map(Some)
        .map_err(|_| de::Error::custom(advice))
}

impl ContestConfig {
    pub(super) fn read(file: &Path) -> Result<ContestConfig> {
        let name = file.display();
        ensure!(
            file.exists(),
            "{name}: no such file; a contest needs one that lists its tasks, as in `tasks = [\"cannon\"]`"
        );
        let config: ContestConfig = toml_file::read(&FileNode::Disk(file.into()))?;
        ensure!(!config.tasks.is_empty(), "{name}: `tasks` is empty");
        let is_blank = config
            .join_code
            .as_ref()
            .is_some_and(|it| it.trim().is_empty());
        ensure!(
            !is_blank,
            "{name}: `join_code` is empty; leave the key out to let anyone join"
        );
        let times = config.start.zip(config.end);
        ensure!(
            times.is_none_or(|(start, end)| start < end),
            "{name}: `end` is not after `start`"
        );
        Ok(config)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_needs_its_offset_and_may_be_quoted() {
        let start = |time: &str| {
            let config =
                toml_file::parse::<ContestConfig>("c.toml", &format!("tasks = []\nstart = {time}"));
            config
                .map(|it| it.start.unwrap().to_string())
                .map_err(|it| it.to_string())
        };
        for time in [
            "2027-01-11T09:00:00Z",
            "2027-01-11 10:00:00+01:00",
            "'2027-01-11t09:00z'",
        ] {
            assert_eq!(start(time).unwrap(), "2027-01-11T09:00:00Z");
        }
        for time in ["2027-01-11T09:00:00", "2027-01-11", "9"] {
            assert!(
                start(time)
                    .unwrap_err()
                    .starts_with("c.toml: line 2: expected a date and a time with its offset")
            );
        }
    }
}
