//! The routes that take two programs: their difference, their behaviour and their speed.

use std::time::Duration;

use anyhow::{Result, ensure};
use axum::Json;
use axum::extract::State;
use axum::response::Response;

use serde::Deserialize;
use serde_json::{Value, json};

use super::App;
use super::request::{Program, with_discovery};
use crate::Workspace;
use crate::http::{ApiResult, Payload, blocking};
use golf_app::bench::{self, BenchOptions, Scaling, UserInput};
use golf_app::fault::Faults;
use golf_app::report::compare::Comparison;
use golf_app::report::html::code;
use golf_engine::discovered::Discovered;
use golf_engine::{EventSink, Options};

/// Shorter than the default of `golf bench --scale`, as someone is watching the page.
const SCALING: Scaling = Scaling {
    budget: Duration::from_secs(10),
    max_size: 1 << 22,
};

#[derive(Deserialize)]
pub(super) struct Pair {
    a: Program,
    b: Program,
    /// An input of the user's own, unless it is empty.
    #[serde(default)]
    input: String,
    /// Whether to also time them on inputs that grow.
    #[serde(default)]
    scale: bool,
}

impl Pair {
    fn resolve(&self, workspace: &Workspace, events: &EventSink) -> Result<[Discovered; 2]> {
        Ok([
            self.a.resolve(workspace, events)?,
            self.b.resolve(workspace, events)?,
        ])
    }

    fn inputs(&self) -> impl Iterator<Item = Vec<u8>> {
        (!self.input.is_empty())
            .then(|| self.input.clone().into())
            .into_iter()
    }
}

/// Replies with the two sources and their differences, and runs nothing.
pub(super) async fn diff(Payload(pair): Payload<Pair>) -> ApiResult<Json<Value>> {
    blocking(move || {
        let blocks = code::difference(&pair.a.source.bytes()?, &pair.b.source.bytes()?);
        Ok(Json(json!(blocks.map(|block| block.into_string()))))
    })
    .await
}

pub(super) async fn compare(State(app): App, Payload(pair): Payload<Pair>) -> Response {
    app.jobs.clone().stream(move |stream| {
        let (workspace, job) = (app.loader.load()?, stream.job(Options::default()));
        let (both, mut faults) = (pair.resolve(&workspace, &job.events)?, Faults::default());
        let (records, behavior) = with_discovery(&workspace, &job.events, |discovery| {
            let judge = || Ok(workspace.engine.start(&job));
            golf_app::compare::compare(
                both.clone(),
                pair.inputs().collect(),
                discovery,
                judge,
                &mut faults,
            )
        })?;
        let sources = both.each_ref().map(|found| &found.submission.source[..]);
        stream.log(faults.causes());
        stream.result(
            Comparison {
                records,
                sources,
                behavior,
            }
            .markup(),
        );
        Ok(())
    })
}

pub(super) async fn bench(State(app): App, Payload(pair): Payload<Pair>) -> Response {
    app.jobs.clone().stream(move |stream| {
        let (workspace, job) = (app.loader.load()?, stream.job(Options::default()));
        let (both, mut faults) = (pair.resolve(&workspace, &job.events)?, Faults::default());
        let mut tasks = Vec::from_iter(both[0].task.clone());
        ensure!(
            !tasks.is_empty() || !pair.input.is_empty(),
            "without a task, type an input to time them on"
        );
        let name = || "your input".to_owned();
        let options = BenchOptions {
            inputs: None,
            rounds: None,
            user_inputs: pair
                .inputs()
                .map(|input| UserInput {
                    name: name(),
                    input,
                })
                .collect(),
            scaling: (pair.scale && !tasks.is_empty()).then_some(SCALING),
            with_references: false,
        };
        let judge = workspace.engine.start(&job);
        let judged = bench::judged(
            &judge,
            &mut tasks,
            both.into(),
            &Default::default(),
            &options,
            &mut faults,
        )?;
        let results = bench::run(&judge, &tasks, judged, &options, &mut faults);
        stream.result(golf_app::report::bench::body(&results, &faults));
        Ok(())
    })
}
