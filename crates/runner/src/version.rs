//! Checks that a toolchain works and finds its version, by running its `probe` and `version_command` in the sandbox.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};

use super::context::RunContext;
use crate::cache::CacheKey;
use crate::language::Language;
use crate::language::command::Placeholders;
use crate::language::toolchain::Toolchain;
use golf_model::toolchain_version;
use golf_sandbox::{Ending, Limits, Policy, Request};

const LIMITS: Limits = Limits {
    time: Duration::from_secs(60),
    memory: 1 << 30,
    disk: 16 << 20,
};
const OUTPUT_LIMIT: usize = 64 << 10;

/// Returns the language's toolchain if it works and has the version that the course needs, or else a sentence that says
/// what is wrong.
pub fn usable_toolchain(
    host: &RunContext,
    language: &Language,
) -> Result<Result<Arc<Toolchain>, String>> {
    let toolchain = match language.toolchain(&host.cache) {
        Ok(toolchain) => toolchain,
        missing => return Ok(missing),
    };
    Ok(match unusable_reason(host, language, &toolchain)? {
        Some(why) => Err(language.definition().missing(&why)),
        None => Ok(toolchain),
    })
}

/// Returns the reason why this toolchain cannot be used, if there is one. Nothing is run unless the language has a
/// `probe` or a `version`.
pub fn unusable_reason(
    host: &RunContext,
    language: &Language,
    tools: &Toolchain,
) -> Result<Option<String>> {
    let probe = cached_output(host, language, tools, &language.spec.probe, &tools.prober)?;
    if let Some(Err(error)) = probe {
        return Ok(Some(error));
    }
    let Some(wanted) = &language.spec.version else {
        return Ok(None);
    };
    Ok(match detect(host, language, tools)? {
        Some(version) if wanted.is_met_by(&version) => None,
        Some(version) => Some(format!("the version here is {version}")),
        None => Some("the one here does not say its version".into()),
    })
}

/// The version that the toolchain's `version_command` prints.
pub fn detect(host: &RunContext, language: &Language, tools: &Toolchain) -> Result<Option<String>> {
    let command = &language.spec.version_command;
    let output = cached_output(host, language, tools, command, &tools.versioner)?;
    Ok(output.and_then(|output| toolchain_version::parse_reported(&output.ok()?)))
}

/// Says how the toolchain's `version_command` fails, if it does.
pub fn command_failure(
    host: &RunContext,
    language: &Language,
    tools: &Toolchain,
) -> Result<Option<String>> {
    let command = &language.spec.version_command;
    let error =
        cached_output(host, language, tools, command, &tools.versioner)?.and_then(Result::err);
    Ok(command
        .as_ref()
        .zip(error)
        .map(|(words, error)| format!("`{}` fails with: {error}", words.join(" "))))
}

/// Returns a command's output if it succeeds, or else the last line of its error. Only a success is stored on disk.
fn cached_output(
    host: &RunContext,
    language: &Language,
    toolchain: &Toolchain,
    template: &Option<Vec<String>>,
    program: &Option<PathBuf>,
) -> Result<Option<Result<String, String>>> {
    let (Some(template), Some(program)) = (template, program) else {
        return Ok(None);
    };
    let key = CacheKey::new("toolchain output").with_fields((&toolchain.identity, template));
    let output = host.toolchain_outputs.get(key.hex(), || {
        if let Some(output) = host.cache.get_json(&key) {
            return Ok(Ok(output));
        }
        let places = Placeholders {
            dir: Path::new("."),
            file_name: "",
            support: Path::new("."),
            course: &language.folder,
            memory: LIMITS.memory,
            flags: &[],
            fast_flags: &[],
        };
        let output = run(
            host,
            toolchain,
            &places.command(template, Some(program), &[]),
        )?;
        Ok(output.inspect(|output| host.cache.put_json(&key, output)))
    })?;
    Ok(Some((*output).clone()))
}

fn run(
    host: &RunContext,
    toolchain: &Toolchain,
    words: &[OsString],
) -> Result<Result<String, String>> {
    let mut session = host.sandbox()?.cold(&Policy {
        read: toolchain.read.clone(),
        env: toolchain.env.clone(),
        // All jobs share the output, so no single job's token may cancel the command.
        ..Policy::new(LIMITS)
    })?;
    let request = Request {
        words,
        output_limit: OUTPUT_LIMIT,
        ..Request::default()
    };
    let outcome = session.run(request)?.context("a cold run was declined")?;
    let output = String::from_utf8_lossy(&[outcome.stdout, outcome.stderr].concat()).into_owned();
    Ok(match outcome.ending {
        Ending::Exited(0) => Ok(output),
        _ => Err(output
            .trim()
            .lines()
            .last()
            .unwrap_or("it fails")
            .to_owned()),
    })
}
