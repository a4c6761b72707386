//! What `golf import` keeps of code.golf besides its tasks.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::node::Node;
use super::toml_file::{self, Version};

/// In `tasks/`.
pub const SITE_FILE: &str = "code-golf.toml";

#[derive(Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct SiteFacts {
    #[serde(rename = "version", skip_serializing)]
    _version: Version,
    /// The holes that are no tasks, as the site makes their cases with a program.
    pub left_out: Vec<String>,
    /// The hole that each further name stands for.
    pub aliases: BTreeMap<String, String>,
    /// The version of each of the site's languages, by its id.
    pub languages: BTreeMap<String, String>,
}

impl SiteFacts {
    pub(crate) fn in_folder(tasks: &Node) -> Result<Option<SiteFacts>> {
        let file = tasks.join(SITE_FILE);
        file.exists().then(|| toml_file::read(&file)).transpose()
    }
}
