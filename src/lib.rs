//! A judge and workbench for code golf.

#[allow(dead_code)]
#[path = "../reference/mod.rs"]
mod reference;
mod score;

/// Runs the `golf` command line on this process's arguments.
pub fn run() -> std::process::ExitCode {
    std::process::ExitCode::from(2)
}
