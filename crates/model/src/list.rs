//! `list.json`: inputs that one run gets many of, as arguments, each with its output.

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::node::{CASE_LIMIT, Node};
use super::text;

pub const LIST_FILE: &str = "list.json";

#[derive(Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct List {
    /// What follows each output.
    pub separator: String,
    /// A run with every input is followed by one with each half of them.
    #[serde(default)]
    pub halves: bool,
    /// The most inputs that a run gets.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub most: Option<usize>,
    /// Each input, and every output that is right for it.
    pub items: Vec<(String, Vec<String>)>,
}

impl List {
    pub fn read(file: &Node) -> Result<List> {
        let list: List = serde_json::from_str(&text::read(file, CASE_LIMIT)?)
            .with_context(|| file.to_string())?;
        let is_answered = list.items.iter().all(|(_, outputs)| !outputs.is_empty());
        ensure!(
            is_answered && !list.items.is_empty() && !list.separator.is_empty(),
            "{file}: it needs a separator, an input, and an output for each input"
        );
        Ok(list)
    }

    /// Whether a line for each argument can write them all.
    pub fn fits_lines(&self) -> bool {
        let fits = |input: &str| !input.is_empty() && !input.contains(['\n', '\r']);
        self.items.iter().all(|(input, _)| fits(input))
    }
}
