//! Whatever validates, generates, solves and checks a task's inputs. Only this folder knows whether that is code
//! compiled into the judge or a course's own programs.

mod built_in;
mod contract;
mod listed;
mod members;
mod programs;
mod simpler;

mod values;

use std::sync::Arc;

use anyhow::Result;

pub use contract::{Reference, Role, Solver};
use golf_model::task::{ReferenceKind, Task};
use golf_runner::language::Languages;
use golf_runner::{Host, Idle};
use golf_sandbox::Limits;

/// `limits` are those of the task's submissions.
pub(crate) fn of(
    task: &Arc<Task>,
    course: &golf_model::Course,
    languages: &Languages,
    host: &Arc<Host>,
    idle: &Arc<Idle>,
    limits: Limits,
) -> Result<Arc<dyn Reference>> {
    Ok(match task.spec.reference {
        Some(ReferenceKind::BuiltIn) => {
            Arc::new(built_in::BuiltIn::find(task, course.embedded.references)?)
        }
        Some(ReferenceKind::List) => Arc::new(listed::Listed::of(task)?),
        None => {
            let members = members::Members::find(task, languages, host, idle, limits)?;
            Arc::new(programs::Programs::new(task, members))
        }
    })
}

/// For tests that start no process.
#[cfg(test)]
pub(crate) fn without_programs(
    task: &Arc<Task>,
    course: &golf_model::Course,
) -> Arc<dyn Reference> {
    let host = Host::new(Default::default(), 1, false, Vec::new());
    let languages = Languages::load(&Default::default()).unwrap();
    of(
        task,
        course,
        &languages,
        &Arc::new(host),
        &Arc::default(),
        crate::fake::LIMITS,
    )
    .unwrap()
}
