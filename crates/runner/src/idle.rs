//! Keeps a few executors between uses, so that a reference's programs stay warm without holding processes for
//! every task of a large course.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::thread::{self, ThreadId};

use super::program::Program;
use super::sandboxed::Sandboxed;
use golf_model::shared::lock;
use golf_sandbox::Limits;

/// As many programs as one case can need.
const KEPT_FOR_A_JOB: usize = 4;

/// Each goes back to the thread that started it, whose core it shares.
#[derive(Default)]
pub struct Idle(Mutex<VecDeque<(ThreadId, Sandboxed)>>);

impl Idle {
    pub fn lend<T>(
        &self,
        program: &Arc<Program>,
        limits: Limits,
        work: impl FnOnce(&mut Sandboxed) -> T,
    ) -> T {
        let thread = thread::current().id();
        let kept = {
            let mut idle = lock(&self.0);
            let place = idle
                .iter()
                .position(|(owner, kept)| *owner == thread && kept.runs(program));
            place.and_then(|place| idle.remove(place))
        };
        let mut executor =
            kept.map_or_else(|| Sandboxed::new(program.clone(), limits), |(_, kept)| kept);
        let result = work(&mut executor);
        let _oldest = {
            let mut idle = lock(&self.0);
            idle.push_back((thread, executor));
            (idle.len() > KEPT_FOR_A_JOB * program.host.pool.capacity()).then(|| idle.pop_front())
        };
        result
    }
}
