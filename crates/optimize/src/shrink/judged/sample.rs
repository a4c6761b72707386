//! Times the original on cases from all over a suite, and picks the first quick cases from them.

use std::time::Duration;

use anyhow::Result;

use golf_engine::case::Case;
use golf_engine::policy::Care;
use golf_engine::suite::Suite;
use golf_engine::sweep::Order;
use golf_engine::tester::Tester;

/// The quick cases are as many as take this long, within these bounds.
const QUICK_TIME: Duration = Duration::from_millis(40);
const MIN_QUICK_CASES: usize = 6;
const MAX_QUICK_CASES: u64 = 60;
/// The first few are taken unless they are this slow, so that noise in their times does not choose among them.
const DEAR: Duration = Duration::from_millis(250);

pub(crate) struct Sample {
    /// Each with its time on a quiet machine.
    cases: Vec<(Case, Duration)>,
    /// By the clock, for planning the budget.
    pub mean: Duration,
    pub slowest: Duration,
}

impl Sample {
    pub(crate) fn take(tester: &mut Tester, suite: &Suite) -> Result<Self> {
        let (mut cases, mut times, mut spent) = (Vec::new(), Vec::new(), Duration::ZERO);
        for turn in 0..suite.len().min(MAX_QUICK_CASES) {
            if cases.len() >= MIN_QUICK_CASES && spent > QUICK_TIME * 5 {
                break;
            }
            let case = suite.case(Order::Spread { skipped: 0 }.index(turn, &(0..suite.len())))?;
            let outcome = tester.test(&case, Care::Hint)?.outcome;
            spent += outcome.undisturbed;
            cases.push((case, outcome.undisturbed));
            times.push(outcome.time);
        }
        Ok(Self {
            mean: mean(&times),
            slowest: times.into_iter().max().unwrap_or_default(),
            cases,
        })
    }

    /// Those that every candidate can afford to meet.
    pub(crate) fn affordable(self) -> impl Iterator<Item = (Case, Duration)> {
        let times: Vec<Duration> = self.cases.iter().map(|(_, time)| *time).collect();
        let (dear, mut spent, mut count) = (mean(&times).max(QUICK_TIME / 10), Duration::ZERO, 0);
        self.cases.into_iter().filter(move |&(_, time)| {
            let is_taken = match count < MIN_QUICK_CASES {
                true => time <= dear.max(DEAR),
                false => time <= dear && spent + time <= QUICK_TIME,
            };
            if is_taken {
                (spent, count) = (spent + time, count + 1);
            }
            is_taken
        })
    }
}

fn mean(times: &[Duration]) -> Duration {
    times.iter().sum::<Duration>() / times.len().max(1) as u32
}
