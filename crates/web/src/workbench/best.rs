//! Finds the user's best program for a task and a language, and keeps a copy of each new best.

use std::path::PathBuf;

use anyhow::{Context, Result};
use axum::Json;
use axum::extract::State;
use serde_json::{Value, json};

use super::App;
use super::files::{self, StoredFile};
use super::request::{Program, no_events, with_discovery};
use crate::Workspace;
use crate::http::{ApiResult, Payload};
use golf_app::backup;
use golf_app::fault::Faults;
use golf_engine::discovered::Discovered;
use golf_engine::record::Record;
use golf_engine::{Job, Judge};
use golf_model::node::FileNode;
use golf_model::submission::{Settings, Submission, Verdict};

/// Replies with the `best` score and the `copies` of earlier bests, shortest first.
///
/// The best is the shortest that is accepted today among the program in the request, the task's files and the copies.
/// Only programs of the same variant compete, as a header or flags make the scores incomparable.
pub(super) async fn update(
    State(app): App,
    Payload(program): Payload<Program>,
) -> ApiResult<Json<Value>> {
    let jobs = app.jobs.clone();
    jobs.run(move |cancel| {
        let workspace = app.loader.load()?;
        let judge = workspace.engine.start(&Job {
            cancel,
            ..Job::default()
        });
        find_and_keep(&workspace, &judge, &program).map(Json)
    })
    .await
}

fn find_and_keep(workspace: &Workspace, judge: &Judge, program: &Program) -> Result<Value> {
    let names = program.task.as_ref().zip(program.path.as_ref());
    let (task, path) = names.context("the request needs a `task` and a `path`")?;
    let task = &workspace.course.task(task)?.name;
    let draft = program.resolve(workspace, &no_events())?;

    let mut candidates = Vec::new();
    for (_, found) in files::own_programs(workspace, task, &mut Faults::default())? {
        let file = found.submission.file.clone();
        candidates.push((found, Some(file)));
    }
    candidates.push((draft.clone(), Some(files::locate(workspace, task, path)?)));
    let originals = candidates.iter().flat_map(|(_, file)| file);
    let mut folders = originals
        .map(|it| backup::folder_for(it.path()))
        .collect::<Result<Vec<_>>>()?;
    folders.push(backup::folder_for(
        &workspace.root()?.join("golfed").join(task),
    )?);
    let copies = || copies_in(&folders, workspace, &draft);
    candidates.splice(..0, copies()?.into_iter().map(|copy| (copy, None)));
    let best = keep_shortest_accepted(judge, candidates, &draft.counted()?)?;

    let describe = |copy: &Discovered| {
        let file = StoredFile::read(&copy.submission.file)?;
        Ok(json!({ "record": copy.counted()?, "file": file }))
    };
    let copies = copies()?.iter().map(describe).collect::<Result<Vec<_>>>()?;
    Ok(json!({ "best": best, "copies": copies }))
}

/// Returns the best score among the candidates that have the language and variant of `draft`. Each candidate comes with
/// the file that it is a version of, unless it is a copy already.
fn keep_shortest_accepted(
    judge: &Judge,
    candidates: Vec<(Discovered, Option<FileNode>)>,
    draft: &Record,
) -> Result<Option<usize>> {
    let competes = |it: &Record| it.language == draft.language && it.variant == draft.variant;
    let mut ranked = Vec::new();
    for (found, file) in candidates {
        if let Ok(record) = found.counted()
            && competes(&record)
            && !found.submission.source.is_empty()
        {
            ranked.push((record.size.score, found, file));
        }
    }
    ranked.sort_by_key(|(score, ..)| *score);
    for (score, found, file) in ranked {
        if found.judged(judge)?.verdict() == Some(Verdict::Accepted) {
            file.map_or(Ok(()), |file| keep(&file, &found.submission, score))?;
            return Ok(Some(score));
        }
    }
    Ok(None)
}

fn keep(file: &FileNode, submission: &Submission, score: usize) -> Result<()> {
    let settings = files::settings_text(file, &submission.settings)?;
    let settings = Some(settings.as_bytes()).filter(|it| !it.is_empty());
    backup::save_version(file.path(), &submission.source, settings, score).map(drop)
}

/// The copies below these folders that are in the language of `like`, as answers to its task, shortest first.
fn copies_in(
    folders: &[PathBuf],
    workspace: &Workspace,
    like: &Discovered,
) -> Result<Vec<Discovered>> {
    let mut files = Vec::new();
    for folder in folders.iter().filter(|it| it.is_dir()) {
        files.extend(FileNode::Disk(folder.clone()).files()?);
    }
    files.sort_by(|a, b| golf_model::node::natural_order(&a.name(), &b.name()));
    files.dedup_by_key(|file| file.name());
    let language = like.language()?;
    with_discovery(workspace, &no_events(), |discovery| {
        let load = |file| {
            let submission = Submission::load(file, &Settings::default()).ok()?;
            let found = discovery
                .resolve_with_task(submission, like.task.clone())
                .ok()?;
            (found.language().ok()?.name == language.name && found.counted().is_ok())
                .then(|| found.called_by_its_footer())
        };
        Ok(files.iter().filter_map(load).collect())
    })
}
