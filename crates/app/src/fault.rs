//! Collects the errors that keep golf from doing its job, such as a broken task or a full disk. These faults are
//! reported apart from verdicts, and give exit code 2.

use std::collections::{HashMap, HashSet};
use std::fmt::Display;

use anyhow::Result;
use golf_engine::JudgeError;
use golf_sandbox::SandboxError;

pub(crate) const HOW_TO_GIVE_A_TASK: &str =
    "pass --task NAME (see `golf show`) or --tests DIR, or `golf import` the source of code.golf";

/// Returns the error's message, followed by the flag or setting that would avoid the error, if there is one.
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

/// One error that kept golf from producing a result.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Fault {
    /// The file that has no result because of the error, if the error concerns only one file.
    pub(crate) file: Option<String>,
    /// The complete message. It may name a different file, such as the task's.
    pub(crate) cause: String,
}

impl Fault {
    pub(crate) fn in_file(file: impl Display, cause: String) -> Fault {
        let file = Some(file.to_string());
        Fault { file, cause }
    }
}

/// The faults of one command. They are collected so that one bad file does not stop the others from being judged.
#[derive(Default)]
pub struct Faults(pub(crate) Vec<Fault>);

impl Faults {
    /// Records a fault that concerns no single file.
    pub fn add(&mut self, cause: impl Display) {
        let cause = cause.to_string();
        self.0.push(Fault { file: None, cause });
    }

    /// Returns the value of `result`, or records its error and returns `None`.
    pub fn ok_or_record<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.add(with_advice(&error))).ok()
    }

    /// Returns the value of `result`, or records its error as a fault of `file`.
    pub fn ok_or_record_for<T>(&mut self, file: impl Display, result: Result<T>) -> Option<T> {
        let record = |error| self.0.push(Fault::in_file(file, with_advice(&error)));
        result.map_err(record).ok()
    }

    /// Whether the command has had no fault so far.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns the messages for a person to read. One that differs only in its file is given once, with a count.
    pub fn summary(&self) -> Vec<String> {
        let reason = |fault: &Fault| {
            let prefix = format!("{}: ", fault.file.as_deref()?);
            fault.cause.strip_prefix(&prefix).map(str::to_owned)
        };
        let mut counts = HashMap::new();
        self.0
            .iter()
            .filter_map(reason)
            .for_each(|it| *counts.entry(it).or_insert(0) += 1);
        let mut seen = HashSet::new();
        let message = |fault: &Fault| match reason(fault).map(|it| (counts[&it], it)) {
            Some((count @ 3.., reason)) => seen.insert(reason).then(|| {
                format!(
                    "{} (and the same for {} more files)",
                    fault.cause,
                    count - 1
                )
            }),
            _ => seen
                .insert(fault.cause.clone())
                .then(|| fault.cause.clone()),
        };
        self.0.iter().filter_map(message).collect()
    }

    /// Returns the messages without duplicates. A broken task gives the same message for each of its submissions.
    pub fn causes(&self) -> Vec<String> {
        let mut seen = HashSet::new();
        let causes = self.0.iter().map(|fault| &fault.cause);
        causes.filter(|&it| seen.insert(it)).cloned().collect()
    }
}
