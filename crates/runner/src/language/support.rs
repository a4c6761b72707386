//! Files that the built-in languages run beside a submission: warm servers and function harnesses.

use std::ffi::OsString;

use anyhow::{Context, Result};
use include_dir::{Dir, include_dir};

use super::Language;
use super::command::resolve;
use golf_model::node::{DOCUMENT_LIMIT, FileNode};
use golf_model::text;

static SUPPORT: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/language/support");

/// The name and contents of each file, to be written to the `{support}` folder.
pub(crate) fn files() -> Vec<(OsString, Vec<u8>)> {
    SUPPORT
        .files()
        .map(|file| (file.path().into(), file.contents().to_vec()))
        .collect()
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
        None => text::read(
            &FileNode::Disk(resolve(path, &language.folder)),
            DOCUMENT_LIMIT,
        ),
    }
}
