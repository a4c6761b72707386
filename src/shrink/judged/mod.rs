//! The judge as the search's oracle.

mod quick;
mod sample;
mod subject;
mod sweep;

use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Result;
use serde::Serialize;

use super::oracle::Oracle;
use crate::judge::Judge;
use crate::judge::suite::{Case, Suite};
use crate::judge::tester::{Prepared, Tester};
use crate::sandbox;
use quick::Quick;
use sample::Sample;
pub use subject::Subject;
use sweep::{Stop, Sweep};

/// An audit also runs this many published cases cold, as `verify` does.
const COLD_IN_AN_AUDIT: u64 = 8;
/// A built-in generator costs next to nothing, so it supplies this many times the usual cases.
const FRESH_FACTOR: u64 = 20;

/// What a result has passed.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Evidence {
    pub published: u64,
    /// The cases that `verify` generates.
    pub generated: u64,
    pub fresh_seed: Option<u64>,
    pub fresh: u64,
    /// How many of the published and fresh cases ran in a new process each.
    pub cold: u64,
    pub exhaustive: u64,
    pub exhaustive_total: u64,
}

/// The original fails a case that `verify` did not try.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct WrongOriginal(String);

pub struct Judged<'a> {
    judge: &'a Judge<'a>,
    subject: &'a Subject<'a>,
    original: &'a Prepared,
    usual: Arc<Suite>,
    quick: Quick<'a>,
    /// Whether to try every exhaustive case, however long it takes.
    whole_exhaustive: bool,
    /// What one case takes the original, warm where it can be, and cold.
    warm_time: Duration,
    cold_time: Duration,
    progress: Mutex<Progress>,
}

#[derive(Default)]
struct Progress {
    audit_time: Duration,
    /// The longest that the original is known to take on a case.
    slowest: Duration,
    /// How many of the usual cases the spot checks have been through, so that the next goes on from there.
    checked: u64,
    confirmed: Option<(Vec<u8>, Evidence)>,
}

impl<'a> Judged<'a> {
    pub fn new(
        judge: &'a Judge<'a>,
        subject: &'a Subject<'a>,
        original: &'a Prepared,
        whole_exhaustive: bool,
    ) -> Result<Self> {
        let (task, language) = (subject.original.task()?, subject.original.language()?);
        let usual = judge.suite(task, judge.generated_cases(task, Some(language)))?;
        let mut tester = Tester::new(judge, original);
        let cold_time = tester.cold(&usual.case(0)?)?.outcome.time;
        let sample = Sample::take(&mut tester, &usual)?;
        let (warm_time, slowest) = (sample.mean(), sample.slowest());
        let quick = Quick::new(judge, original, cold_time);
        sample
            .affordable()
            .for_each(|(case, time)| quick.learn(case, time));
        let audit_time = warm_time.mul_f64(usual.len() as f64 / judge.jobs as f64);
        let progress = Mutex::new(Progress {
            audit_time,
            slowest,
            ..Progress::default()
        });
        Ok(Self {
            judge,
            subject,
            original,
            usual,
            quick,
            whole_exhaustive,
            warm_time,
            cold_time,
            progress,
        })
    }

    /// What `code` rests on, given that it is the original or has passed an audit.
    pub fn evidence(&self, code: &[u8]) -> Evidence {
        let confirmed = self.progress().confirmed.clone();
        confirmed
            .filter(|(confirmed, _)| confirmed == code)
            .map_or_else(|| self.audited(), |(_, evidence)| evidence)
    }

    fn audited(&self) -> Evidence {
        Evidence {
            published: self.usual.published(),
            generated: self.usual.generated,
            exhaustive_total: self.exhaustive_total(),
            ..Evidence::default()
        }
    }

    fn progress(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `--cases 0` asks for the published cases alone, unless `--exhaustive` is given too.
    fn exhaustive_total(&self) -> u64 {
        let reference = self.usual.jury.task.built_in;
        reference
            .filter(|_| self.usual.generated > 0 || self.whole_exhaustive)
            .map_or(0, |reference| reference.exhaustive_len())
    }

    fn fresh_total(&self) -> u64 {
        self.usual.generated
            * if self.usual.jury.task.built_in.is_some() {
                FRESH_FACTOR
            } else {
                1
            }
    }

    /// How many cases passed; or `None`, and the one that failed is learnt.
    fn sweep(&self, prepared: &Prepared, sweep: Sweep) -> Result<Option<u64>> {
        loop {
            // Generous, since a false alarm here undoes good edits.
            let slowest = self.progress().slowest;
            let limit = Duration::from_secs(1) + (slowest + self.cold_time) * 20;
            let time = match sweep.run(self.judge, prepared, limit)? {
                Ok(passed) => return Ok(Some(passed)),
                Err(case) => self.learn(case)?,
            };
            self.progress().slowest = slowest.max(time);
            // If the original is slow on this case too, the limit may have been at fault.
            if time * 5 < limit {
                return Ok(None);
            }
        }
    }

    /// Gives the time that the original takes on it.
    fn learn(&self, case: Case) -> Result<Duration> {
        let mut tester = Tester::new(self.judge, self.original);
        let warm = tester.warm(&case)?.filter(|trial| trial.is_accepted());
        let trial = warm.map_or_else(|| tester.cold(&case), Ok)?;
        if !trial.is_accepted() {
            let why = trial.message.unwrap_or_default();
            return Err(
                WrongOriginal(format!("{} on {}: {why}", trial.verdict, case.origin)).into(),
            );
        }
        self.quick.learn(case, trial.outcome.time);
        Ok(trial.outcome.time)
    }

    /// `None` if a case fails.
    fn gather_evidence(&self, prepared: &Prepared, until: Instant) -> Result<Option<Evidence>> {
        let seed = RandomState::new().hash_one(0) % 1_000_000_000;
        let suite = Suite::new(
            self.judge,
            &self.usual.jury.task,
            seed,
            self.fresh_total(),
            self.exhaustive_total() > 0,
        )?;
        let (fresh_start, fresh_end) = (suite.published(), suite.published() + suite.generated);
        let cold_end = fresh_start + self.usual.generated.min(suite.generated);
        let needed = self
            .warm_time
            .mul_f64(suite.exhaustive as f64 / self.judge.jobs as f64);
        let (cold_share, warm_share) = match suite.exhaustive {
            0 => (0.3, 1.0),
            // Finishing the exhaustive cases is worth more than further fresh ones.
            _ if Instant::now() + needed < until => (0.04, 0.04),
            _ => (0.1, 0.2),
        };
        // Each part takes a share of the time that is left, and hands on what it does not need.
        let parts = [
            (0..fresh_start, true, 0.3),
            (fresh_start..cold_end, true, cold_share),
            (cold_end..fresh_end, false, warm_share),
            (fresh_end..suite.len(), false, 1.0),
        ];
        let mut passed = Vec::new();
        for (cases, cold, share) in parts {
            let now = Instant::now();
            let stop = match self.whole_exhaustive && cases.start == fresh_end {
                true => Stop::WhenInterrupted,
                false => Stop::At(now + until.saturating_duration_since(now).mul_f64(share)),
            };
            match self.sweep(prepared, Sweep::new(&suite, cases, cold, stop))? {
                Some(count) => passed.push(count),
                None => return Ok(None),
            }
        }
        Ok(Some(Evidence {
            fresh_seed: (suite.generated > 0).then_some(seed),
            fresh: passed[1] + passed[2],
            cold: passed[0] + passed[1],
            exhaustive: passed[3],
            ..self.audited()
        }))
    }
}

impl Oracle for Judged<'_> {
    fn score(&self, code: &[u8]) -> Option<usize> {
        Some(self.subject.with(code).size().ok()?.score)
    }

    fn accepts(&self, code: &[u8]) -> Result<bool> {
        self.quick.accepts(&self.subject.with(code))
    }

    fn spot_check(&self, code: &[u8], until: Instant) -> Result<bool> {
        let Ok(prepared) = Prepared::new(self.judge, &self.subject.with(code))? else {
            return Ok(false);
        };
        let (start, suite, first_turn) = (Instant::now(), &*self.usual, self.progress().checked);
        let sweep = Sweep {
            first_turn,
            ..Sweep::new(suite, 0..suite.len(), false, Stop::At(until))
        };
        let passed = self.sweep(&prepared, sweep)?;
        if let Some(count) = passed.filter(|&count| count > 0) {
            let mut progress = self.progress();
            progress.checked += count;
            progress.audit_time = start.elapsed().mul_f64(suite.len() as f64 / count as f64);
        }
        Ok(passed.is_some())
    }

    fn audit(&self, code: &[u8]) -> Result<bool> {
        let (start, suite) = (Instant::now(), &*self.usual);
        let Ok(prepared) = Prepared::new(self.judge, &self.subject.with(code))? else {
            return Ok(false);
        };
        for (cases, cold) in [
            (0..suite.len(), false),
            (0..suite.published().min(COLD_IN_AN_AUDIT), true),
        ] {
            if self
                .sweep(&prepared, Sweep::new(suite, cases, cold, Stop::Never))?
                .is_none()
            {
                return Ok(false);
            }
        }
        self.progress().audit_time = start.elapsed();
        Ok(true)
    }

    fn confirm(&self, code: &[u8], until: Instant) -> Result<bool> {
        let Ok(prepared) = Prepared::new(self.judge, &self.subject.with(code))? else {
            return Ok(false);
        };
        let confirmed = self
            .gather_evidence(&prepared, until)?
            .map(|evidence| (code.to_vec(), evidence));
        let passed = confirmed.is_some();
        self.progress().confirmed = confirmed;
        Ok(passed)
    }

    fn reserve(&self, budget: Duration) -> Duration {
        let share =
            |time: Duration, cases: u64| time.mul_f64(cases as f64 / self.judge.jobs as f64);
        let everything = share(self.warm_time, self.fresh_total() + self.exhaustive_total())
            + share(self.cold_time, self.usual.len());
        (everything.min(budget / 4) + self.progress().audit_time).min(budget / 2)
    }

    fn jobs(&self) -> usize {
        self.judge.jobs
    }

    fn interrupted(&self) -> bool {
        sandbox::interrupted()
    }
}
