//! Keeps other users and other sites out of the workbench.
//!
//! The token is never put in a cookie, because a browser would send that to every other port of this machine too.

use axum::extract::{Query, Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use maud::html;
use serde::Deserialize;

use super::App;
use crate::http::{ApiError, ApiResult, header_text, token};
use crate::view;
use golf_model::shared::lock;

/// The port is not checked, so that the workbench can be reached through an SSH tunnel.
fn is_loopback_name(host: &str) -> bool {
    let (name, port) = host.split_once(':').unwrap_or((host, "80"));
    matches!(name, "127.0.0.1" | "localhost") && port.parse::<u16>().is_ok()
}

/// Refuses a request from another site's page, and one for another site's name that resolves to this machine.
pub(super) async fn require_own_origin(request: Request, next: Next) -> ApiResult<Response> {
    let host = header_text(request.headers(), header::HOST).unwrap_or_default();
    let origin = header_text(request.headers(), header::ORIGIN);
    match is_loopback_name(host) && origin.is_none_or(|it| it.strip_prefix("http://") == Some(host))
    {
        true => Ok(next.run(request).await),
        false => Err(ApiError::new(
            StatusCode::FORBIDDEN,
            "the workbench answers only its own page",
        )),
    }
}

pub(super) async fn require_token(
    State(app): App,
    request: Request,
    next: Next,
) -> ApiResult<Response> {
    match token::bearer(request.headers()).is_some_and(|it| token::matches(it, &app.token)) {
        true => Ok(next.run(request).await),
        false => Err(ApiError::new(
            StatusCode::UNAUTHORIZED,
            "the token is missing or out of date; open the address that `golf serve` printed",
        )),
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Secrets {
    token: String,
    ticket: String,
}

pub(super) async fn page(State(app): App, Query(given): Query<Secrets>) -> Response {
    match token::matches(&given.token, &app.token) {
        true => super::page::render().into_response(),
        false => refusal(),
    }
}

pub(super) async fn launch(State(app): App, Query(given): Query<Secrets>) -> Response {
    match lock(&app.ticket).take_if(|it| token::matches(&given.ticket, it)) {
        Some(_) => Redirect::to(&format!("/?token={}", app.token)).into_response(),
        None => refusal(),
    }
}

fn refusal() -> Response {
    let body = html! {
        main { section {
            h1 { "This link is out of date" }
            p { "Open the address that " code { "golf serve" } " printed. It has a new token each time." }
        } }
    };
    (StatusCode::UNAUTHORIZED, view::page("golf", None, body)).into_response()
}
