//! What the judge asks of a reference.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};

use golf_runner::Executor;
use golf_runner::language::Language;
use golf_runner::language::convention::{Call, Values};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Solve,
    Generate,
    Validate,
    Check,
    Values,
    Group,
    Exhaustive,
    Simpler,
}

/// One of a reference's ways to solve an input.
pub struct Solver {
    pub name: String,
    /// What `golf solve --approach` calls it.
    pub(crate) approach: Option<&'static str>,
    /// `None` if it is called inside the judge, with no process to start.
    pub language: Option<Arc<Language>>,
}

/// One call of a solver inside the judge.
pub struct Solved {
    pub output: Vec<u8>,
    pub time: Duration,
    /// The part of it after the input was read.
    pub solving: Duration,
}

/// An error means that the reference is broken or lacks the role, and is never a verdict.
pub trait Reference: Send + Sync {
    fn can(&self, role: Role) -> bool;

    /// What has this role, for messages.
    fn name_of(&self, role: Role) -> String;

    /// Changes whenever its answers could.
    fn identity(&self) -> Result<String>;

    /// Whether it makes a case faster than one could be read from a store.
    fn is_instant(&self) -> bool;

    /// A published input as a program should get it.
    fn clean(&self, input: Vec<u8>) -> Result<Vec<u8>>;

    /// The input in its clean form, or why it is not valid. Without a validator, every input is.
    fn validate(&self, input: Vec<u8>) -> Result<Result<Vec<u8>, String>>;

    /// The input is valid or scaled.
    fn solve(&self, input: &[u8]) -> Result<Vec<u8>>;

    fn solvers(&self) -> Vec<Solver>;

    /// Runs a solver that has no language.
    fn time(&self, solver: &Solver, _input: &[u8]) -> Result<Solved> {
        bail!("{} is a program", solver.name)
    }

    /// Runs the solver that has one, given a [`Reference::solve_call`].
    fn solve_executor(&self) -> Result<Box<dyn Executor>> {
        bail!("{} is no program", self.name_of(Role::Solve))
    }

    fn solve_call(&self, input: &[u8]) -> Call {
        Call::reading(input)
    }

    /// A valid input, the same on every machine and in every release.
    fn generate(&self, seed: u64, index: u64) -> Result<Vec<u8>>;

    /// The ways in which its inputs can grow, or why they cannot.
    fn shapes(&self) -> Result<Vec<&'static str>, String>;

    /// An input of this size, a power of two. It may be past the task's limits, and so not valid.
    fn scaled(&self, shape: &str, size: u64, seed: u64) -> Result<Vec<u8>>;

    /// How many inputs the set of all small ones has; 0 if there is none.
    fn exhaustive_len(&self) -> Result<u64>;

    fn exhaustive(&self, index: u64) -> Result<Vec<u8>>;

    /// Why `output` is wrong, if it is.
    fn check(
        &self,
        input: &[u8],
        expected: &[u8],
        output: &[u8],
        args: &[String],
    ) -> Result<Option<String>>;

    /// An output that is right too for a program that is given the values.
    fn other_answer(&self, _input: &[u8]) -> Option<Vec<u8>> {
        None
    }

    /// Inputs to try in place of a failing one, boldest first. Some are invalid.
    fn simpler<'a>(&self, input: &'a str) -> Result<Box<dyn Iterator<Item = String> + 'a>>;

    fn values(&self, input: &[u8]) -> Result<Values>;

    /// How many values an input has.
    fn arity(&self) -> Result<usize>;

    /// The name of an input's scoring group.
    fn group(&self, input: &[u8]) -> Result<Option<String>>;
}
