//! `golf completions`: prints a completion script for a shell.

use anyhow::Result;

use super::output;
use super::status::Status;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The shell that the script is for
    #[arg(ignore_case = true)]
    shell: clap_complete::Shell,
}

pub(crate) fn run(mut golf: clap::Command, args: &Args) -> Result<Status> {
    // The generator would panic on a closed pipe, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut golf, "golf", &mut script);
    output::emit_bytes(&script)?;
    Ok(Status::AsExpected)
}
