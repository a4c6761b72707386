//! Makes accepted programs shorter. Everything here only proposes programs, and `Judge::verify` decides.
//!
//! - [`shrink`] rewrites a program's source. Start at [`shrink::shrinker::Shrinker`], which runs one search.
//! - [`pack`] turns a program into a shorter one that decompresses and runs it.
//! - [`expr_check`] runs the answers of the expression search in their real language.

pub mod expr_check;
mod inferred;
pub mod pack;
mod portability;
pub mod shrink;
