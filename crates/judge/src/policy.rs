//! Decides between a warm and a cold run. A warm run uses an interpreter that has already started, and a cold run is a
//! fresh process. Only a cold run can reject a program.

use anyhow::Result;

use golf_runner::Executor;
use golf_runner::language::convention::RunInput;
use golf_sandbox::Outcome;

/// Whether a warm result is checked again in a fresh process.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RunMode {
    /// Runs warm and trusts even a failure. This is for a search that confirms its result later.
    WarmOnly,
    /// Runs warm, and runs again cold if that fails or comes close to a limit.
    WarmFirst,
    /// Runs cold and then warm, to learn whether the two agree.
    Both,
    /// Runs only in a fresh process.
    Cold,
}

/// The result of a run under a [`RunMode`].
pub struct Attempt<T> {
    /// What `assess` returned for the run that counts.
    pub result: T,
    /// Whether it failed warm, and was then run cold.
    pub failed_warm: bool,
}

/// Runs `call` in the given mode. `assess` says whether an outcome passes, and what to keep of it.
pub fn attempt<T>(
    executor: &mut dyn Executor,
    call: &RunInput,
    output_limit: usize,
    mode: RunMode,
    assess: impl FnMut(Outcome) -> Result<(bool, T)>,
) -> Result<Attempt<T>> {
    attempt_unless_obsolete(executor, call, output_limit, mode, &|| false, assess)
}

/// Like [`attempt`], but a warm failure is not run again if `is_obsolete` says that the caller will discard it.
pub(crate) fn attempt_unless_obsolete<T>(
    executor: &mut dyn Executor,
    call: &RunInput,
    output_limit: usize,
    mode: RunMode,
    is_obsolete: &dyn Fn() -> bool,
    mut assess: impl FnMut(Outcome) -> Result<(bool, T)>,
) -> Result<Attempt<T>> {
    let attempt = |result, failed_warm| {
        Ok(Attempt {
            result,
            failed_warm,
        })
    };
    let mut failed_warm = false;
    if matches!(mode, RunMode::WarmOnly | RunMode::WarmFirst)
        && let Some(outcome) = executor.run_warm(call, output_limit)?
    {
        let limits = executor.limits();
        // A cold start could take such a run over the limit.
        let is_close = outcome.wall_time.max(outcome.cpu_time) > limits.time / 2
            || outcome.peak_memory > limits.memory / 2;
        match assess(outcome)? {
            (true, result) if !is_close => return attempt(result, false),
            (false, result) if mode == RunMode::WarmOnly || is_obsolete() => {
                return attempt(result, false);
            }
            (passed, _) => failed_warm = !passed,
        }
    }
    let (passed, result) = assess(executor.run_cold(call, output_limit)?)?;
    if passed
        && mode == RunMode::Both
        && let Some(outcome) = executor.run_warm(call, output_limit)?
    {
        failed_warm = !assess(outcome)?.0;
    }
    attempt(result, failed_warm)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fake::{Fake, LIMITS, printing};

    /// Whether it passed, whether warm differed, and the runs that it took.
    fn tried(mode: RunMode, warm: Option<Outcome>, cold: &str) -> (bool, bool, String) {
        let cold = printing(cold);
        let mut fake = Fake::new(move |_| cold.clone(), move |_| warm.clone());
        let assess = |outcome: Outcome| Ok((outcome.stdout == b"ok", outcome.stdout == b"ok"));
        let attempt = attempt(&mut fake, &RunInput::default(), 9, mode, assess).unwrap();
        (
            attempt.result,
            attempt.result && attempt.failed_warm,
            fake.runs(),
        )
    }

    #[test]
    fn only_a_cold_run_rejects_and_a_disagreement_is_noticed() {
        use RunMode::*;
        for (mode, warm, cold, expected) in [
            (WarmFirst, Some("ok"), "no", (true, false, "w")),
            (WarmFirst, Some("no"), "no", (false, false, "wc")),
            (WarmFirst, Some("no"), "ok", (true, true, "wc")),
            (WarmFirst, None, "ok", (true, false, "c")),
            (WarmOnly, Some("no"), "ok", (false, false, "w")),
            (WarmOnly, None, "no", (false, false, "c")),
            (Both, Some("ok"), "no", (false, false, "c")),
            (Both, Some("ok"), "ok", (true, false, "cw")),
            (Both, Some("no"), "ok", (true, true, "cw")),
            (Cold, Some("no"), "ok", (true, false, "c")),
        ] {
            let (passed, differed, runs) = tried(mode, warm.map(printing), cold);
            assert_eq!(
                (passed, differed, &*runs),
                expected,
                "{mode:?} {warm:?} {cold}"
            );
        }
    }

    #[test]
    fn a_warm_pass_near_a_limit_is_run_again_cold() {
        let slow = Outcome {
            wall_time: LIMITS.time * 2 / 3,
            ..printing("ok")
        };
        let large = Outcome {
            peak_memory: LIMITS.memory * 2 / 3,
            ..printing("ok")
        };
        for warm in [slow, large] {
            assert_eq!(
                tried(RunMode::WarmFirst, Some(warm), "no"),
                (false, false, "wc".into())
            );
        }
    }
}
