//! Watches which values an expression and the variables around it take over the cases, and asks `expr` for a shorter
//! one that gives the same values, or in a condition the same truth. Like the passes, it only proposes.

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
use golf_expr::grammar::Grammar;
use golf_expr::search::{Limits, search};
use golf_expr::table::{Goal, Table};
use golf_sandbox::cpu_allowance;
use probe::{Probe, Row};
use sites::Site;

const SITES_AT_ONCE: usize = 8;
/// Watching a group of sites, and searching one table, each get one part in this many of the budget, up to a limit.
/// That is CPU time, so that a busy machine finds the same.
const SHARE: u32 = 300;
const LONGEST_TURN: Duration = Duration::from_secs(1);
/// Up to this length a search is so quick that it is not timed.
const SURE_LENGTH: usize = 5;
const MEMORY: usize = 256 << 20;
/// After so many, the prelude is taken not to suit the language.
const MAX_FAILURES: usize = 12;
const ANSWERS_PER_TABLE: usize = 3;

pub(crate) struct Watcher<'a> {
    oracle: &'a dyn Oracle,
    observer: &'a dyn Observer,
    reserved: &'a [String],
    grammar: &'static Grammar,
    probe: Probe,
    turn: Duration,
    /// How many times in a row the prelude alone has failed.
    failures: usize,
    /// For each site that has been studied, by its key, what could take its place.
    replacements: HashMap<u64, Vec<Vec<Token>>>,
    /// For each table and the length to beat.
    answers: HashMap<(Table, usize), Vec<String>>,
}

impl<'a> Watcher<'a> {
    /// `None` unless there is a probe for the oracle's language, or else for `dialect`.
    pub(crate) fn new(
        oracle: &'a dyn Oracle,
        dialect: &str,
        reserved: &'a [String],
        budget: Duration,
    ) -> Option<Self> {
        let observer = oracle.observer()?;
        let grammar = Grammar::named(observer.language()).or(Grammar::named(dialect))?;
        Some(Watcher {
            probe: Probe::named(grammar.name)?,
            turn: LONGEST_TURN.min(budget / SHARE),
            failures: 0,
            replacements: HashMap::new(),
            answers: HashMap::new(),
            oracle,
            observer,
            reserved,
            grammar,
        })
    }

    /// For a new reading of the program, whose variables have other numbers, or after a case has proved it wrong.
    pub(crate) fn forget_sites(&mut self) {
        self.replacements.clear();
        self.failures = 0;
    }

    pub(crate) fn has_finds(&self) -> bool {
        self.replacements.values().any(|found| !found.is_empty())
    }

    /// What has been learnt so far, for the sites that the program still has.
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

    /// Studies a few more sites, the shortest first. Says whether there were any.
    pub(crate) fn study(&mut self, syntax: &Syntax, deadline: Instant) -> Result<bool> {
        let mut spans: Vec<_> = sites::spans(syntax)
            .filter(|span| !self.replacements.contains_key(&sites::key(syntax, span)))
            .collect();
        spans.sort_by_key(|span| span.len());
        let sites: Vec<Site> = spans
            .into_iter()
            .filter_map(|span| Site::at(syntax, span))
            .take(SITES_AT_ONCE)
            .collect();
        if sites.is_empty() || !self.works(syntax)? {
            return Ok(false);
        }
        for site in &sites {
            self.replacements
                .insert(sites::key(syntax, &site.span), Vec::new());
        }
        for (site, rows) in self.observe(syntax, &sites, deadline)? {
            let answers = self.shorter(&site, &rows, deadline);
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

    /// Whether the program passes with the prelude alone. It may not: the search can be holding a wrong version.
    fn works(&mut self, syntax: &Syntax) -> Result<bool> {
        let works =
            self.failures < MAX_FAILURES && self.run(syntax, &[], Duration::ZERO)?.is_some();
        self.failures = if works { 0 } else { self.failures + 1 };
        Ok(works)
    }

    /// Where probes break the program or say too much, fewer are tried.
    fn observe(
        &self,
        syntax: &Syntax,
        sites: &[Site],
        deadline: Instant,
    ) -> Result<Vec<(Site, BTreeSet<Row>)>> {
        if self.oracle.interrupted() || Instant::now() >= deadline {
            return Ok(Vec::new());
        }
        if let Some(rows) = self.run(syntax, sites, self.turn)? {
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
        let may_be_cut = sites.len() == 1 && sites[0].simpler().is_none();
        let mut hear = |said: &[u8], is_whole: bool| {
            probe::read(said, sites, &mut rows);
            is_whole || may_be_cut
        };
        let passed = self
            .observer
            .observe(&self.probe.prelude, &source, effort, &mut hear)?;
        Ok(passed.then_some(rows))
    }

    fn shorter(&mut self, site: &Site, rows: &BTreeSet<Row>, deadline: Instant) -> Vec<String> {
        let mut answers = Vec::new();
        for table in tables::tables(site, rows, self.grammar) {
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
                answers.extend(self.search(
                    &Table {
                        takes_booleans: false,
                        ..table
                    },
                    size,
                    deadline,
                ));
            }
            answers.extend(found);
        }
        answers.sort();
        answers.dedup();
        answers
    }

    fn search(&mut self, table: &Table, size: usize, deadline: Instant) -> Vec<String> {
        let (oracle, turn) = (self.oracle, self.turn);
        let up_to = |max_length| {
            let is_spent = cpu_allowance(turn);
            let is_over = &|| {
                oracle.interrupted()
                    || Instant::now() >= deadline
                    || max_length > SURE_LENGTH && is_spent()
            };
            let limits = Limits {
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
        let find = || match up_to(SURE_LENGTH.min(size - 1)) {
            found if found.is_empty() && size - 1 > SURE_LENGTH => up_to(size - 1),
            found => found,
        };
        self.answers
            .entry((table.clone(), size))
            .or_insert_with(find)
            .clone()
    }
}
