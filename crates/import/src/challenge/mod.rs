//! Imports a challenge post, or a bare list of cases, as a task. Input that has two possible meanings is refused.
//!
//! 1. `question` turns the post into numbered lines of prose and code.
//! 2. `extract` finds the cases as text. `sections` tells it where to look, and it tries each layout in turn:
//!    `columns`, `decisions`, `labels`, `arrows`, `sentences` and `stacked`.
//! 3. `interpret` turns that text into values and chooses the kind of task. It uses `cleanup` to remove comments,
//!    `infer_types` to parse the values, and `validate` to refuse likely misreadings.
//! 4. `task` adds the files to the import's plan.

mod arrows;
mod cleanup;
mod columns;
mod decisions;
mod extract;
mod infer_types;
mod inputless;
mod interpret;
mod labels;
mod line;
mod literal;
pub(crate) mod question;
mod sections;
mod sentences;
mod stacked;
mod task;
mod validate;

pub(crate) use task::plan;

#[cfg(test)]
mod tests;
