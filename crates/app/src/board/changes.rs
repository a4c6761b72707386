//! How the best scores have moved.

use std::collections::BTreeMap;

use serde::Serialize;

use super::git::Commit;
use super::marks::{Bests, Mark, Slot};

#[derive(Serialize)]
pub struct Since {
    /// As it was typed.
    pub(crate) revision: String,
    pub(crate) commit: String,
    /// Over the tasks and languages that have a best score both then and now.
    pub(crate) saved: i64,
    pub(crate) worse: usize,
    /// Only the best scores that moved, came or went.
    pub changes: Vec<Change>,
    #[serde(skip)]
    pub(crate) then: Bests,
}

#[derive(Serialize)]
pub struct Change {
    #[serde(flatten)]
    pub(crate) slot: Slot,
    pub(crate) was: Option<Mark>,
    pub(crate) now: Option<Mark>,
    pub(crate) saved: Option<i64>,
    pub(crate) worse: bool,
    /// Why it is worse.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) reason: Option<String>,
}

#[derive(Default)]
pub struct History {
    pub(crate) commits: Vec<Commit>,
    /// Each change of a best score, by the index of its commit. One past the last is the working folder.
    pub(crate) steps: BTreeMap<Slot, Vec<(usize, Option<Mark>)>>,
    /// Why there is no history.
    pub(crate) missing: Option<String>,
}

impl History {
    pub(crate) fn missing(why: anyhow::Error) -> History {
        History {
            missing: Some(format!("{why:#}")),
            ..History::default()
        }
    }
}
