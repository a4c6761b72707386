//! The one rule for warm and cold runs: a warm run saves time, and only a cold one can reject.

use anyhow::Result;

use golf_runner::Executor;
use golf_runner::language::convention::Call;
use golf_sandbox::Outcome;

/// How much a result has to bear.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Care {
    /// A warm result is taken as it is, for a search that confirms what it finds.
    Hint,
    /// A warm pass is taken, and a warm failure is run again cold.
    Usual,
    /// Cold, and then warm too, to learn whether they agree.
    Both,
    Cold,
}

pub struct Attempt<T> {
    pub result: T,
    /// It failed warm and passed cold, so no warm result of this program can be trusted.
    pub warm_differed: bool,
}

/// Runs `call` as `care` asks. `assess` says whether an outcome passes, and what to keep of it.
pub fn attempt<T>(
    executor: &mut dyn Executor,
    call: &Call,
    output_limit: usize,
    care: Care,
    mut assess: impl FnMut(Outcome) -> Result<(bool, T)>,
) -> Result<Attempt<T>> {
    let attempt = |result, warm_differed| {
        Ok(Attempt {
            result,
            warm_differed,
        })
    };
    let mut failed_warm = false;
    if matches!(care, Care::Hint | Care::Usual)
        && let Some(outcome) = executor.warm(call, output_limit)?
    {
        let limits = executor.limits();
        // A cold start could take such a run over the limit.
        let is_close = outcome.time.max(outcome.cpu) > limits.time / 2
            || outcome.peak_memory > limits.memory / 2;
        match assess(outcome)? {
            (true, result) if !is_close => return attempt(result, false),
            (false, result) if care == Care::Hint => return attempt(result, false),
            (passed, _) => failed_warm = !passed,
        }
    }
    let (passed, result) = assess(executor.cold(call, output_limit)?)?;
    if passed
        && care == Care::Both
        && let Some(outcome) = executor.warm(call, output_limit)?
    {
        failed_warm = !assess(outcome)?.0;
    }
    attempt(result, passed && failed_warm)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fake::{Fake, LIMITS, printing};

    /// Whether it passed, whether warm differed, and the runs that it took.
    fn tried(care: Care, warm: Option<Outcome>, cold: &str) -> (bool, bool, String) {
        let cold = printing(cold);
        let mut fake = Fake::new(move |_| cold.clone(), move |_| warm.clone());
        let assess = |outcome: Outcome| Ok((outcome.stdout == b"ok", outcome.stdout == b"ok"));
        let attempt = attempt(&mut fake, &Call::default(), 9, care, assess).unwrap();
        (attempt.result, attempt.warm_differed, fake.runs())
    }

    #[test]
    fn only_a_cold_run_rejects_and_a_disagreement_is_noticed() {
        use Care::*;
        for (care, warm, cold, expected) in [
            (Usual, Some("ok"), "no", (true, false, "w")),
            (Usual, Some("no"), "no", (false, false, "wc")),
            (Usual, Some("no"), "ok", (true, true, "wc")),
            (Usual, None, "ok", (true, false, "c")),
            (Hint, Some("no"), "ok", (false, false, "w")),
            (Hint, None, "no", (false, false, "c")),
            (Both, Some("ok"), "no", (false, false, "c")),
            (Both, Some("ok"), "ok", (true, false, "cw")),
            (Both, Some("no"), "ok", (true, true, "cw")),
            (Cold, Some("no"), "ok", (true, false, "c")),
        ] {
            let (passed, differed, runs) = tried(care, warm.map(printing), cold);
            assert_eq!(
                (passed, differed, &*runs),
                expected,
                "{care:?} {warm:?} {cold}"
            );
        }
    }

    #[test]
    fn a_warm_pass_near_a_limit_is_run_again_cold() {
        let slow = Outcome {
            time: LIMITS.time * 2 / 3,
            ..printing("ok")
        };
        let large = Outcome {
            peak_memory: LIMITS.memory * 2 / 3,
            ..printing("ok")
        };
        for warm in [slow, large] {
            assert_eq!(
                tried(Care::Usual, Some(warm), "no"),
                (false, false, "wc".into())
            );
        }
    }
}
