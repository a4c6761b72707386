//! The routes of the host's page.

use anyhow::{Context, Result, ensure};
use axum::Json;
use axum::extract::{Path, Query, State};
use serde::Deserialize;
use serde_json::{Value, json};

use super::auth::Host;

use super::{App, Phase, preflight, views};
use crate::http::{ApiResult, Payload, blocking};

const MAX_TEXT: usize = 2000;

#[derive(Deserialize)]
pub(super) struct OverviewQuery {
    player: Option<i64>,
    below: Option<i64>,
}

pub(super) async fn overview(
    State(contest): App,
    _: Host,
    Query(query): Query<OverviewQuery>,
) -> ApiResult<Json<Value>> {
    blocking(move || {
        let database = &contest.database;
        let attempts = database.attempts(views::attempts::page(query.player, query.below))?;
        let errors = contest
            .queue
            .errors()
            .into_iter()
            .map(|(id, why)| format!("Submission {id} will be tried again: {why}"));
        Ok(Json(json!({
            "tasks": contest.config.tasks,
            "join_code": contest.config.join_code,
            "seed": database.seed.to_string(),
            "errors": Vec::from_iter(errors.take(5)),
            "players": views::attempts::players(&database.players()?).into_string(),
            "attempts": views::attempts::for_host(database, &attempts)?.into_string(),
        })))
    })
    .await
}

/// Runs a change, and replies with an empty object.
async fn change(work: impl FnOnce() -> Result<()> + Send + 'static) -> ApiResult<Json<Value>> {
    blocking(move || Ok(work().map(|()| Json(json!({})))?)).await
}

fn for_players(text: &str) -> Result<&str> {
    let length = text.trim().chars().count();
    ensure!(
        (1..=MAX_TEXT).contains(&length),
        "players are shown this text, which needs from 1 to {MAX_TEXT} characters"
    );
    Ok(text.trim())
}

#[derive(Deserialize)]
pub(super) struct Announcement {
    text: String,
}

pub(super) async fn announce(
    State(contest): App,
    _: Host,
    Payload(request): Payload<Announcement>,
) -> ApiResult<Json<Value>> {
    change(move || {
        contest
            .database
            .announce(for_players(&request.text)?, (contest.clock)())
    })
    .await
}

#[derive(Deserialize)]
pub(super) struct Rejudge {
    task: String,
    reason: String,
}

pub(super) async fn rejudge(
    State(contest): App,
    _: Host,
    Payload(request): Payload<Rejudge>,
) -> ApiResult<Json<Value>> {
    change(move || {
        ensure!(
            contest.phase()? != Phase::Waiting,
            "the contest has not started"
        );
        let (workspace, reason) = (contest.loader.load()?, for_players(&request.reason)?);
        let task = contest.task(&workspace, &request.task)?;
        // A mistake in a new case is reported to the host now, before it costs a player any points.
        preflight::check_task(
            &preflight::judge_with_seed(&workspace, contest.database.seed),
            &task,
        )?;
        contest
            .database
            .rejudge(&task.name, reason, (contest.clock)())?;
        contest.queue.extend(contest.database.pending()?);
        Ok(())
    })
    .await
}

pub(super) async fn end(State(contest): App, _: Host) -> ApiResult<Json<Value>> {
    change(move || {
        ensure!(
            contest.phase()? == Phase::Running,
            "the contest is not running"
        );
        contest.database.end((contest.clock)())
    })
    .await
}

/// Without a reason, an earlier removal is undone.
#[derive(Deserialize)]
pub(super) struct Removal {
    reason: Option<String>,
}

impl Removal {
    fn reason(&self) -> Result<Option<&str>> {
        self.reason.as_deref().map(for_players).transpose()
    }
}

pub(super) async fn remove_player(
    State(contest): App,
    _: Host,
    Path(id): Path<i64>,
    Payload(removal): Payload<Removal>,
) -> ApiResult<Json<Value>> {
    change(move || {
        contest.database.set_player_removed(id, removal.reason()?)?;
        contest.queue.cancel(id, |_| removal.reason.is_some());
        contest.queue.extend(contest.database.pending()?);
        Ok(())
    })
    .await
}

pub(super) async fn remove_submission(
    State(contest): App,
    _: Host,
    Path(id): Path<i64>,
    Payload(removal): Payload<Removal>,
) -> ApiResult<Json<Value>> {
    change(move || {
        let attempt = contest
            .database
            .attempt(id)?
            .context("there is no such submission")?;
        contest
            .database
            .set_attempt_removed(&attempt, removal.reason()?, (contest.clock)())?;
        contest.queue.cancel(attempt.player, |running| {
            running == id && removal.reason.is_some()
        });
        contest.queue.extend(contest.database.pending()?);
        Ok(())
    })
    .await
}

/// Replies with a new `token` for a player who has lost their link, or has shared it.
pub(super) async fn renew_link(
    State(contest): App,
    _: Host,
    Path(id): Path<i64>,
) -> ApiResult<Json<Value>> {
    blocking(move || Ok(Json(json!({ "token": contest.database.renew_token(id)? })))).await
}
