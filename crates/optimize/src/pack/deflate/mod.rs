//! A DEFLATE compressor for short texts, where the block's header is a fifth of the stream.
//!
//! The parse, the code lengths and the code that spells those lengths each have an exact optimum when the other two
//! are held still. A caller alternates between them, and shakes them to leave a local optimum.

mod header;
mod lengths;
mod model;
mod parse;
mod stream;
mod symbols;

pub(crate) use model::Model;
pub(crate) use parse::{LONG_TEXT, Parser};
pub(crate) use stream::Block;
