//! The judge's own failures. A fault is never a verdict.

use std::fmt::Display;

use anyhow::Result;
use golf_engine::JudgeError;
use golf_sandbox::SandboxError;

pub(crate) const HOW_TO_GIVE_A_TASK: &str =
    "pass --task NAME (see `golf show`) or --tests DIR, or `golf import` the source of code.golf";

/// The message of an error, followed by the flag or setting that would avoid it, if one would.
pub fn with_advice(error: &anyhow::Error) -> String {
    let system = match error.downcast_ref() {
        Some(JudgeError::UnknownTask(_)) => return format!("{error:#}; {HOW_TO_GIVE_A_TASK}"),
        Some(JudgeError::UnknownLanguage(_)) => {
            return format!(
                "{error:#}; pass --lang NAME (see `golf doctor`), or add one in golf.toml"
            );
        }
        Some(JudgeError::System { cause, .. }) => Some(cause),
        _ => error.downcast_ref(),
    };
    let advice = match system {
        Some(SandboxError::Unavailable(_)) => {
            ". To run them with all your rights, pass --no-sandbox"
        }
        Some(SandboxError::OutOfMemory) => "; try fewer --jobs",
        Some(SandboxError::DiskFull(_)) => "; free some, or set TMPDIR",
        _ => "",
    };
    format!("{error:#}{advice}")
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    /// The file that it left without a result, if it concerns only one.
    pub(crate) file: Option<String>,
    /// A whole message. It may blame another file, such as the task's.
    pub(crate) cause: String,
}

/// The faults of one command, gathered so that one bad file does not cost the others their results.
#[derive(Default)]
pub struct Faults(pub Vec<Fault>);

impl Faults {
    /// A fault of the run as a whole.
    pub fn add(&mut self, cause: impl Display) {
        let cause = cause.to_string();
        self.0.push(Fault { file: None, cause });
    }

    /// A fault of the file itself.
    pub(crate) fn blame(&mut self, file: impl Display, why: impl Display) {
        self.keep_for::<()>(&file, Err(anyhow::anyhow!("{file}: {why}")));
    }

    pub fn keep<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.add(with_advice(&error))).ok()
    }

    /// As [`Faults::keep`], for work on one file.
    pub fn keep_for<T>(&mut self, file: impl Display, result: Result<T>) -> Option<T> {
        let fault = |error| Fault {
            file: Some(file.to_string()),
            cause: with_advice(&error),
        };
        result.map_err(|error| self.0.push(fault(error))).ok()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each cause once, as a broken task fails all of its submissions alike.
    pub fn causes(&self) -> Vec<String> {
        let mut seen = std::collections::HashSet::new();
        let causes = self.0.iter().map(|fault| &fault.cause);
        causes.filter(|&it| seen.insert(it)).cloned().collect()
    }
}
