//! Proposes shorter expressions with the same values. It records the values that an expression and nearby variables
//! take over the cases, and asks `golf_expr` for a shorter expression that matches them. For a condition, only the
//! truth value has to match.

mod probe;
mod sites;
mod tables;

use std::collections::{BTreeSet, HashMap};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::edit::{Proposal, Splice, odds};
use super::oracle::{Observer, Oracle};
use super::render::render;
use super::syntax::Syntax;
use super::token::Token;
use golf_expr::{Goal, Grammar, SearchLimits, Table, search};
use golf_sandbox::cpu_allowance;
use probe::{Probe, Row};
use sites::Site;

const SITES_AT_ONCE: usize = 8;
/// Tracing a group of sites, and searching one table, each get one part in this many of the budget, up to
/// `MAX_STEP_TIME`. They are timed in CPU time, so that machine load does not change the result.
const STEP_SHARE: u32 = 300;
const MAX_STEP_TIME: Duration = Duration::from_secs(1);
/// Up to this length a search is so quick that it is not timed.
const UNTIMED_LENGTH: usize = 5;
const MEMORY: usize = 256 << 20;
/// After this many failures in a row, the prelude is assumed not to work in this language.
const MAX_FAILURES: usize = 12;
const ANSWERS_PER_TABLE: usize = 3;

pub(crate) struct ValueTracer<'a> {
    oracle: &'a dyn Oracle,
    observer: &'a dyn Observer,
    reserved: &'a [String],
    grammar: &'static Grammar,
    probe: Probe,
    step_time: Duration,
    /// How many times in a row the prelude alone has failed.
    failures: usize,
    /// The replacements for each traced site, by the site's key.
    replacements: HashMap<u64, Vec<Vec<Token>>>,
    /// Caches the search's answers by the table and the length to beat.
    answers: HashMap<(Table, usize), Vec<String>>,
}

impl<'a> ValueTracer<'a> {
    /// Returns `None` unless `probes.toml` covers the oracle's language or `dialect`.
    pub(crate) fn new(
        oracle: &'a dyn Oracle,
        dialect: &str,
        reserved: &'a [String],
        budget: Duration,
    ) -> Option<Self> {
        let observer = oracle.observer()?;
        let grammar = Grammar::named(observer.language()).or(Grammar::named(dialect))?;
        Some(ValueTracer {
            probe: Probe::named(grammar.name)?,
            step_time: MAX_STEP_TIME.min(budget / STEP_SHARE),
            failures: 0,
            replacements: HashMap::new(),
            answers: HashMap::new(),
            oracle,
            observer,
            reserved,
            grammar,
        })
    }

    /// Drops the traced sites. Call it when the program is lexed again, which renumbers its variables, or is rolled
    /// back.
    pub(crate) fn forget_sites(&mut self) {
        self.replacements.clear();
        self.failures = 0;
    }

    pub(crate) fn has_replacements(&self) -> bool {
        self.replacements.values().any(|found| !found.is_empty())
    }

    /// Proposes the replacements found so far, for the sites that the program still has.
    pub(crate) fn propose(&self, syntax: &Syntax) -> Vec<Proposal> {
        let mut proposals = Vec::new();
        for span in sites::spans(syntax) {
            for with in self
                .replacements
                .get(&sites::key(syntax, &span))
                .into_iter()
                .flatten()
            {
                proposals.push(Proposal::new(
                    "same values",
                    odds::MAYBE,
                    vec![Splice::new(span.clone(), with.clone())],
                ));
            }
        }
        proposals
    }

    /// Traces a few more sites, shortest first. Returns whether any were left.
    pub(crate) fn trace_more(&mut self, syntax: &Syntax, deadline: Instant) -> Result<bool> {
        let mut spans: Vec<_> = sites::spans(syntax)
            .filter(|span| !self.replacements.contains_key(&sites::key(syntax, span)))
            .collect();
        spans.sort_by_key(|span| span.len());
        let sites: Vec<Site> = spans
            .into_iter()
            .filter_map(|span| Site::at(syntax, span))
            .take(SITES_AT_ONCE)
            .collect();
        if sites.is_empty() || !self.prelude_works(syntax)? {
            return Ok(false);
        }
        for site in &sites {
            self.replacements
                .insert(sites::key(syntax, &site.span), Vec::new());
        }
        for (site, rows) in self.observe(syntax, &sites, deadline)? {
            let answers = self.find_shorter(&site, &rows, deadline);
            let replacements = answers
                .iter()
                .filter_map(|answer| tables::replacement(syntax.dialect, &site, answer));
            self.replacements
                .entry(sites::key(syntax, &site.span))
                .or_default()
                .extend(replacements);
        }
        Ok(true)
    }

    /// Whether the program passes with the prelude alone. It can fail because the current version is not yet verified.
    fn prelude_works(&mut self, syntax: &Syntax) -> Result<bool> {
        let prelude_works =
            self.failures < MAX_FAILURES && self.run(syntax, &[], Duration::ZERO)?.is_some();
        self.failures = if prelude_works { 0 } else { self.failures + 1 };
        Ok(prelude_works)
    }

    /// Returns each site's rows. If the probes break the program or write too much, it retries with fewer.
    fn observe(
        &self,
        syntax: &Syntax,
        sites: &[Site],
        deadline: Instant,
    ) -> Result<Vec<(Site, BTreeSet<Row>)>> {
        if self.oracle.interrupted() || Instant::now() >= deadline {
            return Ok(Vec::new());
        }
        if let Some(rows) = self.run(syntax, sites, self.step_time)? {
            return Ok(sites.iter().cloned().zip(rows).collect());
        }
        if let [site] = sites {
            return site.simpler().map_or(Ok(Vec::new()), |site| {
                self.observe(syntax, &[site], deadline)
            });
        }
        let (first, second) = sites.split_at(sites.len() / 2);
        Ok([
            self.observe(syntax, first, deadline)?,
            self.observe(syntax, second, deadline)?,
        ]
        .concat())
    }

    fn run(
        &self,
        syntax: &Syntax,
        sites: &[Site],
        effort: Duration,
    ) -> Result<Option<Vec<BTreeSet<Row>>>> {
        let source = render(
            syntax.dialect,
            &self.probe.insert(syntax.tokens, sites),
            self.reserved,
        );
        let mut rows = vec![BTreeSet::new(); sites.len()];
        let allows_truncation = sites.len() == 1 && sites[0].simpler().is_none();
        let mut sink = |stderr: &[u8], is_complete: bool| {
            probe::read(stderr, sites, &mut rows);
            is_complete || allows_truncation
        };
        let passed = self
            .observer
            .observe(&self.probe.prelude, &source, effort, &mut sink)?;
        Ok(passed.then_some(rows))
    }

    fn find_shorter(
        &mut self,
        site: &Site,
        rows: &BTreeSet<Row>,
        deadline: Instant,
    ) -> Vec<String> {
        let mut answers = Vec::new();
        for mut table in tables::tables(site, rows, self.grammar) {
            let size = tables::length_to_beat(site, &table);
            let found = self.search(&table, size, deadline);
            // `True` equals 1, but is not printed as 1.
            let may_be_boolean = found.iter().any(|answer| answer.contains(['<', '=', '!']));
            if may_be_boolean
                && table
                    .goals
                    .iter()
                    .all(|goal| matches!(goal, Goal::Number(_)))
            {
                table.takes_booleans = false;
                answers.extend(self.search(&table, size, deadline));
            }
            answers.extend(found);
        }
        answers.sort();
        answers.dedup();
        answers
    }

    fn search(&mut self, table: &Table, size: usize, deadline: Instant) -> Vec<String> {
        let (oracle, step_time) = (self.oracle, self.step_time);
        let up_to = |max_length| {
            let is_spent = cpu_allowance(step_time);
            let is_over = &|| {
                oracle.interrupted()
                    || Instant::now() >= deadline
                    || max_length > UNTIMED_LENGTH && is_spent()
            };
            let limits = SearchLimits {
                max_length,
                max_literal: 99,
                memory: MEMORY,
                is_over,
            };
            let found = search(table, self.grammar, &limits, &|_| {}).expressions;
            found
                .into_iter()
                .take(ANSWERS_PER_TABLE)
                .collect::<Vec<_>>()
        };
        let find = || match up_to(UNTIMED_LENGTH.min(size - 1)) {
            found if found.is_empty() && size - 1 > UNTIMED_LENGTH => up_to(size - 1),
            found => found,
        };
        self.answers
            .entry((table.clone(), size))
            .or_insert_with(find)
            .clone()
    }
}
