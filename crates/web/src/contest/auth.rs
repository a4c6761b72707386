//! Finds out who sent a request. A handler that takes a [`Player`] or a [`Host`] is reached by no one else.

use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::StatusCode;
use axum::http::request::Parts;

use super::Contest;
use super::database::Player;
use crate::http::{ApiError, ApiResult, blocking, token};

pub(super) struct Host;

impl FromRequestParts<Arc<Contest>> for Host {
    type Rejection = ApiError;

    async fn from_request_parts(request: &mut Parts, contest: &Arc<Contest>) -> ApiResult<Host> {
        let given = token::bearer(&request.headers).unwrap_or_default();
        let why = "this needs the host's token; open the link that `golf host` printed";
        let host = token::matches(given, &contest.database.host_token).then_some(Host);
        host.ok_or_else(|| ApiError::new(StatusCode::UNAUTHORIZED, why))
    }
}

impl FromRequestParts<Arc<Contest>> for Player {
    type Rejection = ApiError;

    async fn from_request_parts(request: &mut Parts, contest: &Arc<Contest>) -> ApiResult<Player> {
        let (given, contest) = (
            token::bearer(&request.headers)
                .unwrap_or_default()
                .to_owned(),
            contest.clone(),
        );
        match blocking(move || Ok(contest.database.player_with(&given)?)).await? {
            None => Err(ApiError::new(
                StatusCode::UNAUTHORIZED,
                "this needs a player's token; join the contest first",
            )),
            Some(Player {
                removed: Some(why), ..
            }) => {
                let why = format!("you were removed from the contest. The host's reason: {why}");
                Err(ApiError::new(StatusCode::FORBIDDEN, why))
            }
            Some(player) => Ok(player),
        }
    }
}
