//! Self-extracting programs. Packers only propose, and the judge decides.

pub mod attempt;
mod deflate;
mod dice;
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
