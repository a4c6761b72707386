//! Scores one candidate convention on the probes, under each output format that it might use.

use std::mem::discriminant;

use anyhow::Result;

use super::echo::is_echo;
use super::probe_runner::{ProbeRunner, is_timeout};
use super::probes::is_yes;
use crate::assess::Assessor;
use crate::case::Case;
use golf_model::convention_parts::{ResultChannel, ResultFormat};
use golf_model::value::Value;
use golf_runner::language::result_reader::ResultReader;
use golf_sandbox::{Ending, Outcome};

/// The best that any of a candidate's outputs looked like. Later variants are better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Plausibility {
    NoAnswer,
    AnyAnswer,
    ExpectedType,
}

/// How well a candidate did under one output format.
pub(super) struct Score {
    pub reading: ResultReader,
    pub passed: usize,
    pub plausibility: Plausibility,
    /// Whether it passed every probe that finished in time.
    pub has_no_failure: bool,
    pub timed_out: bool,
    always_echoes: bool,
    always_silent: bool,
}

/// Returns the score under the best of the `formats`, or `None` if the submission cannot run under this convention.
/// Unless `keep_going` is set, a format is dropped at its first failure.
pub(super) fn score(
    runner: &mut ProbeRunner,
    probes: &[Case],
    mut assessor: Assessor,
    formats: &[ResultFormat],
    keep_going: bool,
) -> Result<Option<Score>> {
    let Some(reading) = assessor.convention.result_reader.clone() else {
        return Ok(None);
    };
    let has_both_answers = probes.iter().any(is_yes) && !probes.iter().all(is_yes);
    // Without both answers, these formats would pass a constant. With one of each, `Fixed` would pass the identity.
    let is_testable = |format: &&ResultFormat| match format {
        _ if formats.len() == 1 => true,
        ResultFormat::Swapped => has_both_answers,
        ResultFormat::Fixed => has_both_answers && probes.len() > 2,
        _ => true,
    };
    let initial = |&format: &ResultFormat| Score {
        reading: reading.with_format(format),
        passed: 0,
        plausibility: Plausibility::NoAnswer,
        has_no_failure: true,
        timed_out: false,
        always_echoes: true,
        always_silent: true,
    };
    let mut scores: Vec<Score> = formats.iter().filter(is_testable).map(initial).collect();
    let is_live = |score: &Score| keep_going || score.has_no_failure;
    let mut is_identity_task = true;
    for case in probes {
        let Some(outcome) = runner.outcome(&assessor, case)? else {
            return Ok(None);
        };
        let is_unfinished = is_timeout(&outcome) && !assessor.convention.prints_endlessly();
        let adapted = assessor.adapt_case(case)?.unwrap_or_else(|| case.clone());
        let expected = adapted.result().ok();
        let values = assessor.reference.values(&adapted.input)?;
        is_identity_task &= values.iter().any(|(_, it)| Some(it) == expected.as_ref());
        for score in scores.iter_mut().filter(|score| is_live(score)) {
            score.timed_out |= is_timeout(&outcome);
            if !is_unfinished {
                score.update(runner, &mut assessor, case, expected.as_ref(), &outcome)?;
            }
        }
        if is_unfinished || !scores.iter().any(is_live) {
            break;
        }
    }
    // If a submission passes by echoing its input, the convention has done the work.
    scores
        .retain(|it| is_identity_task || !(it.always_echoes && it.has_no_failure && it.passed > 0));
    for score in &mut scores {
        if score.always_silent && !score.has_no_failure {
            (score.passed, score.plausibility) = (0, Plausibility::NoAnswer);
        }
    }
    // Reversed, so that a tie goes to the likelier format.
    let rank = |score: &Score| (score.has_no_failure, score.passed, score.plausibility);
    Ok(scores.into_iter().rev().max_by_key(rank))
}

impl Score {
    /// Adds the outcome of one probe.
    fn update(
        &mut self,
        runner: &ProbeRunner,
        assessor: &mut Assessor,
        case: &Case,
        expected: Option<&Value>,
        outcome: &Outcome,
    ) -> Result<()> {
        let answers = assessor.answers(case, outcome.stdout.clone(), outcome.ending);
        let answer = answers.first().map_or(&[][..], Vec::as_slice);
        let channel = self.reading.channel;
        let text = String::from_utf8_lossy(self.reading.display_text(answer));
        let is_empty = text.trim().is_empty();
        if !is_empty || channel == ResultChannel::Printed {
            self.reading.learn(answer, is_yes(case));
        }
        assessor.convention.result_reader = Some(self.reading.clone());
        let assessed = assessor.assess(case, outcome.clone(), runner.limits)?;
        let is_accepted = assessed.is_accepted();
        self.has_no_failure &= is_accepted;
        self.passed += usize::from(is_accepted);
        // An unchanged argument is not an answer, and neither is a wrong exit code.
        let is_echo = is_echo(assessor, case, &text)?;
        let has_no_answer = is_empty
            || is_echo && channel.argument().is_some()
            || channel == ResultChannel::ExitCode && !is_accepted;
        self.always_echoes &= is_echo;
        self.always_silent &= has_no_answer || channel == ResultChannel::ExitCode && text == "0";
        let has_type_of = |expected: &Value| {
            let kind = |value: &Value| (value.items().is_none()).then(|| discriminant(value));
            (self.reading.result(answer, expected)).is_ok_and(|it| kind(&it) == kind(expected))
        };
        let ended_well =
            outcome.ending == Ending::Exited(0) || assessor.convention.prints_endlessly();
        self.plausibility = self.plausibility.max(match expected {
            _ if has_no_answer || !ended_well => Plausibility::NoAnswer,
            Some(expected) if has_type_of(expected) && !is_echo => Plausibility::ExpectedType,
            _ => Plausibility::AnyAnswer,
        });
        Ok(())
    }
}
