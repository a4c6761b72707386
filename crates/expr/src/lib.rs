//! Finds the shortest expressions for a table of values. It knows nothing of programs or tasks.
//!
//! The search works from both ends. From below, a *bank* holds every short expression, one for each list of values.
//! From above, a walk wraps a *hole* in one operator after another, and works out what each row then *wants* of the
//! hole. Most such *contexts* want the impossible and are dropped; the rest look for their filling in the bank.

mod answers;
mod arithmetic;
mod bank;
mod context;
mod filters;
pub mod grammar;
mod grow;
mod invert;
mod lookup;
mod magic;
mod meet;
pub mod search;
mod sieve;
pub mod table;
#[cfg(test)]
mod tests;
mod walk;
mod want;
