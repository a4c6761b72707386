//! The few cases that every candidate meets, and the time it gets for each.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::Result;

use crate::course::submission::Form;
use crate::judge::Judge;
use crate::judge::entry::Entry;
use crate::judge::suite::Case;
use crate::judge::tester::{Prepared, Tester};
use crate::language::forms::{self, Delivery};

/// A candidate may be this many times as slow as the original at its slowest, and `GRACE` more.
const SLOWDOWN: u32 = 4;
const GRACE: Duration = Duration::from_millis(40);

pub struct Quick<'a> {
    judge: &'a Judge<'a>,
    original: &'a Prepared,
    state: Mutex<State<'a>>,
}

struct State<'a> {
    /// The one that last rejected a candidate comes first.
    cases: Vec<Arc<Case>>,
    limit: Duration,
    /// Warm interpreters that take one source after another, which saves starting one for each.
    hosts: Vec<Tester<'a>>,
}

impl<'a> Quick<'a> {
    pub fn new(judge: &'a Judge<'a>, original: &'a Prepared) -> Self {
        let state = State {
            cases: Vec::new(),
            limit: GRACE,
            hosts: Vec::new(),
        };
        Self {
            judge,
            original,
            state: Mutex::new(state),
        }
    }

    fn state(&self) -> MutexGuard<'_, State<'a>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Adds a case that took the original `time`.
    pub fn learn(&self, case: Case, time: Duration) {
        let mut state = self.state();
        state.cases.insert(0, Arc::new(case));
        let limit = GRACE + time * SLOWDOWN;
        if limit > state.limit {
            state.limit = limit;
            state.hosts.clear();
        }
    }

    pub fn time_limit(&self) -> Duration {
        self.state().limit
    }

    /// A tester for which a loop costs little. `extra` is added to its time limit.
    fn tester<'b>(&self, prepared: &'b Prepared, extra: Duration) -> Tester<'b>
    where
        'a: 'b,
    {
        let mut tester = Tester::new(self.judge, prepared);
        tester.runner.limits.time = tester.runner.limits.time.min(self.time_limit() + extra);
        tester
    }

    /// `start_up` is what a cold run costs beyond a warm one.
    pub fn accepts(&self, candidate: &Entry, start_up: Duration) -> Result<bool> {
        if let Some(verdict) = self.in_a_host(candidate)? {
            return Ok(verdict);
        }
        let Ok(prepared) = Prepared::new(self.judge, candidate)? else {
            return Ok(false);
        };
        let mut tester = self.tester(&prepared, start_up * 2);
        Ok(self.passes(|case| Ok(Some(tester.quick(case)?.is_accepted())))? == Some(true))
    }

    /// `None` if no running interpreter can take this candidate.
    fn in_a_host(&self, candidate: &Entry) -> Result<Option<bool>> {
        let (task, language) = (candidate.task()?, candidate.language()?);
        // The languages that have the `variables` form are those whose servers read a source anew.
        let can_host = language.spec.comment.is_some() && self.original.program.can_be_warm;
        if !can_host || forms::form_of(&candidate.submission, Some(task)) == Form::Function {
            return Ok(None);
        }
        let delivery = Delivery::new(&candidate.submission, task, language)?;
        let idle = self.state().hosts.pop();
        let mut host = idle.unwrap_or_else(|| self.tester(self.original, Duration::ZERO));
        let verdict = self.passes(|case| {
            Ok(host
                .warm_instead(&delivery, case)?
                .map(|trial| trial.is_accepted()))
        })?;
        if host.runner.can_be_warm() {
            self.state().hosts.push(host);
        }
        Ok(verdict)
    }

    fn passes(&self, mut run: impl FnMut(&Case) -> Result<Option<bool>>) -> Result<Option<bool>> {
        let cases = self.state().cases.clone();
        for case in &cases {
            match run(case)? {
                Some(true) => {}
                Some(false) => {
                    self.state()
                        .cases
                        .sort_by_key(|other| !Arc::ptr_eq(other, case));
                    return Ok(Some(false));
                }
                None => return Ok(None),
            }
        }
        Ok(Some(true))
    }
}
