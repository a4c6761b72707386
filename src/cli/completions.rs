//! `golf completions`

use anyhow::Result;
use clap::CommandFactory;

use super::{Cli, Status, output};

#[derive(clap::Args)]
#[command(after_help = "For bash, add this to ~/.bashrc: source <(golf completions bash)")]
pub struct Args {
    /// The shell that the script is for
    #[arg(ignore_case = true)]
    shell: clap_complete::Shell,
}

pub fn run(args: &Args) -> Result<Status> {
    // The generator would panic on a closed pipe, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "golf", &mut script);
    output::emit_bytes(&script)?;
    Ok(Status::AsExpected)
}
