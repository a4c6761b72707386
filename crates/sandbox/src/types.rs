//! The policy, request and outcome of a sandboxed run.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use crate::CancelToken;

/// The most processes and threads that a confined program may have at once.
pub const MAX_TASKS: usize = 128;
/// The most file descriptors that one process may have open.
pub(crate) const OPEN_FILES: u64 = 256;

/// The entry of [`Policy::read`] that lets a program read about its own process, and about no other.
pub const OWN_PROCESS: &str = "/proc/self";

/// The resources that one run may use.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// CPU time plus the time in which the whole program sleeps.
    pub time: Duration,
    /// Resident bytes, summed over all processes.
    pub memory: u64,
    /// Bytes in the scratch folder, which is the program's working folder.
    pub disk: u64,
}

/// A limit that a run can exceed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Limit {
    /// See [`Limits::time`].
    Time,
    /// See [`Limits::memory`].
    Memory,
    /// See [`Request::output_limit`].
    Output,
    /// See [`Limits::disk`].
    Disk,
}

/// What the programs of a session may read and use.
#[derive(Clone, Debug)]
pub struct Policy {
    /// Readable temporary folders. A confined program finds each at the [`stable_path`](crate::stable_path) of its
    /// index.
    pub own_folders: Vec<PathBuf>,
    /// Other readable paths, such as the language's installation. [`OWN_PROCESS`] stands for the folder of each
    /// program's own process.
    pub read: Vec<PathBuf>,
    /// Canonical paths that are not readable, even inside a folder of `read`.
    pub hidden: Vec<PathBuf>,
    /// The whole environment, apart from `HOME` and `TMPDIR`, which name the scratch folder.
    pub env: Vec<(OsString, OsString)>,
    /// The limits of each run.
    pub limits: Limits,
    /// Whether changes to a file's owner or times report success without any effect. Linkers fail otherwise.
    pub is_compiler: bool,
    /// Cancelling this token kills the running program.
    pub cancel: CancelToken,
}

impl Policy {
    /// A policy with an empty environment, under which only the system's programs and libraries are readable.
    pub fn new(limits: Limits) -> Policy {
        Policy {
            own_folders: Vec::new(),
            read: Vec::new(),
            hidden: Vec::new(),
            env: Vec::new(),
            limits,
            is_compiler: false,
            cancel: CancelToken::new(),
        }
    }
}

/// The input of one run.
#[derive(Clone, Copy, Default)]
pub struct Request<'a> {
    /// The whole command in a cold session, and only the arguments in a warm one.
    pub words: &'a [OsString],
    /// The contents of standard input.
    pub stdin: &'a [u8],
    /// Names and contents to write to the scratch folder first. A name that ends in `/` is a folder.
    pub files: &'a [(OsString, Vec<u8>)],
    /// The most bytes of standard output.
    pub output_limit: usize,
}

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    /// The program exited with this code.
    Exited(i32),
    /// This signal killed the program.
    Signalled(i32),
    /// The program went past this limit.
    Exceeded(Limit),
}

/// The result of a run. A failure of the sandbox itself is an error, never an outcome.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// The exit code, signal or limit that ended the run.
    pub ending: Ending,
    /// Standard output, which is cut off soon after the output limit.
    pub stdout: Vec<u8>,
    /// Standard error. If it is long, only its start and its end are kept.
    pub stderr: Vec<u8>,
    /// Elapsed time, which grows with the machine's load. The time limit does not apply to it.
    pub wall_time: Duration,
    /// CPU time of all processes. It is zero for a short run on a warm server that does not report it.
    pub cpu_time: Duration,
    /// An estimate of the elapsed time on an idle machine, for benchmarks.
    pub load_adjusted_time: Duration,
    /// The most resident bytes that were measured.
    pub peak_memory: u64,
}
