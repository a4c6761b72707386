//! The trait that each built-in task implements on its own input type, and its adapter to the text-based `Reference`.

use std::collections::HashSet;
use std::fmt::Display;

use super::super::{Approach, Density, InputError, InputValue, Reference};
use super::SeededRng;
use super::text::clean_lines;

/// A built-in task: how to parse, solve, generate and simplify its inputs.
pub trait Task: Sync + 'static {
    /// The name of the task's folder.
    const NAME: &'static str;
    /// The number of inputs in the set of all small inputs, or 0 if the task has no such set.
    const EXHAUSTIVE_LEN: u64 = 0;

    /// A valid input. It displays as its canonical text.
    type Input: Display + 'static;

    /// Checks the lines against every rule of the statement.
    fn parse(lines: &[&str]) -> Result<Self::Input, InputError>;
    /// Solves the input with plain loops.
    fn with_loops(input: &Self::Input) -> String;
    /// Solves the input with regular expressions.
    fn with_regex(input: &Self::Input) -> String;
    /// Generates the input at this index of a run.
    fn case(dice: &mut SeededRng, index: u64) -> Self::Input;
    /// The named values that a function submission gets.
    fn fields(input: &Self::Input) -> Vec<(&'static str, InputValue)>;
    /// Simpler inputs to try in place of a failing one, with the largest reductions first.
    fn reductions(input: Self::Input) -> impl Iterator<Item = Self::Input>;

    /// Generates an input of any size, for benchmarks. A task that overrides this also overrides `parse_scaled`.
    fn scaled_case(_dice: &mut SeededRng, _shape: Density, _size: usize) -> Option<Self::Input> {
        None
    }

    /// Like `parse`, but with size limits that admit a scaled case.
    fn parse_scaled(lines: &[&str]) -> Result<Self::Input, InputError> {
        Self::parse(lines)
    }

    /// A second output that is also right, if the submission gets the input as values.
    fn other_output(_input: &Self::Input) -> Option<String> {
        None
    }

    /// The input at this index of the set of all small inputs.
    fn exhaustive_case(_index: u64) -> Option<Self::Input> {
        None
    }

    /// The group in `task.toml` for which this input earns points.
    fn scoring_group(_input: &Self::Input) -> Option<&'static str> {
        None
    }

    /// Parses a file's text, ignoring a BOM, line endings and trailing spaces.
    fn read(text: &str) -> Result<Self::Input, InputError> {
        Self::parse(&clean_lines(text)?)
    }

    /// Like `read`, but with size limits that admit a scaled case.
    fn read_scaled(text: &str) -> Result<Self::Input, InputError> {
        Self::parse_scaled(&clean_lines(text)?)
    }
}

/// Makes a [`Task`] a [`Reference`].
pub(crate) struct Adapter<T>(pub T);

impl<T: Task> Reference for Adapter<T> {
    fn task(&self) -> &'static str {
        T::NAME
    }

    fn normalize(&self, input: &str) -> Result<String, InputError> {
        Ok(T::read(input)?.to_string())
    }

    fn solver(
        &self,
        input: &str,
        approach: Approach,
    ) -> Result<Box<dyn Fn() -> String>, InputError> {
        let input = T::read_scaled(input)?;
        Ok(Box::new(move || match approach {
            Approach::Loops => T::with_loops(&input),
            Approach::Regex => T::with_regex(&input),
        }))
    }

    fn scaled(&self, shape: Density, size: usize, seed: u64) -> Option<String> {
        let mut dice = SeededRng::new(T::NAME, seed, size as u64);
        T::scaled_case(&mut dice, shape, size).map(|input| input.to_string())
    }

    fn generate(&self, seed: u64, index: u64) -> String {
        T::case(&mut SeededRng::new(T::NAME, seed, index), index).to_string()
    }

    fn values(&self, input: &str) -> Result<Vec<(&'static str, InputValue)>, InputError> {
        Ok(T::fields(&T::read_scaled(input)?))
    }

    fn other_answer(&self, input: &str) -> Option<String> {
        T::other_output(&T::read_scaled(input).ok()?)
    }

    fn simpler<'a>(&self, input: &'a str) -> Box<dyn Iterator<Item = String> + 'a> {
        // Different cuts often leave the same text, and each candidate costs a run of a program.
        let mut offered = HashSet::new();
        let candidates = T::read(input).into_iter().flat_map(T::reductions);
        Box::new(
            candidates
                .map(|candidate| candidate.to_string())
                .filter(move |text| offered.insert(blake3::hash(text.as_bytes()))),
        )
    }

    fn exhaustive_len(&self) -> u64 {
        T::EXHAUSTIVE_LEN
    }

    fn exhaustive(&self, index: u64) -> Option<String> {
        (index < T::EXHAUSTIVE_LEN)
            .then(|| T::exhaustive_case(index))?
            .map(|input| input.to_string())
    }

    fn group(&self, input: &str) -> Option<&'static str> {
        T::scoring_group(&T::read(input).ok()?)
    }
}
