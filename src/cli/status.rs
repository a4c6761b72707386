//! The exit status of a command.

use super::output;
use golf_app::fault::Faults;

/// How a command ended, in order of severity.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Status {
    AsExpected = 0,
    Unexpected = 1,
    Fault = 2,
}

impl Status {
    /// Prints the faults and returns the status. A fault takes precedence over any verdict.
    pub(crate) fn conclude(faults: &Faults, is_unexpected: bool) -> Status {
        (faults.summary().iter()).for_each(|cause| output::error(cause));
        match (faults.is_empty(), is_unexpected) {
            (false, _) => Status::Fault,
            (true, true) => Status::Unexpected,
            (true, false) => Status::AsExpected,
        }
    }

    /// Prints an error that ended the command.
    pub(crate) fn of_error(error: anyhow::Error) -> Status {
        output::error(&golf_app::fault::with_advice(&error));
        Status::Fault
    }
}
