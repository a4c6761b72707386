//! A helper process that cleans up if the judge dies suddenly, as under `kill -9`.
//!
//! The judge writes `+ID` to the helper's standard input when a process group starts, and `-ID` when it ends. At the
//! end of its input, the helper kills the remaining groups and removes the judge's temporary folder.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal};

use crate::{helper, kernel, scratch};

/// The environment variable that names the folder to remove.
const ROOT: &str = "GOLF_SANDBOX_ROOT";
/// As a precaution, the helper only removes a folder whose name has this prefix.
pub(crate) const ROOT_PREFIX: &str = "golf-";

pub(crate) struct CleanupProcess(Child);

impl CleanupProcess {
    pub(crate) fn start(root: &Path) -> io::Result<CleanupProcess> {
        let mut command = helper::command(helper::CLEANUP)?;
        command
            .env(ROOT, root)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        command.spawn().map(CleanupProcess)
    }

    /// Tells the helper that a process group has started or ended.
    pub(crate) fn notify(&mut self, group: Pid, running: bool) {
        let line = format!(
            "{}{}\n",
            if running { '+' } else { '-' },
            group.as_raw_nonzero()
        );
        if let Some(pipe) = &mut self.0.stdin {
            // If the helper is gone, the judge still cleans up when it exits normally.
            let _ = pipe.write_all(line.as_bytes());
        }
    }
}

impl Drop for CleanupProcess {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub(crate) fn kill_group(leader: Pid) {
    // A descendant can leave the group if the program is not confined.
    for descendant in kernel::descendants(leader) {
        let _ = rustix::process::kill_process(descendant, Signal::KILL);
    }
    let _ = rustix::process::kill_process_group(leader, Signal::KILL);
}

pub(crate) fn main() -> i32 {
    let root = &PathBuf::from(std::env::var_os(ROOT).unwrap_or_default());
    let mut groups = HashSet::new();
    for line in io::stdin().lines().map_while(Result::ok) {
        match line.parse::<i32>() {
            Ok(started @ 1..) => groups.insert(started),
            Ok(ended) => groups.remove(&-ended),
            Err(_) => continue,
        };
    }
    groups
        .into_iter()
        .filter_map(Pid::from_raw)
        .for_each(kill_group);
    let name = root.file_name().unwrap_or_default().to_string_lossy();
    // Killed processes may still be writing for a moment, so the removal is retried.
    for _ in 0..50 {
        if !name.starts_with(ROOT_PREFIX) || scratch::remove(root).is_ok() {
            break;
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    0
}
