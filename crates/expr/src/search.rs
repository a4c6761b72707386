//! Drives the search: it tries one length after another, and between lengths runs the heuristics that can reach
//! further.

use std::sync::atomic::AtomicUsize;

use rayon::prelude::*;
use serde::Serialize;

use super::answers::Answers;
use super::bank::{Bank, mix};
use super::bitsets::BitsetCache;
use super::constraint::Constraint;
use super::context::{Context, Hole};
use super::evaluate::offer_matching;
use super::grammar::{Class, Grammar, Rendered};
use super::grow::grow;
use super::lookup::LookupSearch;
use super::magic_number::{self, LiteralSearch};
use super::meet::last_steps;
use super::table::Table;
use super::walk::{Walk, WalkMode};

/// The search first runs with literals up to this value, which is much faster.
const SMALL_LITERAL: i32 = 99;
/// Up to this length the search is so fast that it also finds all ties, and does not use the heuristics.
const QUICK_LENGTH: usize = 7;
/// For each length, the bank depth at which growing the bank and walking the contexts take about equally long.
const DEPTHS: [usize; 16] = [0, 1, 1, 2, 3, 3, 4, 5, 5, 6, 7, 8, 8, 9, 9, 9];
const MAX_MAGIC_CONTEXT: usize = 8;

/// Bounds on a search.
pub struct SearchLimits<'a> {
    /// The length of the longest expression to look for.
    pub max_length: usize,
    /// The largest literal in the complete search. The heuristics also use larger ones.
    pub max_literal: i32,
    /// The memory for the search's tables, in bytes.
    pub memory: usize,
    /// Called often, from any thread. The search stops when it returns true.
    pub is_over: &'a (dyn Fn() -> bool + Sync),
}

/// How far the search was complete.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Coverage {
    /// Every expression up to this length was tried.
    pub length: usize,
    /// The largest literal in those expressions.
    pub max_literal: i32,
}

/// Why a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum SearchStatus {
    /// Every shorter length has been searched.
    Proved,
    /// [`SearchLimits::is_over`] returned true.
    Stopped,
    /// The bank could not grow enough for the next length.
    OutOfMemory,
}

/// What a search found, and how far it looked.
pub struct SearchResult {
    /// The answers, shortest first. They have not been run in the real language.
    pub expressions: Vec<String>,
    /// One entry for each limit on literals that was searched.
    pub coverage: Vec<Coverage>,
    /// Why the search ended.
    pub status: SearchStatus,
}

/// Searches for the shortest expressions. `on_better` is called with each one that is shorter than all before it.
pub fn search(
    table: &Table,
    grammar: &'static Grammar,
    limits: &SearchLimits,
    on_better: &(dyn Fn(&str) + Sync),
) -> SearchResult {
    let answers = Answers::new(limits.max_length, on_better);
    offer_atoms(table, grammar, &answers);
    let mut stages = vec![limits.max_literal.min(SMALL_LITERAL), limits.max_literal];
    stages.dedup();
    let (mut coverage, mut status) = (Vec::new(), SearchStatus::Proved);
    for max_literal in stages {
        // A quarter of the memory is for the threads' bitsets.
        let threads = rayon::current_num_threads();
        let worker = |_| Worker {
            bitsets: BitsetCache::new(limits.memory / 4 / threads),

            literal_searches: Vec::new(),
        };
        let mut stage = Stage {
            bank: Bank::new(grammar, table.rows(), limits.memory / 4 * 3),
            workers: (0..threads).map(worker).collect(),
            uses_heuristics: coverage.is_empty(),
            can_grow: true,
            complete: 1,
            answers: &answers,
            table,
            limits,
            max_literal,
        };
        status = stage.run();
        coverage.push(Coverage {
            length: stage.complete,
            max_literal,
        });
        if status != SearchStatus::Proved {
            break;
        }
    }
    SearchResult {
        expressions: answers.into_list(),
        coverage,
        status,
    }
}

/// Offers the single names and constants that meet the goal. The walk finds only expressions with an operator.
fn offer_atoms(table: &Table, grammar: &Grammar, answers: &Answers) {
    if !table.classes(grammar).contains(Class::ATOM) {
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
        .flat_map(|goal| <[i64; 2]>::from(goal.constraint().min_max()))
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
        if hole.classes.contains(Class::ATOM) && table.is_met_by(&results) {
            answers.offer(context.write(Rendered::atom(format!(
                "{}{}",
                grammar.sigil, variable.name
            ))));
        }
    }
}

/// What one thread keeps from walk to walk.
struct Worker {
    bitsets: BitsetCache,
    literal_searches: Vec<LiteralSearch>,
}

impl Worker {
    /// Offers each expression of this length that is the context filled from the bank and meets the goal.
    fn fill(
        &mut self,
        table: &Table,
        context: Context,
        hole: Hole,
        constraints: &[Constraint],
        length: usize,
        answers: &Answers,
    ) {
        if length - hole.around > context.bank.depth() {
            return offer_names(table, context, hole, length, answers);
        }
        let bank = context.bank;
        let fingerprint = constraints.iter().try_fold(0, |fingerprint, constraint| {
            Some(mix(fingerprint, constraint.single_value()?))
        });
        match fingerprint.filter(|_| constraints.len() == table.constrained_rows) {
            Some(fingerprint) => {
                let found = bank.find(fingerprint, |class| hole.classes.contains(class));
                if let Some(id) =
                    found.filter(|&id| hole.around + bank.length(id) <= answers.best())
                {
                    offer_matching(table, context, &[id], answers);
                }
            }
            None => {
                for span in bank.spans(length - hole.around, hole.classes) {
                    let ids = self.bitsets.select(bank, span, constraints);
                    offer_matching(table, context, &ids, answers);
                }
            }
        }
    }
}

type Visit<'a> = dyn Fn(&mut Worker, Context, Hole, &[Constraint]) + Sync + 'a;

/// The search with one limit on literals.
struct Stage<'a> {
    table: &'a Table,
    limits: &'a SearchLimits<'a>,
    answers: &'a Answers<'a>,
    max_literal: i32,
    uses_heuristics: bool,
    bank: Bank,
    can_grow: bool,
    workers: Vec<Worker>,
    complete: usize,
}

impl Stage<'_> {
    fn run(&mut self) -> SearchStatus {
        loop {
            let length = self.complete + 1;
            if !self.is_needed(length) {
                return SearchStatus::Proved;
            }
            let depth = self.bank.depth();
            self.deepen(length);
            if self.uses_heuristics && length > QUICK_LENGTH {
                self.look_up(length);
                self.search_magic_numbers(length);
                if self.bank.depth() > depth && self.is_needed(length + 1) {
                    self.meet();
                }
            }
            if (self.limits.is_over)() {
                return SearchStatus::Stopped;
            }
            // The shorter operand of every operator has to be in the bank.
            if (length - 1) / 2 > self.bank.depth() || self.bank.depth() == 0 {
                return SearchStatus::OutOfMemory;
            }
            if self.is_needed(length) && self.search_whole(length) {
                self.complete = length;
            }
        }
    }

    fn is_needed(&self, length: usize) -> bool {
        let seeks_ties = length <= QUICK_LENGTH && self.uses_heuristics && !self.answers.is_empty();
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

    /// Returns whether the walk finished.
    fn walk(&mut self, mode: WalkMode, is_over: &(dyn Fn() -> bool + Sync), visit: &Visit) -> bool {
        let shared = Walk {
            bank: &self.bank,
            table: self.table,
            next_chunk: AtomicUsize::new(0),
            mode,
            is_over,
        };
        let walk = |worker: &mut Worker| {
            shared.walk(&mut |context, hole, constraints| visit(worker, context, hole, constraints))
        };
        match mode {
            WalkMode::Whole(..QUICK_LENGTH) => walk(&mut self.workers[0]),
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
            WalkMode::Whole(length),
            &is_over,
            &|worker, context, hole, constraints| {
                worker.fill(table, context, hole, constraints, length, answers)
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
        let Some(goals) = table.goals[..table.constrained_rows]
            .iter()
            .map(|goal| goal.constraint().single_value())
            .collect::<Option<Vec<i32>>>()
        else {
            return;
        };
        let depth = self.bank.depth();
        let root = Context {
            bank: &self.bank,
            steps: &[],
        };
        let classes = table.classes(self.bank.grammar);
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
        // Contexts of several steps are far more numerous, so their length limit is lower.
        let longest = || depth.min(answers.best().saturating_sub(depth));
        self.walk(
            WalkMode::Exact(longest().saturating_sub(2)),
            limits.is_over,
            &|_, context, hole, constraints| {
                let results: Vec<i32> = constraints
                    .iter()
                    .filter_map(|constraint| constraint.single_value())
                    .collect();
                last_steps(context.bank, hole, longest())
                    .for_each(|last| last.meet(table, context, &results, answers));
            },
        );
    }

    /// A heuristic gets about as much work as the complete search of `length` takes.
    fn effort(length: usize) -> u64 {
        100_000 * 5u64.pow((length - QUICK_LENGTH - 1).min(8) as u32)
    }

    fn look_up(&mut self, length: usize) {
        // No lookup is shorter than `9>>n&1`, and the walks find those that are nearly so short.
        if self.answers.best() > 12 && length.is_multiple_of(2) && length <= 12 {
            let effort = Self::effort(length) as usize / 100;
            let found = LookupSearch::new(&self.bank, self.table).search(
                self.bank.depth(),
                effort,
                self.limits.is_over,
            );
            found.into_iter().for_each(|text| self.answers.offer(text));
        }
    }

    fn search_magic_numbers(&mut self, length: usize) {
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
            WalkMode::Hashing(around),
            limits.is_over,
            &|worker, context, hole, constraints| {
                worker.literal_searches.extend(magic_number::consider(
                    table,
                    context,
                    hole,
                    constraints,
                    answers,
                ))
            },
        );
        let mut literal_searches: Vec<LiteralSearch> = self
            .workers
            .iter_mut()
            .flat_map(|worker| std::mem::take(&mut worker.literal_searches))
            .collect();
        let chunks = magic_number::allocate_effort(
            &mut literal_searches,
            Self::effort(length) * 5,
            answers.best(),
        );
        // `par_bridge` hands out the work in order, so the likeliest contexts come first.
        chunks
            .into_iter()
            .par_bridge()
            .filter(|_| !(limits.is_over)())
            .for_each(|(literal_search, literals)| {
                literal_search.run(table, &self.bank, literals, answers)
            });
    }
}
