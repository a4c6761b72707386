//! What is asked of the sandbox, and what comes back.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use crate::CancelToken;

/// Processes and threads alive at once.
pub const MAX_TASKS: usize = 128;
/// Descriptors that one process may have open.
pub(crate) const OPEN_FILES: u64 = 256;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// CPU time plus time asleep.
    pub time: Duration,
    pub memory: u64,
    pub disk: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Limit {
    Time,
    Memory,
    Output,
    Disk,
}

/// What a cell's programs get and may do.
#[derive(Clone, Debug)]
pub struct Policy {
    /// Temporary folders to read. When confined, it finds each at the `pinned_path` of its index.
    pub own: Vec<PathBuf>,
    pub read: Vec<PathBuf>,
    pub env: Vec<(OsString, OsString)>,
    pub limits: Limits,
    /// Linkers give up if they cannot set a file's owner or times, so for them it pretends to work.
    pub compiler: bool,
    /// Cancelling it kills the running program.
    pub cancel: CancelToken,
}

/// One run.
#[derive(Clone, Copy, Default)]
pub struct Request<'a> {
    /// The whole command in a cold cell; only the arguments in a warm one.
    pub words: &'a [OsString],
    pub stdin: &'a [u8],
    /// Put in the scratch folder first. A name that ends in `/` is a folder.
    pub files: &'a [(OsString, Vec<u8>)],
    pub output_limit: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    Exceeded(Limit),
}

/// How a program's run went. A failure of the sandbox itself is an error, never an outcome.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub ending: Ending,
    pub stdout: Vec<u8>,
    /// Its start and its end, if it is long.
    pub stderr: Vec<u8>,
    /// By the clock, which a busy machine stretches. The time limit does not go by it.
    pub time: Duration,
    /// Over all its processes. A short run shows none if its warm server does not say.
    pub cpu: Duration,
    /// `time` without what a busy machine adds: the exact CPU time, unless that is unknown or the program slept.
    pub undisturbed: Duration,

    pub peak_memory: u64,
}
