//! Runs one of the packers' helper scripts in the sandbox.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use golf_runner::language::Language;
use golf_runner::language::convention::RunInput;
use golf_runner::{Executor, Program, RunContext, SandboxExecutor, describe_ending};
use golf_sandbox::{Ending, Limits};

/// The longest time that a script may take.
pub(crate) const TIME: Duration = Duration::from_secs(10);
const LIMITS: Limits = Limits {
    time: TIME,
    memory: 512 << 20,
    disk: 1 << 20,
};
const OUTPUT_LIMIT: usize = 32 << 20;

/// Returns the script's standard output, or the reason why it failed. The outer error is a failure of golf itself.
pub(crate) fn run(
    host: &Arc<RunContext>,
    language: &Arc<Language>,
    script: &str,
    input: &[u8],
    time: Duration,
) -> Result<Result<Vec<u8>, String>> {
    if let Err(missing) = language.toolchain(&host.cache) {
        return Ok(Err(missing));
    }
    let files = vec![(language.file_name("main").into(), script.into())];
    let program = match Program::build(host, language, &files, "")? {
        Ok(program) => Arc::new(program),
        Err(error) => return Ok(Err(error.message)),
    };
    let limits = Limits {
        time: time.min(TIME),
        ..LIMITS
    };
    let outcome = SandboxExecutor::new(program, limits)
        .run_cold(&RunInput::with_stdin(input), OUTPUT_LIMIT)?;
    if outcome.ending == Ending::Exited(0) {
        return Ok(Ok(outcome.stdout));
    }
    let message = String::from_utf8_lossy(&outcome.stderr);
    let error = message.lines().rfind(|line| line.contains("Error"));
    let ending = || format!("it {}", describe_ending(&outcome, limits));
    Ok(Err(error.map_or_else(ending, |line| line.trim().to_owned())))
}
