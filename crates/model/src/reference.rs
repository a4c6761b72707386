//! The interface of a reference that is compiled into the program, as those of the built-in tasks are.

/// Which of a task's two solutions to use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Approach {
    Loops,
    Regex,
}

/// How full a scaled input is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Crowded,
    Sparse,
}

/// Why a text is not a valid input.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {rule}")]
pub struct InputError {
    /// Counted from 1.
    pub line: usize,
    pub rule: String,
}

/// A named part of an input, for programs that take arguments or variables.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Field {
    Int(i64),
    Text(String),
    List(Vec<Field>),
    Tuple(Vec<Field>),
}

/// What the judge needs from a task, with every input and output as text.
pub trait Reference: Sync {
    fn task(&self) -> &'static str;

    /// Validates an input and returns it in canonical form. Forgives CRLF, a BOM, spaces at the
    /// end of a line, a missing final newline and blank lines at the end.
    fn normalize(&self, input: &str) -> Result<String, InputError>;

    /// The right output, ending in a newline. As forgiving as `normalize`, and takes a scaled input too.
    fn solve(&self, input: &str, approach: Approach) -> Result<String, InputError> {
        Ok(self.solver(input, approach)?())
    }

    /// The second half of `solve`, for an input that has been read.
    fn solver(
        &self,
        input: &str,
        approach: Approach,
    ) -> Result<Box<dyn Fn() -> String>, InputError>;

    /// Case number `index` (from 0) of the run with this seed: valid, canonical, and the same on
    /// every machine and in every release.
    fn generate(&self, seed: u64, index: u64) -> String;

    /// An input of `size` cells, a power of two, whatever the task's limits. `None` if its size is fixed.
    fn scaled(&self, shape: Shape, size: usize, seed: u64) -> Option<String>;

    /// The task's values, in the order of its statement.
    fn values(&self, input: &str) -> Result<Vec<(&'static str, Field)>, InputError>;

    /// An output that is right too for a program that is given the values, where they allow another.
    fn other_answer(&self, input: &str) -> Option<String>;

    /// Strictly simpler inputs to try in place of a failing one, boldest first. Some are invalid.
    fn simpler<'a>(&self, input: &'a str) -> Box<dyn Iterator<Item = String> + 'a>;

    /// The size of the task's exhaustive set of inputs; 0 if it has none.
    fn exhaustive_len(&self) -> u64 {
        0
    }

    fn exhaustive(&self, _index: u64) -> Option<String> {
        None
    }

    /// The scoring group of a valid input, if the task has groups.
    fn group(&self, _input: &str) -> Option<&'static str> {
        None
    }
}
