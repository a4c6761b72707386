//! A convention that the judge found: in words, and as the flags that pin it.

use serde_json::Value;

use super::escape;
use golf_engine::record::{Described, Record};

pub(crate) fn of(record: &Record) -> Option<&Described> {
    record.judgement.as_ref()?.convention.as_ref()
}

pub(crate) fn flags(convention: &Described) -> String {
    let word = |value: &Value| {
        value
            .as_str()
            .map_or_else(|| value.to_string(), str::to_owned)
    };
    let flag = |(key, value): (&String, &Value)| {
        let words = value
            .as_array()
            .map(|items| items.iter().map(word).collect::<Vec<_>>());
        let value = words.map_or_else(|| word(value), |words| words.join(","));
        format!(
            "--{} {}",
            key.replace('_', "-"),
            escape::shell_word(value.as_bytes())
        )
    };
    convention
        .settings
        .iter()
        .map(flag)
        .collect::<Vec<_>>()
        .join(" ")
}
