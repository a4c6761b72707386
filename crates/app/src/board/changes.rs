//! Changes of the best scores between commits.

use std::collections::BTreeMap;

use serde::Serialize;

use super::best::{BestScore, BestScores, Category};
use super::git::Commit;

/// The changes of the best scores since a revision.
#[derive(Serialize)]
pub struct Since {
    /// The revision as the user typed it.
    pub(crate) revision: String,
    pub(crate) commit: String,
    /// The total saving, over the categories that have a best score both then and now.
    pub(crate) saved: i64,
    pub(crate) worse: usize,
    /// The best scores that changed, were added or were lost.
    pub changes: Vec<Change>,
    #[serde(skip)]
    pub(crate) then: BestScores,
}

/// The change of one category's best score.
#[derive(Serialize)]
pub struct Change {
    #[serde(flatten)]
    pub(crate) category: Category,
    pub(crate) was: Option<BestScore>,
    pub(crate) now: Option<BestScore>,
    pub(crate) saved: Option<i64>,
    pub(crate) worse: bool,
    /// Why it is worse.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) reason: Option<String>,
}

#[derive(Default)]
pub(crate) struct History {
    pub(crate) commits: Vec<Commit>,
    /// Each change of a best score, by the index of its commit. One past the last is the working folder.
    pub(crate) steps: BTreeMap<Category, Vec<(usize, Option<BestScore>)>>,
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
