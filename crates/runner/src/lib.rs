//! Makes a source ready to run, and runs it on one input, warm or cold.

pub mod cache;
pub mod event;
mod executor;
mod host;
mod idle;
pub mod language;
mod pool;
mod program;
mod sandboxed;
pub mod version;

pub use executor::{Executor, ended};
pub use host::Host;
pub use idle::Idle;
pub use pool::WorkerPool;
pub use program::{CompileError, Files, Program};
pub use sandboxed::Sandboxed;
