//! Every version that the search has kept, so that it can go back when a deeper check fails.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use super::draft::Draft;
use crate::shrink::oracle::Oracle;

pub(crate) struct Version {
    pub source: Vec<u8>,
    pub score: usize,
    pub draft: Draft,
    /// Whether it has passed an audit, and not only the quick cases.
    pub is_audited: bool,
}

pub(crate) struct History<'a> {
    oracle: &'a dyn Oracle,
    /// The original comes first, and always stays.
    versions: Vec<Version>,
    /// Quick verdicts by the source's hash. New cases can overturn only those that accept.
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

    /// Quick verdicts, on all cores; `None` for those that `stop` left unjudged.
    pub(crate) fn judge(
        &mut self,
        sources: &[&[u8]],
        stop: &(dyn Fn() -> bool + Sync),
    ) -> anyhow::Result<Vec<Option<bool>>> {
        let known = |source: &&[u8]| self.verdicts.get(&blake3::hash(source)).copied();
        let mut verdicts: Vec<Option<bool>> = sources.iter().map(known).collect();
        let open: Vec<usize> = (0..sources.len())
            .filter(|&at| verdicts[at].is_none())
            .collect();
        let (oracle, next) = (self.oracle, AtomicUsize::new(0));
        let work = || -> anyhow::Result<Vec<(usize, bool)>> {
            let turns = std::iter::from_fn(|| {
                open.get(next.fetch_add(1, Ordering::Relaxed))
                    .filter(|_| !stop())
            });
            turns
                .map(|&at| Ok((at, oracle.accepts(sources[at])?)))
                .collect()
        };
        let shares: Vec<_> = std::thread::scope(|scope| {
            let workers: Vec<_> = (0..oracle.jobs().min(open.len()))
                .map(|_| scope.spawn(work))
                .collect();
            let join = |worker: std::thread::ScopedJoinHandle<_>| {
                worker
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            };
            workers.into_iter().map(join).collect()
        });
        for share in shares {
            for (at, verdict) in share? {
                self.verdicts.insert(blake3::hash(sources[at]), verdict);
                verdicts[at] = Some(verdict);
                self.tried += 1;
            }
        }
        Ok(verdicts)
    }

    /// Audits the current version, in part if there is an `until`, and steps back if it fails. Says whether it passed.
    pub(crate) fn audit(&mut self, until: Option<Instant>) -> anyhow::Result<bool> {
        let passed = match until {
            _ if self.current().is_audited => true,
            Some(until) => self.oracle.spot_check(&self.current().source, until)?,
            None => self.oracle.audit(&self.current().source)?,
        };
        match self.versions.last_mut() {
            Some(current) if passed => current.is_audited |= until.is_none(),
            _ => self.step_back()?,
        }
        Ok(passed)
    }

    /// Goes back to just before the edit that fails the oracle's newest case.
    pub(crate) fn step_back(&mut self) -> anyhow::Result<()> {
        // A version that passes the very case it has just failed is right only by chance, so the
        // quick cases cannot tell where it went wrong.
        let is_unsteady = self.oracle.accepts(&self.current().source)?;
        let (mut good, mut bad) = (0, self.versions.len() - 1);
        while bad - good > 1 {
            let middle = good.midpoint(bad);
            let source = &self.versions[middle].source;
            let passes = if is_unsteady {
                self.oracle.audit(source)?
            } else {
                self.oracle.accepts(source)?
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
