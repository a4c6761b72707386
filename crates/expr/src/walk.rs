//! Goes through the contexts that could still meet the goal, from the outside in.
//!
//! Every thread walks the few shortest contexts, in the same order. What lies below them is cut into numbered pieces,
//! and each piece goes to the first thread that is free.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::arithmetic::{Function, Side};
use super::bank::{Bank, Id, pieces};
use super::context::{Context, Hole, Step};
use super::grammar::{Classes, Operator};
use super::invert::invert;
use super::magic::scrambles;
use super::meet::inverse;
use super::table::Table;
use super::want::Want;

/// Contexts shorter than this are walked by every thread.
const SHARED: usize = 4;
const LONG_TABLE: usize = 32;
const FIRST_ROWS: usize = 12;
const STEPS_PER_LOOK_AT_CLOCK: usize = 256;

#[derive(Clone, Copy)]
pub(crate) enum Reach {
    /// Every expression of this length. The hole is always the longer operand, and is visited once the bank covers it.
    Whole(usize),
    /// Every context up to this length whose last step scrambles the hole, and those on the way to them.
    Scrambling(usize),
    /// Every context up to this length that wants just one value in each row.
    Exact(usize),
}

/// What the threads of one walk share.
pub(crate) struct Route<'a> {
    pub bank: &'a Bank,
    pub table: &'a Table,
    pub reach: Reach,
    pub max_literal: i32,
    pub is_over: &'a (dyn Fn() -> bool + Sync),
    pub next_piece: AtomicUsize,
}

pub(crate) type Visitor<'a> = dyn FnMut(Context, Hole, &[Want]) + 'a;

impl Route<'_> {
    /// How many rows have their wants worked out. Of a long table, the first few rule out nearly as much as all.
    fn rows(&self) -> usize {
        match (self.reach, self.table.binding) {
            (Reach::Whole(_), LONG_TABLE..) => FIRST_ROWS,
            (_, all) => all,
        }
    }

    /// Visits this thread's share. Says whether it got to the end.
    pub(crate) fn walk(&self, visit: &mut Visitor) -> bool {
        let wants = self.table.goals[..self.rows()]
            .iter()
            .map(|goal| goal.want())
            .collect();
        let mut walker = Walker {
            route: self,
            visit,
            steps: Vec::new(),
            wants,
            piece: 0,
            own_piece: 0,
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
    route: &'a Route<'a>,
    visit: &'a mut Visitor<'v>,
    steps: Vec<Step>,
    /// What each row wants of the whole, and then of each step's hole.
    wants: Vec<Want>,
    piece: usize,
    own_piece: usize,
    taken: usize,
    has_stopped: bool,
}

impl Walker<'_, '_> {
    /// Whether the next piece is this thread's.
    fn claim(&mut self) -> bool {
        self.piece += 1;
        if self.piece > self.own_piece {
            self.own_piece = self.route.next_piece.fetch_add(1, Relaxed) + 1;
        }
        self.piece == self.own_piece
    }

    fn descend(&mut self, hole: Hole) {
        for operator in &self.route.bank.grammar.operators {
            if !hole.classes.has(operator.class) || !self.is_worth_trying(operator) {
                continue;
            }
            let around = hole.around + operator.text.len();
            if operator.prefix.is_none() {
                self.try_operands(operator, Side::Left, hole.around);
                self.try_operands(operator, Side::Right, hole.around);
            } else if self.room(operator, Side::Right, around).is_some() {
                // Brackets are only for what could not stand there without them.
                let spared = if operator.is_brackets {
                    hole.classes
                } else {
                    Classes::default()
                };
                let inner = Hole {
                    classes: operator.right.without(spared),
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
        let is_idle = match self.steps.last() {
            None => {
                operator.is_brackets || !self.route.table.takes_booleans && function.gives_truth()
            }
            Some(last) => {
                std::ptr::eq(last.operator, operator)
                    && operator.prefix.is_some()
                    && matches!(function, Subtract | BitXor)
            }
        };
        !is_idle && (is_exact || !matches!(self.route.reach, Reach::Exact(_)))
    }

    /// How much longer a context may get with this operator's known operand, if it is this long without it.
    fn room(&self, operator: &Operator, hole: Side, around: usize) -> Option<usize> {
        match self.route.reach {
            Reach::Scrambling(length) if !scrambles(operator, hole) => {
                length.checked_sub(around + 2)
            }
            Reach::Whole(length) => length.checked_sub(around + 1),
            Reach::Scrambling(length) | Reach::Exact(length) => length.checked_sub(around),
        }
    }

    fn try_operands(&mut self, operator: &'static Operator, side: Side, outer: usize) {
        let (bank, around) = (self.route.bank, outer + operator.text.len());
        let room = self.room(operator, side, around).unwrap_or(0);
        let longest = match (self.route.reach, side) {
            (Reach::Whole(_), Side::Left) => room.div_ceil(2),
            (Reach::Whole(_), Side::Right) => room / 2,
            _ => room,
        };
        let (classes, known) = (operator.operand(side), operator.known_beside(side));
        for length in 1..=longest.min(bank.depth()) {
            for span in bank.spans(length, known) {
                self.try_each(
                    operator,
                    side,
                    span,
                    outer,
                    Hole {
                        classes,
                        around: around + length,
                    },
                );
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
        let piece = span.len() / 256 + 1;
        let span = span.start.max(self.first_in_order(operator, hole))..span.end;
        for piece in pieces(span, piece) {
            if self.has_stopped || is_cut_here && !self.claim() {
                continue;
            }
            for known in piece {
                self.take(
                    Step {
                        operator,
                        hole,
                        known,
                    },
                    inner,
                );
            }
        }
    }

    /// Steps that could be swapped, as in `x+a-b`, are taken in one order only.
    fn first_in_order(&self, operator: &Operator, hole: Side) -> Id {
        use Function::*;
        let Some(last) = self
            .steps
            .last()
            .filter(|last| last.operator.prefix.is_none() && operator.prefix.is_none())
        else {
            return 0;
        };
        let can_swap = match (
            last.operator.arithmetic.function,
            operator.arithmetic.function,
        ) {
            (Add | Subtract, Add | Subtract) => true,
            (outer, inner) => outer == inner && matches!(inner, BitAnd | BitOr | BitXor | Multiply),
        };
        if can_swap && last.hole == Side::Left && hole == Side::Left {
            last.known
        } else {
            0
        }
    }

    fn take(&mut self, step: Step, hole: Hole) {
        let outer = self.wants.len();
        if !self.has_stopped
            && !self.repeats_a_constant(step)
            && self.push_wants(step).is_some()
            && !self.changes_nothing(step)
        {
            self.steps.push(step);
            self.arrive(hole, outer);
            self.steps.pop();
        }
        self.wants.truncate(outer);
    }

    #[inline]
    fn push_wants(&mut self, step: Step) -> Option<()> {
        let (rows, is_exact) = (
            self.route.rows(),
            matches!(self.route.reach, Reach::Exact(_)),
        );
        let outer = self.wants.len() - rows;
        for (row, column) in self.route.bank.columns[..rows].iter().enumerate() {
            let want = invert(
                &step.operator.arithmetic,
                step.hole,
                step.known_in(column),
                self.wants[outer + row],
            )?;
            if is_exact {
                want.only()?;
            }
            self.wants.push(want);
        }
        Some(())
    }

    /// Such as `*1` and `+0`.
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
        operator.prefix.is_none() && is_plain && self.route.bank.columns.iter().all(is_neutral)
    }

    /// Such as `+1+2`, and `+-1`: one literal says the same.
    fn repeats_a_constant(&self, step: Step) -> bool {
        use Function::*;
        let (function, columns) = (step.operator.arithmetic.function, &self.route.bank.columns);
        // No two of these make a literal that is too large.
        let small = self.route.max_literal.isqrt().min(9);
        let constant = |step: &Step| {
            let value = step.known_in(&columns[0]);
            let is_small = step.operator.prefix.is_none() && value.abs() <= small;
            (is_small && columns.iter().all(|column| step.known_in(column) == value))
                .then_some(value)
        };
        let merges = |last: &Step| match (last.operator.arithmetic.function, function) {
            (Add | Subtract, Add | Subtract) => last.hole == Side::Left,
            (outer, BitAnd | BitOr | BitXor | Multiply | ShiftLeft | ShiftRight) => {
                outer == function && last.hole == Side::Left && step.hole == Side::Left
            }
            _ => false,
        };
        let is_negated = matches!(function, Add | Subtract) && step.hole == Side::Left;
        constant(&step).is_some_and(|value| {
            is_negated && value < 0
                || self
                    .steps
                    .last()
                    .is_some_and(|last| merges(last) && constant(last).is_some())
        })
    }

    fn arrive(&mut self, hole: Hole, wants: usize) {
        let Route {
            bank,
            reach,
            is_over,
            ..
        } = *self.route;
        let (visits, descends) = match reach {
            Reach::Whole(length) => {
                let is_covered = length - hole.around <= bank.depth();
                let mut names = self
                    .route
                    .table
                    .names_of_length(bank.grammar, length - hole.around);
                (is_covered || names.next().is_some(), !is_covered)
            }
            Reach::Scrambling(length) | Reach::Exact(length) => (true, hole.around < length),
        };
        self.taken += if matches!(reach, Reach::Whole(_)) {
            16
        } else {
            1
        };
        if self.taken >= STEPS_PER_LOOK_AT_CLOCK {
            (self.taken, self.has_stopped) = (0, is_over());
        }
        if visits && (hole.around >= SHARED || self.claim()) {
            (self.visit)(
                Context {
                    bank,
                    steps: &self.steps,
                },
                hole,
                &self.wants[wants..],
            );
        }
        if descends {
            self.descend(hole);
        }
    }
}
