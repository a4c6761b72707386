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
use golf_engine::Job;
use golf_engine::discovered::Discovered;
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
    app.jobs.clone().run(move |cancel| {
        let workspace = app.loader.load()?;
        let judge = workspace.engine.start(&Job { cancel, ..Job::default() });
        let names = program.task.as_ref().zip(program.path.as_ref());
        let (task, path) = names.context("the request needs a `task` and a `path`")?;
        let task = &workspace.course.task(task)?.name;
 let draft = program.resolve(&workspace, &no_events())?;
        let (current, task_entry) = (draft.counted()?, draft.clone());

        // Each candidate comes with the file that it is a version of, unless it is a copy already.
        let mut candidates = Vec::new();
        for (path, found) in files::own_programs(&workspace, task, &mut Faults::default())? {
            candidates.push((found, Some(files::locate(&workspace, task, &path)?)));
        }
        candidates.push((draft, Some(files::locate(&workspace, task, path)?)));
        let originals = candidates.iter().flat_map(|(_, file)| file);
        let mut folders = originals.map(|it| backup::folder_for(it.path())).collect::<Result<Vec<_>>>()?;
        folders.push(backup::folder_for(&workspace.root()?.join("golfed").join(task))?);
        let copies = || copies_in(&folders, &workspace, &task_entry);
        candidates.splice(..0, copies()?.into_iter().map(|copy| (copy, None)));

        let mut ranked = Vec::new();
        for (found, file) in candidates {
            let same_kind = found.counted().ok().filter(|it| it.language == current.language && it.variant == current.variant);
            let score = same_kind.filter(|_| !found.submission.source.is_empty()).map(|it| it.size.score);
            ranked.extend(score.map(|score| (score, found, file)));
        }
        ranked.sort_by_key(|(score, ..)| *score);
        let mut best = None;
        for (score, found, file) in ranked {
            if found.judged(&judge)?.verdict() == Some(Verdict::Accepted) {
                file.map_or(Ok(()), |file| keep(&file, &found.submission, score))?;
                best = Some(score);
                break;
            }
        }
        let describe = |copy: &Discovered| {
            Ok(json!({ "record": copy.counted()?, "file": StoredFile::read(&copy.submission.file)? }))
        };
        let copies = copies()?.iter().map(describe).collect::<Result<Vec<_>>>()?;
        Ok(Json(json!({ "best": best, "copies": copies })))
    }).await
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
