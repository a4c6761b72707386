//! The metadata that `golf import` saves about code.golf, besides its tasks.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::toml_file::Version;

/// The name of the metadata file in `tasks/`.
pub const SITE_FILE: &str = "code-golf.toml";

/// The contents of [`SITE_FILE`].
#[derive(Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct SiteMetadata {
    #[serde(rename = "version", skip_serializing)]
    _version: Version,
    /// The holes that have no task, because the site generates their cases with a program.
    pub left_out: Vec<String>,
    /// Those of the holes without a task in which letter case does not count.
    pub ignore_case: Vec<String>,
    /// Maps other names of holes to their ids.
    pub aliases: BTreeMap<String, String>,
    /// The version of each of the site's languages, by its id.
    pub languages: BTreeMap<String, String>,
}
