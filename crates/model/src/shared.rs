//! Values that are computed once and shared between threads.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use anyhow::{Result, anyhow};
use golf_sandbox::SandboxError;

/// Locks a mutex and ignores poisoning, because the panic is already reported by the thread that had it.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A value that the first caller computes. Later callers get the same value, or the same error.
#[derive(Clone)]
pub struct Shared<T>(OnceLock<Result<Arc<T>, SharedError>>);

/// An error that several callers receive.
#[derive(Clone)]
struct SharedError(Arc<anyhow::Error>);

impl SharedError {
    /// A copy with the same message. A failure of the sandbox keeps its type, so it is not mistaken for bad input.
    fn copy(&self) -> anyhow::Error {
        let Some(cause) = self.0.downcast_ref::<SandboxError>() else {
            return anyhow!("{:#}", self.0);
        };
        let contexts = self.0.chain().rev().skip(1).map(ToString::to_string);
        contexts.fold(cause.clone().into(), anyhow::Error::context)
    }
}

impl<T> Default for Shared<T> {
    fn default() -> Self {
        Shared(OnceLock::new())
    }
}

impl<T> Shared<T> {
    /// Returns the value, and calls `make` only if no caller has done so before.
    pub fn get(&self, make: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        let made = self.0.get_or_init(|| {
            make()
                .map(Arc::new)
                .map_err(|error| SharedError(error.into()))
        });
        made.clone().map_err(|error| error.copy())
    }
}

/// A [`Shared`] value for each key. Different keys can be computed at the same time.
pub struct SharedMap<K, T>(Mutex<HashMap<K, Arc<Shared<T>>>>);

impl<K, T> Default for SharedMap<K, T> {
    fn default() -> Self {
        SharedMap(Mutex::default())
    }
}

impl<K: Eq + Hash, T> SharedMap<K, T> {
    /// Returns the value for `key`, and calls `make` only the first time.
    pub fn get(&self, key: K, make: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        let slot = lock(&self.0).entry(key).or_default().clone();
        slot.get(make)
    }
}
