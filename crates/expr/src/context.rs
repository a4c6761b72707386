//! Defines a context, which is an expression with one hole, and evaluates and prints it.

use super::arithmetic::Side;
use super::bank::{Bank, Id};
use super::grammar::{Classes, Operator, Rendered};

/// One operator around the hole.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub operator: &'static Operator,
    pub hole: Side,
    /// The other operand. A prefix operator ignores it.
    pub known: Id,
}

impl Step {
    #[inline]
    pub(crate) fn known_in(&self, column: &[i32]) -> i32 {
        self.operator
            .prefix
            .unwrap_or_else(|| column[self.known as usize])
    }
}

/// The steps from the whole expression down to its hole.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub bank: &'a Bank,
    pub steps: &'a [Step],
}

/// Describes what may fill a hole.
#[derive(Clone, Copy)]
pub(crate) struct Hole {
    pub classes: Classes,
    /// The length of everything around it.
    pub around: usize,
}

impl Context<'_> {
    /// Turns values of the hole into values of the whole, in one row.
    pub(crate) fn compute(&self, row: usize, values: &mut [i32]) {
        for step in self.steps.iter().rev() {
            let known = step.known_in(&self.bank.columns[row]);
            step.operator
                .arithmetic
                .apply_to_all(step.hole, known, values);
        }
    }

    pub(crate) fn write(&self, filling: Rendered) -> String {
        let wrap = |inner, step: &Step| match step.hole {
            Side::Left => step
                .operator
                .write(Some(inner), self.bank.write(step.known)),
            Side::Right => step.operator.write(
                step.operator
                    .prefix
                    .is_none()
                    .then(|| self.bank.write(step.known)),
                inner,
            ),
        };
        self.steps.iter().rev().fold(filling, wrap).text
    }
}
