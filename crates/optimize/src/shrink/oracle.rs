//! The one judge of every proposal.

use std::time::{Duration, Instant};

/// Judges sources at four depths. An error is a fault of the judge, never a verdict.
pub(crate) trait Oracle: Sync {
    /// The length that counts, or `None` for a source that cannot be scored.
    fn score(&self, source: &[u8]) -> Option<usize>;

    /// A quick look on one core, starting with the cases that rejected earlier sources.
    fn accepts(&self, source: &[u8]) -> anyhow::Result<bool>;

    /// As much of an audit as fits before `until`. Here and below, a failing case joins those of `accepts`.
    fn spot_check(&self, source: &[u8], until: Instant) -> anyhow::Result<bool>;

    /// Everything that the original was judged on.
    fn audit(&self, source: &[u8]) -> anyhow::Result<bool>;

    /// Cases that the search has not seen, as many as fit before `until`.
    fn confirm(&self, source: &[u8], until: Instant) -> anyhow::Result<bool>;

    /// How much of `budget` to keep for the last audit and the confirmation.
    fn reserve(&self, budget: Duration) -> Duration;

    /// What a call of `accepts` takes, with its build.
    fn look_time(&self) -> Duration {
        Duration::ZERO
    }

    /// How many calls of `accepts` may run at once.
    fn jobs(&self) -> usize;

    /// Whether the user has asked for the best so far.
    fn interrupted(&self) -> bool;

    /// Whether it has cases enough that an edit which passes them by chance is rare.
    fn is_thorough(&self) -> bool {
        false
    }

    /// A way to watch a source run, if it really runs them.
    fn observer(&self) -> Option<&dyn Observer> {
        None
    }
}

/// Takes part of a run's standard error, and whether none of that was lost. Says whether to go on.
pub(crate) type Hearer<'a> = dyn FnMut(&[u8], bool) -> bool + 'a;

pub(crate) trait Observer {
    fn language(&self) -> &str;

    /// Runs `source` after an uncounted `prelude`, on as many cases as fit in `effort`. Says whether it works.
    fn observe(
        &self,
        prelude: &str,
        source: &[u8],
        effort: Duration,
        hear: &mut Hearer,
    ) -> anyhow::Result<bool>;
}
