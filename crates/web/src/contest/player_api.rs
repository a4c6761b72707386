//! The routes with which a player joins, reads a task, submits, and follows their submissions.

use std::net::SocketAddr;
use std::time::Instant;

use anyhow::{Result, ensure};
use axum::Json;
use axum::body::Bytes;
use axum::extract::{ConnectInfo, Path, Query, State};
use axum::http::StatusCode;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::database::{Attempt, NewAttempt, Player, fold};
use super::queue::QueueItem;
use super::{App, Contest, MAX_SOURCE, MAX_WAITING, Phase, views};
use crate::Workspace;
use crate::http::{ApiError, ApiResult, Payload, blocking, parse_json, token};
use crate::program::{Source, describe_language};
use crate::view::{results, statement};
use golf_app::report::escape;
use golf_engine::discovered::Discovered;
use golf_model::convention_parts::serialized_name;
use golf_runner::language::convention;

const MAX_NAME: usize = 40;

#[derive(Deserialize)]
pub(super) struct ProgramRequest {
    task: String,
    language: String,
    #[serde(flatten)]
    source: Source,
    #[serde(flatten)]
    others: Map<String, Value>,
}

impl ProgramRequest {
    pub(super) fn resolve(
        &self,
        contest: &Contest,
        workspace: &Workspace,
    ) -> ApiResult<Discovered> {
        if let Some(key) = self.others.keys().next() {
            return Err(ApiError::new(
                StatusCode::BAD_REQUEST,
                format!("a program in a contest has no `{key}`"),
            ));
        }
        let source = self.source.bytes()?;
        if source.len() > MAX_SOURCE {
            let why = format!("a program may have at most {} KiB", MAX_SOURCE >> 10);
            return Err(ApiError::new(StatusCode::PAYLOAD_TOO_LARGE, why));
        }
        Ok(contest.program(workspace, &self.task, &self.language, source)?)
    }
}

fn not_started() -> ApiError {
    ApiError::new(StatusCode::FORBIDDEN, "the contest has not started")
}

pub(super) fn require_started(contest: &Contest) -> ApiResult<()> {
    (contest.phase()? != Phase::Waiting)
        .then_some(())
        .ok_or_else(not_started)
}

#[derive(Deserialize)]
pub(super) struct JoinRequest {
    name: String,
    code: Option<String>,
}

pub(super) async fn join(
    State(contest): App,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    Payload(request): Payload<JoinRequest>,
) -> ApiResult<Json<Value>> {
    let given = fold(request.code.as_deref().unwrap_or_default());
    let is_wrong = contest
        .config
        .join_code
        .as_ref()
        .is_some_and(|code| !token::matches(&given, &fold(code)));
    // At the limit the right code is refused too, or else guessing could go on.
    contest
        .wrong_codes
        .admit(peer.ip(), is_wrong, Instant::now())?;
    if is_wrong {
        return Err(ApiError::new(
            StatusCode::FORBIDDEN,
            "that is not the contest's code",
        ));
    }
    let name = clean_name(&request.name)?;
    blocking(move || {
        let taken = || ApiError::new(StatusCode::CONFLICT, "that name is taken; if it is yours, open your private link, or ask the host for a new one");
        let token = contest.database.add_player(&name)?.ok_or_else(taken)?;
        Ok(Json(json!({ "token": token, "name": name })))
    })
    .await
}

fn clean_name(name: &str) -> Result<String> {
    let name = Vec::from_iter(name.split_whitespace()).join(" ");
    ensure!(
        (1..=MAX_NAME).contains(&name.chars().count()),
        "a name has from 1 to {MAX_NAME} characters"
    );
    ensure!(
        escape::visible(&name) == name,
        "a name cannot have invisible characters"
    );
    Ok(name)
}

/// Which page of a list of submissions to show.
#[derive(Deserialize)]
pub(super) struct Page {
    pub below: Option<i64>,
}

/// Replies with the player's messages, their submissions, and the scores to beat.
pub(super) async fn me(
    State(contest): App,
    player: Player,
    Query(page): Query<Page>,
) -> ApiResult<Json<Value>> {
    blocking(move || {
        let database = &contest.database;
        let attempts = database.attempts(views::attempts::page(Some(player.id), page.below))?;
        let scores = database.scores()?;
        let shortest = |task: &str, language: &str| {
            let all = scores
                .bests
                .iter()
                .filter(|it| it.task == task && it.language == language);
            let own = all
                .clone()
                .find(|it| it.player == player.id)
                .map(|it| it.score);
            (own, all.map(|it| it.score).min())
        };
        let mut goals = Map::new();
        for Attempt { task, language, .. } in &scores.bests {
            goals
                .entry(format!("{task}/{language}"))
                .or_insert_with(|| json!(shortest(task, language)));
        }
        Ok(Json(json!({
            "name": player.name,
            "notices": database.notices(Some(player.id))?,
            "goals": goals,
            "is_waiting": attempts.iter().any(|it| it.is_queued && it.removed.is_none()),
            "attempts": views::attempts::for_player(&attempts, &scores.bests)?.into_string(),
        })))
    })
    .await
}

#[derive(Deserialize)]
pub(super) struct TaskQuery {
    pub name: String,
}

/// Replies with a task's statement, its samples and the contest's languages.
pub(super) async fn task(
    State(contest): App,
    _: Player,
    Query(query): Query<TaskQuery>,
) -> ApiResult<Json<Value>> {
    blocking(move || {
        require_started(&contest)?;
        let workspace = contest.loader.load()?;
        let (task, judge) = (
            contest.task(&workspace, &query.name)?,
            workspace.engine.start(&Default::default()),
        );
        let language = |name: &String| {
            Ok(describe_language(
                &judge,
                &*workspace.languages.named(name)?,
            ))
        };
        let form = contest
            .config
            .form
            .or((!task.spec.free).then(|| convention::default_form(Some(&task))));
        Ok(Json(json!({
            "statement": statement::statement(&task)?.into_string(),
            "cases": results::unrun_cases(&task.without_secret_cases())?.into_string(),
            "form": form.map(serialized_name),
            "languages": contest.config.languages.iter().map(language).collect::<Result<Vec<_>>>()?,
        })))
    })
    .await
}

/// With these in the URL, the body is the source itself, as `curl --data-binary` sends a file.
#[derive(Deserialize)]
pub(super) struct RawSubmission {
    task: Option<String>,
    language: Option<String>,
}

/// Replies with the submission's `id` once it is on disk.
pub(super) async fn submit(
    State(contest): App,
    player: Player,
    Query(raw): Query<RawSubmission>,
    body: Bytes,
) -> ApiResult<Json<Value>> {
    // The whole body has arrived by now, so no one can start a request before the end and finish it after the reveal.
    let arrived_at = (contest.clock)();
    blocking(move || {
        match contest.phase_at(arrived_at)? {
            Phase::Waiting => return Err(not_started()),
            Phase::Ended => {
                return Err(ApiError::new(
                    StatusCode::FORBIDDEN,
                    "the contest has ended",
                ));
            }
            Phase::Running => {}
        }
        let program = match raw.task.zip(raw.language) {
            Some((task, language)) => ProgramRequest {
                task,
                language,
                source: Source::of(&body),
                others: Map::new(),
            },
            None => parse_json(&body)?,
        };
        let found = program.resolve(&contest, &contest.loader.load()?)?;
        let (entry, record) = (found.entry()?, found.counted()?);
        if contest.queue.waiting(player.id) >= MAX_WAITING {
            let why =
                format!("you have {MAX_WAITING} submissions in the queue; wait for a verdict");
            return Err(ApiError::new(StatusCode::TOO_MANY_REQUESTS, why));
        }
        contest
            .submission_rate
            .admit(player.id, true, Instant::now())?;
        let id = contest.database.add_attempt(&NewAttempt {
            player: player.id,
            task: &entry.task.name,
            language: &entry.language.name,
            score: record.size.score as u32,
            source: &entry.submission.source,
            arrived_at,
        })?;
        contest.queue.extend([QueueItem::new(id, player.id, false)]);
        Ok(Json(json!({ "id": id, "score": record.size.score })))
    })
    .await
}

/// Replies with one of the player's own submissions. Another player's is answered like one that does not exist.
pub(super) async fn submission(
    State(contest): App,
    player: Player,
    Path(id): Path<i64>,
) -> ApiResult<Json<Value>> {
    blocking(move || {
        let attempt = contest
            .database
            .attempt(id)?
            .filter(|it| it.player == player.id);
        let attempt = attempt
            .ok_or_else(|| ApiError::new(StatusCode::NOT_FOUND, "you have no such submission"))?;
        Ok(Json(json!({
            "id": id,
            "task": attempt.task,
            "language": attempt.language,
            "arrived_at": attempt.arrived_at,
            "state": if attempt.is_queued { "queued" } else { "judged" },
            "verdict": attempt.verdict,
            "score": attempt.score,
            "message": attempt.message,
            "removed": attempt.removed,
            "file": Source::of(&contest.database.source(id)?),
        })))
    })
    .await
}
