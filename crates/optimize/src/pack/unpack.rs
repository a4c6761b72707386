//! What a packed program holds, layer by layer.

use std::sync::Arc;

use anyhow::Result;
use serde::Serialize;

use super::packers::{Method, Packer, Packing, split_shebang};
use super::python::deflated;
use super::{script, substrings, wide};
use golf_runner::Host;
use golf_runner::language::Language;

const MOST_LAYERS: usize = 16;
/// In bytes. A few hundred can unpack to any size.
const LIMIT: usize = 16 << 20;
const MARK: &str = "GOLF-UNPACKED:";

#[derive(Serialize)]
pub struct Layer {
    /// Absent if the wrapper is not one of golf's, so that it had to be run.
    pub packer: Option<&'static str>,
    /// The size of what it holds.
    pub bytes: usize,
}

#[derive(Default)]
pub struct Unpacked {
    pub text: Vec<u8>,
    /// The outermost first.
    pub layers: Vec<Layer>,
    /// Why the last run revealed nothing, if it failed.
    pub failure: Option<String>,
}

/// The text in `source` if it has this packer's wrapper. Nothing is run.
pub(crate) fn by(packer: &Packer, source: &[u8]) -> Option<Vec<u8>> {
    let (shebang, source) = split_shebang(source);
    let parts = || packer.parts(source);
    let text = match &packer.method {
        Method::Deflate => deflated::unpack(source, LIMIT),
        Method::Pairs(pairs) => pairs.decode(parts()?[0]),
        Method::Surrogates => wide::decode_surrogates(parts()?[0]),
        Method::Remainders(remainders) => remainders.decode(parts()?[0]),
        Method::Substrings { ranges } => {
            let [data, keys] = parts()?;
            substrings::expand(data, keys, *ranges, LIMIT).map(String::into_bytes)
        }
    };
    Some([shebang, &text?].concat())
}

/// Other people's wrappers are run in the sandbox of `host`, or without one left as they are.
pub fn unpack(
    host: Option<&Arc<Host>>,
    language: &Arc<Language>,
    source: &[u8],
) -> Result<Unpacked> {
    let packing = Packing::of(language)?;
    let mut it = Unpacked {
        text: source.to_vec(),
        ..Unpacked::default()
    };
    while it.layers.len() < MOST_LAYERS {
        let known = |packer: &'static Packer| Some((Some(&*packer.name), by(packer, &it.text)?));
        let mut found = packing.packers.iter().find_map(known);
        // A program may well run a text for reasons of its own, so an inner one must look packed.
        let is_worth_running = it.layers.is_empty() || packing.looks_packed(&it.text);
        if let (None, Some(host), true) = (&found, host, is_worth_running) {
            let reveal = packing.reveal.replace("{mark}", MARK);
            match script::run(host, language, &reveal, &it.text, script::TIME)? {
                Ok(printed) => found = revealed(&it.text, &printed).map(|text| (None, text)),
                Err(why) => it.failure = Some(why),
            }
        }
        let Some((packer, text)) = found else { break };
        let bytes = text.len();
        it.layers.push(Layer { packer, bytes });
        it.text = text;
    }
    Ok(it)
}

fn revealed(source: &[u8], printed: &[u8]) -> Option<Vec<u8>> {
    let start = memchr::memmem::find(printed, MARK.as_bytes())? + MARK.len();
    Some([split_shebang(source).0, &printed[start..]].concat())
}
