//! The exit status.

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
    /// Says the faults, which outweigh any result.
    pub(crate) fn conclude(faults: &Faults, is_unexpected: bool) -> Status {
        (faults.causes().iter()).for_each(|cause| output::error(cause));
        match (faults.is_empty(), is_unexpected) {
            (false, _) => Status::Fault,
            (true, true) => Status::Unexpected,
            (true, false) => Status::AsExpected,
        }
    }

    /// For a command that could not go on.
    pub(crate) fn of_error(error: anyhow::Error) -> Status {
        let mut faults = Faults::default();
        faults.add(golf_app::fault::with_advice(&error));
        Status::conclude(&faults, false)
    }
}
