//! Runs processes under limits. This is the only module with `unsafe`.
//!
//! A [`Cell`] owns a *launcher*: a copy of `golf` that confines itself once, then starts one process per
//! case, or turns into a warm interpreter that does. Its parent, the *supervisor*, decides the few calls
//! that a fixed filter cannot. The judge stays outside, and watches.
#![allow(unsafe_code)]

mod c_strings;
mod cancel;
mod cell;
mod error;
mod grants;
mod helper;
mod janitor;
mod launcher;
mod machine;
mod meter;
mod pins;
mod scratch;
mod stopwatch;
mod streams;
mod terms;
mod wire;
mod workspace;

#[cfg(all(
    target_os = "linux",
    any(target_arch = "x86_64", target_arch = "aarch64")
))]
mod kernel;
#[cfg(not(all(
    target_os = "linux",
    any(target_arch = "x86_64", target_arch = "aarch64")
)))]
#[path = "portable.rs"]
mod kernel;

use std::ffi::OsString;
use std::path::PathBuf;

use std::time::Duration;

use anyhow::{Result, anyhow};

pub use cancel::CancelToken;
pub use cell::Cell;
pub use error::SandboxError;
pub use kernel::Seat;
pub use machine::stack_size;
pub use pins::pinned_path;
pub use stopwatch::{cpu_allowance, timed};
pub use streams::STDERR_KEPT;
pub use terms::{Ending, Limit, Limits, MAX_TASKS, Outcome, Policy, Request};
pub use workspace::{Folder, shut_down, write_files};

pub struct Sandbox {
    /// The Landlock ABI in force; `None` under `--no-sandbox`.
    abi: Option<u32>,
    /// Never readable, even inside a folder that is granted.
    hidden: Vec<PathBuf>,
    /// The folders that every program may read, with the hidden paths cut out.
    system: Vec<PathBuf>,
}

impl Sandbox {
    pub fn new(confined: bool, mut hidden: Vec<PathBuf>) -> Result<Sandbox, SandboxError> {
        let abi = confined
            .then(support)
            .transpose()
            .map_err(SandboxError::Unavailable)?;
        // A submission that could run `golf solve` would have the answers.
        hidden.extend(std::env::current_exe());
        let hidden: Vec<PathBuf> = hidden
            .iter()
            .filter_map(|path| path.canonicalize().ok())
            .collect();
        let system = grants::carve(&grants::system_paths(), &hidden);
        Ok(Sandbox {
            abi,
            hidden,
            system,
        })
    }

    /// A cell that starts a new process for each run.
    pub fn cold(&self, policy: &Policy) -> Result<Cell, SandboxError> {
        Cell::new(self.plan(policy, None), policy)
    }

    /// A cell in which `server` starts once and serves each run.
    pub fn warm(&self, policy: &Policy, server: Vec<OsString>) -> Result<Cell, SandboxError> {
        Cell::new(self.plan(policy, Some(server)), policy)
    }

    fn plan(&self, policy: &Policy, server: Option<Vec<OsString>>) -> wire::Plan {
        let read = grants::carve(&[&policy.own[..], &policy.read].concat(), &self.hidden)
            .into_iter()
            .chain(self.system.iter().cloned());
        wire::Plan {
            abi: self.abi,
            read: read.map(PathBuf::into_os_string).collect(),
            pinned: policy.own.iter().map(OsString::from).collect(),
            env: policy.env.clone(),
            memory: policy.limits.memory,
            stack: stack_size(if policy.compiler {
                0
            } else {
                policy.limits.memory
            }),
            disk: policy.limits.disk,
            compiler: policy.compiler,
            server,
        }
    }
}

/// Runs a program in the sandbox for real, and returns the Landlock ABI that confined it.
pub fn self_test() -> Result<u32> {
    let sandbox = Sandbox::new(true, Vec::new())?;
    let limits = Limits {
        time: Duration::from_secs(10),
        memory: 64 << 20,
        disk: 1 << 20,
    };
    let mut cell = sandbox.cold(&Policy {
        own: Vec::new(),
        read: Vec::new(),
        env: Vec::new(),
        limits,
        compiler: false,
        cancel: CancelToken::new(),
    })?;
    let words = ["/bin/sh", "-c", "true >allowed && ! true >../refused"].map(OsString::from);
    let ending = cell
        .run(Request {
            words: &words,
            ..Request::default()
        })?
        .map(|outcome| outcome.ending);
    sandbox
        .abi
        .filter(|_| ending == Some(Ending::Exited(0)))
        .ok_or(anyhow!("a trial run ended with {ending:?}"))
}

/// The Landlock ABI that the sandbox would use, or what this system lacks.
fn support() -> Result<u32, String> {
    let abi = kernel::landlock_abi()?;
    match std::env::var("GOLF_LANDLOCK_ABI").map(|cap| cap.parse::<u32>()) {
        Ok(Ok(0)) => Err("Landlock is turned off by GOLF_LANDLOCK_ABI=0".into()),
        Ok(Ok(cap)) => Ok(abi.min(cap)),
        Ok(Err(_)) => Err("GOLF_LANDLOCK_ABI is not a number".into()),
        Err(_) => Ok(abi),
    }
}
