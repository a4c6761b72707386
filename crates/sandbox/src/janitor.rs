//! A process that cleans up if the judge dies without the chance to, as under `kill -9`.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal};

use super::{helper, kernel, scratch};

/// The environment variable that names the folder to remove.
const ROOT: &str = "GOLF_SANDBOX_ROOT";
/// It removes no folder whose name starts otherwise.
pub(crate) const ROOT_PREFIX: &str = "golf-";

pub(crate) struct Janitor(Child);

impl Janitor {
    pub(crate) fn start(root: &Path) -> io::Result<Janitor> {
        let mut command = helper::command(helper::JANITOR)?;
        command
            .env(ROOT, root)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        command.spawn().map(Janitor)
    }

    /// Tells it that a process group has started or is gone.
    pub(crate) fn note(&mut self, group: Pid, running: bool) {
        if let Some(pipe) = &mut self.0.stdin {
            let line = format!(
                "{}{}\n",
                if running { '+' } else { '-' },
                group.as_raw_nonzero()
            );
            // Without a janitor the judge still cleans up after itself.
            let _ = pipe.write_all(line.as_bytes());
        }
    }
}

impl Drop for Janitor {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub(crate) fn kill_group(leader: Pid) {
    // Only without the sandbox can a descendant leave the group.
    for descendant in kernel::descendants(leader) {
        let _ = rustix::process::kill_process(descendant, Signal::KILL);
    }
    let _ = rustix::process::kill_process_group(leader, Signal::KILL);
}

pub(crate) fn main() -> i32 {
    let root = &PathBuf::from(std::env::var_os(ROOT).unwrap_or_default());
    let mut groups = HashSet::new();
    for line in io::stdin().lines().map_while(Result::ok) {
        if let Ok(note) = line.parse::<i32>() {
            let _ = if note > 0 {
                groups.insert(note)
            } else {
                groups.remove(&-note)
            };
        }
    }
    groups
        .into_iter()
        .filter_map(Pid::from_raw)
        .for_each(kill_group);
    let name = root.file_name().unwrap_or_default().to_string_lossy();
    // The killed may still be writing for a moment.
    for _ in 0..50 {
        if !name.starts_with(ROOT_PREFIX) || scratch::remove(root).is_ok() {
            break;
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    0
}
