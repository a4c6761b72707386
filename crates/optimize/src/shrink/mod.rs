//! Searches for a shorter program. Passes and rules only propose; one oracle decides.

pub mod attempt;
pub(crate) mod dialect;
mod edit;
pub mod judged;
mod lex;
mod names;
pub(crate) mod oracle;
mod passes;
mod render;
pub(crate) mod rules;
pub mod search;
mod syntax;
#[cfg(test)]
mod tests;
mod token;
mod watch;
