//! Recovers the text of a packed program, one wrapper at a time.

use std::sync::Arc;

use anyhow::Result;
use serde::Serialize;

use super::packers::{LanguagePackers, Method, Packer, split_shebang};
use super::python::deflated;
use super::{script, substrings, wide};
use golf_runner::RunContext;
use golf_runner::language::Language;

const MAX_LAYERS: usize = 16;
/// The largest text that is unpacked, in bytes. A few hundred packed bytes can expand to any size.
const LIMIT: usize = 16 << 20;
const MARK: &str = "GOLF-UNPACKED:";

/// One wrapper that was removed.
#[derive(Serialize)]
pub struct Layer {
    /// The packer's name, or `None` if the wrapper is not one of golf's and had to be run.
    pub packer: Option<&'static str>,
    /// The size of the text inside it.
    pub bytes: usize,
}

/// The result of unpacking. If there are no layers, the program was not packed.
#[derive(Default)]
pub struct Unpacked {
    /// The innermost text.
    pub text: Vec<u8>,
    /// The wrappers, outermost first.
    pub layers: Vec<Layer>,
    /// Why the last run revealed nothing, if it failed.
    pub failure: Option<String>,
}

/// The text in `source` if it has this packer's wrapper. Nothing is run.
pub(crate) fn unpack_with(packer: &Packer, source: &[u8]) -> Option<Vec<u8>> {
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

/// Removes every wrapper. An unknown wrapper is run in the sandbox of `host`, or left in place if that is `None`.
pub fn unpack(
    host: Option<&Arc<RunContext>>,
    language: &Arc<Language>,
    source: &[u8],
) -> Result<Unpacked> {
    let packing = LanguagePackers::of(language)?;
    let mut it = Unpacked {
        text: source.to_vec(),
        ..Unpacked::default()
    };
    while it.layers.len() < MAX_LAYERS {
        let known =
            |packer: &'static Packer| Some((Some(&*packer.name), unpack_with(packer, &it.text)?));
        let mut found = packing.packers.iter().find_map(known);
        // An ordinary program may also evaluate a string, so an inner text is run only if it looks packed.
        let is_worth_running = it.layers.is_empty() || packing.looks_packed(&it.text);
        if let (None, Some(host), true) = (&found, host, is_worth_running) {
            let unpack_script = packing.unpack_script.replace("{mark}", MARK);
            match script::run(host, language, &unpack_script, &it.text, script::TIME)? {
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
