//! Starts another copy of the current executable as a helper: a launcher or the cleanup process.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::Command;

use crate::{cleanup, kernel, launcher};

/// The environment variable that tells the copy which helper to be.
const ROLE: &str = "GOLF_SANDBOX_HELPER";
pub(crate) const LAUNCHER: &str = "launcher";
pub(crate) const CLEANUP: &str = "cleanup";

/// The command that starts a helper. It gets its own process group, so that Ctrl-C does not reach it.
pub(crate) fn command(role: &str) -> io::Result<Command> {
    let mut command = Command::new(kernel::own_executable()?);
    command
        .arg0(format!("golf-{role}"))
        .env_clear()
        .env(ROLE, role)
        .process_group(0);
    Ok(command)
}

/// The loader calls this before `main`. Any program that links this crate, including a test, can therefore serve
/// as a helper without calling anything itself.
#[used]
#[cfg_attr(not(target_vendor = "apple"), unsafe(link_section = ".init_array"))]
#[cfg_attr(
    target_vendor = "apple",
    unsafe(link_section = "__DATA,__mod_init_func")
)]
static BEFORE_MAIN: extern "C" fn() = run_if_helper;

extern "C" fn run_if_helper() {
    match std::env::var(ROLE).as_deref() {
        Ok(LAUNCHER) => std::process::exit(launcher::main()),
        Ok(CLEANUP) => std::process::exit(cleanup::main()),
        _ => {}
    }
}
