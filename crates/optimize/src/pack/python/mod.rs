//! Python through DEFLATE, and the freedom that its spelling leaves.

mod anneal;
pub(crate) mod deflated;
pub(super) mod literal;
mod outline;
pub(crate) mod reading;
