//! The inferred cases on which a rewrite must behave like its original.

use std::time::{Duration, Instant};

use anyhow::Result;

use golf_engine::Judge;
use golf_engine::entry::Entry;
use golf_engine::inference::{Effort, InferredCases, Scope};

/// Returns a judge that also has cases inferred for `original`, with its outputs as the right ones. Returns `None` if
/// the task generates cases itself, or if the user asked for the published ones alone.
pub(crate) fn judge_for(
    judge: &Judge,
    original: &Entry,
    rewrite: &[u8],
    effort: Effort,
) -> Result<Option<Judge>> {
    let suite = judge.planned_suite(&original.task, Some(&original.language))?;
    if suite.generated > 0 || judge.options.cases == Some(0) {
        return Ok(None);
    }
    // A rewrite shows no case, so it may learn from the secret ones too.
    let judge = judge.for_search(judge.options.clone());
    let mut cases = InferredCases::trusting(&judge, original)?;
    if cases.has_few_examples() {
        let until = Instant::now() + effort.time;
        let likely = Effort {
            inputs: effort.inputs * 2 / 3,
            time: effort.time * 2 / 3,
            ..effort
        };
        cases.extend(&judge, Scope::Likely, rewrite, likely)?;
        // Where the examples are all small, there are few likely inputs, and most of the effort is left.
        let rest = Effort {
            inputs: effort.inputs.saturating_sub(cases.count()),
            time: until
                .saturating_duration_since(Instant::now())
                .max(effort.time / 3),
            ..effort
        };
        cases.extend(&judge, Scope::Possible, rewrite, rest)?;
    } else {
        cases.extend(&judge, Scope::Likely, rewrite, effort)?;
    }
    Ok(Some(cases.into_judge(&judge, judge.options.clone())))
}

/// The usual number of inputs, or as many as the original gets through in `time`.
pub(crate) fn usual_effort(judge: &Judge, original: &Entry, time: Duration) -> Effort {
    let inputs = judge.generated_cases(&original.task, Some(&original.language)) * 3 / 2;
    Effort {
        inputs,
        time,
        seed: judge.options.seed,
    }
}
