//! Stores every version that the search has kept, so that it can go back when the judge rejects one.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::draft::Draft;
use crate::shrink::oracle::Oracle;

pub(crate) struct Version {
    pub source: Vec<u8>,
    pub score: usize,
    pub draft: Draft,
    /// Whether the judge has accepted it. Otherwise it has only passed the filter.
    pub is_verified: bool,
}

pub(crate) struct History<'a> {
    oracle: &'a dyn Oracle,
    /// The original comes first, and always stays.
    versions: Vec<Version>,
    /// The filter's results by the source's hash. A new case can overturn only a pass.
    verdicts: HashMap<blake3::Hash, bool>,
    pub tried: usize,
}

impl<'a> History<'a> {
    pub(crate) fn new(oracle: &'a dyn Oracle, original: Version) -> Self {
        let verdicts = HashMap::from([(blake3::hash(&original.source), true)]);
        Self {
            oracle,
            versions: vec![original],
            verdicts,
            tried: 0,
        }
    }

    pub(crate) fn current(&self) -> &Version {
        &self.versions[self.versions.len() - 1]
    }

    pub(crate) fn is_original(&self) -> bool {
        self.versions.len() == 1
    }

    pub(crate) fn push(&mut self, version: Version) {
        self.versions.push(version);
    }

    /// Goes back to the first version with the lowest score.
    pub(crate) fn return_to_best(&mut self) {
        let scores = self.versions.iter().map(|version| version.score);
        let best = scores.zip(1..).min().map_or(1, |(_, count)| count);
        self.versions.truncate(best);
    }

    /// Runs the filter on all cores. The result is `None` for sources that were not tested before `stop`.
    pub(crate) fn run_filter(
        &mut self,
        sources: &[&[u8]],
        stop: &(dyn Fn() -> bool + Sync),
    ) -> anyhow::Result<Vec<Option<bool>>> {
        let known = |source: &&[u8]| self.verdicts.get(&blake3::hash(source)).copied();
        let mut verdicts: Vec<Option<bool>> = sources.iter().map(known).collect();
        let untested: Vec<usize> = (0..sources.len())
            .filter(|&at| verdicts[at].is_none())
            .collect();
        let (oracle, next) = (self.oracle, AtomicUsize::new(0));
        let work = || -> anyhow::Result<Vec<(usize, bool)>> {
            let indexes = std::iter::from_fn(|| {
                untested
                    .get(next.fetch_add(1, Ordering::Relaxed))
                    .filter(|_| !stop())
            });
            indexes
                .map(|&at| Ok((at, oracle.passes_filter(sources[at])?)))
                .collect()
        };
        let results: Vec<_> = std::thread::scope(|scope| {
            let workers: Vec<_> = (0..oracle.jobs().min(untested.len()))
                .map(|_| scope.spawn(work))
                .collect();
            let join = |worker: std::thread::ScopedJoinHandle<_>| {
                worker
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            };
            workers.into_iter().map(join).collect()
        });
        for result in results {
            for (at, verdict) in result? {
                self.verdicts.insert(blake3::hash(sources[at]), verdict);
                verdicts[at] = Some(verdict);
                self.tried += 1;
            }
        }
        Ok(verdicts)
    }

    /// Verifies the current version, and steps back if it fails. Returns whether it passed.
    pub(crate) fn verify(&mut self) -> anyhow::Result<bool> {
        let passed = self.current().is_verified || self.oracle.verify(&self.current().source)?;
        match self.versions.last_mut() {
            Some(current) if passed => current.is_verified = true,
            _ => self.step_back()?,
        }
        Ok(passed)
    }

    /// Bisects the history, and goes back to just before the edit that made the current version fail.
    pub(crate) fn step_back(&mut self) -> anyhow::Result<()> {
        // If the filter does not reproduce the failure, as with a flaky program, only the judge can find the bad edit.
        let filter_misses_it = self.oracle.passes_filter(&self.current().source)?;
        let (mut good, mut bad) = (0, self.versions.len() - 1);
        while bad - good > 1 {
            let middle = good.midpoint(bad);
            let source = &self.versions[middle].source;
            let passes = if filter_misses_it {
                self.oracle.verify(source)?
            } else {
                self.oracle.passes_filter(source)?
            };
            *(if passes { &mut good } else { &mut bad }) = middle;
        }
        self.verdicts.retain(|_, accepted| !*accepted);
        for version in self.versions.split_off(bad.max(1)) {
            self.verdicts.insert(blake3::hash(&version.source), false);
        }
        Ok(())
    }
}
