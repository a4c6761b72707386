//! Runs a submission over a suite on every free job, and finds the first failure whatever the timing.

use std::collections::{HashMap, HashSet};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::Result;

use super::pool::Spare;
use super::suite::{Case, Suite};
use super::tester::{Prepared, Tester, Trial};
use super::{Judge, lock};
use crate::sandbox::Seat;

/// A bare folder is often thousands of generated cases, so only its first few also run cold.
const COLD_CASES_OF_A_BARE_FOLDER: u64 = 4;
/// With no more cases than this, starting a warm server costs more than it saves.
const FEW_CASES: u64 = 8;

pub struct Miss {
    /// The number of cases up to and including this one.
    pub cases: u64,
    pub case: Case,
    pub trial: Trial,
}

#[derive(Default)]
pub struct Findings {
    /// The first miss of each group, and under `None` of the cases in no group.
    pub misses: HashMap<Option<usize>, Miss>,
    pub groups_tried: HashSet<usize>,
    /// A case failed warm but passed cold, so no warm result can be trusted.
    disagreement: bool,
    fault: Option<anyhow::Error>,
}

impl Findings {
    /// Keeps the miss if it is the earliest of its group.
    pub fn add(&mut self, miss: Miss) {
        if !self.is_settled(miss.case.group, miss.cases) {
            self.misses.insert(miss.case.group, miss);
        }
    }

    fn is_settled(&self, group: Option<usize>, cases: u64) -> bool {
        self.misses
            .get(&group)
            .is_some_and(|miss| miss.cases <= cases)
    }
}

pub struct Sweep<'a> {
    pub judge: &'a Judge<'a>,
    pub prepared: &'a Prepared,
    pub suite: &'a Suite,
    pub spare: &'a Spare,
    pub on_case: &'a (dyn Fn() + Sync),
}

struct Pass {
    warm: bool,
    next: AtomicU64,
    findings: Mutex<Findings>,
}

impl Sweep<'_> {
    /// Also says whether warm and cold runs disagreed. `earlier` is a miss that is already known.
    pub fn run(&self, tester: &mut Tester, earlier: Option<Miss>) -> Result<(Findings, bool)> {
        let mut warm = self.suite.len() > FEW_CASES.max(self.cold_cases());
        let (mut earlier, mut disagreed) = (earlier, false);
        loop {
            let mut findings = Findings::default();
            findings
                .misses
                .extend(earlier.map(|miss| (miss.case.group, miss)));
            let pass = Pass {
                warm,
                next: AtomicU64::new(0),
                findings: Mutex::new(findings),
            };
            std::thread::scope(|scope| {
                self.work(&pass, tester, || {
                    while pass.next.load(Relaxed) + 1 < self.suite.len() && self.spare.take() {
                        scope.spawn(|| {
                            self.work(&pass, &mut Tester::new(self.judge, self.prepared), || {});
                            self.spare.give_back();
                        });
                    }
                });
            });
            let mut findings = std::mem::take(&mut *lock(&pass.findings));
            match findings.fault.take() {
                Some(fault) => return Err(fault),
                None if !findings.disagreement => return Ok((findings, disagreed)),
                None => earlier = findings.misses.into_values().min_by_key(|miss| miss.cases),
            }
            (warm, disagreed) = (false, true);
        }
    }

    fn cold_cases(&self) -> u64 {
        let most = if self.suite.jury.task.is_bare() {
            COLD_CASES_OF_A_BARE_FOLDER
        } else {
            u64::MAX
        };
        self.suite.published().min(most)
    }

    fn work(&self, pass: &Pass, tester: &mut Tester, mut recruit: impl FnMut()) {
        let groups = self.suite.jury.task.spec.groups.len();
        let _seat = Seat::take(self.judge.jobs);
        loop {
            let index = pass.next.fetch_add(1, Relaxed);
            {
                let findings = lock(&pass.findings);
                let settled = |group| findings.is_settled(group, index + 1);
                let all_settled = if groups == 0 {
                    settled(None)
                } else {
                    (0..groups).map(Some).all(settled)
                };
                if index >= self.suite.len()
                    || all_settled
                    || findings.disagreement
                    || findings.fault.is_some()
                {
                    return;
                }
            }
            recruit();
            if let Err(fault) = self.try_case(pass, tester, index) {
                lock(&pass.findings).fault.get_or_insert(fault);
            }
            (self.on_case)();
        }
    }

    fn try_case(&self, pass: &Pass, tester: &mut Tester, index: u64) -> Result<()> {
        let case = self.suite.case(index)?;
        {
            let mut findings = lock(&pass.findings);
            findings.groups_tried.extend(case.group);
            if findings.is_settled(case.group, index + 1) {
                return Ok(());
            }
        }
        let cold = (!pass.warm || index < self.cold_cases())
            .then(|| tester.cold(&case))
            .transpose()?;
        let warm = if pass.warm && cold.as_ref().is_none_or(Trial::is_accepted) {
            tester.warm(&case)?
        } else {
            None
        };
        let cold = match (cold, &warm) {
            (Some(cold), _) => cold,
            (None, Some(warm)) if warm.is_accepted() => return Ok(()),
            (None, _) => tester.cold(&case)?,
        };
        let mut findings = lock(&pass.findings);
        if !cold.is_accepted() {
            findings.add(Miss {
                cases: index + 1,
                case,
                trial: cold,
            });
        } else if warm.is_some_and(|warm| !warm.is_accepted()) {
            findings.disagreement = true;
        }
        Ok(())
    }
}
