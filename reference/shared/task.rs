//! A task in its own terms, and the one adapter that turns it into a `Reference` over text.

use std::collections::HashSet;
use std::fmt::Display;

use super::super::{Approach, Field, InputError, Reference, Shape};
use super::Dice;
use super::text::clean_lines;

pub trait Task: Sync + 'static {
    const NAME: &'static str;
    const EXHAUSTIVE_LEN: u64 = 0;

    /// Displays as the canonical text of the input.
    type Input: Display + 'static;

    fn parse(lines: &[&str]) -> Result<Self::Input, InputError>;
    fn with_loops(input: &Self::Input) -> String;
    fn with_regex(input: &Self::Input) -> String;
    fn case(dice: &mut Dice, index: u64) -> Self::Input;
    fn fields(input: &Self::Input) -> Vec<(&'static str, Field)>;
    fn reductions(input: Self::Input) -> impl Iterator<Item = Self::Input>;

    /// A task that has this also has `parse_scaled`.
    fn scaled_case(_dice: &mut Dice, _shape: Shape, _size: usize) -> Option<Self::Input> {
        None
    }

    /// As `parse`, with room for a scaled case.
    fn parse_scaled(lines: &[&str]) -> Result<Self::Input, InputError> {
        Self::parse(lines)
    }

    fn other_output(_input: &Self::Input) -> Option<String> {
        None
    }

    fn exhaustive_case(_index: u64) -> Option<Self::Input> {
        None
    }

    fn scoring_group(_input: &Self::Input) -> Option<&'static str> {
        None
    }

    fn read(text: &str) -> Result<Self::Input, InputError> {
        Self::parse(&clean_lines(text)?)
    }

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

    fn scaled(&self, shape: Shape, size: usize, seed: u64) -> Option<String> {
        let mut dice = Dice::new(T::NAME, seed, size as u64);
        T::scaled_case(&mut dice, shape, size).map(|input| input.to_string())
    }

    fn generate(&self, seed: u64, index: u64) -> String {
        T::case(&mut Dice::new(T::NAME, seed, index), index).to_string()
    }

    fn values(&self, input: &str) -> Result<Vec<(&'static str, Field)>, InputError> {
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
