//! A process that cleans up if the judge dies without the chance to, as under `kill -9`.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::Path;
use std::process::{Child, ExitCode, Stdio};
use std::time::Duration;

use rustix::process::Pid;

use super::{scratch, workspace};

pub const ARGUMENT: &str = "--internal-janitor";

pub struct Janitor(Child);

impl Janitor {
    pub fn start(root: &Path) -> io::Result<Janitor> {
        let mut command = super::helper_command(ARGUMENT)?;
        command
            .arg(root)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        command.spawn().map(Janitor)
    }

    /// Tells it that a process group has started or is gone.
    pub fn note(&mut self, group: Pid, running: bool) {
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

pub fn main(root: &Path) -> ExitCode {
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
        .for_each(workspace::kill_group);
    // The killed may still be writing for a moment.
    for _ in 0..50 {
        if !workspace::is_root_name(root) || scratch::remove(root).is_ok() {
            break;
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    ExitCode::SUCCESS
}
