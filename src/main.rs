//! The `golf` command. The README describes it, and `docs/design.md` the crates that it is built from.

mod cli;
mod embedded;

fn main() -> std::process::ExitCode {
    cli::main()
}
