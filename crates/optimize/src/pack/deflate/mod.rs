//! A DEFLATE compressor for short texts, where the block header is about a fifth of the stream.
//!
//! The parse, the code lengths and the code that encodes those lengths each have an exact optimum when the other two
//! are fixed. The caller alternates between them, and perturbs them at random to leave a local optimum.

mod header;
mod lengths;
mod model;
mod parse;
mod stream;
mod symbols;

pub(crate) use model::BlockCodes;
pub(crate) use parse::{LONG_TEXT, Parser};
pub(crate) use stream::Block;
