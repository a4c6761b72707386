//! What is ranked, and by what.

use std::collections::BTreeMap;

use serde::Serialize;

use golf_engine::record::Record;
use golf_model::score::Measure;

/// What submissions compete for.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Slot {
    pub(crate) task: String,
    pub(crate) language: String,
}

impl Slot {
    pub(crate) fn of(record: &Record) -> Slot {
        Slot {
            task: record.task.clone().unwrap_or_default(),
            language: record.language.clone().unwrap_or_default(),
        }
    }
}

/// A submission's length by the board's measure.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Mark {
    pub(crate) file: String,
    pub(crate) score: usize,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) uncounted: Vec<String>,
}

impl Mark {
    pub(crate) fn of(record: &Record, by: Measure) -> Mark {
        Mark {
            file: record.file.clone(),
            score: by.of(&record.size),
            uncounted: record.size.uncounted.clone(),
        }
    }
}

pub(crate) type Bests = BTreeMap<Slot, Mark>;
