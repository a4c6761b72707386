//! Reads a JSON file that holds all the cases of a task, which is the format of grid-puzzle contests.

use std::fmt;
use std::io::Read;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde::de::{Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::cases::PublishedCase;
use super::node::{CASE_LIMIT, FileNode};
use super::text;

const USUAL_LISTS: [&str; 3] = ["\"train\"", "\"test\"", "\"arc-gen\""];
/// Keys that describe the task and hold no cases.
const METADATA_KEYS: [&str; 4] = ["name", "id", "title", "description"];

/// One case. Its values stay as JSON text, because parsed grids take many times the memory.
#[derive(Deserialize)]
struct Pair<'a> {
    #[serde(borrow)]
    input: &'a RawValue,
    #[serde(borrow)]
    output: &'a RawValue,
}

pub(crate) fn read(file: &FileNode) -> Result<Vec<PublishedCase>> {
    parse(&text::read(file, CASE_LIMIT)?).with_context(|| format!("{file} is not a file of cases"))
}

/// Whether the first bytes of `file` look like a JSON file of cases.
pub fn is_json_case_file(file: &FileNode) -> bool {
    let start = || {
        let mut start = Vec::new();
        let opened = std::fs::File::open(file.path()).ok()?;
        opened.take(256).read_to_end(&mut start).ok()?;
        Some(String::from_utf8_lossy(&text::clean(start).ok()?).into_owned())
    };
    file.extension() == "json"
        && file.path().is_file()
        && start().is_some_and(|start| {
            USUAL_LISTS.iter().any(|list| start.contains(list))
                && (start.contains("\"input\"") || start.contains("\"output\""))
        })
}

/// Parses the contents of such a file.
pub fn parse(json: &str) -> serde_json::Result<Vec<PublishedCase>> {
    let mut reader = serde_json::Deserializer::from_str(json);
    let cases = reader.deserialize_any(CaseListVisitor)?;
    reader.end().map(|()| cases)
}

struct CaseListVisitor;

impl<'a> Visitor<'a> for CaseListVisitor {
    type Value = Vec<PublishedCase>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(r#"a list of {"input": ..., "output": ...}, or an object of such lists"#)
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        let mut cases = Vec::new();
        while let Some(pair) = list.next_element::<Pair>()? {
            cases.push(pair.to_case(format!("[{}]", cases.len())));
        }
        Ok(cases)
    }

    fn visit_map<A: MapAccess<'a>>(self, mut lists: A) -> Result<Self::Value, A::Error> {
        let mut cases = Vec::new();
        while let Some(key) = lists.next_key::<String>()? {
            if METADATA_KEYS.contains(&key.as_str()) {
                lists.next_value::<IgnoredAny>()?;
                continue;
            }
            let pairs = lists.next_value::<Vec<Pair>>()?.into_iter().enumerate();
            cases.extend(pairs.map(|(index, pair)| pair.to_case(format!("{key}[{index}]"))));
        }
        Ok(cases)
    }
}

impl Pair<'_> {
    /// Makes a case whose input is the function's only argument.
    fn to_case(&self, name: String) -> PublishedCase {
        let line = |before: &str, value: &RawValue, after: &str| {
            let mut line = String::with_capacity(value.get().len() + 3);
            line.push_str(before);
            line.extend(value.get().lines().map(str::trim_ascii));
            (line + after).into_bytes()
        };
        PublishedCase::in_memory(
            name,
            line("[", self.input, "]\n"),
            line("", self.output, "\n"),
        )
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::{Value, json};

    use super::parse;

    #[test]
    fn an_error_names_its_line() {
        let error = |json| parse(json).unwrap_err().to_string();
        assert!(error("{\"test\": [\n{\"input\": 1}]}").contains("`output` at line 2"));
        assert!(error("{\"version\": 2}").contains("expected a sequence at line 1"));
        assert!(error("[] []").contains("trailing characters"));
    }

    proptest! {
        #[test]
        fn values_survive_any_layout(grid: Vec<Vec<u8>>, text: String, pretty: bool) {
            let file = json!({"name": "a", "test": [{"output": text, "input": grid}]});
            let cases = parse(&if pretty { format!("{file:#}") } else { file.to_string() }).unwrap();
            let (input, answer) = cases[0].read().unwrap();
            prop_assert_eq!((cases.len(), &*cases[0].name), (1, "test[0]"));
            prop_assert_eq!(serde_json::from_slice::<Value>(&input).unwrap(), json!([grid]));
            prop_assert_eq!(serde_json::from_slice::<Value>(&answer).unwrap(), json!(text));
        }
    }
}
