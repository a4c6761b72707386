//! Collects the answers from all threads.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

/// How many answers of one length are kept.
const MAX_TIES: usize = 8;

pub(crate) struct Answers<'a> {
    /// Sorted by length, and then by the number of symbols, which puts the simplest first.
    found: Mutex<BTreeSet<(usize, usize, String)>>,
    best: AtomicUsize,
    too_long: usize,
    on_better: &'a (dyn Fn(&str) + Sync),
}

impl<'a> Answers<'a> {
    pub(crate) fn new(max_length: usize, on_better: &'a (dyn Fn(&str) + Sync)) -> Self {
        let too_long = max_length.saturating_add(1);
        Answers {
            found: Mutex::default(),
            best: too_long.into(),
            too_long,
            on_better,
        }
    }

    /// The length to beat.
    pub(crate) fn best(&self) -> usize {
        self.best.load(Relaxed)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.best() == self.too_long
    }

    pub(crate) fn offer(&self, text: String) {
        let mut found = self.found.lock().unwrap_or_else(PoisonError::into_inner);
        let length = text.len();
        if length > self.best() || length >= self.too_long {
            return;
        }
        if self.best.swap(length, Relaxed) > length {
            (self.on_better)(&text);
        }
        let symbols = text.matches(|c: char| !c.is_ascii_alphanumeric()).count();
        found.insert((length, symbols, text));
        if let Some(extra) = found
            .iter()
            .nth(MAX_TIES)
            .filter(|extra| extra.0 == length)
            .cloned()
        {
            found.remove(&extra);
        }
    }

    /// Returns the answers, shortest first.
    pub(crate) fn into_list(self) -> Vec<String> {
        let found = self
            .found
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner);
        found.into_iter().map(|(_, _, text)| text).collect()
    }
}
