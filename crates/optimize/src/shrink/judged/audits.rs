//! The four depths at which a candidate is judged.

use std::hash::{BuildHasher, RandomState};
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use anyhow::Result;
use serde::Serialize;

use super::host::Host;
use super::observe::observe;
use super::quick::Quick;
use super::sample::Sample;
use super::subject::Subject;
use crate::shrink::oracle::{Hearer, Observer, Oracle};
use golf_engine::case::Case;
use golf_engine::policy::Care;
use golf_engine::suite::Suite;
use golf_engine::sweep::{Order, Sweep};
use golf_engine::tester::Tester;
use golf_engine::{Judge, misses};
use golf_model::shared::lock;
use golf_model::task::InputKind;
use golf_sandbox::CancelToken;

/// So many cases are run even when the time is up.
const AT_LEAST: u64 = 20;
/// An audit also runs this many published cases cold, as `verify` does.
const COLD_IN_AN_AUDIT: u64 = 8;
/// A generator that costs next to nothing supplies this many times the usual cases.
const FRESH_FACTOR: u64 = 20;
/// With no generator, fewer published cases than this could be fitted.
const FEW_CASES: u64 = 100;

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

pub(crate) struct Audits<'a> {
    judge: &'a Judge,
    subject: &'a Subject<'a>,
    original: &'a Tester,
    usual: Arc<Suite>,
    stop: &'a CancelToken,
    quick: Quick<'a>,
    /// Whether to try every exhaustive case, however long it takes.
    whole_exhaustive: bool,
    exhaustive_total: u64,
    /// What one case takes the original, warm where it can be, and cold.
    warm_time: Duration,
    cold_time: Duration,
    progress: Mutex<Progress>,
}

#[derive(Default)]
struct Progress {
    audit_time: Duration,
    /// What the last accepted candidate took to build and try.
    look_time: Duration,
    /// The longest that the original is known to take on a case.
    slowest: Duration,
    /// How many of the usual cases the spot checks have been through, so that the next goes on from there.
    checked: u64,
    confirmed: Option<(Vec<u8>, Evidence)>,
    /// The last source that was built, which the next check is likely to want.
    built: Option<(Vec<u8>, Tester)>,
}

impl<'a> Audits<'a> {
    pub(crate) fn new(
        judge: &'a Judge,
        subject: &'a Subject<'a>,
        original: &'a Tester,
        whole_exhaustive: bool,
        stop: &'a CancelToken,
    ) -> Result<Self> {
        let usual = judge.suite(&subject.original.task, Some(&subject.original.language))?;
        // `--cases 0` asks for the published cases alone, unless `--exhaustive` is given too.
        let exhaustive_total = match usual.generated > 0 || whole_exhaustive {
            true => usual.reference.exhaustive_len()?,
            false => 0,
        };
        let mut tester = original.clone();
        let cold_time = tester.test(&usual.case(0)?, Care::Cold)?.outcome.time;
        let sample = Sample::take(&mut tester, &usual)?;
        let (warm_time, slowest) = (sample.mean, sample.slowest);
        let quick = Quick::new(
            judge,
            cold_time,
            Host::of(judge, subject, original, &usual.case(0)?)?,
        );
        sample
            .affordable()
            .for_each(|(case, time)| quick.learn(case, time));
        let audit_time =
            warm_time.mul_f64(usual.len() as f64 / rayon::current_num_threads() as f64);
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
            stop,
            quick,
            whole_exhaustive,
            exhaustive_total,
            warm_time,
            cold_time,
            progress,
        })
    }

    /// What `code` rests on, given that it is the original or has passed an audit.
    pub(crate) fn evidence(&self, code: &[u8]) -> Evidence {
        let confirmed = self.progress().confirmed.clone();
        confirmed
            .filter(|(confirmed, _)| confirmed == code)
            .map_or_else(|| self.audited(), |(_, evidence)| evidence)
    }

    fn audited(&self) -> Evidence {
        Evidence {
            published: self.usual.published(),
            generated: self.usual.generated,
            exhaustive_total: self.exhaustive_total,
            ..Evidence::default()
        }
    }

    fn progress(&self) -> MutexGuard<'_, Progress> {
        lock(&self.progress)
    }

    fn built(&self, code: &[u8]) -> Result<Option<Tester>> {
        let kept = self.progress().built.take().filter(|it| it.0 == code);
        let built = match kept {
            Some((_, built)) => Some(built),
            None => self.judge.tester(&self.subject.with(code))?.ok(),
        };
        self.progress().built = built.clone().map(|it| (code.to_vec(), it));
        Ok(built)
    }

    fn fresh_total(&self) -> u64 {
        self.usual.generated
            * if self.usual.reference.is_instant() {
                FRESH_FACTOR
            } else {
                1
            }
    }

    /// The time for a case. It is generous, since a false alarm undoes good edits.
    fn patience(&self) -> Duration {
        Duration::from_secs(1) + (self.progress().slowest + self.cold_time) * 20
    }

    /// How many cases passed; or `None`, and the one that failed is learnt.
    fn sweep(
        &self,
        built: &Tester,
        suite: &Suite,
        sweep: Sweep,
        care: Care,
    ) -> Result<Option<u64>> {
        loop {
            let limit = self.patience();
            let slowest = self.progress().slowest;
            let swept = sweep.run(
                &self.judge.host.pool,
                &built.hurried(limit),
                |tester, index| {
                    let case = suite.case(index)?;
                    Ok((!tester.test(&case, care)?.is_accepted()).then_some(case))
                },
            )?;
            let Some(case) = swept.found else {
                return Ok(Some(swept.passed));
            };
            let time = self.learn(case)?;
            self.progress().slowest = slowest.max(time);
            // If the original is slow on this case too, the limit may have been at fault.
            if time * 5 < limit {
                return Ok(None);
            }
        }
    }

    /// Gives the time that the original takes on it.
    fn learn(&self, case: Case) -> Result<Duration> {
        let trial = self.original.clone().test(&case, Care::Usual)?;
        if !trial.is_accepted() {
            let why = trial.message.unwrap_or_default();
            return Err(
                WrongOriginal(format!("{} on {}: {why}", trial.verdict, case.origin)).into(),
            );
        }
        self.quick.learn(case, trial.outcome.undisturbed);
        Ok(trial.outcome.time)
    }

    /// `None` if a case fails.
    fn gather_evidence(&self, built: &Tester, until: Instant) -> Result<Option<Evidence>> {
        let seed = RandomState::new().hash_one(0) % 1_000_000_000;
        let (task, reference) = (&self.usual.task, self.usual.reference.clone());
        let suite = Suite::new(
            task,
            reference,
            seed,
            self.fresh_total(),
            self.exhaustive_total > 0,
        )?;
        let (fresh_start, fresh_end) = (suite.published(), suite.published() + suite.generated);
        let cold_end = fresh_start + self.usual.generated.min(suite.generated);
        let needed = self
            .warm_time
            .mul_f64(suite.exhaustive as f64 / rayon::current_num_threads() as f64);
        let (cold_share, warm_share) = match suite.exhaustive {
            0 => (0.3, 1.0),
            // Finishing the exhaustive cases is worth more than further fresh ones.
            _ if Instant::now() + needed < until => (0.04, 0.04),
            _ => (0.1, 0.2),
        };
        // Each part takes a share of the time that is left, and hands on what it does not need.
        let parts = [
            (0..fresh_start, Care::Cold, 0.3),
            (fresh_start..cold_end, Care::Cold, cold_share),
            (cold_end..fresh_end, Care::Usual, warm_share),
            (fresh_end..suite.len(), Care::Usual, 1.0),
        ];
        let mut passed = Vec::new();
        for (cases, care, share) in parts {
            let now = Instant::now();
            let end = now + until.saturating_duration_since(now).mul_f64(share);
            let is_whole = self.whole_exhaustive && cases.start == fresh_end;
            let stop = |turn| self.interrupted() || !is_whole && is_late(turn, end);
            match self.sweep(built, &suite, spread(cases, 0, &stop), care)? {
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

fn spread(
    indexes: Range<u64>,
    skipped: u64,
    is_cancelled: &(dyn Fn(u64) -> bool + Sync),
) -> Sweep<'_> {
    Sweep {
        indexes,
        order: Order::Spread { skipped },
        is_cancelled,
    }
}

fn is_late(turn: u64, end: Instant) -> bool {
    turn >= AT_LEAST && Instant::now() >= end
}

impl Oracle for Audits<'_> {
    fn score(&self, code: &[u8]) -> Option<usize> {
        let size = self.subject.with(code).counting().size().ok()?;
        Some(self.subject.by.of(&size))
    }

    fn accepts(&self, code: &[u8]) -> Result<bool> {
        let start = Instant::now();
        let is_accepted = self
            .quick
            .accepts(&self.subject.with(code), &|| self.built(code))?;
        if is_accepted {
            self.progress().look_time = start.elapsed();
        }
        Ok(is_accepted)
    }

    fn spot_check(&self, code: &[u8], until: Instant) -> Result<bool> {
        let Some(built) = self.built(code)? else {
            return Ok(false);
        };
        let (start, suite, first_turn) = (Instant::now(), &*self.usual, self.progress().checked);
        let stop = |turn| self.interrupted() || is_late(turn, until);
        let passed = self.sweep(
            &built,
            suite,
            spread(0..suite.len(), first_turn, &stop),
            Care::Usual,
        )?;
        if let Some(count) = passed.filter(|&count| count > 0) {
            let mut progress = self.progress();
            progress.checked += count;
            progress.audit_time = start.elapsed().mul_f64(suite.len() as f64 / count as f64);
        }
        Ok(passed.is_some())
    }

    fn audit(&self, code: &[u8]) -> Result<bool> {
        let (start, suite) = (Instant::now(), &*self.usual);
        let Some(built) = self.built(code)? else {
            return Ok(false);
        };
        let passes = |cases, care| -> Result<bool> {
            Ok(self
                .sweep(&built, suite, spread(cases, 0, &|_| false), care)?
                .is_some())
        };
        // Only a sweep as `verify` makes it finds a function that one case spoils for another. It is quicker too.
        let takes_batches = built.assessor.convention.takes_batches;
        if takes_batches
            && let Some(miss) = misses::find(
                &self.judge.host.pool,
                &built.hurried(self.patience()),
                suite,
                None,
                false,
                &|_| {},
            )?
            .misses
            .pop()
        {
            self.learn(miss.case)?;
            return Ok(false);
        }
        let passed = (takes_batches || passes(0..suite.len(), Care::Usual)?)
            && passes(0..suite.published().min(COLD_IN_AN_AUDIT), Care::Cold)?;
        if passed {
            self.progress().audit_time = start.elapsed();
        }
        Ok(passed)
    }

    fn confirm(&self, code: &[u8], until: Instant) -> Result<bool> {
        let Some(built) = self.built(code)? else {
            return Ok(false);
        };
        let confirmed = self
            .gather_evidence(&built, until)?
            .map(|evidence| (code.to_vec(), evidence));
        let passed = confirmed.is_some();
        self.progress().confirmed = confirmed;
        Ok(passed)
    }

    fn reserve(&self, budget: Duration) -> Duration {
        let share = |time: Duration, cases: u64| {
            time.mul_f64(cases as f64 / rayon::current_num_threads() as f64)
        };
        let everything = share(self.warm_time, self.fresh_total() + self.exhaustive_total)
            + share(self.cold_time, self.usual.len());
        // The last candidate has to finish, the audit builds the result again, and either may be slow.
        let progress = self.progress();
        (everything.min(budget / 4) + progress.audit_time + progress.look_time * 3).min(budget / 2)
    }

    fn look_time(&self) -> Duration {
        self.progress().look_time
    }

    fn jobs(&self) -> usize {
        rayon::current_num_threads()
    }

    fn interrupted(&self) -> bool {
        self.stop.is_cancelled()
    }

    fn is_thorough(&self) -> bool {
        self.usual.generated + self.exhaustive_total > 0
            || self.usual.published() >= FEW_CASES
            || self.usual.task.spec.input == InputKind::None
    }

    fn observer(&self) -> Option<&dyn Observer> {
        Some(self)
    }
}

impl Observer for Audits<'_> {
    fn language(&self) -> &str {
        &self.subject.original.language.name
    }

    fn observe(
        &self,
        prelude: &str,
        code: &[u8],
        effort: Duration,
        hear: &mut Hearer,
    ) -> Result<bool> {
        let mut entry = self.subject.with(code);
        entry
            .submission
            .settings
            .header
            .get_or_insert_default()
            .insert_str(0, prelude);
        let Ok(built) = self.judge.tester(&entry)? else {
            return Ok(false);
        };
        let (all, order) = (0..self.usual.len(), Order::Spread { skipped: 0 });
        let usual = all
            .clone()
            .map(|turn| self.usual.case(order.index(turn, &all)));
        let learnt = self
            .quick
            .cases()
            .into_iter()
            .map(|case| Ok(Case::clone(&case)));
        let limit = Duration::from_secs(1) + self.cold_time * 2;
        observe(
            built.hurried(limit),
            learnt.chain(usual),
            effort,
            self.stop,
            hear,
        )
    }
}
