//! Turns a program into a shorter, self-extracting one.
//!
//! `attempt` asks each packer in `packers.toml` for candidates, and keeps the shortest one that the judge accepts.
//! `python` and `deflate` compress Python, `substrings` compresses JavaScript, and `wide` stores several bytes in each
//! character. `unpack` reverses all of them.

pub mod attempt;
mod deflate;

pub(crate) mod job;
pub mod last;
mod packers;
mod python;
mod script;
mod substrings;
#[cfg(test)]
mod tests;
pub mod unpack;
mod wide;
