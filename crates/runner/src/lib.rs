//! Builds a submission's source into a program, and runs the program on one input at a time in the sandbox.
//!
//! This crate reports what a program did, such as its output and its exit status. The judge decides what that means.
//!
//! The path from a source to an outcome is as follows.
//!
//! 1. [`language`] holds each language's definition, which is TOML in the format of `golf.toml`. It also turns a
//!    submission into the files to build, and a case into the standard input and arguments of a run.
//! 2. [`version`] checks that the language's compiler or interpreter works and has the version that the course needs.
//! 3. [`Program::build`] compiles the files, or takes an earlier build from the [`cache`].
//! 4. An [`Executor`] runs the program. [`SandboxExecutor`] is the real one, and the judge's unit tests use a fake.
//!
//! A *cold* run starts a new process. A *warm* run asks a server that has already started the interpreter, and gets a
//! fork of it or a new V8 context. A server may decline a program, which then runs cold. The servers are in
//! `language/support/`, beside the harnesses that call a submission if it is a function.
//!
//! Every step takes a [`RunContext`], which holds the sandbox, the cache, the [`WorkerPool`], the job's cancel token
//! and the receiver of its [`event`]s.

pub mod cache;
mod context;
pub mod event;
mod executor;
mod executor_pool;
pub mod language;
mod pool;
mod program;
mod sandbox_executor;
pub mod version;

pub use context::RunContext;
pub use executor::{Executor, describe_ending};
pub use executor_pool::ExecutorPool;
pub use pool::WorkerPool;
pub use program::{CompileError, Files, Program};
pub use sandbox_executor::SandboxExecutor;
