//! Makes programs shorter.

pub mod expr_check;
pub mod pack;
pub mod shrink;
