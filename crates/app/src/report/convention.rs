//! Describes the input and output convention that the judge detected.

use serde_json::Value;

use super::escape;
use golf_engine::record::{DetectedConvention, Record};

pub(crate) fn of(record: &Record) -> Option<&DetectedConvention> {
    record.judgement.as_ref()?.convention.as_ref()
}

/// Returns the command-line flags that select this convention.
pub(crate) fn flags(convention: &DetectedConvention) -> String {
    let flag = |(key, value): (&String, &Value)| {
        let value = escape::shell_word(flag_value(value).as_bytes());
        format!("--{} {value}", key.replace('_', "-"))
    };
    Vec::from_iter(convention.settings.iter().map(flag)).join(" ")
}

fn flag_value(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => Vec::from_iter(items.iter().map(flag_value)).join(","),
        other => other.to_string(),
    }
}
