//! Files that the built-in languages run beside a submission: warm servers and function harnesses.

use std::ffi::OsString;

use anyhow::{Context, Result};
use include_dir::{Dir, include_dir};

use super::Language;
use super::command::resolve;
use golf_model::node::{DOCUMENT_LIMIT, Node};
use golf_model::text;

static SUPPORT: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/language/support");
static COMPILED: [(&str, &[u8]); 2] = [
    (
        "warm.o",
        include_bytes!(concat!(env!("OUT_DIR"), "/warm.o")),
    ),
    (
        "lend.so",
        include_bytes!(concat!(env!("OUT_DIR"), "/lend.so")),
    ),
];

pub(crate) fn files() -> Vec<(OsString, Vec<u8>)> {
    SUPPORT
        .files()
        .map(|file| (file.path().into(), file.contents().to_vec()))
        .chain(COMPILED.map(|(name, contents)| (name.into(), contents.to_vec())))
        .collect()
}

/// Whether a built file holds the server of `warm.c`. One that was linked without the fast flags does not.
pub(crate) fn holds_server(built: &[u8]) -> bool {
    memchr::memmem::find(built, b"GolfWarm").is_some()
}

/// The template of the program that calls a submission in the `function` form.
pub(crate) fn function_harness(language: &Language) -> Result<String> {
    let path = language.spec.function.as_deref().with_context(|| {
        format!(
            "{} has no `function` form; call the function from a --footer, which gets the case on standard input",
            language.title()
        )
    })?;
    match path
        .strip_prefix("{support}/")
        .and_then(|name| SUPPORT.get_file(name))
    {
        Some(file) => text::decode(file.contents().to_vec()),
        None => text::read(&Node::Disk(resolve(path, &language.folder)), DOCUMENT_LIMIT),
    }
}
