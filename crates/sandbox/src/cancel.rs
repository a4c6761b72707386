//! Cancellation of work that is in progress.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

/// A flag that any thread can set to cancel some work. Clones share the flag.
#[derive(Clone, Debug, Default)]
pub struct CancelToken(Arc<AtomicBool>);

impl CancelToken {
    /// A token that is not cancelled.
    pub fn new() -> CancelToken {
        CancelToken::default()
    }

    /// Cancels the work. A program that is running under this token is killed within a few milliseconds.
    pub fn cancel(&self) {
        self.0.store(true, SeqCst);
    }

    /// Whether [`CancelToken::cancel`] was called on this token or on a clone of it.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(SeqCst)
    }
}
