//! The interface through which the search tests its candidates.

use std::time::{Duration, Instant};

use anyhow::Result;

/// Tests candidate programs. An error means that the judge failed, never that a candidate is wrong.
pub(crate) trait Oracle: Sync {
    /// Returns the source's score, or `None` if it cannot be scored or may not be the result.
    fn score(&self, source: &[u8]) -> Option<usize>;

    /// Runs a few cases on one core. This can reject a candidate, but only `verify` can accept one.
    fn passes_filter(&self, source: &[u8]) -> Result<bool>;

    /// Whether the judge accepts the source, as it accepted the original. A failing case joins the filter.
    fn verify(&self, source: &[u8]) -> Result<bool>;

    /// Tests a verified source on unseen cases until about `until`. A failing case joins the filter.
    fn confirm(&self, source: &[u8], until: Instant) -> Result<bool>;

    /// How much of `budget` the search must leave for the last `verify` and for `confirm`.
    fn reserve(&self, budget: Duration) -> Duration;

    /// How many calls of `passes_filter` may run at once.
    fn jobs(&self) -> usize;

    /// Whether the user has asked to stop and take the best result so far.
    fn interrupted(&self) -> bool;

    /// Whether there are so many cases that a wrong edit rarely passes them all.
    fn is_thorough(&self) -> bool;

    /// Returns a runner for instrumented programs, if this oracle runs programs at all.
    fn observer(&self) -> Option<&dyn Observer> {
        None
    }
}

/// Receives a chunk of a run's standard error, and whether that stream is complete. Returns whether to continue.
pub(crate) type StderrSink<'a> = dyn FnMut(&[u8], bool) -> bool + 'a;

/// Runs instrumented programs.
pub(crate) trait Observer {
    fn language(&self) -> &str;

    /// Runs `source` after an uncounted `prelude`, on as many cases as fit in `effort`. Returns false if the program
    /// fails one of the first cases or if `sink` stops it.
    fn observe(
        &self,
        prelude: &str,
        source: &[u8],
        effort: Duration,
        sink: &mut StderrSink,
    ) -> Result<bool>;
}
