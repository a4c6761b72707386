//! One JSON file that holds all the cases of a task, as grid-puzzle contests keep them.

use std::fmt;
use std::io::Read;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde::de::{Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::cases::PublishedCase;
use super::node::{CASE_LIMIT, Node};
use super::text;

const USUAL_LISTS: [&str; 3] = ["\"train\"", "\"test\"", "\"arc-gen\""];
/// Keys that say something about the task, and hold no cases.
const LABELS: [&str; 4] = ["name", "id", "title", "description"];

/// Its values stay text: a tree for each grid would cost more than running the function.
#[derive(Deserialize)]
struct Pair<'a> {
    #[serde(borrow)]
    input: &'a RawValue,
    #[serde(borrow)]
    output: &'a RawValue,
}

pub(crate) fn read(file: &Node) -> Result<Vec<PublishedCase>> {
    parse(&text::read(file, CASE_LIMIT)?).with_context(|| format!("{file} is not a file of cases"))
}

/// Whether a file that nobody named is one, going by how it starts.
pub fn is_one(file: &Node) -> bool {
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

fn parse(json: &str) -> serde_json::Result<Vec<PublishedCase>> {
    let mut reader = serde_json::Deserializer::from_str(json);
    let cases = reader.deserialize_any(Lists)?;
    reader.end().map(|()| cases)
}

struct Lists;

impl<'a> Visitor<'a> for Lists {
    type Value = Vec<PublishedCase>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(r#"a list of {"input": ..., "output": ...}, or an object of such lists"#)
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        let mut cases = Vec::new();
        while let Some(pair) = list.next_element::<Pair>()? {
            cases.push(pair.named(format!("[{}]", cases.len())));
        }
        Ok(cases)
    }

    fn visit_map<A: MapAccess<'a>>(self, mut lists: A) -> Result<Self::Value, A::Error> {
        let mut cases = Vec::new();
        while let Some(key) = lists.next_key::<String>()? {
            if LABELS.contains(&key.as_str()) {
                lists.next_value::<IgnoredAny>()?;
                continue;
            }
            let pairs = lists.next_value::<Vec<Pair>>()?.into_iter().enumerate();
            cases.extend(pairs.map(|(index, pair)| pair.named(format!("{key}[{index}]"))));
        }
        Ok(cases)
    }
}

impl Pair<'_> {
    /// The input is the function's only argument.
    fn named(&self, name: String) -> PublishedCase {
        let line = |before: &str, value: &RawValue, after: &str| {
            let mut line = String::with_capacity(value.get().len() + 3);
            line.push_str(before);
            line.extend(value.get().lines().map(str::trim_ascii));
            (line + after).into_bytes()
        };
        PublishedCase::held(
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
    fn a_fault_names_its_line() {
        let fault = |json| parse(json).unwrap_err().to_string();
        assert!(fault("{\"test\": [\n{\"input\": 1}]}").contains("`output` at line 2"));
        assert!(fault("{\"version\": 2}").contains("expected a sequence at line 1"));
        assert!(fault("[] []").contains("trailing characters"));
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
