//! Searches for a shorter version of an accepted program.
//!
//! `shrinker` sets up one run. `lex`, `syntax` and `names` turn the source into tokens and analyse them. `passes`,
//! `rules` and `trace` propose edits, which need not be correct. `search` chooses the edits to try, `render` turns
//! each result into source, and the `oracle` says whether to keep it. `judged` implements the oracle with the judge.

pub(crate) mod dialect;
mod edit;
pub mod judge_oracle;
mod lex;
mod names;
pub(crate) mod oracle;
mod passes;
mod render;
pub(crate) mod rules;
pub mod search;
pub mod shrinker;
mod syntax;
#[cfg(test)]
mod tests;
pub(crate) mod token;
mod trace;
