//! The best score of each task and language.

use std::collections::BTreeMap;

use serde::Serialize;

use golf_engine::record::Record;
use golf_model::score::Measure;

/// A task and a language. Submissions are ranked within their category.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub(crate) struct Category {
    pub(crate) task: String,
    pub(crate) language: String,
}

impl Category {
    pub(crate) fn of(record: &Record) -> Category {
        Category {
            task: record.task.clone().unwrap_or_default(),
            language: record.language.clone().unwrap_or_default(),
        }
    }
}

/// A submission's length by the board's measure.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct BestScore {
    pub(crate) file: String,
    pub(crate) score: usize,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) uncounted: Vec<String>,
}

impl BestScore {
    pub(crate) fn of(record: &Record, by: Measure) -> BestScore {
        BestScore {
            file: record.file.clone(),
            score: by.of(&record.size),
            uncounted: record.size.uncounted.clone(),
        }
    }
}

pub(crate) type BestScores = BTreeMap<Category, BestScore>;
