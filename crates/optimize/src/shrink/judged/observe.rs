//! Runs a program that has probes in it, and hands on what they say.

use std::time::Duration;

use anyhow::Result;

use crate::shrink::oracle::Hearer;
use golf_engine::case::Case;
use golf_engine::policy::Care;
use golf_engine::tester::Tester;
use golf_sandbox::{CancelToken, STDERR_KEPT};

/// So many cases are watched even when the time is up.
const AT_LEAST: usize = 8;
/// What a case costs the judge, however quick the program is.
const OVERHEAD: Duration = Duration::from_millis(2);

/// Says whether the first cases were accepted, and all were heard out. `effort` is in the program's own time,
/// which a busy machine does not stretch.
pub(crate) fn observe(
    mut tester: Tester,
    cases: impl Iterator<Item = Result<Case>>,
    mut effort: Duration,
    stop: &CancelToken,
    hear: &mut Hearer,
) -> Result<bool> {
    for (turn, case) in cases.enumerate() {
        if stop.is_cancelled() || turn >= AT_LEAST && effort.is_zero() {
            break;
        }
        let trial = tester.test(&case?, Care::Hint)?;
        effort = effort.saturating_sub(trial.outcome.undisturbed + OVERHEAD);
        if !trial.is_accepted() {
            // Probes that break a program do so early. This is more likely an edit that will be undone.
            return Ok(turn >= AT_LEAST);
        }
        // Of a long standard error, only the start and the end are kept.
        let said = &trial.outcome.stderr;
        let is_whole = said.len() < 2 * STDERR_KEPT;
        let (start, end) = said.split_at(if is_whole { 0 } else { STDERR_KEPT });
        if !(hear(start, is_whole) && hear(end, is_whole)) {
            return Ok(false);
        }
    }
    Ok(true)
}
