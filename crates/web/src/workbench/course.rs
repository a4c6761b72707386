//! The routes that describe the course: its tasks and languages, one task, and the board.

use anyhow::Result;
use axum::Json;
use axum::extract::{Query, State};
use axum::response::Response;
use serde::Deserialize;
use serde_json::{Value, json};

use super::App;
use super::files::{self, StoredFile};
use super::request::{no_events, with_discovery};
use crate::Workspace;
use crate::http::{ApiResult, Payload, blocking};
use crate::program::describe_language;
use crate::view::{results, statement};
use golf_app::board::{BoardBuilder, Measure};
use golf_app::discovery::{DiscoveryOptions, Targets};
use golf_app::fault::Faults;
use golf_engine::discovered::Discovered;
use golf_engine::{Job, Options};
use golf_model::node::FileNode;
use golf_model::task::Task;

pub(super) async fn describe(State(app): App) -> ApiResult<Json<Value>> {
    blocking(move || {
        let workspace = app.loader.load()?;
        let (course, judge) = (&workspace.course, workspace.engine.start(&Job::default()));
        // A broken task is listed too, and its error is shown when it is opened.
        let task = |name| json!({ "name": name, "title": course.task(name).ok().and_then(|it| it.spec.title.clone()) });
        let languages = judge.host.pool.map(workspace.languages.all(), |it| describe_language(&judge, it));
        Ok(Json(json!({
            "root": workspace.root()?.to_string_lossy(),
            "tasks": Vec::from_iter(course.task_names().map(task)),
            "languages": languages,
        })))
    })
    .await
}

#[derive(Deserialize)]
pub(super) struct TaskQuery {
    name: String,
}

/// Replies with a task's statement, its public cases and its programs.
pub(super) async fn task(
    State(app): App,
    Query(query): Query<TaskQuery>,
) -> ApiResult<Json<Value>> {
    blocking(move || {
        let (workspace, mut faults) = (app.loader.load()?, Faults::default());
        let task = workspace.course.task(&query.name)?;
        let mut programs = files::own_programs(&workspace, &task.name, &mut faults)?;
        for built_in in built_in_programs(&workspace, &task, &mut faults)? {
            if programs.iter().all(|(path, _)| *path != built_in.0) {
                programs.push(built_in);
            }
        }
        let describe = |(path, found): &(String, Discovered)| {
            let file = &found.submission.file;
            faults.ok_or_record((|| {
                Ok(json!({
                    "path": path,
                    "is_built_in": matches!(file, FileNode::BuiltIn(..)),
                    "record": found.counted()?,
                    "file": StoredFile::read(file)?,
                }))
            })())
        };
        let programs = Vec::from_iter(programs.iter().filter_map(describe));
        Ok(Json(json!({
            "statement": statement::statement(&task)?.into_string(),
            "cases": results::unrun_cases(&task)?.into_string(),
            "programs": programs,
            "errors": faults.causes(),
        })))
    })
    .await
}

/// The programs that come with a built-in task. They stay available after the user has saved some of their own.
fn built_in_programs(
    workspace: &Workspace,
    task: &Task,
    faults: &mut Faults,
) -> Result<Vec<(String, Discovered)>> {
    let folder = task.folder.with_path("golfed".into()).join(&task.name);
    if !matches!(folder, FileNode::BuiltIn(..)) || !folder.exists() {
        return Ok(Vec::new());
    }
    let mut files = folder.files()?;
    files.retain(|file| file.extension() != "toml");
    let all = with_discovery(
        workspace,
        &no_events(),
        |it| Ok(it.load_all(&files, faults)),
    )?;
    let with_path = |found: Discovered| (found.submission.file.path().display().to_string(), found);
    Ok(all.into_iter().map(with_path).collect())
}

#[derive(Deserialize)]
pub(super) struct BoardRequest {
    #[serde(default)]
    by_chars: bool,
}

/// Streams the board of the whole course.
pub(super) async fn board(State(app): App, Payload(request): Payload<BoardRequest>) -> Response {
    app.jobs.clone().stream(move |stream| {
        let (workspace, mut job) = (app.loader.load()?, stream.job(Options::default()));
        job.events = stream.list_progress();
        let targets =
            Targets::from_arguments(&workspace.course, &[], &mut DiscoveryOptions::default())?;
        with_discovery(&workspace, &job.events, |discovery| {
            let mut faults = Faults::default();
            let submissions = targets.submissions(discovery, &mut faults)?;
            let builder = BoardBuilder {
                discovery,
                targets: &targets,
                folder: targets.folder(discovery),
                by: if request.by_chars {
                    Measure::Chars
                } else {
                    Measure::Bytes
                },
                since: None,
                history: 0,
                with_times: false,
            };
            let board = builder.board(&workspace.engine.start(&job), submissions, &mut faults)?;
            stream.result(golf_app::report::board::body(&board, &faults));
            Ok(())
        })
    })
}
