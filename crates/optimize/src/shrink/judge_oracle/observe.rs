//! Runs an instrumented program, and passes on what its probes write to standard error.

use std::time::Duration;

use anyhow::Result;

use super::filter::scattered_cases;
use super::oracle::JudgeOracle;
use crate::shrink::oracle::{Observer, StderrSink};
use golf_engine::case::Case;
use golf_engine::policy::RunMode;
use golf_sandbox::STDERR_KEPT;

/// This many cases are run even when the time is up.
const MIN_CASES: usize = 8;
/// The judge's own time for a case, however fast the program is.
const OVERHEAD: Duration = Duration::from_millis(2);

impl Observer for JudgeOracle<'_> {
    fn language(&self) -> &str {
        &self.subject.original.language.name
    }

    /// `effort` is measured in the program's own time, so machine load does not change which cases run.
    fn observe(
        &self,
        prelude: &str,
        code: &[u8],
        mut effort: Duration,
        sink: &mut StderrSink,
    ) -> Result<bool> {
        let mut entry = self.subject.with_code(code);
        let header = entry.submission.settings.header.get_or_insert_default();
        header.insert_str(0, prelude);
        let Ok(built) = self.judge.tester(&entry)? else {
            return Ok(false);
        };
        let mut tester = built.with_time_limit(Duration::from_secs(1) + self.filter.cold_time * 2);
        let filter_cases = self.filter.fast_cases();
        let filter_cases = filter_cases.iter().map(|case| Ok(Case::clone(case)));
        for (index, case) in filter_cases.chain(scattered_cases(&self.suite)).enumerate() {
            if self.stop.is_cancelled() || index >= MIN_CASES && effort.is_zero() {
                break;
            }
            let trial = tester.test(&case?, RunMode::WarmOnly)?;
            effort = effort.saturating_sub(trial.outcome.load_adjusted_time + OVERHEAD);
            if !trial.is_accepted() {
                // Probes that break a program do so early. A later failure more likely comes from a wrong edit.
                return Ok(index >= MIN_CASES);
            }
            // The sandbox keeps only the start and the end of a long standard error.
            let stderr = &trial.outcome.stderr;
            let is_complete = stderr.len() < 2 * STDERR_KEPT;
            let (start, end) = stderr.split_at(if is_complete { 0 } else { STDERR_KEPT });
            if !(sink(start, is_complete) && sink(end, is_complete)) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
