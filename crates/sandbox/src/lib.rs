//! Runs an untrusted program under limits of time, memory, output and disk. This is the only crate with `unsafe`.
//!
//! # Theory of operation
//!
//! A [`Sandbox`] opens a [`SandboxSession`] for a [`Policy`], and the session turns each [`Request`] into an
//! [`Outcome`]. No root, daemon or namespace is needed. Four processes take part:
//!
//! 1. **The judge** is the calling process, and is never confined. It supplies the input and collects the output
//!    (`session`, `streams`). Every 10 ms it samples time, memory and disk use (`meter`, `scratch`), and it kills
//!    the session's whole process group if a limit is exceeded.
//! 2. **The launcher** is another copy of the judge's executable (`helper`, `launcher`, `protocol`). It confines
//!    itself once: it drops its capabilities, restricts files with Landlock (`read_access`) and restricts system
//!    calls with seccomp (`kernel`). In a *cold* session it then starts one child for each request. In a *warm*
//!    session it executes a language's server, which answers the requests instead.
//! 3. **The supervisor** is the launcher's parent. It uses `ptrace` to decide the few system calls that a static
//!    filter cannot: sending signals, starting processes and changing file modes.
//! 4. **The cleanup process** is shared by all sessions. If the judge is killed, it kills the remaining programs and
//!    removes the temporary folders (`cleanup`, `registry`).
//!
//! A crash or an exceeded limit is an [`Outcome`]. A failure that the machine may have caused, such as a full disk,
//! is a [`SandboxError`] (`shortages`). `docs/reference/sandbox.md` lists what the sandbox does and does not prevent.
//!
//! # Example
//!
//! ```
//! use golf_sandbox::{Limits, Policy, Request, Sandbox};
//!
//! let time = std::time::Duration::from_secs(10);
//! let policy = Policy::new(Limits { time, memory: 64 << 20, disk: 1 << 20 });
//! let mut session = Sandbox::new(true, Vec::new())?.cold(&policy)?;
//!
//! let words = &["/bin/sh", "-c", "cat; true >../outside || echo denied"].map(Into::into);
//! let outcome = session.run(Request { words, stdin: b"hello\n", files: &[], output_limit: 1024 })?;
//! assert_eq!(outcome.unwrap().stdout, b"hello\ndenied\n");
//! # Ok::<(), golf_sandbox::SandboxError>(())
//! ```
#![allow(unsafe_code)]

mod cancel;
mod cleanup;
mod error;
mod helper;
mod launcher;
mod meter;
mod protocol;
mod read_access;
mod registry;
mod scratch;
mod session;
mod shortages;
mod stable_paths;
mod stopwatch;
mod streams;
mod types;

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

use anyhow::{Result, ensure};

pub use cancel::CancelToken;
pub use error::SandboxError;
pub use kernel::CpuPin;
pub use read_access::SYSTEM_PATHS;
pub use registry::{TempFolder, shut_down, write_files};
pub use session::SandboxSession;
pub use shortages::stack_size;
pub use stable_paths::stable_path;
pub use stopwatch::{cpu_allowance, timed};
pub use streams::STDERR_KEPT;
pub use types::{Ending, Limit, Limits, MAX_TASKS, OWN_PROCESS, Outcome, Policy, Request};

/// The confinement settings that all sessions share.
pub struct Sandbox {
    /// The Landlock ABI version in use, or `None` if programs are not confined.
    abi: Option<u32>,
    /// Paths that are never readable, even inside a folder that a policy grants.
    hidden: Vec<PathBuf>,
    /// The paths that every program may read, without the hidden ones.
    system: Vec<PathBuf>,
}

impl Sandbox {
    /// Creates a sandbox in which no program can read the `hidden` paths. If `confined` is false, the limits still
    /// apply, but programs have all the rights of the user.
    pub fn new(confined: bool, mut hidden: Vec<PathBuf>) -> Result<Sandbox, SandboxError> {
        let abi = confined.then(landlock_abi).transpose()?;
        // A submission that could run `golf solve` would have the answers.
        hidden.extend(std::env::current_exe());
        let hidden: Vec<PathBuf> = hidden
            .iter()
            .filter_map(|path| path.canonicalize().ok())
            .collect();
        let system = read_access::readable_paths(read_access::SYSTEM_PATHS, &hidden);
        Ok(Sandbox {
            abi,
            hidden,
            system,
        })
    }

    /// Opens a session that starts a new process for each run.
    pub fn cold(&self, policy: &Policy) -> Result<SandboxSession, SandboxError> {
        SandboxSession::new(self.config(policy, None), policy)
    }

    /// Opens a session that starts the command `server` once and sends each run to it.
    pub fn warm(
        &self,
        policy: &Policy,
        server: Vec<OsString>,
    ) -> Result<SandboxSession, SandboxError> {
        SandboxSession::new(self.config(policy, Some(server)), policy)
    }

    fn config(&self, policy: &Policy, server: Option<Vec<OsString>>) -> protocol::LauncherConfig {
        let (own_process, wanted): (Vec<&PathBuf>, Vec<_>) = (policy.own_folders.iter())
            .chain(&policy.read)
            .partition(|path| path.as_os_str() == OWN_PROCESS);
        let hidden = [&self.hidden[..], &policy.hidden].concat();
        let read = read_access::readable_paths(&wanted, &hidden)
            .into_iter()
            .chain(read_access::without_hidden(&self.system, &policy.hidden));
        let stack_limit = if policy.is_compiler {
            0
        } else {
            policy.limits.memory
        };
        protocol::LauncherConfig {
            abi: self.abi,
            reads_own_process: !own_process.is_empty(),
            read: read.map(PathBuf::into_os_string).collect(),
            own_folders: policy.own_folders.iter().map(OsString::from).collect(),
            env: policy.env.clone(),
            memory: policy.limits.memory,
            stack: stack_size(stack_limit),
            disk: policy.limits.disk,
            compiler: policy.is_compiler,
            server,
        }
    }
}

/// Checks that a real program is confined, and returns the Landlock ABI version in use.
pub fn self_test() -> Result<u32> {
    let sandbox = Sandbox::new(true, Vec::new())?;
    let limits = Limits {
        time: Duration::from_secs(10),
        memory: 64 << 20,
        disk: 1 << 20,
    };
    let mut session = sandbox.cold(&Policy::new(limits))?;
    let words = ["/bin/sh", "-c", "true >allowed && ! true >../refused"].map(OsString::from);
    let request = Request {
        words: &words,
        ..Request::default()
    };
    let ending = session.run(request)?.map(|outcome| outcome.ending);
    ensure!(
        ending == Some(Ending::Exited(0)),
        "a trial run ended with {ending:?}"
    );
    Ok(landlock_abi()?)
}

/// The Landlock ABI version to use. `GOLF_LANDLOCK_ABI` caps it, so that tests can imitate older kernels.
fn landlock_abi() -> Result<u32, SandboxError> {
    let abi = kernel::landlock_abi().map_err(SandboxError::Unavailable)?;
    let unavailable = |why: &str| Err(SandboxError::Unavailable(why.into()));
    match std::env::var("GOLF_LANDLOCK_ABI").map(|cap| cap.parse::<u32>()) {
        Ok(Ok(0)) => unavailable("Landlock is turned off by GOLF_LANDLOCK_ABI=0"),
        Ok(Ok(cap)) => Ok(abi.min(cap)),
        Ok(Err(_)) => unavailable("GOLF_LANDLOCK_ABI is not a number"),
        Err(_) => Ok(abi),
    }
}
