//! Detects the input and output convention of a submission whose task leaves the convention free.
//!
//! `candidates` lists the possible conventions, likeliest first. `scoring` runs each on a few cases, the *probes*,
//! until one passes them all. The result is only a proposal: the submission is then judged on every case, as if its
//! settings had named that convention.

mod arguments;
mod candidates;
mod echo;
mod output_formats;
mod probe_runner;
mod probes;
mod pruning;
mod scoring;

pub(crate) use echo::solves_task;

use std::cmp::Reverse;
use std::time::Duration;

use anyhow::{Result, anyhow};

use super::case::{Case, Origin};
use super::entry::Entry;
use super::judge::Judge;
use super::record::{DetectedConvention, Judgement};
use super::suite::Suite;
use crate::reference::Role;
use arguments::TaskValue;
use candidates::{Candidate, CandidateGenerator};
use golf_model::convention_parts::ResultFormat;
use golf_model::submission::{CONVENTION_KEYS, Form, Verdict};
use golf_runner::language::description;
use golf_runner::language::value_type::ValueType;
use probe_runner::ProbeRunner;
use pruning::Pruner;
use scoring::{Plausibility, Score};

/// If runs timed out and no candidate came close, the search is repeated with this many times the timeout.
const TIMEOUT_FACTOR: u32 = 8;
/// A search ends after this many timeouts.
const MAX_TIMEOUTS: usize = 4;
/// The most runs without an answer that are spent on forms which the source does not look like.
const MAX_UNLIKELY_RUNS: usize = 4;
/// If no candidate passes, this many of the most plausible and this many of the best are run on every probe.
const FINALISTS: usize = 3;
/// How often the search is repeated with a case that a proposal failed.
const MAX_RETRIES: usize = 4;

/// The convention that the search proposes.
pub(crate) struct Proposal {
    /// The submission, with the convention in its settings.
    pub entry: Entry,
    /// Whether the convention passed the probes. If not, it is only the closest.
    is_match: bool,
    /// How many probes it passed.
    passed: usize,
}

/// The state of the search for one submission's convention.
pub(crate) struct ConventionDetector<'a> {
    judge: &'a Judge,
    entry: &'a Entry,
    suite: &'a Suite,
    result_shape: ValueType,
    candidates: Vec<Candidate>,
    cases: Vec<Case>,
    probes: Vec<Case>,
    min_passes: usize,
    runner: ProbeRunner<'a>,
    initial_timeout: Duration,
    max_runs: usize,
    retries: usize,
    warning: Option<String>,
}

/// Applies the convention that the probes suggest, without judging every case. It only changes a free task's entry.
pub(crate) fn detect_from_probes(
    judge: &Judge,
    entry: &Entry,
) -> Result<(Entry, Option<DetectedConvention>)> {
    if !entry.task.spec.free {
        return Ok((entry.clone(), None));
    }
    let suite = judge.suite(&entry.task, Some(&entry.language))?;
    let mut detector = ConventionDetector::new(judge, entry, &suite)?;
    let found = detector.best()?;
    let described = detector.describe(&found, found.is_match)?;
    Ok((found.entry, Some(described)))
}

impl<'a> ConventionDetector<'a> {
    pub(crate) fn new(
        judge: &'a Judge,
        entry: &'a Entry,
        suite: &'a Suite,
    ) -> Result<ConventionDetector<'a>> {
        let examples = suite.examples()?;
        let inputs: Vec<_> = examples.iter().map(|(_, values, _)| values).collect();
        let count = inputs.iter().map(|values| values.len()).max().unwrap_or(0);
        // Values can only be reordered or changed if every case has all of them.
        let is_regular = inputs.iter().all(|values| values.len() == count);
        let value = |at: usize| {
            let examples: Vec<_> = inputs.iter().map(|values| values[at].1.clone()).collect();
            TaskValue {
                name: inputs[0][at].0.clone(),
                shape: ValueType::of(&examples),
                examples,
            }
        };
        let values = (0..count).filter(|_| is_regular).map(value).collect();
        let result = ValueType::of(examples.iter().flat_map(|(_, _, result)| result));
        let generator = CandidateGenerator::new(entry, values, result)?;
        let cases = suite.first_cases().collect::<Result<Vec<_>>>()?;
        let (kind, spec) = (entry.task.spec.kind, &entry.language.spec);
        let starts_slowly =
            spec.cases.is_some() || spec.cases_if_cold.is_some() && !spec.has_warm_server();
        let (initial_timeout, max_runs) = match spec.has_warm_server() || spec.build.is_some() {
            _ if starts_slowly => (Duration::from_secs(2), 30),
            true => (Duration::from_millis(250), 120),
            false => (Duration::from_millis(250), 60),
        };
        let warning = probes::too_few_cases_warning(&cases, kind, count > 0);
        let min_passes = probes::min_passes(kind);
        let mut probes = probes::select(cases.clone(), kind);
        if starts_slowly {
            probes.truncate(min_passes);
        }
        Ok(ConventionDetector {
            judge,
            entry,
            suite,
            candidates: generator.all(),
            result_shape: generator.result,
            cases,
            probes,
            min_passes,
            runner: ProbeRunner::new(judge, entry, initial_timeout),
            initial_timeout,
            max_runs,
            retries: 0,
            warning,
        })
    }

    /// Proposes the first convention that passes the probes, or else the closest.
    pub(crate) fn best(&mut self) -> Result<Proposal> {
        let given = &self.entry.submission.settings;
        let has_format = given.result_as.is_some_and(|it| it != ResultFormat::Fixed)
            || given.yes.is_some() && given.no.is_some();
        // If the settings leave no choice, nothing needs to run.
        if self.candidates.len() == 1 && has_format {
            return Ok(self.proposal(0, None, false));
        }
        let mut tried = self.search(MAX_TIMEOUTS)?;
        let is_close = |(_, it): &(_, Score)| it.passed >= self.min_passes || self.is_match(it);
        let needs_time = self.runner.timeout_count > 0 && !tried.iter().any(is_close);
        let longer_timeout = self.initial_timeout * TIMEOUT_FACTOR;
        if needs_time && self.runner.raise_timeout(longer_timeout) {
            tried.extend(self.search(1)?);
        }
        match tried.iter().find(|(_, score)| self.is_match(score)) {
            Some((index, score)) => Ok(self.proposal(*index, Some(score), true)),
            None => self.closest(tried),
        }
    }

    /// If `found` passed the probes but then failed a case, adds that case to the probes and searches again.
    pub(crate) fn retry_after_failure(
        &mut self,
        found: &Proposal,
        judgement: &Judgement,
    ) -> Result<Option<Proposal>> {
        let is_wrong = [Verdict::WrongAnswer, Verdict::RuntimeError].contains(&judgement.verdict);
        if !found.is_match || !is_wrong || self.retries == MAX_RETRIES {
            return Ok(None);
        }
        self.retries += 1;
        let can_solve = self.suite.uses_reference && self.suite.reference.has_role(Role::Solve);
        let failure = judgement.failure.as_ref().filter(|_| can_solve);
        let case = match failure.and_then(|failure| failure.raw_input.clone()) {
            Some(input) => self.suite.case_for(input, Origin::Remembered)?,
            None => self.suite.case(judgement.cases.saturating_sub(1))?,
        };
        self.probes.insert(1.min(self.probes.len()), case);
        let last = self.search(MAX_TIMEOUTS)?.pop();
        let matched = last.filter(|(_, score)| self.is_match(score));
        let other = matched.map(|(index, score)| self.proposal(index, Some(&score), true));
        let keys = |it: &Proposal| it.entry.submission.settings.selected(&CONVENTION_KEYS);
        Ok(other.filter(|other| keys(other) != keys(found)))
    }

    /// Describes a proposal for the report, with any warning about how far it can be trusted.
    pub(crate) fn describe(
        &self,
        found: &Proposal,
        is_accepted: bool,
    ) -> Result<DetectedConvention> {
        Ok(DetectedConvention {
            words: description::describe(&self.judge.convention(&found.entry)?),
            settings: found.entry.submission.settings.selected(&CONVENTION_KEYS),
            warning: match is_accepted {
                true => self.warning.clone().filter(|_| found.is_match),
                false => (self.runner.hit_build_limit && found.passed < self.min_passes).then(|| {
                    "no convention came near, but not all were built; if it is right, give its --takes and --result".into()
                }),
            },
        })
    }

    /// The cases from which the probes were chosen.
    pub(crate) fn cases(&self) -> &[Case] {
        &self.cases
    }

    /// A candidate that passes enough probes and then times out still matches, because the judge allows more time.
    fn is_match(&self, score: &Score) -> bool {
        score.has_no_failure && score.passed >= self.min_passes.min(self.probes.len())
    }

    fn score(&mut self, index: usize, keep_going: bool) -> Result<Option<Score>> {
        let settings = &self.candidates[index].settings;
        let entry = self.entry.with_settings(settings.clone());
        // This fails if the settings contradict each other or the language does not support one.
        let Ok(mut assessor) = self.judge.assessor(&entry) else {
            return Ok(None);
        };
        let mut formats = output_formats::likely_formats(self.entry, &self.result_shape, settings);
        if let Some(reader) = assessor.convention.result_reader.clone() {
            formats.retain(|&format| {
                assessor.convention.result_reader = Some(reader.with_format(format));
                !solves_task(&assessor, &self.cases).unwrap_or(false)
            });
            assessor.convention.result_reader = Some(reader);
        }
        let runner = &mut self.runner;
        scoring::score(runner, &self.probes, assessor, &formats, keep_going)
    }

    /// Scores candidates in order until one matches or the budget ends. Returns each with its index.
    fn search(&mut self, max_timeouts: usize) -> Result<Vec<(usize, Score)>> {
        let run_limit = self.runner.run_count + self.max_runs;
        let timeout_limit = self.runner.timeout_count + max_timeouts;
        let mut tried = Vec::new();
        let mut unlikely_runs = 0;
        let mut is_expression = false;
        let mut pruner = Pruner::default();
        for index in 0..self.candidates.len() {
            let earlier_runs = self.runner.run_count;
            if earlier_runs >= run_limit || self.runner.timeout_count >= timeout_limit {
                break;
            }
            let settings = &self.candidates[index].settings;
            let is_unlikely = self.candidates[index].is_unlikely;
            let is_function = settings.form == Some(Form::Function);
            let is_named = settings.entry != self.entry.submission.settings.entry;
            let features = Pruner::features(settings);
            // If the whole source is a function expression, the functions that it names are only its helpers.
            if is_named && is_expression
                || is_unlikely && unlikely_runs >= MAX_UNLIKELY_RUNS
                || pruner.should_skip(&features)
            {
                continue;
            }
            let Some(score) = self.score(index, false)? else {
                continue;
            };
            is_expression |= is_function && !is_named;
            let new_runs = self.runner.run_count - earlier_runs;
            if is_unlikely && score.plausibility == Plausibility::NoAnswer {
                unlikely_runs += new_runs;
            }
            if new_runs > 0 {
                pruner.record(features, score.plausibility);
            }
            let is_match = self.is_match(&score);
            tried.push((index, score));
            if is_match {
                break;
            }
        }
        Ok(tried)
    }

    /// Chooses the convention under which to report the failure, when no candidate matches.
    fn closest(&mut self, mut tried: Vec<(usize, Score)>) -> Result<Proposal> {
        let best = tried.iter().map(|(_, score)| score.plausibility).max();
        let mut finished: Vec<usize> = (0..tried.len()).collect();
        finished.retain(|&at| !tried[at].1.timed_out);
        let mut finalists = finished.clone();
        finalists.retain(|&at| Some(tried[at].1.plausibility) == best);
        finalists.truncate(FINALISTS);
        finished.sort_by_key(|&at| Reverse((tried[at].1.passed, tried[at].1.plausibility)));
        finalists.extend(finished.iter().take(FINALISTS));
        for at in finalists {
            if let Some(score) = self.score(tried[at].0, true)? {
                tried[at].1 = score;
            }
        }
        // A candidate without a failure may only be slow, so it wins a tie.
        let rank = |(index, it): &&(usize, Score)| {
            (
                it.passed,
                it.has_no_failure,
                it.plausibility,
                Reverse(*index),
            )
        };
        if let Some((index, score)) = tried.iter().max_by_key(rank) {
            return Ok(self.proposal(*index, Some(score), false));
        }
        let mut first_error = None;
        for index in 0..self.candidates.len() {
            let proposal = self.proposal(index, None, false);
            match self.judge.convention(&proposal.entry) {
                Ok(_) => return Ok(proposal),
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        Err(first_error.unwrap_or_else(|| anyhow!("no convention fits its settings")))
    }

    fn proposal(&self, index: usize, score: Option<&Score>, is_match: bool) -> Proposal {
        let mut settings = self.candidates[index].settings.clone();
        if let Some(Score { reading, .. }) = score {
            settings.result_as = Some(reading.format);
            [settings.no, settings.yes] = reading.fixed.clone();
        }
        Proposal {
            entry: self.entry.with_settings(settings),
            passed: score.map_or(0, |score| score.passed),
            is_match,
        }
    }
}
