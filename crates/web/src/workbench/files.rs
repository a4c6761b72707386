//! Lists, reads and writes the course's programs. A write names the version that it replaces, so that it never
//! overwrites a change that the user has not seen.

use std::path::{Component, Path};

use anyhow::{Context, Result, ensure};
use axum::Json;
use axum::extract::{Query, State};
use axum::http::StatusCode;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::App;
use super::request::{Program, no_events, with_discovery};
use crate::Workspace;
use crate::http::{ApiError, ApiResult, Payload, blocking};
use crate::program::Source;
use golf_app::discovery::{DiscoveryOptions, Targets};
use golf_app::fault::Faults;
use golf_engine::discovered::Discovered;
use golf_model::node::{DOCUMENT_LIMIT, FileNode, SOURCE_LIMIT};
use golf_model::shared::lock;
use golf_model::submission::{Settings, settings_file};
use golf_model::{access, save, text};

/// A program as it is stored.
#[derive(Serialize)]
pub(super) struct StoredFile {
    #[serde(flatten)]
    source: Source,
    settings: Map<String, Value>,
    /// A hash of the source and the settings.
    version: String,
}

impl StoredFile {
    pub(super) fn read(file: &FileNode) -> Result<StoredFile> {
        let source = file.read(SOURCE_LIMIT)?;
        let settings = keys_in_use(&Settings::saved_for(file)?)?;
        let mut hash = blake3::Hasher::new();
        hash.update(&serde_json::to_vec(&settings)?).update(&source);
        Ok(StoredFile {
            source: Source::of(&source),
            version: hash.finalize().to_string(),
            settings,
        })
    }

    fn read_if_exists(file: &FileNode) -> Result<Option<StoredFile>> {
        file.exists().then(|| StoredFile::read(file)).transpose()
    }
}

/// The settings that differ from the defaults.
fn keys_in_use(settings: &Settings) -> Result<Map<String, Value>> {
    let defaults = serde_json::to_value(Settings::default())?;
    let mut keys: Map<_, _> = serde_json::from_value(serde_json::to_value(settings)?)?;
    keys.retain(|key, value| defaults[key] != *value);
    Ok(keys)
}

/// The text of the settings file of `file` with these settings. Its comments and unchanged keys stay as they are.
pub(super) fn settings_text(file: &FileNode, settings: &Settings) -> Result<String> {
    let (old, new) = (
        keys_in_use(&Settings::saved_for(file)?)?,
        keys_in_use(settings)?,
    );
    let file = settings_file(file);
    let text = file
        .exists()
        .then(|| text::read(&file, DOCUMENT_LIMIT))
        .transpose()?;
    let mut document: toml_edit::DocumentMut = text.unwrap_or_default().parse()?;
    document.retain(|key, _| new.contains_key(key) || !old.contains_key(key));
    for (key, value) in new
        .iter()
        .filter(|&(key, value)| old.get(key) != Some(value))
    {
        document[key] = toml_edit::Item::Value(toml::Value::try_from(value)?.to_string().parse()?);
    }
    Ok(document.to_string())
}

/// The user's programs for a task, each with its path in the course.
pub(super) fn own_programs(
    workspace: &Workspace,
    task: &str,
    faults: &mut Faults,
) -> Result<Vec<(String, Discovered)>> {
    let mut options = DiscoveryOptions::default();
    options.settings.task = Some(task.to_owned());
    let targets = Targets::from_arguments(&workspace.course, &[], &mut options)?;
    let all = with_discovery(workspace, &no_events(), |it| {
        targets.submissions(it, faults)
    })?;
    let root = workspace.root()?;
    let with_path = |found: Discovered| {
        let FileNode::Disk(file) = &found.submission.file else {
            return None;
        };
        let path = access::resolve(file)
            .strip_prefix(&root)
            .ok()?
            .to_str()?
            .to_owned();
        (found.posted.is_none() && found.language.is_some()).then_some((path, found))
    };
    Ok(all.into_iter().filter_map(with_path).collect())
}

/// The file at a path that a request names. It must be a program in `golfed/`, or one that the task already has.
pub(super) fn locate(workspace: &Workspace, task: &str, path: &str) -> Result<FileNode> {
    let root = workspace.root()?;
    let file = FileNode::Disk(root.join(path));
    let is_plain = |part| matches!(part, Component::Normal(name) if !name.as_encoded_bytes().starts_with(b"."));
    let is_new_program = Path::new(path).components().all(is_plain)
        && path.starts_with("golfed/")
        && workspace
            .languages
            .by_extension(&file.extension())
            .is_some();
    let is_known = || {
        let known = own_programs(workspace, task, &mut Faults::default());
        known.is_ok_and(|all| all.iter().any(|(known, _)| known == path))
    };
    ensure!(
        is_new_program || is_known(),
        "{path} is not the name of a program in golfed/"
    );
    for part in [&file, &settings_file(&file)] {
        part.check_links()?;
        ensure!(
            access::resolve(part.path()).starts_with(&root),
            "{path} leads outside the course"
        );
    }
    Ok(file)
}

#[derive(Deserialize)]
pub(super) struct FileQuery {
    task: String,
    path: String,
}

/// Replies with the file, or with `null` if there is none.
pub(super) async fn read(
    State(app): App,
    Query(query): Query<FileQuery>,
) -> ApiResult<Json<Option<StoredFile>>> {
    blocking(move || {
        let file = locate(&app.loader.load()?, &query.task, &query.path)?;
        let _saving = lock(&app.saving);
        Ok(Json(StoredFile::read_if_exists(&file)?))
    })
    .await
}

#[derive(Deserialize)]
pub(super) struct WriteRequest {
    #[serde(flatten)]
    program: Program,
    /// The version that is replaced. It is absent for a new file.
    replaces: Option<String>,
}

pub(super) async fn write(
    State(app): App,
    Payload(request): Payload<WriteRequest>,
) -> ApiResult<Json<StoredFile>> {
    blocking(move || {
        let (workspace, program) = (app.loader.load()?, &request.program);
        let names = program.task.as_ref().zip(program.path.as_ref());
        let (task, path) = names.context("the request needs a `task` and a `path`")?;
        let file = locate(&workspace, task, path)?;
        let settings = Settings {
            lang: program
                .resolve(&workspace, &no_events())?
                .submission
                .settings
                .lang,
            ..program.settings.clone()
        };
        let _saving = lock(&app.saving);
        if StoredFile::read_if_exists(&file)?.map(|it| it.version) != request.replaces {
            return Err(ApiError::new(
                StatusCode::CONFLICT,
                format!("{path} has changed on disk"),
            ));
        }
        Ok(Json(store(&file, &program.source.bytes()?, &settings)?))
    })
    .await
}

fn store(file: &FileNode, source: &[u8], settings: &Settings) -> Result<StoredFile> {
    let has_new_settings = keys_in_use(settings)? != keys_in_use(&Settings::saved_for(file)?)?;
    let text = settings_text(file, settings)?;
    save::make_folder(file.path().parent().context("the file has no folder")?)?;
    save::replace(file.path(), source)?;
    if has_new_settings {
        save::replace(settings_file(file).path(), text.as_bytes())?;
    }
    StoredFile::read(file)
}
