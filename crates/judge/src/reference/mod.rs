//! A task's reference, which validates, generates, solves and checks its inputs.
//!
//! [`TaskReference`] hides which of three kinds it is: Rust code in the binary (`built_in`), a fixed list of inputs
//! and outputs (`list`), or the course's own programs (`programs`).

mod built_in;
mod interface;
mod list;
mod program_set;
mod programs;
mod reductions;
mod values;

use std::sync::Arc;

use anyhow::Result;

use golf_model::task::{ReferenceKind, Task};
use golf_runner::language::Languages;
use golf_runner::{ExecutorPool, RunContext};
use golf_sandbox::Limits;
pub use interface::{Role, Solver, TaskReference};

/// Loads a task's reference. `limits` are those of the task's submissions.
pub(crate) fn load(
    task: &Arc<Task>,
    course: &golf_model::Course,
    languages: &Languages,
    host: &Arc<RunContext>,
    idle: &Arc<ExecutorPool>,
    limits: Limits,
) -> Result<Arc<dyn TaskReference>> {
    Ok(match task.spec.reference {
        Some(ReferenceKind::BuiltIn) => Arc::new(built_in::BuiltInReference::find(
            task,
            course.embedded.references,
        )?),
        Some(ReferenceKind::List) => Arc::new(list::ListReference::of(task)?),
        None => {
            let programs = program_set::ProgramSet::find(task, languages, host, idle, limits)?;
            Arc::new(programs::ProgramReference::new(task, programs))
        }
    })
}

/// Loads a reference for a test that starts no process.
#[cfg(test)]
pub(crate) fn without_programs(
    task: &Arc<Task>,
    course: &golf_model::Course,
) -> Arc<dyn TaskReference> {
    let host = Arc::new(RunContext::new(Default::default(), 1, false, Vec::new()));
    let languages = Languages::load(&Default::default()).unwrap();
    let limits = crate::fake::LIMITS;
    load(task, course, &languages, &host, &Arc::default(), limits).unwrap()
}
