//! The routes that turn a pasted challenge into a task.

use axum::Json;
use axum::extract::State;
use serde::Deserialize;
use serde_json::{Value, json};

use super::App;
use crate::http::{ApiResult, Payload, blocking};
use golf_import::draft::TaskDraft;

#[derive(Deserialize)]
pub(super) struct Pasted {
    text: String,
}

pub(super) async fn read(Payload(pasted): Payload<Pasted>) -> ApiResult<Json<TaskDraft>> {
    blocking(move || Ok(Json(TaskDraft::read(&pasted.text)?))).await
}

pub(super) async fn save(
    State(app): App,
    Payload(draft): Payload<TaskDraft>,
) -> ApiResult<Json<Value>> {
    blocking(move || {
        let workspace = app.loader.load()?;
        draft.save(&workspace.course, &workspace.root()?)?;
        Ok(Json(json!({ "name": draft.name })))
    })
    .await
}
