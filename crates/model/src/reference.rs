//! The interface of a reference that is compiled into the program, as those of the built-in tasks are.

/// Which of a task's two solutions to use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Approach {
    /// The solution that uses plain loops.
    Loops,
    /// The solution that uses regular expressions.
    Regex,
}

/// How densely a scaled input is filled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Density {
    /// Many of the cells are occupied.
    Crowded,
    /// Few of the cells are occupied.
    Sparse,
}

/// Why a text is not a valid input.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {rule}")]
pub struct InputError {
    /// The line number, counted from 1.
    pub line: usize,
    /// The rule of the task that the line breaks.
    pub rule: String,
}

/// A part of an input, for programs that take arguments or variables.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum InputValue {
    /// An integer.
    Int(i64),
    /// A string.
    Text(String),
    /// A sequence of any length.
    List(Vec<InputValue>),
    /// A sequence of fixed length.
    Tuple(Vec<InputValue>),
}

/// What the judge needs from a task, with every input and output as text.
pub trait Reference: Sync {
    /// The name of the task.
    fn task(&self) -> &'static str;

    /// Validates an input and returns it in canonical form. Forgives CRLF, a BOM, spaces at the
    /// end of a line, a missing final newline and blank lines at the end.
    fn normalize(&self, input: &str) -> Result<String, InputError>;

    /// Returns the right output, ending in a newline. It accepts what `normalize` accepts, and scaled inputs too.
    fn solve(&self, input: &str, approach: Approach) -> Result<String, InputError> {
        Ok(self.solver(input, approach)?())
    }

    /// Parses the input and returns a function that solves it, so that the two steps can be timed separately.
    fn solver(
        &self,
        input: &str,
        approach: Approach,
    ) -> Result<Box<dyn Fn() -> String>, InputError>;

    /// Case number `index` (from 0) of the run with this seed: valid, canonical, and the same on
    /// every machine and in every release.
    fn generate(&self, seed: u64, index: u64) -> String;

    /// An input of `size` cells, a power of two, whatever the task's limits. `None` if its size is fixed.
    fn scaled(&self, shape: Density, size: usize, seed: u64) -> Option<String>;

    /// The task's values, in the order of its statement.
    fn values(&self, input: &str) -> Result<Vec<(&'static str, InputValue)>, InputError>;

    /// A second correct output, if the values alone allow one. It applies to programs that are given the values.
    fn other_answer(&self, input: &str) -> Option<String>;

    /// Strictly simpler inputs to try in place of a failing one, largest reduction first. Some may be invalid.
    fn simpler<'a>(&self, input: &'a str) -> Box<dyn Iterator<Item = String> + 'a>;

    /// The size of the task's exhaustive set of inputs; 0 if it has none.
    fn exhaustive_len(&self) -> u64 {
        0
    }

    /// The input with this index in the exhaustive set, or `None` past its end.
    fn exhaustive(&self, _index: u64) -> Option<String> {
        None
    }

    /// The scoring group of a valid input, if the task has groups.
    fn group(&self, _input: &str) -> Option<&'static str> {
        None
    }
}
