//! Tests the search with a fake oracle that runs no programs.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::{SearchResult, SearchSettings, ShrinkEvent, StopReason, shrink};
use crate::shrink::dialect::Dialect;
use crate::shrink::oracle::Oracle;

const SOURCE: &str = "# A comment.\nunused = 5\nprint( 11 )\nprint( 22 )\n";

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
enum Depth {
    Filter,
    Verify,
    Confirm,
}

const DEPTHS: [Depth; 3] = [Depth::Filter, Depth::Verify, Depth::Confirm];

/// Each case is a text that the source must contain, and the first check that tries it.
#[derive(Default)]
struct FakeOracle {
    cases: Mutex<Vec<(&'static str, Depth)>>,
    /// If this is not empty, only these sources pass.
    only: &'static [&'static str],
    is_thorough: bool,
    breaks_at: Option<Depth>,
    interrupt_after: Option<usize>,
    filter_runs: AtomicUsize,
}

impl FakeOracle {
    fn needing(cases: &[(&'static str, Depth)]) -> FakeOracle {
        FakeOracle {
            cases: cases.to_vec().into(),
            ..FakeOracle::default()
        }
    }

    fn check(&self, source: &[u8], depth: Depth) -> Result<bool> {
        ensure!(self.breaks_at != Some(depth), "the disk is full");
        let (source, mut cases) = (String::from_utf8_lossy(source), self.cases.lock().unwrap());
        if !self.only.is_empty() {
            return Ok(self.only.contains(&&*source));
        }
        let failed = cases
            .iter_mut()
            .find(|(text, from)| *from <= depth && !source.contains(text));
        Ok(failed.map(|(_, from)| *from = Depth::Filter).is_none())
    }

    /// Returns the result, and how often the search went back.
    fn search(&self, source: &str, budget: Duration) -> Result<(SearchResult, usize)> {
        let settings = SearchSettings {
            dialect: Dialect::Python,
            rules: Vec::new(),
            reserved: Vec::new(),
            budget,
        };
        let undone = AtomicUsize::new(0);
        let report = |event| {
            undone.fetch_add(matches!(event, ShrinkEvent::Undone { .. }).into(), SeqCst);
        };
        let score = self.score(source.as_bytes()).unwrap();
        let outcome = shrink(source.as_bytes(), score, self, &settings, &report)?;
        Ok((outcome, undone.into_inner()))
    }
}

impl Oracle for FakeOracle {
    /// Imitates a code page in which `;` is expensive, so that fewer bytes can give a worse score.
    fn score(&self, source: &[u8]) -> Option<usize> {
        Some(source.len() + 9 * source.iter().filter(|&&byte| byte == b';').count())
    }

    fn passes_filter(&self, source: &[u8]) -> Result<bool> {
        self.filter_runs.fetch_add(1, SeqCst);
        self.check(source, Depth::Filter)
    }

    fn verify(&self, source: &[u8]) -> Result<bool> {
        self.check(source, Depth::Verify)
    }

    fn confirm(&self, source: &[u8], _: Instant) -> Result<bool> {
        self.check(source, Depth::Confirm)
    }

    fn reserve(&self, _: Duration) -> Duration {
        Duration::ZERO
    }

    fn is_thorough(&self) -> bool {
        self.is_thorough
    }

    fn jobs(&self) -> usize {
        1
    }

    fn interrupted(&self) -> bool {
        self.interrupt_after
            .is_some_and(|limit| self.filter_runs.load(SeqCst) >= limit)
    }
}

const LARGE_BUDGET: Duration = Duration::from_secs(1_000_000);

fn text(outcome: &SearchResult) -> &str {
    str::from_utf8(&outcome.source).unwrap()
}

#[test]
fn drops_all_that_the_oracle_does_not_need() {
    let oracle = FakeOracle::needing(&[("print(11)", Depth::Filter)]);
    let (outcome, undone) = oracle.search(SOURCE, LARGE_BUDGET).unwrap();
    assert_eq!(text(&outcome), "print(11)");
    assert_eq!((outcome.ending, undone), (StopReason::Exhausted, 0));
    assert_eq!(outcome.tried, oracle.filter_runs.into_inner());
}

#[test]
fn gives_back_the_original_when_all_else_is_rejected_at_any_depth() {
    for depth in DEPTHS {
        let oracle = FakeOracle::needing(&[(SOURCE, depth)]);
        assert_eq!(
            text(&oracle.search(SOURCE, LARGE_BUDGET).unwrap().0),
            SOURCE
        );
    }
}

#[test]
fn never_gives_a_worse_score() {
    let source = "if a:\n b\n c";
    let oracle = FakeOracle::needing(&["if a:", "b", "c"].map(|text| (text, Depth::Filter)));
    for budget in [Duration::ZERO, LARGE_BUDGET] {
        let (outcome, _) = oracle.search(source, budget).unwrap();
        assert!(oracle.score(&outcome.source) <= Some(source.len()));
        assert!(oracle.verify(&outcome.source).unwrap());
    }
}

#[test]
fn goes_back_when_a_later_check_fails_and_redoes_the_good_edits() {
    for depth in [Depth::Verify, Depth::Confirm] {
        let oracle = FakeOracle::needing(&[("print(11)", Depth::Filter), ("print(22)", depth)]);
        let (outcome, undone) = oracle.search(SOURCE, LARGE_BUDGET).unwrap();
        assert_eq!(text(&outcome), "print(11)print(22)", "{depth:?}");
        assert_eq!(undone, 1, "{depth:?}");
    }
}

#[test]
fn without_time_only_comments_and_layout_go() {
    let (outcome, _) = FakeOracle::default()
        .search(SOURCE, Duration::ZERO)
        .unwrap();
    assert_eq!(text(&outcome), "unused=5\nprint(11)\nprint(22)");
    assert_eq!(outcome.ending, StopReason::OutOfTime);
}

#[test]
fn an_interrupt_at_any_point_gives_a_verified_source() {
    for limit in 1..12 {
        let oracle = FakeOracle {
            interrupt_after: Some(limit),
            breaks_at: Some(Depth::Confirm),
            ..FakeOracle::needing(&[("print(11)", Depth::Filter), ("22", Depth::Verify)])
        };
        let (outcome, _) = oracle.search(SOURCE, LARGE_BUDGET).unwrap();
        assert_eq!(
            (outcome.ending, outcome.tried),
            (StopReason::Interrupted, limit)
        );
        assert!(outcome.source.len() < SOURCE.len());
        assert!(oracle.verify(&outcome.source).unwrap());
    }
}

#[test]
fn a_fault_at_any_depth_is_an_error() {
    for depth in DEPTHS {
        let oracle = FakeOracle {
            breaks_at: Some(depth),
            ..FakeOracle::needing(&[("print(11)", Depth::Filter)])
        };
        let error = oracle.search(SOURCE, LARGE_BUDGET).err().expect("a fault");
        assert_eq!(error.to_string(), "the disk is full");
    }
}

#[test]
fn goes_further_than_one_edit_only_where_the_cases_are_thorough() {
    let by_steps = &["f(a%7+1,2)", "f(a%8+1,2)", "f(a%8+1,3)", "f(a%8,3)"];
    let by_a_pair = &["f(a-1>5)", "f(a>7)"];
    for only in [&by_steps[..], by_a_pair] {
        for (is_thorough, expected) in [(false, only[0]), (true, only[only.len() - 1])] {
            let oracle = FakeOracle {
                only,
                is_thorough,
                ..FakeOracle::default()
            };
            let (outcome, _) = oracle.search(only[0], Duration::from_secs(3600)).unwrap();
            assert_eq!(String::from_utf8_lossy(&outcome.source), expected);
        }
    }
}
