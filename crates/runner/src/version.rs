//! Asks a toolchain, in the sandbox, whether it works and which version it is.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};

use super::host::Host;
use crate::cache::Key;
use crate::language::Language;
use crate::language::command::Places;
use crate::language::toolchain::Toolchain;
use golf_model::release;
use golf_sandbox::{Ending, Limits, Policy, Request};

const LIMITS: Limits = Limits {
    time: Duration::from_secs(60),
    memory: 1 << 30,
    disk: 16 << 20,
};
const OUTPUT_LIMIT: usize = 64 << 10;

/// The language's toolchain if it can run here as the course asks, or else a sentence that says why not.
pub fn usable(host: &Host, language: &Language) -> Result<Result<Arc<Toolchain>, String>> {
    let toolchain = match language.toolchain(&host.cache) {
        Ok(toolchain) => toolchain,
        missing => return Ok(missing),
    };
    Ok(match objection(host, language, &toolchain)? {
        Some(why) => Err(language.definition().missing(&why)),
        None => Ok(toolchain),
    })
}

/// Why this toolchain will not do. Nothing is run unless the language has a `probe` or a `version`.
pub fn objection(host: &Host, language: &Language, tools: &Toolchain) -> Result<Option<String>> {
    let probed = ask(host, language, tools, &language.spec.probe, &tools.prober)?;
    if let Some(Err(complaint)) = probed {
        return Ok(Some(complaint));
    }
    let Some(wanted) = &language.spec.version else {
        return Ok(None);
    };
    Ok(match of(host, language, tools)? {
        Some(version) if wanted.is_met_by(&version) => None,
        Some(version) => Some(format!("the version here is {version}")),
        None => Some("the one here does not say its version".into()),
    })
}

pub fn of(host: &Host, language: &Language, tools: &Toolchain) -> Result<Option<String>> {
    let command = &language.spec.version_command;
    let said = ask(host, language, tools, command, &tools.versioner)?;
    Ok(said.and_then(|said| release::stated_in(&said.ok()?)))
}

/// What a command says if it succeeds, or the last line of its complaint. Only a success outlasts this run.
fn ask(
    host: &Host,
    language: &Language,
    toolchain: &Toolchain,
    template: &Option<Vec<String>>,
    program: &Option<PathBuf>,
) -> Result<Option<Result<String, String>>> {
    let (Some(template), Some(program)) = (template, program) else {
        return Ok(None);
    };
    let key = Key::new("answer").with_fields((&toolchain.identity, template));
    let answer = host.answers.get(key.hex(), || {
        if let Some(said) = host.cache.get_json(&key) {
            return Ok(Ok(said));
        }
        let places = Places {
            dir: Path::new("."),
            file_name: "",
            support: Path::new("."),
            course: &language.folder,
            memory: LIMITS.memory,
            flags: &[],
            fast_flags: &[],
        };
        let said = run(
            host,
            toolchain,
            &places.command(template, Some(program), &[]),
        )?;
        Ok(said.inspect(|said| host.cache.put_json(&key, said)))
    })?;
    Ok(Some((*answer).clone()))
}

fn run(host: &Host, toolchain: &Toolchain, words: &[OsString]) -> Result<Result<String, String>> {
    let mut cell = host.sandbox()?.cold(&Policy {
        own: Vec::new(),
        read: toolchain.read.clone(),
        env: toolchain.env.clone(),
        limits: LIMITS,
        compiler: false,
        // Every job shares the answer, so no job may cancel the question.
        cancel: golf_sandbox::CancelToken::new(),
    })?;
    let request = Request {
        words,
        output_limit: OUTPUT_LIMIT,
        ..Request::default()
    };
    let outcome = cell.run(request)?.context("a cold run was declined")?;
    let said = String::from_utf8_lossy(&[outcome.stdout, outcome.stderr].concat()).into_owned();
    Ok(match outcome.ending {
        Ending::Exited(0) => Ok(said),
        _ => Err(said.trim().lines().last().unwrap_or("it fails").to_owned()),
    })
}
