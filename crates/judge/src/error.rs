//! Why a job has no verdict.

use std::fmt;

use golf_sandbox::SandboxError;

/// Why the judge could not give a verdict. A program that is wrong, crashes or does not compile is not an error.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum JudgeError {
    /// The job's cancel token was cancelled.
    #[error("the job was cancelled")]
    Cancelled,
    /// Nothing says which task the submission with this name is for.
    #[error("{0}: neither its folder nor its name is a task, and no cases are beside it")]
    UnknownTask(String),
    /// Nothing says which language the submission with this name is in.
    #[error("{0}: no language has this extension")]
    UnknownLanguage(String),
    /// The submission's settings contradict each other, its language or its task.
    #[error("{0}")]
    InvalidSubmission(String),
    /// The task's settings, cases or reference are broken.
    #[error("{0}")]
    InvalidTask(String),
    /// The sandbox or the machine failed. The same job may succeed later.
    #[error("{message}")]
    System {
        /// What failed.
        cause: SandboxError,
        /// The cause, with what the judge was doing at the time.
        message: String,
    },
}

/// The context that marks an error as one in the submission with this name, and not in its task.
#[derive(Debug)]
pub(crate) struct InSubmission(pub String);

impl fmt::Display for InSubmission {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl From<anyhow::Error> for JudgeError {
    fn from(error: anyhow::Error) -> JudgeError {
        let message = format!("{error:#}");
        match (
            error.downcast_ref::<JudgeError>(),
            error.downcast_ref::<SandboxError>().cloned(),
        ) {
            (Some(typed), _) => typed.clone(),
            (_, Some(SandboxError::Cancelled)) => JudgeError::Cancelled,
            (_, Some(cause)) => JudgeError::System { cause, message },
            _ if error.is::<InSubmission>() => JudgeError::InvalidSubmission(message),
            _ => JudgeError::InvalidTask(message),
        }
    }
}
