//! Packs Python with DEFLATE, choosing among equivalent variants of the program the one that compresses best.
//!
//! The variants come from Python's own parser and not from the lexer and scope rules of `shrink`. Those are approximate
//! and rely on the judge to reject their mistakes, but `pack` must also be right when there is no task.

pub(crate) mod analysis;
mod anneal;
pub(crate) mod deflated;
pub(super) mod literal;
mod template;
