//! Failures of the sandbox or the machine. What the program itself does wrong is an outcome, never an error.

use std::path::PathBuf;

/// Why the sandbox could not run a program to its end.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize, thiserror::Error)]
pub enum SandboxError {
    /// The run's [`CancelToken`](crate::CancelToken) was cancelled.
    #[error("the run was cancelled")]
    Cancelled,
    /// This system lacks a kernel feature, which the text names.
    #[error("cannot sandbox programs here: {0}")]
    Unavailable(String),
    /// The kernel killed the program although it was within its own memory limit.
    #[error("the machine ran out of memory")]
    OutOfMemory,
    /// The file system of this temporary folder is full.
    #[error("no space is left in {}", .0.display())]
    DiskFull(PathBuf),
    /// Any other failure, with its causes.
    #[error("{0}")]
    Failed(String),
}

impl From<anyhow::Error> for SandboxError {
    fn from(error: anyhow::Error) -> SandboxError {
        let typed = error.downcast_ref::<SandboxError>().cloned();
        typed.unwrap_or_else(|| SandboxError::Failed(format!("{error:#}")))
    }
}
