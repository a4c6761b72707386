//! Enumerates the contexts that could still meet the goal, from the outermost operator inwards.
//!
//! Every thread walks the few shortest contexts, in the same order. The subtrees below those are divided into numbered
//! chunks, and each chunk goes to the first thread that is free.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::arithmetic::{Function, Side};
use super::bank::{Bank, Id, chunks};
use super::constraint::Constraint;
use super::context::{Context, Hole, Step};
use super::grammar::{Classes, Operator};
use super::invert::invert;
use super::magic_number::hashes_operand;
use super::meet::inverse;
use super::table::Table;

/// Contexts shorter than this are walked by every thread.
const SHARED: usize = 4;
const LONG_TABLE: usize = 32;
const FIRST_ROWS: usize = 12;
const STEPS_PER_DEADLINE_CHECK: usize = 256;

#[derive(Clone, Copy)]
pub(crate) enum WalkMode {
    /// Every expression of this length. The hole is always the longer operand, and is visited once the bank is deep
    /// enough.
    Whole(usize),
    /// Every context up to this length whose last step hashes the hole, and the contexts that lead to those.
    Hashing(usize),
    /// Every context up to this length that allows exactly one value in each row.
    Exact(usize),
}

/// What the threads of one walk share.
pub(crate) struct Walk<'a> {
    pub bank: &'a Bank,
    pub table: &'a Table,
    pub mode: WalkMode,

    pub is_over: &'a (dyn Fn() -> bool + Sync),
    pub next_chunk: AtomicUsize,
}

pub(crate) type Visitor<'a> = dyn FnMut(Context, Hole, &[Constraint]) + 'a;

impl Walk<'_> {
    /// How many rows get constraints. In a long table, the first few rows rule out nearly as much as all of them.
    fn rows(&self) -> usize {
        match (self.mode, self.table.constrained_rows) {
            (WalkMode::Whole(_), LONG_TABLE..) => FIRST_ROWS,
            (_, all) => all,
        }
    }

    /// Visits this thread's share of the contexts. Returns whether it finished.
    pub(crate) fn walk(&self, visit: &mut Visitor) -> bool {
        let constraints = self.table.goals[..self.rows()]
            .iter()
            .map(|goal| goal.constraint())
            .collect();
        let mut walker = Walker {
            shared: self,
            visit,
            steps: Vec::new(),
            constraints,
            chunk: 0,
            own_chunk: 0,
            taken: 0,
            has_stopped: false,
        };
        walker.descend(Hole {
            classes: self.table.classes(self.bank.grammar),
            around: 0,
        });
        !walker.has_stopped
    }
}

struct Walker<'a, 'v> {
    shared: &'a Walk<'a>,
    visit: &'a mut Visitor<'v>,
    steps: Vec<Step>,
    /// A stack of each row's constraint: first on the whole expression, then on each step's hole.
    constraints: Vec<Constraint>,
    chunk: usize,
    own_chunk: usize,
    taken: usize,
    has_stopped: bool,
}

impl Walker<'_, '_> {
    /// Whether the next piece is this thread's.
    fn claim(&mut self) -> bool {
        self.chunk += 1;
        if self.chunk > self.own_chunk {
            self.own_chunk = self.shared.next_chunk.fetch_add(1, Relaxed) + 1;
        }
        self.chunk == self.own_chunk
    }

    fn descend(&mut self, hole: Hole) {
        for operator in &self.shared.bank.grammar.operators {
            if !hole.classes.contains(operator.class) || !self.is_worth_trying(operator) {
                continue;
            }
            let around = hole.around + operator.text.len();
            if operator.prefix.is_none() {
                self.try_operands(operator, Side::Left, hole.around);
                self.try_operands(operator, Side::Right, hole.around);
            } else if self.room(operator, Side::Right, around).is_some() {
                // Brackets are tried only around expressions that need them.
                let already_allowed = if operator.is_brackets {
                    hole.classes
                } else {
                    Classes::default()
                };
                let inner = Hole {
                    classes: operator.right.without(already_allowed),
                    around,
                };
                self.try_each(operator, Side::Right, 0..1, hole.around, inner);
            }
        }
    }

    fn is_worth_trying(&self, operator: &Operator) -> bool {
        use Function::*;
        let function = operator.arithmetic.function;
        let is_exact = inverse(operator, Side::Left).is_some();
        let is_redundant = match self.steps.last() {
            None => {
                operator.is_brackets || !self.shared.table.takes_booleans && function.gives_truth()
            }
            Some(last) => {
                std::ptr::eq(last.operator, operator)
                    && operator.prefix.is_some()
                    && matches!(function, Subtract | BitXor)
            }
        };
        !is_redundant && (is_exact || !matches!(self.shared.mode, WalkMode::Exact(_)))
    }

    /// Returns the maximum length of this operator's known operand. `around` is the context's length without that
    /// operand.
    fn room(&self, operator: &Operator, hole: Side, around: usize) -> Option<usize> {
        match self.shared.mode {
            WalkMode::Hashing(length) if !hashes_operand(operator, hole) => {
                length.checked_sub(around + 2)
            }
            WalkMode::Whole(length) => length.checked_sub(around + 1),
            WalkMode::Hashing(length) | WalkMode::Exact(length) => length.checked_sub(around),
        }
    }

    fn try_operands(&mut self, operator: &'static Operator, side: Side, outer: usize) {
        let (bank, around) = (self.shared.bank, outer + operator.text.len());
        let room = self.room(operator, side, around).unwrap_or(0);
        let longest = match (self.shared.mode, side) {
            (WalkMode::Whole(_), Side::Left) => room.div_ceil(2),
            (WalkMode::Whole(_), Side::Right) => room / 2,
            _ => room,
        };
        let (classes, known) = (operator.operand(side), operator.known_beside(side));
        for length in 1..=longest.min(bank.depth()) {
            let inner = Hole {
                classes,
                around: around + length,
            };
            for span in bank.spans(length, known) {
                self.try_each(operator, side, span, outer, inner);
            }
        }
    }

    /// Steps from a context of length `outer` to `inner`, with each of `span` as the known operand.
    fn try_each(
        &mut self,
        operator: &'static Operator,
        hole: Side,
        span: Range<Id>,
        outer: usize,
        inner: Hole,
    ) {
        let is_cut_here = outer < SHARED && inner.around >= SHARED;
        let chunk = span.len() / 256 + 1;

        for chunk in chunks(span, chunk) {
            if self.has_stopped || is_cut_here && !self.claim() {
                continue;
            }
            for known in chunk {
                let step = Step {
                    operator,
                    hole,
                    known,
                };
                self.take(step, inner);
            }
        }
    }

    fn take(&mut self, step: Step, hole: Hole) {
        let outer = self.constraints.len();
        if !self.has_stopped && self.push_constraints(step).is_some() && !self.changes_nothing(step)
        {
            self.steps.push(step);
            self.arrive(hole, outer);
            self.steps.pop();
        }
        self.constraints.truncate(outer);
    }

    #[inline]
    fn push_constraints(&mut self, step: Step) -> Option<()> {
        let rows = self.shared.rows();
        let is_exact = matches!(self.shared.mode, WalkMode::Exact(_));
        let outer = self.constraints.len() - rows;
        for (row, column) in self.shared.bank.columns[..rows].iter().enumerate() {
            let constraint = invert(
                &step.operator.arithmetic,
                step.hole,
                step.known_in(column),
                self.constraints[outer + row],
            )?;
            if is_exact {
                constraint.single_value()?;
            }
            self.constraints.push(constraint);
        }
        Some(())
    }

    /// Whether the step is an identity, such as `*1` or `+0`.
    fn changes_nothing(&self, step: Step) -> bool {
        const PROBE: i32 = 0x2345_6789;
        let Step {
            operator,
            hole,
            known,
        } = step;
        let is_neutral = |column: &Vec<i32>| {
            let known = column[known as usize];
            matches!(known, 0 | 1) && operator.arithmetic.apply(hole, known, PROBE) == PROBE
        };
        // `|0` turns a fraction into a number, and `or 1` only changes zero.
        let is_plain = !matches!(
            operator.arithmetic.function,
            Function::BitOr | Function::OrElse | Function::AndThen
        );
        operator.prefix.is_none() && is_plain && self.shared.bank.columns.iter().all(is_neutral)
    }

    fn arrive(&mut self, hole: Hole, constraints: usize) {
        let Walk {
            bank,
            mode,
            is_over,
            ..
        } = *self.shared;
        let (visits, descends) = match mode {
            WalkMode::Whole(length) => {
                let is_covered = length - hole.around <= bank.depth();
                let mut names = self
                    .shared
                    .table
                    .names_of_length(bank.grammar, length - hole.around);
                (is_covered || names.next().is_some(), !is_covered)
            }
            WalkMode::Hashing(length) | WalkMode::Exact(length) => (true, hole.around < length),
        };
        self.taken += if matches!(mode, WalkMode::Whole(_)) {
            16
        } else {
            1
        };
        if self.taken >= STEPS_PER_DEADLINE_CHECK {
            (self.taken, self.has_stopped) = (0, is_over());
        }
        if visits && (hole.around >= SHARED || self.claim()) {
            let steps = &self.steps;
            (self.visit)(
                Context { bank, steps },
                hole,
                &self.constraints[constraints..],
            );
        }
        if descends {
            self.descend(hole);
        }
    }
}
