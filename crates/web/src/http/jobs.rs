//! Runs long work on blocking threads, and streams its progress as server-sent events.
//!
//! A stream ends with a `done` event or an `error` event. The work is cancelled as soon as the browser closes the
//! connection, which is how each edit cancels the run of the edit before it.

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::Result;
use axum::response::sse::{self, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use maud::Markup;
use serde_json::{Value, json};
use tokio::sync::{Semaphore, mpsc};
use tokio_stream::StreamExt;
use tokio_stream::wrappers::ReceiverStream;

use super::{ApiResult, blocking};
use golf_engine::{CancelToken, Event, EventSink, Job, Options, Step};
use golf_model::shared::lock;

/// The least time between two reports of a counter, such as the number of the running case.
const COUNTER_INTERVAL: Duration = Duration::from_millis(100);
/// The work waits if this many events have not been sent yet.
const MAX_UNSENT_EVENTS: usize = 64;

/// Limits how many jobs run at once, and lets a client stop one.
#[derive(Clone)]
pub(crate) struct Jobs {
    slots: Arc<Semaphore>,
    next_id: Arc<AtomicU64>,
    stop_tokens: Arc<Mutex<HashMap<u64, CancelToken>>>,
}

/// A running job's connection to its client.
#[derive(Clone)]
pub(crate) struct JobStream {
    sender: mpsc::Sender<sse::Event>,
    last_counter: Arc<Mutex<Instant>>,
    /// Set when the client has gone.
    pub cancel: CancelToken,
    /// Set when a search should end with the best that it has, and also when the client has gone.
    pub stop: CancelToken,
}

struct CancelOnDrop(CancelToken);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl Jobs {
    pub(crate) fn new(max_running: usize) -> Jobs {
        Jobs {
            slots: Semaphore::new(max_running).into(),
            next_id: Arc::default(),
            stop_tokens: Arc::default(),
        }
    }

    /// Runs `work` when there is room for it. Its token is cancelled if the client goes away.
    pub(crate) async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(CancelToken) -> Result<T> + Send + 'static,
    ) -> ApiResult<T> {
        let guard = CancelOnDrop(CancelToken::new());
        let (cancel, slot) = (guard.0.clone(), self.slots.clone().acquire_owned().await);
        blocking(move || {
            let _slot = slot;
            Ok(work(cancel)?)
        })
        .await
    }

    /// Like [`Jobs::run`], but replies at once with the events of `work`. The first event gives the job's `id`.
    pub(crate) fn stream(
        &self,
        work: impl FnOnce(&JobStream) -> Result<()> + Send + 'static,
    ) -> Response {
        let (sender, receiver) = mpsc::channel(MAX_UNSENT_EVENTS);
        let (jobs, id) = (self.clone(), self.next_id.fetch_add(1, Relaxed));
        tokio::spawn(async move {
            let stop = CancelOnDrop(CancelToken::new());
            lock(&jobs.stop_tokens).insert(id, stop.0.clone());
            let _ = sender.send(event("started", &json!({ "id": id }))).await;
            let (own_sender, own_stop) = (sender.clone(), stop.0.clone());
            let running = jobs.run(move |cancel| {
                work(&JobStream {
                    sender: own_sender,
                    last_counter: Mutex::new(Instant::now()).into(),
                    stop: own_stop,
                    cancel,
                })
            });
            tokio::select! {
                () = sender.closed() => {}
                result = running => drop(sender.send(match result {
                    Ok(()) => event("done", &json!({})),
                    Err(error) => event("error", &json!({ "message": error.message })),
                }).await),
            }
            lock(&jobs.stop_tokens).remove(&id);
        });
        let events = ReceiverStream::new(receiver).map(Ok::<_, Infallible>);
        Sse::new(events)
            .keep_alive(KeepAlive::default())
            .into_response()
    }

    /// Asks a job to end with the best result that it has.
    pub(crate) fn stop(&self, id: u64) {
        lock(&self.stop_tokens).get(&id).inspect(|it| it.cancel());
    }
}

fn event(name: &str, data: &Value) -> sse::Event {
    sse::Event::default().event(name).data(data.to_string())
}

impl JobStream {
    pub(crate) fn send(&self, name: &str, data: Value) {
        // This fails only if the client has gone, and the job is then cancelled.
        let _ = self.sender.blocking_send(event(name, &data));
    }

    /// Replaces the line that says what the job is doing.
    pub(crate) fn progress(&self, text: &str) {
        self.send("progress", json!({ "text": text }));
    }

    /// Like [`JobStream::progress`], for a text that changes too often to send every time.
    pub(crate) fn counter(&self, text: &str) {
        let mut last = lock(&self.last_counter);
        if last.elapsed() >= COUNTER_INTERVAL {
            *last = Instant::now();
            self.progress(text);
        }
    }

    /// Adds lines to the job's log.
    pub(crate) fn log(&self, lines: impl IntoIterator<Item = impl AsRef<str>>) {
        for line in lines {
            self.send("log", json!({ "text": line.as_ref() }));
        }
    }

    /// Sends the job's result, as a part of the page.
    pub(crate) fn result(&self, html: Markup) {
        self.send("result", json!({ "html": html.into_string() }));
    }

    /// Reports only how many items of a list are done, for work on many submissions at once.
    pub(crate) fn list_progress(&self) -> EventSink {
        let (stream, state) = (self.clone(), Mutex::new((0, 0, "")));
        Arc::new(move |event| {
            let (done, total, noun) = &mut *lock(&state);
            match event {
                Event::ListStarted { count, what } => (*done, *total, *noun) = (0, count, what),
                Event::ItemFinished => *done += 1,
                Event::Warning { message } => return stream.log([message]),
                _ => return,
            }
            stream.progress(&format!("Judged {done} of {total} {noun}"));
        })
    }

    /// A job for the judge, whose steps and warnings go to the client.
    pub(crate) fn job(&self, options: Options) -> Job {
        let (stream, total) = (self.clone(), AtomicU64::new(0));
        let forward = move |event| match event {
            Event::Warning { message } => stream.log([message]),
            Event::ListWarning {
                before,
                names,
                after,
            } if !names.is_empty() => {
                stream.log([format!("{before} {}{after}", names.join(", "))]);
            }
            Event::Step { step, .. } => match step {
                Step::Generating(count) => stream.progress(&format!("Generating {count} cases")),
                Step::Building => stream.progress("Building"),
                Step::Running(count) => {
                    total.store(count, Relaxed);
                    stream.progress("Running");
                }
                Step::Case(index) => {
                    stream.counter(&format!("Case {} of {}", index + 1, total.load(Relaxed)));
                }
                Step::Reducing => stream.progress("Looking for a smaller failing input"),
                Step::Timing => stream.progress("Timing"),
                Step::Judging { .. } | Step::Cached | Step::Cold(_) => {}
            },
            _ => {}
        };
        Job {
            options,
            cancel: self.cancel.clone(),
            events: Arc::new(forward),
        }
    }
}
