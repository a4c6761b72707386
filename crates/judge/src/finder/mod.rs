//! Finds the convention of a submission whose task leaves it free.
//!
//! Each way of running it is tried on a few cases, likeliest first, and dropped at its first failure. What is found
//! is only a proposal: the submission is then judged under it, on every case, as if its settings had named it.

mod fit;
mod inputs;
mod leads;
mod probes;
mod runs;
mod ways;
mod writings;

use std::cmp::Reverse;
use std::time::Duration;

use anyhow::{Result, anyhow};

use super::case::{Case, Origin};
use super::entry::Entry;
use super::judge::Judge;
use super::record::{Described, Judgement};
use super::suite::Suite;
use crate::reference::Role;
use fit::{Fit, Promise, Trying};
use golf_model::parts::ResultAs;
use golf_model::submission::{CONVENTION_KEYS, Form, Settings, Verdict};
use golf_runner::language::shape::Shape;
use golf_runner::language::words;
use inputs::Input;
use leads::Leads;
use runs::Runs;
use ways::{Way, Ways};

/// How long a run may take at first, and how many are made: where a program is kept warm, where it starts
/// at once, and where it does not.
const BUDGETS: [(Duration, usize); 3] = [
    (Duration::from_millis(250), 120),
    (Duration::from_millis(250), 60),
    (Duration::from_secs(2), 30),
];
/// If runs had too little time and nothing else came near, they get so many times as much.
const PATIENCE: u32 = 8;
const MOST_TIME_OUTS: usize = 4;
/// For the forms that the source does not look like.
const UNLIKELY_RUNS: usize = 4;
/// So many of the likeliest failures, and of those that got furthest, meet every probe to see which is closest.
const CLOSE_CALLS: usize = 3;
/// How often a case that fails later is added to the probes.
const MOST_RETRIES: usize = 4;

pub(crate) struct Proposal {
    /// With the settings that pin it.
    pub entry: Entry,
    /// Otherwise it is only the closest.
    fits: bool,
    /// How many of the probes it passed.
    passed: usize,
}

pub(crate) struct Finder<'a> {
    judge: &'a Judge,
    entry: &'a Entry,
    suite: &'a Suite,
    choices: Ways<'a>,
    ways: Vec<Way>,
    probes: Vec<Case>,
    runs: Runs<'a>,
    budget: (Duration, usize),
    retries: usize,
    doubt: Option<String>,
}

/// For a single run: the entry under the convention that a few cases point to, if its task leaves that free.
pub(crate) fn glance(judge: &Judge, entry: &Entry) -> Result<(Entry, Option<Described>)> {
    if !entry.task.spec.free {
        return Ok((entry.clone(), None));
    }
    let suite = judge.suite(&entry.task, Some(&entry.language))?;
    let mut finder = Finder::new(judge, entry, &suite)?;
    let found = finder.best()?;
    let described = finder.described(&found, found.fits)?;
    Ok((found.entry, Some(described)))
}

impl<'a> Finder<'a> {
    pub(crate) fn new(judge: &'a Judge, entry: &'a Entry, suite: &'a Suite) -> Result<Finder<'a>> {
        let examples = suite.examples()?;
        // A value that some case lacks cannot be named.
        let count = examples
            .iter()
            .map(|(_, values, _)| values.len())
            .max()
            .unwrap_or(0);
        let is_regular = examples.iter().all(|(_, values, _)| values.len() == count);
        let value = |at: usize| {
            let each: Vec<_> = examples
                .iter()
                .map(|(_, values, _)| values[at].1.clone())
                .collect();
            Input {
                name: examples[0].1[at].0.clone(),
                shape: Shape::of(&each),
                examples: each,
            }
        };
        let values = (0..count).filter(|_| is_regular).map(value).collect();
        let result = Shape::of(examples.iter().flat_map(|(_, _, result)| result));
        let choices = Ways::new(entry, values, result)?;
        let cases = suite.first_cases().collect::<Result<Vec<_>>>()?;
        let (kind, spec) = (entry.task.spec.kind, &entry.language.spec);
        let starts_slowly =
            spec.cases.is_some() || spec.cases_if_cold.is_some() && !spec.has_warm_server();
        let is_cheap = spec.has_warm_server() || spec.build.is_some();
        let budget = BUDGETS[if starts_slowly {
            2
        } else {
            usize::from(!is_cheap)
        }];
        let doubt = probes::doubt(&cases, kind, count > 0);
        let mut probes = probes::chosen(cases, kind);
        if starts_slowly {
            probes.truncate(probes::telling(kind));
        }
        Ok(Finder {
            doubt,
            probes,
            runs: Runs::new(judge, entry, budget.0),
            ways: choices.all(),
            retries: 0,
            judge,
            entry,
            suite,
            choices,
            budget,
        })
    }

    /// One that fits, or else the closest.
    pub(crate) fn best(&mut self) -> Result<Proposal> {
        if let Some(pinned) = self.pinned() {
            return Ok(pinned);
        }
        let mut tried = self.search(MOST_TIME_OUTS)?;
        let is_near = |(_, fit): &(usize, Fit)| fit.score.passed >= self.telling();
        let was_hurried =
            self.runs.timed_out > 0 && !tried.iter().any(|it| is_near(it) || self.fits(&it.1));
        if was_hurried && self.runs.allow(self.budget.0 * PATIENCE) {
            tried.extend(self.search(1)?);
        }
        match tried.iter().find(|(_, fit)| self.fits(fit)) {
            Some((way, fit)) => Ok(self.proposal(*way, Some(fit), true)),
            None => self.closest(tried),
        }
    }

    /// Another that fits, if `found` fitted the probes but has now failed a case.
    pub(crate) fn instead_of(
        &mut self,
        found: &Proposal,
        judgement: &Judgement,
    ) -> Result<Option<Proposal>> {
        let is_wrong = matches!(
            judgement.verdict,
            Verdict::WrongAnswer | Verdict::RuntimeError
        );
        if !found.fits || !is_wrong || self.retries == MOST_RETRIES {
            return Ok(None);
        }
        self.retries += 1;
        let can_solve = self.suite.uses_reference && self.suite.reference.can(Role::Solve);
        let input = judgement
            .failure
            .as_ref()
            .and_then(|failure| failure.raw_input.clone());
        let case = match input.filter(|_| can_solve) {
            Some(input) => self.suite.case_for(input, Origin::Remembered)?,
            None => self.suite.case(judgement.cases.saturating_sub(1))?,
        };
        self.probes.insert(1.min(self.probes.len()), case);
        let last = self
            .search(MOST_TIME_OUTS)?
            .pop()
            .filter(|(_, fit)| self.fits(fit));
        let keys = |it: &Proposal| it.entry.submission.settings.only(&CONVENTION_KEYS);
        let other = last.map(|(way, fit)| self.proposal(way, Some(&fit), true));
        Ok(other.filter(|other| keys(other) != keys(found)))
    }

    pub(crate) fn described(&self, found: &Proposal, is_accepted: bool) -> Result<Described> {
        Ok(Described {
            words: words::describe(&self.judge.convention(&found.entry)?),
            settings: found.entry.submission.settings.only(&CONVENTION_KEYS),
            warning: match is_accepted {
                true => self.doubt.clone().filter(|_| found.fits),
                false => (self.runs.lacked_builds && found.passed < self.telling()).then(|| {
                    "no convention came near, but not all were built; if it is right, give its --takes and --result".into()
                }),
            },
        })
    }

    /// Whether a faster machine might have found more.
    pub(crate) fn ran_out_of_time(&self) -> bool {
        self.runs.timed_out > 0
    }

    /// What the settings leave no choice about needs no runs.
    fn pinned(&self) -> Option<Proposal> {
        let Settings {
            result_as, yes, no, ..
        } = &self.entry.submission.settings;
        let is_written =
            result_as.is_some_and(|how| how != ResultAs::Fixed) || yes.is_some() && no.is_some();
        (self.ways.len() == 1 && is_written).then(|| self.proposal(0, None, false))
    }

    fn telling(&self) -> usize {
        probes::telling(self.entry.task.spec.kind)
    }

    /// One that is right until it needs more time is left to the judge, who has more.
    fn fits(&self, fit: &Fit) -> bool {
        fit.is_whole
            && (fit.score.passed == self.probes.len() || fit.score.passed >= self.telling())
    }

    fn fit(&mut self, way: usize, is_thorough: bool) -> Result<Option<Fit>> {
        let settings = &self.ways[way].settings;
        // Its parts contradict each other, or its language lacks one.
        let Ok(assessor) = self
            .judge
            .assessor(&self.entry.with_settings(settings.clone()))
        else {
            return Ok(None);
        };
        let mut trying = Trying {
            runs: &mut self.runs,
            probes: &self.probes,
            limits: self.judge.limits(&self.entry.task),
            is_thorough,
        };
        let writings = writings::of(self.entry, &self.choices.result, settings);
        trying.fit(assessor, &writings)
    }

    /// Each way that could be run, with its fit, up to the first that fits or the end of the budget.
    fn search(&mut self, time_outs: usize) -> Result<Vec<(usize, Fit)>> {
        let (most_runs, most_time_outs) = (
            self.runs.made + self.budget.1,
            self.runs.timed_out + time_outs,
        );
        let (mut tried, mut unlikely_runs, mut is_expression) = (Vec::new(), 0, false);
        let mut leads = Leads::default();
        for way in 0..self.ways.len() {
            let (
                Way {
                    settings,
                    is_unlikely,
                },
                before,
            ) = (&self.ways[way], self.runs.made);
            let (is_unlikely, is_function) = (*is_unlikely, settings.form == Some(Form::Function));
            let is_named = settings.entry != self.entry.submission.settings.entry;
            if before >= most_runs || self.runs.timed_out >= most_time_outs {
                break;
            }
            // If the source is a function as it stands, those that it names are its helpers.
            if is_named && is_expression || is_unlikely && unlikely_runs >= UNLIKELY_RUNS {
                continue;
            }
            let traits = Leads::traits(settings);
            if leads.rule_out(&traits) {
                continue;
            }
            let Some(fit) = self.fit(way, false)? else {
                continue;
            };
            is_expression |= is_function && !is_named;
            if is_unlikely && fit.score.promise == Promise::Nothing {
                unlikely_runs += self.runs.made - before;
            }
            if self.runs.made > before {
                leads.record(traits, fit.score.promise);
            }
            let fits = self.fits(&fit);
            tried.push((way, fit));
            if fits {
                break;
            }
        }
        Ok(tried)
    }

    fn closest(&mut self, mut tried: Vec<(usize, Fit)>) -> Result<Proposal> {
        let most = tried.iter().map(|(_, fit)| fit.score.promise).max();
        let mut calls: Vec<usize> = (0..tried.len())
            .filter(|&at| !tried[at].1.is_late)
            .collect();
        let likeliest = calls
            .iter()
            .filter(|&&at| Some(tried[at].1.score.promise) == most);
        let likeliest: Vec<usize> = likeliest.copied().take(CLOSE_CALLS).collect();
        calls.sort_by_key(|&at| Reverse(tried[at].1.score));
        for at in likeliest
            .into_iter()
            .chain(calls.into_iter().take(CLOSE_CALLS))
        {
            if let Some(fit) = self.fit(tried[at].0, true)? {
                tried[at].1 = fit;
            }
        }
        // One that has failed nothing may only be slow.
        let rank = |(way, fit): &&(usize, Fit)| {
            (
                fit.score.passed,
                fit.is_whole,
                fit.score.promise,
                Reverse(*way),
            )
        };
        if let Some((way, fit)) = tried.iter().max_by_key(rank) {
            return Ok(self.proposal(*way, Some(fit), false));
        }
        let mut first_error = None;
        for way in 0..self.ways.len() {
            let proposal = self.proposal(way, None, false);
            match self.judge.convention(&proposal.entry) {
                Ok(_) => return Ok(proposal),
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        Err(first_error.unwrap_or_else(|| anyhow!("no convention fits its settings")))
    }

    fn proposal(&self, way: usize, fit: Option<&Fit>, fits: bool) -> Proposal {
        let mut settings = self.ways[way].settings.clone();
        if let Some(Fit { reading, .. }) = fit {
            settings.result_as = Some(reading.how);
            [settings.no, settings.yes] = reading.fixed.clone();
        }
        Proposal {
            entry: self.entry.with_settings(settings),
            passed: fit.map_or(0, |fit| fit.score.passed),
            fits,
        }
    }
}
