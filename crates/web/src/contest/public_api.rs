//! The routes that need no token. Before the start they name no task, and before the end they show no source.

use axum::Json;
use axum::extract::{Query, State};
use axum::http::StatusCode;
use serde::Deserialize;
use serde_json::{Value, json};

use super::player_api::TaskQuery;
use super::{App, Contest, Phase, views};
use crate::http::{ApiError, ApiResult, blocking};

impl Contest {
    fn visible_tasks(&self) -> anyhow::Result<&[String]> {
        Ok(if self.phase()? == Phase::Waiting {
            &[]
        } else {
            &self.config.tasks
        })
    }
}

pub(super) async fn contest(State(contest): App) -> ApiResult<Json<Value>> {
    blocking(move || {
        let scores = contest.database.scores()?;
        let used =
            std::collections::BTreeSet::from_iter(scores.bests.iter().map(|it| &it.language));
        Ok(Json(json!({
            "title": contest.config.title,
            "phase": contest.phase()?,
            "now": (contest.clock)(),
            "start": contest.config.start,
            "end": contest.end()?,
            "needs_code": contest.config.join_code.is_some(),
            "tasks": contest.visible_tasks()?,
            "used_languages": used,
            "announcements": contest.database.notices(None)?,
            "queued": contest.queue.length(),
        })))
    })
    .await
}

#[derive(Deserialize)]
pub(super) struct StandingsQuery {
    task: Option<String>,
    language: Option<String>,
    /// Asks for a table for a page, in place of `results`.
    html: Option<String>,
}

pub(super) async fn standings(
    State(contest): App,
    Query(query): Query<StandingsQuery>,
) -> ApiResult<Json<Value>> {
    blocking(move || {
        let [task, language] = [query.task, query.language].map(|it| it.filter(|name| !name.is_empty()));
        let mut tasks = contest.visible_tasks()?.to_vec();
        tasks.retain(|name| task.as_ref().is_none_or(|it| it.eq_ignore_ascii_case(name)));
        let scores = contest.database.scores()?;
        let mut rows = scores.standings(&tasks, language.as_deref(), contest.config.scoring);
        rows.retain(|row| task.is_none() && language.is_none() || row.results.iter().any(Option::is_some));
        if query.html.is_some() {
            return Ok(Json(json!({ "html": views::results::standings(&tasks, &rows).into_string() })));
        }
        let rows = rows.iter().map(|row| {
            let results = row.results.iter().flatten();
            let tasks = results.map(|(it, points)| json!({ "task": it.task, "language": it.language, "score": it.score, "points": points }));
            json!({ "player": row.player.name, "rank": row.rank, "points": row.points, "tasks": Vec::from_iter(tasks) })
        });
        Ok(Json(json!({ "version": 1, "results": Vec::from_iter(rows) })))
    })
    .await
}

/// Replies with a task's best programs and its history.
pub(super) async fn solutions(
    State(contest): App,
    Query(query): Query<TaskQuery>,
) -> ApiResult<Json<Value>> {
    blocking(move || {
        if contest.phase()? != Phase::Ended {
            return Err(ApiError::new(StatusCode::FORBIDDEN, "the sources are sealed until the contest ends"));
        }
        let task = contest.task(&contest.loader.load()?, &query.name)?;
        Ok(Json(json!({ "html": views::results::solutions(&contest.database, &task.name)?.into_string() })))
    })
    .await
}
