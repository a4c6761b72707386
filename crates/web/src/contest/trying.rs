//! The routes with which a player counts a program, and tries it on the samples or on an input of their own.

use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, anyhow, ensure};
use axum::Json;
use axum::extract::State;
use axum::response::Response;
use serde::Deserialize;
use serde_json::Value;

use super::database::Player;
use super::judging::restrict_to_samples;
use super::player_api::{ProgramRequest, require_started};
use super::{App, Contest};
use crate::http::jobs::JobStream;
use crate::http::{ApiResult, Payload, blocking};
use crate::running::{self, OwnInput};

use golf_engine::discovered::Discovered;
use golf_engine::{Judge, JudgeError};
use golf_model::shared::lock;
use golf_model::submission::Verdict;

pub(super) async fn count(
    State(contest): App,
    _: Player,
    Payload(program): Payload<ProgramRequest>,
) -> ApiResult<Json<Value>> {
    blocking(move || {
        require_started(&contest)?;
        Ok(Json(crate::program::count(
            &program.resolve(&contest, &contest.loader.load()?)?,
        )?))
    })
    .await
}

/// Streams `work`, which gets a judge that has only the samples. The player's previous try is cancelled.
async fn start_try(
    contest: Arc<Contest>,
    player: Player,
    program: ProgramRequest,
    work: impl FnOnce(&Judge, &Discovered, &JobStream) -> Result<()> + Send + 'static,
) -> ApiResult<Response> {
    blocking(move || {
        require_started(&contest)?;
        contest.try_rate.admit(player.id, true, Instant::now())?;
        let workspace = contest.loader.load()?;
        let mut found = program.resolve(&contest, &workspace)?;
        Ok(contest.tries.clone().stream(move |stream| {
            let previous = lock(&contest.latest_tries).insert(player.id, stream.cancel.clone());
            previous.inspect(|it| it.cancel());
            let job = stream.job(restrict_to_samples(&mut found));
            let result = work(&workspace.engine.start(&job), &found, stream);
            let has_programs = found.task.is_some_and(|it| it.has_reference_programs());
            result.map_err(|error| match JudgeError::from(error) {
                // The error of a reference program may quote its source.
                JudgeError::InvalidTask(_) if has_programs => {
                    anyhow!("this could not be run; is the input valid for the task?")
                }
                other => other.into(),
            })
        }))
    })
    .await
}

/// Streams the verdict on the samples, and the result of each.
pub(super) async fn check(
    State(contest): App,
    player: Player,
    Payload(program): Payload<ProgramRequest>,
) -> ApiResult<Response> {
    start_try(contest, player, program, |judge, found, stream| {
        ensure!(
            !found.entry()?.task.published_cases()?.is_empty(),
            "this task has no samples"
        );
        let (verdict, entry) = running::stream_verdict(judge, found, stream)?;
        match verdict {
            // An endless loop would use the shared machine for a time limit on each sample.
            Verdict::CompileError | Verdict::Skipped | Verdict::TimeLimit => Ok(()),
            _ => running::stream_cases(judge, &entry, stream),
        }
    })
    .await
}

#[derive(Deserialize)]
pub(super) struct RunRequest {
    #[serde(flatten)]
    own: OwnInput,
    #[serde(flatten)]
    program: ProgramRequest,
}

pub(super) async fn run(
    State(contest): App,
    player: Player,
    Payload(request): Payload<RunRequest>,
) -> ApiResult<Response> {
    start_try(contest, player, request.program, |judge, found, stream| {
        running::stream_run(judge, found, request.own, stream)
    })
    .await
}
