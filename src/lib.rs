//! A judge and workbench for code golf.

mod score;

/// Runs the `golf` command line on this process's arguments.
pub fn run() -> std::process::ExitCode {
    std::process::ExitCode::from(2)
}
