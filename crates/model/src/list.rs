//! Reads `list.json`, a table of inputs and outputs. One run gets many of the inputs as its arguments.

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::node::{CASE_LIMIT, FileNode};
use super::text;

/// The name of the file in a task's folder.
pub const LIST_FILE: &str = "list.json";

/// The contents of `list.json`.
#[derive(Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct ItemList {
    /// The text that follows each output.
    pub separator: String,
    /// Whether a run with all inputs is followed by one run with each half of them.
    #[serde(default)]
    pub halves: bool,
    /// The maximum number of inputs in one run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub most: Option<usize>,
    /// Each input, and every output that is right for it.
    pub items: Vec<(String, Vec<String>)>,
}

impl ItemList {
    /// Reads and validates a `list.json`.
    pub fn read(file: &FileNode) -> Result<ItemList> {
        let list: ItemList = serde_json::from_str(&text::read(file, CASE_LIMIT)?)
            .with_context(|| file.to_string())?;
        let is_answered = list.items.iter().all(|(_, outputs)| !outputs.is_empty());
        ensure!(
            is_answered && !list.items.is_empty() && !list.separator.is_empty(),
            "{file}: it needs a separator, an input, and an output for each input"
        );
        Ok(list)
    }

    /// Whether every input can be written as one line that is not empty.
    pub fn fits_lines(&self) -> bool {
        let fits = |input: &str| !input.is_empty() && !input.contains(['\n', '\r']);
        self.items.iter().all(|(input, _)| fits(input))
    }
}
