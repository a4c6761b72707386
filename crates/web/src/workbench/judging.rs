//! The routes that count, judge and run the program in the editor.

use anyhow::Context;
use axum::Json;
use axum::extract::State;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use serde_json::Value;

use super::App;
use super::request::{Program, no_events};
use crate::http::{ApiResult, Payload, blocking};
use crate::running::{self, OwnInput};

use golf_engine::{Job, Options};
use golf_model::submission::Verdict;

pub(super) async fn count(
    State(app): App,
    Payload(program): Payload<Program>,
) -> ApiResult<Json<Value>> {
    blocking(move || {
        let found = program.resolve(&app.loader.load()?, &no_events())?;
        Ok(Json(crate::program::count(&found)?))
    })
    .await
}

/// Replies with the JSON of `golf verify`.
pub(super) async fn verify(
    State(app): App,
    Payload(program): Payload<Program>,
) -> ApiResult<impl IntoResponse> {
    let report = app
        .jobs
        .clone()
        .run(move |cancel| {
            program
                .task
                .as_ref()
                .context("the request needs a `task`")?;
            let (workspace, job) = (
                app.loader.load()?,
                Job {
                    cancel,
                    ..Job::default()
                },
            );
            let found = program.resolve(&workspace, &job.events)?;
            golf_app::report::json::results(&[found.judged(&workspace.engine.start(&job))?])
        })
        .await?;
    Ok(([(header::CONTENT_TYPE, "application/json")], report))
}

/// Streams the verdict, and then the result of each public case.
pub(super) async fn check(State(app): App, Payload(program): Payload<Program>) -> Response {
    app.jobs.clone().stream(move |stream| {
        let (workspace, job) = (app.loader.load()?, stream.job(Options::default()));
        let judge = workspace.engine.start(&job);
        let found = program.resolve(&workspace, &job.events)?;
        stream.log(workspace.course.warnings());
        let (verdict, entry) = running::stream_verdict(&judge, &found, stream)?;
        if matches!(verdict, Verdict::CompileError | Verdict::Skipped) {
            return Ok(());
        }
        stream.progress("Running the public cases");
        running::stream_cases(&judge, &entry, stream)
    })
}

#[derive(Deserialize)]
pub(super) struct RunRequest {
    #[serde(flatten)]
    program: Program,
    #[serde(flatten)]
    own: OwnInput,
}

/// Streams one run on the user's own input.
pub(super) async fn run(State(app): App, Payload(request): Payload<RunRequest>) -> Response {
    app.jobs.clone().stream(move |stream| {
        let (workspace, job) = (app.loader.load()?, stream.job(Options::default()));
        let found = request.program.resolve_for_run(&workspace, &job.events)?;
        running::stream_run(&workspace.engine.start(&job), &found, request.own, stream)
    })
}
