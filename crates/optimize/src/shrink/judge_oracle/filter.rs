//! Runs each candidate on a few cases with a tight time limit, so that most wrong ones never reach the judge.

use std::borrow::Borrow;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Result;

use super::shared_server::SharedServer;
use super::subject::RewriteTarget;
use golf_engine::case::Case;
use golf_engine::entry::Entry;
use golf_engine::parallel_search::Order;
use golf_engine::policy::RunMode;
use golf_engine::suite::Suite;
use golf_engine::tester::Tester;
use golf_engine::{Judge, Trial};
use golf_model::shared::lock;
use golf_sandbox::{Ending, Limit};

/// The filter starts with as many cases as the original runs in this time, within the two bounds below.
const TARGET_TIME: Duration = Duration::from_millis(40);
const MIN_CASES: usize = 6;
const MAX_CASES: usize = 60;
/// The filter does not start with any case that takes the original longer than this.
const MAX_CASE_TIME: Duration = Duration::from_millis(250);
/// A candidate may take this many times as long as the original, plus `GRACE`.
const SLOWDOWN: u32 = 4;
const GRACE: Duration = Duration::from_millis(40);
/// A shared server has to parse each candidate, so it gets this much extra time for each byte.
const PARSE_TIME: Duration = Duration::from_micros(2);
const RETRIES: usize = 2;

pub(super) struct Filter<'a> {
    judge: &'a Judge,
    original: Mutex<Tester>,
    shared_server: Option<SharedServer>,
    /// The original's mean time for a case, in a warm server if it has one.
    pub warm_time: Duration,
    /// The original's time for a case in a new process.
    pub cold_time: Duration,
    /// The fast cases, then the slow ones. Each tier has its own time limit, so that endless loops fail quickly.
    tiers: [Mutex<Tier>; 2],
}

#[derive(Default)]
struct Tier {
    /// The case that last rejected a candidate comes first.
    cases: Vec<Arc<Case>>,
    /// The time limit for one case.
    limit: Duration,
    /// The original's time for all the cases.
    total: Duration,
    idle_servers: Vec<Tester>,
}

/// Returns a suite's cases in an order in which any prefix is spread over the whole suite.
pub(super) fn scattered_cases(suite: &Suite) -> impl Iterator<Item = Result<Case>> {
    let order = Order::Spread { skipped: 0 };
    (0..suite.len()).map(move |turn| suite.case(order.index(turn, &(0..suite.len()))))
}

impl<'a> Filter<'a> {
    /// Times the original on a sample of `suite`, and starts with the cases of that sample that are fast enough.
    pub(super) fn new(
        judge: &'a Judge,
        subject: &RewriteTarget,
        original: &Tester,
        suite: &Suite,
    ) -> Result<Self> {
        let mut tester = original.clone();
        let first = suite.case(0)?;
        let mut filter = Self {
            judge,
            original: original.clone().into(),
            shared_server: SharedServer::new(judge, subject, original, &first)?,
            warm_time: Duration::ZERO,
            cold_time: tester.test(&first, RunMode::Cold)?.outcome.wall_time,
            tiers: Default::default(),
        };
        let (mut sample, mut times, mut sampled_time) = (Vec::new(), Vec::new(), Duration::ZERO);
        // The last case is usually the largest, so it shows when a candidate scales badly.
        let largest =
            std::iter::once(suite.case(suite.len() - 1)).filter(|_| suite.len() > MIN_CASES as u64);
        for case in largest.chain(scattered_cases(suite)).take(MAX_CASES) {
            let is_required = times.len() < MIN_CASES;
            if !is_required && sampled_time > TARGET_TIME * 5 {
                break;
            }
            let case = case?;
            let outcome = tester.test(&case, RunMode::WarmOnly)?.outcome;
            let time = outcome.load_adjusted_time;
            sampled_time += time;
            if time <= TARGET_TIME || is_required && time <= MAX_CASE_TIME {
                sample.push((case, time));
            }
            times.push(outcome.wall_time);
        }
        filter.warm_time = times.iter().sum::<Duration>() / times.len() as u32;
        let costs = filter.costs(&Vec::from_iter(sample.iter().map(|(case, _)| case)))?;
        let mut total = Duration::ZERO;
        for (index, ((case, time), cost)) in sample.into_iter().zip(costs).enumerate() {
            if index < MIN_CASES || total + cost <= TARGET_TIME {
                total += cost;
                filter.insert(case, time);
            }
        }
        filter
            .tiers
            .iter()
            .try_for_each(|tier| filter.measure(tier))?;
        Ok(filter)
    }

    /// Adds a case on which the original took `time` in a process of its own.
    pub(super) fn add(&self, case: Case, time: Duration) -> Result<()> {
        self.measure(self.insert(case, time))
    }

    /// Returns the tier that the case has joined.
    fn insert(&self, case: Case, time: Duration) -> &Mutex<Tier> {
        let limit = GRACE + time * SLOWDOWN;
        let chosen = &self.tiers[usize::from(limit > GRACE * 2)];
        let mut tier = lock(chosen);
        tier.cases.insert(0, Arc::new(case));
        if limit > tier.limit {
            tier.limit = limit;
            tier.idle_servers.clear();
        }
        chosen
    }

    /// Times the original on the whole tier. A sum of costs would be too low if slow cases shared a batch with fast ones.
    fn measure(&self, tier: &Mutex<Tier>) -> Result<()> {
        let cases = lock(tier).cases.clone();
        let total = self.costs(&cases)?.into_iter().sum();
        lock(tier).total = total;
        Ok(())
    }

    /// The original's time for each case when they are run as a candidate's are, which for a function is in batches.
    fn costs(&self, cases: &[impl Borrow<Case>]) -> Result<Vec<Duration>> {
        let (mut original, mut costs) = (lock(&self.original), Vec::new());
        while costs.len() < cases.len() {
            let trials = original.test_prefix(&cases[costs.len()..])?;
            costs.extend(trials.iter().map(|it| it.outcome.load_adjusted_time));
        }
        Ok(costs)
    }

    /// A time limit for one case that a candidate of acceptable speed stays well within, even in a new process.
    pub(super) fn generous_limit(&self) -> Duration {
        self.generous_limit_after(Duration::ZERO)
    }

    /// The same limit, for a case on which the original took `time`.
    pub(super) fn generous_limit_after(&self, time: Duration) -> Duration {
        let limits = self.tiers.iter().map(|tier| lock(tier).limit);
        (limits.fold(GRACE + time * SLOWDOWN, Duration::max) + self.cold_time) * SLOWDOWN
    }

    pub(super) fn run_original(&self, case: &Case) -> Result<Trial> {
        lock(&self.original).test(case, RunMode::WarmFirst)
    }

    /// Returns the fast cases, starting with those that have rejected candidates.
    pub(super) fn fast_cases(&self) -> Vec<Arc<Case>> {
        lock(&self.tiers[0]).cases.clone()
    }

    pub(super) fn passes(&self, candidate: &Entry) -> Result<bool> {
        if candidate.broken_rule()?.is_some() {
            return Ok(false);
        }
        if let Some(passed) = self.passes_in_shared_server(candidate)? {
            return Ok(passed);
        }
        let Ok(built) = self.judge.tester(candidate)? else {
            return Ok(false);
        };
        for tier in &self.tiers {
            let mut tester = built.with_time_limit(lock(tier).limit + self.cold_time * 2);
            let run = |cases: &[Arc<Case>]| tester.test_prefix(cases).map(Some);
            if run_tier(tier, self.cold_time * 2, run)? != Some(true) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Returns `None` if no shared server can run this candidate.
    fn passes_in_shared_server(&self, candidate: &Entry) -> Result<Option<bool>> {
        let Some(shared) = &self.shared_server else {
            return Ok(None);
        };
        let convention = self.judge.convention(candidate)?;
        let parse_time = PARSE_TIME * candidate.submission.source.len() as u32;
        for tier in &self.tiers {
            let idle = lock(tier).idle_servers.pop();
            let mut server = idle
                .unwrap_or_else(|| shared.start(lock(tier).limit + parse_time, self.cold_time * 2));
            let passed = run_tier(tier, parse_time, |cases| {
                shared.test_prefix(&mut server, &convention, cases)
            })?;
            if server.why_cold().is_none() {
                lock(tier).idle_servers.push(server);
            }
            if passed != Some(true) {
                return Ok(passed);
            }
        }
        Ok(Some(true))
    }
}

/// Returns whether every case of the tier passes, or `None` if `run` cannot run one. Each run may take `overhead` longer
/// than the original did. The total time is limited too, as a slow version would slow down the rest of the search.
fn run_tier(
    tier: &Mutex<Tier>,
    overhead: Duration,
    mut run: impl FnMut(&[Arc<Case>]) -> Result<Option<Vec<Trial>>>,
) -> Result<Option<bool>> {
    let cases = lock(tier).cases.clone();
    let (mut rest, mut time_left) = (&cases[..], GRACE + lock(tier).total * SLOWDOWN);
    while !rest.is_empty() {
        let mut trials = run(rest)?;
        for _ in 0..RETRIES {
            if trials
                .as_ref()
                .is_some_and(|it| timed_out_while_idle(&it[0]))
            {
                trials = run(rest)?;
            }
        }
        let Some(trials) = trials else {
            return Ok(None);
        };
        if let Some(failed) = trials.iter().position(|it| !it.is_accepted()) {
            (lock(tier).cases).sort_by_key(|other| !Arc::ptr_eq(other, &rest[failed]));
            return Ok(Some(false));
        }
        let times = trials
            .iter()
            .map(|it| it.outcome.cpu_time.min(it.outcome.load_adjusted_time));
        match (time_left + overhead).checked_sub(times.sum()) {
            Some(left) => time_left = left,
            None => return Ok(Some(false)),
        }
        rest = &rest[trials.len()..];
    }
    Ok(Some(true))
}

/// With so short a limit, a busy machine can cause a timeout although the program used almost no CPU time.
fn timed_out_while_idle(trial: &Trial) -> bool {
    trial.outcome.ending == Ending::Exceeded(Limit::Time) && trial.outcome.cpu_time < GRACE
}
