//! The order of the search: one length after another, and between them the shortcuts that may reach further.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;
use serde::Serialize;

use super::answers::Answers;
use super::bank::{Bank, mix};
use super::context::{Context, Hole};
use super::filters::Filters;
use super::grammar::{Class, Grammar, Text};
use super::grow::grow;
use super::lookup::Lookups;
use super::magic::{self, Lead};
use super::meet::last_steps;
use super::sieve::{BATCH, Sieve};
use super::table::Table;
use super::walk::{Reach, Route};
use super::want::Want;

/// The search is made with literals up to this first, as that is far quicker.
const SMALL_LITERAL: i32 = 99;
/// Up to this length a search is so quick that it goes on to find the ties, and shortcuts are not worth starting.
const QUICK_LENGTH: usize = 7;
/// For each length, the depth of bank at which growing it and walking the rest take about as long.
const DEPTHS: [usize; 16] = [0, 1, 1, 2, 3, 3, 4, 5, 5, 6, 7, 8, 8, 9, 9, 9];
const MAX_MAGIC_CONTEXT: usize = 8;

pub struct Limits<'a> {
    pub max_length: usize,
    /// For the complete search. The shortcuts use longer literals too.
    pub max_literal: i32,
    /// In bytes.
    pub memory: usize,
    pub is_over: &'a (dyn Fn() -> bool + Sync),
}

/// Everything up to `length` has been tried, with literals up to `max_literal`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Coverage {
    pub length: usize,
    pub max_literal: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ending {
    /// Every shorter length has been searched.
    Proved,
    Stopped,
    OutOfMemory,
}

pub struct Outcome {
    /// Shortest first.
    pub expressions: Vec<String>,
    pub coverage: Vec<Coverage>,
    pub ending: Ending,
}

/// `on_better` hears of each expression that is shorter than all before it.
pub fn search(
    table: &Table,
    grammar: &'static Grammar,
    limits: &Limits,
    on_better: &(dyn Fn(&str) + Sync),
) -> Outcome {
    let answers = Answers::new(limits.max_length, on_better);
    offer_atoms(table, grammar, &answers);
    let mut stages = vec![limits.max_literal.min(SMALL_LITERAL), limits.max_literal];
    stages.dedup();
    let (mut coverage, mut ending) = (Vec::new(), Ending::Proved);
    for max_literal in stages {
        // A quarter of the memory is for the threads' bitsets.
        let threads = rayon::current_num_threads();
        let worker = |_| Worker {
            filters: Filters::new(limits.memory / 4 / threads),
            sieve: Sieve::default(),
            fillings: Vec::new(),
            leads: Vec::new(),
        };
        let mut stage = Stage {
            bank: Bank::new(grammar, table.rows(), limits.memory / 4 * 3),
            workers: (0..threads).map(worker).collect(),
            takes_shortcuts: coverage.is_empty(),
            can_grow: true,
            complete: 1,
            answers: &answers,
            table,
            limits,
            max_literal,
        };
        ending = stage.run();
        coverage.push(Coverage {
            length: stage.complete,
            max_literal,
        });
        if ending != Ending::Proved {
            break;
        }
    }
    Outcome {
        expressions: answers.into_list(),
        coverage,
        ending,
    }
}

/// The answers that have no operator for a walk to start from.
fn offer_atoms(table: &Table, grammar: &Grammar, answers: &Answers) {
    if !table.classes(grammar).has(Class::ATOM) {
        return;
    }
    for variable in table
        .variables
        .iter()
        .filter(|variable| table.is_met_by(&variable.values))
    {
        answers.offer(format!("{}{}", grammar.sigil, variable.name));
    }
    let bounds = table
        .goals
        .iter()
        .flat_map(|goal| <[i64; 2]>::from(goal.want().hull()))
        .map(|bound| bound as i32);
    let constants = [0, 1]
        .into_iter()
        .chain(bounds)
        .filter(|&constant| table.is_met_by(&vec![constant; table.rows()]));
    if let Some(constant) = constants.min_by_key(|constant| constant.abs()) {
        answers.offer(constant.to_string());
    }
}

/// Fills a hole with each name that is too long for the bank.
fn offer_names(table: &Table, context: Context, hole: Hole, length: usize, answers: &Answers) {
    let grammar = context.bank.grammar;
    for variable in table.names_of_length(grammar, length - hole.around) {
        let mut results = variable.values.clone();
        (results.chunks_mut(1).enumerate()).for_each(|(row, value)| context.compute(row, value));
        if hole.classes.has(Class::ATOM) && table.is_met_by(&results) {
            answers.offer(context.write(Text::atom(format!("{}{}", grammar.sigil, variable.name))));
        }
    }
}

/// What one thread keeps from walk to walk.
struct Worker {
    filters: Filters,
    sieve: Sieve,
    fillings: Vec<u32>,
    leads: Vec<Lead>,
}

impl Worker {
    /// Offers whatever in the bank fills the hole and makes a whole of this length.
    fn fill(
        &mut self,
        table: &Table,
        context: Context,
        hole: Hole,
        wants: &[Want],
        length: usize,
        answers: &Answers,
    ) {
        if length - hole.around > context.bank.depth() {
            return offer_names(table, context, hole, length, answers);
        }
        let (bank, sieve) = (context.bank, &mut self.sieve);
        let mut sift = |fillings: &mut Vec<u32>| sieve.offer(table, context, fillings, answers);
        let print = wants
            .iter()
            .try_fold(0, |print, want| Some(mix(print, want.only()?)));
        match print.filter(|_| wants.len() == table.binding) {
            Some(print) => {
                let found = bank.find(print, |class| hole.classes.has(class)).ok();
                if let Some(id) =
                    found.filter(|&id| hole.around + bank.length_and_class(id).0 <= answers.best())
                {
                    sift(&mut vec![id]);
                }
            }
            None => {
                for span in bank.spans(length - hole.around, hole.classes) {
                    self.filters
                        .select(bank, span, wants, BATCH, &mut self.fillings, &mut sift);
                }
            }
        }
    }
}

type Visit<'a> = dyn Fn(&mut Worker, Context, Hole, &[Want]) + Sync + 'a;

/// The search with one limit on literals.
struct Stage<'a> {
    table: &'a Table,
    limits: &'a Limits<'a>,
    answers: &'a Answers<'a>,
    max_literal: i32,
    takes_shortcuts: bool,
    bank: Bank,
    can_grow: bool,
    workers: Vec<Worker>,
    complete: usize,
}

impl Stage<'_> {
    fn run(&mut self) -> Ending {
        loop {
            let length = self.complete + 1;
            if !self.is_needed(length) {
                return Ending::Proved;
            }
            let depth = self.bank.depth();
            self.deepen(length);
            if self.takes_shortcuts && length > QUICK_LENGTH {
                self.look_up(length);
                self.scramble(length);
                if self.bank.depth() > depth && self.is_needed(length + 1) {
                    self.meet();
                }
            }
            if (self.limits.is_over)() {
                return Ending::Stopped;
            }
            // The shorter operand of every operator has to be in the bank.
            if (length - 1) / 2 > self.bank.depth() || self.bank.depth() == 0 {
                return Ending::OutOfMemory;
            }
            if self.is_needed(length) && self.search_whole(length) {
                self.complete = length;
            }
        }
    }

    fn is_needed(&self, length: usize) -> bool {
        let seeks_ties = length <= QUICK_LENGTH && self.takes_shortcuts && !self.answers.is_empty();
        length < self.answers.best() + usize::from(seeks_ties)
    }

    fn deepen(&mut self, length: usize) {
        let depth = DEPTHS.get(length).copied().unwrap_or(length / 2 + 1);
        while self.can_grow && self.bank.depth() < depth {
            self.can_grow = grow(
                &mut self.bank,
                self.table,
                self.max_literal,
                self.limits.is_over,
            );
        }
    }

    /// Says whether it got to the end.
    fn walk(&mut self, reach: Reach, is_over: &(dyn Fn() -> bool + Sync), visit: &Visit) -> bool {
        let route = Route {
            bank: &self.bank,
            table: self.table,
            next_piece: AtomicUsize::new(0),
            max_literal: self.max_literal,
            reach,
            is_over,
        };
        let walk = |worker: &mut Worker| {
            route.walk(&mut |context, hole, wants| visit(worker, context, hole, wants))
        };
        match reach {
            Reach::Whole(..QUICK_LENGTH) => walk(&mut self.workers[0]),
            _ => self
                .workers
                .par_iter_mut()
                .map(walk)
                .reduce(|| true, |a, b| a && b),
        }
    }

    fn search_whole(&mut self, length: usize) -> bool {
        let Stage {
            table,
            answers,
            limits,
            ..
        } = *self;
        let is_over = || (limits.is_over)() || length > QUICK_LENGTH && answers.best() <= length;
        self.walk(
            Reach::Whole(length),
            &is_over,
            &|worker, context, hole, wants| {
                worker.fill(table, context, hole, wants, length, answers)
            },
        )
    }

    fn meet(&mut self) {
        let Stage {
            table,
            answers,
            limits,
            ..
        } = *self;
        let Some(goals) = table.goals[..table.binding]
            .iter()
            .map(|goal| goal.want().only())
            .collect::<Option<Vec<i32>>>()
        else {
            return;
        };
        let depth = self.bank.depth();
        let (root, classes) = (
            Context {
                bank: &self.bank,
                steps: &[],
            },
            table.classes(self.bank.grammar),
        );
        let steps: Vec<_> = last_steps(
            &self.bank,
            Hole { classes, around: 0 },
            (depth + 1).min(answers.best() / 2 + 1),
        )
        .collect();
        steps
            .into_par_iter()
            .filter(|_| !(limits.is_over)())
            .for_each(|last| last.meet(table, root, &goals, answers));
        // Contexts of several steps are far more, so they stop sooner.
        let longest = || depth.min(answers.best().saturating_sub(depth));
        self.walk(
            Reach::Exact(longest().saturating_sub(2)),
            limits.is_over,
            &|_, context, hole, wants| {
                let results: Vec<i32> = wants.iter().filter_map(|want| want.only()).collect();
                last_steps(context.bank, hole, longest())
                    .for_each(|last| last.meet(table, context, &results, answers));
            },
        );
    }

    /// A shortcut gets about as much work as the complete search of `length` takes.
    fn effort(length: usize) -> u64 {
        100_000 * 5u64.pow((length - QUICK_LENGTH - 1).min(8) as u32)
    }

    fn look_up(&mut self, length: usize) {
        // No lookup is shorter than `9>>n&1`, and the walks find those that are nearly so short.
        if self.answers.best() > 12 && length.is_multiple_of(2) && length <= 12 {
            let effort = Self::effort(length) as usize / 100;
            let found = Lookups::new(&self.bank, self.table).search(
                self.bank.depth(),
                effort,
                self.limits.is_over,
            );
            found.into_iter().for_each(|text| self.answers.offer(text));
        }
    }

    fn scramble(&mut self, length: usize) {
        let Stage {
            table,
            answers,
            limits,
            ..
        } = *self;
        let around = (length - 4)
            .min(length / 2 + 1)
            .min(MAX_MAGIC_CONTEXT)
            .min(answers.best().saturating_sub(4));
        self.walk(
            Reach::Scrambling(around),
            limits.is_over,
            &|worker, context, hole, wants| {
                worker
                    .leads
                    .extend(magic::consider(table, context, hole, wants, answers))
            },
        );
        let mut leads: Vec<Lead> = self
            .workers
            .iter_mut()
            .flat_map(|worker| std::mem::take(&mut worker.leads))
            .collect();
        let (pieces, next) = (
            magic::plan(&mut leads, Self::effort(length) * 5, answers.best()),
            AtomicUsize::new(0),
        );
        self.workers.par_iter_mut().for_each(|worker| {
            while let Some((lead, literals)) = pieces
                .get(next.fetch_add(1, Relaxed))
                .filter(|_| !(limits.is_over)())
            {
                lead.follow(
                    table,
                    &self.bank,
                    literals.clone(),
                    &mut worker.sieve,
                    answers,
                );
            }
        });
    }
}
