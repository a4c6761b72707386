//! The few cases that every candidate meets, and the time it gets for each.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use anyhow::Result;

use super::host::Host;
use golf_engine::case::Case;
use golf_engine::entry::Entry;
use golf_engine::policy::Care;
use golf_engine::tester::Tester;
use golf_engine::{Judge, Trial};
use golf_model::shared::lock;
use golf_sandbox::{Ending, Limit};

/// A candidate may be this many times as slow as the original, and `GRACE` more.
const SLOWDOWN: u32 = 4;
const GRACE: Duration = Duration::from_millis(40);
/// A host also reads each candidate anew, which a warm original is spared. This is for each byte.
const READING: Duration = Duration::from_micros(5);
const RETRIES: usize = 2;

pub(crate) struct Quick<'a> {
    judge: &'a Judge,
    host: Option<Host>,
    /// What a cold run may cost beyond a warm one.
    start_up: Duration,
    /// The cheap cases, then the dear ones. Each has its own limit, so that a loop is soon found out.
    tiers: [Mutex<Tier>; 2],
}

#[derive(Default)]
struct Tier {
    /// The one that last rejected a candidate comes first.
    cases: Vec<Arc<Case>>,
    limit: Duration,
    /// Warm interpreters that take one source after another, which saves starting one for each.
    servers: Vec<Tester>,
}

impl<'a> Quick<'a> {
    pub(crate) fn new(judge: &'a Judge, start_up: Duration, host: Option<Host>) -> Self {
        Self {
            judge,
            host,
            start_up,
            tiers: Default::default(),
        }
    }

    fn tier(&self, which: usize) -> MutexGuard<'_, Tier> {
        lock(&self.tiers[which])
    }

    /// Adds a case that took the original `time`.
    pub(crate) fn learn(&self, case: Case, time: Duration) {
        let limit = GRACE + time * SLOWDOWN;
        let mut tier = self.tier(usize::from(limit > GRACE * 2));
        tier.cases.insert(0, Arc::new(case));
        if limit > tier.limit {
            tier.limit = limit;
            tier.servers.clear();
        }
    }

    /// The cheap cases, starting with those that have rejected candidates.
    pub(crate) fn cases(&self) -> Vec<Arc<Case>> {
        self.tier(0).cases.clone()
    }

    /// It calls `build` unless a running interpreter can take the candidate.
    pub(crate) fn accepts(
        &self,
        candidate: &Entry,
        build: &dyn Fn() -> Result<Option<Tester>>,
    ) -> Result<bool> {
        if candidate.broken_rule()?.is_some() {
            return Ok(false);
        }
        if let Some(verdict) = self.in_hosts(candidate)? {
            return Ok(verdict);
        }
        let Some(built) = build()? else {
            return Ok(false);
        };
        for which in 0..self.tiers.len() {
            let mut tester = built.hurried(self.tier(which).limit + self.start_up * 2);
            if self.passes(which, |case| tester.test(case, Care::Hint).map(Some))? != Some(true) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// `None` if no running interpreter can take this candidate.
    fn in_hosts(&self, candidate: &Entry) -> Result<Option<bool>> {
        let Some(host) = &self.host else {
            return Ok(None);
        };
        let convention = self.judge.convention(candidate)?;
        let reading = READING * candidate.submission.source.len() as u32;
        for which in 0..self.tiers.len() {
            let idle = self.tier(which).servers.pop();
            let mut server = idle.unwrap_or_else(|| {
                host.server(self.tier(which).limit + reading, self.start_up * 2)
            });
            let verdict = self.passes(which, |case| host.test(&mut server, &convention, case))?;
            if server.why_cold().is_none() {
                self.tier(which).servers.push(server);
            }
            if verdict != Some(true) {
                return Ok(verdict);
            }
        }
        Ok(Some(true))
    }

    /// `None` if `run` gives no trial.
    fn passes(
        &self,
        which: usize,
        mut run: impl FnMut(&Case) -> Result<Option<Trial>>,
    ) -> Result<Option<bool>> {
        let cases = self.tier(which).cases.clone();
        for case in &cases {
            let mut trial = run(case)?;
            for _ in 0..RETRIES {
                if trial.as_ref().is_some_and(was_held_up) {
                    trial = run(case)?;
                }
            }
            let Some(trial) = trial else {
                return Ok(None);
            };
            if !trial.is_accepted() {
                self.tier(which)
                    .cases
                    .sort_by_key(|other| !Arc::ptr_eq(other, case));
                return Ok(Some(false));
            }
        }
        Ok(Some(true))
    }
}

/// Whether it ran out of time without using it. Under so short a limit, one wait for a busy judge can look like sleep.
fn was_held_up(trial: &Trial) -> bool {
    trial.outcome.ending == Ending::Exceeded(Limit::Time) && trial.outcome.cpu < GRACE
}
