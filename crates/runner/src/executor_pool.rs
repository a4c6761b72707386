//! Keeps recently used executors, so that a reference's programs stay warm. The pool is bounded, because a large
//! course would otherwise keep processes alive for every task.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::thread::{self, ThreadId};

use super::program::Program;
use super::sandbox_executor::SandboxExecutor;
use golf_model::shared::lock;
use golf_sandbox::Limits;

/// The most programs that one case can need.
const EXECUTORS_PER_THREAD: usize = 4;

/// Idle executors. Each is reused only by the thread that started it, because the two are pinned to the same core.
#[derive(Default)]
pub struct ExecutorPool(Mutex<VecDeque<(ThreadId, SandboxExecutor)>>);

impl ExecutorPool {
    /// Calls `work` with an idle executor for `program`, or with a new one, and then keeps the executor for reuse.
    pub fn with_executor<T>(
        &self,
        program: &Arc<Program>,
        limits: Limits,
        work: impl FnOnce(&mut SandboxExecutor) -> T,
    ) -> T {
        let thread = thread::current().id();
        let kept = {
            let mut idle = lock(&self.0);
            let position = idle
                .iter()
                .position(|(owner, kept)| *owner == thread && kept.runs(program));
            position.and_then(|position| idle.remove(position))
        };
        let mut executor = kept.map_or_else(
            || SandboxExecutor::new(program.clone(), limits),
            |(_, kept)| kept,
        );
        let result = work(&mut executor);
        // The oldest executor is dropped after the lock is released, because stopping its processes takes time.
        let _oldest = {
            let mut idle = lock(&self.0);
            idle.push_back((thread, executor));
            (idle.len() > EXECUTORS_PER_THREAD * program.host.pool.capacity())
                .then(|| idle.pop_front())
        };
        result
    }
}
