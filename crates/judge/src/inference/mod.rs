//! Checks a program on inputs that nobody wrote, against a program that is trusted.
//!
//! 1. `layout` learns how the task's inputs are written, and reads each published one as a `tree`.
//! 2. `shape` learns what the trees have in common, with each `property` of their lists and `relation` of their fields.
//! 3. `inputs` makes new ones that have all of that: `systematic` ones, and `random` ones from a seed.
//! 4. `answers` has the `trusted` program answer as many as there is time for, and discards those on which it fails.
//! 5. `cases` presents the rest to the judge as the task's generated cases. The usual [`Judge::verify`](crate::Judge::verify)
//!    then finds a difference and reduces it, so there is no second judge.
//!
//! [`agreement`] does all of that for one program, and [`vote`] for the answers to a challenge, which trust each other.

pub mod agreement;
mod answers;
mod cases;
mod inputs;
mod layout;
mod property;
mod random;
mod relation;
mod shape;
mod systematic;
mod tree;
mod trusted;
pub mod vote;

pub(crate) use cases::InferredReference;
pub use cases::{Effort, InferredCases};

/// How far inferred inputs may be from the examples.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scope {
    /// They keep everything that the examples have in common, so a difference on one is probably a bug.
    Likely,
    /// They keep only the structure, and may be empty, negative, unsorted or in other characters. A few examples
    /// cannot rule such inputs out, so a rewrite that must be safe should not change what happens on them.
    Possible,
}
