//! The judge: it takes a submission and a task, and gives a verdict.
//!
//! Every command of `golf` gets its verdicts here, and only this crate can construct a
//! [`Judgement`](record::Judgement). It prints nothing, installs no signal handler and never exits the process, so a
//! server can call it from many threads.
//!
//! ```
//! use std::{fs, sync::Arc};
//!
//! use golf_engine::{Engine, Job};
//! use golf_model::submission::{Settings, Submission, Verdict};
//! use golf_model::task::Task;
//!
//! let cases = tempfile::tempdir()?;
//! fs::write(cases.path().join("1.in"), "21\n")?;
//! fs::write(cases.path().join("1.out"), "42\n")?;
//! let task = Arc::new(Task::from_cases_path(cases.path())?);
//!
//! let engine = Engine::builder().jobs(2).build()?;
//! let submission = Submission::from_bytes("double.pl", "print<>*2", Settings::default());
//! let judgement = engine.judge(&task, &submission, &Job::default())?;
//! assert_eq!(judgement.verdict, Verdict::Accepted);
//! # anyhow::Ok(())
//! ```
//!
//! An [`Engine`] lives as long as the program, and owns the sandbox, the cache and the worker pool. A [`Job`] holds
//! one request's options, cancel token and event sink. A [`Judge`] is an engine at work on one job.
//!
//! [`Judge::verify`], in `verify.rs`, makes every verdict, in these steps:
//!
//! 1. It applies the rules that the task and its site have for the source, and looks for an acceptance in the cache.
//! 2. It prepares the [`Suite`](suite::Suite): the published cases, and those that the task's
//!    [reference](mod@reference) generates.
//! 3. If the task lets each submission choose its input and output, `io_detection` finds the submission's choice.
//! 4. It builds the program into a [`Tester`](tester::Tester), which runs one case and checks the output.
//! 5. `suite_runner` runs the cases in parallel, and finds the first failure. Most runs take a fast path: a warm
//!    interpreter, or a batch of function calls. A failure there is always checked again in a fresh process.
//! 6. `failure_analysis` checks that the failure repeats, and [`minimize`] looks for a smaller input that fails alike.

mod assess;
mod batches;
pub mod case;
pub mod case_results;
pub mod compare;
pub mod discovered;
mod endless;
mod engine;
pub mod entry;
mod error;
mod failure_analysis;
#[cfg(test)]
mod fake;
mod generated;
mod hints;
pub mod inference;
mod io_detection;
mod judge;
pub mod minimize;
pub mod other_code;
mod output_parts;
pub mod parallel_search;
pub mod policy;
pub mod posted;
pub mod record;
pub mod reference;
mod schedule;
pub mod single_run;
mod site;
pub mod suite;
mod suite_runner;
pub mod tester;
mod verdict_cache;
mod verify;

pub use assess::{Assessor, Trial, check_output};
pub use engine::{Disclosure, Engine, EngineBuilder, Job, Options};
pub use error::JudgeError;
pub use golf_runner::event::{Event, EventSink, Step};
pub use golf_sandbox::CancelToken;
pub use judge::Judge;
