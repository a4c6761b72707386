//! Progress and warnings. The libraries print nothing, and send these events to their caller instead.

use std::sync::Arc;

use serde::Serialize;

/// Receives events. It may be called from any thread.
pub type EventSink = Arc<dyn Fn(Event) + Send + Sync>;

/// Something that happened during a job.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
pub enum Event {
    /// Work begins on a list of items.
    ListStarted {
        /// The number of items.
        count: usize,
        /// A plural noun for the items, such as "submissions".
        what: &'static str,
    },
    /// One more item of the list is done.
    ItemFinished,
    /// The whole list is done.
    ListFinished,
    /// The work on a submission or a task has reached a new step.
    Step {
        /// The name of the submission or the task.
        subject: String,
        /// The step that begins.
        step: Step,
    },
    /// Something that the user should know.
    Warning {
        /// The text to show.
        message: String,
    },
    /// A warning that lists many names.
    ListWarning {
        /// The text before the names.
        before: String,
        /// The names, of which the receiver may show only the first few.
        names: Vec<String>,
        /// The text after the names.
        after: String,
    },
}

/// A stage in the work on a submission or a task.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Step {
    /// The submission is about to be judged.
    Judging {
        /// The name of its task.
        task: String,
        /// The language that it is judged in.
        language: String,
    },
    /// Its verdict was found in the cache.
    Cached,
    /// It is being compiled, or otherwise prepared to run.
    Building,
    /// This many cases are being generated for the task.
    Generating(u64),
    /// The submission is about to run on this many cases.
    Running(u64),
    /// The case with this index has started.
    Case(u64),
    /// Each case got a fresh process, for this reason.
    Cold(String),
    /// Its failing input is being reduced to a smaller one.
    Reducing,
    /// The task's programs are being timed.
    Timing,
}

impl Event {
    /// A warning with this text.
    pub fn warning(message: impl Into<String>) -> Event {
        let message = message.into();
        Event::Warning { message }
    }
}
