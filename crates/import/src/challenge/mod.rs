//! Challenges as people post them. `question` gives the lines, `listing` finds the cases in them as text, and
//! `meaning` makes values and a kind of task of those. What can be read in two ways is refused.

mod arrows;
mod columns;
mod decisions;
mod doubts;
mod inputless;
mod labels;
pub(crate) mod line;
pub(crate) mod listing;
pub(crate) mod literal;
pub(crate) mod meaning;
pub(crate) mod question;
mod sections;
mod sentences;
mod stacked;
mod tidy;
mod typing;

#[cfg(test)]
mod tests;
