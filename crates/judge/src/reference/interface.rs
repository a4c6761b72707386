//! The trait through which the judge uses any kind of reference.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};

use crate::case::{Case, Origin};

use golf_runner::Executor;
use golf_runner::language::Language;
use golf_runner::language::convention::{RunInput, Values};

/// An optional ability of a reference. In a course, each is a separate program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// Gives the expected output for an input.
    Solve,
    /// Makes an input from a seed.
    Generate,
    /// Says whether an input is valid.
    Validate,
    /// Says whether an output is right.
    Check,
    /// Splits an input into named values.
    Values,
    /// Names an input's scoring group.
    Group,
    /// Lists all small inputs.
    Exhaustive,
    /// Proposes simpler versions of an input.
    Simpler,
}

/// One of a reference's solutions, which benchmarks can time.
pub struct Solver {
    /// The name in reports.
    pub name: String,
    /// The name that `golf solve --approach` takes.
    pub(crate) approach: Option<&'static str>,
    /// The language of a solver that is a program, or `None` if it runs inside the judge's process.
    pub language: Option<Arc<Language>>,
}

/// The result of timing a solver inside the judge's process.
pub struct TimedSolution {
    /// The solver's answer.
    pub output: Vec<u8>,
    /// The time to parse the input and solve it.
    pub time: Duration,
    /// The time to solve the input after it was parsed.
    pub solving: Duration,
}

/// The source of a task's inputs and right answers. An error means that the reference is broken or lacks the role,
/// and is never a verdict.
pub trait TaskReference: Send + Sync {
    /// Whether the reference has this role.
    fn has_role(&self, role: Role) -> bool;

    /// The name of the program or file that has this role, for messages.
    fn name_of(&self, role: Role) -> String;

    /// A cache key that changes whenever the reference's answers could change.
    fn identity(&self) -> Result<String>;

    /// Whether making a case is faster than reading it from the cache.
    fn is_instant(&self) -> bool;

    /// Whether its inputs are inferred from the published ones, so that some may be invalid.
    fn is_inferred(&self) -> bool {
        false
    }

    /// Makes a case from an input that is not published, and its answer.
    fn new_case(&self, input: Vec<u8>, expected: Vec<u8>, origin: Origin) -> Case {
        Case::new(input, Some(expected), origin)
    }

    /// The source of `solve`, if that is a program.
    fn solver_source(&self) -> Vec<u8> {
        Vec::new()
    }

    /// Converts a published input to the form that programs get.
    fn normalize(&self, input: Vec<u8>) -> Result<Vec<u8>> {
        Ok(input)
    }

    /// Returns the normalized input, or the reason why it is invalid. Without a validator, every input is valid.
    fn validate(&self, input: Vec<u8>) -> Result<Result<Vec<u8>, String>>;

    /// The expected output for an input that is valid or came from [`Self::scaled`].
    fn solve(&self, input: &[u8]) -> Result<Vec<u8>>;

    /// The solutions that benchmarks can time.
    fn solvers(&self) -> Vec<Solver> {
        Vec::new()
    }

    /// Runs and times a solver that has no language.
    fn time_solver(&self, solver: &Solver, _input: &[u8]) -> Result<TimedSolution> {
        bail!("{} is a program", solver.name)
    }

    /// An executor for the solver that is a program. Its calls come from [`Self::solve_call`].
    fn solve_executor(&self) -> Result<Box<dyn Executor>> {
        bail!("{} is not a program", self.name_of(Role::Solve))
    }

    /// The arguments and standard input with which the solver program gets an input.
    fn solve_call(&self, input: &[u8]) -> RunInput {
        RunInput::with_stdin(input)
    }

    /// Makes a valid input, which is the same on every machine and in every release.
    fn generate(&self, seed: u64, index: u64) -> Result<Vec<u8>>;

    /// The names of the kinds of input that can be scaled, or the reason why there are none.
    fn shapes(&self) -> Result<Vec<&'static str>, String>;

    /// Makes an input whose size is a power of two. It may exceed the task's limits, and so be invalid.
    fn scaled(&self, _shape: &str, _size: u64, _seed: u64) -> Result<Vec<u8>> {
        bail!("its inputs cannot grow")
    }

    /// The number of inputs in the set of all small inputs, or 0 if the task has no such set.
    fn exhaustive_len(&self) -> Result<u64> {
        Ok(0)
    }

    /// The input at this index of the set of all small inputs.
    fn exhaustive(&self, _index: u64) -> Result<Vec<u8>> {
        bail!("no such exhaustive case")
    }

    /// Runs the checker. Returns the reason why `output` is wrong, or `None` if it is right.
    fn check(
        &self,
        input: &[u8],
        expected: &[u8],
        output: &[u8],
        args: &[String],
    ) -> Result<Option<String>>;

    /// A second output that is also right, if the program gets the input as values.
    fn other_answer(&self, _input: &[u8]) -> Option<Vec<u8>> {
        None
    }

    /// Inputs to try in place of a failing one, with the largest reductions first. Some may be invalid.
    fn simpler<'a>(&self, input: &'a str) -> Result<Box<dyn Iterator<Item = String> + 'a>>;

    /// Splits an input into its named values.
    fn values(&self, input: &[u8]) -> Result<Values>;

    /// How many values an input has.
    fn arity(&self) -> Result<usize>;

    /// The name of an input's scoring group.
    fn group(&self, _input: &[u8]) -> Result<Option<String>> {
        Ok(None)
    }
}
